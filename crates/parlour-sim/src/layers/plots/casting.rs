//! Who is best for a part.

use parlour_core::{CharacterId, Viewpoint};
use parlour_model::{Number, limits};
use parlour_rules::{Binding, Evidence, Role};

use crate::decision::{Candidates, Filling, Rank, fillings, node_terms};
use crate::program::Node;
use crate::program::scripts::Stage;
use crate::record::Reason;
use crate::view::View;

/// Castings of one gathering that are tried, at most.
const TRIES: u32 = 2000;

/// Its first so many roles, with `SOMEBODY` in any that are unfilled.
pub(super) fn narrowed(binding: Binding, count: usize) -> Binding {
    Binding::of((0..count.min(limits::ROLES) as Role).map(|role| binding.get(role).unwrap_or(CharacterId::SOMEBODY)))
}

/// The ways of meeting a gate as far as `judge` knows, the best first. `bonus` adds to the weight of each.
pub(super) fn ranked(
    view: View,
    judge: CharacterId,
    gate: &Node,
    given: Vec<Binding>,
    bonus: impl Fn(&Binding) -> Number,
) -> Vec<Filling> {
    let (outlook, ties, mut candidates) =
        (view.outlook(judge), view.stream("part").with(gate.fingerprint), Candidates::new());
    let reader = view.reader(&outlook);
    let terms = |weight: &mut Number, binding: &Binding| {
        node_terms(weight, view, &reader, gate, binding);
        *weight += bonus(binding);
    };
    for filling in fillings(&reader, &gate.pattern, given.into_iter().map(Filling::from), terms) {
        if view.is_lucky(gate.chance, gate.fingerprint, &filling.binding) {
            candidates.offer(Rank::of(filling.weight, view.mix_people(ties, filling.binding.people()).draw()), filling);
        }
    }
    candidates.best_first().map(|(_, filling)| filling).collect()
}

/// What weighed for one way of meeting a gate, and the facts that met it.
pub(super) fn grounds(view: View, judge: CharacterId, gate: &Node, binding: &Binding) -> (Vec<Reason>, Vec<Evidence>) {
    let (outlook, mut reasons) = (view.outlook(judge), Vec::new());
    let reader = view.reader(&outlook);
    node_terms(&mut reasons, view, &reader, gate, binding);
    (reasons, reader.evidence(&gate.pattern, binding))
}

/// The ways of filling a stage's roles, the best first. Its own role goes to someone on stage, and in company to one of that.
pub(super) fn candidates(
    view: View,
    judge: CharacterId,
    stage: &Stage,
    so_far: Binding,
    company: Option<&[CharacterId]>,
) -> Vec<Binding> {
    let so_far = narrowed(so_far, stage.given.into());
    let with = |role, person| {
        let mut binding = so_far;
        binding[role] = person;
        binding
    };
    let given = match (stage.role.filter(|&role| !so_far[role].is_person()), company) {
        (Some(role), Some(company)) => company.iter().map(|&person| with(role, person)).collect(),
        (Some(role), None) => vec![with(role, CharacterId::NOBODY)],
        (None, _) => vec![so_far],
    };
    let outlook = view.outlook(judge);
    let bonus = |binding: &Binding| match stage.best_by {
        Some((score, is_up)) => outlook.value(score.key(binding)).0.times(if is_up { 1 } else { -1 }),
        // A schemer turns to their friends first.
        None => stage.role.filter(|_| judge.is_person()).map_or(Number::ZERO, |role| view.liking(judge, binding[role])),
    };
    let is_free =
        |person: CharacterId| view.is_onstage(person) && company.is_none_or(|company| company.contains(&person));
    let found = ranked(view, judge, &stage.gate, given, bonus).into_iter().map(|filling| filling.binding);
    found.filter(|binding| stage.role.is_none_or(|role| is_free(binding[role]))).collect()
}

/// Fills a gathering's parts from a company, each with the best who leaves enough for the rest.
/// If that cannot be done, it gives the furthest part that could not be filled.
pub(super) fn cast(view: View, parts: &[Stage], given: Binding, company: &[CharacterId]) -> Result<Binding, usize> {
    cast_from(view, (parts, 0), given, company, &mut { TRIES })
}

fn cast_from(
    view: View,
    (parts, at): (&[Stage], usize),
    so_far: Binding,
    company: &[CharacterId],
    tries: &mut u32,
) -> Result<Binding, usize> {
    let Some(part) = parts.get(at) else { return Ok(so_far) };
    let uncast = part.is_optional.then(|| narrowed(so_far, part.gate.roles.len()));
    let mut furthest = at;
    for binding in candidates(view, CharacterId::NOBODY, part, so_far, Some(company)).into_iter().chain(uncast) {
        match cast_from(view, (parts, at + 1), binding, company, tries) {
            Ok(binding) => return Ok(binding),
            Err(part) => furthest = furthest.max(part),
        }
        *tries = tries.saturating_sub(1);
        if *tries == 0 {
            break;
        }
    }
    Err(furthest)
}
