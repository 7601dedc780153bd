//! Sweeps of a world so small that every measure can be worked out by hand.

use parlour::Error;
use parlour::study::{Row, Sweep, inert};
use proptest::prelude::*;

use crate::bundle;

/// Only Ann acts, and always toward Bo.
const WORLD: &str = "parameter gift = 5\nparameter word = \"Here.\"\nexchange give(x, y)\n  when x is Ann, y is Bo\n  x prefers +1\n  \
                     accepted\n    x: $word\n    trust(y, x) += $gift\n    label mean\nat start\n  friends(Cy, Di)\n";

fn read(text: &str) -> Result<Sweep, Error> {
    Sweep::new("a.sweep", text.as_bytes(), |_| Ok(bundle(WORLD)))
}

fn rows(sweep: &Sweep) -> Vec<Row> {
    (0..sweep.runs()).map(|run| sweep.run(run)).collect()
}

fn file(sweep: &Sweep, rows: Vec<Row>, name: &str) -> String {
    let files = sweep.table(rows).unwrap().files();
    String::from_utf8(files.files().find(|own| own.0 == name).unwrap().1.to_vec()).unwrap()
}

#[test]
fn each_measure_is_what_it_comes_to_by_hand() {
    // After four turns one of the twelve trusts is 74, and the rest are 50.
    for (measure, expected) in [
        ("mean of trust(x, y)", Some(52.0)),
        ("spread of trust(x, y)", Some(44.0_f64.sqrt())),
        ("total of trust(Bo, x)", Some(174.0)),
        ("highest of trust(x, y)", Some(74.0)),
        ("lowest of trust(x, y) when kind(y)", Some(50.0)),
        ("mean of trust(Bo, Ann)", Some(74.0)),
        ("mean of trust(x, y) when hothead(x)", None),
        ("movement of trust(x, y)", Some(2.0)),
        ("change in total of trust(x, y)", Some(24.0)),
        ("count when friends(x, y)", Some(2.0)),
        ("share when trust(x, y) > 60", Some(1.0 / 12.0)),
        ("share when trust(Bo, Ann) > 60", Some(1.0)),
        ("times give", Some(4.0)),
        ("times give rejected", Some(0.0)),
        ("times mean after 3 turns per times give accepted", Some(0.25)),
        ("times give per times give rejected", None),
        ("time until trust(Bo, Ann) > 60", Some(2.0)),
        ("time until kind(Ann)", Some(0.0)),
        ("time until sad(x)", None),
        ("pairs who meet", Some(1.0)),
    ] {
        let found = read(&format!("run 4 turns\nset gift = 6\nmeasure m = {measure}")).unwrap().run(0).values[0];
        assert_eq!(found.map(|own| format!("{own:.8}")), expected.map(|own| format!("{own:.8}")), "{measure}");
    }
}

const GRID: &str = "run 2 turns\nruns 3\nvary gift: -1, 2, oops\nvary without: nothing, emotion and life\nmeasure t = mean of trust(Bo, Ann)\n";

#[test]
fn a_grid_gives_a_tidy_table_in_which_failed_runs_are_recorded() {
    let sweep = read(GRID).unwrap();
    let table = file(&sweep, rows(&sweep), "results.csv");
    let lines: Vec<Vec<_>> = table.lines().map(|line| line.splitn(7, ',').collect()).collect();
    assert_eq!((lines.len(), &lines[0][..]), (19, &["run", "gift", "without", "seed", "t", "hash", "error"][..]));
    assert_eq!([lines[4][1], lines[4][2], lines[4][4], lines[7][4]], ["-1", "emotion and life", "48", "54"]);
    assert!(lines[13..].iter().all(|own| own[4].is_empty() && own[6].contains("own.parlour:8: expected a number")));
    assert_eq!(lines.iter().map(|own| own[3]).collect::<std::collections::BTreeSet<_>>().len(), 19);
    assert!(file(&sweep, rows(&sweep), "summary.csv").contains("\n2,nothing,t,3,54,0,54,54\n"));
    assert_eq!(file(&sweep, rows(&sweep).into_iter().rev().collect(), "results.csv"), table);
    assert!(sweep.table(rows(&sweep)[1..].to_vec()).is_err());
}

#[test]
fn a_grid_that_grows_or_is_reordered_keeps_its_results() {
    let hash = |text: &str, run| read(text).unwrap().run(run).hash.unwrap();
    let turned = "run 2 turns\nruns 5\nvary without: nothing\nvary gift from 1 to 2 by 0.5\nmeasure t = times give";
    assert_eq!(hash(GRID, 7), hash(turned, 11));
}

#[test]
fn a_manifest_needs_nothing_else_and_knows_its_results() {
    let sweep = read(GRID).unwrap();
    let again =
        Sweep::new("m.json", file(&sweep, rows(&sweep), "manifest.json").as_bytes(), |_| unreachable!()).unwrap();
    let mut found = rows(&again);
    assert_eq!(
        (again.fingerprint(), again.repeats_exactly(&again.table(found.clone()).unwrap())),
        (sweep.fingerprint(), Some(true))
    );
    found[0].values[0] = Some(1.0);
    assert_eq!(again.repeats_exactly(&again.table(found).unwrap()), Some(false));
}

