//! The tilesets and templates that a map draws on, in it or in files of their own.

use std::collections::BTreeMap;
use std::rc::Rc;

use parlour_model::{Name, Problem};

use super::element::Element;
use super::geometry::{Point, Transform};
use crate::Sources;
use crate::paths::{self, Files};

const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
/// The bit below those is for hexagonal maps.
const NUMBER: u32 = (1 << 28) - 1;

pub(super) struct Tileset {
    element: Rc<Element>,
    /// The place among its children of each tile that has anything of its own.
    tiles: BTreeMap<u32, usize>,
}

/// By the number of each one's first tile. `None` for one whose file is missing.
#[derive(Default)]
pub(super) struct Tilesets(BTreeMap<u32, Option<Tileset>>);

/// A tile as it is used, flips and all.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    pub set: &'a Element,
    /// Within its set.
    pub number: u32,
    pub own: Option<&'a Element>,
    flips: u32,
}

impl Tilesets {
    pub fn tile(&self, id: u32) -> Option<Tile<'_>> {
        let (first, set) = self.0.range(..=id & NUMBER).next_back()?;
        let Tileset { element, tiles } = set.as_ref()?;
        let own = tiles.get(&((id & NUMBER) - first)).map(|&at| &element.children[at]);
        Some(Tile { set: element, number: (id & NUMBER) - first, own, flips: id & !NUMBER })
    }
}

impl<'a> Tile<'a> {
    pub fn size(self) -> Point {
        let of = |side: &str| {
            let image = |tile: &Element| tile.child("image")?.number_if_any(side);
            let own = self.own.and_then(|tile| {
                tile.number_if_any(side).or(image(tile)).or(tile.number_if_any(&format!("image{side}")))
            });
            own.unwrap_or(self.set.number(&format!("tile{side}"))).max(1.0)
        };
        [of("width"), of("height")]
    }

    /// The size that it has in a layer of tiles.
    pub fn size_in_layer(self, cell: Point) -> Point {
        if self.set.text("tilerendersize") == Some("grid") { cell } else { self.size() }
    }

    /// How far across and down itself an object of this tile is anchored, from 0 to 1. `None` unless its set says.
    pub fn anchor(self) -> Option<Point> {
        let words = self.set.text("objectalignment").filter(|&words| words != "unspecified")?;
        let share = |low, high| {
            if words.contains(low) {
                0.0
            } else if words.contains(high) {
                1.0
            } else {
                0.5
            }
        };
        Some([share("left", "right"), share("top", "bottom")])
    }

    pub fn collision_shapes(self) -> impl Iterator<Item = &'a Element> {
        self.own.into_iter().flat_map(|tile| tile.all("objectgroup")).flat_map(|group| group.all("object"))
    }

    /// From the pixels of its image to those of a box of some size that it is drawn in.
    pub fn drawn_in(self, frame: Point) -> Transform {
        let size = self.size();
        let mut scale = [frame[0] / size[0], frame[1] / size[1]];
        if self.set.text("fillmode") == Some("preserve-aspect-fit") {
            scale = [scale[0].min(scale[1]); 2];
        }
        let offset = self.set.child("tileoffset").map_or([0.0; 2], |offset| offset.pair("x", "y"));
        let mut middle = [0, 1].map(|axis| frame[axis] / 2.0 + offset[axis] * scale[axis]);
        let mut drawn = Transform::SAME.moved(size.map(|side| -side / 2.0)).then(Transform::scale(scale));
        if self.flips & FLIPPED_DIAGONALLY != 0 {
            drawn = drawn.then(Transform { across: [0.0, 1.0], down: [1.0, 0.0], origin: [0.0; 2] });
            // On its side, it still stands on the lower left corner.
            let shift = (frame[1] - frame[0]) / 2.0;
            middle = middle.map(|part| part + shift);
        }
        let mirror = [FLIPPED_ACROSS, FLIPPED_DOWN].map(|flip| if self.flips & flip == 0 { 1.0 } else { -1.0 });
        drawn.then(Transform::scale(mirror)).moved(middle)
    }
}

pub(super) struct Template {
    pub object: Element,
    pub tilesets: Tilesets,
}

/// Reads each file that a map names once.
pub(super) struct Shelf<'a> {
    pub files: &'a Files<'a>,
    pub sources: &'a mut Sources,
    pub problems: &'a mut Vec<Problem>,
    pub opened: BTreeMap<&'a str, Option<Rc<Element>>>,
    /// By the path that the map gives.
    pub templates: BTreeMap<String, Option<Rc<Template>>>,
}

impl Shelf<'_> {
    /// The map is read without a file that is missing or faulty. `loss` says what that costs.
    fn open(&mut self, path: &Name, loss: &str) -> Option<Rc<Element>> {
        let warning = |problem: Problem| Problem {
            help: problem.help,
            ..Problem::warning(problem.span, format!("{}, so {loss}", problem.message))
        };
        let (name, bytes) = match paths::find(path, self.files, self.sources) {
            Ok(file) => file,
            Err(problem) => {
                self.problems.push(warning(problem));
                return None;
            }
        };
        let read = || {
            let mut faults = Vec::new();
            let file = self.sources.add(name, bytes, &mut faults);
            let root = Element::parse(&self.sources.file(file).text, file);
            root.map_err(|problem| self.problems.push(warning(faults.pop().unwrap_or(problem)))).ok().map(Rc::new)
        };
        self.opened.entry(name).or_insert_with(read).clone()
    }

    /// Those of a map, or of a template.
    pub fn tilesets(&mut self, root: &Element) -> Tilesets {
        let mut sets = BTreeMap::new();
        for reference in root.all("tileset") {
            let element = match reference.text("source") {
                Some(path) => self.open(&Name::new(path, reference.span), "its tiles have no classes, sizes or shapes"),
                None => Some(Rc::new(reference.clone())),
            };
            let set = element.map(|element| {
                let tiles = element.children.iter().enumerate().filter(|(_, child)| child.tag == "tile");
                Tileset { tiles: tiles.map(|(at, tile)| (tile.number("id") as u32, at)).collect(), element }
            });
            sets.insert(reference.number("firstgid") as u32, set);
        }
        Tilesets(sets)
    }

    pub fn template_of(&mut self, object: &Element) -> Option<Rc<Template>> {
        let path = object.text("template")?;
        if !self.templates.contains_key(path) {
            let root = self.open(&Name::new(path, object.span), "its objects have only what the map says of them");
            let template = root.and_then(|root| {
                Some(Rc::new(Template { object: root.child("object")?.clone(), tilesets: self.tilesets(&root) }))
            });
            self.templates.insert(path.to_owned(), template);
        }
        self.templates[path].clone()
    }
}
