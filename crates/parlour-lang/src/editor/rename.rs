//! Gives something another name in every file.

use std::collections::BTreeSet;

use parlour_model::Severity;
use unicode_normalization::UnicodeNormalization;

use super::mentions::Mention;
use super::sorts::{FILLERS, ROLE};
use super::thinning::could_name;
use super::{Edit, Manuscript, Position, Range, as_typed};
use crate::paths::has_extension;
use crate::print;
use crate::syntax::is_word;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Renaming {
    pub edits: Vec<Edit>,
    /// The file that declares it, and the `renamed` lines by which old saves will know it.
    pub for_saves: Option<(String, String)>,
}

impl Manuscript {
    fn renamable(&self, file: &str, at: Position) -> Result<Mention<'_>, String> {
        let mention = self.mention_at(file, at).filter(|mention| mention.family.is_some());
        let mention = mention.ok_or("there is no declared name or role here")?;
        let is_foreign = self.declarations_of(&mention).any(|(sheet, ..)| !self.sheets.contains_key(&sheet.name));
        let listed = self
            .stock()
            .listed
            .iter()
            .find(|(sort, name, _)| *name == mention.name && Some(sort.family) == mention.family);
        match listed {
            Some((.., place)) => {
                Err(format!("`{}` comes from the table {}, so change it there", mention.name, place.file))
            }
            None if is_foreign => {
                Err(format!("`{}` is the engine's or a built-in pack's, so it keeps its name", mention.name))
            }
            None => Ok(mention),
        }
    }

    /// The name at a position, or why it cannot be changed.
    pub fn name_to_change(&self, file: &str, at: Position) -> Result<(Range, String), String> {
        self.renamable(file, at).map(|mention| (mention.place().range, mention.name))
    }

    /// An AIML file with a name in one of its `when` attributes. Loading the rules alone does not read those.
    fn chat_that_names(&self, name: &str) -> Option<&str> {
        for (file, bytes) in self.others.iter().filter(|(file, _)| has_extension(file, &["aiml"])) {
            let text = as_typed(bytes);
            let mut conditions =
                text.split(" when=").skip(1).filter_map(|rest| rest.split(rest.chars().next()?).nth(1));
            if conditions.any(|condition| could_name(condition, name)) {
                return Some(file);
            }
        }
        None
    }

    /// A role, a phrase and whatever can fill a role are written alike, so any of them can hide another.
    fn would_clash(&self, old: &Mention, new: &str) -> bool {
        let is_like_a_role = |family: &str| family == ROLE || family == "phrase" || FILLERS.contains(&family);
        let (family, names) = (old.family.unwrap_or_default(), self.names());
        let is_rival = |other: &str| other == family || (is_like_a_role(other) && is_like_a_role(family));
        let roles = match family {
            ROLE => self.mentions_around(old.sheet, old.bytes.start),
            _ => self.mentions(|sheet, statement| is_like_a_role(family) && could_name(sheet.text_of(statement), new)),
        };
        names.get(new).is_some_and(|sorts| sorts.iter().any(|sort| is_rival(sort.family)))
            || roles.iter().any(|other| other.name == new && other.family == Some(ROLE))
    }

    /// It is refused if the world would have an error that it has not now.
    pub fn rename(&self, file: &str, at: Position, new: &str) -> Result<Renaming, String> {
        let (old, new) = (self.renamable(file, at)?, &String::from_iter(new.trim().trim_matches('"').nfc()));
        let is_taken = self.would_clash(&old, new);
        if new.is_empty() || new.contains(char::is_control) {
            return Err("a name cannot be empty, or have more than one line".to_owned());
        } else if is_taken {
            return Err(format!("there is already something here named `{new}`"));
        } else if old.family == Some(ROLE) && !(is_word(new) && new.starts_with(char::is_lowercase)) {
            return Err("a role is one word that starts with a small letter".to_owned());
        }

        let (mut edits, mut was_its_name) = (Vec::new(), false);
        for mention in self.namesakes(&old) {
            let sheet = mention.sheet;
            let line = sheet.line_bytes(sheet.line_at(mention.bytes.start));
            // Back under its old name, it needs no line to say that it has another.
            if sheet.text[line.clone()].starts_with("renamed")
                && sheet.text[line.clone()].contains(&format!(" {} to ", print::name(new)))
            {
                was_its_name = true;
                edits.push(Edit {
                    place: sheet.place(line.start..sheet.text.len().min(line.end + 1)),
                    text: String::new(),
                });
                continue;
            }
            let text = match &sheet.text[mention.bytes.start..] {
                _ if sheet.text[..mention.bytes.start].ends_with('"') => new.clone(),
                quoted if quoted.starts_with('"') && is_word(new) && !is_word(&old.name) => format!("\"{new}\""),
                _ => print::name(new),
            };
            edits.push(Edit { place: mention.place(), text });
        }
        let errors = |manuscript: &Self| {
            let mut problems = crate::load(&Vec::from_iter(manuscript.files()), None, &[]).problems;
            problems.retain(|problem| problem.severity > Severity::Warning);
            problems
        };
        let renamed = self.with_edits(&edits);
        if let Some((.., place)) =
            renamed.stock().listed.iter().find(|(sort, name, _)| *name == old.name && Some(sort.family) == old.family)
        {
            return Err(format!("the table {} has `{}` too, so change it there first", place.file, old.name));
        }
        if let Some(file) = self.chat_that_names(&old.name).filter(|_| old.family != Some(ROLE)) {
            return Err(format!("a condition in {file} has `{}` too, so change it there first", old.name));
        }
        let (before, after) = (errors(self), errors(&renamed));
        if let Some(error) = after
            .iter()
            .find(|error| after.len() > before.len() && before.iter().all(|old| old.message != error.message))
        {
            return Err(format!("that would bring an error: {}", error.message));
        }

        let declared = Vec::from_iter(self.declarations_of(&old).filter(|_| !was_its_name));
        let sorts = BTreeSet::from_iter(declared.iter().filter_map(|(.., own)| Some(own.sort.renamed?.word())));
        let lines = Vec::from_iter(
            sorts.iter().map(|sort| format!("renamed {sort} {} to {}", print::name(&old.name), print::name(new))),
        );
        let for_saves =
            declared.first().filter(|_| !lines.is_empty()).map(|(sheet, ..)| (sheet.name.clone(), lines.join("\n")));
        // Some things, such as a recipe for groups, have no name in a save.
        let is_sound = |(file, lines): &(String, String)| {
            errors(&renamed.with_edits(renamed.appending(file, lines).as_slice())).len() <= after.len()
        };
        let for_saves = for_saves.filter(is_sound);
        Ok(Renaming { edits, for_saves })
    }
}
