//! Ensemble's predicates, as conditions and as effects.

use std::collections::BTreeMap;

use parlour_model::{
    Claim, Comparison, Condition, Domain, Effect, Fact, FactTest, Name, Number, Operation, Problem, Reach, Sort, Span,
    Test, Truth, Who, Window,
};

use super::json::Json;
use super::schema::Traits;
use super::{Importer, quirk};
use crate::import::role_name;
use crate::suggest::suggest;

const KEYS: [&str; 7] = ["category", "type", "first", "second", "value", "operator", "comment"];

/// How a predicate's people are read.
#[derive(Clone, Default)]
pub(super) struct Roles {
    /// Ensemble's name for each role, and ours.
    pub bound: Vec<(String, Name)>,
    /// A name that is not yet a role becomes one. Otherwise it is a character or, failing that, anyone.
    pub open: bool,
    /// It is in a rule, where Ensemble checks everything.
    pub strict: bool,
}

/// The names that some predicates use for people.
pub(super) fn people<'a>(predicates: &[Json<'a>]) -> Vec<&'a str> {
    predicates.iter().flat_map(|p| ["first", "second"].map(|key| p.get(key)?.as_str())).flatten().collect()
}

/// A condition that only brings a role in.
pub(super) fn anyone(who: Who, span: Span) -> Condition {
    Condition::new(Claim::Is(who, Who::Anyone), span)
}

fn window(json: Option<Json>) -> Result<Window, Problem> {
    let Some(json) = json else { return Ok(Window::NOW) };
    let end = |end: &Json| match end.as_str().map(str::to_uppercase).as_deref() {
        Some("NOW") => Ok(Some(0)),
        Some("START") => Ok(None),
        _ => end.whole().map(Some).map_err(|_| end.error("expected a whole number, \"NOW\" or \"START\"")),
    };
    match json.items()?.iter().map(end).collect::<Result<Vec<_>, _>>()?[..] {
        [Some(a), Some(b)] => Ok(Window { nearest: a.min(b), farthest: Some(a.max(b)) }),
        [Some(nearest), None] | [None, Some(nearest)] => Ok(Window { nearest, farthest: None }),
        [None, None] => Err(json.error("Parlour has no window for the first turn alone")),
        _ => Err(json.error("expected two entries")),
    }
}

