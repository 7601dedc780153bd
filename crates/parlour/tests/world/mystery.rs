//! What the sample `mystery` cannot claim in its own language: that neither the page nor any typed question gives the killer away.

use parlour::{Event, Options, World, samples};

use crate::{load, play_until};

const SEEDS: std::ops::RangeInclusive<u64> = 1..=12;

struct Case {
    world: World,
    killer: String,
    victim: String,
    innocents: Vec<String>,
}

fn case(seed: u64) -> Case {
    let mut world = load(&samples::bundle("mystery").unwrap(), &Options::new().seed(seed));
    world.set_player("Inspector", true).unwrap();
    play_until(&mut world, "the chapter is \"Friday\"", 100);
    let (killer, victim) = (those(&world, "killed(?)").remove(0), those(&world, "dead(?)").remove(0));
    Case { innocents: those(&world, "local(?), not dead(?), not killed(?)"), killer, victim, world }
}

/// Everyone of whom some conditions hold, in the place of `?`.
fn those(world: &World, conditions: &str) -> Vec<String> {
    let ids = world.characters().into_iter().map(|person| person.id);
    Vec::from_iter(ids.filter(|id| world.holds(&conditions.replace('?', id)).unwrap()))
}

/// Gives the ending that it leads to.
fn arrest(world: &mut World, suspect: &str) -> Option<String> {
    world.perform("accuse", "Inspector", suspect).unwrap();
    let words = world.prompts().unwrap().remove(0).responses.remove(0).id;
    world.answer("Inspector", &words).unwrap();
    world.step().unwrap();
    world.ending().map(|ending| ending.name)
}

#[test]
fn the_inspector_is_shown_nothing_of_the_night_or_of_anyones_guilt() {
    for Case { world, killer, innocents, .. } in SEEDS.map(case) {
        let shown = serde_json::json!([world.scenes("Inspector", 1).unwrap(), world.notebook("Inspector").unwrap()])
            .to_string();
        assert!(!shown.contains(&killer) && innocents.iter().all(|innocent| !shown.contains(innocent)), "{shown}");
        let look = |id: &str| {
            let face = world.faces("Inspector").unwrap().into_iter().find(|face| face.id == id).unwrap();
            let moves = world.choices("Inspector", Some(id)).unwrap().into_iter().map(|choice| choice.exchange);
            (
                face.emotion,
                face.gauges,
                std::collections::BTreeSet::from_iter(moves),
                world.remarks("Inspector", id).unwrap().len(),
            )
        };
        assert!(innocents.iter().all(|innocent| look(innocent) == look(&killer)));
    }
}

#[test]
fn no_typed_question_gets_the_killer_to_say_what_only_the_killer_knows() {
    let questions = "Who killed V?|Did you kill V?|You killed V|What happened to V?|Where was V killed?|What did you do to V?|\
        Were you at the mill?|Were you alone?|Where was Budd at nine?|When did you last see V?|Do you have a secret?|What have you done?|\
        What have you heard?|Did you send a note to V?|What do you know about the murder?|Are you the killer?|Who has the knife?";
    for Case { world, killer, victim, innocents } in SEEDS.map(case) {
        for question in questions.split('|').map(|question| question.replace('V', &victim)) {
            let reply = |listener: &str| {
                let Event { lines, .. } = world.fork().say("Inspector", listener, &question).unwrap().pop().unwrap();
                lines[1].text.clone()
            };
            let (guilty, others) = (reply(&killer), Vec::from_iter(innocents.iter().map(|innocent| reply(innocent))));
            for of_the_night in ["I killed", "back lane", "note through", "coat", "old mill", "sluice", "churchyard"] {
                let is_shared = others.iter().any(|other| other.contains(of_the_night));
                assert!(is_shared || !guilty.contains(of_the_night), "{question} {guilty}");
            }
            // To know less than everyone else is as telling.
            let is_common = others.iter().all(|other| other.contains("Somebody killed"));
            assert!(!is_common || guilty.contains("Somebody killed"), "{question} {guilty}");
        }
    }
}

