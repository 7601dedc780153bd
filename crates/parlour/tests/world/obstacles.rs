//! "Why not", the health report and `check` name the real obstacle, in the author's words.

use std::time::Duration;

use parlour::study::{Checkup, Tally};
use parlour::{Bundle, Move, Options, Question, Verdict};

use crate::truth::alone;
use crate::{assert_problem, play, problems};

fn file(source: &str) -> Bundle {
    Bundle::new().with("w.parlour", source)
}

fn findings(source: &str) -> String {
    let checkup = Checkup::new(&file(source), &Options::new(), Some(1), Some(200)).unwrap();
    let health = checkup.health(vec![checkup.run(0, &|| Duration::ZERO).unwrap()]);
    health.findings.into_iter().map(|finding| finding.text + "\n").collect()
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "`{words}` is not in: {text}");
}

const RUIN: &str = r#"knowledge
status ruined
  confidential 0.7
  told "{x} {x.is} ruined"
character Ada
character Ben
character Cy
4 turns ago
  ruined(Ada)
  seen by nobody
3 turns ago
  Ada tells Ben ruined(Ada)
exchange pump(x, y)
  when y knows ruined(z)
  accepted
exchange blackmail(x, y)
  when x is Cy, ruined(y)
  accepted
exchange pity(x, y)
  x prefers +4 when x is Cy, ruined(y) because "{y} had lost it all"
  accepted
"#;

#[test]
fn what_is_true_but_unknown_is_called_so() {
    let world = alone(RUIN);
    let text = |exchange, target| world.why_not(exchange, "Cy", target).unwrap().text;
    assert_says(&text("blackmail", "Ada"), "it needs `ruined(Ada)`, which is true, but Cy does not know it");
    assert_says(&text("pump", "Ben"), "`Ben knows ruined(Ada)`, which is true, but Cy does not know it");
    assert_says(&text("pity", "Ada"), "\"Ada had lost it all\" would add 4, and is true, but Cy does not know it");
    assert_says(&findings(RUIN), "`y knows ruined(z)` is true at times, but x does not know it");
    assert!(text("blackmail", "Ben").ends_with("it needs `ruined(Ben)`"));
    assert_says(
        &findings(RUIN),
        "`blackmail` (1 outcome) is never done: `ruined(y)` is true at times, but x does not know it",
    );
}

const APART: &str = "world\n  a day lasts 2 minutes\nmap\n  \"hh..........hh\"\n  \"h\" is home\nplace home for each household\n\
                     character A\ncharacter B\nexchange chat(x, y)\n  x prefers +3\n  accepted\n";

#[test]
fn distance_sleep_and_a_rule_are_obstacles() {
    let answer = alone(APART).why_not("chat", "A", "B").unwrap();
    assert_eq!(
        (answer.verdict, answer.text.contains("A wants chat(A, B), but"), answer.text.contains("not near")),
        (Verdict::Barred, true, true)
    );
    assert_says(&findings(APART), "A and B want it, but never come near each other");

    let together = APART.replace("hh..........hh", "hh");
    let asleep = format!(
        "{together}  when it is between 7:00 and 5:00\ngoal rest(x)\n  when x is B\n  plan\n    do doze\naction doze(x)\n  asleep\n  takes 9 days"
    );
    let mut world = alone(&asleep);
    play(&mut world, 30);
    assert_eq!(world.why_not("chat", "A", "B").unwrap().text, "A wants chat(A, B), but B is asleep");
    assert_says(&findings(&asleep), "wants it, but only while B is asleep");
    assert_says(&findings(&format!("{together}norm hush\n  forbids x to chat")), "it is forbidden by \"hush\"");
    assert_says(&findings(&together.replace("prefers", "avoids")), "nobody wants it: it comes to -3 at best");
}

#[test]
fn the_cost_of_repeating_is_an_obstacle() {
    let mut world = alone(
        "character A\ncharacter B\nexchange hug(x, y)\n  x prefers +5\n  accepted\n    x prefers +50\nexchange nod(x, y)\n  x prefers +1\n  accepted",
    );
    world.perform("hug", "A", "B").unwrap();
    // Three for having done it, three for its being to B, and three for its being the last thing done.
    let text = "A gives hug(A, B) -4 (+5, less 9 for repeating what was done lately), but prefers nod(A, B) at +1";
    assert_eq!(world.why_not("hug", "A", "B").unwrap().text, text);
}

