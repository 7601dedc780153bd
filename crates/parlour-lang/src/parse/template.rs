//! The tags in braces inside a line of text.

use parlour_model::{Amount, Arms, Case, Form, Link, Lookup, Name, Piece, Problem, Span, Template, Who};

use super::Grammar;
use super::opinions::is_view;
use crate::syntax::{Cursor, Kind, Notes, Parsed, lex, unescape};

/// What may follow the dot in `{x.they}`.
pub(crate) const FORMS: [(&str, Form); 8] = [
    ("they", Form::Pronoun(Case::Subject)),
    ("them", Form::Pronoun(Case::Object)),
    ("their", Form::Pronoun(Case::Possessive)),
    ("theirs", Form::Pronoun(Case::Independent)),
    ("themself", Form::Pronoun(Case::Reflexive)),
    ("subject", Form::Name(Some(Case::Subject))),
    ("object", Form::Name(Some(Case::Object))),
    ("name", Form::Name(None)),
];
/// Shorthands for the commonest verbs.
pub(crate) const VERBS: [[&str; 3]; 4] =
    [["is", "are", "am"], ["was", "were", "was"], ["has", "have", "have"], ["does", "do", "do"]];

/// Some raw text, and where it is.
#[derive(Clone, Copy)]
struct Raw<'a> {
    text: &'a str,
    file: u32,
    start: usize,
    notes: Option<&'a Notes>,
}

