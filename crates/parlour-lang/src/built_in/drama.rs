//! Gives a world the facts that its schemes and gatherings stand for, and whatever of the stock they need.

use std::collections::BTreeSet;

use parlour_model::{Domain, FactKind, Number, Reach, Script, Secret, Sort, Task, Terms, Truth, Upshot, World, stock};

/// How much a scheme is worth passing on, and how private it is, unless its author says.
const NEWS: Number = Number::from_thousandths(700);
const CONFIDENTIALITY: Number = Number::from_thousandths(300);

/// The names in the stock that a world has a use for.
pub(crate) fn needed(world: &World) -> BTreeSet<&'static str> {
    let (mut names, is_real_time) = (BTreeSet::new(), world.settings.clock.is_some());
    for stage in world.drama.scripts.iter().flat_map(Script::stages) {
        names.extend::<&[_]>(match stage.task {
            Task::Recruit { .. } => &[stock::RECRUIT, stock::INFORM],
            Task::FindOut(_) => &[stock::SOUND_OUT],
            Task::GetAlone(_) if !is_real_time => &[stock::TAKE_ASIDE],
            Task::Sides { .. } => &[stock::ASK_FOR_SUPPORT, stock::SIDED_WITH],
            _ => &[],
        });
    }
    for promise in world.scenes().into_iter().flat_map(|scene| &scene.promises) {
        names.extend::<&[_]>(match promise.terms {
            Terms::Pay => &[stock::PROMISED, stock::OWES, stock::REPAY, stock::REPAID, stock::DEFAULTED],
            _ => &[stock::PROMISED, stock::KEPT_WORD, stock::BROKE_WORD],
        });
    }
    if is_real_time && (names.contains(stock::PROMISED) || world.drama.scripts.iter().any(Script::is_scheme)) {
        names.insert(stock::LOOK_FOR);
    }
    names
}

fn declare(script: &Script, world: &mut World) {
    let label = |name| FactKind::new(name, Sort::Label, Reach::Directed);
    if !script.is_scheme() {
        return world.facts.push(FactKind { called: script.called.clone(), ..label(script.name.clone()) });
    }
    let reach = if script.roles.len() == 1 { Reach::Personal } else { Reach::Directed };
    world.facts.push(FactKind {
        called: script.called.clone(),
        // So that nobody goes on believing in it for ever.
        domain: Domain::Flag { usually: Truth::False, lasts: Some(script.deadline(world.calendar(), 0)) },
        ..FactKind::new(script.name.clone(), Sort::Status, reach)
    });
    world.facts.extend(Upshot::OF_SCHEMES.map(|upshot| label(upshot.label_of(&script.name))));

    let can_be_known = world.knowledge.is_some()
        || script.closings.iter().any(|closing| closing.finder.is_some())
        || script.stages().any(|stage| matches!(stage.task, Task::Recruit { .. }));
    if let Some(secret) = script.secret.clone().or(can_be_known.then(Secret::default)) {
        let or_usual = |stated, usual| if stated == Number::ZERO { usual } else { stated };
        world.mind.secrets.push(Secret {
            name: script.name.clone(),
            unnoticed: true,
            news: or_usual(secret.news, if world.knowledge.is_some() { NEWS } else { Number::ZERO }),
            confidentiality: or_usual(secret.confidentiality, CONFIDENTIALITY),
            ..secret
        });
    }
}

pub(super) fn add(world: &mut World, mut stock: World) {
    let (needed, scripts) = (needed(world), std::mem::take(&mut world.drama.scripts));
    for script in &scripts {
        declare(script, world);
    }
    world.drama.scripts = scripts;
    if needed.is_empty()
        && world.drama.scripts.is_empty()
        && world.drama.chapters.is_empty()
        && world.drama.director.is_none()
    {
        return;
    }
    stock.phrases.retain(|phrase| world.phrases.iter().all(|own| own.name.text != phrase.name.text));
    stock.facts.retain(|fact| {
        needed.contains(&*fact.name.text) && world.facts.iter().all(|own| own.name.text != fact.name.text)
    });
    stock.exchanges.retain(|new| {
        needed.contains(&*new.name.text) && world.exchanges.iter().all(|own| own.name.text != new.name.text)
    });
    stock.life.goals.retain(|new| {
        needed.contains(&*new.name.text) && world.life.goals.iter().all(|own| own.name.text != new.name.text)
    });
    world.phrases.append(&mut stock.phrases);
    world.facts.append(&mut stock.facts);
    world.exchanges.append(&mut stock.exchanges);
    world.life.goals.append(&mut stock.life.goals);
    // Those of a label that was left out go when the names are declared.
    world.mind.labels.append(&mut stock.mind.labels);
    if world.knowledge.is_some() {
        world.mind.secrets.append(&mut stock.mind.secrets);
    }
}
