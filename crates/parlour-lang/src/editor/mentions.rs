//! Which name a word is, where that is declared, and where else it is used.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range as Bytes;

use parlour_model::{Name, possessive};

use super::sheet::{Declaration, Sheet, Statement, bytes_of};
use super::sorts::{ROLE, is_anyone, is_vague};
use super::thinning::could_name;
use super::{Manuscript, Place, Position};
use crate::syntax::{Kind, Notes, Tree};
use crate::{Sources, packs};

/// A name where it is written.
#[derive(Clone)]
pub(super) struct Mention<'a> {
    pub sheet: &'a Sheet,
    pub bytes: Bytes<usize>,
    pub name: String,
    /// What the parser wanted there.
    pub asked_as: String,
    /// `None` if nothing of that name would do there.
    pub family: Option<&'static str>,
}

impl Mention<'_> {
    pub fn place(&self) -> Place {
        self.sheet.place(self.bytes.clone())
    }

    /// The roles in the braces of a reason, and the topic of an argument such as `"bridge.for"`.
    fn inner(&self) -> Vec<Self> {
        let written = &self.sheet.text[self.bytes.clone()];
        let part = |at: usize, name: &str, asked_as: &str| {
            let start = self.bytes.start + at;
            Self {
                bytes: start..start + name.len(),
                name: name.to_owned(),
                asked_as: asked_as.to_owned(),
                ..self.clone()
            }
        };
        let mut inner = Vec::new();
        for (at, _) in written.match_indices('{') {
            inner.extend(written[at + 1..].split_once('}').map(|(tag, _)| part(at + 1, possessive(tag).0, "a role")));
        }
        let topic = [".for\"", ".against\""].iter().find_map(|side| written.strip_prefix('"')?.strip_suffix(side));
        inner.extend(topic.map(|topic| part(1, topic, "a topic")));
        inner
    }
}

impl Manuscript {
    /// Parses some statements, and gives their names as yet unresolved, and the keywords that would do at a caret.
    pub(super) fn read_names(
        &self,
        is_wanted: impl Fn(&Sheet, &Statement) -> bool,
    ) -> (Vec<Mention<'_>>, BTreeSet<String>) {
        let (mut sources, mut files, notes) = (Sources::default(), Vec::new(), Notes::default());
        for (name, text) in self.thinned(&is_wanted) {
            files.push(sources.add(name, text.as_bytes(), &mut Vec::new()));
        }
        packs::read(&mut sources, &files, &[], Some(crate::parse::USUAL_CLOCK), Some(&notes), &mut Vec::new());
        let ((names, keywords), mut mentions) = (notes.finish(), Vec::new());
        for (Name { text: name, span }, asked_as) in names {
            if let Some((sheet, bytes)) = self.trace(&sources, span)
                && sheet.statement_at(bytes.start).is_some_and(|statement| is_wanted(sheet, statement))
            {
                mentions.push(Mention { sheet, bytes, name, asked_as, family: None });
            }
        }
        (mentions, keywords)
    }

