use parlour_model::{Amount, Arms, Case, Form, Lookup, Piece, Template};

use super::conditions::{Inline, join};
use super::name;
use crate::parse::{FORMS, TagSort, VERBS, tag_sort};

/// Puts a backslash before each special character.
pub(super) fn escape(words: &str, special: &str) -> String {
    let mut escaped = String::with_capacity(words.len());
    for c in words.chars() {
        match c {
            'a'..='z' | 'A'..='Z' | ' ' => escaped.push(c),
            '\n' | '\r' => escaped.push_str("\\n"),
            '\\' | '{' | '}' => escaped.extend(['\\', c]),
            _ if special.contains(c) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A template as it stands between quotes.
pub fn template(template: &Template) -> String {
    pieces(template, "\"")
}

/// A template as a translator sees it, where quotes need no escape.
pub(crate) fn bare_template(template: &Template) -> String {
    pieces(template, "")
}

fn pieces(template: &Template, special: &str) -> String {
    join(template, "", |piece| match piece {
        Piece::Words(words) => escape(words, special),
        Piece::Figure => "#".to_owned(),
        _ => format!("{{{}}}", tag(piece)),
    })
}

/// One arm of a tag, escaped so that it keeps its spaces and cannot be taken for a tag's head.
fn arm(template: &Template) -> String {
    let mut text = pieces(template, "|:#");
    if tag_sort(&text) != TagSort::Other
        && let Some(at) = text.find([' ', '('])
    {
        text.insert(at, '\\');
        // A keyword can still show, as in `retell\ it`. An escaped first letter hides it.
        if tag_sort(&text) != TagSort::Other {
            text.insert(0, '\\');
        }
    }
    if let Some(last) = text.chars().next_back().filter(|c| c.is_whitespace()) {
        text.insert(text.len() - last.len_utf8(), '\\');
    }
    if text.starts_with(char::is_whitespace) {
        text.insert(0, '\\');
    }
    text
}

fn keyed(arms: &Arms) -> String {
    join(arms, " | ", |(key, text)| {
        key.as_ref().map_or_else(|| arm(text), |key| format!("{}: {}", key.text, arm(text)))
    })
}

fn tag(piece: &Piece) -> String {
    let inline = Inline::default();
    match piece {
        Piece::Words(_) | Piece::Figure => String::new(),
        Piece::Name(word) => name(&word.text),
        Piece::People(people, form) => {
            let people = join(people, " and ", |who| inline.who(who));
            match (form, FORMS.iter().find(|(_, known)| known == form)) {
                (Form::Name(Some(Case::Possessive)), _) => format!("{people}'s"),
                (Form::Name(None), _) | (_, None) => people,
                (_, Some((word, _))) => format!("{people}.{word}"),
            }
        }
        Piece::Kinship(one, other) => format!("kinship of {} to {}", inline.who(one), inline.who(other)),
        Piece::InCase(subject, case) => format!("{} in {}", tag(subject), case.text),
        Piece::Locution(who, phrase) => format!("{}.{}", inline.who(who), name(&phrase.text)),
        Piece::Verb(who, forms) if VERBS.iter().any(|known| forms == known) => {
            format!("{}.{}", inline.who(who), forms[0])
        }
        Piece::Verb(who, forms) => {
            let forms = &forms[..if forms[1] == forms[2] { 2 } else { 3 }];
            format!("{}: {}", inline.who(who), join(forms, "/", |form| escape(form, "/|")))
        }
        Piece::Article(forms) => join(forms, "/", |form| escape(form, "/|:")),
        Piece::Variants(choices) => join(choices, "|", arm),
        Piece::If(arms) => join(arms, " | ", |(conditions, text)| match conditions.as_slice() {
            [] => arm(text),
            _ => format!("if {}: {}", inline.conditions(conditions), arm(text)),
        }),
        Piece::Select(who, arms) => format!("{} is {}", inline.who(who), keyed(arms)),
        Piece::Amount(amount, arms) => {
            let head = match amount {
                Amount::Score(fact) => inline.fact(fact),
                Amount::Conviction(fact) => inline.fact(fact).replacen("opinion", "conviction", 1),
                Amount::Count(group) => format!("number of {}", inline.group(group)),
            };
            if arms.is_empty() { head } else { format!("{head}: {}", keyed(arms)) }
        }
        Piece::Lookup(lookup, fallback) => {
            let head = match lookup {
                Lookup::Retelling(test) => format!("retell {}", inline.fact_test(test)),
                Lookup::Thing(query) => inline.things(1, query),
                Lookup::Member(fact) => format!("which {}", inline.fact(fact)),
            };
            fallback.as_ref().map_or(head.clone(), |fallback| format!("{head} | {}", arm(fallback)))
        }
    }
}
