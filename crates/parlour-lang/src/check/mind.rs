//! Checks personality, feelings, appraisals, display rules and telling.

use std::collections::BTreeSet;

use parlour_model::{
    Agent, Aspect, Audience, Claim, Condition, Display, Emotion, FACETS, Fact, FactKind, FactTest, Impact, Influence,
    Layer, Link, MOOD_AXES, MOODS, Mind, Name, Number, Problem, Reach, Sort, Span, Test, Truth, Who, mood_octant,
};

use super::names::{Shape, unknown};
use super::{Checker, Context};

/// The verdict on a test of a feeling, where it differs from that on any other score.
pub(super) fn feeling_test(test: &FactTest) -> Option<Result<(), &'static str>> {
    let (name, is_bare) = (&test.fact.name.text, test.test == Test::Is(Truth::True) && test.times == 1);
    if mood_octant(name).is_some() {
        let help = "a mood's name is tested bare and now; for more, use `pleasure`, `arousal` or `control`";
        return Some(if is_bare && test.window.is_none() { Ok(()) } else { Err(help) });
    }
    (is_bare && Emotion::named(name).is_some()).then_some(Ok(()))
}

pub(super) fn emotions_and_groups() -> impl Iterator<Item = &'static str> {
    Emotion::ALL.map(Emotion::name).into_iter().chain(Emotion::GROUPS)
}

