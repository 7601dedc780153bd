//! Predicates, as conditions and as effects.

use std::collections::BTreeMap;

use parlour_model::{
    Change, Claim, Comparison, Condition, Effect, Fact, FactTest, Group, Intent, Link, Name, Operation, Problem, Sort,
    Span, Test, ThingQuery, Truth, Who, Window,
};

use super::vocabulary::{self, ANY_LABEL, CATEGORY_MARK, STATUS_TURNS};
use super::xml::Xml;
use super::{Importer, ROLES, mentions_other, quirk, role};

/// When in a turn a predicate is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Exchange,
    Trigger,
}

/// Each comparator for a group's opinion, and the relationship that makes the group.
const GROUPS: [(&str, &str); 4] = [
    ("friendsopinion", "friends"),
    ("datingopinion", "dating"),
    ("enemiesopinion", "enemies"),
    ("enemyopinion", "enemies"),
];

fn counted(span: Span) -> (Name, Who) {
    (Name::new("w", span), Who::Role(Name::new("w", span)))
}

fn holds(fact: Fact, span: Span) -> Condition {
    Condition::new(Claim::Fact(FactTest::new(fact, Test::Is(Truth::True))), span)
}

/// The original counts back from the newest entry of its history: last turn's for an exchange, this turn's for a trigger.
fn window(predicate: Xml, phase: Phase) -> Result<Option<Window>, Problem> {
    Ok(predicate
        .count("window")?
        .checked_sub(1)
        .map(|turns| Window::within(turns + u32::from(phase == Phase::Exchange))))
}

