//! Microtheories, social games, and the games that only hold triggers or posts.

use std::collections::BTreeSet;

use parlour_model::{
    Branch, Claim, Condition, Consideration, Exchange, Group, Leaning, Name, Outcome, Problem, Scene, Sequel, Span,
    Text, Theory, Trigger, Want, Who, roles_in,
};

use super::predicates::Phase;
use super::salience::salience;
use super::templates::Setting;
use super::xml::Xml;
use super::{Importer, ROLES, mentions_other, quirk, role};
use crate::import::tidy;

const TRIGGER_GAMES: [&str; 3] = ["TriggerGame", "TriggerGameAllChars", "StoryTriggerGame"];
const POST_GAMES: &str = "SocialStatusUpdateGame";

fn rule_name(rule: Xml) -> Option<String> {
    rule.get("name").map(tidy).filter(|name| name != "Anonymous Rule" && !name.is_empty())
}

/// Brings in the roles that a scene needs and its conditions do not fill.
pub(super) fn bring_in(roles: impl Iterator<Item = usize>, conditions: &mut Vec<Condition>, span: Span) {
    for at in roles {
        if !roles_in(&*conditions).iter().any(|role| role.text == ROLES[at][0]) {
            conditions.push(Condition::new(Claim::Is(role(at, span), Who::Anyone), span));
        }
    }
}

/// The roles that a scene's effects, speakers and text use.
pub(super) fn roles_used<'a>(scene: &'a Scene, setting: &'a Setting) -> impl Iterator<Item = usize> + 'a {
    let speakers = || scene.lines.iter().flat_map(|line| line.speaker.iter().chain(&line.listener));
    let named = move |at: usize| {
        speakers()
            .chain(scene.effects.iter().flat_map(|e| &e.fact.people))
            .any(|who| who.same_as(&role(at, Span::NOWHERE)))
    };
    (0..ROLES.len()).filter(move |&at| setting.used[at] || named(at))
}

