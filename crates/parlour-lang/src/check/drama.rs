//! Checks schemes, gatherings, promises, chapters and the director.

use std::collections::BTreeSet;

use parlour_model::{
    Chapter, Claim, Director, Exchange, Juncture, Link, Mark, Name, Problem, Promise, Reach, Script, Sort, Span, Stage,
    Task, Terms, Who, World, limits, stock,
};

use super::knowledge::NEEDS_LAYER;
use super::names::{keep_first, unknown};
use super::{Checker, Context};

#[derive(Clone, Default)]
pub(crate) struct DramaNames {
    days: BTreeSet<String>,
    chapters: BTreeSet<String>,
    goals: BTreeSet<String>,
    /// Whether goals are kept track of. It is so of any world that is still being checked.
    pub can_ask_about_goals: bool,
}

impl DramaNames {
    pub fn of(world: &World) -> Self {
        Self {
            days: world.drama.days.iter().map(|(day, _)| day.text.clone()).collect(),
            chapters: world.drama.chapters.iter().map(|chapter| chapter.name.text.clone()).collect(),
            goals: world.story_goals.iter().map(|goal| goal.name.text.clone()).collect(),
            can_ask_about_goals: world.drama.asks_about_goals,
        }
    }
}

fn no_days(span: Span) -> Problem {
    Problem::error(span, "this world has no days")
        .help("put `a day lasts 20 turns` or `a day lasts 20 minutes` under `world`")
}

