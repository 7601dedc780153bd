//! A town of more than 1,024 people.

use std::collections::BTreeSet;

use parlour::{Bundle, Event, EventKind, Options, Question, World, samples};

use crate::{load, play};

fn uruk(options: Options) -> World {
    load(&samples::bundle("uruk").unwrap(), &options.cast(1100))
}

/// 1,200 people on open ground, at 60 steps a second. An hour is 600 steps.
fn plain(source: &str) -> World {
    let rows = format!("  \"{}ww\"\n", ".".repeat(30)).repeat(20);
    let city = format!(
        "world\n  a day lasts 4 minutes\n  60 steps a second\n  remember 3 acquaintances\n  remember 50 recent events\n\
         map\n  repeats for every 100 people\n{rows}  \"w\" is well\nplace well\nnames few: A, B\ntemplate folk\n  named from few\n\
         generate 1200 folk\n{source}"
    );
    load(&Bundle::new().with("city.parlour", city), &Options::new())
}

const ERRAND: &str =
    "action draw(x)\n  at well\n  takes 1 hour\ngoal fetch(x)\n  at most once in 1 day\n  plan\n    do draw\n";

fn of_kind(events: &[Event], kind: EventKind) -> Vec<&Event> {
    events.iter().filter(|own| own.kind == kind).collect()
}

#[test]
fn a_city_tells_one_story_on_any_number_of_threads_and_across_a_save() {
    let (mut one, mut three) =
        (uruk(Options::new().parameter("rate", 20)), uruk(Options::new().parameter("rate", 20).threads(3)));
    let events = play(&mut one, 900);
    assert!(events == play(&mut three, 900) && !of_kind(&events, EventKind::Told).is_empty());
    let (mut resumed, changes) =
        World::restore(&samples::bundle("uruk").unwrap(), &Options::new().parameter("rate", 20), &one.save()).unwrap();
    assert!(play(&mut one, 700) == play(&mut resumed, 700) && changes.notes.is_empty());
    assert!(one.hash() == resumed.hash() && one.save() == resumed.save());
    // Most of their causes are forgotten by now, which an explanation must take in its stride.
    for event in one.events(1).step_by(40) {
        assert!(!one.explain(&Question::Event(event.id)).unwrap().text.is_empty() && one.why(event.id, 4).is_ok());
    }
}

#[test]
fn steps_that_are_long_enough_to_share_among_threads_tell_the_same_story() {
    let [one, three] = [1, 3].map(|threads| play(&mut uruk(Options::new().parameter("rate", 1).threads(threads)), 60));
    assert!(one == three && of_kind(&one, EventKind::Exchange).len() > 300);
}

#[test]
fn a_rush_is_spread_over_steps_and_leaves_nobody_out() {
    let events = play(&mut plain(ERRAND), 3000);
    for kind in [EventKind::Goal, EventKind::Activity] {
        let own = of_kind(&events, kind);
        assert_eq!(own.iter().map(|own| &own.actor).collect::<BTreeSet<_>>().len(), 1200);
        // All 1,200 could go in 15 seconds, which are 900 steps.
        assert_eq!(own.chunk_by(|a, b| a.step == b.step).map(<[_]>::len).max(), Some(2));
    }
}

#[test]
fn an_action_that_everyone_hears_ends_its_steps_share() {
    let shouting = "label din\naction shout(x)\n  takes 1 minute\n  label din\n  heard within 20\ngoal holler(x)\n  plan\n    do shout\n";
    let events = play(&mut plain(shouting), 90);
    let shouts = of_kind(&events, EventKind::Activity);
    assert!(shouts.len() > 30 && shouts.is_sorted_by(|a, b| a.step < b.step));
}

#[test]
fn time_passes_as_fast_for_those_who_have_fewer_turns() {
    let mut world = plain("action rest(x)\n  takes 1 hour\n");
    let cast = world.characters();
    world.set_far(&[&cast[1].id], true).unwrap();
    cast[..2].iter().for_each(|own| drop(world.order(&own.id, "do rest").unwrap()));
    let events = play(&mut world, 800);
    let end =
        |at: usize| of_kind(&events, EventKind::Activity).iter().find(|own| own.concerns(&cast[at].id)).unwrap().step;
    // A turn stands for 15 steps, or for 120 far off, and the first comes at some time within that.
    assert!((585..600).contains(&end(0)) && (480..600).contains(&end(1)), "{} {}", end(0), end(1));
}

#[test]
fn people_keep_their_strongest_ties_and_their_pinned_ones() {
    let mut world = plain("character Ann\ncharacter Bo\nat start\n  liking(Ann, Bo) = 0.1\n");
    let cast: Vec<_> = world.characters().into_iter().skip(2).take(7).map(|own| format!("\"{}\"", own.id)).collect();
    let tie = |at: usize, value: f64| format!("liking({}, {}) = {value}", cast[0], cast[at]);
    let values = [0.1, -0.9, 0.2, 0.8, 0.3];
    (1..6).for_each(|at| drop(world.set(&tie(at, values[at - 1])).unwrap()));
    world.pin(&tie(6, 0.05)).unwrap();
    play(&mut world, 1800);
    let kept = [0.0, -0.9, 0.0, 0.8, 0.0, 0.05];
    assert!((1..7).all(|at| world.holds(&tie(at, kept[at - 1])).unwrap()));
}

