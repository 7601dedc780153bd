//! Checks a sweep against the world that it is to run.

use parlour_model::{
    Census, Claim, Comparison, Condition, Counted, Layer, Name, Observations, Problem, Quantity, Setting, Sweep, World,
};

use super::names::unknown;
use super::scenarios::between_turns;
use super::{Fragment, Names, check_fragment};
use crate::parse::unknown_parameter;
use crate::print;

/// The parameters that a sweep names and the world lacks.
pub fn check_settings(sweep: &Sweep, world: &World) -> Vec<Problem> {
    let varied = sweep.axes.iter().flat_map(|axis| axis.levels.iter().flat_map(|own| &own.settings));
    let known = world.parameters.iter().map(|own| &*own.text);
    let mut problems: Vec<Problem> = Vec::new();
    for setting in sweep.settings.iter().chain(varied) {
        if let Setting::Parameter(name, _) = setting
            && known.clone().all(|own| own != name.text)
            && problems.last().is_none_or(|last| last.span != name.span)
        {
            problems.push(unknown_parameter(&name.text, name.span, known.clone()));
        }
    }
    problems
}

/// Whatever an event can be counted by.
fn event_names(world: &World) -> Vec<(Counted, &String)> {
    let (life, mut names) = (&world.life, Vec::new());
    names.extend(world.exchanges.iter().map(|own| (Counted::Exchange, &own.name.text)));
    names.extend(life.actions.iter().map(|own| (Counted::Action, &own.name.text)));
    let labels = world.facts.iter().filter(|own| own.sort == parlour_model::Sort::Label).map(|own| &own.name.text);
    // Those two leave a label of their own name.
    let labels: Vec<_> = labels.filter(|&label| names.iter().all(|own| own.1 != label)).collect();
    names.extend(labels.into_iter().map(|own| (Counted::Label, own)));
    names.extend(world.triggers.iter().map(|own| (Counted::Trigger, &own.name.text)));
    names.extend(life.goals.iter().map(|own| (Counted::Goal, &own.name.text)));
    names.extend(
        life.goals.iter().flat_map(|own| &own.plans).filter_map(|own| Some((Counted::Plan, own.gate.name.as_ref()?))),
    );
    names.extend(world.institution.norms.iter().map(|own| (Counted::Norm, &own.name.text)));
    names.extend(world.stories.iter().map(|own| (Counted::Story, &own.name.text)));
    names
}

fn counted(world: &World, sort: Option<Counted>, name: &Name, has_answer: bool) -> Result<(), Problem> {
    let mut names = event_names(world);
    names.retain(|own| sort.is_none_or(|sort| sort == own.0));
    let found: Vec<_> = Counted::ALL.into_iter().filter(|own| names.contains(&(own.1, &name.text))).collect();
    let refusal = |message: String| Problem::error(name.span, message);
    match found[..] {
        [] if world.story_goals.iter().any(|own| own.name.text == name.text) => {
            Err(refusal("a player's goal has no events to count".to_owned())
                .help("measure `time until` its needs hold"))
        }
        [] => {
            let word = Counted::ALL.into_iter().find(|own| Some(own.1) == sort).map(|own| own.0);
            let what = word.unwrap_or("exchange, trigger, action, goal, plan, label, norm or story");
            Err(unknown(name, what, names.into_iter().map(|own| own.1)))
        }
        [(word, sort)] if has_answer && !matches!(sort, Counted::Exchange | Counted::Label) => {
            Err(refusal(format!("this {word} is neither accepted nor rejected")))
        }
        [_] => Ok(()),
        _ => {
            let ways: Vec<_> =
                found.iter().map(|own| format!("`times {} {}`", own.0, print::name(&name.text))).collect();
            Err(refusal("things of more than one sort have this name".to_owned())
                .help(format!("write {}", ways.join(" or "))))
        }
    }
}

fn census(names: &Names, Census { score, conditions, .. }: &Census) -> Result<(), Problem> {
    // Only a score can be compared, and its roles are filled as a condition's are.
    let is_score = score.iter().map(|own| {
        Condition::new(
            Claim::Compare(own.clone(), Comparison::Equal, own.clone(), parlour_model::Number::ZERO),
            own.name.span,
        )
    });
    check_fragment(names, Fragment::Conditions(&is_score.chain(conditions.iter().cloned()).collect::<Vec<_>>()))
}

fn quantity(names: &Names, world: &World, measure: &Name, quantity: &Quantity, steps: u32) -> Result<(), Problem> {
    let checked = match quantity {
        Quantity::Final(own) | Quantity::Change(own) => between_turns(&own.conditions).and(census(names, own)),
        Quantity::Until(conditions) => {
            between_turns(conditions).and(check_fragment(names, Fragment::Conditions(conditions)))
        }
        Quantity::Times { from, .. } if *from >= steps && steps > 0 => {
            Err(Problem::error(measure.span, "a run is over before this begins to count"))
        }
        Quantity::Times { sort, name, accepted, .. } => counted(world, *sort, name, accepted.is_some()),
        Quantity::Achievement if !world.layers.has(Layer::Learning) => {
            Err(Problem::error(measure.span, "this world has no temperament, so there are no soft goals to achieve"))
        }
        _ => Ok(()),
    };
    checked.map_err(|problem| {
        if problem.span.file == measure.span.file { problem } else { Problem { span: measure.span, ..problem } }
    })
}

pub(crate) fn check_observations(names: &Names, world: &World, found: &Observations, problems: &mut Vec<Problem>) {
    for measure in &found.measures {
        let parts = std::iter::once(&measure.quantity).chain(&measure.per);
        problems.extend(parts.filter_map(|part| quantity(names, world, &measure.name, part, found.steps).err()));
    }
    let followed = found.transcript.iter().filter_map(|own| own.1.as_ref());

    problems.extend(
        followed
            .filter(|who| !names.characters.contains(&who.text))
            .map(|who| unknown(who, "character", &names.characters)),
    );
}
