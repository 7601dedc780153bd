//! Things, places, groups and guises in roles, and the particulars of deeds, through the front door.

use parlour::{Belief, Bundle, Incident, Nature, NewThing, Options, Question, Stretch, Value, World};
use proptest::prelude::*;

use crate::{assert_problem, assert_refused, load, play, problems};

const INN: &str = r#"
world "The inn"
  edition 0.2
knowledge
  people remember where they were for 40 turns
  minor things fade in 10 turns
  details drift 50%
place bar
place cellar
thing ring is gold
thing watch is gold
thing knife
guise hood
group guards
relationship married
label stole of loot
  summary "{x} stole {loot} from {y}"
  unnoticed
  news 0.9
  blameworthy 0.6
label killed with weapon at scene
  summary "{x} killed {y} with {weapon} in {scene}"
  news 0.3
  remembered for life by z when married(z, y)
character Ada
  belongs to guards
character Ben
character Cy
  owns ring, knife
character Di
  belongs to guards
character Eli
at start
  Ada is at bar, Ben is at bar, Cy is at cellar, Di is at bar, Eli is at cellar
"#;

fn files(more: &str) -> Bundle {
    Bundle::new().with("inn.parlour", INN).with("own.parlour", more)
}

fn inn(more: &str) -> World {
    load(&files(more), &Options::new())
}

fn theft(loot: &str) -> Incident {
    Incident::new("stole", "Ben").target("Cy").role("loot", loot)
}

fn beliefs_in(world: &World, id: &str, label: &str) -> Vec<Belief> {
    world.beliefs(id).unwrap().into_iter().filter(|own| own.fact.starts_with(label)).collect()
}

fn wait(world: &mut World, turns: usize) {
    for _ in 0..turns {
        world.wait().unwrap();
    }
}

#[test]
fn stealing_a_ring_and_then_a_knife_gives_two_beliefs() {
    let mut world = inn("");
    let event = world.raise(theft("ring").seen_by(["Ada"])).unwrap().remove(0);
    assert_eq!((&*event.roles["loot"], event.place.as_deref()), ("ring", Some("bar")));
    world.raise(theft("knife").place("cellar").seen_by(["Ada"])).unwrap();
    let held: Vec<_> =
        beliefs_in(&world, "Ada", "stole").into_iter().map(|own| (own.text.unwrap(), own.place.unwrap())).collect();
    assert_eq!(
        held,
        [("Ben stole ring from Cy".into(), "bar".into()), ("Ben stole knife from Cy".into(), "cellar".into())]
    );
    for (conditions, holds) in [
        ("stole(Ben) of knife", true),
        ("stole(Ben, Cy) of watch", false),
        ("stole(Ben) of t, t is something gold", true),
    ] {
        assert_eq!(world.holds(conditions).unwrap(), holds, "{conditions}");
    }
}

#[test]
fn a_deed_can_be_raised_in_the_past_with_a_cause() {
    let mut world = inn("");
    let cause = world.raise(theft("ring")).unwrap()[0].id;
    wait(&mut world, 9);
    let deed = Incident::new("killed", "Cy").target("Ben").role("weapon", "knife").cause(cause).when(4).seen_by(["Di"]);
    let event = world.raise(deed).unwrap().remove(0);
    // Cy was in the cellar then.
    assert_eq!((event.step, event.when, &*event.text), (9, Some(4), "Cy killed Ben with knife in cellar."));
    assert_eq!(world.why(event.id, 1).unwrap().because[0].event.id, cause);
    assert_eq!(beliefs_in(&world, "Di", "killed")[0].since, 4);
    assert!(world.holds("killed(Cy) within 5 turns").unwrap() && !world.holds("killed(Cy) within 3 turns").unwrap());
}

