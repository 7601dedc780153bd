//! Maps from Tiled. Each picture is worked by hand from the format's manual, on cells of 16 pixels.

use std::process::Command;

use parlour::{Bundle, Options, Severity, World};
use proptest::prelude::*;

use crate::life::{assert_holds, source};
use crate::mutations::seeded;
use crate::{assert_problem, load, play, problems};

const HEAD: &str = "<map orientation='orthogonal' width='6' height='5' tilewidth='16' tileheight='16'>\n";
/// Tile 1 is a hut of two cells by one, 2 has a trunk in its lower right cell, and 3 is plain.
const TILES: &str = "<tile id='0' type='home'><image width='32' height='16'/></tile>\
    <tile id='1'><image width='32' height='32'/><objectgroup><object x='20' y='20' width='8' height='8'/></objectgroup></tile>\
    <tile id='3'><properties><property name='collides' type='bool' value='true'/></properties></tile>";
const HOME: &str = "<objectgroup><object type='home' x='0' y='64' width='16' height='16'/></objectgroup>";

fn files(legend: &str, body: &str) -> Bundle {
    let tileset = format!("<tileset firstgid='1' tilewidth='16' tileheight='16'>{TILES}</tileset>");
    let kitchen = if [legend, body].concat().contains("kitchen") { "place kitchen for each household\n" } else { "" };
    let world = format!("map\n  from \"m.tmx\"\n{legend}place home for each household\n{kitchen}character Ada\n");
    source(&world).with("m.tmx", format!("{HEAD}{tileset}\n{body}</map>"))
}

/// Its rows with spaces between, and each place's cells as the first letter of its kind.
fn picture(bundle: &Bundle) -> String {
    let map = load(bundle, &Options::new()).map().unwrap();
    let mut rows: Vec<Vec<_>> = map.rows.iter().map(|row| row.chars().collect()).collect();
    for place in &map.places {
        for &(x, y) in &place.cells {
            rows[y as usize][x as usize] = place.kind.chars().next().unwrap();
        }
    }
    rows.into_iter().map(String::from_iter).collect::<Vec<_>>().join(" ")
}

fn objects(objects: &str) -> Bundle {
    files("", &format!("<objectgroup>{objects}</objectgroup>"))
}

fn layer(attributes: &str, tiles: &[(usize, u32)]) -> String {
    let tile = |cell| tiles.iter().find(|(at, _)| *at == cell).map_or(0, |(_, tile)| *tile).to_string();
    format!(
        "<layer {attributes}><data encoding='csv'>{}</data></layer>",
        (0..30).map(tile).collect::<Vec<_>>().join(",")
    )
}

#[test]
fn each_shape_covers_the_cells_whose_middles_are_inside_it() {
    for (object, expected) in [
        ("x='16' y='16' width='48' height='32'>", "...... .hhh.. .hhh.. ...... ......"),
        ("x='48' y='16' width='64' height='32' rotation='90'>", "...... .hh... .hh... .hh... .hh..."),
        ("x='48' y='48' width='32' height='16' rotation='-180'>", "...... ...... .hh... ...... ......"),
        ("x='0' y='0' width='80' height='80'><ellipse/>", ".hhh.. hhhhh. hhhhh. hhhhh. .hhh.."),
        ("x='0' y='0' width='96' height='64'><capsule/>", ".hhhh. hhhhhh hhhhhh .hhhh. ......"),
        ("x='16' y='16'><polygon points='0,0 60,0 0,60'/>", "...... .hhh.. .hh... .h.... ......"),
        ("x='8' y='8'><polyline points='0,0 48,0 48,40'/>", "hhhh.. ...h.. ...h.. ...... ......"),
        ("x='40' y='24'><point/>", "...... ..h... ...... ...... ......"),
        ("x='16' y='18' width='48' height='2'>", "...... .hhh.. ...... ...... ......"),
        ("x='16' y='18'><polygon points='0,0 48,0 48,2 0,2'/>", "...... .hhh.. ...... ...... ......"),
        ("x='-1e9' y='16' width='2e9' height='16'>", "...... hhhhhh ...... ...... ......"),
    ] {
        assert_eq!(picture(&objects(&format!("<object type='home' {object}</object>"))), expected, "{object}");
    }
}

