//! The cast and its history.

use std::collections::BTreeMap;

use parlour_model::{Character, Moment, Name, Problem, Span, Text};

use super::Importer;
use super::json::Json;
use super::predicates::Roles;
use crate::import::tidy;

impl Importer<'_> {
    pub(super) fn cast(&mut self, documents: Vec<Json>, schema: Span) {
        let Some((cast, replaced)) = documents.split_last().and_then(|(last, rest)| Some((last.get("cast")?, rest)))
        else {
            let help = "an Ensemble project needs a file that starts `{\"cast\": {`";
            return self.problems.push(Problem::fatal(schema, "this project has no cast").help(help));
        };
        for earlier in replaced {
            self.problems
                .push(Problem::warning(Span::new(earlier.file, 0..0), "this cast is replaced by a later file's"));
        }
        let listed = cast.items().unwrap_or_default().into_iter().filter_map(|id| Some((id.as_str()?, id)));
        let mut members: Vec<_> = cast.entries().chain(listed).collect();
        // JavaScript puts keys that look like array indexes first.
        members
            .sort_by_key(|(id, _)| id.parse::<u32>().ok().filter(|index| index.to_string() == *id).unwrap_or(u32::MAX));
        for (id, details) in members {
            if id.is_empty() {
                self.problems.push(details.error("a character's id cannot be empty"));
            } else if self.cast.insert(id.to_owned()) {
                let mut character = Character::new(Name::new(id, details.span()));
                let called = details.get("name").and_then(Json::as_str).map(tidy).filter(|name| !name.is_empty());
                character.called = Text::plain(called.unwrap_or_else(|| tidy(id)), details.span());
                self.cast_in_small_letters.insert(id.to_lowercase());
                self.world.characters.push(character);
            }
        }
        if self.cast.is_empty() {
            let help = "add characters to it, as in `{\"cast\": {\"mara\": {\"name\": \"Mara\"}}}`";
            self.problems.push(Problem::fatal(cast.span(), "the cast is empty").help(help));
        }
    }

    /// The last step of the history is the start of play, and the others are so many turns before it.
    pub(super) fn history<'a>(&mut self, documents: impl Iterator<Item = Json<'a>>) {
        let mut steps = BTreeMap::<u32, Moment>::new();
        for document in documents {
            let mut last = None;
            for entry in self.attempt(|_| document.list("history")).unwrap_or_default() {
                let position = |pos: Json| if pos.as_f64() == Some(-1.0) { Ok(-1) } else { pos.whole().map(i64::from) };
                let Some(step) = self.attempt(|_| position(entry.require("pos")?)) else { continue };
                if last.replace(step).is_some_and(|last| step <= last) {
                    let message = "this `pos` is not after the one before, so the rest of this history is left out, as in Ensemble";
                    self.problems.push(Problem::warning(entry.span(), message));
                    break;
                }
                let moment =
                    steps.entry(step.max(0) as u32).or_insert(Moment { span: entry.span(), ..Moment::default() });
                for predicate in self.attempt(|_| entry.list("data")).unwrap_or_default() {
                    moment.scene.effects.extend(self.lenient_effect(predicate, &mut Roles::default()));
                }
            }
        }
        let Some((&now, last)) = steps.last_key_value() else { return };
        // Windows reach back to step 0, whether or not anything was written then.
        let first = Moment { span: last.span, ..Moment::default() };
        steps.entry(0).or_insert(first);
        let dated = |(step, moment): (u32, Moment)| Moment { turns_ago: (step < now).then(|| now - step), ..moment };
        self.world.backstory = steps.into_iter().map(dated).collect();
    }
}
