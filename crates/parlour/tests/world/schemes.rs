//! Schemes: how they are taken up, their steps and setbacks, their helpers and their ends.

use parlour::{Bundle, Event, EventKind, Options, Question, World};

use crate::{assert_problem, bundle, load, play, play_until, problems};

const STAGE: &str = "world \"W\"\n  edition 0.2\n\
    5 turns ago\n  summary \"{Bo} trod on {Ann's} hat\"\n  label mean(Bo, Ann)\n\
    exchange beg(x, y)\n  only as a step\n  y resists +1 when hothead(y)\n  accepted\n  rejected\n\
    exchange jeer(x, y)\n  only as a step\n  seen by everyone\n  accepted\n    sad(y)\n";
const HEAD: &str = "scheme plot(x, y)\n  called \"get even with\"\n  only once\n  when mean(y, x)\n  \
    x prefers +1 when mean(y, x) because \"{x} was sore at {y}\"\n";

fn source(steps: &str, more: &str) -> Bundle {
    bundle(&format!("{STAGE}{HEAD}{steps}\n{more}"))
}

fn plotted(steps: &str, more: &str) -> World {
    load(&source(steps, more), &Options::new())
}

/// Each exchange by its name and its people, and each of the scheme's events by its outcome.
fn outline(events: &[Event]) -> Vec<String> {
    let part = |event: &Event| match event.kind {
        EventKind::Exchange => {
            Some(format!("{} {} {}", event.name.clone()?, event.actor.clone()?, event.target.clone()?))
        }
        EventKind::Scheme => Some(event.outcome.clone().unwrap_or("-".to_owned())),
        _ => None,
    };
    events.iter().filter_map(part).collect()
}

#[test]
fn steps_setbacks_and_ends_follow_as_written() {
    let refusing = "at start\n  hothead(Bo)";
    for (steps, more, expected) in [
        ("  beg(x, y)\n  jeer(x, y)", "", "-, beg Ann Bo, jeer Ann Bo, succeeded"),
        ("  beg(x, y)\n  jeer(x, y)", refusing, "-, beg Ann Bo, failed"),
        ("  beg(x, y)\n  if refused, jeer(x, y)", "", "-, beg Ann Bo, succeeded"),
        (
            "  beg(x, y)\n  if refused\n    wait 2 turns\n    jeer(x, y)",
            refusing,
            "-, beg Ann Bo, -, jeer Ann Bo, succeeded",
        ),
        ("  plan\n    beg(x, y)\n  plan\n    jeer(x, y)", refusing, "-, beg Ann Bo, -, jeer Ann Bo, succeeded"),
        ("  plan\n    beg(x, y)\n  plan\n    x prefers +1\n    jeer(x, y)", "", "-, jeer Ann Bo, succeeded"),
        ("  beg(x, y)\n  otherwise, give up\n  jeer(x, y)", refusing, "-, beg Ann Bo, failed"),
        ("  cast z when hothead(z)\n  jeer(z, y)", "", "-, failed"),
        ("  cast z if possible when hothead(z)\n  jeer(z, y)\n  beg(x, y)", "", "-, beg Ann Bo, succeeded"),
        ("  cast z, best by trust(x, z)\n  jeer(z, y)", "at start\n  trust(Ann, Di) = 70", "-, jeer Di Bo, succeeded"),
        (
            "  in turn, up to 5 z, best by trust(x, z) down\n    beg(x, z)",
            "at start\n  trust(Ann, Di) = 70",
            "-, beg Ann Cy, beg Ann Di, succeeded",
        ),
        ("  within 20 turns\n  wait until hothead(y)", "", "-, failed"),
        ("  jeer(x, y)\n  wait 50 turns\n  succeeds when sad(y)", "", "-, jeer Ann Bo, succeeded"),
        ("  jeer(x, y)\n  beg(x, y)\n  give up when sad(y)", "", "-, jeer Ann Bo, failed"),
        (
            "  jeer(x, y)\n  beg(x, y)",
            "trigger \"foiled\" when sad(y), plot(x, y)\n  not plot(x, y)",
            "-, jeer Ann Bo, failed",
        ),
        ("  get y alone\n  jeer(x, y)", "", "-, take_aside Ann Bo, jeer Ann Bo, succeeded"),
    ] {
        assert_eq!(outline(&play(&mut plotted(steps, more), 60)).join(", "), expected, "{steps}");
    }
}

#[test]
fn what_is_done_in_private_is_seen_by_nobody() {
    let witnesses = |steps| {
        let events = play(&mut plotted(steps, ""), 20);
        events.into_iter().find(|event| event.name.as_deref() == Some("jeer")).unwrap().witnesses
    };
    assert_eq!(witnesses("  jeer(x, y)"), ["Cy", "Di"]);
    assert!(witnesses("  get y alone\n  jeer(x, y)").is_empty());
}

