//! Text with `%tags%` in it.

use parlour_model::{
    Case, Condition, Fact, FactTest, Form, Link, Lookup, Name, Piece, Problem, Sort, Span, Template, Test, Text,
    ThingQuery, Truth, Who,
};

use super::vocabulary::{self, ANY_LABEL, CATEGORY_MARK};
use super::{Importer, ROLES, role};
use crate::import::tidy;

const LOCUTIONS: [&str; 5] = ["greeting", "shocked", "pejorative", "sweetie", "positiveadj"];
const WITH_ARGUMENTS: [&str; 11] =
    ["pron", "prons", "gender", "list", "random", "rand", "if", "cat", "ckb_", "sfdb_", "pov"];
/// After one of these words, a name begins a clause.
const CONJUNCTIONS: [&str; 8] = ["when", "while", "because", "but", "until", "since", "although", "if"];
const NOTHING_TO_RETELL: &str = "you-know-what happened";
const NO_THING: &str = "thing";

/// What the tags of one scene refer to.
pub(super) struct Setting {
    /// The initiator, the responder and the other.
    pub people: [Option<Who>; 3],
    pub used: [bool; 3],
    pub listener: Option<Who>,
    pub rules: Vec<Vec<Condition>>,
    pub topics: Vec<String>,
}

impl Setting {
    pub fn of_roles(span: Span) -> Self {
        let people = [0, 1, 2].map(|at| Some(role(at, span)));
        Self { people, used: [false; 3], listener: None, rules: Vec::new(), topics: Vec::new() }
    }

    fn person(&mut self, name: &str) -> Option<Who> {
        let at = ROLES.iter().position(|own| own[1..].iter().any(|own| own.eq_ignore_ascii_case(name.trim())))?;
        self.used[at] = true;
        self.people[at].clone()
    }
}

/// A tag's name in small letters, the bracketed text after it and after each `elseif` or `else`, and its length.
struct Tag<'a> {
    name: String,
    groups: Vec<&'a str>,
    length: usize,
}

/// Where the bracket that opens the text closes. One just before a `%` counts even if a smiley upsets the balance.
fn closing_bracket(text: &str) -> Option<usize> {
    let (mut depth, end) = (0, text.find('%').unwrap_or(text.len()));
    let balanced = text[..end].char_indices().find(|(_, c)| {
        depth += i32::from(*c == '(') - i32::from(*c == ')');
        depth == 0
    });
    let last = text[..end].strip_suffix(')').map(str::len);
    balanced.map(|(at, _)| at).filter(|&at| last.is_none() || text[at + 1..].starts_with("else")).or(last)
}

/// Reads the tag at the start of a text, after its opening `%`, and up to its closing one if it has that.
fn scan(text: &str) -> Option<Tag<'_>> {
    let mut length = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    let (name, mut groups) = (text[..length].to_lowercase(), Vec::new());
    let bare = !name.is_empty() && !WITH_ARGUMENTS.contains(&name.as_str()) && text[length..].starts_with('%');
    if !bare && !text[length..].starts_with('(') {
        return None;
    }
    while text[length..].starts_with('(') {
        let end = closing_bracket(&text[length..])?;
        groups.push(&text[length + 1..length + end]);
        length += end + 1;
        length += ["%elseif(", "%else(", "elseif(", "else("]
            .iter()
            .find(|next| name == "if" && text[length..].starts_with(**next))
            .map_or(0, |next| next.len() - 1);
    }
    Some(Tag { name, groups, length })
}

fn words(text: &str) -> Template {
    (!text.is_empty()).then(|| Piece::Words(text.to_owned())).into_iter().collect()
}

fn select(who: Who, arms: &[(&str, &str)], otherwise: &str, span: Span) -> Piece {
    let keyed = arms.iter().map(|(key, text)| (Some(Name::new(*key, span)), words(text)));
    Piece::Select(who, keyed.chain([(None, words(otherwise))]).collect())
}

