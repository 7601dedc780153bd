//! Goes through a map's layers from the lowest up, and notes where each thing that matters is drawn.

use std::collections::BTreeMap;

use parlour_model::{Name, Problem, Span, limits};

use super::Meaning;
use super::element::Element;
use super::geometry::{Outline, Point, Shape, Transform};
use super::legend::Legend;
use super::picture::Picture;
use super::tiles::chunks;
use super::tilesets::{Shelf, Tile, Tilesets};

/// How something came to be taken for a place, from the surest way to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Warrant {
    Class,
    Name,
    /// Only its layer has the name, which counts if nothing else is that kind of place.
    Layer,
}

pub(super) enum Figure {
    Outline(Outline),
    /// The middles of some tiles' cells.
    Tiles(Vec<[f32; 2]>),
}

pub(super) struct Mark {
    pub meaning: Meaning,
    pub warrant: Warrant,
    pub figure: Figure,
    pub span: Span,
}

/// What a layer takes from itself and the groups round it.
#[derive(Clone, Default)]
struct Setting {
    offset: Point,
    /// It is 1 for what is hidden.
    transparency: f64,
    /// By the author's line, by a usual name, and by the name of a place, which count in that order.
    stated: Option<Meaning>,
    usual: Option<Meaning>,
    place: Option<Name>,
}

impl Setting {
    /// The same for something within it that has these names.
    fn within<'a>(&self, legend: &mut Legend, names: impl Iterator<Item = &'a str> + Clone) -> Self {
        Self {
            offset: self.offset,
            transparency: self.transparency,
            stated: legend.stated(names.clone()).or(self.stated.clone()),
            usual: Legend::usual(names.clone()).or(self.usual.clone()),
            place: legend.place(names).or(self.place.clone()),
        }
    }

    fn meaning(&self) -> Option<(Meaning, Warrant)> {
        let sure = self.stated.clone().or(self.usual.clone()).map(|meaning| (meaning, Warrant::Class));
        sure.or(self.place.clone().map(|place| (Meaning::Place(place), Warrant::Layer)))
    }
}

pub(super) struct Survey<'a> {
    map: &'a Element,
    tilesets: &'a Tilesets,
    pub shelf: Shelf<'a>,
    pub legend: Legend,
    /// What tiles' collision shapes are, if the author has said.
    shapes: Option<parlour_model::Tile>,
    cell: Point,
    is_isometric: bool,
    pub marks: Vec<Mark>,
    /// The least corner and the greatest of all that is drawn, in cells.
    pub bounds: [Point; 2],
    /// Where a tile with collision shapes is first used to no effect.
    pub unheeded_shapes: Option<Span>,
    /// If it is wanted.
    pub picture: Option<Picture>,
    effort: u64,
}

fn shape_of(object: &Element) -> Shape {
    let size = object.pair("width", "height");
    let points = |line: &Element| {
        let point = |text: &str| {
            let (x, y) = text.split_once(',')?;
            Some([x.parse().ok()?, y.parse().ok()?]).filter(|point: &Point| point.iter().all(|part| part.is_finite()))
        };
        line.text("points").unwrap_or_default().split_whitespace().filter_map(point).collect()
    };
    let own = object.children.iter().find_map(|child| match child.tag.as_str() {
        "ellipse" => Some(Shape::Ellipse(size)),
        "capsule" => Some(Shape::Capsule(size)),
        "point" => Some(Shape::Rectangle([0.0; 2])),
        "polygon" => Some(Shape::Polygon(points(child))),
        "polyline" => Some(Shape::Polyline(points(child))),
        _ => None,
    });
    own.unwrap_or(Shape::Rectangle(size))
}

fn opacity(element: &Element) -> f64 {
    if matches!(element.text("visible"), Some("0" | "false")) {
        0.0
    } else {
        element.number_if_any("opacity").unwrap_or(1.0)
    }
}

/// Its class, and the custom properties that are switched on.
fn classes(element: &Element) -> impl Iterator<Item = &str> + Clone {
    element.class().into_iter().chain(element.switches())
}

impl<'a> Survey<'a> {
    pub fn new(
        map: &'a Element,
        tilesets: &'a Tilesets,
        shelf: Shelf<'a>,
        legend: Legend,
        shapes: Option<parlour_model::Tile>,
    ) -> Self {
        Self {
            map,
            tilesets,
            shelf,
            legend,
            shapes,
            cell: map.pair("tilewidth", "tileheight").map(f64::floor),
            is_isometric: map.text("orientation") == Some("isometric"),
            marks: Vec::new(),
            bounds: [[f64::MAX; 2], [f64::MIN; 2]],
            unheeded_shapes: None,
            picture: None,
            effort: 0,
        }
    }

    pub fn spend(&mut self, effort: u64, span: Span) -> Result<(), Problem> {
        self.effort = self.effort.saturating_add(effort);
        if self.effort > limits::DRAWN_CELLS {
            let message =
                format!("a map's layers and objects may cover {} cells at most, between them", limits::DRAWN_CELLS);
            return Err(Problem::error(span, message));
        }
        Ok(())
    }

