//! Joins the layers of a world into one, with what each extends, replaces or removes of those before it.

use parlour_model::{Problem, Span};
use rustc_hash::FxHashMap;

use super::order::Layer;
use super::place;
use crate::Sources;
use crate::parse::{REACHES, SORTS};
use crate::suggest::suggest;
use crate::syntax::{Block, Kind, Parsed, Token, unescape};

use crate::parse::AFTER_NAMES;

const VERBS: [&str; 3] = ["extend", "replace", "remove"];
#[rustfmt::skip]
const NAMED: [&str; 20] = [
    "exchange", "character", "scheme", "gathering", "phrase", "voice", "category", "story", "goal", "action", "template", "ending",
    "chapter", "theory", "consider", "trigger", "names", "household", "temperament", "thing",
];
/// Two of these can have one name.
const RULES: [&str; 2] = ["consider", "trigger"];
/// A world has one of each, to which any layer can give lines.
const SETTINGS: [&str; 2] = ["world", "director"];
/// The first words of lines that a declaration has once, so that an extension's takes the place of its own.
const SINGLE: [&str; 12] = [
    "summary",
    "called",
    "about",
    "pronouns",
    "news",
    "confidential",
    "told",
    "within",
    "interest",
    "priority",
    "lasts",
    "with",
];

/// The sort of a declaration, and its name.
type Key<'a> = (&'a str, String);

/// With the place of the name among the tokens.
fn key_of<'a>(tokens: &[Token<'a>]) -> Option<(Key<'a>, usize)> {
    let is_among =
        |at: usize, words: &[&str]| tokens.get(at).is_some_and(|token| words.iter().any(|word| token.is(word)));
    let at = usize::from(is_among(0, &REACHES.map(|(word, _)| word)));
    let sort = if is_among(at, &SORTS.map(|(word, _)| word)) {
        "fact"
    } else {
        is_among(0, &NAMED).then(|| tokens[0].text)?
    };
    tokens.get(at + 1).filter(|name| name.is_name()).map(|name| ((sort, unescape(name.text)), at + 1))
}

fn read_alike(one: &[Token], other: &[Token]) -> bool {
    one.iter().map(|token| token.text).eq(other.iter().map(|token| token.text))
}

/// `trait a, b` as `trait a` and `trait b`, so that either can be overridden.
fn one_by_one(block: Block) -> Vec<Block> {
    let (tokens, Some((("fact", _), first))) = (&block.tokens, key_of(&block.tokens)) else { return vec![block] };
    let goes_on = |at: usize| match tokens.get(at + 1..at + 3) {
        Some([comma, next]) => comma.is(",") && next.is_name() && !AFTER_NAMES.iter().any(|word| next.is(word)),
        _ => false,
    };
    let names: Vec<_> = std::iter::successors(Some(first), |&at| goes_on(at).then_some(at + 2)).collect();
    if names.len() == 1 || !block.children.is_empty() {
        return vec![block];
    }
    let (head, tail) = (&tokens[..first], &tokens[names[names.len() - 1] + 1..]);
    names.iter().map(|&at| Block { tokens: [head, &tokens[at..=at], tail].concat(), children: Vec::new() }).collect()
}

fn leading_words<'a>(line: &Block<'a>) -> Vec<&'a str> {
    line.tokens.iter().take_while(|token| token.kind == Kind::Word).map(|token| token.text).collect()
}

fn is_superseded(old: &Block, new: &Block) -> bool {
    let is_alone = |line: &Block| line.tokens.get(1).is_some_and(|word| word.is("alone"));
    if old.tokens[0].is("says") {
        return old.tokens.get(..2).zip(new.tokens.get(..2)).is_some_and(|(old, new)| read_alike(old, new));
    }
    SINGLE.iter().any(|word| old.tokens[0].is(word) && new.tokens[0].is(word)) && is_alone(old) == is_alone(new)
}

struct Entry {
    /// Its place among the blocks.
    at: usize,
    /// The last layer to declare or change it, and where.
    layer: usize,
    span: Span,
    is_changed: bool,
}

struct Merger<'a, 'b> {
    layers: &'b [Layer],
    sources: &'b Sources,
    blocks: Vec<Option<Block<'a>>>,
    entries: FxHashMap<Key<'a>, Entry>,
}

