use std::io::{BufRead, BufReader, Write};

use crate::Desk;

#[test]
fn a_run_goes_on_from_its_save_and_replays_from_its_recording() {
    let desk = Desk::new();
    let (straight, mut first) = (
        desk.json("run prom --steps 60 --seed 4 --record game.json"),
        desk.json("run prom --steps 30 --seed 4 --save s"),
    );
    first.pop();
    assert_eq!([first, desk.json("run prom --steps 30 --load s")].concat(), straight);
    assert_eq!(desk.json("run prom --replay game.json"), straight);
    assert_eq!(desk.json("dump s")[0]["sections"]["game"]["seed"], 4);
}

#[test]
fn a_save_replaces_only_a_save_and_a_bad_one_is_named() {
    let desk = Desk::new();
    desk.write("notes.txt", "mine");
    for (arguments, words) in [
        ("--save notes.txt", "is not a save"),
        ("--record notes.txt", "is not a recording"),
        ("--load notes.txt", "notes.txt: this is not a Parlour save"),
    ] {
        let reply = desk.run(&format!("run tavern {arguments}"));
        assert!(reply.code == 1 && reply.out.is_empty() && reply.err.contains(words), "{}", reply.err);
    }
    assert_eq!(desk.read("notes.txt"), "mine");
    desk.output("run tavern --save s");
    assert!(desk.run("play tavern --save s").err.contains("add --load s"));
    assert!(desk.run("run tavern --save t --record t").err.contains("different files"));
}

/// A limit on the size of files stops the write partway: by a kill, or with the signal ignored as a full disk would.
#[cfg(unix)]
#[test]
fn a_save_that_fails_partway_leaves_the_last_one_whole() {
    let desk = Desk::new();
    let end = desk.json("run tavern --steps 5 --save s").pop();
    for trap in ["", "trap '' XFSZ;"] {
        let script = format!("{trap} ulimit -f 8; exec \"$@\" run tavern --load s --steps 300 --save s");
        let output = std::process::Command::new("sh")
            .args(["-c", &script, "sh"])
            .args(crate::program())
            .current_dir(&desk.0)
            .output()
            .unwrap();
        assert!(!output.status.success());
        assert_eq!(desk.json("run tavern --load s --steps 0").pop(), end);
    }
}

#[test]
fn loading_into_an_edited_world_reports_what_changed() {
    let desk = Desk::new();
    desk.write("w.parlour", "trait old\ncharacter Ann is old");
    desk.output("run w.parlour --save s");
    desk.write("w.parlour", "trait new\ncharacter Ann");
    let report = desk.run("run w.parlour --load s").err;
    assert!(
        ["carried over: 1 character", "defaulted: fact `new`", "dropped: fact `old`"]
            .iter()
            .all(|words| report.contains(words)),
        "{report}"
    );
}

#[test]
fn what_if_gives_what_hung_on_one_exchange() {
    let desk = Desk::new();
    desk.write("w.parlour", "trait bold, done\ncharacter Ann is bold\nexchange dare(x)\n  when not done(x)\n  x prefers +1\n  accepted\n    done(x)");
    let differences = desk.json("why w.parlour --if-not 1 --steps 1").remove(0);
    assert_eq!(differences["facts"], serde_json::json!([{"fact": "done(Ann)", "here": true, "there": false}]));
    assert_eq!(differences["only_here"][0]["name"], "dare");
}

#[test]
fn play_picks_up_edits_and_goes_on_past_a_faulty_one() {
    let desk = Desk::new();
    let source = |line: &str| {
        format!("personal score songs\ncharacter Ann\nexchange sing(x)\n  accepted\n    songs(x) += 1\n    x: {line}")
    };
    desk.write("w.parlour", &source("\"La.\""));
    let mut child = desk.command("play w.parlour --others 0").spawn().unwrap();
    let (mut keyboard, mut screen) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (line, heard, count) in
        [("\"La.\"", "La.", "0 → 1"), ("\"Tra.\"", "Tra.", "1 → 2"), ("\"Oops", "Tra.", "2 → 3")]
    {
        desk.write("w.parlour", &source(line));
        writeln!(keyboard, "sing").unwrap();
        let scene: Vec<_> =
            screen.by_ref().map(Result::unwrap).skip_while(|line| !line.contains("  Ann: sing")).take(3).collect();
        assert!(scene[1].ends_with(heard) && scene[2].ends_with(count), "{scene:?}");
    }
    drop(keyboard);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_save_clears_away_the_drafts_of_writers_that_were_killed() {
    let desk = Desk::new();
    for name in [".parlour-1.tmp", ".parlour-2.tmp", ".parlour-mine.tmp"] {
        desk.write(name, "half a save");
    }
    let living = std::fs::File::open(desk.path(".parlour-2.tmp")).unwrap();
    living.lock().unwrap();
    desk.output("run tavern --steps 1 --save game.save");
    let left = [".parlour-1.tmp", ".parlour-2.tmp", ".parlour-mine.tmp"].map(|name| desk.path(name).exists());
    assert_eq!(left, [false, true, true]);
}

#[test]
fn strings_dump_and_json_write_no_raw_control_characters() {
    let (desk, odd) = (Desk::new(), "\u{1b}[2J\u{7}\u{7f}\u{9b}\u{202e}");
    desk.write(
        "w/w.parlour",
        &format!("character A\n  called \"A{odd}\"\nexchange e(x)\n  x prefers +1\n  accepted\n    x: \"Hi{odd}\"\n"),
    );
    let mut written = ["run w --steps 1 --json --save g.save", "dump g.save", "dump g.save --json", "strings w"]
        .map(|line| desk.output(line))
        .to_vec();
    desk.output("strings w --locale fr --update");
    written.push(desk.read("w/locales/fr.po"));
    assert!(
        written.iter().all(|text| !text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}')),
        "{written:?}"
    );
    assert_eq!(desk.json("dump g.save")[0]["sections"]["cast"]["people"][0]["called"], format!("A{odd}"));
    desk.write(
        "w/locales/fr.po",
        &written[4].replace("\\342\\200\\256\"\nmsgstr \"\"", "\\342\\200\\256\"\nmsgstr \"Salut\""),
    );
    assert!(desk.output("run w --steps 1 --locale fr").contains("Salut"), "the escaped original is still recognised");
}

#[test]
fn a_compiled_program_tells_its_sources_story() {
    let desk = Desk::new();
    desk.output("compile village -o village.parlourc");
    assert_eq!(desk.json("run village.parlourc --seed 3 --steps 300"), desk.json("run village --seed 3 --steps 300"));
    desk.write("cut.parlourc", "not a program");
    assert!(desk.run("run cut.parlourc").err.contains("cut.parlourc"));
}

#[test]
fn skipped_time_is_untold_and_is_recorded() {
    let desk = Desk::new();
    let events = desk.json("run uruk --cast 20 --skip \"1 day 6 hours\" --steps 50 --record game.json");
    // A day of `uruk` has 4,800 steps.
    assert!(events.iter().all(|event| event["step"].as_i64().unwrap() >= 6000));
    assert_eq!(events.last().unwrap()["step"], 6050);
    assert_eq!(desk.json("run uruk --replay game.json").last(), events.last());
    let refusal = desk.run("run uruk --skip soon");
    assert!(refusal.code == 2 && refusal.err.contains("`3 days`"));
    assert!(desk.run("run tavern --skip \"3 days\"").err.contains("how many steps"));
}
