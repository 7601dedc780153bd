//! Packs: parts of a world that it brings in by name, and can then extend or replace.
//!
//! All of it happens to blocks of source before they are parsed, so the rest of the language knows nothing of packs.

mod library;
mod order;
mod overriding;

use parlour_model::{Clock, Name, Problem};

pub use self::library::pack_names;
use self::order::Layer;
use crate::Sources;
use crate::parse::{Draft, parameters, parse_blocks};
use crate::syntax::{Block, Kind, blocks, unescape};

/// Reads a world's own files, with the packs that it uses and its mods. `set` gives values to parameters.
pub(crate) fn read(
    sources: &mut Sources,
    files: &[u32],
    set: &[(&str, &str)],
    fallback: Option<Clock>,
    problems: &mut Vec<Problem>,
) -> Draft {
    let layers = order::layers(sources, files, problems);
    let (sources, own_names) = (&*sources, Vec::from_iter(layers.iter().map(Layer::own_names)));
    let mut contents = Vec::new();
    for (layer, own_names) in layers.iter().zip(&own_names) {
        let mut all: Vec<_> =
            layer.files.iter().flat_map(|&file| blocks(&sources.file(file).text, file, problems)).collect();
        all.retain(|block| !block.tokens[0].is("pack"));
        all.iter_mut().for_each(|block| qualify(block, own_names));
        contents.push(all);
    }

    // Whoever uses a pack comes after it, and gives it its parameters.
    let (mut settings, mut declared, mut unresolved) = (Vec::<Block>::new(), Vec::new(), Vec::new());
    let pack_of = |name: &str| {
        name.split_once('.').map(|(pack, _)| pack.to_owned()).filter(|pack| layers.iter().any(|layer| layer.is(pack)))
    };
    for (layer, all) in layers.iter().zip(&mut contents).rev() {
        for uses in settings.iter().rev().filter(|uses| layer.is(&unescape(uses.tokens[1].text))) {
            uses.children.iter().for_each(|line| parameters::set_from(line, all, problems));
        }
        let (pack, prefix) = (layer.pack.as_ref().map(|pack| pack.name.text.clone()), layer.prefix());
        let own =
            set.iter().filter(|(name, _)| pack_of(name) == pack).map(|(name, value)| (&name[prefix.len()..], *value));
        for Name { text, span } in parameters::resolve(all, &Vec::from_iter(own), &mut unresolved) {
            declared.push(Name::new(format!("{prefix}{text}"), span));
        }
        settings.extend(all.extract_if(.., |block| block.tokens[0].is("use")).filter(|uses| uses.tokens.len() > 1));
    }
    let all = overriding::merge(&layers, contents, sources, problems);
    parse_blocks(&all, (declared, unresolved), fallback, problems)
}

/// Puts a pack's name before those that it keeps to itself.
fn qualify<'a>(block: &mut Block<'a>, own_names: &'a [(&str, String)]) {
    for token in block.tokens.iter_mut().filter(|token| token.kind == Kind::Word) {
        if let Some((_, qualified)) = own_names.iter().find(|(name, _)| *name == token.text) {
            token.text = qualified;
        }
    }
    if !own_names.is_empty() {
        block.children.iter_mut().for_each(|child| qualify(child, own_names));
    }
}

/// The file and the line of something, for a message about another place.
fn place(sources: &Sources, span: parlour_model::Span) -> String {
    sources.locate(span).map(|at| format!("{}:{}", at.file, at.line)).unwrap_or_default()
}