#[test]
fn a_tile_gives_its_class_size_anchor_and_offset() {
    let hut = "<object gid='1' x='32' y='32'/>";
    let with_set = |change: &str| {
        let bundle = objects(hut);
        let text = String::from_utf8_lossy(bundle.files().find(|(name, _)| *name == "m.tmx").unwrap().1)
            .replace("tileheight='16'><tile", change);
        bundle.with("m.tmx", text)
    };
    assert_eq!(picture(&objects(hut)), "...... ..hh.. ...... ...... ......");
    assert_eq!(
        picture(&objects("<object gid='2147483649' x='32' y='32' width='64' height='32'/>")),
        "..hhhh ..hhhh ...... ...... ......"
    );
    assert_eq!(
        picture(&objects("<object gid='1' x='32' y='32' rotation='90'/>")),
        "...... ...... ..h... ..h... ......"
    );
    assert_eq!(picture(&with_set("objectalignment='top'><tile")), "...... ...... .hh... ...... ......");
    assert_eq!(
        picture(&with_set("objectalignment='bottomright'><tileoffset x='16' y='32'/><tile")),
        "...... ...... ...... .hh... ......"
    );
}

#[test]
fn templates_and_tilesets_are_read_from_their_own_files_in_either_format() {
    let placed =
        "<object template='parts/hut.tx' x='0' y='16'/><object template='parts/shed.tj' x='48' y='32' width='16'/>";
    let bundle = objects(placed)
        .with("parts/hut.tx", "<template><tileset firstgid='7' source='../sets/s.tsj'/><object gid='9'/></template>")
        .with(
            "sets/s.tsj",
            r#"{"tilewidth":16,"tileheight":16,"tiles":[{"id":2,"type":"home","imagewidth":48,"imageheight":16}]}"#,
        )
        .with("parts/shed.tj", r#"{"type":"template","object":{"name":"Home","width":48,"height":32}}"#);
    assert_eq!(picture(&bundle), "hhh... ...... ...h.. ...h.. ......");
    let named = |file: &str| Bundle::files_named_in(file, bundle.files().find(|(name, _)| *name == file).unwrap().1);
    assert_eq!([named("m.tmx"), named("parts/hut.tx")].concat(), ["parts/hut.tx", "parts/shed.tj", "../sets/s.tsj"]);
    let lacking = problems(&files("", &format!("<objectgroup>{placed}</objectgroup>{HOME}")));
    assert_problem(&lacking, "m.tmx:3", "there is no file `parts/hut.tx`");
    assert!(lacking.iter().all(|problem| problem.severity == Severity::Warning));
}

#[test]
fn offsets_add_up_through_groups() {
    let body = format!(
        "<group offsetx='16'><group offsety='-32'>{}{}</group></group>",
        HOME.replace("<objectgroup", "<objectgroup offsetx='16'"),
        layer("name='walls'", &[(12, 3)])
    );
    assert_eq!(picture(&files("", &body)), ".#.... ...... ..h... ...... ......");
}

#[test]
fn the_usual_names_block_and_an_author_can_name_others() {
    let post = "<object x='16' y='0' width='16' height='16'/>";
    for (legend, body, first_row) in [
        ("", layer("name='Collision Layer'", &[(1, 3)]), ".#...."),
        ("", layer("name='Walls 2'", &[(1, 3)]) + &layer("name='water'", &[(1, 3), (2, 3)]), ".#~..."),
        ("", layer("name='Ground'", &[(1, 4), (2, 3)]), ".#...."),
        ("", format!("<objectgroup name='walls' visible='0'>{post}</objectgroup>"), ".#...."),
        (
            "",
            format!("<group name='Obstacles'><objectgroup>{post}</objectgroup>{}</group>", layer("", &[(2, 3)])),
            ".##...",
        ),
        ("", format!("<objectgroup>{}</objectgroup>", post.replace("x=", "class='wall' x=")), ".#...."),
        ("", "<objectgroup><object gid='4' x='0' y='16'><properties><property name='collides' value='false'/></properties></object><object gid='4' x='16' y='16'/></objectgroup>".to_owned(), ".#...."),
("", format!("<group name='Home'>{}</group>", layer("", &[(1, 4)])), ".#...."),
        (
            "  \"Decor\" is ground\n",
            format!("<group name='Decor'>{}</group>", layer("name='Obstacles'", &[(1, 3)])),
            "......",
        ),
        (
            "",
            "<objectgroup name='walls'><object x='30' y='0' width='4' height='64'><ellipse/></object></objectgroup>"
                .to_owned(),
            "..#...",
        ),
        ("  \"Tall trees\" is wall\n", layer("name='tall_trees'", &[(1, 3)]), ".#...."),
        (
            "  \"Bridge\" is ground\n",
            layer("name='water'", &[(1, 3), (2, 3)]) + &layer("name='Bridge'", &[(2, 3)]),
            ".~....",
        ),
        ("  \"Scullery\" is kitchen\n", layer("name='Scullery'", &[(1, 3), (2, 3)]), ".kk..."),
        // The tree stands on the second row, and is two cells high. Flipped, its trunk is at the top.
        ("  collision shapes are wall\n", layer("", &[(7, 2 | 1 << 30)]), "..#..."),
        ("  collision shapes are wall\n", layer("", &[(7, 2 | 3 << 30)]), ".#...."),
        (
            "  collision shapes are water\n",
            "<objectgroup><object gid='2' x='0' y='16' width='48' height='32'/></objectgroup>".to_owned(),
            "..~...",
        ),
    ] {
        assert_eq!(picture(&files(legend, &(body.clone() + HOME)))[..6], *first_row, "{legend}{body}");
    }
    assert_problem(&problems(&files("", &(layer("", &[(7, 2)]) + HOME))), "m.tmx:3", "collision shapes");
    assert!(problems(&files("  \"Hedge\" is wall\n", HOME))[0].message.contains("has this name or class"));
}

#[test]
fn places_nest_in_either_order_and_labels_are_not_places() {
    let (home, kitchen) = (
        "<object type='home' x='0' y='0' width='64' height='48'/>",
        "<object type='kitchen' x='16' y='16' width='32' height='16'/>",
    );
    let labels = "<object name='Home' type='spawn' x='88' y='8'><point/></object><object name='home' x='8' y='8'/>\
                  <object name='Home' x='0' y='64' width='64' height='16'><text>Home</text></object>";
    for order in [[home, kitchen, labels], [labels, kitchen, home]] {
        assert_eq!(picture(&objects(&order.concat())), "hhhh.. hkkh.. hhhh.. ...... ......");
    }
    assert_eq!(picture(&objects(&home.replace("type='home'", "name='Home 2'"))), "hhhh.. hhhh.. hhhh.. ...... ......");
    let poking_out = home.to_owned() + &kitchen.replace("'32'", "'64'");
    assert_problem(&problems(&objects(&poking_out)), "m.tmx:3", "loses 3 of its 4 cells");
    let all_kitchen = home.to_owned() + &home.replace("home", "kitchen");
    assert_eq!(picture(&objects(&all_kitchen)), "hkkk.. kkkk.. kkkk.. ...... ......");
}

#[test]
fn someone_in_their_own_kitchen_is_at_home() {
    let house =
        |kind: &str, x: u32, width: u32| format!("<object type='{kind}' x='{x}' y='0' width='{width}' height='32'/>");
    let street = [house("home", 0, 32), house("home", 64, 32), house("kitchen", 64, 16), house("kitchen", 0, 16)];
    let mut world = load(&objects(&street.concat()), &Options::new());
    world.order("Ada", "go to kitchen").unwrap();
    play(&mut world, 10);
    assert_holds(&world, "Ada is at kitchen, Ada is at home");
    assert_eq!(world.whereabouts().unwrap()[0].position.0, 0);
}

#[test]
fn old_infinite_and_isometric_maps_load() {
    let with = |text: String| picture(&files("", "").with("m.tmx", text));
    let old = format!("<?xml version='1.0'?>\n<!DOCTYPE map SYSTEM 'map.dtd'>\n{HEAD}{HOME}</map>");
    assert_eq!(with(old), "...... ...... ...... ...... h.....");
    let chunks = "<layer name='walls'><data encoding='csv'><chunk x='-2' y='0' width='2' height='2'>0,1,0,0</chunk>\
                  <chunk x='0' y='0' width='2' height='2'>0,0,0,1</chunk></data></layer>";
    let infinite =
        format!("{}{chunks}{}</map>", HEAD.replace("<map", "<map infinite='1'"), HOME.replace("y='64'", "y='16'"));
    assert_eq!(with(infinite), "#.. .h#");
    let json = r#"{"infinite":true,"tilewidth":16,"tileheight":16,"layers":[{"type":"tilelayer","name":"walls","x":0,"y":0,"chunks":[
        {"x":-2,"y":0,"width":4,"height":2,"data":[0,1,0,0,0,0,0,1]}]},{"type":"objectgroup","objects":[{"type":"home","x":0,"y":16,"polygon":[
        {"x":0,"y":0},{"x":16,"y":0},{"x":16,"y":16},{"x":0,"y":16}]}]}]}"#;
    assert_eq!(with(json.to_owned()), "#.. .h#");
    assert_eq!(
        with(json.replace("\"x\":-2", "\"x\":4094").replacen("\"x\":0,\"y\":16", "\"x\":65536,\"y\":16", 1)),
        "#.. .h#"
    );
    let walled_off = format!("{HEAD}{}{HOME}</map>", layer("name='walls'", &[(18, 1), (19, 1), (26, 1)]));
    assert_eq!(with(walled_off), "...... ...... ...... ##.... h.#...");
    let isometric = HEAD.replace("orthogonal", "isometric").replace("tilewidth='16'", "tilewidth='32'");
    assert_eq!(
        with(format!("{isometric}{}{HOME}</map>", layer("name='walls'", &[(1, 1)]))),
        ".#.... ...... ...... ...... h....."
    );
    let refusal = |text: String| problems(&files("", "").with("m.tmx", text));
    assert_problem(&refusal(format!("{}</map>", HEAD.replace("orthogonal", "hexagonal"))), "m.tmx:1", "hexagonal");
    assert_problem(&refusal(format!("<!DOCTYPE map [\n<!ENTITY a 'b'>]>{HEAD}</map>")), "m.tmx:2", "entities");
    assert_problem(&refusal(json.replace("0,0,0,0,0,1]", "1]")), "m.tmx:1", "does not have");
}

