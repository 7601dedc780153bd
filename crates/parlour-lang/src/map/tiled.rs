//! Maps saved by the Tiled editor, as XML or as JSON.

use std::io::Read;

use base64::Engine;
use parlour_model::{Life, Map, Name, Patch, Problem, Span, Tile, limits};
use roxmltree::Node;
use serde_json::Value;

use crate::Sources;
use crate::import::prom_week::xml;
use crate::syntax::{Cursor, Kind, Parsed};

/// What the two formats have in common.
trait Element: Copy {
    fn text(self, key: &str) -> Option<String>;
    fn span(self, file: u32) -> Span;
    /// Its tile layers or its objects, however they are grouped.
    fn all(self, objects: bool) -> Vec<Self>;
    /// A layer's encoding, its compression, and its data. Plain numbers come as CSV.
    fn data(self) -> [String; 3];

    fn number(self, key: &str) -> f64 {
        self.text(key).and_then(|text| text.parse().ok()).filter(|number: &f64| number.is_finite()).unwrap_or(0.0)
    }
}

impl Element for Node<'_, '_> {
    fn text(self, key: &str) -> Option<String> {
        self.attribute(key).map(str::to_owned)
    }

    fn span(self, file: u32) -> Span {
        Span::new(file, self.range().start..self.range().start + 1)
    }

    fn all(self, objects: bool) -> Vec<Self> {
        // A tileset's own objects are collision shapes.
        let is_on_map = |node: &Self| !node.ancestors().any(|own| own.has_tag_name("tileset"));
        self.descendants()
            .filter(|node| node.has_tag_name(if objects { "object" } else { "layer" }))
            .filter(is_on_map)
            .collect()
    }

    fn data(self) -> [String; 3] {
        let Some(data) = self.children().find(|node| node.has_tag_name("data")) else { return Default::default() };
        let tiles = || {
            data.children()
                .filter(Node::is_element)
                .map(|tile| tile.attribute("gid").unwrap_or("0"))
                .collect::<Vec<_>>()
                .join(",")
        };
        let (encoding, compression) =
            (Element::text(data, "encoding"), Element::text(data, "compression").unwrap_or_default());
        let text = encoding.as_ref().map_or_else(tiles, |_| Node::text(&data).unwrap_or_default().to_owned());
        [encoding.unwrap_or_default(), compression, text]
    }
}