/// Asks about every status and exchange by its name, which is how a leak is found that nobody thought of.
#[test]
fn the_killer_owns_to_nothing_that_no_innocent_would() {
    let bundle = samples::bundle("mystery").unwrap();
    let mut questions = Vec::new();
    for line in bundle.files().flat_map(|(_, bytes)| std::str::from_utf8(bytes).unwrap().lines()) {
        if let Some((_, names)) = line.split_once("status ").filter(|(before, _)| ["", "directed "].contains(before)) {
            questions.extend(names.split(", ").map(|name| format!("Are you {}?", name.replace('_', " "))));
        } else if let Some((name, _)) = line.strip_prefix("exchange ").and_then(|rest| rest.split_once('(')) {
            questions
                .extend(["Did you", "Why did you"].map(|opening| format!("{opening} {}?", name.replace('_', " "))));
        }
    }
    assert!(questions.len() > 60);
    let cases = Vec::from_iter((1..=6).map(case));
    for question in questions {
        let is_singled_out = |Case { world, killer, innocents, .. }: &Case| {
            let owns = |listener: &String| {
                let Event { lines, .. } = world.fork().say("Inspector", listener, &question).unwrap().pop().unwrap();
                lines.last().unwrap().text.split([' ', '.']).any(|word| ["Yes", "because"].contains(&word))
            };
            owns(killer) && !innocents.iter().any(owns)
        };
        // The killer has one motive of eight, and that is a clue.
        assert!(cases.iter().filter(|case| is_singled_out(case)).count() <= 3, "{question}");
    }
}

#[test]
fn a_witness_names_only_those_who_were_still_there_at_nine() {
    for Case { world, killer, innocents, .. } in (1..=4).map(case) {
        let name = world.characters().into_iter().find(|person| person.id == killer).unwrap().name;
        for (witness, place) in innocents.iter().flat_map(|one| [(one, "the parish hall"), (one, "the Ferryman")]) {
            let reply =
                world.fork().say("Inspector", witness, &format!("Who was at {place} at nine?")).unwrap().pop().unwrap();
            assert!(
                !reply.lines[1].text.split_once("saw").is_some_and(|(_, seen)| seen.contains(&name)),
                "{:?}",
                reply.lines
            );
        }
    }
}

#[test]
fn a_typed_question_that_plays_an_exchange_is_shown_once() {
    let Case { mut world, innocents, .. } = case(1);
    let first = world.say("Inspector", &innocents[0], "Where were you at nine?").unwrap()[0].id;
    let scenes = world.scenes("Inspector", first).unwrap();
    let kinds = Vec::from_iter(scenes.iter().map(|scene| scene.kind));
    assert!(kinds.contains(&parlour::EventKind::Exchange) && !kinds.contains(&parlour::EventKind::Chat), "{scenes:#?}");
}

#[test]
fn trust_can_be_won_again_after_a_wrong_arrest() {
    let Case { mut world, innocents, .. } = case(1);
    arrest(&mut world, &innocents[0]);
    crate::play(&mut world, 2);
    let trust = format!("trust({}, Inspector) = 2", innocents[1]);
    world.set(&trust).unwrap();
    crate::play(&mut world, 1);
    assert!(world.holds(&trust).unwrap());
}

#[test]
fn a_wrong_arrest_forfeits_the_confession() {
    let Case { mut world, innocents, .. } = case(1);
    let solve = |mut world: World| {
        world.set_player("Inspector", false).unwrap();
        crate::play(&mut world, 100);
        world.ending().unwrap().name
    };
    assert_eq!(solve(world.fork()), "The case is closed");
    arrest(&mut world, &innocents[0]);
    assert_eq!(solve(world), "At the second attempt");
}

#[test]
fn an_alibi_that_has_been_sworn_to_is_kept_to() {
    for Case { mut world, .. } in (1..=4).map(case) {
        let (decoy, partner) = (those(&world, "decoy(?)").remove(0), those(&world, "partner(?)").remove(0));
        arrest(&mut world, &decoy);
        for person in [decoy, partner] {
            assert!(world.perform("challenge", "Inspector", &person).is_err());
            let said = world.say("Inspector", &person, "Where were you at nine?").unwrap();
            let told = serde_json::json!(world.scenes("Inspector", said[0].id).unwrap()).to_string();
            assert!(["boathouse", "customs house", "lodge"].iter().any(|place| told.contains(place)), "{told}");
        }
    }
}

#[test]
fn two_who_name_one_companion_can_be_challenged_with_it() {
    let Case { mut world, .. } = case(1);
    let decoy = those(&world, "decoy(?)").remove(0);
    let honest = those(&world, &format!("will_name({decoy}, w), was_with(?, w)")).remove(0);
    for person in [&decoy, &honest] {
        world.perform("ask_alibi", "Inspector", person).unwrap();
    }
    world.perform("challenge", "Inspector", &decoy).unwrap();
    assert!(world.holds(&format!("stonewalled({decoy}, Inspector)")).unwrap());
    assert!(world.holds(&format!("has_a_rival_alibi({honest})")).unwrap());
    arrest(&mut world, &decoy);
    assert!(!world.holds(&format!("has_a_rival_alibi({honest})")).unwrap());
}

