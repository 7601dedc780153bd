use std::io::Read;

use serde_json::json;

use crate::Desk;

#[test]
fn run_gives_an_event_a_line_and_then_the_end() {
    let mut events = Desk::new().json("run tavern --steps 12 --seed 5");
    let end = events.pop().unwrap();
    assert_eq!((&end["kind"], &end["step"], end["hash"].as_str().unwrap().len()), (&json!("end"), &json!(12), 16));
    for (event, id) in events.iter().zip(1..) {
        assert_eq!(event["id"], id);
        assert!(["step", "kind", "actor", "target", "text"].iter().all(|key| event.get(key).is_some()));
        assert!(event["causes"].as_array().unwrap().iter().all(|cause| cause.as_u64().unwrap() < id));
    }
    let exchange =
        events.iter().find(|event| event["kind"] == "exchange" && event["lines"][0]["speaker"].is_string()).unwrap();
    assert!(
        exchange["name"].is_string() && exchange["accepted"].is_boolean() && exchange["lines"][0]["id"].is_string()
    );
}

#[test]
fn the_other_commands_give_the_json_that_they_promise() {
    let desk = Desk::new();
    assert_eq!(desk.json("check tavern")[0]["counts"]["characters"], 5);
    let wanted = json!({"from": "Mara", "to": "Odo", "intent": "their trust down", "weight": 6});
    assert!(desk.json("volitions tavern")[0].as_array().unwrap().contains(&wanted));
    let events = desk.json("run tavern --steps 9");
    let caused = events.iter().find(|event| event["causes"][0].is_u64()).unwrap();
    let why = desk.json(&format!("why tavern --steps 9 --event {}", caused["id"])).remove(0);
    assert_eq!((&why["text"], &why["because"][0]["id"]), (&caused["text"], &caused["causes"][0]));
    assert_eq!(desk.json("why tavern --steps 0 --fact \"trust(Mara, Tom)\"")[0]["value"], 80);
    assert_eq!(desk.json("why tavern --steps 0 --not \"part_ways(Tom, Odo)\"")[0]["verdict"], "impossible");
    let times = desk.json("bench tavern").remove(0);
    assert!(["volitions_ms", "turn_ms", "step_ms", "load_ms"].iter().all(|key| times[key].is_f64()));
    let daytime = desk.json("bench uruk --cast 20 --important Ninsun").remove(0);
    assert!(daytime["turn_ms"].is_null() && daytime["activities"].as_f64() > Some(1.0) && daytime["step_ms"].is_f64());
    desk.write("over.parlour", "world\n  edition 0.2\n  a day lasts 2 minutes\ncharacter Ann\nat start\n  dead(Ann)\n");
    assert!(desk.run("bench over.parlour").err.contains("nothing to time"));
}

#[test]
fn faulty_input_exits_1_and_a_wrong_call_2_with_nothing_on_standard_output() {
    let desk = Desk::new();
    desk.write("w/a.parlour", "trait kind\ncharacter Ann is knid");
    for (arguments, code, words) in [
        ("run w", 1, "w/a.parlour:2:18"),
        ("run tavren", 1, "did you mean `tavern`?"),
        ("why tavern --steps 1 --event 999", 1, "there is no event 999"),
        ("volitions tavern --from Marra", 1, "did you mean `Mara`?"),
        ("run tavern --steps many", 2, "invalid value"),
        ("why tavern", 2, "required"),
    ] {
        let reply = desk.run(arguments);
        assert_eq!((reply.code, &*reply.out), (code, ""), "{arguments}");
        assert!(reply.err.contains(words), "{arguments}: {}", reply.err);
    }
    let skipping = desk.run("run w --skip-invalid");
    assert!(skipping.code == 0 && skipping.err.contains("skipped: there is no trait named `knid`"));
}

#[test]
fn a_failed_scenario_says_what_was_found() {
    let desk = Desk::new();
    desk.write("w.parlour", "personal score s\ncharacter Ann\ntest \"t\"\n  given s(Ann) = 3\n  expect s(Ann) > 5");
    let reply = desk.run("test w.parlour");
    assert!(
        reply.code == 1 && reply.out.contains("0 passed, 1 failed") && reply.err.contains("s(Ann) is 3"),
        "{}",
        reply.err
    );
}