#[test]
fn time_is_given_in_the_authors_units() {
    let source = format!("{APART}label met\nexchange recall(x, y)\n  when met(x, y) within 72 hours\n  accepted\n");
    assert_says(&alone(&source).why_not("recall", "A", "B").unwrap().text, "`met(A, B) within 72 hours`");
    assert_says(&findings(&source), "`met(x, y) within 72 hours` never holds");
}

#[test]
fn a_unit_of_time_is_that_of_both_ends_of_a_window() {
    // An hour is twenty steps.
    let mut world = alone(&format!("{APART}label met"));
    world.set("label met(A, B)").unwrap();
    for (steps, between, or_more) in [(39, false, false), (1, true, true), (20, true, true), (1, false, true)] {
        play(&mut world, steps);
        assert_eq!(world.holds("met(A, B) between 2 and 3 hours ago"), Ok(between));
        assert_eq!(world.holds("met(A, B) 2 or more hours ago"), Ok(or_more));
    }
}

#[test]
fn a_reason_reads_as_english() {
    for (because, expected) in [
        ("because \"it had been on {x}'s mind\"", "because it had been on her mind."),
        ("because \"{y's} face had haunted {x}\"", "because his face had haunted her."),
        ("because \"{x} thought that {y} was right\"", "because she thought that Ben was right."),
        ("", "because she had a standing wish for it."),
    ] {
        let source = format!(
            "character Ada\n  pronouns she\ncharacter Ben\n  pronouns he\nexchange sorry(x, y)\n  when x is Ada\n  x prefers +1 {because}\n  \
             accepted\n    summary \"{{x}} made it up with {{y}}\""
        );
        let mut world = alone(&source);
        play(&mut world, 1);
        assert_eq!(world.explain(&Question::Event(1)).unwrap().text, format!("Ada made it up with Ben, {expected}"));
        assert_eq!(world.problems(), []);
        assert!(!world.explain(&Question::Not(Move::new("sorry", "Ada", "Ben"))).unwrap().text.contains('{'));
    }
}

#[test]
fn check_warns_of_a_truth_that_is_told_too_soon() {
    let told = "knowledge\nstatus ruined\n  news 0.8\n  told \"{x} {x.is} ruined\"\ncharacter Ada\ncharacter Ben\n3 turns ago\n  Ada tells Ben ruined(Ada)\n";
    assert_problem(
        &problems(&file(&format!("{told}at start\n  ruined(Ada)"))),
        "w.parlour:8",
        "move `ruined(Ada)` under a line `4 turns ago`",
    );
    assert_problem(&problems(&file(&format!("{told}  ruined(Ada)"))), "w.parlour:8", "told as a lie");
    assert_eq!(problems(&file(&format!("{told}4 turns ago\n  ruined(Ada)"))), []);
    assert_eq!(problems(&file(told)), [], "a lie may be meant");
}

#[test]
fn check_warns_of_an_opening_line_that_reads_the_truth() {
    let source = "knowledge\nlabel stole\n  summary \"{x} stole from {y}\"\n  unnoticed\n  news 1\ncharacter A\ncharacter B\n\
                  exchange bark(x, y)\n  accepted when stole(y, anyone)\n    x: \"Thief!\"\n";
    assert_problem(&problems(&file(source)), "w.parlour:9", "`x knows stole(y)`");
    assert_eq!(problems(&file(&source.replace("stole(y, anyone)", "x knows stole(y)"))), []);
    assert_eq!(problems(&file(&source.replace("x: \"Thief!\"", "y: \"It was me.\""))), []);
}

#[test]
fn lines_out_of_earshot_are_found() {
    let dinner = |condition| {
        format!(
            "{APART}status done\ntrigger \"dinner\"\n  when x is A, {condition}not done(x)\n  x to B: \"Pass the soup.\"\n  done(x)"
        )
    };
    assert_problem(&problems(&file(&dinner("not x hears B, "))), "w.parlour:15", "B cannot hear this line");
    assert_eq!(problems(&file(&dinner(""))), []);
    assert_says(&findings(&dinner("")), "in \"dinner\", A speaks to B, who is out of earshot");
    assert!(!findings(&dinner("").replace("hh..........hh", "hh")).contains("earshot"));
}

#[test]
fn check_warns_of_a_name_that_switches_a_layer_off() {
    let feeling = "character A\ncharacter B\nexchange hit(x, y)\n  accepted\n    bad for y 0.5\n";
    for (line, words) in [
        ("score liking", "switches off the relations layer"),
        ("trait openness", "switches off that part of everyone's personality"),
        ("exchange gossip(x, y)\n  accepted\nknowledge", "nobody will pass on any news"),
    ] {
        assert_problem(&problems(&file(&format!("{feeling}{line}"))), "w.parlour:6", words);
    }
    assert_eq!(problems(&file("score liking\ncharacter A")), [], "with no emotions, there is no layer to lose");
}