impl Raw<'_> {
    fn part(self, from: usize, to: usize) -> Self {
        Self { text: &self.text[from..to], start: self.start + from, ..self }
    }

    fn span(self) -> Span {
        Span::new(self.file, self.start..self.start + self.text.len())
    }

    /// Without spaces at either end, unless they are escaped.
    fn trim(self) -> Self {
        let (from, kept) = (self.text.len() - self.text.trim_start().len(), self.text.trim_end());
        let escaped = (kept.len() - kept.trim_end_matches('\\').len()) % 2;
        self.part(from, self.text.ceil_char_boundary(kept.len() + escaped).max(from))
    }

    /// The first place of one of `wanted` that is not escaped, nor inside braces. A colon may not be in quotes
    /// either, since it ends a tag's head, and a head can hold quoted names.
    fn find(self, wanted: &[char]) -> Option<usize> {
        let (mut depth, mut escaped, mut quoted) = (0_usize, false, false);
        for (at, c) in self.text.char_indices() {
            match c {
                _ if std::mem::take(&mut escaped) => {}
                '"' if wanted == [':'] => quoted = !quoted,
                _ if depth == 0 && !quoted && wanted.contains(&c) => return Some(at),
                '\\' => escaped = true,
                '{' => depth += 1,
                '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        None
    }

    fn split_once(self, separator: char) -> Option<(Self, Self)> {
        self.find(&[separator]).map(|at| (self.part(0, at), self.part(at + 1, self.text.len())))
    }

    fn split(mut self, separator: char) -> Vec<Self> {
        let mut parts = Vec::new();
        while let Some((first, rest)) = self.split_once(separator) {
            parts.push(first.trim());
            self = rest;
        }
        parts.push(self.trim());
        parts
    }

    /// Reads all of this text as code.
    fn parse<T>(self, read: impl FnOnce(&mut Cursor) -> Parsed<T>) -> Parsed<T> {
        let (tokens, comment) = lex(self.text, self.file, self.start);
        let mut cursor = Cursor::new(&tokens, self.span());
        cursor.notes = self.notes;
        let read = read(&mut cursor)?;
        match comment {
            Some(_) => Err(Problem::error(self.span(), "`#` cannot be used here")),
            None if cursor.is_done() => Ok(read),
            None => Err(cursor.expected("the end of the tag")),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TagSort {
    If,
    Select,
    Amount,
    Lookup,
    /// Variants if the tag has several arms, and otherwise a name.
    Other,
}

/// Tells from a tag's first arm what sort it is. Plain words that happen to start alike stay plain.
pub(crate) fn tag_sort(first_arm: &str) -> TagSort {
    let raw = Raw { text: first_arm, file: 0, start: 0, notes: None };
    let head = raw.split_once(':').map(|(head, _)| head);
    let (tokens, _) = lex(head.unwrap_or(raw).text, 0, 0);
    let cursor = Cursor::new(&tokens, Span::NOWHERE);
    let touches =
        |at: usize| tokens.get(at + 1).is_some_and(|next| next.is("(") && next.span.start == tokens[at].span.end);
    let links = |at| Link::ALL.iter().any(|link| cursor.is(at + 2, link.name())) && cursor.is(at, "that");
    match tokens.first().filter(|token| token.kind == Kind::Word).map_or("", |token| token.text) {
        "if" if head.is_some() => TagSort::If,
        "retell" if tokens.len() > 1 => TagSort::Lookup,
        "which" if touches(1) => TagSort::Lookup,
        "something" if links(1) || links(2) => TagSort::Lookup,
        "number" if cursor.is(1, "of") && cursor.is(3, "with") => TagSort::Amount,
        _ if tokens.len() == 5
            && (is_view(&cursor) || cursor.is(0, "conviction"))
            && cursor.is(1, "of")
            && cursor.is(3, "on") =>
        {
            TagSort::Amount
        }
        _ if touches(0) && tokens[0].is_name() && cursor.is(tokens.len() - 1, ")") => TagSort::Amount,
        _ if head.is_some() && tokens.len() == 3 && cursor.is(1, "is") => TagSort::Select,
        _ => TagSort::Other,
    }
}

impl Grammar<'_> {
    /// Reads the raw text between a pair of quotes, which starts at `start` in its file.
    pub fn template(self, text: &str, file: u32, start: usize) -> Parsed<Template> {
        self.pieces(Raw { text, file, start, notes: self.notes }, false)
    }

    fn pieces(self, mut raw: Raw, counting: bool) -> Parsed<Template> {
        let mut pieces = Vec::new();
        loop {
            let special = raw.find(if counting { &['{', '}', '#'] } else { &['{', '}'] });
            let words = &raw.text[..special.unwrap_or(raw.text.len())];
            pieces.extend((!words.is_empty()).then(|| Piece::Words(unescape(words))));
            let Some(at) = special else { return Ok(pieces) };
            let (mark, rest) = (raw.part(at, at + 1), raw.part(at + 1, raw.text.len()));
            let unmatched =
                |message| Problem::error(mark.span(), message).help("for a plain brace, write `\\{` or `\\}`");
            raw = match mark.text {
                "}" => return Err(unmatched("this brace closes nothing")),
                "#" => {
                    pieces.push(Piece::Figure);
                    rest
                }
                _ => {
                    let (body, rest) = rest.split_once('}').ok_or_else(|| unmatched("this brace is not closed"))?;
                    pieces.push(self.deeper(mark.span())?.tag(body, counting)?);
                    rest
                }
            };
        }
    }

    fn tag(self, body: Raw, counting: bool) -> Parsed<Piece> {
        let mut arms = body.split('|');
        Ok(match tag_sort(arms[0].text) {
            TagSort::If => {
                Piece::If(arms.into_iter().map(|arm| self.conditional(arm, counting)).collect::<Parsed<_>>()?)
            }
            TagSort::Select => {
                let is = arms[0].text.find(" is ").unwrap_or(0);
                let who = arms[0].part(0, is).parse(|cursor| self.who(cursor))?;
                arms[0] = arms[0].part(is + " is ".len(), arms[0].text.len());
                Piece::Select(who, self.keyed(&arms, counting)?)
            }
            TagSort::Amount => {
                let (head, first) =
                    arms[0].split_once(':').map_or((arms[0], None), |(head, first)| (head, Some(first)));
                let amount = head.parse(|cursor| match cursor.eat_keyword("number of") {
                    true => self.group(cursor).map(Amount::Count),
                    false if cursor.eat("conviction of") => self.view_by(Link::Opinion, cursor).map(Amount::Conviction),
                    false => self.fact(cursor).map(Amount::Score),
                })?;
                arms.splice(..1, first.map(Raw::trim));
                Piece::Amount(amount, self.keyed(&arms, true)?)
            }
            TagSort::Lookup if arms.len() > 2 => {
                return Err(Problem::error(arms[2].span(), "this tag takes one fallback at most"));
            }
            TagSort::Lookup => {
                let fallback = arms.get(1).map(|arm| self.pieces(*arm, counting)).transpose()?;
                Piece::Lookup(arms[0].parse(|cursor| self.lookup(cursor))?, fallback)
            }
            TagSort::Other if arms.len() > 1 => {
                Piece::Variants(arms.into_iter().map(|arm| self.pieces(arm, counting)).collect::<Parsed<_>>()?)
            }
            TagSort::Other => self.mention(arms[0])?,
        })
    }

    fn lookup(self, cursor: &mut Cursor) -> Parsed<Lookup> {
        match cursor.advance().map(|token| token.text) {
            Some("retell") => self.fact_test(cursor).map(Lookup::Retelling),
            Some("which") => self.fact(cursor).map(Lookup::Member),
            _ => self.thing_query(cursor, false).map(Lookup::Thing),
        }
    }

    fn conditional(self, arm: Raw, counting: bool) -> Parsed<(Vec<parlour_model::Condition>, Template)> {
        match arm.split_once(':').filter(|_| tag_sort(arm.text) == TagSort::If) {
            Some((head, text)) => {
                let conditions = head.parse(|cursor| cursor.expect("if").and_then(|()| self.conditions(cursor)))?;
                Ok((conditions, self.pieces(text.trim(), counting)?))
            }
            None => Ok((Vec::new(), self.pieces(arm, counting)?)),
        }
    }

    fn keyed(self, arms: &[Raw], counting: bool) -> Parsed<Arms> {
        let arm = |arm: &Raw| {
            let keyed = arm.split_once(':').map(|(key, text)| (key.trim(), text.trim()));
            match keyed
                .filter(|(key, _)| !key.text.is_empty() && key.text.chars().all(|c| c.is_alphanumeric() || c == '_'))
            {
                Some((key, text)) => Ok((Some(Name::new(key.text, key.span())), self.pieces(text, counting)?)),
                None => Ok((None, self.pieces(*arm, counting)?)),
            }
        };
        arms.iter().map(arm).collect()
    }

    fn mention(self, tag: Raw) -> Parsed<Piece> {
        if let Some((who, forms)) = tag.split_once(':') {
            let forms: Vec<_> = forms.split('/').into_iter().map(|form| unescape(form.text)).collect();
            if !(2..=3).contains(&forms.len()) {
                let help =
                    "give the forms for she and for they, as in `{x: walks/walk}`, and a third for I if it differs";
                return Err(Problem::error(tag.span(), "a verb has two or three forms").help(help));
            }
            let forms = [0, 1, forms.len() - 1].map(|at| forms[at].clone());
            return Ok(Piece::Verb(who.parse(|cursor| self.who(cursor))?, forms));
        }
        if let [usual, before_vowel] = tag.split('/')[..] {
            return Ok(Piece::Article([usual, before_vowel].map(|form| unescape(form.text))));
        }
        if let Some((subject, case)) = tag.text.rsplit_once(" in ")
            && !case.is_empty()
            && case.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        {
            let case = Name::new(case, tag.part(tag.text.len() - case.len(), tag.text.len()).span());
            let subject = self.deeper(tag.span())?.mention(tag.part(0, subject.len()).trim())?;
            return Ok(Piece::InCase(Box::new(subject), case));
        }
        let owner = ["'s", "’s"].iter().find_map(|ending| tag.text.strip_suffix(ending));
        tag.part(0, owner.unwrap_or(tag.text).len()).parse(|cursor| {
            if cursor.is_done() {
                return Err(Problem::error(tag.span(), "this tag is empty"));
            }
            if cursor.eat("kinship of") {
                let one = self.who(cursor)?;
                cursor.expect("to")?;
                return Ok(Piece::Kinship(one, self.who(cursor)?));
            } else if owner.is_none() && cursor.peek(1).is_none() {
                return cursor.name("a role, a character or a phrase").map(Piece::Name);
            }
            let mut people: Vec<Who> = vec![self.who(cursor)?];
            people.extend(cursor.eat("and").then(|| self.who(cursor)).transpose()?);
            if owner.is_some() || !cursor.eat(".") {
                if !cursor.is_done() {
                    let help =
                        "tags look like `{x}`, `{x's}`, `{x.they}`, `{this|that}` or `{if kind(x): this | that}`";
                    return Err(Problem::error(tag.span(), "this is not a tag that Parlour knows").help(help));
                }
                return Ok(Piece::People(people, Form::Name(owner.map(|_| Case::Possessive))));
            }
            if let Some(form) = cursor.choose(&FORMS) {
                return Ok(Piece::People(people, form));
            }
            if people.len() > 1 {
                return Err(cursor.expected_one_of(&FORMS.map(|(word, _)| word)));
            }
            match cursor.choose(&VERBS.map(|forms| (forms[0], forms))) {
                Some(forms) => Ok(Piece::Verb(people.remove(0), forms.map(str::to_owned))),
                None => Ok(Piece::Locution(people.remove(0), cursor.name("a pronoun, a verb or a phrase")?)),
            }
        })
    }
}
