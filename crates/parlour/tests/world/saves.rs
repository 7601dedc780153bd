use parlour::{Bundle, Error, Fate, Migration, Options, Value, World, samples, tools};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::mutations::{damage, damaged, seeded};
use crate::{load, play};

const HEADER: usize = 28;

/// Whatever a later layer adds to a sample is covered here.
#[test]
fn every_sample_goes_on_from_a_save_exactly_as_it_would_have() {
    for (name, bundle) in samples::names().map(|name| (name, samples::bundle(name).unwrap())) {
        let mut straight = load(&bundle, &Options::new().seed(9));
        play(&mut straight, 100);
        let (mut resumed, migration) = World::restore(&bundle, &Options::new(), &straight.save()).unwrap();
        assert_eq!(migration.notes, [], "{name}");
        for _ in 0..10 {
            assert!(resumed.save() == straight.save(), "{name} saves differently at step {}", straight.now());
            assert_eq!(play(&mut resumed, 10), play(&mut straight, 10), "{name}");
        }
        assert_eq!((resumed.now(), resumed.hash()), (200, straight.hash()), "{name}");
    }
}

const FIRST: &str = r#"
trait kind, vain
status sad lasts 9 turns
score trust from 0 to 100, usually 50
label mean, rude
character Ann is kind
character Bo is vain
character Cy
at start
  trust(Ann, Bo) = 70, trust(Cy, Ann) = 10, trust(Bo, Cy) = 20
consider "spite"
  when kind(x)
  x wants trust(y, x) down: +2
exchange mock(x, y) to make trust(y, x) down
  accepted
    summary "{x} mocked {y}"
    x: "{retell mean(y, x) | nothing}."
    trust(y, x) += 40, sad(y)
    label mean
trigger "once"
  when sad(x)
  trust(x, Cy) -= 1
"#;

fn edited(edits: &[(&str, &str)]) -> Bundle {
    Bundle::new().with("w.parlour", edits.iter().fold(FIRST.to_owned(), |source, (from, to)| source.replace(from, to)))
}

/// Ann mocks Bo, which leaves Bo sad until step 9, trust(Bo, Ann) at 90 and trust(Bo, Cy) at 19. Then the author edits.
fn after(edits: &[(&str, &str)]) -> (World, Vec<(Fate, String)>) {
    let mut world = load(&edited(&[]), &Options::new());
    world.perform("mock", "Ann", "Bo").unwrap();
    let (restored, Migration { notes, .. }) = World::restore(&edited(edits), &Options::new(), &world.save()).unwrap();
    assert_eq!((world.reload(&edited(edits)).unwrap().notes, world.save()), (notes.clone(), restored.save()));
    (world, notes.into_iter().filter(|note| note.what != "outcome").map(|note| (note.fate, note.name)).collect())
}

fn noted(notes: &[(Fate, &str)]) -> Vec<(Fate, String)> {
    notes.iter().map(|(fate, name)| (*fate, name.to_string())).collect()
}

#[test]
fn reordering_and_reweighting_keep_the_game_and_its_recorded_reasons() {
    let cast = (
        "character Ann is kind\ncharacter Bo is vain\ncharacter Cy",
        "character Cy\ncharacter Bo is vain\ncharacter Ann is kind",
    );
    let (mut world, notes) = after(&[cast, ("kind, vain", "vain, kind"), ("+2", "+5"), ("+= 40", "+= 1")]);
    assert_eq!((world.hash(), notes), (after(&[]).0.hash(), vec![]));
    assert_eq!((world.why(1, 0).unwrap().desire.unwrap().total, world.volitions("Ann").unwrap()[0].weight), (2.0, 5.0));
    assert_eq!(world.perform("mock", "Bo", "Ann").unwrap()[0].lines[0].text, "You mocked me.");
    assert_eq!(world.fact("trust(Bo, Cy)"), Ok(Value::Number(19.0)), "the trigger does not fire again");
}

#[test]
fn declared_renames_carry_everything_over() {
    let renames = "renamed fact trust to hope\nrenamed fact hope to faith\nrenamed character Bo to Bob\n\
                   renamed exchange mock to tease\nrenamed trigger once to single\ntrait";
    let (mut world, notes) = after(&[
        ("trust", "faith"),
        ("Bo", "Bob"),
        ("mock(", "tease("),
        ("\"once\"", "\"single\""),
        ("trait", renames),
    ]);
    assert_eq!(notes, noted(&[(Fate::Renamed, "Bo"), (Fate::Renamed, "mock"), (Fate::Renamed, "trust")]));
    assert_eq!(world.perform("tease", "Bob", "Ann").unwrap()[0].lines[0].text, "You mocked me.");
    assert_eq!(world.holds("faith(Bob, Ann) = 90, faith(Bob, Cy) = 19, tease(Ann, Bob), sad(Bob)"), Ok(true));
}

