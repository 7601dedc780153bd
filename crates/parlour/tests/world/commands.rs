//! Random sequences of commands, sound and senseless.

use parlour::{Bundle, Command, Error, Incident, Move, Newcomer, Options, Recording, World, samples};
use proptest::prelude::*;
use proptest::sample::select;

use crate::load;

fn tavern() -> Bundle {
    samples::bundle("tavern").unwrap()
}

fn command() -> impl Strategy<Value = Command> {
    let who = || select(&["Mara", "Tom", "Ines", "Odo", "Wren", "Pia", "Quin"][..]).prop_map(str::to_owned);
    let made = || {
        (select(&["insult", "flirt", "comfort", "drink_alone", "dance"][..]), who(), who())
            .prop_map(|(name, a, b)| Move::new(name, a, b))
    };
    let about = move |forms: &'static [&'static str]| {
        (select(forms), who(), who()).prop_map(|(form, a, b)| form.replace("@1", &a).replace("@2", &b))
    };
    let effects = move || {
        about(&[
            "courting(@1, @2)",
            "not friends(@1, @2)",
            "tipsy(@1)",
            "trust(@1, @2) -= 30",
            "label mean(@1, @2)",
            "@1 has eel_pie",
            "(",
        ])
    };
    let extra = select(
        &["", "character Quin is vain", "relationship rivals lasts 4 turns\nat start\n  rivals(Tom, Odo)", "trait"][..],
    );
    prop_oneof![
        12 => Just(Command::Step {}),
        1 => Just(Command::Wait {}),
        3 => made().prop_map(Command::Perform),
        1 => made().prop_map(Command::Veto),
        2 => (who(), who(), who()).prop_map(|(a, b, c)| Command::Raise(Incident::new("mean", a).target(b).seen_by([c]))),
        2 => effects().prop_map(|effects| Command::Set { effects }),
        1 => effects().prop_map(|effects| Command::Pin { effects }),
        1 => about(&["tipsy(@1)", "courting(@1, @2)"]).prop_map(|fact| Command::Unpin { fact }),
        1 => (who(), any::<bool>()).prop_map(|(character, player)| Command::SetPlayer { character, player }),
        1 => (who(), any::<bool>()).prop_map(|(character, offstage)| Command::SetOffstage { character, offstage }),
        1 => who().prop_map(|id| Command::Add(Newcomer::new(id))),
        1 => who().prop_map(|character| Command::Remove { character }),
        1 => extra.prop_map(|source| Command::Reload { files: tavern().with("extra.parlour", source) }),
    ]
}

proptest! {
    #![proptest_config(crate::mutations::costly(8))]

    /// One game is played straight. Its twin runs on the other evaluator, and is saved and restored after every command.
    #[test]
    fn any_commands_give_one_game_that_saves_and_replays(seed in any::<u64>(), commands in prop::collection::vec(command(), 1..40)) {
        let (mut source, outward) = (tavern(), Options::new().seed(seed).outward(true));
        let (mut world, mut twin) = (load(&source, &Options::new().seed(seed)), load(&source, &outward));
        world.start_recording();
        for command in commands {
            let (before, answer) = (world.save(), world.execute(command.clone()));
            prop_assert_eq!(&answer, &twin.execute(command.clone()));
            prop_assert!(answer.is_ok() || world.save() == before, "a refusal changed the world");
            if let (Command::Reload { files }, Ok(_)) = (command, answer) {
                source = files;
            }
            twin = World::restore(&source, &outward, &twin.save()).unwrap().0;
            prop_assert_eq!(world.hash(), twin.hash());
        }
        let recording: Recording = serde_json::from_str(&serde_json::to_string(&world.recording()).unwrap()).unwrap();
        let mut again = load(&tavern(), &recording.options(Options::new()));
        prop_assert_eq!(again.replay(&recording, |_, _| {}), Ok(()));
        prop_assert!(again.save() == world.save());
    }
}

#[test]
fn a_replay_says_where_a_changed_world_parts_from_it() {
    let source = |amount: u32| crate::bundle(&format!("exchange greet(x, y)\n  accepted\n    trust(y, x) += {amount}"));
    let mut world = load(&source(1), &Options::new());
    world.start_recording();
    (0..3).for_each(|_| drop(world.wait().unwrap()));
    world.perform("greet", "Ann", "Bo").unwrap();
    let replayed =
        |bundle, seed| load(&bundle, &Options::new().seed(seed)).replay(&world.recording().unwrap(), |_, _| {});
    assert_eq!(
        replayed(source(2), 1),
        Err(Error::Replay("the game parts from the recording between steps 3 and 4".to_owned()))
    );
    assert!(replayed(source(1), 2).unwrap_err().to_string().contains("starts from another state"));
}