impl Importer<'_> {
    pub(super) fn who(&mut self, name: &str, span: Span, roles: &mut Roles) -> Who {
        if let Some((_, role)) = roles.bound.iter().find(|(own, _)| own == name) {
            return Who::Role(Name::new(&role.text, span));
        }
        if !roles.open {
            return if self.cast.contains(name) { Who::Character(Name::new(name, span)) } else { Who::Anyone };
        }
        let taken = |role: &str| {
            self.cast_in_small_letters.contains(&role.to_lowercase())
                || roles.bound.iter().any(|own| own.1.text == role)
        };
        let role = role_name(name, span, taken);
        roles.bound.push((name.to_owned(), role.clone()));
        Who::Role(role)
    }

    pub(super) fn fact(&mut self, predicate: Json, roles: &mut Roles) -> Result<(Fact, Traits), Problem> {
        let (name, traits) = self.schema.resolve(predicate, roles.strict, self.problems)?;
        let (strict, personal) = (roles.strict && traits.checked, traits.reach == Reach::Personal);
        if let Some(second) = predicate.get("second").filter(|_| strict && personal) {
            return Err(second.error(format!("`{}` is undirected, so it takes no `second`", name.text)));
        }
        let mut people = Vec::new();
        for key in &["first", "second"][..if personal { 1 } else { 2 }] {
            people.push(match if strict { Some(predicate.require(key)?) } else { predicate.get(key) } {
                Some(person) => self.who(person.text()?, person.span(), roles),
                None => Who::Anyone,
            });
        }
        Ok((Fact::new(name, people), traits))
    }

    /// A numeric `value`. In a rule it must be within the stated range, even as an amount to add.
    fn amount(&mut self, predicate: Json, traits: Traits, strict: bool) -> Result<Number, Problem> {
        let json = predicate.require("value")?;
        let quoted = json.as_str().filter(|_| !strict).and_then(|text| text.trim().parse().ok());
        let value = quoted.map_or_else(|| json.number(self.problems), Ok)?;
        match traits.stated {
            (Some(low), _) if strict && value < low => {
                Err(json.error(format!("this is below the category's minimum, {low}")))
            }
            (_, Some(high)) if strict && value > high => {
                Err(json.error(format!("this is above the category's maximum, {high}")))
            }
            _ => Ok(value),
        }
    }

    fn test(&mut self, predicate: Json, roles: &mut Roles) -> Result<Vec<Condition>, Problem> {
        let (fact, traits) = self.fact(predicate, roles)?;
        let (span, strict) = (predicate.span(), roles.strict && traits.checked);
        if strict {
            predicate.only(&[&KEYS[..], &["order", "turnsAgoBetween"]].concat())?;
        }
        let always = |fact: Fact| fact.roles().map(|role| anyone(Who::Role(role.clone()), span)).collect::<Vec<_>>();
        let never = |fact: Fact| [always(fact), vec![Condition::new(Claim::Never, span)]].concat();
        let (operator, value) = (predicate.get("operator"), predicate.get("value"));
        let comparison = match operator.map(|json| json.text().map(|text| (json, text))).transpose()? {
            None | Some((_, "=")) => Comparison::Equal,
            Some((_, ">")) => Comparison::Greater,
            Some((_, "<")) => Comparison::Less,
            Some((json, other)) if strict => {
                return Err(json.error(format!("a condition takes `>`, `<` or `=`, but not `{other}`")));
            }
            Some((json, other)) => {
                let known = [
                    (">=", Comparison::AtLeast),
                    ("<=", Comparison::AtMost),
                    ("!=", Comparison::Unequal),
                    ("==", Comparison::Equal),
                ];
                let meant = known.into_iter().find(|(sign, _)| *sign == other);
                let here = if meant.is_some() { "Parlour compares as written" } else { "so does Parlour" };
                self.problems.push(quirk(4, json.span(), format!("Ensemble lets `{other}` always pass, and {here}")));
                let Some((_, comparison)) = meant else { return Ok(always(fact)) };
                comparison
            }
        };
        if !strict && value.map_or(traits.sort == Sort::Score, |value| value.as_str() == Some("any")) {
            return Ok(always(fact));
        }
        let test = match traits.domain {
            Domain::Score { .. } => match value.filter(|value| !strict && value.get("type").is_some()) {
                Some(other) => {
                    let (other, _) = self.fact(other, &mut Roles { open: false, ..roles.clone() })?;
                    return Ok(vec![Condition::new(
                        Claim::Compare(fact, comparison, other, parlour_model::Number::ZERO),
                        span,
                    )]);
                }
                None => Test::Compare(comparison, self.amount(predicate, traits, strict)?),
            },
            Domain::Flag { usually, .. } => {
                let wanted = if strict {
                    Some(value.map_or(Ok(true), Json::flag)?)
                } else {
                    value.map_or(Some(true), Json::as_bool)
                };
                match wanted.filter(|_| comparison == Comparison::Equal) {
                    Some(true) => Test::Is(Truth::True),
                    Some(false) if traits.sort == Sort::Label && usually == Truth::Unset => return Ok(never(fact)),
                    Some(false) => Test::Is(Truth::False),
                    None => {
                        let message = format!("`{}` is true or false, so this comparison never holds", fact.name.text);
                        self.problems.push(Problem::warning(span, message));
                        return Ok(never(fact));
                    }
                }
            }
        };
        let (window, ordered) = (window(predicate.get("turnsAgoBetween"))?, predicate.get("order").is_some());
        let two_valued = !matches!(traits.domain, Domain::Flag { usually: Truth::Unset, .. });
        let open = fact.people.iter().any(|who| matches!(who, Who::Anyone));
        // `not friends(x, y)` reads better than `is false`, where it means the same.
        let negated = test == Test::Is(Truth::False) && window == Window::NOW && two_valued && !ordered && !open;
        let window = Some(window).filter(|window| *window != Window::NOW || traits.sort == Sort::Label || ordered);
        let test = FactTest { window, ..FactTest::new(fact, if negated { Test::Is(Truth::True) } else { test }) };
        Ok(vec![Condition::new(Claim::Fact(test), span).negated_if(negated)])
    }

    pub(super) fn conditions(&mut self, predicates: &[Json], roles: &mut Roles) -> Result<Vec<Condition>, Problem> {
        let (mut conditions, mut orders, mut place) = (Vec::new(), BTreeMap::<u32, Vec<FactTest>>::new(), None);
        for &predicate in predicates {
            let order = predicate.get("order").map(Json::whole).transpose()?;
            for condition in self.test(predicate, roles)? {
                let (Some(order), Claim::Fact(test)) = (order, &condition.claim) else {
                    conditions.push(condition);
                    continue;
                };
                // Conditions of one order narrow each other's window.
                let (stage, own) = (orders.entry(order).or_default(), test.window.unwrap_or(Window::NOW));
                let earlier = stage.last().and_then(|test| test.window).unwrap_or(Window::EVER);
                let farthest = own.farthest.into_iter().chain(earlier.farthest).min();
                let mut window = Window { nearest: own.nearest.max(earlier.nearest), farthest };
                if farthest.is_some_and(|farthest| farthest < window.nearest) {
                    conditions.push(Condition::new(Claim::Never, condition.span));
                    window = own;
                }
                stage.push(FactTest { window: Some(window), ..test.clone() });
                place.get_or_insert((conditions.len(), condition.span));
            }
        }
        if let Some((at, span)) = place {
            let stages: Vec<_> = orders.into_values().collect();
            let claims = match stages.as_slice() {
                [only] => only.iter().cloned().map(Claim::Fact).collect(),
                _ => vec![Claim::Sequence { latest: false, stages }],
            };
            conditions.splice(at..at, claims.into_iter().map(|claim| Condition::new(claim, span)));
        }
        Ok(conditions)
    }

    /// A write outside a rule, where Ensemble checks nothing. One that makes no sense is left out, with a warning.
    pub(super) fn lenient_effect(&mut self, predicate: Json, roles: &mut Roles) -> Option<Effect> {
        self.effect(predicate, roles).map_err(|problem| self.leave_out("effect", problem)).ok()?
    }

    /// `None` for a write that Parlour has no need of.
    pub(super) fn effect(&mut self, predicate: Json, roles: &mut Roles) -> Result<Option<Effect>, Problem> {
        let (fact, traits) = self.fact(predicate, roles)?;
        let (span, strict) = (predicate.span(), roles.strict && traits.checked);
        if strict {
            predicate.only(&KEYS)?;
        }
        let operator = predicate.get("operator").map(Json::text).transpose()?;
        if let Some(other) = operator.filter(|operator| !["=", "+", "-"].contains(operator)) {
            return Err(predicate.error(format!("an effect takes `+`, `-` or `=`, but not `{other}`")));
        }
        if let Some(at) = fact.people.iter().position(|who| matches!(who, Who::Anyone)) {
            let key = ["first", "second"][at];
            return Err(match predicate.get(key).and_then(Json::as_str) {
                Some(name) if roles.bound.is_empty() => suggest(
                    predicate.error(format!("`{name}` is not in the cast")),
                    name,
                    self.cast.iter().map(String::as_str),
                ),
                Some(name) => predicate.error(format!("no condition fills the role `{name}` (Ensemble quirk 10)")),
                None => predicate.error(format!("it has no `{key}` (Ensemble quirk 5)")),
            });
        }
        let operation = match (traits.domain, operator) {
            (Domain::Score { .. }, Some("+")) => Operation::Add(self.amount(predicate, traits, strict)?),
            (Domain::Score { .. }, Some("-")) => Operation::Add(-self.amount(predicate, traits, strict)?),
            (Domain::Score { low, high, .. }, _) => {
                Operation::Set(self.amount(predicate, traits, strict)?.clamp(low, high))
            }
            (Domain::Flag { .. }, Some("+" | "-")) => {
                return Err(predicate.error(format!("`{}` is true or false, and cannot be added to", fact.name.text)));
            }
            _ if predicate.get("value").map_or(Ok(true), Json::flag)? => Operation::START,
            _ if traits.sort == Sort::Label => {
                self.leave_out("effect", predicate.error("a label cannot be taken back"));
                return Ok(None);
            }
            _ => Operation::End,
        };
        if operator == Some("=") && traits.reach == Reach::Mutual {
            self.problems.push(quirk(
                6,
                span,
                "Ensemble may leave a stale copy of this fact, where Parlour sets both ways",
            ));
        }
        Ok(Some(Effect::new(fact, operation, span)))
    }
}