impl Element for &Value {
    fn text(self, key: &str) -> Option<String> {
        self.get(key).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    fn span(self, file: u32) -> Span {
        Span::new(file, 0..0)
    }

    fn all(self, objects: bool) -> Vec<Self> {
        let list = |key: &str| self.get(key).and_then(Value::as_array).into_iter().flatten();
        let own: Vec<_> = if objects {
            list("objects").collect()
        } else {
            list("layers").filter(|layer| layer["type"] == "tilelayer").collect()
        };
        own.into_iter().chain(list("layers").flat_map(|layer| layer.all(objects))).collect()
    }

    fn data(self) -> [String; 3] {
        ["encoding", "compression", "data"]
            .map(|key| self.text(key).unwrap_or_default().trim_matches(['[', ']']).to_owned())
    }
}

pub(crate) fn tiled_path(cursor: &mut Cursor) -> Parsed<Name> {
    let token = cursor.take(Kind::Quoted, "the name of a Tiled file in \"double quotes\"")?;
    if ![".tmx", ".tmj", ".json"].iter().any(|extension| token.text.to_lowercase().ends_with(extension)) {
        return Err(Problem::error(token.span, "a map from Tiled is a `.tmx`, `.tmj` or `.json` file"));
    }
    Ok(Name::new(token.text.replace('\\', "/"), token.span))
}

/// Whether each cell of a layer has a tile.
fn filled([encoding, compression, data]: [String; 3], cells: usize) -> Result<Vec<bool>, String> {
    let filled: Vec<_> = if encoding == "base64" {
        let packed = base64::engine::general_purpose::STANDARD.decode(data.split_whitespace().collect::<String>());
        let (packed, mut bytes) = (packed.map_err(|_| "is not valid base64")?, Vec::new());
        let reader: Box<dyn Read> = match &*compression {
            "" => Box::new(&packed[..]),
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
            "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
            other => return Err(format!("is compressed with {other:.20}; save it as CSV, or with zlib")),
        };
        reader.take(4 * cells as u64 + 4).read_to_end(&mut bytes).map_err(|_| "cannot be unpacked")?;
        bytes.chunks(4).map(|tile| tile != [0; 4]).collect()
    } else {
        let tiles = data.split(',').map(|tile| tile.trim().parse::<u32>().map(|tile| tile != 0));
        tiles.collect::<Result<_, _>>().map_err(|_| "has a tile that is not a number")?
    };
    if filled.len() == cells { Ok(filled) } else { Err(format!("does not have the map's {cells} tiles")) }
}

fn read<E: Element>(root: E, file: u32, life: &Life) -> Result<Map, Problem> {
    let refuse = |element: E, message: String| Err(Problem::fatal(element.span(file), message));
    let [width, height, tile_width, tile_height] =
        ["width", "height", "tilewidth", "tileheight"].map(|key| root.number(key).floor());
    if width.min(height).min(tile_width).min(tile_height) < 1.0 {
        return refuse(root, "this is not a Tiled map: it lacks a size, or a size of tile".to_owned());
    } else if root.text("orientation").is_some_and(|own| own != "orthogonal")
        || root.text("infinite").is_some_and(|own| own == "1" || own == "true")
    {
        return refuse(root, "only an orthogonal map of a fixed size can be read".to_owned());
    } else if width * height > limits::CELLS as f64 {
        return refuse(root, format!("a map may have {} cells at most", limits::CELLS));
    }
    let mut map = Map { width: width as u32, tiles: vec![Tile::Ground; (width * height) as usize], ..Map::default() };
    for (names, tile) in [(["water"; 2], Tile::Water), (["walls", "wall"], Tile::Wall)] {
        for layer in root
            .all(false)
            .into_iter()
            .filter(|own| own.text("name").is_some_and(|name| names.contains(&&*name.trim().to_lowercase())))
        {
            match filled(layer.data(), map.tiles.len()) {
                Ok(filled) => map.tiles.iter_mut().zip(filled).filter(|own| own.1).for_each(|own| *own.0 = tile),
                Err(cause) => return refuse(layer, format!("the layer `{}` {cause}", names[0])),
            }
        }
    }
    let mut taken = vec![false; map.tiles.len()];
    for object in root.all(true) {
        let names = ["class", "type", "name"].into_iter().filter_map(|key| object.text(key));
        let Some(place) = names
            .into_iter()
            .find_map(|name| life.places.iter().find(|own| own.name.text.eq_ignore_ascii_case(name.trim())))
        else {
            continue;
        };
        // A tile object is placed by its lower edge.
        let top = object.number("y") - if object.text("gid").is_some() { object.number("height") } else { 0.0 };
        let covered = |from: f64, size: f64, tile: f64, count: f64| {
            let first = if size < tile { ((from + size / 2.0) / tile).floor() } else { (from / tile).round() };
            first.clamp(0.0, count) as u32..((from + size) / tile).round().max(first + 1.0).clamp(0.0, count) as u32
        };
        let columns = covered(object.number("x"), object.number("width"), tile_width, width);
        let cells = covered(top, object.number("height"), tile_height, height)
            .flat_map(|row| columns.clone().map(move |column| row * width as u32 + column));
        let cells: Vec<_> = cells
            .filter(|&cell| {
                map.tiles[cell as usize] == Tile::Ground && !std::mem::replace(&mut taken[cell as usize], true)
            })
            .collect();
        if cells.is_empty() {
            return refuse(object, format!("this `{}` covers no open ground of its own", place.name.text));
        }
        map.patches.push(Patch { kind: place.name.clone(), cells, span: object.span(file) });
    }
    Ok(map)
}

/// Fills in the map that a world has declared.
pub(crate) fn read_tiled(
    path: &Name,
    files: &[(&str, &[u8])],
    life: &mut Life,
    sources: &mut Sources,
    problems: &mut Vec<Problem>,
) {
    let found = crate::table::find(path, files, sources).and_then(|(name, bytes)| {
        let file = sources.add(name, bytes, problems);
        let text = &sources.file(file).text;
        if text.trim_start().starts_with('<') {
            return read(xml::parse(text, file)?.root_element(), file, life);
        }
        let json = serde_json::from_str::<Value>(text).map_err(|error| {
            let at = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            Problem::error(Span::new(file, at..at), format!("this is not valid JSON: {error}"))
        });
        read(&json?, file, life)
    });
    match (found, &mut life.map) {
        (Ok(found), Some(map)) => {
            if found.tiles.iter().all(|&tile| tile == Tile::Ground) {
                problems.push(
                    Problem::warning(path.span, "nothing on this map is in anyone's way")
                        .help("name the tile layers that block `walls` and `water`"),
                );
            }
            *map = Map { repeats: map.repeats, span: map.span, ..found };
        }
        (found, _) => {
            problems.extend(found.err().map(|problem| Problem { severity: parlour_model::Severity::Fatal, ..problem }))
        }
    }
}
