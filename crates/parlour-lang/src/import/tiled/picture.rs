//! How a map looks in the editor: which part of which image goes where.

use serde::Serialize;

use super::element::Element;
use super::geometry::Transform;
use super::tilesets::Tile;
use crate::Sources;
use crate::paths;

/// A map with more is not pictured.
const MOST_STAMPS: usize = 200_000;

/// A map's own look, to be drawn from the first stamp to the last.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Picture {
    /// Each by its path, as a bundle would name it.
    pub images: Vec<String>,
    pub stamps: Vec<Stamp>,
    /// In cells. A map that repeats is a whole number of these.
    pub size: [u32; 2],
}

#[derive(Clone, Debug, Serialize)]
pub struct Stamp {
    pub image: usize,
    /// Its left, top, width and height in that image.
    pub part: [f32; 4],
    /// From that part's pixels to cells, in the order of a canvas's `transform`.
    pub transform: [f32; 6],
    pub opacity: f32,
}

/// The path of something's image. XML has an element for it, and JSON an attribute.
fn image_of(owner: &Element) -> Option<&str> {
    owner.child("image").and_then(|image| image.text("source")).or(owner.text("image"))
}

impl Picture {
    fn add(&mut self, sources: &Sources, owner: &Element, part: [f64; 4], placed: Transform, opacity: f64) {
        let Some(path) = image_of(owner).filter(|_| opacity > 0.0 && self.stamps.len() <= MOST_STAMPS) else { return };
        let path = paths::beside(&sources.file(owner.span.file).name, path);
        let image = self.images.iter().position(|known| *known == path).unwrap_or(self.images.len());
        self.images.extend((image == self.images.len()).then_some(path));
        let Transform { across: [a, b], down: [c, d], origin: [e, f] } = placed;
        let (part, transform) = (part.map(|own| own as f32), [a, b, c, d, e, f].map(|own| own as f32));
        self.stamps.push(Stamp { image, part, transform, opacity: opacity as f32 });
    }

    pub(super) fn add_tile(&mut self, sources: &Sources, tile: Tile, placed: Transform, opacity: f64) {
        let [width, height] = tile.size();
        if let Some(own) = tile.own.filter(|own| image_of(own).is_some()) {
            return self.add(sources, own, [own.number("x"), own.number("y"), width, height], placed, opacity);
        }
        let (set, number) = (tile.set, f64::from(tile.number));
        let (margin, spacing) = (set.number("margin"), set.number("spacing"));
        let sheet = set.child("image").map_or(set.number("imagewidth"), |image| image.number("width"));
        let columns =
            set.number_if_any("columns").unwrap_or(((sheet - margin + spacing) / (width + spacing)).floor()).max(1.0);
        let corner = [number % columns * (width + spacing), (number / columns).floor() * (height + spacing)];
        self.add(sources, set, [margin + corner[0], margin + corner[1], width, height], placed, opacity);
    }

    pub(super) fn add_image(&mut self, sources: &Sources, layer: &Element, placed: Transform, opacity: f64) {
        let [width, height] =
            layer.child("image").map_or(layer.pair("imagewidth", "imageheight"), |image| image.pair("width", "height"));
        self.add(sources, layer, [0.0, 0.0, width, height], placed, opacity);
    }

    /// Counts cells from the map's first.
    pub(super) fn framed(mut self, origin: [f64; 2], size: [u32; 2]) -> Option<Self> {
        for Stamp { transform, .. } in &mut self.stamps {
            transform[4] -= origin[0] as f32;
            transform[5] -= origin[1] as f32;
        }
        (1..=MOST_STAMPS).contains(&self.stamps.len()).then_some(Self { size, ..self })
    }
}
