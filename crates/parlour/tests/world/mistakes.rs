//! What an author is told when something is wrong, and what they need not be told.

use parlour::{Bundle, Options, Severity, World, tools};

use crate::{BASE, assert_problem, bundle, load, play, problems};

#[test]
fn each_mistake_gets_its_line_and_its_cause() {
    let scene = |line: &str| format!("exchange e(x, y)\n  accepted\n    {line}");
    let rule = |conditions: &str| format!("consider \"c\"\n  when {conditions}\n  x wants trust(y, x) up: +1");
    #[rustfmt::skip]
    let cases = [
        (rule("freinds(x, y)"), 2, "did you mean `friends`?"),
        (rule("friends(x, Anne)"), 2, "did you mean `Ann`?"),
        (rule("friends(x, ann)"), 2, "did you mean `Ann`?"),
        (rule("friends(x)"), 2, "is a relationship about two people"),
        (rule("trust(x, y)"), 2, "compare it with a number"),
        (rule("kind(x) > 3"), 2, "only a score can be compared"),
        (rule("trust(x, y) > 0,5"), 2, "cannot have a comma"),
        (rule("trust(x, y) > 200"), 2, "so this never holds"),
        (rule("mean(x, y) withn 3 turns"), 2, "did you mean `within`?"),
        (rule("mean(x, y) just now"), 2, "nothing has happened yet"),
        (rule("x is kind"), 2, "write `kind(x)`"),
        (rule("at least 3 friends(x, z)"), 2, "name a role to count"),
        (rule("kind(a), kind(b), kind(c), kind(d), kind(e), kind(f), kind(g)"), 2, "8 roles at most"),
        (rule(&format!("{}kind(x){}", "(".repeat(5000), ")".repeat(5000))), 2, "nested 6 deep at most"),
        (scene("friends(x, z)"), 3, "nobody fills the role `z`"),
        (scene("trust(x, y) = 101"), 3, "cannot be 101"),
        (scene("not mean(x, y)"), 3, "a label marks one event"),
        (scene("x: \"Hello"), 3, "not closed"),
        (scene("x: \"Hello {y\""), 3, "this brace is not closed"),
        (scene("x: \"Ask {z}.\""), 3, "this scene's roles are `x`, `y`"),
        (scene("x: \"Ask {y.she}.\""), 3, "is not a pronoun, a verb or a phrase"),
        (scene("x: \"You {pejorative}.\""), 3, "no role, phrase or character named `pejorative`"),
        (scene("x: \"When {retell mean(y, x)}.\""), 3, "may find nothing"),
        (scene("x: \"Good {y is he: lad}.\""), 3, "no wording for every other case"),
        (scene("x avoids -3"), 3, "write +3"),
        (scene("friends(x, x)"), 3, "the same person twice"),
        (rule("friends(x, rival), kind(rivl)"), 2, "did you mean `rival`?"),
        ("exchange e(x) to start sad(x)\n  accepted".to_owned(), 1, "nobody will choose it"),
        (scene("y resists +3"), 3, "indented too far"),
        ("exchnage e(x, y)".to_owned(), 1, "did you mean `exchange`?"),
        ("trait kind".to_owned(), 1, "already a fact named `kind`"),
        ("score s from 0 to 10, usually 50".to_owned(), 1, "outside the range"),
        ("character Old Tom".to_owned(), 1, "a name with spaces goes in quotes"),
        ("world\n  triggers cascades".to_owned(), 2, "did you mean `triggers cascade`?"),
        ("trigger \"t\"\n  sad(Ann)".to_owned(), 1, "has no conditions"),
        ("test \"t\"\n  wait 1 turn".to_owned(), 1, "expects nothing"),
        ((0..100).map(|depth| format!("{}trait t\n", " ".repeat(depth))).collect(), 29, "levels deep at most"),
    ];
    for (source, line, words) in cases {
        assert_problem(&problems(&bundle(&source)), &format!("own.parlour:{line}"), words);
    }
}