    fn screen_to_cells(&self) -> Transform {
        let [across, down] = self.cell.map(f64::recip);
        match self.is_isometric {
            true => Transform { across: [across, -across], down: [down, down], origin: [0.0; 2] },
            false => Transform::scale([across, down]),
        }
    }

    /// On an isometric map, an object is measured along the grid, where a cell is as long as a tile is high.
    fn pixels_to_screen(&self) -> Transform {
        let slant = self.cell[0] / self.cell[1] / 2.0;
        match self.is_isometric {
            true => Transform { across: [slant, 0.5], down: [-slant, 0.5], origin: [0.0; 2] },
            false => Transform::SAME,
        }
    }

    fn reach(&mut self, [low, high]: [Point; 2]) {
        for axis in [0, 1] {
            self.bounds[0][axis] = self.bounds[0][axis].min(low[axis].round());
            self.bounds[1][axis] = self.bounds[1][axis].max(high[axis].round());
        }
    }

    fn mark(&mut self, (meaning, warrant): (Meaning, Warrant), outline: Outline, span: Span) {
        self.reach(outline.bounds());
        self.marks.push(Mark { meaning, warrant, figure: Figure::Outline(outline), span });
    }

    pub fn whole_map(&mut self) -> Result<(), Problem> {
        self.layers(self.map, &Setting::default())
    }

    fn layers(&mut self, parent: &Element, above: &Setting) -> Result<(), Problem> {
        for layer in parent
            .children
            .iter()
            .filter(|child| ["layer", "objectgroup", "imagelayer", "group"].contains(&&*child.tag))
        {
            let [x, y] = layer.pair("offsetx", "offsety");
            let named = above.within(&mut self.legend, layer.text("name").into_iter().chain(classes(layer)));
            let transparency = 1.0 - (1.0 - above.transparency) * opacity(layer);
            let setting = Setting { offset: [above.offset[0] + x, above.offset[1] + y], transparency, ..named };
            let placed = Transform::SAME.moved(setting.offset).then(self.screen_to_cells());
            if let Some(picture) = self.picture.as_mut().filter(|_| layer.tag == "imagelayer") {
                picture.add_image(self.shelf.sources, layer, placed, 1.0 - transparency);
            }
            match layer.tag.as_str() {
                "imagelayer" if setting.stated.is_some() || setting.usual.is_some() => {
                    let problem =
                        Problem::warning(layer.span, "an image layer covers no cells, so this one is left out");
                    self.shelf.problems.push(problem.help("draw over it with tiles or objects"));
                }
                "layer" => self.tile_layer(layer, &setting)?,
                "group" => self.layers(layer, &setting)?,
                _ => layer.all("object").try_for_each(|object| self.object(object, &setting))?,
            }
        }
        Ok(())
    }

    fn tile_layer(&mut self, layer: &Element, setting: &Setting) -> Result<(), Problem> {
        let chunks = match chunks(layer, self.map, &mut |cells| self.spend(cells, layer.span)) {
            Err(problem) if setting.meaning().is_none() && self.effort <= limits::DRAWN_CELLS => {
                self.shelf
                    .problems
                    .push(Problem::warning(problem.span, format!("{}, so it is left out", problem.message)));
                return Ok(());
            }
            chunks => chunks?,
        };
        let shift = self.screen_to_cells().apply(setting.offset);
        // By tile, and by what it means: the mark that gathers its cells.
        let (mut by_tile, mut by_meaning) = (BTreeMap::new(), BTreeMap::new());
        for (corner, id) in chunks.iter().flat_map(|chunk| chunk.placed()) {
            let ([x, y], tile) = ([corner[0] + shift[0], corner[1] + shift[1]], self.tilesets.tile(id));
            self.reach([[x, y], [x + 1.0, y + 1.0]]);
            let mark = *by_tile.entry(id).or_insert_with(|| {
                let names = tile.and_then(|tile| tile.own).into_iter().flat_map(classes);
                let (meaning, warrant) = setting.within(&mut self.legend, names).meaning()?;
                Some(*by_meaning.entry(format!("{meaning:?}")).or_insert_with(|| {
                    self.marks.push(Mark { meaning, warrant, figure: Figure::Tiles(Vec::new()), span: layer.span });
                    self.marks.len() - 1
                }))
            });
            if let Some(Figure::Tiles(middles)) = mark.map(|mark| &mut self.marks[mark].figure) {
                middles.push([x as f32 + 0.5, y as f32 + 0.5]);
            }
            let is_terrain = mark.is_some_and(|mark| matches!(self.marks[mark].meaning, Meaning::Terrain(_)));
            if let Some(tile) = tile {
                // Its image stands on the lower left corner of the box round its cell.
                let size = tile.size_in_layer(self.cell);
                let left = if self.is_isometric { -self.cell[0] / 2.0 } else { 0.0 };
                let on_screen = tile.drawn_in(size).moved([left, self.cell[1] - size[1]]);
                let placed = on_screen.then(self.screen_to_cells()).moved([x, y]);
                if let Some(picture) = &mut self.picture {
                    picture.add_tile(self.shelf.sources, tile, placed, 1.0 - setting.transparency);
                }
                if !is_terrain {
                    self.collision_shapes(tile, placed, layer.span)?;
                }
            }
        }
        Ok(())
    }