#[test]
fn renaming_a_fact_and_a_character_does_not_change_the_story() {
    let tavern = samples::bundle("tavern").unwrap();
    let renames = Bundle::new().with("renames.parlour", "renamed fact trust to faith\nrenamed character Odo to Otto");
    let renamed =
        tavern.files().filter(|(name, _)| name.ends_with(".parlour")).fold(renames, |bundle, (name, bytes)| {
            bundle.with(name, String::from_utf8_lossy(bytes).replace("trust", "faith").replace("Odo", "Otto"))
        });
    let mut world = load(&tavern, &Options::new());
    play(&mut world, 60);
    let mut edited = world.fork();
    assert!(edited.reload(&renamed).unwrap().notes.iter().all(|note| note.fate == Fate::Renamed));
    assert_eq!(play(&mut edited, 100).len(), play(&mut world, 100).len());
    assert_eq!(edited.hash(), world.hash());
}

#[test]
fn a_rename_cannot_merge_two_people_of_a_save() {
    let (_, notes) = after(&[
        ("character Bo is vain", "renamed character Bo to Cy"),
        ("(Ann, Bo)", "(Ann, Cy)"),
        (", trust(Bo, Cy) = 20", ""),
    ]);
    assert!(notes.contains(&(Fate::Dropped, "Bo".to_owned())), "{notes:?}");
}

#[test]
fn what_is_added_starts_as_the_source_says() {
    let more = "trait brave\ncategory nasty: mean, rude\ncharacter Di is kind\ncharacter Cy is brave";
    let (world, notes) = after(&[("character Cy", more)]);
    assert!(
        ["Di", "brave", "nasty"].iter().all(|name| notes.contains(&(Fate::Defaulted, name.to_string()))),
        "{notes:?}"
    );
    assert_eq!(world.holds("kind(Di), brave(Cy), nasty(Ann, Bo) last turn, trust(Bo, Ann) = 90"), Ok(true));
}

#[test]
fn what_is_removed_is_dropped_and_the_past_still_reads() {
    let (mut world, notes) = after(&[
        ("character Bo is vain\n", ""),
        ("trust(Ann, Bo) = 70, ", ""),
        (", trust(Bo, Cy) = 20", ""),
        (", vain", ""),
        ("\"spite\"", "\"other\""),
    ]);
    assert_eq!(notes, noted(&[(Fate::Dropped, "Bo"), (Fate::Dropped, "vain")]));
    let why = world.why(1, 0).unwrap();
    assert_eq!((&*why.event.text, &*why.desire.unwrap().reasons[0].rule), ("Ann mocked Bo.", "spite"));
    assert!(play(&mut world, 9).iter().all(|event| event.target.as_deref() != Some("Bo")));
    world.reload(&edited(&[])).unwrap();
    assert_eq!(world.holds("vain(Bo), trust(Bo, Ann) = 50"), Ok(true), "written back in, Bo starts afresh");
}

#[test]
fn values_follow_the_source_only_where_play_has_not_touched_them() {
    let (world, notes) = after(&[("= 70", "= 75"), ("= 20", "= 30"), ("to 100", "to 80"), ("Bo is vain", "Bo")]);
    assert_eq!(world.holds("trust(Ann, Bo) = 75, trust(Bo, Cy) = 19, trust(Bo, Ann) = 80, not vain(Bo)"), Ok(true));
    assert_eq!(notes, noted(&[(Fate::Adjusted, "trust"), (Fate::Adjusted, "trust"), (Fate::Adjusted, "vain")]));
}

#[test]
fn a_faulty_edit_changes_nothing() {
    let (mut world, _) = after(&[]);
    let before = world.save();
    for edit in [("kind(x)", "knd(x)"), ("trait", "renamed fact trust to sad\ntrait"), ("character", "#")] {
        assert!(matches!(world.reload(&edited(&[edit])), Err(Error::Invalid(_))) && world.save() == before);
    }
}

fn tavern_save() -> (Bundle, Vec<u8>) {
    let bundle = samples::bundle("tavern").unwrap();
    let mut world = load(&bundle, &Options::new());
    play(&mut world, 12);
    (bundle, world.save())
}

fn resealed(body: &[u8], save: &[u8]) -> Vec<u8> {
    [&save[..16], &(body.len() as u64).to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), body].concat()
}