#[test]
fn every_problem_is_reported_at_once_and_skipping_runs_the_rest() {
    let source = "consider \"typo\"\n  when hothed(x)\n  x wants trust(y, x) up +9\n\
                  consider \"sound\"\n  x wants trust(y, x) up: +1\n\
                  exchange bad(x, y)\n  accepted\n    sadd(x)\n\
                  exchange good(x, y) to make trust(y, x) up\n  when not bad(x, y)\n  accepted\n";
    let lines: Vec<_> = problems(&bundle(source)).iter().map(|problem| problem.line.unwrap()).collect();
    assert_eq!(lines, [2, 3, 8]);
    let mut world = load(&bundle(source), &Options::new().skip_invalid(true));
    assert!(world.problems().iter().all(|problem| problem.severity == Severity::Skipped));
    assert!(world.volitions("Ann").unwrap().iter().all(|volition| volition.weight == 1.0));
    assert_eq!(world.step().unwrap()[0].name.as_deref(), Some("good"));
}

#[test]
fn an_empty_world_and_an_empty_cast_cannot_be_skipped() {
    for (source, words) in [("", "this world is empty"), ("trait kind", "has no characters")] {
        let bundle = Bundle::new().with("w.parlour", source);
        assert_problem(&problems(&bundle), "w.parlour:1", words);
        assert!(World::load(&bundle, &Options::new().skip_invalid(true)).is_err());
    }
    assert_eq!(problems(&Bundle::new())[0].message, "there is no world here");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = format!(
        "{BASE}character Zoé\nexchange greet(x, y)\n  x prefers +1 when kind(x)\n  x prefers +2\n  x prefers -1\n  accepted\n    x: \"Ça va, {{y}}?\"\n"
    );
    let story = |bytes: Vec<u8>| play(&mut load(&Bundle::new().with("W.PARLOUR", bytes), &Options::new()), 10);
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(unit).collect();
    let saved: [Vec<u8>; 10] = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        clean.replace('\n', "\r").into(),
        clean.replace("  ", "\t").into(),
        clean.replace("  ", "\u{a0}\u{a0}").into(),
        clean.replace('\n', ";  \n\n").into(),
        clean.replace("\"Ça", "“Ça").replace("?\"", "?”").replace("-1", "–1").into(),
        clean.replace('é', "e\u{301}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        clean.chars().map(|c| c as u8).collect(),
    ];
    for bytes in saved {
        assert_eq!(story(bytes), story(clean.clone().into()));
    }
}

#[test]
fn names_may_be_in_any_script() {
    let source = "trait 优雅\nrelationship \"старые друзья\"\ncharacter 小明 is 优雅\ncharacter \"أم كلثوم\"\n\
                  at start\n  \"старые друзья\"（小明，\"أم كلثوم\"）";
    let world = load(&Bundle::new().with("w.parlour", source), &Options::new());
    assert_eq!(world.holds("优雅(кто), \"старые друзья\"(\"أم كلثوم\", кто)"), Ok(true));
}

#[test]
fn formatting_keeps_comments_and_refuses_what_it_cannot_read() {
    let messy = "\n\n# top\ntrait   a ,b # why\n\n\n\nconsider  \"c  d\"\n\t\t# gate\n\t\twhen a( x ),\n\t\t\tnot( b(y) )\n\t\tx wants to start a(x) : - 2\n\t\t# last\n# end";
    let tidy = "# top\ntrait a, b  # why\n\nconsider \"c  d\"\n  # gate\n  when a(x),\n      not (b(y))\n  x wants to start a(x): -2\n  # last\n# end\n";
    assert_eq!(tools::format("w.parlour", messy.as_bytes()).unwrap(), tidy);
    assert_eq!(tools::format("w.parlour", tidy.as_bytes()).unwrap(), tidy);
    assert!(tools::format("w.parlour", b"trait \"a").is_err());
}
