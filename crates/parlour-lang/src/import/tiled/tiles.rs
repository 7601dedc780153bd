//! The tiles of a layer, however they are packed.

use std::io::Read;

use base64::Engine;
use parlour_model::{Problem, limits};

use super::element::Element;
use super::geometry::Point;

/// A rectangle of tiles: a whole layer, or a chunk of an infinite map's.
pub(super) struct Chunk {
    origin: Point,
    width: usize,
    pub tiles: Vec<u32>,
}

impl Chunk {
    /// Each tile that is there, with the corner of its cell.
    pub fn placed(&self) -> impl Iterator<Item = (Point, u32)> {
        let corner = |at: usize| [self.origin[0] + (at % self.width) as f64, self.origin[1] + (at / self.width) as f64];
        self.tiles.iter().enumerate().filter(|(_, tile)| **tile != 0).map(move |(at, &tile)| (corner(at), tile))
    }
}

fn unpacked(data: &Element, text: &str, cells: usize) -> Result<Vec<u32>, String> {
    if data.text("encoding") != Some("base64") {
        let tiles = text.trim().trim_end_matches(',').split(',').map(|tile| tile.trim().parse());
        return tiles.collect::<Result<_, _>>().map_err(|_| "has a tile that is not a number".to_owned());
    }
    let packed = base64::engine::general_purpose::STANDARD.decode(text.split_whitespace().collect::<String>());
    let (packed, mut bytes) = (packed.map_err(|_| "is not valid base64")?, Vec::new());
    let reader: Box<dyn Read> = match data.text("compression") {
        None => Box::new(&packed[..]),
        Some("zlib") => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        Some("gzip") => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        Some("zstd") => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|_| "cannot be unpacked")?)
        }
        Some(other) => return Err(format!("is compressed with {other:.20}; save it as CSV, or with zlib")),
    };
    reader.take(4 * cells as u64 + 4).read_to_end(&mut bytes).map_err(|_| "cannot be unpacked")?;
    Ok(bytes.as_chunks().0.iter().map(|&tile| u32::from_le_bytes(tile)).collect())
}

/// `spend` hears of each chunk's size before it is unpacked.
pub(super) fn chunks(
    layer: &Element,
    map: &Element,
    spend: &mut dyn FnMut(u64) -> Result<(), Problem>,
) -> Result<Vec<Chunk>, Problem> {
    let name = layer.text("name").unwrap_or_default();
    let refusal = |cause: String| Problem::error(layer.span, format!("the layer `{name:.60}` {cause}"));
    let data = layer.child("data").ok_or_else(|| refusal("has no tiles".to_owned()))?;
    let parts: Vec<_> = match map.is_set("infinite") {
        true => data.all("chunk").map(|chunk| (chunk, &chunk.tiles)).collect(),
        false => vec![(layer, &data.tiles)],
    };
    let mut chunks = Vec::new();
    for (frame, text) in parts {
        let [width, height] =
            ["width", "height"].map(|key| frame.number_if_any(key).unwrap_or(map.number(key)) as usize);
        let cells = width.saturating_mul(height);
        if cells > limits::CELLS {
            return Err(refusal(format!("is too large: a map may have {} cells at most", limits::CELLS)));
        }
        spend(cells as u64)?;
        let tiles = unpacked(data, text, cells).map_err(refusal)?;
        if tiles.len() != cells {
            return Err(refusal(format!("does not have the map's {cells} tiles")));
        }
        chunks.push(Chunk { origin: frame.pair("x", "y"), width, tiles });
    }
    Ok(chunks)
}
