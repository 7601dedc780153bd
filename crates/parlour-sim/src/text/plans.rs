//! Puts plans and their steps into words.

use parlour_core::CharacterId;
use parlour_model::narration;
use parlour_rules::Binding;

use super::Pen;
use crate::program::{Destination, PlanStep};
use crate::record::{PlanLine, SpokenLine};
use crate::view::View;

/// One of the life layer's phrases, by the last part of its name.
fn phrase(pen: Pen, phrase: &str, name: &str) -> String {
    pen.draft(Binding::EMPTY, |writer, telling| {
        writer.fragment(&[narration::PREFIX, phrase].concat(), &[name], telling)
    })
}

/// Why a plan cannot go on.
pub(crate) fn hitch_in_words(view: View, hitch: &str, name: &str) -> String {
    phrase(Pen::next(view), hitch, name)
}

/// Such as "go to the river".
pub fn step_in_words(view: View, step: PlanStep, toward: Option<CharacterId>) -> String {
    step_with(Pen::next(view), Some(step), toward)
}

pub(super) fn step_with(pen: Pen, step: Option<PlanStep>, toward: Option<CharacterId>) -> String {
    let (lexicon, Some(town), Some(step)) = (&pen.view.program.lexicon, &pen.view.program.town, step) else {
        return String::new();
    };
    let other = toward.map_or("", |other| pen.view.roster().name(other));
    match step {
        PlanStep::Go(Destination::Place(kind), _) => phrase(pen, "go", lexicon.kind_name(town.at[kind])),
        PlanStep::Go(Destination::Other, _) => phrase(pen, "go", other),
        PlanStep::Go(Destination::Someone, _) => phrase(pen, "go_to_someone", ""),
        PlanStep::Go(Destination::Away, _) => phrase(pen, "flee", other),
        PlanStep::Go(Destination::Anywhere, _) => phrase(pen, "wander", ""),
        PlanStep::Wait(_) => phrase(pen, "wait", ""),
        PlanStep::Do(action, _) => lexicon.kind_name(town.actions[action].doing).to_owned(),
        PlanStep::Pursue(goal) => lexicon.kind_name(town.goals[goal].pursuing).to_owned(),
    }
}

pub(super) fn line_of(pen: Pen, PlanLine { steps, toward, goal, plan }: &PlanLine) -> SpokenLine {
    let text = pen.draft(Binding::EMPTY, |writer, telling| {
        let steps = steps.iter().map(|&step| step_with(pen, Some(step), *toward));
        let steps = steps.reduce(|all, next| writer.fragment(narration::STEPS, &[&all, &next], telling));
        writer.sentence(writer.narration(narration::PLAN, &[&steps.unwrap_or_default()], telling), telling)
    });
    let name = plan.and_then(|plan| pen.view.program.model.life.goals[*goal].plans[plan].gate.name.clone());
    SpokenLine {
        id: format!("phrase/{}", narration::PLAN),
        speaker: None,
        listener: None,
        text,
        tags: name.into_iter().collect(),
    }
}
