//! Finds the packs among a world's files, and puts those that count in order.

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{Name, Problem, Severity, limits};

use super::{library, place};
use crate::suggest::suggest;
use crate::syntax::{Block, Cursor, Kind, Parsed, blocks};
use crate::{PRELUDE_NAME, Sources};

/// Its two numbers, of which the first changes when worlds that use the pack must.
type Version = (u32, u32);

/// What a `pack` block says.
#[derive(Clone, Debug)]
pub(super) struct Pack {
    pub name: Name,
    version: Version,
    /// It comes after the world, which need not ask for it.
    pub is_mod: bool,
    after: Vec<Name>,
    own: Vec<Name>,
}

/// The files of a pack, or the world's own.
#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    pub pack: Option<Pack>,
    pub files: Vec<u32>,
    /// The packs that it says it uses or comes after, however indirectly.
    pub follows: BTreeSet<String>,
}

impl Layer {
    pub fn is(&self, name: &str) -> bool {
        self.pack.as_ref().is_some_and(|pack| pack.name.text == name)
    }

    pub fn is_mod(&self) -> bool {
        self.pack.as_ref().is_some_and(|pack| pack.is_mod)
    }

    /// What its parameters and its own names begin with, to anyone else.
    pub fn prefix(&self) -> String {
        self.pack.as_ref().map(|pack| format!("{}.", pack.name.text)).unwrap_or_default()
    }

    pub fn own_names(&self) -> Vec<(&Name, String)> {
        let own = self.pack.iter().flat_map(|pack| &pack.own);
        own.map(|name| (name, self.prefix() + &name.text)).collect()
    }
}

/// A file's blocks that start with a word. Most files have none, and are not read twice to find that out.
fn headed<'a>(sources: &'a Sources, file: u32, word: &str) -> Vec<Block<'a>> {
    let text = &sources.file(file).text;
    if !text.lines().any(|line| line.trim_start().starts_with(word)) {
        return Vec::new();
    }
    blocks(text, file, &mut Vec::new()).into_iter().filter(|block| block.tokens[0].is(word)).collect()
}

fn version(cursor: &mut Cursor) -> Parsed<Version> {
    let token = cursor.take(Kind::Number, "a version, such as 1.2")?;
    let (major, minor) = token.text.split_once('.').unwrap_or((token.text, "0"));
    let numbers = major.parse().ok().zip(minor.parse().ok());
    numbers.ok_or_else(|| Problem::error(token.span, "a version is one or two whole numbers, such as 1.2"))
}

fn pack_name(cursor: &mut Cursor) -> Parsed<Name> {
    cursor.take(Kind::Word, "the name of a pack, in one word").map(|token| Name::new(token.text, token.span))
}

fn header(block: &Block) -> Parsed<Pack> {
    let mut cursor = block.cursor();
    cursor.advance();
    let mut pack =
        Pack { name: pack_name(&mut cursor)?, version: (1, 0), is_mod: false, after: Vec::new(), own: Vec::new() };
    cursor.finish()?;
    for line in &block.children {
        let mut cursor = line.cursor();
        if cursor.eat("version") {
            pack.version = version(&mut cursor)?;
        } else if cursor.eat("about") {
            cursor.take(Kind::Quoted, "some text in \"double quotes\"")?;
        } else if cursor.eat("comes after the world") {
            pack.is_mod = true;
        } else if cursor.eat("comes after") {
            pack.after.extend(cursor.list(pack_name)?);
        } else if cursor.eat("own") {
            pack.own.extend(cursor.list(|cursor| cursor.name("a name"))?);
        } else {
            return Err(cursor.expected_one_of(&["version", "about", "own", "comes after the world", "comes after"]));
        }
        cursor.finish()?;
    }
    Ok(pack)
}