#[test]
fn a_helper_agrees_refuses_or_betrays_by_whom_they_like() {
    for (likings, expected) in [
        ("liking(Cy, Ann) = 0.5", "-, recruit Ann Cy, jeer Cy Bo, succeeded"),
        ("liking(Cy, Bo) = 0.1", "-, recruit Ann Cy, failed"),
        ("liking(Cy, Bo) = 0.5", "-, recruit Ann Cy, -, inform Cy Bo, found out"),
    ] {
        let fallback = if expected.ends_with("out") { "\n  otherwise, wait 20 turns" } else { "" };
        let steps = format!("  recruit z when z is Cy{fallback}\n  jeer(z, y)");
        for layer in ["", "knowledge\n"] {
            let mut world = plotted(&steps, &format!("{layer}at start\n  {likings}"));
            assert_eq!(outline(&play(&mut world, 40)).join(", "), expected, "{likings} {layer}");
        }
    }
}

#[test]
fn word_of_a_scheme_has_its_source() {
    let mut world =
        plotted("  recruit z when z is Cy\n    z betrays x to Di when kind(x)\n  wait 30 turns", "knowledge");
    play_until(&mut world, "Di knows plot(Ann)", 20);
    let belief = world.beliefs("Di").unwrap().into_iter().find(|belief| belief.fact == "plot(Ann, Bo)").unwrap();
    assert_eq!(belief.source.as_deref(), Some("Cy"));
    assert!(world.holds("plot(Ann, Bo), not Bo knows plot(Ann)").unwrap());
}

#[test]
fn a_secret_is_found_out_by_asking_round() {
    let more = "knowledge\nlabel stole\n  news 0.01\n  blameworthy 0.5\n3 turns ago\n  label stole(Bo, Di)";
    let events = play(&mut plotted("  find out a secret of y\n  jeer(x, y)", more), 40);
    let outline = outline(&events);
    assert!(
        outline.contains(&"sound_out Ann Di".to_owned())
            && outline.ends_with(&["jeer Ann Bo".to_owned(), "succeeded".to_owned()]),
        "{outline:?}"
    );
}

#[test]
fn why_reaches_the_aim_and_the_old_hurt() {
    let mut world = plotted("  jeer(x, y)", "");
    let jeer = play(&mut world, 20).into_iter().find(|event| event.kind == EventKind::Exchange).unwrap();
    let account = world.explain(&Question::Event(jeer.id)).unwrap().text;
    assert!(
        ["was out to get even with Bo", "sore at", "trod on Ann's hat"].iter().all(|words| account.contains(words)),
        "{account}"
    );
    assert!(!world.account("Ann", jeer.id).unwrap().text.contains("get even"));
}

#[test]
fn why_not_says_what_a_scheme_lacks_or_waits_for() {
    let mut world = plotted("  wait until hothead(y)\n  jeer(x, y)", "");
    assert!(world.why_not("plot", "Cy", "Bo").unwrap().text.contains("it needs `mean(Bo, Cy)`"));
    assert!(world.why_not("jeer", "Ann", "Bo").unwrap().text.contains("only a step"));
    assert!(world.perform("jeer", "Ann", "Bo").is_err());
    play(&mut world, 8);
    assert!(world.why_not("plot", "Ann", "Bo").unwrap().text.contains("under way"));
    assert_eq!(world.plots()[0].text, "get even with Bo");
}

#[test]
fn a_player_is_given_a_scheme_and_makes_its_moves() {
    let mut world = plotted("  jeer(x, y)", "");
    world.set_player("Ann", true).unwrap();
    assert!(outline(&play(&mut world, 10)).is_empty());
    world.set("plot(Ann, Cy)").unwrap();
    assert_eq!(outline(&play(&mut world, 10)), ["-"]);
    assert_eq!(outline(&world.perform("jeer", "Ann", "Cy").unwrap()), ["jeer Ann Cy", "succeeded"]);
}

#[test]
fn a_players_reply_decides_a_step() {
    let ask = "exchange ask(x, y)\n  only as a step\n  y replies\n    \"Yes.\"\n    \"No.\"\n      as a refusal";
    for (answer, outcome) in [("Yes.", "succeeded"), ("No.", "failed"), ("silence", "failed")] {
        let mut world = plotted("  ask(x, y)", ask);
        world.set_player("Bo", true).unwrap();
        while world.prompts().unwrap().is_empty() {
            assert!(world.step().is_ok() && world.now() < 20);
        }
        assert_eq!(outline(&world.answer("Bo", answer).unwrap()).last().unwrap(), outcome);
    }
}

#[test]
fn a_scheme_ends_with_whomever_it_needs() {
    for (leaver, ends) in [("Ann", false), ("Bo", true)] {
        let mut world = plotted("  wait 30 turns", "");
        play(&mut world, 6);
        world.remove(leaver).unwrap();
        assert_eq!(outline(&play(&mut world, 2)) == ["failed"], ends);
        assert!(world.plots().is_empty());
    }
}

#[test]
fn an_edit_to_its_steps_begins_it_again() {
    let mut world = plotted("  wait 30 turns\n  jeer(x, y)", "");
    play(&mut world, 6);
    assert!(
        world
            .reload(&source("  beg(x, y)", ""))
            .unwrap()
            .notes
            .iter()
            .any(|note| format!("{note:?}").contains("begins again"))
    );
    assert_eq!(outline(&play(&mut world, 10)), ["-", "beg Ann Bo", "succeeded"]);
}

