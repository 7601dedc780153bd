//! What a name is, for a hover to say.

use super::sorts::ROLE;
use super::{Manuscript, Position, Range};
use crate::PRELUDE_NAME;

/// A hover shows so many lines of a declaration.
const LINES_SHOWN: usize = 12;

impl Manuscript {
    /// The name at a position, what it is, and the source that declares it with the comment above that.
    pub fn describe(&self, file: &str, at: Position) -> Option<(Range, String, String)> {
        let mention = self.mention_at(file, at)?;
        let range = mention.place().range;
        if mention.family == Some(ROLE) {
            let (sheet, first) = (mention.sheet, self.namesakes(&mention).first()?.bytes.start);
            let line = sheet.text[sheet.line_bytes(sheet.line_at(first))].trim();
            return Some((
                range,
                format!("A role, which comes in on line {}", sheet.line_at(first) + 1),
                line.to_owned(),
            ));
        }
        let Some((sheet, statement, declared)) = self.declarations_of(&mention).min_by_key(|(_, own, _)| own.is_change)
        else {
            let (sort, _, place) = self.stock().listed.iter().find(|(_, name, _)| *name == mention.name)?;
            return Some((range, format!("A {} from {}", sort.keyword, short_name(&place.file)), String::new()));
        };
        let (line, above) = (sheet.line_at(declared.bytes.start), &sheet.text[..statement.bytes.start]);
        let mut lines = Vec::from_iter(above.lines().rev().take_while(|line| line.starts_with('#')));
        lines.reverse();
        let own = sheet.text_of(statement).lines().take_while(|line| !line.starts_with('#'));
        lines.extend(own.filter(|line| !line.trim().is_empty()));
        if declared.sort.keyword == "phrase" && statement.keyword != "phrase" {
            lines = vec![sheet.text[sheet.line_bytes(line)].trim()];
        } else if lines.len() > LINES_SHOWN {
            lines.splice(LINES_SHOWN.., ["  …"]);
        }
        let article = if declared.sort.keyword.starts_with(['a', 'e', 'i', 'o']) { "An" } else { "A" };
        let home = match sheet.name.strip_prefix(PRELUDE_NAME) {
            Some(pack) if pack.starts_with(" pack") => format!("from the{pack}"),
            Some(_) => "of the engine's own".to_owned(),
            None => format!("from {}:{}", short_name(&sheet.name), line + 1),
        };
        let noun = match declared.sort.keyword {
            "consider" => "consideration",
            "names" | "pronouns" => "list",
            keyword => keyword,
        };
        Some((range, format!("{article} {noun} {home}"), lines.join("\n")))
    }
}

fn short_name(file: &str) -> &str {
    file.rsplit('/').next().unwrap_or(file)
}
