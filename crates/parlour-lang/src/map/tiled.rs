//! What a world says of a map that is drawn in the Tiled editor.

use parlour_model::{Name, Problem, Tile};

use crate::paths::has_extension;
use crate::syntax::{Cursor, Kind, Parsed};

#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    Terrain(Tile),
    Place(Name),
}

pub(crate) struct Tiled {
    pub path: Name,
    pub legend: Vec<(Name, Meaning)>,
    pub collision_shapes: Option<Tile>,
}

pub(crate) fn tiled_path(cursor: &mut Cursor) -> Parsed<Name> {
    let token = cursor.take(Kind::Quoted, "the name of a Tiled file in \"double quotes\"")?;
    if !has_extension(token.text, &["tmx", "tmj", "json"]) {
        return Err(Problem::error(token.span, "a map from Tiled is a `.tmx`, `.tmj` or `.json` file"));
    }
    Ok(Name::new(token.text.replace('\\', "/"), token.span))
}