#[test]
fn a_wrong_request_is_refused_and_changes_nothing() {
    let mut world = inn("");
    for (words, incident) in [
        ("did you mean `ring`", theft("rign")),
        ("has no role `swag`", theft("ring").role("swag", "ring")),
        ("no place named `moon`", theft("ring").place("moon")),
        ("no guise named `Ada`", theft("ring").guise("Ada")),
        ("has not come yet", theft("ring").when(1)),
        ("before the start", theft("ring").when(i64::MIN)),
        ("there is no event 99", theft("ring").cause(99)),
        ("different places", Incident::new("killed", "Ben").role("scene", "bar").place("cellar")),
        ("only a character", Incident::new("stole", "guards").guise("hood")),
        ("no character named `ring`", Incident::new("stole", "ring")),
    ] {
        assert_refused(&mut world, words, |world| world.raise(incident));
    }
    assert_refused(&mut world, "never used again", |world| world.add_thing(NewThing::new("Ada", "ring")));
    assert_refused(&mut world, "themself", |world| world.ask("Ada", "Ada", "ring"));
    assert_refused(&mut world, "has not come yet", |world| world.ask_where("Ada", "Ben", "Ben", Some(5)));
    assert_refused(&mut world, "no group named `Ada`", |world| world.standing("Ben", "Ada"));
    assert_refused(&mut world, "in a condition of its own", |world| world.fact("stole(Ben) of ring"));
}

#[test]
fn a_mistake_in_the_source_is_named_at_its_line() {
    for (source, words) in [
        ("trigger \"it\" when stole(x) of rign\n  x joins guards", "no thing named `rign`"),
        ("trigger \"it\" when stole(x) of hood\n  x joins guards", "hood"),
        ("trigger \"it\" when x has t, x is at t\n  x joins guards", "`t`"),
        ("label hit with a by b for c on d", "3 particulars at most"),
        ("label hit within reach", "another meaning"),
    ] {
        assert_problem(&problems(&files(source)), "own.parlour:1", words);
    }
    assert_problem(
        &problems(&Bundle::new().with("old.parlour", "label stole of loot")),
        "old.parlour:1",
        "edition 0.2",
    );
}

#[test]
fn a_widow_remembers_for_life_and_a_bystander_does_not() {
    let mut world = inn("at start\n  married(Cy, Di)");
    for id in ["Ada", "Ben", "Di", "Eli"] {
        world.set_player(id, true).unwrap();
    }
    world.raise(Incident::new("killed", "Ben").target("Cy").effects("dead(Cy)").seen_by(["Ada", "Di"])).unwrap();
    // Nothing else is kept for more than 64 times the least span, which is 10 turns here.
    world.skip(Stretch::steps(1500)).unwrap();
    assert_eq!(["Di", "Ada"].map(|id| beliefs_in(&world, id, "killed").len()), [1, 0]);
    world.forget("Di", Some("Ben"), ..).unwrap();
    assert!(!world.holds("Di knows killed(Ben)").unwrap());
}

#[test]
fn people_recall_where_they_were_and_whom_they_saw_for_a_while() {
    let mut world = inn("");
    wait(&mut world, 5);
    world.set("Ben is at cellar").unwrap();
    wait(&mut world, 5);
    let stays = |world: &World, id: &str, about| -> Vec<_> {
        let recalled = world.recall(id, about, .., None).unwrap().into_iter();
        recalled.filter_map(|own| Some((own.belief.fact, own.belief.since, own.until?, own.saw.join(" ")))).collect()
    };
    assert_eq!(
        stays(&world, "Ben", None),
        [("was_at(Ben, bar)".into(), 0, 4, "Ada Di".into()), ("was_at(Ben, cellar)".into(), 5, 10, "Cy Eli".into())]
    );
    assert_eq!(stays(&world, "Ada", Some("Ben")), [("was_at(Ada, bar)".into(), 0, 4, "Ben Di".into())]);
    world.forget("Ben", None, 0..5).unwrap();
    assert_eq!((stays(&world, "Ben", None).len(), stays(&world, "Ada", Some("Ben")).len()), (1, 1));
    wait(&mut world, 35);
    assert!(stays(&world, "Ada", Some("Ben")).is_empty());
}

#[test]
fn a_denial_and_a_lie_about_one_particular_are_exposed_by_a_witness() {
    for lie in ["not stole(Ben, Cy)", "stole(Ben, Cy) of watch", "stole(Eli, Cy) of ring", "Ben was at cellar"] {
        let mut world = inn("");
        world.raise(theft("ring").seen_by(["Ada"])).unwrap();
        world.plant(lie, "Eli", Some("Ben")).unwrap();
        world.plant(lie, "Ada", Some("Ben")).unwrap();
        assert!(world.holds("lied(Ben), exposed(Ada, Ben)").unwrap(), "{lie}");
    }
}

