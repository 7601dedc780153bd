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
