//! Maps, senses and walking.

use parlour::{Bundle, Options, World};
use proptest::prelude::*;

use crate::life::{assert_holds, source};
use crate::{assert_problem, load, play, problems};

fn drawn(rows: &[&str], rest: &str) -> Bundle {
    source(&format!("map\n{}{rest}", rows.iter().map(|row| format!("  \"{row}\"\n")).collect::<String>()))
}

#[test]
fn sight_has_range_facing_and_walls_and_hearing_goes_round() {
    let mut world = load(
        &drawn(&["................", "...#~...........", "................"], "character Ada\ncharacter Ben\n"),
        &Options::new(),
    );
    let mut check = |from: (i32, i32), at, other, conditions: &str| {
        [("Ada", from), ("Ada", at), ("Ben", other)]
            .into_iter()
            .for_each(|(who, cell)| world.place(who, cell).unwrap());
        assert_holds(&world, conditions);
    };
    check((0, 0), (1, 0), (13, 0), "Ada sees Ben, not Ada sees Ben within 11, not Ada hears Ben");
    check((0, 0), (1, 0), (14, 0), "not Ada sees Ben");
    check((5, 0), (6, 0), (3, 0), "not Ada sees Ben, Ada hears Ben, Ada is near Ben");
    check((5, 0), (6, 0), (4, 0), "Ada sees Ben");
    check((0, 1), (1, 1), (5, 1), "not Ada sees Ben, not Ada hears Ben");
    check((2, 0), (3, 0), (3, 2), "Ada hears Ben, Ada is not near Ben");
    check((3, 0), (4, 0), (4, 2), "Ada sees Ben, Ada is near Ben");
}

proptest! {
    #![proptest_config(crate::mutations::seeded())]

    #[test]
    fn two_crowds_pass_through_one_door_and_nobody_through_a_wall(seed: u64, size in 2..24_usize) {
        let rows = ["aaaa.#.bbbb", "aaaa.#.bbbb", "aaaa...bbbb", "aaaa.#.bbbb"];
        let rest = "  \"a\" is west\n  \"b\" is east\nplace west, east\ntemplate walker\n  is bulky 10%\ngenerate 1 walker\naction touch(x)\n  at east\n\
                    goal cross(x)\n  plan\n    go to west\n    do touch\n";
        let mut world = load(&drawn(&rows, rest), &Options::new().seed(seed).cast(size));
        let mut before = world.whereabouts().unwrap();
        for _ in 0..200 {
            play(&mut world, 1);
            let now = world.whereabouts().unwrap();
            for ((x, y), (left, top)) in now.iter().zip(&before).map(|(a, b)| (a.position, b.position)) {
                let is_open = |x: i32, y: i32| rows[y as usize].as_bytes()[x as usize] != b'#';
                prop_assert!(is_open(x, y) && (x - left).abs().max((y - top).abs()) <= 2 && ((x < 5) == (left < 5) || x.min(left) >= 3));
            }
            before = now;
        }
        assert_holds(&world, "no z with not touch(z) at least 2 times");
    }
}

#[test]
fn check_finds_a_faulty_map() {
    let legend = "  \"h\" is home\nplace home\ncharacter Ada\n";
    for (rows, line, words) in [
        (&["h...", "...", "...."][..], 3, "this row has 3 cells, where the others have 4"),
        (&["h#..", "#...", "...."], 2, "nobody can walk to the `home` at row 1, column 1"),
        (&["h.?."], 2, "does not say what `?` is"),
        (&["...."], 4, "the map has no such place"),
    ] {
        assert_problem(&problems(&drawn(rows, legend)), &format!("own.parlour:{line}"), words);
    }
}

fn tiled(file: &str, text: &str) -> Bundle {
    source(&format!("map\n  from \"{file}\"\nplace home\ncharacter Ada\n")).with(file, text)
}

fn tmx(data: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='4' height='3' tilewidth='16' tileheight='16' infinite='0'>\n<group><layer name='Walls'>{data}</layer></group>\n\
         <objectgroup><object type='home' x='32' y='0' width='31.5' height='16'/><object name='tree' x='0' y='0'/></objectgroup></map>"
    )
}