impl<'a> Merger<'a, '_> {
    fn declare(&mut self, mut block: Block<'a>, layer: usize) -> Parsed<()> {
        let setting = SETTINGS.into_iter().find(|word| block.tokens[0].is(word)).map(|word| ((word, String::new()), 0));
        let Some((key, name)) = setting.or_else(|| key_of(&block.tokens)) else {
            self.blocks.push(Some(block));
            return Ok(());
        };
        let span = block.tokens[name].span;
        let earlier = self
            .entries
            .get_mut(&key)
            .filter(|entry| (entry.layer != layer || entry.is_changed) && !RULES.contains(&key.0));
        if let Some(entry) = earlier
            && let Some(old) = &mut self.blocks[entry.at]
        {
            if SETTINGS.contains(&key.0) {
                old.children.retain(|line| block.children.iter().all(|new| leading_words(new) != leading_words(line)));
                old.children.append(&mut block.children);
                if block.tokens.len() > 1 {
                    old.tokens = block.tokens;
                }
                entry.layer = layer;
            } else if !block.children.is_empty() || !read_alike(&old.tokens, &block.tokens) {
                let message = format!("`{}` is declared here, and also at {}", key.1, place(self.sources, entry.span));
                let help = "start this line with `replace` or `extend` to change that one, or choose another name";
                return Err(Problem::error(span, message).help(help));
            }
            return Ok(());
        }
        self.entries.insert(key, Entry { at: self.blocks.len(), layer, span, is_changed: false });
        self.blocks.push(Some(block));
        Ok(())
    }

    fn change(&mut self, mut block: Block<'a>, layer: usize) -> Parsed<()> {
        let whole = block.span();
        let verb = block.tokens.remove(0).text;
        let Some((key, name)) = key_of(&block.tokens) else {
            let help = format!("it takes a declaration that has a name, as in `{verb} exchange woo(x, y)`");
            return Err(Problem::error(whole, format!("there is nothing here to {verb}")).help(help));
        };
        let (span, sort) = (block.tokens[name].span, block.tokens[name - 1].text);
        if self.entries.get(&key).is_none_or(|entry| self.blocks[entry.at].is_none()) {
            let (message, mut known) = (format!("there is no {sort} `{}` to {verb}", key.1), Vec::new());
            known.extend(self.entries.keys().filter(|own| own.0 == key.0 && **own != key).map(|own| own.1.as_str()));
            known.sort_unstable();
            let help = match self.entries.get(&key) {
                Some(entry) => format!("it was removed at {}", place(self.sources, entry.span)),
                None => "it must be declared in this world or an earlier pack; to change one of the engine's own, declare it afresh".to_owned(),
            };
            return Err(suggest(Problem::error(span, message).help(help), &key.1, known));
        }
        let Some(entry) = self.entries.get_mut(&key) else { return Ok(()) };
        let slot = &mut self.blocks[entry.at];
        if let ("extend", Some(old)) = (verb, slot.as_mut()) {
            if self.layers[layer].is_mod() {
                (entry.layer, entry.span, entry.is_changed) = (layer, span, true);
            }
            return extend(old, block, name);
        } else if verb == "remove"
            && (!block.children.is_empty() || block.tokens.get(name + 1).is_some_and(|next| next.is(",")))
        {
            let help = "write one `remove` for each, and use `replace` to keep a part of something";
            return Err(Problem::error(whole, "`remove` takes one whole declaration").help(help));
        }
        let (rival, mine) = (self.layers[entry.layer].pack.as_ref(), &self.layers[layer]);
        if let Some(rival) = rival.filter(|rival| {
            rival.is_mod && entry.is_changed && entry.layer != layer && !mine.follows.contains(&rival.name.text)
        }) {
            let message = format!("this undoes what is done to `{}` at {}", key.1, place(self.sources, entry.span));
            let help = format!("to have this one win, write `comes after {}` under its `pack` line", rival.name.text);
            return Err(Problem::error(span, message).help(help));
        }
        (entry.layer, entry.span, entry.is_changed) = (layer, span, true);
        *slot = (verb == "replace").then_some(block);
        Ok(())
    }
}

fn extend<'a>(old: &mut Block<'a>, mut new: Block<'a>, name: usize) -> Parsed<()> {
    let (rest, own) = (new.tokens.split_off(name + 1), key_of(&old.tokens).map_or(0, |(_, name)| name + 1));
    if let Some(first) = rest.first() {
        if new.tokens[0].is("phrase") {
            old.tokens.push(Token { kind: Kind::Symbol, text: ",", ..*first });
            old.tokens.extend(rest);
        } else if first.is(":") && ["names", "category"].iter().any(|list| new.tokens[0].is(list)) {
            old.tokens.push(Token { kind: Kind::Symbol, text: ",", ..*first });
            old.tokens.extend(rest.into_iter().skip(1));
        } else if new.tokens[0].is("gathering") && ["at", "on", "each"].iter().any(|word| first.is(word)) {
            old.tokens.splice(own..own, rest);
        } else if new.tokens[0].is("character") {
            new.children.insert(0, Block { tokens: rest, children: Vec::new() });
        } else if !old.tokens.get(own..own + rest.len()).is_some_and(|same| read_alike(same, &rest)) {
            let help = format!("it reads `{}`; to change that line, use `replace`", crate::format::code(&old.tokens));
            return Err(Problem::error(first.span, "an extension must start as the declaration does").help(help));
        }
    }
    old.children.retain(|line| !new.children.iter().any(|new| is_superseded(line, new)));
    old.children.append(&mut new.children);
    Ok(())
}

/// `contents` has each layer's blocks.
pub(super) fn merge<'a>(
    layers: &[Layer],
    mut contents: Vec<Vec<Block<'a>>>,
    sources: &Sources,
    problems: &mut Vec<Problem>,
) -> Vec<Block<'a>> {
    let is_a_change = |block: &Block| VERBS.iter().any(|verb| block.tokens[0].is(verb));
    if let [alone] = &mut contents[..]
        && !alone.iter().any(is_a_change)
    {
        return std::mem::take(alone);
    }
    let mut merger = Merger { layers, sources, blocks: Vec::new(), entries: FxHashMap::default() };
    for (layer, blocks) in contents.into_iter().enumerate() {
        let (changes, declarations): (Vec<_>, Vec<_>) = blocks.into_iter().partition(is_a_change);
        // What earlier layers have is changed first, in case this one has a rule of the same name.
        let is_earlier =
            |block: &Block<'a>| key_of(&block.tokens[1..]).is_some_and(|(key, _)| merger.entries.contains_key(&key));
        let (earlier, changes): (Vec<_>, Vec<_>) = changes.into_iter().partition(is_earlier);
        for block in earlier {
            problems.extend(merger.change(block, layer).err());
        }
        for block in declarations.into_iter().flat_map(one_by_one) {
            problems.extend(merger.declare(block, layer).err());
        }
        for block in changes {
            problems.extend(merger.change(block, layer).err());
        }
    }
    merger.blocks.into_iter().flatten().collect()
}