fn used(block: &Block) -> Parsed<Vec<(Name, Option<Version>)>> {
    let mut cursor = block.cursor();
    cursor.advance();
    let packs = cursor.list(|cursor| {
        Ok((pack_name(cursor)?, cursor.is_kind(0, Kind::Number).then(|| version(cursor)).transpose()?))
    })?;
    cursor.finish()?;
    match block.children.first() {
        Some(line) if packs.len() > 1 => {
            Err(Problem::error(line.span(), "parameters go under a `use` of one pack alone"))
        }
        _ => Ok(packs),
    }
}

fn folder_of(sources: &Sources, file: u32) -> &str {
    let name = &sources.file(file).name;
    &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]
}

struct Walk<'a> {
    sources: &'a mut Sources,
    problems: &'a mut Vec<Problem>,
    /// Every pack that has been found, and the names of those that have been reached.
    packs: BTreeMap<String, Layer>,
    reached: BTreeSet<String>,
    order: Vec<Layer>,
}

impl Walk<'_> {
    /// Gives each file to the nearest folder above it that has a `pack` block, and returns those that are left.
    /// If they `can_be_a_pack` and nothing else, they are read as a world would be.
    fn sort_out(&mut self, files: &[u32], can_be_a_pack: bool) -> Vec<u32> {
        let (sources, mut folders) = (&*self.sources, BTreeMap::<&str, Name>::new());
        for block in files.iter().flat_map(|&file| headed(sources, file, "pack")) {
            let folder = folder_of(sources, block.span().file);
            let pack = header(&block).and_then(|pack| {
                let namesake = self.packs.get(&pack.name.text).and_then(|layer| Some(&layer.pack.as_ref()?.name));
                let message = match (namesake, folders.get(folder)) {
                    (Some(other), _) => {
                        format!("there is another pack of this name, at {}", place(sources, other.span))
                    }
                    (_, Some(other)) => format!("this folder is a pack already, by {}", place(sources, other.span)),
                    _ if folders.len() == limits::PACKS => format!("a world may have {} packs at most", limits::PACKS),
                    _ => return Ok(pack),
                };
                Err(Problem::fatal(pack.name.span, message))
            });
            match pack {
                Ok(pack) => {
                    folders.insert(folder, pack.name.clone());
                    self.packs.insert(pack.name.text.clone(), Layer { pack: Some(pack), ..Layer::default() });
                }
                Err(problem) => self.problems.push(Problem { severity: Severity::Fatal, ..problem }),
            }
        }
        let mut own = Vec::new();
        for &file in files {
            let nearest = folders.iter().rev().find(|(folder, _)| folder_of(sources, file).starts_with(**folder));
            let layer = nearest.and_then(|(_, name)| self.packs.get_mut(&name.text));
            layer.map_or(&mut own, |layer| &mut layer.files).push(file);
        }
        if own.is_empty() && can_be_a_pack {
            self.packs.clear();
            return files.to_vec();
        } else if let Some(name) = folders.values().next().filter(|_| own.is_empty()) {
            let help = "give the pack a folder of its own, inside that of a world that uses it";
            self.problems.push(Problem::fatal(name.span, "there is a pack here, but no world").help(help));
        }
        own
    }

    /// A world's own folder hides a built-in pack of the same name.
    fn find(&mut self, name: &Name) -> Parsed<Layer> {
        if !self.packs.contains_key(&name.text)
            && let Some(text) = library::source_of(&name.text)
        {
            let file = self.sources.add(&format!("{PRELUDE_NAME} pack {}", name.text), text.as_bytes(), self.problems);
            let pack = headed(self.sources, file, "pack").first().map(header).transpose()?;
            self.packs.insert(name.text.clone(), Layer { pack, files: vec![file], ..Layer::default() });
        }
        self.packs.get(&name.text).cloned().ok_or_else(|| {
            let known: BTreeSet<_> =
                self.packs.keys().map(String::as_str).chain(library::pack_names().map(|own| own as &str)).collect();
            let help = format!("the packs are: {}", Vec::from_iter(known.iter().copied()).join(", "));
            let problem = Problem::fatal(name.span, format!("there is no pack named `{:.60}`", name.text)).help(help);
            suggest(problem, &name.text, known.iter().copied())
        })
    }

    /// Adds a layer, after whatever it uses or comes after.
    fn add(&mut self, mut layer: Layer) {
        let mut wanted = Vec::new();
        for block in layer.files.iter().flat_map(|&file| headed(self.sources, file, "use")) {
            match used(&block) {
                Ok(packs) => wanted.extend(packs),
                Err(problem) => self.problems.push(problem),
            }
        }
        // To come after a mod is not to need it.
        let is_a_mod = |name: &&Name| self.packs.get(&name.text).is_some_and(Layer::is_mod);
        wanted.extend(layer.pack.iter().flat_map(|pack| &pack.after).filter(is_a_mod).map(|name| (name.clone(), None)));
        for (name, version) in wanted {
            match self.find(&name).and_then(|found| fitting(found, &name, version)) {
                Ok(found) if found.is_mod() && !layer.is_mod() => {
                    let help = "a mod needs no `use`; for an ordinary pack, take out its `comes after the world`";
                    self.problems
                        .push(Problem::error(name.span, "only a mod can use a mod, or come after one").help(help));
                }
                Ok(found) if self.reached.insert(name.text.clone()) => self.add(found),
                Ok(found) if found.is_mod() && !self.order.iter().any(|earlier| earlier.is(&name.text)) => {
                    self.problems
                        .push(Problem::error(name.span, format!("`{}` itself comes after this pack", name.text)));
                }
                Ok(_) => {}
                Err(problem) => self.problems.push(problem),
            }
            let earlier = self.order.iter().filter(|earlier| earlier.is(&name.text));
            layer.follows.extend(earlier.flat_map(|earlier| earlier.follows.iter().chain([&name.text])).cloned());
        }
        self.order.push(layer);
    }
}

