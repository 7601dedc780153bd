use crate::Desk;

#[test]
fn a_report_has_the_story_and_a_chart_of_each_relation_that_moved() {
    let desk = Desk::new();
    desk.output("run interrogation --report out/scene.html");
    let page = desk.read("out/scene.html");
    assert_eq!(page.matches("<svg").count(), 2);
    assert!(page.contains("Dunn toward Inspector Hale") && page.contains("Get your pen"));
    for link in page.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(page.contains(&format!("id=\"{}\"", link.strip_prefix('#').unwrap())), "{link}");
    }
    desk.output("run interrogation --without emotion --report out/scene.html");
    assert!(!desk.read("out/scene.html").contains("Get your pen"));
}

#[test]
fn a_report_keeps_text_as_text_and_replaces_no_other_file() {
    let desk = Desk::new();
    desk.write(
        "w.parlour",
        "world \"</title><script>\"\ncharacter A\n  called \"<img src=x>\\\"'\"\ncharacter B\n\
         exchange hit(x, y)\n  x prefers +1\n  accepted\n    x: \"<script>&\"\n    bad for y 0.5\n",
    );
    desk.output("run w.parlour --report r.html");
    let page = desk.read("r.html");
    assert!(!page.contains("<script") && !page.contains("<img") && page.contains("&#60;img src=x&#62;&#34;"));
    let refused = desk.run("run w.parlour --report w.parlour");
    assert!(
        refused.code == 1 && refused.err.contains("is not a report") && desk.read("w.parlour").starts_with("world")
    );
    assert_eq!(desk.run("run w.parlour --without emotions").code, 2);
}

#[test]
fn the_interrogation_can_be_won_by_a_player() {
    let moves = "lay out the evidence dunn\nsoften dunn\nshow distress 0.3\nabout\nshow what I feel\noffer coffee dunn\n\
                 speak of the child dunn\noffer help dunn\nbring news dunn\noffer a way out dunn\n";
    let reply = Desk::new().typing("play interrogation", moves);
    assert!(reply.out.contains("shows: distress 0.3") && reply.out.contains("You have won"), "{}", reply.out);
}