impl Checker<'_> {
    pub(super) fn drama(&mut self, world: &mut World) {
        self.stock_fits(world);
        let World { drama, exchanges, .. } = world;
        keep_first(&mut drama.days, |(day, _)| day, "a day", &mut BTreeSet::new(), self.problems);
        drama.days.iter_mut().for_each(|(_, called)| self.plain_text(called));
        self.problems
            .extend(drama.days.first().filter(|_| self.names.calendar.is_none()).map(|(day, _)| no_days(day.span)));

        // A second of one name has been reported, as a fact.
        let mut seen = BTreeSet::new();
        drama.scripts.retain_mut(|script| {
            let is_declared = world.facts.iter().any(|fact| fact.name.span == script.name.span);
            is_declared && self.sound(script.name.span, |checker| checker.script(script, exchanges))
        });
        drama.chapters.retain_mut(|chapter| {
            let is_new = seen.insert((chapter.lead.as_ref().map(|lead| lead.text.clone()), chapter.name.text.clone()));
            self.sound(chapter.name.span, |checker| checker.chapter(chapter, is_new))
        });
        drama.director.take_if(|director| !self.sound(director.span, |checker| checker.director(director)));
    }

    /// A world's own declaration of a name in the stock must be of the sort that the engine goes by.
    fn stock_fits(&mut self, world: &World) {
        for name in crate::built_in::drama::needed(world) {
            let (sort, what) = match name {
                stock::LOOK_FOR => continue,
                stock::PROMISED => (Sort::Status, "a directed status"),
                stock::OWES => (Sort::Score, "a score between two people"),
                stock::SIDED_WITH | stock::KEPT_WORD | stock::BROKE_WORD | stock::REPAID | stock::DEFAULTED => {
                    (Sort::Label, "a label")
                }
                _ => {
                    let lone = world.exchanges.iter().find(|own| own.name.text == name && own.target.is_none());
                    let message = "the engine needs this name for an exchange of two roles";
                    self.problems.extend(lone.map(|own| Problem::fatal(own.name.span, message)));
                    continue;
                }
            };
            let unfit = world
                .facts
                .iter()
                .find(|own| own.name.text == name && (own.sort, own.reach) != (sort, Reach::Directed));
            self.problems.extend(
                unfit.map(|own| Problem::fatal(own.name.span, format!("the engine needs this name for {what}"))),
            );
        }
    }

    pub(super) fn juncture(&mut self, juncture: &Juncture, span: Span) {
        let names = &self.names.drama;
        match juncture {
            Juncture::Day(..) | Juncture::DayNamed(_) if self.names.calendar.is_none() => self.report(no_days(span)),
            Juncture::DayNamed(day) if !names.days.contains(&day.text) => {
                let mut problem = unknown(day, "day", &names.days);
                problem
                    .help
                    .get_or_insert_with(|| "name them under `world`, as in `the days are Monday, Tuesday`".to_owned());
                self.report(problem);
            }
            Juncture::Day(..) | Juncture::DayNamed(_) => {}
            Juncture::Year(..) => self.with_lives(span),
            Juncture::Mark(Mark::Chapter, name) => _ = self.is_among(name, "chapter", &names.chapters),
            Juncture::Mark(Mark::Lead, name) => self.character(name),
            Juncture::Mark(Mark::TimeUp, _) if names.chapters.is_empty() => {
                self.report(Problem::error(span, "time is up when the last chapter is over, and this world has none"));
            }
            Juncture::Mark(Mark::TimeUp | Mark::Called, _) => {}
            Juncture::Mark(_, _) if !names.can_ask_about_goals => {
                self.report(
                    Problem::error(span, "no rule of this world keeps track of goals").help("ask for `goals` instead"),
                );
            }
            Juncture::Mark(_, goal) => self.asks_about_goals |= self.is_among(goal, "goal", &names.goals),
        }
    }

    fn script(&mut self, script: &mut Script, exchanges: &[Exchange]) {
        let (span, pair) = (script.name.span, self.principals(&script.roles));
        if exchanges.iter().any(|exchange| exchange.name.text == script.name.text) {
            self.report(Problem::error(span, format!("there is already an exchange named `{}`", script.name.text)));
        }
        let mut context = self.branch(&mut script.gate, &pair, 0);
        match &script.place {
            Some(place) => drop(self.standing(Link::At, place)),
            None if !script.is_scheme() && self.names.clock.is_some() => {
                let problem = Problem::error(span, "in real time, a gathering needs a place");
                let example = format!("gathering {} at hall", script.name.text);
                self.report(problem.help(format!("write it as in `{example}`, or for a pack's, `extend {example}`")));
            }
            None => {}
        }
        script.time.iter().for_each(|_| self.in_real_time(span));
        for part in &mut script.casting {
            context = self.stage(part, &context, exchanges);
        }
        if !script.is_scheme() && script.casting.iter().all(|part| part.is_optional) && !self.incomplete {
            let help = "add a line such as `cast host when kind(host)`";
            self.report(Problem::error(span, "this gathering has no part that must be cast").help(help));
        }
        self.scene(&mut script.opening, &context, script.roles.len(), false);
        for closing in &mut script.closings {
            let inside = self.conditions(&closing.conditions, &context);
            self.scene(&mut closing.scene, &inside, script.roles.len(), false);
        }
        for (_, interruption) in &mut script.interruptions {
            self.stage(interruption, &context, exchanges);
        }
        let longest = script.plans.iter().map(|plan| plan.stages.len()).max();
        if script.plans.len() > limits::PLANS || longest.max(Some(script.interruptions.len())) > Some(limits::STEPS) {
            let message = format!("this may have {} plans at most, and {} steps in each", limits::PLANS, limits::STEPS);
            return self.report(Problem::error(span, message));
        } else if longest.is_none() && !self.incomplete {
            self.report(
                Problem::error(span, "this scheme has no steps")
                    .help("add one, such as `threaten(x, y)` or `wait 3 turns`"),
            );
        }
        for plan in &mut script.plans {
            let mut inside = self.branch(&mut plan.gate, &context, 0);
            for stage in &mut plan.stages {
                let wider = self.stage(stage, &inside, exchanges);
                if stage.task.keeps_roles() {
                    inside = wider;
                }
            }
        }
    }

    fn stage(&mut self, stage: &mut Stage, outer: &Context, exchanges: &[Exchange]) -> Context {
        let (span, cast) = (stage.gate.span, outer.with_roles(&stage.role));
        self.new_roles(&cast, outer);
        stage.role.iter().for_each(|role| self.person(&Who::Role(role.clone()), &cast, span));
        let context = self.conditions(&stage.gate.conditions, &cast);
        self.leanings(&stage.gate.leanings, &context);
        stage.best_by.iter().for_each(|(score, _)| self.score(score, &context));
        match &mut stage.task {
            Task::Exchange(name, people) => self.exchange_between(name, people, &context, exchanges),
            Task::FindOut(_) if !self.names.has_knowledge => {
                self.report(
                    Problem::error(span, "there is nothing to find out where everyone knows everything")
                        .help(NEEDS_LAYER),
                );
            }
            Task::FindOut(subject) => _ = self.named(subject, outer, span),
            Task::GetAlone(other) => self.person(other, &context, span),
            Task::Recruit { responses, betrayal } => {
                self.leanings(responses, &context);
                if let Some((hearer, conditions)) = betrayal {
                    let inside = self.conditions(conditions, &context);
                    self.person(hearer, &inside, span);
                }
            }
            Task::Sides { between, topic, wins } => {
                between.iter().for_each(|who| self.person(who, outer, span));
                self.problems.extend(
                    between[0].same_as(&between[1]).then(|| Problem::error(span, "it takes two to have sides")),
                );
                topic.iter().for_each(|topic| drop(self.view(Link::Group, topic)));
                wins.iter_mut().for_each(|scene| self.scene(scene, outer, 0, false));
            }
            Task::Scene(scene) => self.scene(scene, &context, 0, false),
            Task::Cast | Task::Wait | Task::WaitUntil | Task::GiveUp => {}
        }
        context
    }

    fn exchange_between(&mut self, name: &Name, people: &[Who], context: &Context, exchanges: &[Exchange]) {
        people.iter().for_each(|who| self.person(who, context, name.span));
        let problem = match exchanges.iter().find(|exchange| exchange.name.text == name.text) {
            None => {
                let mut problem = unknown(name, "exchange", exchanges.iter().map(|exchange| &exchange.name.text));
                problem
                    .help
                    .get_or_insert_with(|| "a step is an exchange; effects go under `succeeds` or `fails`".to_owned());
                problem
            }
            Some(exchange) if exchange.principals().count() != people.len() => {
                let takes = if exchange.target.is_some() { "two people" } else { "one person" };
                Problem::error(name.span, format!("`{}` takes {takes}", name.text))
            }
            Some(exchange) if exchange.is_bark => Problem::error(name.span, "a bark cannot be a step"),
            Some(_) if matches!(people, [one, other] if one.same_as(other)) => {
                Problem::error(name.span, "an exchange needs two different people")
            }
            Some(_) => return,
        };
        self.report(problem);
    }

    pub(super) fn promise(&mut self, promise: &Promise, context: &Context) {
        self.person(&promise.by, context, promise.span);
        self.person(&promise.to, context, promise.span);
        self.conditions(&promise.conditions, context);
        if let (Terms::To | Terms::NotTo, Some(Claim::Fact(deed))) =
            (promise.terms, promise.conditions.first().map(|own| &own.claim))
            && (deed.fact.link.is_some()
                || self.names.facts.get(&deed.fact.name.text).is_some_and(|shape| shape.sort != Sort::Label))
        {
            let problem = Problem::error(deed.fact.name.span, "this is not something that anyone does");
            self.report(problem.help("name an exchange, an action or a label, or write `that` and some conditions"));
        }
    }

    fn chapter(&mut self, chapter: &mut Chapter, is_new: bool) {
        let top = Context::default();
        if !is_new {
            self.report(Problem::error(
                chapter.name.span,
                format!("there is already a chapter named `{}`", chapter.name.text),
            ));
        }
        chapter.lead.iter().chain(&chapter.cast).for_each(|name| self.character(name));
        self.plain_text(&mut chapter.called);
        self.conditions(&chapter.until, &top);
        self.scene(&mut chapter.scene, &top, 0, false);
    }

    fn director(&mut self, director: &Director) {
        let labels = self
            .names
            .facts
            .iter()
            .filter(|(_, shape)| shape.sort == Sort::Label)
            .map(|(name, _)| name.clone())
            .collect();
        director.peaks.iter().for_each(|peak| _ = self.is_among(peak, "label or exchange", &labels));
        if director.peaks.is_empty() || director.rest.or(director.lull).is_none() {
            let help =
                "give it `peaks: struck, kissed`, and `rests for 10 turns` or `brings stories on after 30 turns`";
            self.report(Problem::error(director.span, "this director has nothing to go by").help(help));
        }
    }
}