    /// The names in some statements, in order. One that lies within another comes after it.
    pub(super) fn mentions(&self, is_wanted: impl Fn(&Sheet, &Statement) -> bool) -> Vec<Mention<'_>> {
        let (names, mut found) = (self.names(), BTreeMap::new());
        let mut read = self.read_names(&is_wanted).0;
        read.extend(read.iter().flat_map(Mention::inner).collect::<Vec<_>>());
        for mut mention in read {
            let sorts = names.get(&*mention.name).map_or(&[][..], Vec::as_slice);
            let (asked, written) = (&*mention.asked_as, &mention.sheet.text[mention.bytes.clone()]);
            let could_be_role = (is_anyone(asked) || ["a role", "a thing", "a place", "someone"].contains(&asked))
                && written.starts_with(char::is_lowercase);
            let is_in_braces = mention.sheet.text[..mention.bytes.start].ends_with('{') && asked == "a role";
            let sort = sorts.iter().find(|sort| sort.answers(asked)).or(sorts.first().filter(|_| is_vague(asked)));
            mention.family = sort.filter(|_| !is_in_braces).map(|sort| sort.family).or(could_be_role.then_some(ROLE));
            found.insert((&mention.sheet.name, mention.bytes.start), mention);
        }
        for (sheet, statement) in self.statements().filter(|(sheet, statement)| is_wanted(sheet, statement)) {
            let mut add = |bytes: Bytes<usize>, name: &str, family| {
                let mention =
                    Mention { sheet, bytes, name: name.to_owned(), asked_as: String::new(), family: Some(family) };
                found.insert((&sheet.name, mention.bytes.start), mention);
            };
            for Declaration { sort, name, bytes } in &statement.declarations {
                add(bytes.clone(), name, sort.family);
            }
            if sheet.text_of(statement).contains('$') {
                let tokens = Tree::new(sheet.text_of(statement), 0).lines.into_iter().flat_map(|line| line.tokens);
                for token in tokens.filter(|token| token.kind == Kind::Parameter) {
                    let (start, bytes) = (statement.bytes.start, bytes_of(&token));
                    add(start + bytes.start + 1..start + bytes.end, &token.text[1..], "parameter");
                }
            }
        }
        found.into_values().collect()
    }

    pub(super) fn mentions_around(&self, sheet: &Sheet, offset: usize) -> Vec<Mention<'_>> {
        let start = sheet.statement_at(offset).map(|statement| statement.bytes.start);
        self.mentions(|other, statement| other.name == sheet.name && Some(statement.bytes.start) == start)
    }

    pub(super) fn mention_at(&self, file: &str, at: Position) -> Option<Mention<'_>> {
        let sheet = self.sheets.get(file)?;
        let offset = sheet.offset(at);
        let mut mentions = self.mentions_around(sheet, offset).into_iter();
        mentions.rfind(|mention| (mention.bytes.start..=mention.bytes.end).contains(&offset))
    }

    /// Every mention of the same thing. A role is known only within its statement.
    pub(super) fn namesakes(&self, of: &Mention) -> Vec<Mention<'_>> {
        let mut all = match of.family {
            None => Vec::new(),
            Some(ROLE) => self.mentions_around(of.sheet, of.bytes.start),
            Some(_) => self.mentions(|sheet, statement| could_name(sheet.text_of(statement), &of.name)),
        };
        all.retain(|other| other.name == of.name && other.family == of.family);
        all
    }

    pub(super) fn declarations_of<'a>(
        &'a self,
        of: &'a Mention,
    ) -> impl Iterator<Item = (&'a Sheet, &'a Statement, &'a Declaration)> {
        self.declarations().filter(|(.., own)| own.name == of.name && Some(own.sort.family) == of.family)
    }

    /// Where the name at a position is declared in the world's own files, or where a role comes in.
    pub fn definitions(&self, file: &str, at: Position) -> Vec<Place> {
        let Some(mention) = self.mention_at(file, at) else { return Vec::new() };
        if mention.family == Some(ROLE) {
            return self.namesakes(&mention).iter().take(1).map(Mention::place).collect();
        }
        let own = self.declarations_of(&mention).filter(|(sheet, ..)| self.sheets.contains_key(&sheet.name));
        let listed = self.stock().listed.iter();
        let listed = listed.filter(|(sort, name, _)| *name == mention.name && Some(sort.family) == mention.family);
        own.map(|(sheet, _, own)| sheet.place(own.bytes.clone()))
            .chain(listed.map(|(.., place)| place.clone()))
            .collect()
    }

    /// Everywhere that the name at a position is written, its declarations included.
    pub fn references(&self, file: &str, at: Position) -> Vec<Place> {
        let mention = self.mention_at(file, at);
        mention.iter().flat_map(|mention| self.namesakes(mention)).map(|other| other.place()).collect()
    }
}