#[test]
fn a_bad_save_is_refused_with_its_cause() {
    let (bundle, save) = tavern_save();
    let cause = |bytes: &[u8]| World::restore(&bundle, &Options::new(), bytes).unwrap_err().to_string();
    for length in (1..save.len()).step_by(97) {
        assert!(cause(&save[..length]).contains("cut short"));
        let mut altered = save.clone();
        altered[HEADER.max(length)] ^= 4;
        assert!(cause(&altered).contains("altered"));
    }
    assert!(cause(&[&save[..], b"\n"].concat()).contains("altered"));
    assert!(cause(&[&save[..12], &[2], &save[13..]].concat()).contains("newer version"));
    let mut later_section = save[HEADER..].to_vec();
    // The body opens with the number of sections, the length of "game", that name, and its version.
    later_section[6] = 2;
    assert!(cause(&resealed(&later_section, &save)).contains("version 2 of a section `game`"));
    assert!([&b""[..], b"{\"step\": 1}"].iter().all(|other| cause(other).contains("not a Parlour save")));
    assert!(
        cause(&load(&samples::bundle("prom").unwrap(), &Options::new()).save())
            .contains("another world, \"A Night in Atlantis\"")
    );
    assert_eq!(tools::dump(&save).unwrap()["sections"]["game"]["now"], 12);
}

#[test]
fn a_layers_section_may_be_absent_and_none_may_come_twice() {
    let (bundle, save) = tavern_save();
    let all: Vec<(&str, u32, &[u8])> = postcard::from_bytes(&save[HEADER..]).unwrap();
    let open = |sections: &[_]| {
        World::restore(&bundle, &Options::new(), &resealed(&postcard::to_allocvec(sections).unwrap(), &save))
    };
    // The sixth holds beliefs, and the tavern has nothing in those after it that bears on play.
    assert_eq!(open(&all[..6]).unwrap().0.full_digest(), open(&all).unwrap().0.full_digest());
    let has_beliefs = |count: usize| !open(&all[..count]).unwrap().0.beliefs("Mara").unwrap().is_empty();
    assert!(has_beliefs(6) && !has_beliefs(5));
    assert!(open(&all[1..]).unwrap_err().to_string().contains("no section `game`"));
    assert!(open(&[&all[..], &all[..1]].concat()).unwrap_err().to_string().contains("`game` cannot be read"));
}

fn exercise(mut world: World, bundle: &Bundle) {
    (0..4).for_each(|_| drop(world.step()));
    world.events(1).for_each(|event| drop(world.why(event.id, 2).unwrap()));
    let (again, _) = World::restore(bundle, &Options::new().skip_invalid(true), &world.save()).unwrap();
    assert_eq!(again.hash(), world.hash());
}

proptest! {
    #![proptest_config(seeded())]

    /// The checksum is put right afterwards, so that the damage reaches the reader.
    #[test]
    fn a_damaged_save_is_refused_or_plays(changes in prop::collection::vec((any::<Index>(), prop_oneof![0_u8..8, any::<u8>()]), 1..4)) {
        let (bundle, save) = tavern_save();
        let mut body = save[HEADER..].to_vec();
        changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut body) = byte);
        match World::restore(&bundle, &Options::new(), &resealed(&body, &save)) {
            Ok((world, _)) => exercise(world, &bundle),
            Err(error) => prop_assert!(matches!(error, Error::Save(_))),
        }
    }

    /// The town's section is the last.
    #[test]
    fn a_damaged_town_is_refused_or_plays(changes in prop::collection::vec((any::<Index>(), prop_oneof![0_u8..8, any::<u8>()]), 1..3)) {
        let bundle = crate::mutations::town();
        let mut world = load(&bundle, &Options::new());
        play(&mut world, 20);
        let save = world.save();
        let mut body = save[HEADER..].to_vec();
        let town = body.windows(5).rposition(|bytes| bytes == b"\x04town").unwrap();
        changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut body[town..]) = byte);
        match World::restore(&bundle, &Options::new(), &resealed(&body, &save)) {
            Ok((world, _)) => exercise(world, &bundle),
            Err(error) => prop_assert!(matches!(error, Error::Save(_))),
        }
    }

    #[test]
    fn a_save_opens_in_any_edit_of_its_world(damages in prop::collection::vec((any::<Index>(), damage()), 1..12)) {
        let (bundle, save) = tavern_save();
        let bundle = damaged(&bundle, &damages);
        match World::restore(&bundle, &Options::new().skip_invalid(true), &save) {
            Ok((world, _)) => exercise(world, &bundle),
            Err(error) => prop_assert!(matches!(error, Error::Invalid(_)), "{error}"),
        }
    }
}
