//! What must hold of the city over whole days.

use std::collections::BTreeMap;

use parlour::{EventKind, Options, World, samples};

use crate::{load, play};

fn city(options: Options) -> World {
    load(&samples::bundle("uruk").unwrap(), &options)
}

fn assert_days(options: Options, days: usize) {
    let mut world = city(options);
    let (mut hours, mut unchanged) = (BTreeMap::<String, BTreeMap<String, usize>>::new(), BTreeMap::new());
    let (mut emptiest, mut kinds) = (usize::MAX, Vec::new());
    // A look every fifteen minutes.
    for _ in 0..96 * days {
        kinds.extend(play(&mut world, 50).into_iter().map(|event| event.kind));
        let (everyone, time) = (world.whereabouts().unwrap(), world.time().unwrap());
        assert!(world.holds("no z with hunger(z) = 1 or thirst(z) = 1").unwrap(), "day {}, {time}", time.day);
        emptiest = emptiest.min(everyone.iter().filter(|own| own.place.as_deref() != Some("temple")).count());
        for own in everyone {
            let last = unchanged.entry(own.id.clone()).or_insert((own.position, 0));
            *last = (own.position, if last.0 == own.position && own.action.is_none() { last.1 + 1 } else { 0 });
            assert!(last.1 <= 8, "{own:?} has stood for two hours on day {}, {time}", time.day);
            own.action
                .filter(|action| !action.starts_with("sleep"))
                .into_iter()
                .for_each(|action| *hours.entry(own.roles[0].clone()).or_default().entry(action).or_default() += 1);
        }
    }
    assert!(emptiest * 20 <= world.characters().len(), "{emptiest} stayed away from prayer");
    let most = |role: &str| hours[role].iter().max_by_key(|own| own.1).unwrap().0.as_str();
    assert_eq!(
        ["fisher", "potter", "spearmaker", "farmer", "priest"].map(most),
        ["cast_net", "throw_pot", "haft", "reap", "anoint"]
    );
    assert!([EventKind::Exchange, EventKind::Discussion, EventKind::Emotion].iter().all(|kind| kinds.contains(kind)));
}

#[test]
fn nobody_starves_or_stands_stuck_and_each_trade_has_its_own_day() {
    assert_days(Options::new().cast(80), 2);
}

#[test]
#[ignore = "slow tier"]
fn the_same_holds_of_the_whole_city_for_ten_days() {
    (1..=2).for_each(|seed| assert_days(Options::new().seed(seed), 10));
}

#[test]
fn a_larger_city_gets_more_map_and_a_save_of_it_goes_on_the_same() {
    let mut world = city(Options::new().cast(620));
    assert_eq!((world.map().unwrap().rows.len(), world.map().unwrap().rows[0].len()), (120, 192));
    play(&mut world, 250);
    let (mut copy, _) = World::restore(&samples::bundle("uruk").unwrap(), &Options::new(), &world.save()).unwrap();
    assert_eq!((play(&mut copy, 100), copy.hash()), (play(&mut world, 100), world.hash()));
}
