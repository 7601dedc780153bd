//! Worlds that run in real time.

use crate::Desk;

const INN: &str = "world\n  a day lasts 1 minute\nmap\n  from \"maps/inn.tmj\"\nplace bar\n  called \"<b>the bar</b>\"\nneed thirst\ncharacter Ada\ncharacter Ben\n\
    goal drink(x) when thirst(x) > 0.5\n  achieve thirst(x) down\naction sip_ale(x)\n  at bar\n  thirst(x) = 0\n  summary \"{x} had an ale\"\n";
const MAP: &str = r#"{"width":4,"height":1,"tilewidth":8,"tileheight":8,"layers":[{"type":"tilelayer","name":"walls","data":[1,0,0,0]},
    {"type":"objectgroup","objects":[{"name":"bar","x":24,"y":0,"width":8,"height":8}]}]}"#;

fn inn() -> Desk {
    let desk = Desk::new();
    desk.write("inn.parlour", INN);
    desk.write("maps/inn.tmj", MAP);
    desk
}

#[test]
fn a_run_is_a_day_that_can_follow_one_person_and_be_drawn() {
    let desk = inn();
    let story = desk.output("run inn.parlour --follow Ben --report day.html");
    assert!(story.contains("Ben had an ale") && !story.contains("Ada") && story.contains("240 steps"), "{story}");
    let page = desk.read("day.html");
    assert!(
        ["<polyline", "A day of Ben", "sip ale", "&#60;b&#62;the bar"].iter().all(|part| page.contains(part))
            && !page.contains("<b>")
    );
    assert!(desk.run("run inn.parlour --follow Benn").err.contains("`Ben`"));
    assert!(desk.output("check inn.parlour --believability").contains("appearance"));
}

#[test]
fn why_leads_from_an_activity_to_its_plan_its_goal_and_its_need() {
    let desk = inn();
    let sip = desk.json("run inn.parlour").into_iter().find(|event| event["kind"] == "activity").unwrap();
    assert!(desk.output(&format!("why inn.parlour --event {}", sip["id"])).contains("was driven by thirst"));
    let why = desk.output(&format!("why inn.parlour --event {} --tree", sip["id"]));
    assert!(
        ["set out to drink", "The plan: sip ale.", "rising since the start"].iter().all(|part| why.contains(part)),
        "{why}"
    );
}

#[test]
fn a_player_gives_themself_orders() {
    let out = inn().typing("play inn.parlour --as Ada", "go to the moon\ndo sip ale\n").out;
    assert!(
        ["no place named `moon`", "Ada had an ale", "you are at <b>the bar</b>"].iter().all(|part| out.contains(part)),
        "{out}"
    );
}

#[test]
fn a_cast_can_be_studied_and_raised() {
    let desk = Desk::new();
    assert!(desk.output("individuality school --steps 800 --report who.html").contains("of 28 pairs differ"));
    assert!(desk.read("who.html").contains("By the soft goals that were met"));
    desk.output("new kids --from school");
    desk.write("kids/raised.parlour", &desk.output("raise kids --steps 400"));
    assert!(
        desk.read("kids/raised.parlour").starts_with("habits of Ali")
            && desk.output("check kids").contains("no problems")
    );
}
