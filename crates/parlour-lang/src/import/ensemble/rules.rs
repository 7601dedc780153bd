//! Volition rules and trigger rules.

use parlour_model::{Consideration, Intent, Name, Problem, Scene, Sort, Text, Trigger, Want, Who, roles_in};

use super::json::Json;
use super::predicates::{Roles, anyone};
use super::{Importer, quirk};
use crate::import::tidy;
use crate::suggest::suggest;

const EFFECT_KEYS: [&str; 9] =
    ["category", "type", "first", "second", "weight", "intentType", "value", "operator", "comment"];

/// Whether an intent is to raise or start.
pub(super) fn direction(json: Json, sort: Sort) -> Result<bool, Problem> {
    let (up, down) = if sort == Sort::Score { ("increase", "decrease") } else { ("start", "stop") };
    match json.as_str().map(str::to_lowercase) {
        Some(word) if word == up || word == down => Ok(word == up),
        _ => json.flag().map_err(|_| json.error(format!("expected true, false, \"{up}\" or \"{down}\""))),
    }
}

impl Importer<'_> {
    pub(super) fn rules(&mut self, document: Json) {
        let Some(sort) = document.get("type") else {
            let like_ours =
                document.list("rules").is_ok_and(|rules| rules.iter().any(|rule| rule.get("conditions").is_some()));
            let problem = document
                .error("this file of rules has no `type`")
                .help("add `\"type\": \"volition\"` or `\"trigger\"`");
            return self.problems.extend(like_ours.then_some(problem));
        };
        let read = match sort.as_str().unwrap_or_default() {
            "volition" => Self::volition_rule,
            "trigger" => Self::trigger_rule,
            other => {
                let problem =
                    Problem::warning(sort.span(), "Ensemble never runs rules of this type, so they are left out");
                return self.problems.push(suggest(problem, other, ["volition", "trigger"]));
            }
        };
        for rule in self.attempt(|_| document.list("rules")).unwrap_or_default() {
            let name = ["name", "title"].iter().find_map(|key| {
                let json = rule.get(key)?;
                Some(Name::new(tidy(json.as_str()?), json.span())).filter(|name| !name.text.is_empty())
            });
            let name = name.unwrap_or_else(|| Name::new("unnamed rule", rule.span()));
            if let Err(mut problem) = read(self, rule, name.clone()) {
                let who = if problem.message.starts_with("Parlour") { "cannot import" } else { "Ensemble refuses" };
                problem.message = format!("{who} the rule \"{:.80}\": {}", name.text, problem.message);
                self.problems.push(problem);
            }
        }
    }

    fn volition_rule(&mut self, rule: Json, name: Name) -> Result<(), Problem> {
        let mut roles = Roles { open: true, strict: true, ..Roles::default() };
        let conditions = self.conditions(&rule.require("conditions")?.items()?, &mut roles)?;
        let mut wants = Vec::new();
        for effect in rule.require("effects")?.items()? {
            let (fact, traits) = self.fact(effect, &mut roles)?;
            if traits.checked {
                effect.only(&EFFECT_KEYS)?;
            }
            let (up, weight) = (
                direction(effect.require("intentType")?, traits.sort)?,
                effect.require("weight")?.weight(self.problems)?,
            );
            let extra = ["value", "operator", "comment"]
                .map(|key| effect.get(key).map(|json| (json.as_bool(), json.as_f64(), json.as_str())));
            let mixes = self.decorations.entry((fact.name.text.clone(), up)).or_default();
            mixes.entry(format!("{extra:?}")).or_insert(effect.span());
            wants.push(Want { who: fact.people[0].clone(), intent: Intent { fact, up }, weight, span: effect.span() });
        }
        let disabled = rule.get("isActive").and_then(Json::as_bool) == Some(false);
        self.world.considerations.push(Consideration { name, conditions, wants, disabled, ..Consideration::default() });
        Ok(())
    }

    pub(super) fn report_split_intents(&mut self) {
        for ((name, _), mixes) in self.decorations.iter().filter(|(_, mixes)| mixes.len() > 1) {
            let message = format!(
                "the effects for `{name}` differ in `value` or `comment`, so Ensemble keeps separate volitions that Parlour adds up"
            );
            self.problems.extend(mixes.values().max().map(|span| quirk(3, *span, &message)));
        }
    }

    fn trigger_rule(&mut self, rule: Json, name: Name) -> Result<(), Problem> {
        let mut roles = Roles { open: true, strict: true, ..Roles::default() };
        let (mut conditions, mut scene) =
            (self.conditions(&rule.require("conditions")?.items()?, &mut roles)?, Scene::default());
        for effect in rule.require("effects")?.items()? {
            scene.effects.extend(self.effect(effect, &mut roles)?);
        }
        // A role that only the effects mention is filled by everyone in turn.
        let filled: Vec<_> = roles_in(&conditions).into_iter().map(|role| role.text.clone()).collect();
        let unfilled = roles.bound.into_iter().map(|(_, role)| role).filter(|role| !filled.contains(&role.text));
        conditions.extend(unfilled.map(|role| anyone(Who::Role(role), rule.span())));
        scene.summary = rule.get("msg").and_then(|msg| Some(Text::plain(tidy(msg.as_str()?), msg.span())));
        let (called, disabled) =
            (Text::plain(&name.text, name.span), rule.get("isActive").and_then(Json::as_bool) == Some(false));
        self.world.triggers.push(Trigger {
            id: String::new(),
            name,
            called,
            conditions,
            repeats: true,
            ends_prospect: false,
            scene,
            disabled,
            ..Trigger::default()
        });
        Ok(())
    }
}