#[test]
fn a_day_of_someone_important_is_kept_with_its_causes_and_across_a_save() {
    let (files, options) =
        (samples::bundle("uruk").unwrap(), Options::new().parameter("rate", 1).parameter("recall", 200));
    let mut world = uruk(options.clone());
    world.set_important(&["Ninsun"], true).unwrap();
    let events = play(&mut world, 300);
    let is_kept =
        |world: &World, id| world.events(id).next().is_some_and(|kept| kept == events[(id - events[0].id) as usize]);
    let by = |id: &'static str| events.iter().filter(move |event| event.actor.as_deref() == Some(id));
    assert!(by("Ninsun").count() > 10 && by("Ninsun").all(|event| is_kept(&world, event.id)));
    let is_anothers = |&id: &u64| id > events[0].id && !events[(id - events[0].id) as usize].concerns("Ninsun");
    assert!(by("Ninsun").flat_map(|event| &event.causes).filter(|id| is_anothers(id)).any(|&id| is_kept(&world, id)));
    assert!(by("Lugal").any(|event| !is_kept(&world, event.id)));

    let mut resumed = World::restore(&files, &options, &world.save()).unwrap().0;
    let mut later = play(&mut world, 60);
    assert!(later == play(&mut resumed, 60) && world.save() == resumed.save());
    let first = by("Ninsun").next().unwrap().id;
    resumed.set_important(&["Ninsun"], false).unwrap();
    play(&mut resumed, 60);
    assert!(!is_kept(&resumed, first));
    // A day is 1,200 steps. An event is kept for longer while it is the cause of a later event.
    later.extend(play(&mut world, 800));
    assert!(by("Ninsun").all(|event| is_kept(&world, event.id)));
    later.extend(play(&mut world, 400));
    let cited = BTreeSet::from_iter(events.iter().chain(&later).flat_map(|event| &event.causes));
    let barren =
        Vec::from_iter(by("Ninsun").filter(|event| event.kind == EventKind::Activity && !cited.contains(&event.id)));
    assert!(!barren.is_empty() && barren.iter().all(|event| !is_kept(&world, event.id)));
}

#[test]
fn a_crowded_town_forgets_faint_ties_only_under_the_current_edition() {
    for (edition, people, liking) in [("0.2", 129, 0.0), ("0.2", 128, 0.1), ("0.1", 129, 0.1)] {
        let source = format!(
            "world\n  edition {edition}\n  a day lasts 4 minutes\n  remember 1 acquaintances\n  remember 50 recent events\n\
             map\n  \"......ww\"\n  \"w\" is well\nplace well\nnames few: A, B\ntemplate folk\n  named from few\ngenerate {people} folk\n{ERRAND}"
        );
        let mut world = load(&Bundle::new().with("town.parlour", source), &Options::new());
        let [me, near, far] = [0, 1, 2].map(|at| format!("\"{}\"", world.characters()[at].id));
        world.set(&format!("liking({me}, {near}) = 0.9, liking({me}, {far}) = 0.1")).unwrap();
        play(&mut world, 130);
        assert!(
            world.holds(&format!("liking({me}, {near}) = 0.9, liking({me}, {far}) = {liking}")).unwrap(),
            "{edition} {people}"
        );
    }
}

#[test]
#[ignore = "slow tier"]
fn a_city_at_sixty_steps_a_second_has_the_day_of_a_town() {
    let mut world = uruk(Options::new().parameter("rate", 60));
    let (mut prayed, mut slept) = (BTreeSet::new(), 0);
    for _ in 0..48 {
        let events = play(&mut world, 1500);
        prayed.extend(events.into_iter().filter(|own| own.name.as_deref() == Some("pray")).map(|own| own.actor));
        assert!(world.holds("no z with hunger(z) = 1 or thirst(z) = 1").unwrap());
        slept = slept.max(world.whereabouts().unwrap().iter().filter(|own| own.asleep).count());
    }
    assert!(prayed.len() > 1000 && slept > 1000, "{} prayed, and {slept} slept", prayed.len());
}

#[test]
fn a_liking_in_a_city_lists_only_its_chief_deed_unless_someone_matters() {
    let deed = |name: &str, amount| {
        format!("exchange {name}(x, y)\n  accepted\n    summary \"{name}\"\n    trust(y, x) += {amount}\n")
    };
    let deeds = [deed("nod", 1), deed("rescue", 9), deed("wave", 2)].concat();
    let mut world = plain(&format!("score trust from 0 to 100\n{deeds}"));
    let people = Vec::from_iter(world.characters().into_iter().map(|person| person.id));
    world.set_important(&[&people[3]], true).unwrap();
    let mut listed = |actor: usize, target: usize| {
        for exchange in ["nod", "rescue", "wave"] {
            world.perform(exchange, &people[actor], &people[target]).unwrap();
        }
        let regard = world.regard(&people[target], &people[actor], Some("trust")).unwrap();
        Vec::from_iter(regard.shares.iter().map(|share| format!("{} {}", share.amount, share.text)))
    };
    assert_eq!(listed(0, 1), ["9 rescue", "3 other things"]);
    assert_eq!(listed(2, 3), ["9 rescue", "2 wave", "1 nod"]);
}