#[test]
fn a_particular_drifts_to_its_like_and_is_disputed_when_the_accounts_meet() {
    let (mut loot, mut disputes) = (std::collections::BTreeSet::new(), 0);
    for seed in 1..=20 {
        let mut world =
            load(&files("character Fay\ncharacter Gus\ncharacter Hew\ncharacter Ida"), &Options::new().seed(seed));
        world.raise(theft("ring").seen_by(["Ada"])).unwrap();
        for event in play(&mut world, 40) {
            loot.extend(event.belief.and_then(|mut own| own.roles.remove("loot")));
            disputes += event.labels.iter().filter(|label| label.starts_with("disputed(")).count();
        }
    }
    // The knife has no quality in common with the ring.
    assert_eq!(Vec::from_iter(loot), ["ring", "watch"]);
    assert!(disputes > 0);
}

#[test]
fn a_thing_that_the_game_adds_is_owned_stolen_and_saved() {
    let mut world = inn("");
    world.add_thing(NewThing::new("signet", "ring").name("the signet").owner("Cy")).unwrap();
    let event = world.raise(theft("signet").effects("Ben takes signet from Cy").seen_by(["Ada"])).unwrap().remove(0);
    assert_eq!(event.text, "Ben stole the signet from Cy.");
    let mut world = World::restore(&files(""), &Options::new(), &world.save()).unwrap().0;
    let signet = world.entities().into_iter().find(|own| own.id == "signet").unwrap();
    assert_eq!((signet.nature, signet.people, signet.owners), (Nature::Thing, vec!["Ben".into()], vec!["Cy".into()]));
    assert!(world.holds("Ben has t, t is something gold, Cy owns t").unwrap());
    world.set("gone(signet)").unwrap();
    assert!(!world.holds("Ben has t").unwrap());
    assert_eq!(beliefs_in(&world, "Ada", "stole")[0].text.as_deref(), Some("Ben stole the signet from Cy"));
}

#[test]
fn a_standing_is_the_mean_of_the_members_liking_and_can_be_explained() {
    let mut world = inn("");
    world.set("liking(Ada, Ben) = -0.6, liking(Di, Ben) = 0.2, liking(Eli, Ben) = -0.8").unwrap();
    assert_eq!(world.fact("liking(guards, Ben)").unwrap(), Value::Number(-0.2));
    world.set("Eli joins guards, Di leaves guards").unwrap();
    let standing = world.standing("Ben", "guards").unwrap();
    assert_eq!((standing.value, standing.members), (-0.7, 2));
    let account = world.explain(&Question::Fact("liking(guards, Ben)".into())).unwrap().text;
    assert!(account.contains("`liking(Eli, Ben)` is -0.8"), "{account}");
}

#[test]
fn an_opinion_group_is_a_group() {
    let mut world = inn(
        "scale taste: against, neutral, keen\ntopic bridge\nat start\n  attitude of Ada on bridge = 0.9, opinion of Ada on bridge = 0.9",
    );
    play(&mut world, 2);
    let mut groups = world.entities().into_iter().filter(|own| own.nature == Nature::Group && own.id != "guards");
    let camp = groups.find(|own| own.people.contains(&"Ada".to_owned())).unwrap();
    world.set("liking(Ada, Eli) = 0.5").unwrap();
    let standing = world.standing("Eli", &camp.id).unwrap();
    assert_eq!(standing.value * f64::from(standing.members), 0.5);
    world.raise(Incident::new("stole", &camp.id).target("Cy").seen_by(["Cy"])).unwrap();
    assert!(world.relation("Cy", &camp.id).unwrap().liking < 0.0);
}

#[test]
fn the_requests_in_the_manual_are_answered() {
    for (page, count) in
        [(include_str!("../../../../docs/things.md"), 5), (include_str!("../../../../docs/deeds.md"), 6)]
    {
        let blocks = page.split("```parlour\n").skip(1).filter_map(|rest| rest.split("```").next());
        let mut world = load(&Bundle::new().with("page.parlour", blocks.collect::<String>()), &Options::new());
        let requests: Vec<_> = page.split('`').filter(|text| text.starts_with("{\"")).collect();
        assert_eq!(requests.len(), count);
        for request in requests {
            assert!(world.request(request).starts_with("{\"ok\":"), "{request}");
        }
    }
}

const PARTIES: [&str; 7] = ["Ada", "Ben", "Cy", "Di", "Eli", "guards", "hood"];
const SUBJECTS: [&str; 6] = ["ring", "knife", "made", "bar", "hood", "Ben"];

