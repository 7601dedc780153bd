//! Moves relations by the emotions of one event. This layer's state is facts.

use parlour_core::{CharacterId, EventId, Key, Viewpoint};
use parlour_life::looks::impression;
use parlour_mind::feeling::Emotions;
use parlour_mind::relations::{Push, habituated, moved, push};
use parlour_model::{Number, Operation, narration};
use parlour_rules::Binding;

use super::emotion::Reaction;
use crate::circumstances::Circumstances;
use crate::commit::{Given, Occasion};
use crate::record::{Gist, Happening};
use crate::view::View;

/// What one event does to one person's relation to another.
pub(crate) struct Nudge {
    first: CharacterId,
    second: CharacterId,
    push: Push,
    causes: Vec<EventId>,
}

/// Each person's relations move toward those who took part, and toward whoever caused an emotion of theirs.
pub(crate) fn nudges(view: View, reactions: &[Reaction], source: EventId, circumstances: &Circumstances) -> Vec<Nudge> {
    let mut nudges = Vec::new();
    if view.program.vocabulary.relations.is_none() {
        return nudges;
    }
    let engaged: Vec<_> = reactions.iter().filter(|reaction| reaction.is_engaged).collect();
    for mine in reactions {
        let seen = |reaction: &Reaction| circumstances.seen_by(mine.person, reaction.person);
        let mut others: Vec<_> = engaged.iter().map(|reaction| seen(reaction)).collect();
        others.extend(mine.triggered.iter().filter_map(|stir| stir.toward));
        view.roster().put_named_in_order(&mut others);
        for other in others.into_iter().filter(|other| *other != mine.person) {
            let theirs = engaged.iter().find(|reaction| seen(reaction) == other);
            let push_by = |expressed: &Emotions| push(&mine.triggered, other, expressed, mine.is_engaged);
            let pushed = push_by(&theirs.map(|reaction| reaction.expressed).unwrap_or_default());
            // Their expression is a cause only if it made a difference.
            let seen = theirs.filter(|_| pushed != push_by(&Emotions::default()));
            let felt = mine.event.filter(|_| !mine.triggered.is_empty());
            let causes = felt.into_iter().chain(seen.map(|reaction| reaction.event.unwrap_or(source))).collect();
            nudges.push(Nudge { first: mine.person, second: other, push: pushed, causes });
        }
    }
    nudges
}

impl Nudge {
    pub fn occasion(self, view: View) -> Option<Occasion> {
        let ([liking, dominance, _, solidarity], Self { first, second, push, causes }) =
            (view.program.vocabulary.relations?, self);
        let turned = |kind, is_signed, push| Some(turned(view, Key { kind, first, second }, is_signed, push));
        let after = [
            turned(liking, true, push.liking),
            turned(dominance, true, push.dominance),
            None,
            turned(solidarity, false, push.solidarity),
        ];
        change(view, (first, second), after, causes)
    }
}

/// A variable of a relation, after a push.
pub(crate) fn turned(view: View, key: Key, is_signed: bool, push: f64) -> Number {
    let (value, settings) = (view.facts().value(key).0, &view.program.model.settings);
    moved(value, is_signed, settings.relation_rate.to_f64() * habituated(push, value, settings.habituation))
}

/// Sets liking, dominance, familiarity and solidarity, or some of them. It is an event if any changes.
pub(crate) fn change(
    view: View,
    (first, second): (CharacterId, CharacterId),
    after: [Option<Number>; 4],
    causes: Vec<EventId>,
) -> Option<Occasion> {
    let (mut writes, mut greatest, mut told) = (Vec::new(), Number::ZERO, 0);
    for (at, (kind, after)) in view.program.vocabulary.relations?.into_iter().zip(after).enumerate() {
        let key = Key { kind, first, second };
        if let Some(after) = after.filter(|&after| view.would_show(key, Operation::Set(after))) {
            let change = after - view.facts().value(key).0;
            // Liking comes first, and is what the event tells unless another moved far more.
            if change.abs() > greatest.abs().times(2) {
                (greatest, told) = (change, at);
            }
            writes.push((key, Operation::Set(after)));
        }
    }
    if writes.is_empty() {
        return None;
    }
    let gist = Gist::phrase(narration::RELATION_MOVED[told][usize::from(greatest > Number::ZERO)]);
    Some(Occasion { writes, causes, ..Occasion::new(Happening::Relation, Binding::of([first, second]), gist) })
}

/// Where nothing has yet set one person's liking for another, it starts from their looks.
pub(crate) fn size_up(view: View, me: CharacterId, other: CharacterId) -> Option<Given> {
    let features = &view.program.model.bodies.features;
    let (span, key) = (features.first()?.name.span, view.liking_key(me, other)?);
    if me == other
        || super::knowledge::guise_that_fools(view, me, other).is_some()
        || view.facts().cell(key).is_some()
        || view.is_fixed(key)
    {
        return None;
    }
    let impressions = features.iter().filter_map(|feature| {
        let kind = view.program.vocabulary.fact(&feature.name).ok()?;
        Some(impression(
            view.score(kind, me),
            view.score(kind, other),
            feature.impresses.to_f64(),
            feature.likeness.to_f64(),
        ))
    });
    Some((key, Operation::Set(Number::rounded(impressions.sum())), span))
}
