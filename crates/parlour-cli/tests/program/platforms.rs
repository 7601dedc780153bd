//! What differs between systems. `bindings/check windows` runs these under Wine.

use std::fs::File;

use crate::Desk;

const WORLD: &str = "table \"cast\\people.csv\" of people\r\nexchange greet(x, y)\r\n  x prefers +1\r\n  accepted\r\n    x: \"Ça va ?\"\r\n";

fn desk_with_a_world() -> Desk {
    let desk = Desk::new();
    desk.write("my café/a.parlour", WORLD);
    desk.write("my café/cast/people.csv", "Name\r\nZoë\r\nÅsa\r\n");
    desk
}

#[test]
fn a_world_tells_one_story_however_its_folder_is_written() {
    let desk = desk_with_a_world();
    let whole = desk.path("my café");
    let paths = [whole.canonicalize().unwrap(), whole.join(""), whole.join("cast").join(".."), whole];
    let story = desk.json("run \"my café\" --steps 3");
    assert!(story.iter().any(|event| event["lines"][0]["text"] == "Ça va ?"));
    for path in paths {
        assert_eq!(desk.json(&format!("run \"{}\" --steps 3", path.display())), story, "{}", path.display());
    }
}

#[test]
fn a_command_that_is_suggested_is_quoted_for_the_systems_own_shell() {
    let quoted = if cfg!(windows) { "\"my café\"" } else { "'my café'" };
    let story = desk_with_a_world().output("run \"my café\" --steps 1");
    assert!(story.contains(&format!("parlour why {quoted} --event")), "{story}");
}

#[test]
fn typed_lines_may_end_as_they_do_on_windows() {
    let desk = desk_with_a_world();
    for (command, typed) in
        [("play \"my café\" --as Zoë", "1\nquit\n"), ("chat \"my café\" --with Åsa", "Who are you?\nHello\n")]
    {
        let (plain, other) = (desk.typing(command, typed), desk.typing(command, &typed.replace('\n', "\r\n")));
        assert_eq!((plain.code, &plain.out, &plain.err), (0, &other.out, &other.err));
    }
}

/// On Windows, the one who opens a file says what others may do meanwhile: 1 to read, 2 to write and 4 to replace it.
fn held_open(desk: &Desk, name: &str, _allowed: u32) -> File {
    let mut options = File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, _allowed);
    options.read(true).open(desk.path(name)).unwrap()
}

#[test]
fn a_save_goes_over_a_file_that_another_program_has_open() {
    for allowed in [1 | 2 | 4, 1 | 2] {
        let desk = Desk::new();
        desk.output("run tavern --steps 20 --save s");
        let _held = held_open(&desk, "s", allowed);
        let end = desk.json("run tavern --load s --steps 1 --save s").pop();
        assert_eq!(desk.json("run tavern --load s --steps 0").pop(), end);
        assert_eq!(desk.0.path().read_dir().unwrap().count(), 1);
    }
}

#[cfg(windows)]
#[test]
fn a_save_that_cannot_go_over_an_open_file_is_kept_beside_it() {
    let desk = Desk::new();
    let before = desk.json("run tavern --steps 5 --save s").pop();
    let _held = held_open(&desk, "s", 1);
    desk.write("s.1", "mine");
    let reply = desk.run("run tavern --load s --steps 5 --save s");
    assert!(reply.code != 0 && reply.err.contains("another program") && reply.err.contains("s.2"), "{}", reply.err);
    assert_eq!(desk.json("run tavern --load s --steps 0").pop(), before);
    assert_eq!(desk.json("run tavern --load s.2 --steps 0").pop(), desk.json("run tavern --steps 10").pop());
    assert_eq!(desk.read("s.1"), "mine");
}