    fn collision_shapes(&mut self, tile: Tile, to_cells: Transform, span: Span) -> Result<(), Problem> {
        for shape in tile.collision_shapes() {
            let Some(terrain) = self.shapes else {
                self.unheeded_shapes.get_or_insert(span);
                break;
            };
            if terrain != parlour_model::Tile::Ground {
                let placed = Transform::turn(shape.number("rotation")).moved(shape.pair("x", "y")).then(to_cells);
                // Each is kept until the map's size is known, which costs far more than a cell does.
                self.spend(100, span)?;
                self.mark((Meaning::Terrain(terrain), Warrant::Class), shape_of(shape).outline(placed), span);
            }
        }
        Ok(())
    }

    fn object_meaning(
        &mut self,
        object: &Element,
        tile: Option<Tile>,
        setting: &Setting,
    ) -> Option<(Meaning, Warrant)> {
        let own_tile = tile.and_then(|tile| tile.own);
        let class = object.class().or(own_tile.and_then(Element::class));
        let classes = || {
            class
                .into_iter()
                .chain(object.switches())
                .chain(own_tile.into_iter().flat_map(Element::switches).filter(|name| !object.has_property(name)))
        };
        // The name of a caption, or of a spawn point, says only what it is near.
        let is_label = object.child("text").is_some() || (object.child("point").is_some() && class.is_some());
        let name = object.text("name").filter(|_| !is_label);
        if let Some(meaning) = self.legend.stated(name.into_iter().chain(classes())) {
            return Some((meaning, Warrant::Class));
        } else if let Some(place) = self.legend.place(class) {
            return Some((Meaning::Place(place), Warrant::Class));
        } else if let Some(place) =
            self.legend.place(name.into_iter().chain(name.map(|name| name.trim_end_matches(char::is_numeric))))
        {
            return Some((Meaning::Place(place), Warrant::Name));
        }
        let usual = Legend::usual(classes().chain(name)).map(|meaning| (meaning, Warrant::Class));
        let is_drawn = object.child("text").is_none() && object.child("point").is_none();
        usual.filter(|_| setting.stated.is_none()).or(setting.meaning().filter(|_| is_drawn))
    }

    fn object(&mut self, placed: &Element, setting: &Setting) -> Result<(), Problem> {
        let template = self.shelf.template_of(placed);
        let merged = template.as_ref().map(|template| placed.upon(&template.object));
        let object = merged.as_ref().unwrap_or(placed);
        // A template numbers its tile by tilesets of its own.
        let (numbered, tilesets) = match &template {
            Some(template) if placed.text("gid").is_none() => (&template.object, &template.tilesets),
            _ => (placed, self.tilesets),
        };
        let id = Some(numbered.number("gid") as u32).filter(|&id| id != 0);
        let tile = id.and_then(|id| tilesets.tile(id));
        let meaning = self.object_meaning(object, tile, setting);
        let [x, y] = self.pixels_to_screen().apply(object.pair("x", "y"));
        let to_cells = Transform::turn(object.number("rotation"))
            .moved([x + setting.offset[0], y + setting.offset[1]])
            .then(self.screen_to_cells());
        let mut outline = shape_of(object).outline(self.pixels_to_screen().then(to_cells));
        if id.is_some() {
            let stated = object.pair("width", "height");
            let size = if stated == [0.0; 2] { tile.map_or(self.cell, Tile::size) } else { stated };
            let anchor = tile.and_then(Tile::anchor).unwrap_or([if self.is_isometric { 0.5 } else { 0.0 }, 1.0]);
            let (image, drawn) = tile.map_or((size, Transform::SAME), |tile| (tile.size(), tile.drawn_in(size)));
            let drawn = drawn.moved([0, 1].map(|axis| -anchor[axis] * size[axis])).then(to_cells);
            outline = Shape::Rectangle(image).outline(drawn);
            if let Some((picture, tile)) = self.picture.as_mut().zip(tile) {
                picture.add_tile(self.shelf.sources, tile, drawn, (1.0 - setting.transparency) * opacity(object));
            }
            if self.is_isometric {
                // Its image stands upright, on a square of ground as wide as itself.
                let side = size[0] * self.cell[1] / self.cell[0];
                let foot = Transform::SAME.moved([-side; 2]).then(self.pixels_to_screen());
                let foot = foot.moved([(0.5 - anchor[0]) * size[0], (1.0 - anchor[1]) * size[1]]);
                outline = Shape::Rectangle([side; 2]).outline(foot.then(to_cells));
            }
            if let Some(tile) = tile.filter(|_| !matches!(meaning, Some((Meaning::Terrain(_), _)))) {
                self.collision_shapes(tile, drawn, object.span)?;
            }
        }
        if let Some(meaning) = meaning {
            self.mark(meaning, outline, object.span);
        }
        Ok(())
    }
}
