//! Gives something another name in every file.

use std::collections::BTreeSet;

use parlour_model::Severity;
use unicode_normalization::UnicodeNormalization;

use super::mentions::Mention;
use super::sorts::ROLE;
use super::{Edit, Manuscript, Position, Range};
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

    /// It is refused if the world would have an error that it has not now.
    pub fn rename(&self, file: &str, at: Position, new: &str) -> Result<Renaming, String> {
        let (old, new) = (self.renamable(file, at)?, &String::from_iter(new.trim().trim_matches('"').nfc()));
        let is_taken = match old.family {
            Some(ROLE) => self
                .mentions_around(old.sheet, old.bytes.start)
                .iter()
                .any(|other| other.name == *new && other.family == old.family),
            _ => self.names().get(&**new).is_some_and(|sorts| sorts.iter().any(|sort| Some(sort.family) == old.family)),
        };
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
        let (before, after) = (errors(self), errors(&self.with_edits(&edits)));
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
        Ok(Renaming { edits, for_saves })
    }
}
