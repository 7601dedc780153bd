//! Replays a game that Ensemble recorded. It works below the front door, to see trigger effects that change nothing.

use std::collections::BTreeMap;

use parlour::Bundle;
use parlour_core::{CharacterId, Key, KindId, Value as Stored, Viewpoint};
use parlour_model::{Effect, Fact, Name, Number, Operation, Reach, Span, Who};
use parlour_rules::{Scope, Strategy};
use parlour_sim::{Program, Simulation, Start};
use serde_json::Value;

fn name(text: &Value) -> Name {
    Name::new(text.as_str().unwrap(), Span::NOWHERE)
}

/// A type that several categories have is imported with its category in front.
fn kind(program: &Program, category: &Value, own: &Value) -> KindId {
    let full = Name::new(format!("{}: {}", name(category).text, name(own).text), Span::NOWHERE);
    program.vocabulary.fact(&full).or_else(|_| program.vocabulary.fact(&name(own))).unwrap()
}

fn effect(game: &Simulation, predicate: &Value) -> Effect {
    let program = game.program();
    let kind = &program.vocabulary.kind(kind(program, &predicate["category"], &predicate["type"])).declared;
    // An effect with no person writes to the only fact that fits (quirk 5), which needs a cast of one.
    let first = predicate.get("first").map_or_else(|| program.model.characters[0].name.clone(), name);
    let second = predicate.get("second").filter(|_| kind.reach != Reach::Personal).map(name);
    let operation = match (predicate["value"].as_f64().and_then(Number::nearest), predicate["operator"].as_str()) {
        (Some(amount), Some("+")) => Operation::Add(amount),
        (Some(amount), Some("-")) => Operation::Add(-amount),
        (Some(value), _) => Operation::Set(value),
        (None, _) if predicate["value"] == false => Operation::End,
        (None, _) => Operation::START,
    };
    let people = std::iter::once(first).chain(second).map(Who::Character).collect();
    Effect::new(Fact::new(kind.name.clone(), people), operation, Span::NOWHERE)
}

fn write(game: &Simulation, predicate: &Value) -> (Key, Operation) {
    let effect = effect(game, predicate);
    let slot = Scope::new(&game.program().vocabulary).slot(&effect.fact).unwrap();
    (slot.key(&parlour_rules::Binding::EMPTY), effect.operation)
}

fn assert_volitions(game: &Simulation, expected: &Value) {
    let program = game.program();
    let person = |id| program.vocabulary.character(&name(id)).unwrap();
    let wanted = expected.as_array().unwrap().iter().map(|row| {
        let kind = kind(program, &row[2], &row[3]);
        ((person(&row[0]), person(&row[1]), kind, row[4] == true), row[5].as_f64().unwrap())
    });
    let found = game.view().cast().flat_map(|from| game.decider().volitions(from).unwrap()).map(|volition| {
        let intent = program.intents[volition.intent];
        ((volition.from, volition.to, intent.kind, intent.up), volition.weight.to_f64())
    });
    assert_eq!(found.collect::<BTreeMap<_, _>>(), wanted.collect(), "volitions at step {}", game.view().now());
}

fn assert_state(game: &Simulation, expected: &Value) {
    let (facts, mut listed) = (game.view().facts(), Vec::new());
    let in_cast = |id: &Value| id.is_null() || game.program().vocabulary.character(&name(id)).is_ok();
    for fact in expected.as_array().unwrap().iter().filter(|fact| in_cast(&fact["first"]) && in_cast(&fact["second"])) {
        let (key, operation) = write(game, fact);
        let declared = &game.program().vocabulary.kind(key.kind).declared;
        if declared.reach != Reach::Personal && key.second == CharacterId::NOBODY {
            // Ensemble stores a directed fact that names nobody second (quirk 5), though no rule can read it.
            continue;
        }
        let value = match operation {
            Operation::Set(number) => Stored(number),
            Operation::End => Stored::FALSE,
            _ => Stored::TRUE,
        };
        assert_eq!(facts.value(key), value, "{fact} at step {}", game.view().now());
        if operation == Operation::START {
            let left = facts.cell(key).and_then(|cell| cell.expires()).map(|step| step - game.view().now());
            assert_eq!(left, fact["duration"].as_i64(), "the turns left of {fact}");
        }
        listed.push(key);
    }
    for (key, _) in facts.cells().filter(|(key, _)| !listed.contains(key) && key.second != CharacterId::FROM_ANYONE) {
        assert_eq!(
            facts.value(key),
            facts.kind(key.kind).usually,
            "Ensemble has no {key:?} at step {}",
            game.view().now()
        );
    }
}

pub fn replay(form: &Bundle, turns: &Value) {
    let world = parlour_lang::load(&form.files().collect::<Vec<_>>(), None, &[]).world;

    for strategy in [Strategy::Automatic, Strategy::Outward] {
        let mut game =
            Simulation::new(world.clone(), Start { seed: 1, cast: None, strategy }, &mut Vec::new()).unwrap();
        for turn in turns.as_array().unwrap() {
            assert_volitions(&game, &turn["volitions"]);
            let effects: Vec<_> = turn["effects"].as_array().unwrap().iter().map(|each| effect(&game, each)).collect();
            game.change(&effects, false).unwrap();
            let mut fired = Vec::new();
            for firing in game.perform(None).unwrap() {
                let writes = &game.program().scenes[game.program().triggers[firing.trigger].scene].writes;
                fired.extend(writes.iter().map(|write| (write.slot.key(&firing.binding), write.operation)));
            }
            let recorded: Vec<_> =
                turn["trigger_effects"].as_array().unwrap().iter().map(|each| write(&game, each)).collect();
            assert_eq!(fired, recorded, "trigger effects before step {}", game.view().now());
            assert_state(&game, &turn["state"]);
        }
    }
}