fn fitting(layer: Layer, name: &Name, wanted: Option<Version>) -> Parsed<Layer> {
    match layer.pack.as_ref().map(|pack| pack.version).zip(wanted) {
        Some(((major, minor), wanted)) if major != wanted.0 || minor < wanted.1 => {
            let message =
                format!("`{}` is at version {major}.{minor}, and this asks for {}.{}", name.text, wanted.0, wanted.1);
            Err(Problem::fatal(name.span, message)
                .help("the first numbers must be the same, and the pack's second no lower"))
        }
        _ => Ok(layer),
    }
}

/// The packs that the world uses, then the world, and then its mods by their names. Built-in packs join the sources.
pub(super) fn layers(
    sources: &mut Sources,
    files: &[u32],
    can_be_a_pack: bool,
    problems: &mut Vec<Problem>,
) -> Vec<Layer> {
    let mut walk = Walk { sources, problems, packs: BTreeMap::new(), reached: BTreeSet::new(), order: Vec::new() };
    let files = walk.sort_out(files, can_be_a_pack);
    walk.add(Layer { files, ..Layer::default() });
    for (name, layer) in walk.packs.clone() {
        if layer.is_mod() && walk.reached.insert(name) {
            walk.add(layer);
        }
    }
    // One of the library's gives defaults to the world, even if only a mod uses it.
    let is_stock =
        |layer: &Layer| layer.pack.as_ref().is_some_and(|pack| library::source_of(&pack.name.text).is_some());
    if let Some(world) = walk.order.iter().position(|layer| layer.pack.is_none()) {
        walk.order[world..].sort_by_key(|layer| !is_stock(layer) || layer.is_mod());
    }
    for Pack { name, .. } in walk.packs.values().flat_map(|layer| &layer.pack) {
        if !walk.reached.contains(&name.text) {
            let help = format!("write `use {}` in the world, or `comes after the world` under this line", name.text);
            walk.problems.push(Problem::warning(name.span, "nothing uses this pack, so it is left out").help(help));
        }
    }
    walk.order
}