impl Importer<'_> {
    pub(super) fn theory(&mut self, xml: Xml) {
        let title = xml.children("Name").next();
        let name = Name::new(title.and_then(Xml::text).map_or("unnamed".to_owned(), tidy), title.unwrap_or(xml).span());
        let what = format!("the microtheory \"{}\"", name.text);
        let Some(gate) =
            self.attempt(&what, |this| this.conditions(&xml.within("Definition", "Predicate"), Phase::Exchange))
        else {
            return;
        };
        let rules = xml.within("InitiatorInfluenceRuleSet", "InfluenceRule").into_iter();
        let considerations =
            rules.filter_map(|rule| self.attempt(&what, |this| this.consideration(rule, &name.text))).collect();
        for rule in xml.within("ResponderInfluenceRuleSet", "InfluenceRule") {
            let own = rule_name(rule).unwrap_or_default();
            self.problems.push(Problem::warning(
                rule.span(),
                format!("the original never loads the responder's rule \"{own}\" of {what}, so it is left out"),
            ));
        }
        self.world.theories.push(Theory { name, gate, considerations });
    }

    fn consideration(&mut self, rule: Xml, theory: &str) -> Result<Consideration, Problem> {
        let (span, weight) = (rule.span(), rule.number("weight")?);
        let name = Name::new(rule_name(rule).unwrap_or_else(|| theory.to_owned()), span);
        let (intents, tests): (Vec<Xml>, Vec<_>) =
            rule.children("Predicate").partition(|p| p.flag("intent") && !p.flag("isSFDB"));
        let [predicate] = intents[..] else {
            return Err(rule.error(format!("the rule \"{}\" needs one intent, but has {}", name.text, intents.len())));
        };
        let between_the_two = |fact: &parlour_model::Fact| {
            [0, 1].iter().all(|&at| fact.people.iter().any(|who| who.same_as(&role(at, span))))
        };
        let intent = self.intent(predicate)?.filter(|intent| between_the_two(&intent.fact));
        if intent.is_none() {
            let message = format!(
                "the intent of the rule \"{}\" matches no exchange, so the rule is imported as `disabled`",
                name.text
            );
            self.problems.push(Problem::warning(predicate.span(), message));
        }
        let wants: Vec<_> =
            intent.into_iter().map(|intent| Want { who: role(0, span), intent, weight, span }).collect();
        let conditions = self.conditions(&tests, Phase::Exchange)?;
        Ok(Consideration { name, conditions, disabled: wants.is_empty(), wants, ..Consideration::default() })
    }

    pub(super) fn game(&mut self, game: Xml) {
        let name = Name::new(game.get("name").map_or("unnamed".to_owned(), tidy), game.span_of("name"));
        if TRIGGER_GAMES.contains(&name.text.as_str()) {
            game.within("Effects", "Effect").into_iter().for_each(|effect| self.trigger(effect, &name.text));
        } else if name.text.starts_with(POST_GAMES) {
            self.posts(game, &name);
        } else if let Some(exchange) =
            self.attempt(&format!("the exchange \"{}\"", name.text), |this| this.exchange(game, name.clone()))
        {
            self.world.exchanges.push(exchange);
        }
    }

    fn exchange(&mut self, game: Xml, name: Name) -> Result<Exchange, Problem> {
        let (span, what) = (name.span, format!("the exchange \"{}\"", name.text));
        let intent =
            game.within("Intents", "Predicate").first().map(|&predicate| self.intent(predicate)).transpose()?.flatten();
        let mut root = Branch::new(None, Sequel::Branches(self.outcomes(game, &what)), span);
        root.disabled = intent.is_none() || game.all("Instantiation").next().is_none();
        if root.disabled {
            self.problems.push(Problem::warning(
                span,
                format!("{what} has no intent or no scenes, so it is imported as `disabled`"),
            ));
        }
        let mut gate = Vec::new();
        for (at, rule) in game.within("Preconditions", "Rule").into_iter().enumerate() {
            let conditions = self.conditions(&rule.children("Predicate").collect::<Vec<_>>(), Phase::Exchange)?;
            if !mentions_other(&conditions) {
                root.conditions.extend(conditions);
                continue;
            }
            self.problems.push(quirk(
                rule.span(),
                "this precondition needs a third person who fits, where the original lets it pass without",
            ));
            if at == 0 {
                gate.clone_from(&conditions);
            }
            let someone = Group { role: Name::new(ROLES[2][0], span), conditions };
            root.conditions
                .push(Condition::new(Claim::Count(parlour_model::Comparison::AtLeast, 1, someone), rule.span()));
        }
        let mut leanings = |set| {
            let rules = game.within(set, "InfluenceRule").into_iter();
            rules.filter_map(|rule| self.attempt(&what, |this| this.leaning(rule, &gate))).collect::<Vec<_>>()
        };
        root.leanings = leanings("InitiatorInfluenceRuleSet");
        let responses = leanings("ResponderInfluenceRuleSet");
        if let Some(patsy) = game.within("PatsyRule", "Predicate").first() {
            self.problems.push(Problem::warning(patsy.span(), format!("the `PatsyRule` of {what} is left out")));
        }
        let [actor, target] = [0, 1].map(|at| Name::new(ROLES[at][0], span));
        Ok(Exchange {
            called: Text::naming(&name),
            name,
            actor,
            target: Some(target),
            intent,
            business: None,
            is_bark: false,
            is_step: false,
            responses,
            root,
        })
    }

    /// Behind a `gate` that has a third person, a rule counts once for each one who passes it.
    fn leaning(&mut self, rule: Xml, gate: &[Condition]) -> Result<Leaning, Problem> {
        let own = self.conditions(&rule.children("Predicate").collect::<Vec<_>>(), Phase::Exchange)?;
        let conditions = [gate, &own].concat();
        Ok(Leaning {
            name: rule_name(rule),
            weight: rule.number("weight")?,
            conditions,
            span: rule.span(),
            ..Leaning::default()
        })
    }

    fn outcomes(&mut self, game: Xml, what: &str) -> Vec<Branch> {
        let (effects, scenes) = (game.within("Effects", "Effect"), game.within("Instantiations", "Instantiation"));
        let (mut outcomes, mut names) = (Vec::new(), BTreeSet::new());
        for &effect in &effects {
            let id = effect.get("id").unwrap_or("?");
            let script = scenes.iter().copied().find(|scene| scene.get("id") == effect.get("instantiationID"));
            if script.is_none() {
                self.problems.push(Problem::warning(
                    effect.span(),
                    format!("effect {id} of {what} has no scene, so only its summary is told"),
                ));
            }
            let title = script.and_then(rule_name).unwrap_or_else(|| format!("effect {id}"));
            let title = if names.insert(title.clone()) { title } else { format!("{title} (effect {id})") };
            outcomes
                .extend(self.attempt(&format!("effect {id} of {what}"), |this| this.outcome(effect, script, title)));
        }
        for scene in
            scenes.iter().filter(|scene| !effects.iter().any(|effect| effect.get("instantiationID") == scene.get("id")))
        {
            let title = rule_name(*scene).unwrap_or_default();
            self.problems.push(Problem::warning(
                scene.span(),
                format!("no effect of {what} plays the scene \"{title}\", so it is left out"),
            ));
        }
        outcomes
    }

    fn outcome(&mut self, effect: Xml, script: Option<Xml>, title: String) -> Result<Branch, Problem> {
        let (span, tests, changes) =
            (effect.span(), effect.within("ConditionRule", "Predicate"), effect.within("ChangeRule", "Predicate"));
        let (mut conditions, mut setting) = (self.conditions(&tests, Phase::Exchange)?, Setting::of_roles(span));
        let mut scene = script.map_or(Ok(Scene::default()), |script| self.dialogue(script, &mut setting))?;
        if let Some((xml, text)) = effect.children("PerformanceRealization").find_map(|xml| Some((xml, xml.text()?))) {
            scene.summary = Some(self.text(text, xml.span(), &mut setting));
        }
        for &change in &changes {
            scene.effects.extend(self.effects(change, Phase::Exchange)?);
        }
        bring_in(roles_used(&scene, &setting).filter(|&at| at == 2), &mut conditions, span);
        let outcome = Outcome::new(effect.flag("accept"), Some(salience(&tests, &changes)), scene);
        Ok(Branch { conditions, ..Branch::new(Some(title), Sequel::Outcome(Box::new(outcome)), span) })
    }

    fn trigger(&mut self, effect: Xml, game: &str) {
        let (span, id) = (effect.span(), effect.get("id").unwrap_or("?"));
        let title = effect.children("PerformanceRealization").find_map(Xml::text).map_or(format!("{game} {id}"), tidy);
        let trigger = self.attempt(&format!("the trigger \"{title}\""), |this| {
            let (mut conditions, mut scene) =
                (this.conditions(&effect.within("ConditionRule", "Predicate"), Phase::Trigger)?, Scene::default());
            let mut setting = Setting::of_roles(span);
            scene.summary = title.contains('%').then(|| this.text(&title, span, &mut setting));
            for change in effect.within("ChangeRule", "Predicate") {
                scene.effects.extend(this.effects(change, Phase::Trigger)?);
            }
            bring_in(roles_used(&scene, &setting).chain([0]), &mut conditions, span);
            let (name, called) = (Name::new(&title, span), Text::plain(&title, span));
            Ok(Trigger { name, called, conditions, repeats: true, scene, ..Trigger::default() })
        });
        self.world.triggers.extend(trigger);
    }

    /// Posts to the game's social feed. They become triggers that speak, and stay off so as not to flood the story.
    fn posts(&mut self, game: Xml, name: &Name) {
        let rules: Vec<_> = game.all("InfluenceRule").collect();
        let message =
            format!("the {} feed posts of \"{}\" are imported as `disabled` triggers", rules.len(), name.text);
        self.problems.push(Problem::warning(name.span, message));
        for rule in rules {
            let (span, words) = (rule.span(), rule_name(rule).unwrap_or_default());
            let post = self.attempt(&format!("the post \"{words}\""), |this| {
                let mut conditions =
                    this.conditions(&rule.children("Predicate").collect::<Vec<_>>(), Phase::Trigger)?;
                let mut setting = Setting { listener: Some(role(1, span)), ..Setting::of_roles(span) };
                let text = this.text(&words, span, &mut setting);
                let line = parlour_model::Line {
                    speaker: Some(role(0, span)),
                    listener: Some(role(0, span)),
                    text,
                    tags: vec!["post".to_owned()],
                };
                let scene = Scene { lines: vec![line], ..Scene::default() };
                bring_in(roles_used(&scene, &setting), &mut conditions, span);
                let name = Name::new(format!("post {} of {}", rule.get("id").unwrap_or("?"), name.text), span);
                Ok(Trigger {
                    called: Text::plain(&name.text, span),
                    name,
                    conditions,
                    scene,
                    disabled: true,
                    ..Trigger::default()
                })
            });
            self.world.triggers.extend(post);
        }
    }
}