#[test]
fn new_and_import_overwrite_nothing_unasked() {
    let desk = Desk::new();
    desk.write("project/schema.json", r#"{"schema": []}"#);
    desk.write("project/deep/cast.json", r#"{"cast": {"ann": {}}}"#);
    for (command, folder) in [("new a", "a"), ("import project -o b", "b")] {
        let file = format!("{folder}/world.parlour");
        desk.write(&file, "# mine");
        assert_eq!((desk.run(command).code, &*desk.read(&file)), (1, "# mine"));
        assert_eq!(std::fs::read_dir(desk.0.path().join(folder)).unwrap().count(), 1);
        desk.output(&format!("{command} --force"));
        desk.output(&format!("run {folder}"));
    }
}

#[test]
fn fmt_rewrites_sound_files_and_leaves_faulty_ones() {
    let desk = Desk::new();
    desk.write("w/good.parlour", "trait  a,b # c\r\n");
    assert_eq!((desk.run("fmt w --check").code, &*desk.read("w/good.parlour")), (1, "trait  a,b # c\r\n"));
    desk.write("w/bad.parlour", "trait  (");
    assert_eq!(desk.run("fmt w").code, 1);
    assert_eq!([desk.read("w/good.parlour"), desk.read("w/bad.parlour")], ["trait a, b  # c\r\n", "trait  ("]);
}

#[test]
fn strings_makes_a_file_that_locale_then_plays() {
    let desk = Desk::new();
    desk.write("w/a.parlour", "character Ann\nexchange hum(x)\n  x prefers +1\n  accepted\n    x: \"La.\"");
    desk.output("strings w --locale de --update");
    desk.write(
        "w/locales/de.po",
        &desk.read("w/locales/de.po").replace("\"La.\"\nmsgstr \"\"", "\"La.\"\nmsgstr \"Tra.\""),
    );
    desk.output("strings w --locale de --update");
    assert!(desk.output("run w --locale de --steps 1").contains("Ann: Tra."));
}

#[test]
fn a_reader_who_leaves_early_ends_the_run_quietly() {
    let desk = Desk::new();
    let mut child = desk.command("run tavern --steps 100000000").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
}

#[test]
fn an_authors_text_cannot_give_the_terminal_orders() {
    let desk = Desk::new();
    desk.write(
        "w.parlour",
        "character \"\x1b[2J\"\nexchange e(x)\n  x prefers +1\n  accepted\n    x: \"\x1b]0;hi\x07\"\ntrait \x1b[31m",
    );
    for command in ["run", "volitions --exchanges", "why --event 1", "play", "check"] {
        let reply = desk.run(&format!("{command} w.parlour --skip-invalid"));
        assert!(reply.code == 0 && !(reply.out + &reply.err).contains(['\x1b', '\x07']), "{command}");
    }
}

#[test]
fn a_run_of_gatherings_alone_is_not_called_idle() {
    let desk = Desk::new();
    desk.write(
        "w.parlour",
        "world\n  edition 0.2\ncharacter Ann\ncharacter Bo\nlabel drank\n\
         gathering tea when not drank(anyone)\n  cast host\n  host: \"Tea?\"\n  label drank(host)\n",
    );
    let out = desk.run("run w.parlour").out;
    assert!(out.contains("Tea?") && out.ends_with("parlour why w.parlour --event 1\n"), "{out}");
}

#[test]
fn a_flag_that_a_command_has_no_use_for_is_refused_and_not_in_its_help() {
    let desk = Desk::new();
    for flag in ["--save", "--record", "--report", "--skip", "--important"] {
        assert!(desk.run("run --help").out.contains(&format!("{flag} <")));
        for command in ["check", "strings"] {
            assert!(!desk.run(&format!("{command} --help")).out.contains(&format!("{flag} <")));
            let refusal = desk.run(&format!("{command} tavern {flag} x"));
            assert!(refusal.code == 2 && refusal.err.contains("plays no single game"), "{}", refusal.err);
        }
    }
    assert!(desk.run("test tavern --save x").err.contains("plays no single game"));
}