#[test]
fn paths_may_go_up_and_down_when_files_are_handed_over_by_name() {
    for (path, name) in [
        ("../maps/town.tmx", "game/maps/town.tmx"),
        ("./town.tmx", "game/world/town.tmx"),
        ("..\\town.tmx", "game\\town.tmx"),
    ] {
        let world = format!("world\n  a day lasts 8 minutes\nmap\n  from \"{path}\"\nplace home\ncharacter Ada\n");
        assert!(
            picture(&Bundle::new().with("game/world/w.parlour", world).with(name, format!("{HEAD}{HOME}</map>")))
                .ends_with("h.....")
        );
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_numbers_on_a_map_cause_a_panic(numbers in prop::collection::vec(prop::sample::select(&["0", "16", "-7.5", "1e300", "-1e300", "NaN", "4294967295", "1e-300", "2"][..]), 9), infinite in 0..2) {
        let [a, b, c, d, e, f, g, h, i] = numbers[..] else { unreachable!() };
        let body = format!("<objectgroup offsetx='{i}'><object type='home' x='{a}' y='{b}' width='{c}' height='{d}' rotation='{e}' gid='{f}'/>\
            <object type='home' x='{g}'><polygon points='{a},{b} {c},{h} {e},{d}'/></object><object type='wall'><polyline points='{h},{g} {a},{i}'/></object></objectgroup>");
        let bundle = files("  collision shapes are wall\n", &body);
        let text = String::from_utf8_lossy(bundle.files().find(|(name, _)| *name == "m.tmx").unwrap().1).replace("<map", &format!("<map infinite='{infinite}'"));
        if let Ok(world) = World::load(&bundle.with("m.tmx", text), &Options::new()) {
            prop_assert!(world.map().unwrap().places.iter().all(|place| !place.cells.is_empty()));
        }
    }
}

/// Tiled draws a white tile at random, and each cell's middle is looked up in its picture.
#[test]
#[ignore = "needs Tiled's tmxrasterizer"]
fn tile_objects_cover_the_cells_that_tiled_draws() {
    const ANCHORS: [&str; 10] =
        ["unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("tiled");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("white.ppm"), [&b"P6 32 16 255\n"[..], &[255; 32 * 16 * 3]].concat()).unwrap();
    let mut runner = proptest::test_runner::TestRunner::new(ProptestConfig { cases: 200, ..seeded() });
    let cases =
        ([200..300, 200..300, 24..90, 24..90, -180..180, -9..9, -9..9, 0..30, 0..30], 0..ANCHORS.len(), 0..4_u32);
    let result = runner.run(&cases, |([x, y, width, height, turn, across, down, right, below], anchor, flips)| {
        let map = format!(
            "<map orientation='orthogonal' width='32' height='32' tilewidth='16' tileheight='16'><tileset firstgid='1' name='t' tilewidth='32' \
             tileheight='16' objectalignment='{}'><tileoffset x='{across}' y='{down}'/><image source='white.ppm' width='32' height='16'/>\
             <tile id='0' type='home'/></tileset><group offsetx='{right}'><objectgroup offsety='{below}'><object gid='{}' x='{x}' y='{y}' \
             width='{width}' height='{height}' rotation='{turn}'/></objectgroup></group></map>",
            ANCHORS[anchor], 1 | flips << 30
        );
        std::fs::write(folder.join("m.tmx"), &map).unwrap();
        let drawn = Command::new("tmxrasterizer").args(["m.tmx", "m.ppm"]).current_dir(&folder).env("QT_QPA_PLATFORM", "offscreen").output();
        prop_assert!(drawn.unwrap().status.success());
        let image = std::fs::read(folder.join("m.ppm")).unwrap();
        let size: Vec<usize> = String::from_utf8_lossy(&image[3..14]).split_whitespace().take(2).map(|side| side.parse().unwrap()).collect();
        let is_white = |x: usize, y: usize| image[image.len() - 3 * size[0] * size[1] + 3 * (y * size[0] + x)] > 127;
        for (row, cells) in picture(&files("", "").with("m.tmx", map)).split(' ').enumerate() {
            for (column, cell) in cells.chars().enumerate() {
                // An edge may pass through the four pixels about a cell's middle.
                let middle = [(7, 7), (7, 8), (8, 7), (8, 8)].map(|(x, y)| is_white(16 * column + x, 16 * row + y));
                prop_assert!(middle.contains(&(cell == 'h')), "column {column}, row {row}");
            }
        }
        Ok(())
    });
    result.unwrap();
}
