use parlour_model::{
    Branch, Claim, Condition, Consideration, Exchange, Intent, Leaning, Moment, Nature, Part, Problem, Reach, Replies,
    Scene, Sequel, Sort, Span, Test, Trigger, Truth, Who, Window, World,
};
use rustc_hash::FxHashSet;

use super::{Checker, Context};

impl Checker<'_> {
    pub(super) fn rules(&mut self, world: &mut World) {
        world.backstory.iter_mut().for_each(|moment| self.moment(moment));
        let top = Context::default();
        world.considerations.retain(|rule| self.consideration(rule, &top));
        world.theories.retain_mut(|theory| {
            let mut gated = Context::default();
            let sound = self.sound(theory.name.span, |checker| gated = checker.conditions(&theory.gate, &top));
            theory.considerations.retain(|rule| self.consideration(rule, &gated));
            sound
        });
        for exchange in &mut world.exchanges {
            if !self.sound(exchange.name.span, |checker| checker.exchange(exchange)) {
                // Its name stays, since other rules may ask whether it was played.
                let root = Branch::new(None, Sequel::Branches(Vec::new()), exchange.name.span);
                (exchange.root, exchange.intent) = (Branch { disabled: true, ..root }, None);
                exchange.responses.clear();
                exchange.target.take_if(|target| target.text == exchange.actor.text);
            }
        }
        world.triggers.retain_mut(|trigger| self.sound(trigger.name.span, |checker| checker.trigger(trigger)));
    }

    pub(super) fn moment(&mut self, moment: &mut Moment) {
        let (top, mut effects) = (Context::default(), std::mem::take(&mut moment.scene.effects));
        let told =
            moment.scene.summary.as_ref().or(moment.scene.lines.first().map(|line| &line.text)).map(|text| text.span);
        let told = told.or(moment.scene.impact.appraisals.first().map(|each| each.span));
        let told = told.or(moment.scene.disclosures.first().map(|each| each.span));
        let told = told.or(moment.scene.promises.first().map(|promise| promise.span));
        let told = told.or(moment.scene.makings.first().map(|making| making.like.span));
        if let Some(passage) = std::mem::take(&mut moment.scene.passages).first() {
            let help = "write the people out, and tie them together with `parent`, `housemates` and the like";
            self.report(
                Problem::error(passage.span, "only a trigger, an exchange or a plot can have this line").help(help),
            );
        }
        let sound = self.sound(Span::NOWHERE, |checker| match told.filter(|_| moment.turns_ago.is_none()) {
            Some(span) => checker.report(
                Problem::error(span, "`at start` says how things stand, and tells nothing")
                    .help("put an event under a line such as `3 turns ago`"),
            ),
            None => checker.scene(&mut moment.scene, &top, 0, false),
        });
        let made = moment.scene.makings.iter().filter(|_| sound);
        let context = made.fold(top, |context, making| context.with_entity(&making.role, Nature::Thing));
        self.particulars_apart(&effects);
        effects.retain(|effect| self.sound(Span::NOWHERE, |checker| checker.effect(effect, &context, 0)));
        moment.scene = Scene { effects, ..if sound { std::mem::take(&mut moment.scene) } else { Scene::default() } };
    }

    fn consideration(&mut self, rule: &Consideration, gate: &Context) -> bool {
        self.sound(rule.name.span, |checker| {
            let wanted = rule.wants.iter().flat_map(|want| want.who.role().into_iter().chain(want.intent.fact.roles()));
            let context = gate.with_roles(wanted);
            checker.new_roles(&context, gate);
            let inside = checker.conditions(&rule.conditions, &context);
            checker.title(&rule.name.text, &inside, rule.name.span);
            rule.wants.iter().for_each(|want| checker.intent(&want.who, &want.intent, &context, want.span));
            if rule.wants.is_empty() && !rule.disabled && !checker.incomplete {
                let problem = Problem::warning(rule.name.span, "this consideration makes nobody want anything");
                checker.report(problem.help("add a line such as `x wants trust(y, x) up: +3`"));
            }
            checker.too_soon(&rule.conditions);
            checker.mind_reading(&rule.conditions, &rule.wants.iter().map(|want| &want.who).collect::<Vec<_>>());
        })
    }

    /// Characters decide before anything has happened in a turn.
    fn too_soon(&mut self, conditions: &[Condition]) {
        for condition in conditions.iter().filter(|condition| !condition.negated) {
            if let Claim::Fact(test) = &condition.claim
                && test.window == Some(Window::NOW)
                && test.test == Test::Is(Truth::True)
                && self.names.facts.get(&test.fact.name.text).is_some_and(|shape| shape.sort == Sort::Label)
            {
                let problem =
                    Problem::warning(condition.span, "nothing has happened yet in the turn when this is tested");
                self.report(problem.help("`just now` is for triggers; here, write `last turn` or `within 3 turns`"));
            }
        }
    }

    pub(super) fn intent(&mut self, who: &Who, intent: &Intent, context: &Context, span: Span) {
        self.person(who, context, span);
        let people = &intent.fact.people;
        if people.iter().any(|person| matches!(person, Who::Anyone)) {
            return self.person(&Who::Anyone, context, span);
        }
        for other in people
            .iter()
            .filter(|other| self.nature(other, context).is_some_and(|nature| nature != Nature::Person))
            .collect::<Vec<_>>()
        {
            self.person(other, context, span);
        }
        if self.single_fact(&intent.fact, context).is_some()
            && people.len() == 2
            && !people.iter().any(|p| p.same_as(who))
        {
            let problem = Problem::error(span, "the one who wants this must be one of its two people");
            self.report(
                problem
                    .help("to turn one person against another, aim at the first and bring in the second with `when`"),
            );
        }
    }

    fn exchange(&mut self, exchange: &mut Exchange) {
        let (top, span) = (Context::default(), exchange.name.span);
        let pair = Context { has_news: exchange.business.is_some(), ..top.with_roles(exchange.principals()) };
        self.new_roles(&pair, &top);
        self.plain_text(&mut exchange.called);
        if exchange.target.as_ref().is_some_and(|target| target.text == exchange.actor.text) {
            let help = format!("for an action on oneself, name one role: `({})`", exchange.actor.text);
            self.report(Problem::error(span, "the two roles of an exchange need different names").help(help));
        }
        if let Some(intent) = &exchange.intent {
            self.intent(&Who::Role(exchange.actor.clone()), intent, &pair, intent.fact.name.span);
            let aimed = intent.fact.roles().any(|role| role.text != exchange.actor.text);
            let names_someone = intent.fact.people.iter().any(|who| matches!(who, Who::Character(_)));
            if names_someone || (!aimed && exchange.target.is_some()) {
                let problem = Problem::error(intent.fact.name.span, "this intent is not aimed at the one who responds");
                self.report(
                    problem.help("an exchange of two roles needs an intent that mentions the second, and no one else"),
                );
            }
        }
        if exchange.root.chance.is_some() {
            let problem = Problem::error(span, "a whole exchange cannot be left to chance");
            self.report(problem.help("put `with a chance of` under a way, an outcome or a reply"));
        }
        let principals = pair.roles.len();
        let context = self.branch(&mut exchange.root, &pair, principals);
        self.leanings(&exchange.responses, &context);
        let responder = exchange.target.as_ref().unwrap_or(&exchange.actor);
        for (leanings, owner) in [(&exchange.root.leanings, &exchange.actor), (&exchange.responses, responder)] {
            leanings.iter().for_each(|leaning| self.mind_reading(&leaning.conditions, &[&Who::Role(owner.clone())]));
        }

        let has =
            |accepted| exchange.root.descendants().iter().filter_map(|b| b.outcome()).any(|o| o.accepted == accepted);
        let warning = match (has(true), has(false)) {
            _ if self.incomplete || exchange.root.disabled => return,
            (false, false) => "this exchange has no outcome, so it is never played",
            (true, false) if !exchange.responses.is_empty() => {
                "this exchange has no `rejected` outcome, so it cannot be resisted"
            }
            _ => return,
        };
        self.report(Problem::warning(span, warning));
    }

    pub(super) fn leanings(&mut self, leanings: &[Leaning], context: &Context) {
        for leaning in leanings {
            let inside = self.conditions(&leaning.conditions, context);
            leaning.name.iter().for_each(|title| self.title(title, &inside, leaning.span));
            self.too_soon(&leaning.conditions);
        }
    }

    pub(super) fn branch(&mut self, branch: &mut Branch, outer: &Context, principals: usize) -> Context {
        let context = self.conditions(&branch.conditions, outer);
        self.too_soon(&branch.conditions);
        self.leanings(&branch.leanings, &context);
        self.facets(&branch.facets);
        branch.urges.iter().for_each(|(name, _)| self.urge(name));
        self.impact(&branch.impact, &context, true);
        match &mut branch.sequel {
            Sequel::Branches(children) => {
                children.iter_mut().for_each(|child| drop(self.branch(child, &context, principals)))
            }
            Sequel::Outcome(outcome) => {
                self.scene(&mut outcome.scene, &context, principals, true);
                if let Some(Replies { who, options, .. }) = &mut outcome.replies {
                    self.person(&Who::Role(who.clone()), &context, who.span);
                    let context = Context { has_news: false, ..context.clone() };
                    options.iter_mut().for_each(|option| drop(self.branch(option, &context, principals)));
                }
            }
        }
        context
    }

    fn trigger(&mut self, trigger: &mut Trigger) {
        if trigger.is_yearly {
            self.with_lives(trigger.name.span);
            if trigger.part != Part::Fallout {
                self.report(Problem::error(trigger.name.span, "an ending cannot have a yearly chance"));
            }
        } else if trigger.conditions.is_empty() && !self.incomplete && !matches!(trigger.part, Part::Epilogue(_)) {
            let help =
                "add `when …` to fire as something comes to hold, or `while …` to fire on every turn that it does";
            return self.report(Problem::error(trigger.name.span, "this trigger has no conditions").help(help));
        }
        let context = self.conditions(&trigger.conditions, &Context::default());
        self.plain_text(&mut trigger.called);
        let people = context.roles.iter().filter(|role| context.nature_of_role(&role.text) == Nature::Person).count();
        self.scene(&mut trigger.scene, &context, people, false);
    }

    pub(super) fn scene(&mut self, scene: &mut Scene, context: &Context, principals: usize, has_actor: bool) {
        let with_things = self.makings(&scene.makings, context);
        let context = &Context { has_news: false, ..self.passages(&scene.passages, &with_things) };
        self.particulars_apart(&scene.effects);
        self.impact(&scene.impact, context, has_actor);
        scene.pursuits.iter().for_each(|pursuit| self.pursuit(pursuit, context, principals));
        scene.disclosures.iter().for_each(|disclosure| self.disclosure(disclosure, context));
        scene.effects.iter().for_each(|effect| self.effect(effect, context, principals));
        scene.promises.iter().for_each(|promise| self.promise(promise, context));
        for (who, role) in &scene.promotions {
            self.person(who, context, role.span);
            self.is_among(role, "role", &self.names.life.roles);
        }
        scene.phrases.iter_mut().for_each(|phrase| self.phrase(phrase, context, false));
        let phrases = scene.phrases.iter().map(|phrase| phrase.name.text.clone()).collect();
        let context = Context { phrases, ..context.clone() };
        scene.summary.iter_mut().for_each(|summary| self.text(summary, &context, None));
        for line in &mut scene.lines {
            line.speaker.iter().chain(&line.listener).for_each(|who| self.person(who, &context, line.text.span));
            self.text(&mut line.text, &context, line.speaker.as_ref());
        }
    }

    /// Warns of an exchange that nothing can make anyone want, as when its intent is written the other way round.
    pub(super) fn unused_intents(&mut self, world: &World) {
        let goal = |who: &Who, intent: &Intent| {
            let mutual = self.names.facts.get(&intent.fact.name.text).is_some_and(|shape| shape.reach == Reach::Mutual);
            let theirs = !mutual && intent.fact.people.first().is_some_and(|first| !first.same_as(who));
            (intent.fact.name.text.clone(), intent.up, theirs)
        };
        let rules = world.considerations.iter().chain(world.theories.iter().flat_map(|theory| &theory.considerations));
        let wanted: FxHashSet<_> =
            rules.flat_map(|rule| &rule.wants).map(|want| goal(&want.who, &want.intent)).collect();
        for exchange in world.exchanges.iter().filter(|exchange| {
            exchange.root.leanings.is_empty()
                && exchange.root.facets.is_empty()
                && exchange.root.urges.is_empty()
                && !exchange.root.disabled
                && exchange.business.is_none()
                && !exchange.is_bark
                && !exchange.is_step
        }) {
            let Some(intent) = &exchange.intent else { continue };
            let (name, up, theirs) = goal(&Who::Role(exchange.actor.clone()), intent);
            if !wanted.contains(&(name.clone(), up, theirs)) {
                let help = match wanted.contains(&(name.clone(), up, !theirs)) {
                    true => format!("considerations want `{name}` with its people the other way round"),
                    false => "add a consideration or a `prefers` rule; an exchange for players alone needs no intent"
                        .to_owned(),
                };
                let message = "no consideration wants this, so nobody will choose it";
                self.problems.push(Problem::warning(intent.fact.name.span, message).help(help));
            }
        }
    }
}
