//! The titles of a world's rules, as texts that can be translated.

use std::collections::BTreeMap;

use parlour_model::{Case, Form, Name, Piece, Span, Text, Title, Who, possessive};

/// Where each title first stands.
pub(crate) type Titles = BTreeMap<String, Span>;

/// Its id comes from its words alone, so rules with one title share a translation.
pub(crate) fn as_texts(titles: Titles) -> Vec<Title> {
    let mut texts = Vec::new();
    for (original, span) in titles.into_iter().filter(|(original, _)| !original.is_empty()) {
        let (mut roles, mut template, mut rest) = (Vec::<Name>::new(), Vec::new(), original.as_str());
        while let Some((before, tagged)) = rest.split_once('{')
            && let Some((tag, after)) = tagged.split_once('}')
            && let (role, owns) = possessive(tag)
            && !role.is_empty()
            && role.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        {
            template.extend((!before.is_empty()).then(|| Piece::Words(before.to_owned())));
            let name = Name::new(role, span);
            template.push(Piece::People(vec![Who::Role(name.clone())], Form::Name(owns.then_some(Case::Possessive))));
            if roles.iter().all(|known| known.text != role) {
                roles.push(name);
            }
            rest = after;
        }
        template.extend((!rest.is_empty()).then(|| Piece::Words(rest.to_owned())));
        let text = Text { id: format!("reason/{}", crate::ids::digest(&original)), template, span };
        texts.push(Title { original, roles, text });
    }
    texts.sort_by_key(|title| title.text.span);
    texts
}