impl Checker<'_> {
    pub(super) fn mind(&mut self, mind: &mut Mind) {
        for dimension in &mut mind.dimensions {
            self.used.add(Layer::Personality);
            dimension.influences.retain(|(influence, name, _)| match influence {
                Influence::Strengthens | Influence::Prolongs | Influence::ShapedBy => {
                    self.is_one_of(name, "emotion", emotions_and_groups())
                }
                Influence::Favours => self.is_one_of(name, "facet", FACETS),
                Influence::Lifts => self.is_one_of(name, "axis of mood", MOOD_AXES),
            });
        }
        mind.labels.retain(|(name, impact)| {
            let personal = self.names.facts.get(&name.text).is_some_and(|shape| shape.reach == Reach::Personal);
            let context = Context::of_fact(if personal { 1 } else { 2 }, self.names.facts.get(&name.text), name.span);
            self.sound(Span::NOWHERE, |checker| checker.impact(impact, &context, true))
        });
        mind.prospects.retain(|prospect| {
            self.used.add(Layer::Emotion);
            self.sound(Span::NOWHERE, |checker| {
                checker.impact(&prospect.impact, &Context::default().with_roles(&prospect.roles), false);
                if prospect.impact.appraisals.is_empty() {
                    let problem = Problem::warning(prospect.name.span, "nobody hopes for this prospect, or fears it");
                    checker
                        .report(problem.help(format!("add a line such as `good for {} 0.6`", prospect.roles[0].text)));
                }
            })
        });
        mind.displays.retain(|display| self.sound(display.name.span, |checker| checker.display(display)));
        for secret in &mut mind.secrets {
            self.used.add(Layer::Relations);
            let personal = self.names.facts.get(&secret.name.text).is_some_and(|shape| shape.reach == Reach::Personal);
            let context = Context::of_fact(if personal { 1 } else { 2 }, None, secret.name.span);
            // Its roles are whoever or whatever has the fact.
            let holders = std::mem::take(&mut self.holders);
            secret
                .told
                .iter_mut()
                .for_each(|told| self.text(told, &context, Some(&Who::Role(context.roles[0].clone()))));
            self.holders = holders;
            let context =
                Context::of_fact(context.roles.len(), self.names.facts.get(&secret.name.text), secret.name.span);
            secret.reactions.retain_mut(|own| self.sound(Span::NOWHERE, |checker| checker.reaction(own, &context)));
        }
        mind.first_impressions.retain(|rule| {
            self.sound(Span::NOWHERE, |checker| {
                let context = checker.conditions(&rule.conditions, &Context::default());
                rule.effects.iter().for_each(|effect| checker.effect(effect, &context, 0));
            })
        });
    }

    pub(super) fn is_one_of(&mut self, name: &Name, what: &str, known: impl IntoIterator<Item = &'static str>) -> bool {
        let known: Vec<_> = known.into_iter().map(str::to_owned).collect();
        if !known.contains(&name.text) {
            let mut problem = unknown(name, what, &known);
            problem.help.get_or_insert_with(|| format!("choose from: {}", known.join(", ")));
            self.report(problem);
        }
        known.contains(&name.text)
    }

    pub(super) fn dimension_named(&mut self, name: &Name) -> bool {
        self.used.add(Layer::Personality);
        if !self.names.dimensions.contains(&name.text) {
            let mut problem = unknown(name, "dimension of personality", &self.names.dimensions);
            problem
                .help
                .get_or_insert_with(|| format!("declare it with `dimension {}`", crate::print::name(&name.text)));
            self.report(problem);
        }
        self.names.dimensions.contains(&name.text)
    }

    pub(super) fn facets(&mut self, facets: &[(Name, Number)]) {
        for (facet, _) in facets {
            self.used.add(Layer::Personality);
            self.is_one_of(facet, "facet", FACETS);
        }
    }

    pub(super) fn feeling(&mut self, fact: &Fact, link: Link) -> Option<Shape> {
        self.used.add(Layer::Emotion);
        let (name, felt) = (&fact.name, link == Link::Feels);
        let moods = MOOD_AXES.into_iter().chain(MOODS.map(|mood| mood.0)).filter(|_| felt);
        let what = if felt { "emotion or mood" } else { "emotion" };
        self.is_one_of(name, what, Emotion::ALL.map(Emotion::name).into_iter().chain(moods)).then_some(())?;
        let is_emotion = Emotion::named(&name.text).is_some();
        let fault = match &fact.people[..] {
            [_, _] if !felt => "an expression is there for all to see, and is toward nobody",
            [_, _] if !is_emotion => "a mood is toward nobody",
            [Who::Anyone] if !is_emotion => "a mood needs one particular person",
            _ if mood_octant(&name.text).is_some() => {
                return Some(Shape::of(&FactKind::new(name.clone(), Sort::Status, Reach::Personal)));
            }
            _ => return Some(Shape::of(&FactKind::unit_score(name.clone(), Reach::Directed, !is_emotion))),
        };
        self.report(Problem::error(name.span, fault));
        None
    }

    pub(super) fn is_secret(&mut self, name: &Name) -> bool {
        if !self.names.secrets.contains(&name.text) {
            let mut problem = unknown(name, "secret or piece of news", &self.names.secrets);
            let help = "put a line such as `confidential 0.6` or `news 0.5` under its declaration";
            problem.help.get_or_insert_with(|| help.to_owned());
            self.report(problem);
        }
        self.names.secrets.contains(&name.text)
    }

    pub(super) fn knowledge(&mut self, fact: &Fact) -> Option<Shape> {
        if fact.people.len() != 2 {
            let message = "`knows` names only whose secret it is, as in `z knows sweet_on(x)`";
            self.report(Problem::error(fact.name.span, message));
            return None;
        }
        self.is_secret(&fact.name).then(|| Shape::of(&FactKind::new(fact.name.clone(), Sort::Status, Reach::Directed)))
    }

    pub(super) fn confiding(&mut self, people: [&Who; 2], context: &Context, span: Span) {
        people.into_iter().for_each(|who| self.person(who, context, span));
        if people[0].same_as(people[1]) {
            self.report(Problem::error(span, "nobody can tell themself anything"));
        } else if self.names.secrets.is_empty() {
            let help = "put a line such as `confidential 0.6` under a trait, status or relationship";
            self.report(Problem::error(span, "this world has nothing to confide").help(help));
        }
    }

    /// `has_actor` is for a scene whose first role is the one who does it.
    pub(super) fn impact(&mut self, impact: &Impact, context: &Context, has_actor: bool) {
        for appraisal in &impact.appraisals {
            self.used.add(Layer::Emotion);
            let context = &Context { has_news: false, ..context.clone() };
            // Only a judge may be someone new: an outcome befalls someone whom the scene has.
            let judge = appraisal.whom.iter().filter(|_| appraisal.aspect != Aspect::Outcome).filter_map(Who::role);
            let inside = context.with_roles(judge);
            self.new_roles(&inside, context);
            match &appraisal.whom {
                Some(whom) if appraisal.aspect == Aspect::Outcome => _ = self.named(whom, &inside, appraisal.span),
                Some(judge) => self.person(judge, &inside, appraisal.span),
                None => {}
            }
            match &appraisal.agent {
                Agent::Named(agent) => _ = self.named(agent, context, appraisal.span),
                Agent::Usual if appraisal.aspect != Aspect::Outcome && !has_actor => self.report(
                    Problem::error(appraisal.span, "this does not say of whom it is so")
                        .help("name them after the number, as in `blameworthy 0.5 of y`"),
                ),
                _ => {}
            }
            self.conditions(&appraisal.conditions, &inside);
        }
        impact.stated.iter().for_each(|effect| self.effect(effect, context, 0));
        for audience in impact.audience.iter().chain(&impact.glimpses) {
            self.audience(audience, context);
        }
        if let Some(glimpse) = impact.glimpses.first() {
            let span = if let Audience::Some(.., span) = glimpse {
                *span
            } else {
                context.roles.first().map_or(Span::NOWHERE, |role| role.span)
            };
            self.needs_knowledge(span, "`glimpsed by`");
        }
    }

    pub(super) fn audience(&mut self, audience: &Audience, context: &Context) {
        if let Audience::Earshot(_, span) = audience {
            self.in_real_time(*span);
        } else if let Audience::Some(who, conditions, span) = audience {
            let inside =
                Context { has_news: false, ..context.with_roles(who.role().filter(|_| !conditions.is_empty())) };
            self.new_roles(&inside, context);
            self.person(who, &inside, *span);
            self.conditions(conditions, &inside);
        }
    }

    fn display(&mut self, display: &Display) {
        self.used.add(Layer::Emotion);
        self.silences(display);
        if display.pretences.is_empty() && display.silences.is_empty() && !self.incomplete {
            let problem = Problem::error(display.name.span, "this display rule changes nothing");
            self.report(problem.help("add a line such as `x hides fear from y`, or `x fakes joy 0.4`"));
        }
        let mut seen = BTreeSet::new();
        for pretence in &display.pretences {
            let roles = std::iter::once(&pretence.who).chain(pretence.company.iter().filter_map(Who::role));
            let context = Context::default().with_roles(roles);
            pretence.company.iter().for_each(|company| self.person(company, &context, pretence.who.span));
            if seen.insert(context.roles.iter().map(|role| role.text.clone()).collect::<Vec<_>>()) {
                self.new_roles(&context, &Context::default());
                self.conditions(&display.conditions, &context);
            }
            let groups = Emotion::GROUPS.into_iter().filter(|_| !pretence.fakes);
            for emotion in &pretence.emotions {
                self.is_one_of(emotion, "emotion", Emotion::ALL.map(Emotion::name).into_iter().chain(groups.clone()));
            }
        }
    }

    /// Warns of a reason that rests on what someone else feels, which the one who decides cannot see.
    pub(super) fn mind_reading(&mut self, conditions: &[Condition], deciders: &[&Who]) {
        for condition in conditions {
            match &condition.claim {
                Claim::Either(parts) | Claim::All(parts) => self.mind_reading(parts, deciders),
                Claim::Fact(FactTest { fact: Fact { link: Some(Link::Feels), people, .. }, .. })
                    if deciders.iter().any(|decider| !decider.same_as(&people[0])) =>
                {
                    let problem = Problem::warning(condition.span, "nobody can know what someone else feels");
                    self.report(problem.help("ask what they show, as in `y shows anger`"));
                }
                _ => {}
            }
        }
    }
}