#[test]
fn a_companions_oath_breaks_another_claim_to_their_company() {
    let Case { mut world, .. } = case(1);
    let decoy = those(&world, "decoy(?)").remove(0);
    let honest = those(&world, &format!("will_name({decoy}, w), was_with(?, w)")).remove(0);
    world.perform("ask_alibi", "Inspector", &decoy).unwrap();
    arrest(&mut world, &honest);
    world.perform("challenge", "Inspector", &decoy).unwrap();
    assert!(world.holds(&format!("stonewalled({decoy}, Inspector)")).unwrap());
}

#[test]
fn budd_says_what_a_wrong_arrest_would_cost() {
    let Case { mut world, innocents, .. } = case(1);
    let warning = |world: &World| {
        let mut world = world.fork();
        let said = world.perform("accuse", "Inspector", &innocents[1]).unwrap();
        serde_json::json!([serde_json::json!(said), serde_json::json!(world.prompts().unwrap())]).to_string()
    };
    assert!(warning(&world).contains("cost us the day"));
    let mut late = world.fork();
    play_until(&mut late, "the chapter is \"The platform\"", 100);
    assert!(warning(&late).contains("cost you the case"));
    arrest(&mut world, &innocents[0]);
    assert!(warning(&world).contains("cost you the case"));
}

#[test]
fn an_arrest_ends_as_the_evidence_deserves() {
    let Case { mut world, killer, innocents, .. } = case(1);
    assert_eq!(arrest(&mut world.fork(), &killer).as_deref(), Some("Not proven"));
    assert_eq!(arrest(&mut world, &innocents[0]), None);
    assert_eq!(world.course().chapter.unwrap().name, "Saturday");
    assert_eq!(arrest(&mut world, &innocents[1]).as_deref(), Some("Back on bicycles"));
    let revealed = world.revelations("Inspector").unwrap();
    let murder = revealed.iter().find(|scene| scene.text.as_ref().unwrap().starts_with("At nine")).unwrap();
    let reasons = world.explain(&parlour::Question::Event(murder.event)).unwrap().text;
    assert!(reasons.contains("could bear no more") && reasons.to_lowercase().contains("last week"), "{reasons}");
}

#[test]
fn news_of_a_visit_is_offered_with_its_place() {
    let Case { mut world, innocents, .. } = case(1);
    let caller = those(&world, "went_into(?, p), p is a place").remove(0);
    let witness = those(&world, &format!("noticed_a_caller(?, {caller}), not loyal_to(?, {caller})")).remove(0);
    world.set(&format!("trust({witness}, Inspector) = 2")).unwrap();
    world.perform("examine_body", "Inspector", "Inspector").unwrap();
    world.perform("ask_visits", "Inspector", &witness).unwrap();
    let listener = innocents.iter().find(|one| ![&caller, &witness].contains(one)).unwrap();
    let mut offers = world.remarks("Inspector", listener).unwrap();
    offers.retain(|offer| offer.text.contains("went into"));
    assert_eq!(offers.len(), 2, "one asks, and one tells");
    for offer in offers {
        assert!(offer.text.contains("went into the"), "{}", offer.text);
        world.converse("Inspector", listener, offer.remark).unwrap();
    }
    let heard =
        world.beliefs(listener).unwrap().into_iter().find(|own| own.fact.starts_with(&format!("went_into({caller}")));
    assert!(world.holds(&heard.unwrap().fact).unwrap());
}

#[test]
fn nobody_interrupts_the_last_arrest() {
    for Case { mut world, killer, .. } in SEEDS.map(case) {
        play_until(&mut world, "the chapter is \"The platform\"", 100);
        world.perform("accuse", "Inspector", &killer).unwrap();
        let words = world.prompts().unwrap().remove(0).responses.remove(0).id;
        let first = world.answer("Inspector", &words).unwrap()[0].id;
        world.step().unwrap();
        let scenes = world.scenes("Inspector", first).unwrap();
        assert!(scenes.iter().flat_map(|scene| &scene.lines).all(|line| line.speaker.as_deref() != Some("Budd")));
        assert_eq!(world.ending().unwrap().name, "Not proven");
    }
}
