//! Packs: parts of a world that it brings in by name, and can then extend or replace.
//!
//! All of it happens to blocks of source before they are parsed, so the rest of the language knows nothing of packs.

pub(crate) mod library;
mod order;
mod overriding;

use parlour_model::{Clock, Name, Problem};

use self::order::Layer;
use crate::Sources;
use crate::parse::{Draft, parameters, parse_blocks};
use crate::syntax::{Block, Kind, Notes, blocks, unescape};

/// Reads a world's own files, with the packs that it uses and its mods. `set` gives values to parameters.
pub(crate) fn read(
    sources: &mut Sources,
    files: &[u32],
    set: &[(&str, &str)],
    fallback: Option<Clock>,
    notes: Option<&Notes>,
    problems: &mut Vec<Problem>,
) -> Draft {
    // Only a file that is read by itself, to be formatted, is lent a clock.
    let layers = order::layers(sources, files, fallback.is_some(), problems);
    let (sources, own_names) = (&*sources, Vec::from_iter(layers.iter().map(Layer::own_names)));
    let mut contents = Vec::new();
    for (layer, own_names) in layers.iter().zip(&own_names) {
        let mut all: Vec<_> =
            layer.files.iter().flat_map(|&file| blocks(&sources.file(file).text, file, problems)).collect();
        all.retain(|block| !block.tokens[0].is("pack"));
        for (name, qualified) in own_names {
            if !qualify(&mut all, &name.text, qualified) {
                problems.push(Problem::error(name.span, format!("this pack has nothing named `{}`", name.text)));
            }
        }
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
        for Name { text, span } in parameters::resolve(all, &Vec::from_iter(own), notes.is_some(), &mut unresolved) {
            declared.push(Name::new(format!("{prefix}{text}"), span));
        }
        settings.extend(all.extract_if(.., |block| block.tokens[0].is("use")).filter(|uses| uses.tokens.len() > 1));
    }
    let all = overriding::merge(&layers, contents, sources, problems);
    parse_blocks(&all, (declared, unresolved), fallback, notes, problems)
}

/// Puts a pack's name before one that it keeps to itself, and says whether that was found.
fn qualify<'a>(blocks: &mut [Block<'a>], name: &str, qualified: &'a str) -> bool {
    let mut is_found = false;
    for block in blocks {
        // A line's first word is a keyword, unless people follow it.
        let first = usize::from(!block.tokens.get(1).is_some_and(|next| next.is("(")));
        for token in block.tokens[first..].iter_mut().filter(|token| token.kind == Kind::Word && token.text == name) {
            (token.text, is_found) = (qualified, true);
        }
        is_found |= qualify(&mut block.children, name, qualified);
    }
    is_found
}

/// The file and the line of something, for a message about another place.
fn place(sources: &Sources, span: parlour_model::Span) -> String {
    sources.locate(span).map(|at| format!("{}:{}", at.file, at.line)).unwrap_or_default()
}