#[test]
fn transcripts_are_shuffled_and_only_the_key_tells_which_is_which() {
    let sweep =
        read("run 3 turns\nseeds 1 to 8\nvary word: \"Hi.\", \"Ho.\"\ntranscripts of 2 scenes about Bo").unwrap();
    let key = file(&sweep, rows(&sweep), "key.csv");
    let entries: Vec<Vec<_>> = key.lines().skip(1).map(|line| line.split(',').collect()).collect();
    assert!(entries.len() == 16 && !entries.is_sorted_by_key(|own| own[2]));
    for entry in entries {
        let text = file(&sweep, rows(&sweep), &format!("transcripts/{}", entry[0]));
        assert!(text.matches(&format!("Ann: {}", entry[2])).count() == 2 && !text.contains(char::is_numeric), "{text}");
    }
}

#[test]
fn mistakes_are_refused_with_their_line() {
    for (line, words) in [
        ("vary gfit: 1, 2", "no parameter named `gfit` (did you mean `gift`?)"),
        ("set nothing = 1", "the parameters are: gift, word"),
        ("vary without: emotoin", "did you mean `emotion`"),
        ("vary gift: 1, 1", "listed twice"),
        ("vary gift: 1,", "expected a value"),
        ("vary gift from 0 to 9999999", "1000000 runs at most"),
        ("vary gift from 2 to 1", "goes upward"),
        ("measure seed = times give", "already has a column"),
        ("measure n = times giv", "did you mean `give`"),
        ("measure n = mean of trsut(x, y)", "did you mean `trust`"),
        ("measure n = mean of friends(x, y)", "score"),
        ("measure n = achievement", "no temperament"),
        ("transcripts of 3 scenes about Anne", "did you mean `Ann`"),
        ("vary gift: 500, 1,000", "inside a number"),
        ("vary gift: 1,000", "inside a number"),
        ("measure n = time until mean(x) just now", "`last turn`"),
        ("measure n = times give after 2 turns", "over before"),
        ("measure n = times trigger give", "no trigger"),
        ("run 3 turns", "one `run` line"),
        ("sedds 1 to 4", "did you mean `seeds`"),
    ] {
        let error = read(&format!("run 2 turns\nmeasure m = times give\n{line}\n")).unwrap_err().to_string();
        assert!(error.starts_with("a.sweep:3: ") && error.contains(words), "{line}: {error}");
    }
}

#[test]
fn lines_that_would_overrule_each_other_are_refused() {
    for (lines, words) in [
        ("case a\nset gift = 1\ncase b\n", "indented"),
        ("set gift = 1\nset gift = 2\n", "set twice"),
        ("vary gift: 1,2\ncase a\n  set gift = 3\n", "a say in `gift`"),
        ("without emotion\nvary without: none, emotion\n", "a say in `without emotion`"),
    ] {
        let error = read(&format!("run 2 turns\nmeasure m = times give\n{lines}")).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn things_that_share_a_name_are_counted_apart() {
    let world = format!("{WORLD}trigger \"give\"\n  when trust(x, y) > 50\n  sad(x)\n");
    let count = |what| {
        let text = format!("run 4 turns\nmeasure m = times {what}");
        Sweep::new("a.sweep", text.as_bytes(), |_| Ok(bundle(&world))).map(|own| own.run(0).values[0])
    };
    assert_eq!(["exchange give", "trigger give"].map(|own| count(own).unwrap()), [Some(4.0), Some(1.0)]);
    assert!(count("give").unwrap_err().to_string().contains("`times exchange give` or `times trigger give`"));
}

#[test]
fn text_in_the_tables_is_no_formula() {
    let sweep = read("run 1 turn\nruns 1\nvary word: \"=1+1\", \"a;@b\"\nmeasure \"-cmd\" = times give").unwrap();
    let table = file(&sweep, rows(&sweep), "results.csv");
    assert!(table.contains(",'-cmd,") && table.contains(",'=1+1,") && table.contains(",\"a;@b\","), "{table}");
    assert_eq!(["-0.5", "-1+1", " =A1", "\t@x", "-inf"].map(inert), ["-0.5", "'-1+1", "' =A1", "' @x", "'-inf"]);
}

proptest! {
    #![proptest_config(crate::mutations::seeded())]

    #[test]
    fn a_damaged_sweep_is_refused_with_a_place_or_runs(at in 0..GRID.len(), cut in 0..6_usize, junk in "[ -~\n]{0,3}") {
        let text = format!("{}{junk}{}", &GRID[..at], &GRID[(at + cut).min(GRID.len())..]);
        match read(&text) {
            Ok(sweep) => prop_assert_eq!(sweep.run(sweep.runs() - 1).values.len(), sweep.measures().len()),
            Err(error) => prop_assert!(error.to_string().starts_with("a.sweep"), "{}", error),
        }
    }
}
