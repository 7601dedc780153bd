//! What `publish` writes and refuses. `checks/page` plays its pages, with the real runtime.

use std::io::Read;

use base64::Engine;

use crate::Desk;

const RUNTIME: &str = concat!("<!-- The runtime of Parlour ", env!("CARGO_PKG_VERSION"), " -->\n<script></script>\n");

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("runtime.html", RUNTIME);
    desk.write("inn/inn.parlour", "world \"</title><b>Inn\"\n  about \"\\\"><i>\"\ncharacter Ann\ncharacter Bo\n");
    desk
}

#[test]
fn an_authors_words_and_style_stay_where_they_are_put() {
    let desk = desk();
    desk.write("inn/style.css", "\u{feff}p::after { content: \"</style><u>\" }\r\n");
    desk.output("publish inn -o game.html --runtime runtime.html");
    let page = desk.read("game.html");
    assert!(
        !page.contains("<b>") && !page.contains("<i>") && !page.contains("</style><u>") && !page.contains('\u{feff}')
    );
    assert!(page.contains("p::after { content: \"<\\/style><u>\" }"));
}

#[test]
fn a_page_has_the_whole_world_and_not_its_authors_path() {
    let desk = desk();
    desk.output(&format!("publish \"{}\" -o game.html --runtime runtime.html", desk.path("inn").display()));
    let page = desk.read("game.html");
    let packed = page.split("id=\"world\">").nth(1).unwrap().split('<').next().unwrap();
    let (packed, mut program) = (base64::prelude::BASE64_STANDARD.decode(packed).unwrap(), Vec::new());
    flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut program).unwrap();
    assert!(!String::from_utf8_lossy(&program).contains("desk"));
    std::fs::write(desk.path("inn.parlourc"), program).unwrap();
    assert_eq!(desk.json("run inn.parlourc --steps 2"), desk.json("run inn --steps 2"));
    desk.output("publish inn.parlourc -o game.html --runtime runtime.html");
}

#[test]
fn what_cannot_be_published_is_refused_and_nothing_is_lost() {
    let desk = desk();
    desk.write("notes.html", "<p>mine</p>");
    desk.write("old.html", &RUNTIME.replace(env!("CARGO_PKG_VERSION"), "0.0.1"));
    desk.write("bad.parlour", "character Ann is kidn\n");
    for (arguments, words) in [
        ("inn -o notes.html --runtime runtime.html", "is not a published game"),
        ("inn -o game.html --runtime old.html", "bindings/build web"),
        ("inn -o game.html --runtime runtime.html --as Anne", "Ann"),
        ("inn -o game.html --runtime runtime.html --style missing.css", "missing.css"),
        ("inn -o game.zip --runtime runtime.html", "should end in .html"),
        ("inn -o game.html --runtime runtime.html --style notes.html", "is not a style sheet"),
        ("bad.parlour -o game.html --runtime runtime.html", "bad.parlour:1"),
    ] {
        let reply = desk.run(&format!("publish {arguments}"));
        assert!(reply.code == 1 && reply.err.contains(words), "{arguments}: {}", reply.err);
    }
    assert_eq!((desk.read("notes.html"), desk.read("game.html")), ("<p>mine</p>".to_owned(), String::new()));
}

#[test]
fn a_picture_that_the_page_will_not_hold_is_named() {
    let desk = desk();
    desk.write("own.css", "a { background: url( 'pip.png' ) } b { background: url(data:image/png;base64,AA) }");
    let reply = desk.run("publish inn -o game.html --runtime runtime.html --style own.css");
    assert_eq!((reply.code, reply.err.matches("will not hold").count()), (0, 1));
    assert!(reply.err.contains("`pip.png`"), "{}", reply.err);
}
