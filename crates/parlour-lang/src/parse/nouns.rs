//! What the grammar must know of a world's entities before it can read any one line.

use std::collections::BTreeMap;

use parlour_model::{AS, AT, Nature, World};
use rustc_hash::FxHashSet;

use crate::syntax::{Block, Token, unescape};

#[derive(Clone, Debug, Default)]
pub(crate) struct Nouns {
    /// The world is of edition 0.2 or later. Before that, a role could have the name of a thing or a place.
    pub is_current: bool,
    pub declared: FxHashSet<String>,
    /// Things that were made in play.
    pub made: FxHashSet<String>,
    /// Words of more than a letter that stand for any entity.
    pub roles: FxHashSet<String>,
    /// By label: the word and the nature of each particular.
    pub particulars: BTreeMap<String, Vec<(String, Nature)>>,
}

/// Each role and nature in `t is a thing`.
fn natures_stated<'a>(tokens: &'a [Token]) -> impl Iterator<Item = (&'a str, Nature)> {
    tokens.windows(4).filter(|words| words[1].is("is")).filter_map(|words| match words[2].text {
        "a" | "an" => Some((words[0].text, Nature::named(words[3].text).unwrap_or(Nature::Thing))),
        "something" => Some((words[0].text, Nature::Thing)),
        _ => None,
    })
}

/// What a particular is called, where `of something` leaves that to us.
pub(super) fn role_of_particular(written: &str) -> &str {
    if written == "something" { "it" } else { written }
}

impl Nouns {
    pub fn in_source(blocks: &[Block]) -> Self {
        let settings = blocks.iter().filter(|block| block.tokens[0].is("world")).flat_map(|block| &block.children);
        let mut editions = settings.filter(|line| line.tokens[0].is("edition")).filter_map(|line| line.tokens.get(1));
        let is_current = editions.any(|number| number.text.parse().is_ok_and(|number: f64| number >= 0.2));
        let mut this = Self { is_current, ..Self::default() };
        for block in blocks.iter().filter(|_| is_current) {
            let (keyword, rest) = (&block.tokens[0], &block.tokens[1..]);
            if ["thing", "object", "place", "group", "guise"].iter().any(|word| keyword.is(word)) {
                this.note_declaration(keyword, rest);
            } else if keyword.is("label") {
                this.note_label(block);
            }
            this.note_roles_under(block);
        }
        this
    }

    pub fn of(world: &World) -> Self {
        let mut this = Self { is_current: world.is_current(), ..Self::default() };
        for nature in Nature::OF_ENTITIES.into_iter().filter(|_| world.is_current()) {
            this.declared.extend(world.entities(nature).into_iter().map(|(name, _)| name.text.clone()));
        }
        this.roles.extend(world.entity_roles.iter().cloned());
        for label in world.facts.iter().filter(|fact| !fact.particulars.is_empty()) {
            let words = label.particulars.iter().map(|particular| (particular.word.text.clone(), particular.nature));
            this.particulars.insert(label.name.text.clone(), words.collect());
        }
        this
    }

    fn note_declaration(&mut self, keyword: &Token, rest: &[Token]) {
        // `group choir of 4 to 8` is a recipe for many.
        if keyword.is("group") && rest.get(1).is_some_and(|word| word.is("of")) {
            return;
        }
        for pair in rest.chunks(2) {
            self.declared.insert(unescape(pair[0].text));
            if pair.get(1).is_none_or(|next| !next.is(",")) {
                break;
            }
        }
    }

    fn note_label(&mut self, block: &Block) {
        let Some((name, rest)) = block.tokens[1..].split_first() else { return };
        let mut particulars = Vec::new();
        for pair in rest.chunks_exact(2).take_while(|pair| pair[0].is_name()) {
            let role = role_of_particular(pair[1].text);
            let mut stated = block.children.iter().flat_map(|line| natures_stated(&line.tokens));
            let nature = stated.find(|(word, _)| *word == role).map_or(Nature::Thing, |(_, nature)| nature);
            let nature = if pair[0].is(AT) { Nature::Place } else { nature };
            if nature != Nature::Person {
                self.roles.insert(role.to_owned());
            }
            particulars.push((pair[0].text.to_owned(), nature));
        }
        if !particulars.is_empty() {
            self.particulars.entry(unescape(name.text)).or_insert(particulars);
        }
    }

    fn note_roles_under(&mut self, block: &Block) {
        let mut lines = vec![block];
        while let Some(line) = lines.pop() {
            self.note_roles(&line.tokens);
            lines.extend(&line.children);
        }
    }

    pub fn note_roles(&mut self, tokens: &[Token]) {
        let stated = natures_stated(tokens).filter(|&(_, nature)| nature != Nature::Person).map(|(role, _)| role);
        let made = tokens.windows(4).filter(|words| words[0].is("makes") && words[2].is(AS)).map(|words| words[3].text);
        self.roles.extend(stated.chain(made).map(str::to_owned));
    }

    pub fn brings_in_roles(tokens: &[Token]) -> bool {
        natures_stated(tokens).next().is_some()
    }

    pub fn is_entity(&self, name: &str) -> bool {
        self.declared.contains(name) || self.made.contains(name)
    }

    /// A longer word must be declared to be a role, or a slip in a thing's name would stand for any thing.
    pub fn can_be_role(&self, word: &str) -> bool {
        self.is_current && !self.is_entity(word) && (word.chars().count() == 1 || self.roles.contains(word))
    }

    /// The nature of a label's particular. A category goes by the first label that has one with that word.
    pub fn particular(&self, label: &str, word: &str) -> Option<Nature> {
        let mut own = self.particulars.get(label).into_iter().chain(self.particulars.values()).flatten();
        match word {
            _ if !self.is_current => None,
            AT => Some(Nature::Place),
            AS => Some(Nature::Guise),
            "of" => Some(own.find(|(known, _)| known == word).map_or(Nature::Thing, |&(_, nature)| nature)),
            // Words such as `from` and `to` have other uses after a fact, so a label takes only its own.
            _ if self.particulars.contains_key(label) => {
                self.particulars[label].iter().find(|(known, _)| known == word).map(|&(_, nature)| nature)
            }
            "from" | "to" | "by" | "for" | "in" => None,
            _ => own.find(|(known, _)| known == word).map(|&(_, nature)| nature),
        }
    }
}