/// The packed layers hold the same twelve little-endian numbers, packed by Python's `struct`, `zlib` and `gzip`, and by `zstd`.
#[test]
fn every_way_that_tiled_saves_gives_the_same_map() {
    let json = |layer: &str| {
        format!(
            r#"{{"width":4,"height":3,"tilewidth":16,"tileheight":16,"infinite":false,"layers":[{{"type":"tilelayer","name":"walls",{layer}}},
            {{"type":"group","layers":[{{"type":"objectgroup","objects":[{{"class":"home","x":32,"y":0,"width":32,"height":16}}]}}]}}]}}"#
        )
    };
    let expected =
        load(&drawn(&[".#hh", ".#..", "...."], "  \"h\" is home\nplace home\ncharacter Ada\n"), &Options::new())
            .map()
            .unwrap();
    let (plain, zlib) =
        ("AAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA", "eJxjYGBgYGRABeh8ZAAAAHgAAw==");
    for (file, text) in [
        ("m.tmx", tmx("<data encoding='csv'>\n0,1,0,0,\r\n0,2147483649,0,0,\n0,0,0,0\n</data>")),
        (
            "m.tmx",
            tmx(&format!("<data>{}{}</data>", "<tile/><tile gid='1'/><tile/><tile/>".repeat(2), "<tile/>".repeat(4))),
        ),
        ("m.tmx", tmx(&format!("<data encoding='base64'>\n  {plain}\n</data>"))),
        (
            "m.tmx",
            tmx("<data encoding='base64' compression='gzip'>H4sIAAAAAAACA2NgYGBgZEAF6HxkAADqdhXZMAAAAA==</data>"),
        ),
        ("m.tmx", tmx("<data encoding='base64' compression='zstd'>KLUv/QRYhQAAMAAAAAABAAMAgIOZCJBBESq7Ko0=</data>")),
        ("m.tmj", json(r#""data":[0,1,0,0,0,1,0,0,0,0,0,0]"#)),
        ("m.json", json(&format!(r#""encoding":"base64","compression":"zlib","data":"{zlib}""#))),
    ] {
        assert_eq!(World::load(&tiled(file, &text), &Options::new()).unwrap().map().unwrap(), expected, "{text}");
    }
    assert_problem(
        &problems(&tiled("m.tmx", &tmx("<data encoding='csv'>0,1</data>"))),
        "m.tmx:2",
        "does not have the map's 12 tiles",
    );
    assert_problem(
        &problems(&tiled("m.tmx", &tmx("<data encoding='base64' compression='zstd'>AAAA</data>"))),
        "m.tmx:2",
        "cannot be unpacked",
    );
    assert_problem(&problems(&tiled("m.tmx", &tmx("").replace("'4'", "'99999999'"))), "m.tmx:1", "cells at most");
}

#[test]
fn someone_seeks_out_whom_they_like_best_and_a_wander_stays_near() {
    let (row, cast) =
        (".".repeat(30), "character Ada\ncharacter Ben\ncharacter Cy\nat start\n  liking(Ada, Cy) = 0.9\n");
    for seed in 1..9 {
        let mut world = load(&drawn(&[&*row; 20], cast), &Options::new().seed(seed));
        [("Ada", 0), ("Ada", 1), ("Ben", 5), ("Cy", 12)]
            .into_iter()
            .for_each(|(who, x)| world.place(who, (x, 0)).unwrap());
        world.order("Ada", "go to someone").unwrap();
        play(&mut world, 25);
        assert_holds(&world, "Ada is near Cy, Ada is not near Ben");
        world.place("Ben", (21, 10)).unwrap();
        world.order("Ben", "wander").unwrap();
        play(&mut world, 25);
        let (x, y) = world.whereabouts().unwrap()[1].position;
        assert!((1..=8).contains(&(x - 21).abs().max((y - 10).abs())));
    }
}
