use crate::Desk;

const MEMORY: &str = "<aiml><category><pattern>I AM *</pattern><template>Hello, <set name=\"who\"><star/></set>.</template></category>\n\
    <category><pattern>WHO AM I</pattern><template><bot name=\"name\"/> says: <get name=\"who\"/></template></category></aiml>";

#[test]
fn a_plain_set_takes_properties_and_substitutions_and_can_start_afresh() {
    let desk = Desk::new();
    desk.write("set/a.aiml", MEMORY);
    desk.write("bot.json", "\u{feff}{\"name\": \"Polly\"}\r\n");
    desk.write("words.json", r#"{"normal": {"whoami": "who am i"}}"#);
    let chat =
        |flag| desk.typing(&format!("chat set --bot bot.json --substitutions words.json {flag}"), "I am Ada\nwhoami\n");
    assert_eq!(chat("").out, "Hello, Ada.\nPolly says: Ada\n");
    assert_eq!(chat("--fresh").out, "Hello, Ada.\nPolly says:\n");
}

const RIVER: &str = "world\n  a day lasts 12 minutes\n  2 steps a second\nmap\n  \"h..\"\n  \"h\" is home\nplace home for each household\n\
    role fisher\ncharacter Tom is fisher\ncharacter Ada is fisher\naction net(x)\naction spear(x)\ngoal fish(x)\n  plan\n    do net\n";

#[test]
fn what_a_teacher_shows_in_play_comes_out_as_source() {
    let desk = Desk::new();
    desk.write("river/w.parlour", RIVER);
    let lesson = "teach fish\ndo spear\ndone\nsay Ada what is love\ncorrect A net.\nquit\n";
    for (flag, is_taught) in [("", false), ("--teacher", true)] {
        let reply = desk.typing(&format!("play river --as Tom --save {is_taught}.save {flag}"), lesson);
        assert_eq!(reply.code, 0, "{}", reply.err);
        desk.run(&format!("lessons river --load {is_taught}.save -o river"));
        let files = std::fs::read_dir(desk.0.path().join("river")).unwrap();
        let all: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
        assert_eq!(
            [all.contains("taught fisher to fish\n  do spear"), all.contains("A net.")],
            [is_taught; 2],
            "{all}"
        );
    }
    assert!(desk.output("check river").contains("no problems"));
}