/// A request of any of the new kinds, which may well be refused.
fn request() -> impl Strategy<Value = String> {
    let party = || prop::sample::select(&PARTIES[..]);
    (0..16, party(), party(), party(), prop::sample::select(&SUBJECTS[..]), -3..12_i64).prop_map(
        |(kind, x, y, z, it, step)| {
            let raise = format!(
                r#""command": "raise", "label": "stole", "actor": "{x}", "target": "{y}", "roles": {{"loot": "{it}"}}"#
            );
            let set = |effects: String| format!(r#""command": "set", "effects": "{effects}""#);
            let plant =
                |fact: String| format!(r#""command": "plant", "fact": "{fact}", "hearer": "{y}", "teller": "{z}""#);
            let body = match kind {
                0 => format!(r#"{raise}, "witnesses": ["{z}"], "when": {step}"#),
                1 => format!(r#"{raise}, "witnesses": ["{z}"], "guise": "hood""#),
                2 => format!(r#"{raise}, "glimpsed_by": ["{z}"], "effects": "{x} takes {it} from {y}""#),
                3 => format!(r#""command": "ask", "asker": "{x}", "asked": "{y}", "about": "{it}""#),
                4 => format!(r#""command": "ask_where", "asker": "{x}", "asked": "{y}", "who": "{z}", "when": {step}"#),
                5 => format!(r#""command": "forget", "character": "{x}", "about": "{it}", "from": {step}"#),
                6 => format!(r#""command": "add_thing", "id": "made", "like": "{it}", "owner": "{x}""#),
                7 => set(format!("{x} is disguised as hood, {y} is at cellar")),
                8 => set(format!("not {x} is disguised as hood, {y} joins guards")),
                9 => set([format!("gone({it})"), format!("dead({x})"), format!("{it} is at bar")]
                    [step.rem_euclid(3) as usize]
                    .clone()),
                10 => plant(format!("stole({x}, Cy) of {it}")),
                11 => plant(
                    [format!("{x} was at bar"), format!("wore({x}, hood)"), format!("not stole({x}, Cy)")]
                        [step.rem_euclid(3) as usize]
                        .clone(),
                ),
                12 if step == 0 => format!(r#""command": "remove", "character": "{x}""#),
                _ => r#""command": "step""#.to_owned(),
            };
            format!("{{{body}}}")
        },
    )
}

proptest! {
    #![proptest_config(crate::mutations::seeded())]

    #[test]
    fn any_game_can_be_explained_and_goes_on_the_same_after_a_save(before in prop::collection::vec(request(), 0..40), after in prop::collection::vec(request(), 0..15)) {
        let mut world = inn("");
        for request in &before {
            let (save, answer) = (world.save(), world.request(request));
            prop_assert!(answer.starts_with("{\"ok\"") || world.save() == save, "{request}: {answer}");
        }
        let (mut restored, migration) = World::restore(&files(""), &Options::new(), &world.save()).unwrap();
        prop_assert!(migration.notes.is_empty(), "{:?}", migration.notes);
        prop_assert_eq!(world.full_digest(), restored.full_digest());
        for request in &after {
            prop_assert_eq!(world.request(request), restored.request(request));
        }
        for event in world.events(1) {
            prop_assert!(!world.explain(&Question::Event(event.id)).unwrap().text.is_empty());
        }
        for id in world.characters().iter().map(|own| &own.id) {
            prop_assert_eq!(world.recall(id, None, .., Some(id)).unwrap(), restored.recall(id, None, .., Some(id)).unwrap());
            prop_assert_eq!(world.regard("guards", id, None).unwrap(), restored.regard("guards", id, None).unwrap());
        }
    }
}

#[test]
fn a_group_or_a_guise_can_fill_any_prepared_role() {
    let world = load(&parlour::samples::bundle("village").unwrap(), &Options::new());
    let [hob, sack, regulars] = ["Hob", "sack", "regulars"].map(|id| world.person_handle(id).unwrap());
    for conditions in [
        "x is near y",
        "x sees y within 3",
        "kin(x, y)",
        "x feels anger at y",
        "x can confide in y",
        "x is at inn, y has watch",
    ] {
        let prepared = world.prepare(conditions).unwrap();
        for pair in [[hob, sack], [regulars, hob], [sack, regulars]] {
            assert!(!world.test(&prepared, &pair).unwrap(), "{conditions}");
        }
    }
    assert_refused(&mut world.fork(), "no character", |world| world.move_people(&[sack], &[(1.0, 3.0)]));
}

const MUGGINGS: &str = "directed status grudge\nlabel hit\n  news 0.9\n\
    exchange mug(x, y)\n  accepted\n    label hit(x, y) as hood\n    liking(x, y) -= 0.6\n    grudge(y, x)\n\
    exchange jostle(x, y)\n  accepted\n    label hit\n    liking(y, x) -= 0.5\n    glimpsed by y\n\
    exchange wary(x, y)\n  when liking(y, x) < -0.4\n  accepted\n\
    exchange hail(x, y)\n  when y is Ben\n  accepted\n";

#[test]
fn nothing_of_a_deed_sticks_to_a_doer_who_was_not_known() {
    let mut world = inn(MUGGINGS);
    world.perform("mug", "Ben", "Ada").unwrap();
    world.perform("jostle", "Ben", "Di").unwrap();
    assert!(world.holds("grudge(Ada, hood), not grudge(Ada, Ben), liking(Di, Ben) = 0").unwrap());
    assert!(world.choices("Ada", Some("Ben")).unwrap().iter().all(|own| own.exchange != "wary"));
}

#[test]
fn whoever_is_in_a_hood_is_all_the_same_to_those_whom_it_fools() {
    let [one, other] = [["Ben", "Di"], ["Di", "Ben"]].map(|[wearer, absent]| {
        let mut world = inn(MUGGINGS);
        world.set(&format!("{wearer} is disguised as hood, {absent} is at cellar")).unwrap();
        wait(&mut world, 2);
        let moves: Vec<_> = world.choices("Ada", Some(wearer)).unwrap().into_iter().map(|own| own.exchange).collect();
        world.ask_where("Ada", wearer, wearer, Some(1)).unwrap();
        world.plant("Ben was at bar 1 turn ago", "Ada", Some("Cy")).unwrap();
        (moves, world.beliefs("Ada").unwrap().into_iter().map(|own| (own.fact, own.believed)).collect::<Vec<_>>())
    });
    assert_eq!(one, other);
}

#[test]
fn a_claim_that_lacks_a_part_is_still_a_sentence() {
    let mut world = inn("");
    world.raise(Incident::new("stole", "Ben").target("Cy").glimpsed_by(["Ada"])).unwrap();
    world.plant("not stole(Eli)", "Ada", None).unwrap();
    let texts: Vec<_> = beliefs_in(&world, "Ada", "stole").into_iter().filter_map(|own| own.text).collect();
    assert_eq!(texts, ["somebody stole something from Cy", "it is not true that Eli stole something from somebody"]);
}

#[test]
fn a_save_outlasts_renamed_entities_and_reordered_particulars() {
    let before = "label hit with tool over prize\n  summary \"{x} hit {y} with {tool} over {prize}\"\n  news 1\nguise mask\ngroup choir";
    let mut world = inn(before);
    let deed = Incident::new("hit", "Ben").target("Cy").role("tool", "knife").role("prize", "ring");
    world.raise(deed.guise("mask").effects("Eli joins choir")).unwrap();
    let after =
        before.replace("with tool over prize", "over prize with tool").replace("mask", "veil").replace("choir", "band");
    let migration =
        world.reload(&files(&(after + "\nrenamed guise mask to veil\nrenamed group choir to band"))).unwrap();
    assert!(migration.notes.iter().all(|note| note.fate == parlour::Fate::Renamed), "{:?}", migration.notes);
    assert_eq!(beliefs_in(&world, "Cy", "hit")[0].text.as_deref(), Some("veil hit Cy with knife over ring"));
    assert!(world.holds("hit(Ben, Cy) with knife over ring as veil, Eli belongs to band").unwrap());
}

#[test]
fn a_thing_that_is_gone_stays_gone_and_a_released_world_keeps_its_words() {
    let mut world = inn("");
    world.set("gone(ring)").unwrap();
    world.set("Ben has ring").unwrap();
    assert_eq!(world.fact("Ben has ring").unwrap(), Value::Flag(false));
    for word in ["makes", "gives", "takes", "joins", "leaves", "owns", "learns", "asks"] {
        let source = format!("status {word}\nexchange stop(x)\n  accepted\n    not {word}(x)");
        assert!(World::load(&crate::bundle(&source), &Options::new()).is_ok(), "{word}");
    }
}