#[test]
fn a_rule_that_holds_people_back_or_is_reworded_has_counted() {
    let source = "trait shy, rude\ncharacter A is shy\ncharacter B\nnorm manners\n  forbids x to spit\nexchange spit(x, y)\n  x prefers +9\n  accepted\n\
                  exchange wave(x, y)\n  x prefers +2 because \"friendly\"\n  x avoids +9 when shy(x) because \"shy\"\n  \
                  x avoids +9 when rude(x) because \"rude\"\n  accepted";
    let mut world = alone(source);
    let mut tally = Tally::new(&world);
    for _ in 0..3 {
        let first = world.next_event();
        play(&mut world, 1);
        tally.count(&world, first);
    }
    world.reload(&file(&source.replace("friendly", "sociable").replace("\"shy\"", "\"timid\""))).unwrap();
    tally.take_edit(&world);
    let tally = serde_json::json!(tally);
    assert_eq!(tally["restraining"], serde_json::json!(["exchange/wave/rule/timid", "norm/manners"]));
    assert_eq!(tally["uses"]["exchange/wave/rule/sociable"], 3);
}

const NIGHT: &str = "world\n  a day lasts 8 minutes\n  1 step a second\nmap\n  \"hhh\"\n  \"h\" is home\nplace home for each household\n\
    trait rich\nstatus tired, dead\nlabel stabbed\ncharacter Ada is tired\ncharacter Ben\n\
    goal rest(x)\n  when tired(x)\n  plan\n    do doze\naction doze(x)\n  asleep\n  takes 9 days\n";

#[test]
fn sleep_does_not_hide_what_would_still_be_in_the_way() {
    let mut world =
        alone(&format!("{NIGHT}exchange beg(x, y)\n  when rich(y)\n  accepted\naction splurge(x)\n  when rich(x)\n"));
    play(&mut world, 5);
    assert_says(&world.why_not("beg", "Ada", "Ben").unwrap().text, "it needs `rich(Ben)`; and Ada is asleep");
    assert_says(&world.why_not("splurge", "Ada", "Ada").unwrap().text, "it needs `rich(Ada)`");
}

#[test]
fn a_trigger_whose_moment_would_pass_fires_without_its_sleepers_lines() {
    let mut world =
        alone(&format!("{NIGHT}trigger \"death\"\n  when stabbed(x, y) just now\n  y: \"Argh!\"\n  dead(y)\n"));
    play(&mut world, 5);
    world.execute(parlour::Command::Raise(parlour::Incident::new("stabbed", "Ben").target("Ada"))).unwrap();
    let events = play(&mut world, 2);
    assert!(world.holds("dead(Ada)").unwrap() && events.iter().all(|event| event.lines.is_empty()));
}

#[test]
fn a_sleeper_gives_nothing_away_through_a_worlds_own_aiml() {
    let bundle = file(NIGHT).with("a.aiml", crate::aiml::aiml(&[("WHERE IS THE GOLD", "Under the step.")]));
    let mut world = crate::load(&bundle, &Options::new());
    play(&mut world, 5);
    let reply = world.say("Ben", "Ada", "Where is the gold?").unwrap().pop().unwrap().lines.pop().unwrap().text;
    assert!(["Zzz.", "Mm. Five more minutes."].contains(&&*reply), "{reply}");
}

#[test]
fn the_health_report_names_a_goals_obstacle() {
    let found = findings(&format!("{NIGHT}goal laze(x)\n  x avoids 3\n  plan\n    wait 1 hour\n"));
    assert_says(&found, "nobody wants it: it comes to -3");
}

#[test]
fn a_need_is_not_its_own_cause() {
    let text = alone(&format!("{NIGHT}need hunger\n")).explain(&Question::Fact("hunger(Ben)".into())).unwrap().text;
    assert!(text.contains("rises by itself") && !text.contains("driven"), "{text}");
}

#[test]
fn a_mutual_fact_is_told_too_soon_whichever_way_round_it_is_written() {
    let source = "knowledge\nrelationship dating\n  news 1\n  told \"{x} {x.is} seeing {y}\"\ncharacter Ada\ncharacter Ben\ncharacter Cy\n\
                  2 turns ago\n  Ada tells Cy dating(Ada, Ben)\nat start\n  dating(Ben, Ada)\n";
    assert_problem(&problems(&file(source)), "w.parlour:9", "told as a lie");
}