#[test]
fn the_director_delays_a_peak_and_says_so() {
    let director = "director\n  peaks: jeer\n  rests for 7 turns";
    let mut world = plotted("  jeer(x, y)\n  jeer(x, z) when z is Cy", director);
    play_until(&mut world, "jeer(Ann, Bo)", 20);
    let reasons = world.why_not("jeer", "Ann", "Cy").unwrap().desire.unwrap().reasons;
    assert!(reasons.iter().any(|reason| reason.rule.contains("director") && reason.weight == -20.0), "{reasons:?}");
    // Seven turns of rest, and then the turn in which it is played.
    assert_eq!(play_until(&mut world, "jeer(Ann, Cy)", 20), 8);
}

#[test]
fn the_director_favours_only_what_is_wanted() {
    let more = "director\n  peaks: beg\n  brings stories on after 1 turn, by 50";
    for (weight, desire) in [(2, 52.0), (0, 0.0)] {
        let mut world = plotted(&format!("  steps weigh {weight}\n  jeer(x, y)"), more);
        play_until(&mut world, "plot(Ann, Bo)", 10);
        world.wait().unwrap();
        assert_eq!(world.choices("Ann", Some("Bo")).unwrap()[0].desire, desire);
    }
}

#[test]
fn mistakes_in_a_scheme_have_their_lines() {
    let first = STAGE.lines().count() + HEAD.lines().count() + 1;
    for (steps, line, words) in [
        ("  jeeer(x, y)", 0, "did you mean `jeer`?"),
        ("  if refused, jeer(x, y)", 0, "no step before this"),
        ("  jeer(x, y)\n  jeer(x, z)", 1, "`z`"),
        ("  find out a secret of y", 0, "everyone knows everything"),
        ("  jeer(x)", 0, "takes two people"),
    ] {
        assert_problem(&problems(&source(steps, "")), &format!("own.parlour:{}", first + line), words);
    }
}

/// A game that is saved and restored at every step goes as one that never is.
pub fn assert_saves_change_nothing(source: &Bundle, seed: u64, steps: usize, every: usize) {
    let options = Options::new().seed(seed);
    let (mut straight, mut broken) = (load(source, &options), load(source, &options));
    for step in 0..steps {
        assert_eq!(straight.step().unwrap(), broken.step().unwrap(), "step {step} of seed {seed}");
        if step % every == 0 {
            broken = World::restore(source, &options, &broken.save()).unwrap().0;
        }
        assert_eq!(straight.hash(), broken.hash(), "step {step} of seed {seed}");
    }
}

#[test]
fn saves_change_no_scheme() {
    let steps = "  recruit z\n  otherwise, wait 3 turns\n  get y alone\n  beg(x, y)\n  if refused, jeer(z, y)\n  in turn, up to 2 w\n    beg(x, w)";
    let more = "knowledge\nat start\n  hothead(Bo), liking(Cy, Bo) = 0.1, liking(Di, Bo) = 0.6\ndirector\n  peaks: jeer\n  rests for 2 turns";
    for seed in 1..6 {
        assert_saves_change_nothing(&source(steps, more), seed, 25, 1);
    }
}

#[test]
fn a_scheme_has_the_right_end_when_someone_dies_leaves_or_gives_no_reply() {
    let stab = "exchange stab(x, y)\n  only as a step\n  accepted\n    dead(y)\n";
    let ask = "exchange ask(x, y)\n  only as a step\n  y replies\n    \"Yes.\" when sad(y)\n";
    for (steps, more, expected, words) in [
        ("  stab(x, y)", stab, "-, stab Ann Bo, succeeded", "managed to"),
        ("  stab(x, y)\n  jeer(x, y)", stab, "-, stab Ann Bo, failed", "Bo was no longer there"),
        ("  ask(x, y)", ask, "-, ask Ann Bo, failed", "Bo had refused"),
        (
            "  jeer(x, y)\n  wait 20 turns",
            "trigger \"t\" when jeer(x, y)\n  gone(x)",
            "-, jeer Ann Bo, failed",
            "Ann was no longer there",
        ),
        (
            "  cast z when z is Cy\n  stab(x, z)\n  get z alone",
            stab,
            "-, stab Ann Cy, failed",
            "Cy was no longer there",
        ),
    ] {
        let events = play(&mut plotted(steps, more), 12);
        assert_eq!(outline(&events).join(", "), expected, "{steps}");
        let end = events.iter().rfind(|event| event.kind == EventKind::Scheme).unwrap();
        assert!(end.text.contains(words), "{}", end.text);
    }
}

#[test]
fn why_not_names_what_a_scheme_waits_for() {
    for (steps, words) in [
        ("  wait 20 turns", "a `wait` to be over"),
        ("  wait 1 turn\n  wait until sad(y)", "the conditions of step 2"),
        ("  wait 1 turn\n  succeeds when sad(y)", "with no step left"),
    ] {
        let mut world = plotted(steps, "");
        play(&mut world, 8);
        let text = world.why_not("plot", "Ann", "Bo").unwrap().text;
        assert!(text.contains(words), "{text}");
    }
}
