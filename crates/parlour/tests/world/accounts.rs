use parlour::{EventKind, Move, Question, World};

use crate::knowledge::{rob, town};
use crate::life::lane;
use crate::{play, world};

const DANCE: &str = "directed status grudge\nat start\n  liking(Ann, Cy) = 0.9\n\
    5 turns ago\n  summary \"{Bo} outbid {Ed}\"\n  grudge(Ed, Bo)\n\
    exchange slander(x, y)\n  when grudge(x, z)\n  x prefers +2 when grudge(x, z) because \"{x} bore {z} a grudge\"\n  accepted\n    x tells y mocked(z, Cy)\n\
    exchange invite(x, y)\n  y resists +2 when liking(y, x) < 0 because \"{y} disliked {x}\"\n  accepted\n  rejected\n    summary \"{y} refused {x}\"\n\
    exchange hug(x, y)\n  x avoids +2 when liking(x, y) < 0 because \"{x} disliked {y}\"\n  accepted\n";

/// Ed lies to Di, who tells Ann, who refuses Bo.
fn refusal() -> (World, u64, u64) {
    let mut world = town(DANCE);
    let lie = world.perform("slander", "Ed", "Di").unwrap()[0].id;
    world.perform("gossip", "Di", "Ann").unwrap();
    let refusal = world.perform("invite", "Bo", "Ann").unwrap()[0].id;
    (world, lie, refusal)
}

#[test]
fn one_paragraph_goes_from_a_refusal_to_the_liar() {
    let (world, _, refusal) = refusal();
    let account = world.explain(&Question::Event(refusal)).unwrap();
    assert_eq!(
        account.text,
        "Ann refused Bo, because she disliked him, because she was angry with him. That was because Di told her that Bo \
         mocked Cy. Di had it from Ed. Ed was lying, because Ed bore Bo a grudge, because Bo outbid Ed."
    );
    let kinds: Vec<_> = account.events.iter().map(|&id| world.why(id, 0).unwrap().event.kind).collect();
    use EventKind::*;
    assert_eq!(kinds, [Exchange, Relation, Emotion, Told, Told, Backstory]);
    for question in [
        Question::Fact("liking(Ann, Bo)".into()),
        Question::Fact("Ann feels anger at Bo".into()),
        Question::Not(Move::new("hug", "Ann", "Bo")),
    ] {
        assert!(
            world.explain(&question).unwrap().text.ends_with("because Bo outbid Ed."),
            "{:?}",
            world.explain(&question)
        );
    }
}

#[test]
fn a_characters_own_account_keeps_to_what_they_know_and_would_admit() {
    let (mut world, lie, refusal) = refusal();
    let said = |world: &World, who, event| world.account(who, event).unwrap().text;
    assert_eq!(
        said(&world, "Ann", refusal),
        "I refused Bo, because I disliked him, because I was angry with him. That was because Di told me that Bo mocked Cy."
    );
    assert_eq!(said(&world, "Bo", refusal), "Ann refused me.");
    assert_eq!(
        [said(&world, "Cy", refusal), said(&world, "Ed", lie)],
        ["I know nothing about that.", "I don't know what you mean."]
    );
    let theft = rob(&mut world, &["Di"]);
    world.plant("stole(Bo, Cy)", "Ed", Some("Di")).unwrap();
    assert_eq!(
        ["Bo", "Cy", "Di", "Ed"].map(|who| said(&world, who, theft)),
        ["I don't know what you mean.", "I know nothing about that.", "Bo robbed Cy.", "Di told me that Bo robbed Cy."]
    );
}

#[test]
fn a_shared_secret_is_kept_by_both_and_a_fact_is_put_down_to_what_changed_it() {
    let mut world = town(
        "at start\n  dating(Bo, Ann), trust(Ann, Bo) = 90\nexchange walk(x, y)\n  \
         x prefers +5 when dating(y, x) because \"{x} was seeing {y}\"\n  x prefers +1 because \"{x} needed air\"\n  \
         accepted\n    summary \"{x} went out with {y}\"\n    trust(x, y) -= 5\n",
    );
    let walk = world.perform("walk", "Ann", "Bo").unwrap()[0].id;
    assert_eq!(world.account("Ann", walk).unwrap().text, "I went out with Bo, because I needed air.");
    assert_eq!(world.explain(&Question::Fact("trust(Ann, Bo)".into())).unwrap().events, [walk]);
}

#[test]
fn a_world_without_knowledge_is_explained_too() {
    let mut world = world(
        "consider \"getting even\" when mean(y, x)\n  x wants trust(y, x) down: +3\n\
         exchange snub(x, y) to make trust(y, x) down\n  accepted\n    summary \"{x} snubbed {y}\"\n\
         1 turn ago\n  summary \"the cake went missing\"\n  label mean(Bo, Ann)\n",
    );
    let event = world.step().unwrap()[0].id;
    assert_eq!(
        world.explain(&Question::Event(event)).unwrap().text,
        "Ann snubbed Bo. What weighed most with Ann: getting even. That was because the cake went missing."
    );
    assert_eq!(
        world.explain(&Question::Fact("sad(Di)".into())).unwrap().text,
        "`sad(Di)` is false, and nothing has ever set it."
    );
}

#[test]
fn a_goal_or_an_action_that_is_not_happening_says_what_stops_it() {
    let mut world = lane(
        "character Ada\ntrait rich\naction dig(x)\n  takes 1 hour\naction shop(x)\n  when rich(x)\n\
         goal toil(x)\n  priority 5\n  plan\n    do dig\ngoal idle(x)\n  plan\n    wait 1 turn\n",
    );
    play(&mut world, 3);
    assert_eq!(
        ["shop", "idle", "toil"].map(|name| world.why_not(name, "Ada", "Ada").unwrap().text),
        [
            "shop(Ada) is not possible: it needs `rich(Ada)`",
            "Ada is busy with toil, which idle(Ada) cannot interrupt",
            "toil(Ada) is under way"
        ]
    );
}

#[test]
fn an_exchange_that_the_host_played_is_explained_by_its_answer() {
    let mut world = world(
        "exchange beg(x, y)\n  x prefers +1 because \"{x} was hungry\"
  y welcomes +2 when kind(y) because \"{y} was soft\"\n  accepted\n    summary \"{y} fed {x}\"\n  rejected\n",
    );
    let event = world.perform("beg", "Bo", "Ann").unwrap()[0].id;
    assert_eq!(world.explain(&Question::Event(event)).unwrap().text, "Ann fed Bo, because she was soft.");
}
