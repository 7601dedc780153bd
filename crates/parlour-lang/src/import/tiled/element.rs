//! Tiled's XML and its JSON, as one tree in the shape of the XML.

use std::collections::BTreeMap;

use parlour_model::{Problem, Span};
use roxmltree::Node;
use serde_json::value::RawValue;

use crate::import::xml::{self, DEEPEST};

#[derive(Clone, Debug, Default)]
pub(super) struct Element {
    pub tag: String,
    attributes: BTreeMap<String, String>,
    pub children: Vec<Element>,
    /// The tiles of a `data` or a `chunk`: packed, or with commas between.
    pub tiles: String,
    pub span: Span,
}

impl Element {
    pub fn parse(text: &str, file: u32) -> Result<Self, Problem> {
        if text.trim_start().starts_with('<') {
            return Ok(Self::of_xml(xml::parse(text, file)?.root_element(), file));
        }
        let root: &RawValue = serde_json::from_str(text).map_err(|error| {
            let at = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            Problem::error(Span::new(file, at..at), format!("this is not valid JSON: {error}"))
        })?;
        Json { text, file }.element("", root, 0)
    }

    fn of_xml(node: Node, file: u32) -> Self {
        let (tag, start) = (node.tag_name().name(), node.range().start);
        let attributes = node.attributes().map(|each| (each.name().to_owned(), each.value().to_owned())).collect();
        let span = Span::new(file, start..start + 1 + tag.len());
        let mut this = Self { tag: tag.to_owned(), attributes, span, ..Self::default() };
        let has_tiles = ["data", "chunk"].contains(&tag);
        for child in node.children() {
            if has_tiles && child.has_tag_name("tile") {
                this.tiles.extend([child.attribute("gid").unwrap_or("0"), ","]);
            } else if child.is_element() {
                this.children.push(Self::of_xml(child, file));
            } else if has_tiles && child.is_text() {
                this.tiles += child.text().unwrap_or_default();
            }
        }
        this
    }

    /// An empty attribute counts as none.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.attributes.get(key).map(|text| text.trim()).filter(|text| !text.is_empty())
    }

    pub fn number_if_any(&self, key: &str) -> Option<f64> {
        self.text(key)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn number(&self, key: &str) -> f64 {
        self.number_if_any(key).unwrap_or(0.0)
    }

    pub fn pair(&self, across: &str, down: &str) -> [f64; 2] {
        [self.number(across), self.number(down)]
    }

    pub fn is_set(&self, key: &str) -> bool {
        matches!(self.text(key), Some("1" | "true"))
    }

    pub fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> + Clone {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// Tiled 1.9 alone saves an object's or a tile's as `class`.
    pub fn class(&self) -> Option<&str> {
        self.text("class").or(self.text("type"))
    }

    fn properties(&self) -> impl Iterator<Item = &Self> + Clone {
        self.all("properties").flat_map(|list| &list.children)
    }

    /// The names of its custom properties that are switched on.
    pub fn switches(&self) -> impl Iterator<Item = &str> + Clone {
        self.properties()
            .filter(|property| property.text("value") == Some("true"))
            .filter_map(|property| property.text("name"))
    }

    pub fn has_property(&self, name: &str) -> bool {
        self.properties().any(|property| property.text("name") == Some(name))
    }

    /// An object, with whatever it does not say for itself taken from its template's.
    pub fn upon(&self, template: &Self) -> Self {
        let mut merged = self.clone();
        for (key, value) in &template.attributes {
            let is_overridden = self.class().is_some() && ["class", "type"].contains(&key.as_str());
            if self.text(key).is_none() && !is_overridden && !["x", "y", "gid"].contains(&key.as_str()) {
                merged.attributes.insert(key.clone(), value.clone());
            }
        }
        // Its own shape comes first, and so is the one that is found.
        for mut child in template.children.iter().cloned() {
            child.children.retain(|property| !property.text("name").is_some_and(|name| self.has_property(name)));
            merged.children.push(child);
        }
        merged
    }

    /// Its own paths of tilesets and templates, and those of all below it.
    pub fn paths(&self, found: &mut Vec<String>) {
        let key = if self.tag == "tileset" { "source" } else { "template" };
        found.extend(self.text(key).map(str::to_owned));
        for child in &self.children {
            child.paths(found);
        }
    }
}

#[derive(Clone, Copy)]
struct Json<'a> {
    text: &'a str,
    file: u32,
}

impl Json<'_> {
    fn element(self, tag: &str, value: &RawValue, depth: usize) -> Result<Element, Problem> {
        let start = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        let mut this =
            Element { tag: tag.to_owned(), span: Span::new(self.file, start..start + 1), ..Element::default() };
        if depth > DEEPEST {
            return Err(Problem::error(this.span, format!("layers may be nested {DEEPEST} deep at most")));
        }
        let mut chunks = Vec::new();
        for (key, value) in serde_json::from_str::<BTreeMap<String, &RawValue>>(value.get()).unwrap_or_default() {
            let (raw, span) = (value.get(), this.span);
            let bare = |tag: &str| Element { tag: tag.to_owned(), span, ..Element::default() };
            let scalar = || serde_json::from_str(raw).unwrap_or_else(|_| raw.to_owned());
            let list = |tag: &str| -> Result<Vec<Element>, Problem> {
                let items: Vec<&RawValue> = serde_json::from_str(raw).unwrap_or_default();
                items.into_iter().map(|item| self.element(tag, item, depth + 1)).collect()
            };
            match key.as_str() {
                "layers" | "objects" | "tilesets" | "tiles" => this.children.extend(list(&key[..key.len() - 1])?),
                "chunks" => chunks = list("chunk")?,
                "properties" => this.children.push(Element { children: list("property")?, ..bare(&key) }),
                "object" | "tileset" | "objectgroup" | "tileoffset" | "text" => {
                    this.children.push(self.element(&key, value, depth + 1)?);
                }
                "ellipse" | "capsule" | "point" if raw == "true" => this.children.push(bare(&key)),
                "polygon" | "polyline" => {
                    let points =
                        list("")?.into_iter().map(|point| format!("{},{} ", point.number("x"), point.number("y")));
                    let attributes = [("points".to_owned(), points.collect())].into();
                    this.children.push(Element { attributes, ..bare(&key) });
                }
                "data" => this.tiles = scalar().trim_matches(['[', ']']).to_owned(),
                _ if raw.starts_with(['[', '{']) || raw == "null" => {}
                _ => _ = this.attributes.insert(key, scalar()),
            }
        }
        // In JSON a layer's `type` is its sort, and it holds its own data.
        if tag == "layer" {
            this.tag = this.attributes.remove("type").filter(|sort| sort != "tilelayer").unwrap_or(this.tag);
            let (attributes, tiles) = (this.attributes.clone(), std::mem::take(&mut this.tiles));
            this.children.push(Element {
                tag: "data".to_owned(),
                attributes,
                children: chunks,
                tiles,
                span: this.span,
            });
        }
        Ok(this)
    }
}