fn pronoun(people: Vec<Who>, form: &str, span: Span) -> Option<Piece> {
    let form = match (form.trim().to_lowercase().as_str(), &people[..]) {
        ("was/were", [who]) => return Some(Piece::Verb(who.clone(), ["was", "were", "was"].map(str::to_owned))),
        ("he's/she's", [who]) => {
            return Some(select(who.clone(), &[("I", "I'm"), ("you", "you're"), ("he", "he's")], "she's", span));
        }
        ("he/she" | "we/they", _) => Form::Pronoun(Case::Subject),
        ("him/her" | "us/them", _) => Form::Pronoun(Case::Object),
        ("his/her" | "our/their", _) => Form::Pronoun(Case::Possessive),
        ("his/hers", _) => Form::Pronoun(Case::Independent),
        ("and", [_, _]) => Form::Name(None),
        ("andp", [_, _]) => Form::Name(Some(Case::Possessive)),
        _ => return None,
    };
    Some(Piece::People(people, form))
}

/// A person's name as the language writes it.
fn named(who: Who, case: Option<Case>) -> Piece {
    match (who, case) {
        (Who::Role(name) | Who::Character(name), None) => Piece::Name(name),
        (who, case) => Piece::People(vec![who], Form::Name(case)),
    }
}

/// Puts right what the original's tags leave to luck when a retelling turns names to "I" and "you".
fn mend_grammar(pieces: &mut Template) {
    for at in 0..pieces.len() {
        let opens_clause = matches!(at.checked_sub(1).map(|before| &pieces[before]), Some(Piece::Words(before))
            if before.trim_end().rsplit(' ').next().is_some_and(|word| CONJUNCTIONS.contains(&word)));
        match &mut pieces[at..] {
            [Piece::People(_, form @ Form::Pronoun(Case::Object)), Piece::Words(after), ..]
                if after.starts_with("self") =>
            {
                *form = Form::Pronoun(Case::Reflexive);
                after.drain(.."self".len());
            }
            [Piece::Name(name), ..] if opens_clause && ROLES.iter().any(|own| own[0] == name.text) => {
                pieces[at] = named(Who::Role(name.clone()), Some(Case::Subject));
            }
            _ => {}
        }
    }
    pieces.retain(|piece| !matches!(piece, Piece::Words(text) if text.is_empty()));
}

