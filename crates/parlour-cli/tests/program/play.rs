use crate::Desk;

fn session(input: &str) -> String {
    let reply = Desk::new().typing("play tavern --as tom --others 0", input);
    assert_eq!((reply.code, &*reply.err), (0, ""));
    reply.out
}

#[test]
fn a_player_sees_the_scene_its_changes_and_the_goal_won() {
    let out = session("flirt wren\ndeclare love wren\n");
    for words in [
        "(1 of 3)",
        "it's a good coat",
        "fondness(Wren, Tom) 35 → 55",
        "↳ Wren looked at Tom",
        "(2 of 3)",
        "You have won",
    ] {
        assert!(out.contains(words), "{words}: {out}");
    }
}

#[test]
fn undo_puts_everything_back() {
    let out = session("flirt wren\nundo\nwhy fondness(Wren, Tom)\nundo\n");
    assert!(out.contains("`fondness(Wren, Tom)` is 35") && out.contains("nothing to take back"), "{out}");
}

#[test]
fn a_player_can_pick_by_number_ask_why_and_why_not_and_make_mistakes() {
    let out = session(
        "wren\n1\nwhy\ntree\nask mara\ntell odo that sweet_on(Tom, Wren)\nwhy not part ways mara\nflrit wren\n99\npart ways odo\nquit\nwait\n",
    );
    let expected = [
        "Their own reasons",
        "Mara has heard nothing",
        "sweet on Wren",
        "it needs `courting(Tom, Mara)`",
        "Did you mean `flirt`?",
        "not on the list",
        "courting(Tom, Odo)",
    ];
    assert!(expected.iter().all(|words| out.contains(words)) && !out.contains("> wait"), "{out}");
}

const TWO_HOUSES: &str = "world\n  a day lasts 8 minutes\n  1 step a second\nknowledge\nmap\n  \"hh..........hh\"\n  \"h\" is home\n\
    place home for each household\nlabel stole\n  summary \"{x} robbed {y}\"\n  news 1\nstatus tired\ncharacter Ann\ncharacter Bo\n\
    exchange wave(x, y)\n  accepted\n    summary \"{x} waved to {y}\"\n\
    goal rest(x)\n  when tired(x)\n  plan\n    do doze\naction doze(x)\n  asleep\n  takes 9 days\n";

#[test]
fn words_rumours_and_exchanges_reach_only_someone_near_and_awake() {
    let (desk, lines) =
        (Desk::new(), "wait\nsay Bo hello\ntell Bo that stole(Ann, Bo)\nwave Bo\nask Bo\noptions Bo\n1\n");
    for (start, refusal, times) in [("speed(Ann) = 0", "Bo is too far away", 5), ("tired(Bo)", "Bo is asleep", 4)] {
        desk.write("w.parlour", &format!("{TWO_HOUSES}at start\n  {start}\n"));
        let out = desk.typing("play w.parlour --as Ann", lines).out;
        assert_eq!(out.matches(refusal).count(), times, "{out}");
        assert!(!["  Bo: ", "told Bo", "waved"].iter().any(|words| out.contains(words)), "{out}");
    }
    desk.write("w.parlour", TWO_HOUSES);
    let out = desk.typing("play w.parlour --as Ann", "options Bo\n1\n").out;
    assert!(out.find("you are outside").is_some_and(|walk| Some(walk) < out.find("Ann waved to Bo")), "{out}");
}

#[test]
fn an_exchange_in_real_time_can_be_taken_out() {
    let desk = Desk::new();
    desk.write(
        "w.parlour",
        &TWO_HOUSES.replace("hh..........hh", "hh").replace("  accepted\n", "  x prefers +1\n  accepted\n"),
    );
    let events = desk.json("run w.parlour --steps 60");
    let wave = events.iter().find(|event| event["kind"] == "exchange").unwrap();
    let difference = desk.json(&format!("why w.parlour --if-not {}", wave["id"])).remove(0);
    assert!(difference["only_here"].as_array().unwrap().iter().any(|event| event["id"] == wave["id"]), "{difference}");
}

#[test]
fn a_run_in_which_nobody_meets_says_so() {
    let desk = Desk::new();
    desk.write("w.parlour", &TWO_HOUSES.replace("wave(x, y)\n", "wave(x, y)\n  x prefers +3\n"));
    assert!(desk.output("run w.parlour").contains("Ann and Bo want `wave`, but never come near each other"));
}

#[test]
fn a_player_answers_by_number_and_both_play_and_run_stop_at_the_end() {
    let desk = Desk::new();
    desk.write(
        "w.parlour",
        "status wed\ncharacter Ann\ncharacter Bo\nexchange propose(x, y)\n  when x is Ann\n  x prefers +5\n  \
         x: \"Marry me.\"\n  y replies\n    \"Never.\"\n    \"Gladly.\" +1\n      wed(y)\n\
         ending \"Bells\"\n  when wed(x)\n  summary \"the bells rang\"\n",
    );
    let out = desk.typing("play w.parlour --as Bo", "wait\n7\n2\nwait\n").out;
    for words in ["2  \"Gladly.\"", "a number from 1 to 3", "The bells rang.", "The end.", "The story has ended."] {
        assert!(out.contains(words), "{words}: {out}");
    }
    let out = desk.typing("run w.parlour --steps 50", "").out;
    assert!(out.contains("The bells rang.") && out.contains("1 turn."), "{out}");
}

#[test]
fn to_wait_is_to_say_nothing_and_a_quiet_trigger_is_not_told() {
    let desk = Desk::new();
    desk.write(
        "w.parlour",
        "character Ann\ncharacter Bo\nexchange ask(x, y)\n  when x is Ann\n  only once\n  x prefers +5\n  \
         x: \"Well?\"\n  y replies within 5 turns\n    \"Never.\"\n\
         trigger \"spy\"\n  when ask(x, y) just now\n  quietly\n  summary \"a maid listened\"\n",
    );
    let out = desk.typing("play w.parlour --as Bo", "wait\nyes\noptions\nwait\n").out;
    assert!(out.contains("a number from 1 to 2") && out.contains("Bo said nothing to Ann."), "{out}");
    assert!(out.matches("Ann: Well?").count() == 2 && !out.contains("maid"), "{out}");
}

#[test]
fn what_the_player_does_not_know_is_kept_from_about_and_why_until_the_end() {
    let desk = Desk::new();
    desk.write(
        "w.parlour",
        "world\n  edition 0.2\nknowledge\nstatus guilty\n  unnoticed\nstatus done\ncharacter Ann\ncharacter Bo\n\
         at start\n  guilty(Bo)\ngoal \"Finish\" for Ann\n  needs \"Stop\" when done(Ann)\n\
         exchange stop(x)\n  when x is Ann\n  accepted\n    done(x)\n",
    );
    let asked = |first: &str| desk.typing("play w.parlour --as Ann", &format!("{first}about Bo\nwhy guilty(Bo)\n")).out;
    let (before, after) = (asked(""), asked("stop\n"));
    // Once is the question, echoed.
    assert!(before.matches("guilty").count() == 1 && before.contains("would give things away"), "{before}");
    assert!(after.matches("guilty").count() > 2 && !after.contains("would give things away"), "{after}");
}
