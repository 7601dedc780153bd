//! Checks a sweep against the world that it is to run.

use parlour_model::{
    Census, Claim, Comparison, Condition, Layer, Name, Observations, Problem, Quantity, Setting, Sweep, World,
};

use super::names::unknown;
use super::{Fragment, Names, check_fragment};
use crate::parse::unknown_parameter;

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
fn event_names(world: &World) -> impl Iterator<Item = &String> {
    let exchanges = world.exchanges.iter().map(|own| &own.name);
    let triggers = world.triggers.iter().map(|own| &own.name);
    let life = world.life.actions.iter().map(|own| &own.name).chain(world.life.aims.iter().map(|own| &own.name));
    let labels = world.facts.iter().filter(|own| own.sort == parlour_model::Sort::Label).map(|own| &own.name);
    let others = world.stories.iter().map(|own| &own.name).chain(world.institution.norms.iter().map(|own| &own.name));
    let plans = world.life.aims.iter().flat_map(|own| &own.recipes).filter_map(|own| own.gate.name.as_ref());
    exchanges.chain(triggers).chain(life).chain(labels).chain(others).map(|own| &own.text).chain(plans)
}

fn census(names: &Names, Census { score, conditions, .. }: &Census) -> Result<(), Problem> {
    // Only a score can be compared, and its roles are filled as a condition's are.
    let is_score = score
        .iter()
        .map(|own| Condition::new(Claim::Compare(own.clone(), Comparison::Equal, own.clone()), own.name.span));
    check_fragment(names, Fragment::Conditions(&is_score.chain(conditions.iter().cloned()).collect::<Vec<_>>()))
}

fn quantity(names: &Names, world: &World, measure: &Name, quantity: &Quantity) -> Result<(), Problem> {
    let checked = match quantity {
        Quantity::Final(own) | Quantity::Change(own) => census(names, own),
        Quantity::Until(conditions) => check_fragment(names, Fragment::Conditions(conditions)),
        Quantity::Times { name, .. } if event_names(world).all(|own| *own != name.text) => {
            Err(unknown(name, "exchange, trigger, action, goal, plan, label, norm or story", event_names(world)))
        }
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
        problems.extend(parts.filter_map(|part| quantity(names, world, &measure.name, part).err()));
    }
    let followed = found.transcript.iter().filter_map(|own| own.1.as_ref());
    let cast = || world.characters.iter().map(|own| &own.name.text);
    problems.extend(
        followed.filter(|who| !names.characters.contains(&who.text)).map(|who| unknown(who, "character", cast())),
    );
}