impl Importer<'_> {
    pub(super) fn text(&mut self, raw: &str, span: Span, setting: &mut Setting) -> Text {
        let (tidied, mut pieces, mut plain) = (tidy(raw), Vec::new(), String::new());
        let (mut rest, mut repaired) = (tidied.as_str(), false);
        while let Some(next) = rest.chars().next() {
            let marked = rest.strip_prefix('%');
            let unmarked = || {
                scan(rest)
                    .filter(|tag| WITH_ARGUMENTS.contains(&tag.name.as_str()) && rest[tag.length..].starts_with('%'))
            };
            let starts_word = !plain.ends_with(char::is_alphanumeric);
            let Some(tag) = marked.map_or_else(|| starts_word.then(unmarked).flatten(), scan) else {
                // "100%" is just what it says.
                let stray = next == '%' && !plain.ends_with(|c: char| c.is_ascii_digit());
                plain.extend((!stray).then_some(next));
                (rest, repaired) = (&rest[next.len_utf8()..], repaired || stray);
                continue;
            };
            let (written, after) = marked.unwrap_or(rest).split_at(tag.length);
            repaired |= marked.is_none() || tag.name.is_empty() || !after.starts_with('%');
            rest = after.strip_prefix('%').unwrap_or(after);
            match self.tag(&tag, span, setting) {
                Some(Piece::Words(text)) => plain += &text,
                Some(piece) => pieces.extend(words(&std::mem::take(&mut plain)).into_iter().chain([piece])),
                None => {
                    let stand_in = stand_in(&tag, setting);
                    let message = format!(
                        "the tag `%{written:.60}%` is unknown, or has nothing to refer to here, so it reads \"{stand_in}\""
                    );
                    self.problems.push(Problem::warning(span, message));
                    plain += &stand_in;
                }
            }
        }
        pieces.extend(words(&plain));
        mend_grammar(&mut pieces);
        if repaired {
            self.problems
                .push(Problem::warning(span, format!("a stray or missing `%` is repaired in \"{tidied:.70}\"")));
        }
        Text::new(pieces, span)
    }

    fn tag(&mut self, tag: &Tag, span: Span, setting: &mut Setting) -> Option<Piece> {
        let arguments: Vec<_> = tag.groups.first().map_or(Vec::new(), |group| group.split(',').collect());
        let phrase = |name: &str| Piece::Name(Name::new(name, span));
        let is_spoken =
            |name: &str| self.world.characters.iter().flat_map(|own| &own.locutions).any(|own| own.name.text == name);
        Some(match (tag.name.as_str(), &arguments[..]) {
            (who @ ("i" | "r" | "o"), []) => named(setting.person(who)?, None),
            (who @ ("is" | "rs" | "os"), []) => named(setting.person(&who[..1])?, Some(Case::Subject)),
            (who @ ("ip" | "rp" | "op"), []) => named(setting.person(&who[..1])?, Some(Case::Possessive)),
            (topic, []) if setting.topics.iter().any(|own| own == topic) => phrase(topic),
            (name, []) if LOCUTIONS.contains(&name) && is_spoken(name) => match setting.listener {
                Some(_) => phrase(name),
                None => Piece::Locution(setting.person("i")?, Name::new(name, span)),
            },
            ("buddy", []) if is_spoken("buddymale") && is_spoken("buddyfemale") => {
                let listener = setting
                    .listener
                    .clone()
                    .filter(|who| !who.same_as(&role(1, span)))
                    .or_else(|| setting.person("r"))?;
                Piece::Select(
                    listener,
                    vec![(Some(Name::new("he", span)), vec![phrase("buddymale")]), (None, vec![phrase("buddyfemale")])],
                )
            }
            // A tag that has lost its name can only be a pronoun.
            ("pron" | "prons" | "", [who, form]) => pronoun(vec![setting.person(who)?], form, span)?,
            ("list", [one, other, form]) => pronoun(vec![setting.person(one)?, setting.person(other)?], form, span)?,
            ("gender", [male, female]) => {
                let guess = if setting.used[2] { "o" } else { "r" };
                self.problems.push(Problem::warning(
                    span,
                    format!("a `%gender%` tag names nobody, so it is taken to mean `{guess}`"),
                ));
                select(setting.person(guess)?, &[("he", male.trim())], female.trim(), span)
            }
            ("gender", [who, male, female, ..]) => {
                select(setting.person(who)?, &[("he", male.trim())], female.trim(), span)
            }
            ("random" | "rand", [only]) => Piece::Words(only.trim().to_owned()),
            ("random" | "rand", choices) => {
                Piece::Variants(choices.iter().map(|choice| words(choice.trim())).collect())
            }
            ("pov", [actor, target, anyone]) => {
                let for_others = select(setting.person("r")?, &[("I", target)], anyone, span);
                Piece::Select(
                    setting.person("i")?,
                    vec![(Some(Name::new("I", span)), words(actor)), (None, vec![for_others])],
                )
            }
            ("if", _) => conditional(&tag.groups, setting, span, self.problems),
            ("cat", [who, category, ..]) => {
                let category = category.trim().trim_start_matches(CATEGORY_MARK);
                [Sort::Trait, Sort::Status].into_iter().find_map(|sort| vocabulary::members(sort, category))?;
                let fact = Fact::new(Name::new(format!("{CATEGORY_MARK}{category}"), span), vec![setting.person(who)?]);
                Piece::Lookup(Lookup::Member(fact), Some(words(category)))
            }
            ("ckb_", parts) => self.thing_tag(parts, span, setting)?,
            ("sfdb_", [label, first, rest @ ..]) => {
                let label = label.trim().to_lowercase();
                let name = match vocabulary::members(Sort::Label, &label)
                    .filter(|members| !members.contains(&label.as_str()))
                {
                    Some(_) => Name::new(format!("{CATEGORY_MARK}{}", label.trim_start_matches(CATEGORY_MARK)), span),
                    None if label.is_empty() => Name::new(ANY_LABEL, span),
                    None => self.vocabulary.plain(Sort::Label, &label, span),
                };
                let people = std::iter::once(setting.person(first)?)
                    .chain(rest.first().and_then(|second| setting.person(second)));
                let event = FactTest::new(Fact::new(name, people.collect()), Test::Is(Truth::True));
                Piece::Lookup(Lookup::Retelling(event), Some(words(NOTHING_TO_RETELL)))
            }
            _ => return None,
        })
    }

    /// `(i,likes),(r,likes),(cool)`, already cut at its commas.
    fn thing_tag(&mut self, parts: &[&str], span: Span, setting: &mut Setting) -> Option<Piece> {
        let parts: Vec<_> = parts.iter().map(|part| part.trim_matches(['(', ')', ' ']).to_lowercase()).collect();
        let link = |pair: &[String]| Some((setting.person(&pair[0])?, Link::named(&pair[1])?));
        let links: Vec<_> = parts.chunks_exact(2).take(2).filter_map(link).collect();
        let quality = parts
            .get(4)
            .filter(|quality| !quality.is_empty() && *quality != "null")
            .map(|quality| Name::new(quality, span));
        if links.is_empty() || !self.knows_quality(quality.as_ref()) {
            return Some(Piece::Words(NO_THING.to_owned()));
        }
        Some(Piece::Lookup(Lookup::Thing(ThingQuery { quality, links }), Some(words(NO_THING))))
    }
}