impl Importer<'_> {
    fn person(&self, predicate: Xml, slot: &str) -> Result<Option<Who>, Problem> {
        predicate.get(slot).map(|name| self.who(name, predicate.span_of(slot))).transpose()
    }

    /// The fact that a predicate is about. A person who is left blank is anyone.
    fn fact(&mut self, predicate: Xml) -> Result<(Fact, Sort), Problem> {
        let (span, first, second) =
            (predicate.span(), self.person(predicate, "first")?, self.person(predicate, "second")?);
        let mut named = |sort, attribute| self.vocabulary.name(sort, &predicate.require(attribute)?, span);
        let (name, sort, directed) = match predicate.require("type")?.as_str() {
            "trait" => (named(Sort::Trait, "trait")?, Sort::Trait, false),
            "status" => {
                (named(Sort::Status, "status")?, Sort::Status, vocabulary::is_directed(&predicate.require("status")?))
            }
            "relationship" => {
                (vocabulary::relationship(&predicate.require("relationship")?, span)?, Sort::Relationship, true)
            }
            "network" => (vocabulary::network(&predicate.require("networkType")?, span)?, Sort::Score, true),
            "sfdb label" if predicate.get("label").is_none() => {
                (Name::new(ANY_LABEL, span), Sort::Label, second.is_some())
            }
            "sfdb label" => (named(Sort::Label, "label")?, Sort::Label, second.is_some()),
            other => {
                return Err(Problem::error(
                    predicate.span_of("type"),
                    format!("there is no type of predicate `{other}`"),
                ));
            }
        };
        let people = [first, second].into_iter().take(1 + usize::from(directed)).map(|who| who.unwrap_or(Who::Anyone));
        Ok((Fact::new(name, people.collect()), sort))
    }

    /// `None` for one with no direction, which matches no exchange.
    pub(super) fn intent(&mut self, predicate: Xml) -> Result<Option<Intent>, Problem> {
        let (fact, sort) = self.fact(predicate)?;
        Ok(match (sort, predicate.get("comparator")) {
            (Sort::Score, Some(sign @ ("+" | "-"))) => Some(Intent { fact, up: sign == "+" }),
            (Sort::Score, _) => None,
            _ => Some(Intent { fact, up: !predicate.flag("negated") }),
        })
    }

    /// "Did this change happen?" A negated predicate looks for the ending.
    fn change(&mut self, predicate: Xml, window: Option<Window>) -> Result<FactTest, Problem> {
        let (fact, sort) = self.fact(predicate)?;
        let change = match (sort, predicate.get("comparator")) {
            (Sort::Label, _) => return Ok(FactTest { window, ..FactTest::new(fact, Test::Is(Truth::True)) }),
            (Sort::Score, Some("+")) => Change::Rose,
            (Sort::Score, Some("-")) => Change::Fell,
            (Sort::Score, _) => return Err(predicate.error("a change to a network needs the comparator `+` or `-`")),
            _ if predicate.flag("negated") => Change::Ended,
            _ => Change::Started,
        };
        Ok(FactTest { window, ..FactTest::new(fact, Test::Changed(change)) })
    }

    pub(super) fn conditions(&mut self, predicates: &[Xml], phase: Phase) -> Result<Vec<Condition>, Problem> {
        let (mut conditions, mut stages) = (Vec::new(), BTreeMap::<u32, Vec<FactTest>>::new());
        for &predicate in predicates {
            let order = predicate.count("sfdbOrder")?;
            if order == 0 {
                conditions.extend(self.condition(predicate, phase)?);
            } else if predicate.flag("isSFDB") {
                // The original ignores every window here, but lets a label from the backstory count only within its own.
                let own = window(predicate, phase)?.filter(|_| predicate.word("type").as_deref() == Some("sfdb label"));
                stages.entry(order).or_default().push(self.change(predicate, own)?);
            } else if let Some(Condition { negated, claim: Claim::Fact(test), .. }) =
                self.condition(predicate, phase)?
            {
                // It must hold now, and takes its place in the order from when it came to.
                let test = FactTest {
                    window: Some(Window::NOW),
                    test: if negated { Test::Is(Truth::False) } else { test.test },
                    ..test
                };
                stages.entry(order).or_default().push(test);
            } else {
                return Err(predicate.error("this kind of predicate cannot be put in an order"));
            }
        }
        let (stages, span): (Vec<_>, _) =
            (stages.into_values().collect(), predicates.first().map_or(Span::NOWHERE, |first| first.span()));
        match stages.len() {
            0 | 1 => conditions.extend(stages.concat().into_iter().map(|test| Condition::new(Claim::Fact(test), span))),
            _ => conditions.push(Condition::new(Claim::Sequence { latest: true, stages }, span)),
        }
        let names_other =
            |p: &&Xml| ["first", "second"].iter().any(|slot| p.word(slot).as_deref() == Some(ROLES[2][1]));
        if let Some(idle) = predicates.iter().find(names_other).filter(|_| !mentions_other(&conditions)) {
            let message =
                "this names `other` but tests nothing of them, so its rule counts once for every third person";
            self.problems.push(Problem::warning(idle.span(), message));
            conditions.push(Condition::new(Claim::Is(role(2, span), Who::Anyone), span));
        }
        Ok(conditions)
    }

    /// `None` for one that always holds.
    fn condition(&mut self, predicate: Xml, phase: Phase) -> Result<Option<Condition>, Problem> {
        let (span, sort, negated) = (predicate.span(), predicate.require("type")?, predicate.flag("negated"));
        if predicate.flag("isSFDB") && !["sfdb label", "ckbentry"].contains(&sort.as_str()) {
            if sort == "network" && !matches!(predicate.get("comparator"), Some("+" | "-")) {
                self.problems.push(Problem::warning(
                    span,
                    "this asks for a change to a network, but names none, so it never holds",
                ));
                return Ok(Some(Condition::new(Claim::Never, span)));
            }
            return Ok(Some(Condition::new(Claim::Fact(self.change(predicate, window(predicate, phase)?)?), span)));
        }
        if !predicate.flag("numTimesUniquelyTrueFlag") {
            return self.plain(predicate, phase, None).map(Some);
        }
        let (times, slot) = (predicate.count("numTimesUniquelyTrue")?, predicate.word("numTimesRoleSlot"));
        if times == 0 {
            return Ok(negated.then(|| Condition::new(Claim::Never, span)));
        }
        // The person who is not held fixed, and is counted.
        let open = match slot.as_deref() {
            Some("both") => None,
            Some("second") => Some(0),
            _ => Some(1),
        };
        let claim = match (sort.as_str(), open) {
            ("sfdb label", _) => {
                let mut test = FactTest { times, ..self.change(predicate, window(predicate, phase)?)? };
                match open {
                    Some(0) => test.fact.people[0] = Who::Anyone,
                    Some(_) => test.fact.people.truncate(1),
                    None => {}
                }
                Claim::Fact(test)
            }
            ("ckbentry", None) => self.things(predicate, times, None)?,
            (_, None) if times > 1 => Claim::Never,
            (_, None) => return self.plain(predicate, phase, None).map(Some),
            (_, Some(_)) => {
                let each = Condition { negated: false, ..self.plain(predicate, phase, open)? };
                Claim::Count(Comparison::AtLeast, times, Group { role: counted(span).0, conditions: vec![each] })
            }
        };
        Ok(Some(Condition::new(claim, span).negated_if(negated)))
    }

    /// With `open`, that one of its two people is the role being counted.
    fn plain(&mut self, predicate: Xml, phase: Phase, open: Option<usize>) -> Result<Condition, Problem> {
        let (span, negated) = (predicate.span(), predicate.flag("negated"));
        if predicate.require("type")? == "ckbentry" {
            return Ok(Condition::new(self.things(predicate, 1, open)?, span));
        }
        // Everyone has their own name as a trait.
        if let Some(Ok(named)) = predicate.get("trait").map(|name| self.character(name, span))
            && let Some(who) = self.person(predicate, "first")?
        {
            return Ok(Condition::new(Claim::Is(who, named), span).negated_if(negated));
        }
        let (mut fact, sort) = self.fact(predicate)?;
        if let Some(person) = open.and_then(|at| fact.people.get_mut(at)) {
            *person = counted(span).1;
        }
        let test = match (sort, predicate.word("comparator").as_deref()) {
            (Sort::Score, Some("greaterthan")) => Test::Compare(Comparison::Greater, predicate.number("value")?),
            (Sort::Score, Some("lessthan")) => Test::Compare(Comparison::Less, predicate.number("value")?),
            (Sort::Score, Some("+" | "-")) => {
                self.problems.push(Problem::warning(span, "this is a change and not a test, so it never holds"));
                return Ok(Condition::new(Claim::Never, span).negated_if(negated));
            }
            (Sort::Score, comparator) => return self.opinion(predicate, comparator.unwrap_or_default(), fact),
            _ => Test::Is(Truth::True),
        };
        let window = if sort == Sort::Label { window(predicate, phase)? } else { None };
        Ok(Condition::new(Claim::Fact(FactTest { window, ..FactTest::new(fact, test) }), span).negated_if(negated))
    }

    fn opinion(
        &mut self,
        predicate: Xml,
        comparator: &str,
        Fact { name, people, .. }: Fact,
    ) -> Result<Condition, Problem> {
        let (span, negated, value) = (predicate.span(), predicate.flag("negated"), predicate.number("value")?);
        let (role, each) = counted(span);
        if comparator == "averageopinion" {
            self.problems.push(quirk(
                span,
                "`AverageOpinion` tests for above its value, where the other group opinions test for below",
            ));
            let (score, everyone) =
                (Fact::new(name, vec![each, people[0].clone()]), Group { role, conditions: Vec::new() });
            return Ok(
                Condition::new(Claim::Average(score, Comparison::Greater, value, everyone), span).negated_if(negated)
            );
        }
        let Some((_, tie)) = GROUPS.iter().find(|(own, _)| *own == comparator) else {
            return Err(Problem::error(
                predicate.span_of("comparator"),
                format!("a network cannot be tested by `{comparator}`"),
            ));
        };
        if comparator == "enemyopinion" {
            let message = "`EnemyOpinion` is read as `EnemiesOpinion`, where the original never finds it true";
            self.problems.push(quirk(predicate.span_of("comparator"), message));
        }
        let member = holds(Fact::new(Name::new(*tie, span), vec![people[0].clone(), each.clone()]), span);
        // With nobody in the group it is false even when negated, so the comparison turns round and not the whole.
        let (score, comparison) = (
            Fact::new(name, vec![each, people[1].clone()]),
            if negated { Comparison::AtLeast } else { Comparison::Less },
        );
        Ok(Condition::new(Claim::Average(score, comparison, value, Group { role, conditions: vec![member] }), span))
    }

    fn things(&mut self, predicate: Xml, at_least: u32, open: Option<usize>) -> Result<Claim, Problem> {
        let span = predicate.span();
        let mut queries = vec![ThingQuery {
            quality: predicate.word("label").map(|label| Name::new(label, span)),
            links: Vec::new(),
        }];
        for (at, (slot, link)) in [("first", "firstSubjective"), ("second", "secondSubjective")].into_iter().enumerate()
        {
            let who = if open == Some(at) { Some(counted(span).1) } else { self.person(predicate, slot)? };
            let Some(who) = who else { continue };
            let links = match predicate.word(link) {
                Some(word) => vec![
                    Link::named(&word)
                        .ok_or_else(|| predicate.error(format!("`{word}` is not likes, dislikes, wants or has")))?,
                ],
                None => Link::ALL.to_vec(),
            };
            let extended = |(query, link): (&ThingQuery, &Link)| ThingQuery {
                links: [&query.links[..], &[(who.clone(), *link)]].concat(),
                ..query.clone()
            };
            queries =
                queries.iter().flat_map(|query| links.iter().map(move |link| (query, link))).map(extended).collect();
        }
        if !self.knows_quality(queries[0].quality.as_ref()) {
            return Ok(Claim::Never);
        }
        let mut claims: Vec<_> = queries.into_iter().map(|query| Claim::Things { at_least, query }).collect();
        Ok(if claims.len() == 1 {
            claims.remove(0)
        } else {
            Claim::Either(claims.into_iter().map(|claim| Condition::new(claim, span)).collect())
        })
    }

    /// Whether any thing has the quality. If none does, that is reported.
    pub(super) fn knows_quality(&mut self, quality: Option<&Name>) -> bool {
        let mut known = self.world.things.iter().flat_map(|thing| &thing.qualities);
        let unknown = quality.filter(|quality| !known.any(|own| own.text == quality.text));
        self.problems.extend(unknown.map(|name| {
            Problem::warning(name.span, format!("the culture finds nothing `{}`, so this never matches", name.text))
        }));
        unknown.is_none()
    }

    pub(super) fn effects(&mut self, predicate: Xml, phase: Phase) -> Result<Vec<Effect>, Problem> {
        let ((fact, sort), span, negated) = (self.fact(predicate)?, predicate.span(), predicate.flag("negated"));
        let nameless = fact.name.text == ANY_LABEL || fact.people.iter().any(|who| matches!(who, Who::Anyone));
        if nameless || sort == Sort::Trait {
            self.problems.push(Problem::warning(
                span,
                "this change is left out: it names no label or no person, or would change a trait",
            ));
            return Ok(Vec::new());
        }
        let category = fact.name.text.strip_prefix(CATEGORY_MARK);
        let names = match (sort, category) {
            (Sort::Label, Some(category)) => vec![self.vocabulary.plain(sort, category, span)],
            (_, Some(category)) => {
                self.problems.push(quirk(
                    span,
                    "this changes every personal status of the category, where the original only ever adds them",
                ));
                let members = vocabulary::members(sort, category)
                    .unwrap_or_default()
                    .iter()
                    .filter(|own| !vocabulary::is_directed(own));
                members.map(|member| self.vocabulary.plain(sort, member, span)).collect()
            }
            _ => vec![fact.name.clone()],
        };
        let operation = |name: &Name| match (sort, predicate.get("comparator")) {
            (Sort::Score, Some("+")) => predicate.number("value").map(Operation::Add),
            (Sort::Score, Some("-")) => predicate.number("value").map(|amount| Operation::Add(-amount)),
            (Sort::Score, Some("=")) => predicate.number("value").map(Operation::Set),
            (Sort::Score, _) => Err(predicate.error("a network is changed by `+`, `-` or `=`")),
            (Sort::Status | Sort::Relationship, _) if negated => Ok(Operation::End),
            // Statuses age between the exchange and the triggers, so one from a trigger is seen for a turn longer.
            (Sort::Status, _) if vocabulary::ages(&name.text) => Ok(Operation::Start {
                lasts: (phase == Phase::Trigger).then_some(STATUS_TURNS + 1),
                renews: phase == Phase::Trigger,
            }),
            _ => Ok(Operation::START),
        };
        names
            .into_iter()
            .map(|name| Ok(Effect::new(Fact::new(name.clone(), fact.people.clone()), operation(&name)?, span)))
            .collect()
    }
}
