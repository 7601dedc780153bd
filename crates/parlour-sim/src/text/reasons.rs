//! Puts the title of a rule into words, with its people.

use parlour_core::CharacterId;
use parlour_model::{narration, possessive};
use parlour_rules::Binding;

use super::{Voices, draft, voiced};
use crate::record::Reason;
use crate::view::View;

/// What a role does in a reason's title, as far as can be told without parsing it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mention {
    Subject,
    Object,
    Possessive,
    /// It may be the subject of a clause within the clause, so only a name is safe.
    Unclear,
}

/// Such as "Ada", or "Ada's".
pub(super) fn name_as(view: View, person: CharacterId, mention: Mention) -> String {
    let name = view.roster().name(person);
    match mention {
        Mention::Possessive => {
            draft(view, Binding::EMPTY, |writer, telling| writer.fragment(narration::POSSESSIVE, &[name], telling))
        }
        _ => name.to_owned(),
    }
}

impl Reason {
    /// The rule's title in the world's language, with names for its roles.
    pub fn title(&self, view: View) -> String {
        self.translated(view, None).unwrap_or_else(|| self.title_with(|person, mention| name_as(view, person, mention)))
    }

    pub(super) fn translated(&self, view: View, voices: Voices) -> Option<String> {
        let (roles, wording) = view.program.lexicon.title(&self.rule.name)?;
        let person = |role: &String| self.binding.get(self.rule.roles.iter().position(|own| own == role)? as u8);
        let people = Binding::of(roles.iter().map(person).collect::<Option<Vec<_>>>()?);
        Some(draft(view, people, |writer, telling| writer.clause(wording, &voiced(telling, voices))))
    }

    /// Whether its title can follow "because". One with no roles must at least begin and run on like a clause.
    pub(super) fn is_a_clause(&self, view: View) -> bool {
        let title = &self.rule.name;
        let is_authors =
            ["/rule/", "/response/"].iter().any(|part| self.rule.id.contains(part)) && !title.starts_with("when ");
        let reads_on = title.starts_with(char::is_lowercase) && title.split(' ').count() > 2;
        title.contains('{') || (view.program.model.is_current() && is_authors && reads_on)
    }

    /// The rule's title, with words for any roles in braces.
    pub(super) fn title_with(&self, name: impl Fn(CharacterId, Mention) -> String) -> String {
        let (mut title, mut rest) = (String::new(), self.rule.name.as_str());
        while let Some((before, (tag, after))) =
            rest.split_once('{').and_then(|(before, own)| Some((before, own.split_once('}')?)))
        {
            let (role, owns) = possessive(tag);
            title += before;
            rest = after;
            let Some(person) =
                self.rule.roles.iter().position(|own| own == role).and_then(|at| self.binding.get(at as u8))
            else {
                title += &format!("{{{tag}}}");
                continue;
            };
            let mention = match ["'s", "’s"].iter().find_map(|ending| after.strip_prefix(ending)) {
                Some(beyond) if !owns && !beyond.starts_with(char::is_alphanumeric) => {
                    rest = beyond;
                    Mention::Possessive
                }
                _ if owns => Mention::Possessive,
                _ if title.is_empty() && after.starts_with(' ') => Mention::Subject,
                _ if after.is_empty() || after.starts_with([',', ';', '.']) => Mention::Object,
                _ => Mention::Unclear,
            };
            title += &name(person, mention);
        }
        title + rest
    }
}