fn conditional(groups: &[&str], setting: &Setting, span: Span, problems: &mut Vec<Problem>) -> Piece {
    let mut arms = Vec::new();
    for group in groups {
        match group.split_once(',').and_then(|(number, text)| Some((number.trim().parse::<usize>().ok()?, text))) {
            Some((number, text)) => {
                // With no `else` after it, a second comma starts the other wording.
                let (text, otherwise) =
                    text.split_once(',').filter(|_| groups.len() == 1).map_or((text, None), |(a, b)| (a, Some(b)));
                match setting.rules.get(number) {
                    Some(rule) => arms.push((rule.clone(), words(text.trim()))),
                    None => problems.push(Problem::warning(
                        span,
                        format!("this scene has no rule {number}, so \"{text:.50}\" is never said"),
                    )),
                }
                arms.extend(otherwise.map(|text| (Vec::new(), words(text.trim()))));
            }
            None => arms.push((Vec::new(), words(group.trim()))),
        }
    }
    // A rule with no conditions always holds, and nothing after it is reached.
    arms.truncate(arms.iter().position(|(conditions, _)| conditions.is_empty()).map_or(arms.len(), |at| at + 1));
    match &arms[..] {
        [(conditions, _), ..] if !conditions.is_empty() => Piece::If(arms),
        _ => arms.into_iter().flat_map(|(_, text)| text).next().unwrap_or(Piece::Words(String::new())),
    }
}

/// Plain words for a tag that cannot be filled.
fn stand_in(tag: &Tag, setting: &Setting) -> String {
    let is_person = ROLES
        .iter()
        .zip(&setting.people)
        .any(|(own, who)| who.is_none() && tag.name.starts_with(own[2]) && tag.name.len() <= 2);
    match tag.name.as_str() {
        _ if is_person => "someone",
        "sfdb_" => NOTHING_TO_RETELL,
        "pron" | "prons" | "list" => "they",
        name if name.starts_with("toc") || !tag.groups.is_empty() => "something",
        name => name,
    }
    .to_owned()
}
