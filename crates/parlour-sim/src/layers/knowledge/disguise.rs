//! Who is fooled by a guise, and what follows from learning who wore it.

use parlour_core::{CharacterId, EventId, Key};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Link, Nature, Operation, Reach, Sort, narration};
use parlour_rules::Binding;

use super::accounts::{conflict, is_same_deed};
use super::claims::{affirms, beliefs, current_rules, marks, version_of};
use super::memory::learn;
use crate::circumstances::Mask;
use crate::commit::{Commit, Occasion, is_among};
use crate::program::Program;
use crate::record::{Gist, Happening, Record};
use crate::text::claims::claim_in_words;
use crate::view::View;

/// Whether someone knows a wearer for who they are: by the author's word, or by having learned who wears it.
pub(super) fn sees_through(view: View, me: CharacterId, wearer: CharacterId, guise: CharacterId) -> bool {
    let seers = guise.place_among_its_like().and_then(|place| view.program.mind.seers.get(place));
    let wore = current_rules(view).and_then(|rules| rules.wore).map(|kind| Key { kind, first: wearer, second: guise });
    me == wearer
        || wore.is_some_and(|wore| beliefs(view, me).any(|belief| affirms(view, belief, wore)))
        || seers.is_some_and(|seers| is_among(view, me, seers, Binding::of([wearer])))
}

/// The guise that another is in now, if it is all that someone can tell of them.
#[inline]
pub fn guise_that_fools(view: View, me: CharacterId, other: CharacterId) -> Option<CharacterId> {
    if view.program.mind.seers.is_empty() || !view.has_beliefs() {
        return None;
    }
    view.linked_to(Link::Disguised, other).filter(|&guise| !sees_through(view, me, other, guise))
}

/// Whether a label says only that someone was in the guise that an event has them in.
#[inline]
pub(crate) fn is_wearing(program: &Program, record: &Record, label: Key) -> bool {
    record.circumstances().guise_of(label.first) == Some(label.second)
        && program.knowledge.as_ref().is_some_and(|rules| rules.wore == Some(label.kind))
}

/// Settles whom each witness takes for whom. How a scene has someone stand toward a wearer goes to the guise, and toward
/// someone who was only glimpsed, nowhere.
pub(crate) fn put_on_masks(view: View, occasion: &mut Occasion, witnesses: &[CharacterId]) {
    find_masks(view, occasion, witnesses);
    let Occasion { writes, circumstances, .. } = occasion;
    if circumstances.masks.is_empty() {
        return;
    }
    writes.retain_mut(|(key, _)| {
        let declared = &view.program.vocabulary.kind(key.kind).declared;
        if declared.reach == Reach::Directed
            && matches!(declared.sort, Sort::Score | Sort::Status)
            && key.second.is_person()
        {
            key.second = circumstances.seen_by(key.first, key.second);
            return key.second.is_known();
        }
        true
    });
}

fn find_masks(view: View, occasion: &mut Occasion, witnesses: &[CharacterId]) {
    let (vocabulary, Some(rules)) = (&view.program.vocabulary, current_rules(view)) else { return };
    if !occasion.glimpsers.is_empty() && occasion.principals[0].is_person() {
        let viewers = std::mem::take(&mut occasion.glimpsers);
        occasion.circumstances.masks.push(Mask {
            wearer: occasion.principals[0],
            guise: CharacterId::SOMEBODY,
            viewers,
        });
    }
    let Some(guise_of_deed) = vocabulary.guise_of_deed().filter(|_| !matches!(occasion.happening, Happening::Death))
    else {
        return;
    };
    let (mut people, mut bared, mut more): (Vec<_>, _, _) =
        (occasion.binding.people().collect(), Vec::new(), Vec::new());
    for &(key, _) in &occasion.writes {
        people.extend([key.first, key.second]);
        // Whoever looks on as a guise goes on or comes off sees who is in it.
        if vocabulary.kind(key.kind).link == Some(Link::Disguised)
            && let Some(second) = vocabulary.linked_entity(key)
            && (view.has(key.kind, key.first) || !occasion.writes.contains(&(key, Operation::End)))
        {
            bared.push(key.first);
            more.extend(rules.wore.map(|kind| Key { kind, first: key.first, second }));
        }
    }
    view.roster().put_in_order(&mut people);
    for &wearer in people.iter().filter(|wearer| !bared.contains(wearer)) {
        let own = || occasion.writes.iter().map(|&(key, _)| key).filter(|key| key.first == wearer);
        let stated = own().find(|key| key.kind == guise_of_deed).map(|key| key.second);
        let worn = || view.linked_to(Link::Disguised, wearer).filter(|_| occasion.circumstances.happened.is_none());
        let Some(guise) = stated.or_else(worn) else { continue };
        if own().any(|key| view.is_label(key) && !vocabulary.kind(key.kind).is_exchange()) {
            let kinds = stated.is_none().then_some(guise_of_deed).into_iter().chain(rules.wore);
            more.extend(kinds.map(|kind| Key { kind, first: wearer, second: guise }));
        }
        let mut viewers = [&people, witnesses].concat();
        viewers.retain(|&viewer| viewer != wearer && sees_through(view, viewer, wearer, guise));
        view.roster().put_in_order(&mut viewers);
        occasion.circumstances.masks.push(Mask { wearer, guise, viewers });
    }
    occasion.writes.extend(more.into_iter().map(|key| (key, Operation::START)));
}

/// Whether someone has a better account of a deed than one that lacks its doer's name.
pub(super) fn is_superseded(view: View, me: CharacterId, belief: &Belief) -> bool {
    let is_better = |other: &Belief| {
        other.is_affirmed()
            && !super::claims::is_cover_for(view, me, belief, other)
            && (other.about.first.is_person() || (other.about.first.is_known() && belief.about.first.is_unknown()))
            && is_same_deed(view, other, belief)
    };
    belief.about.first.nature() == Nature::Guise && beliefs(view, me).any(is_better)
}

/// Someone who has just learned who wore a guise, or who did a deed of a guise's, or of a new deed of one whose wearer
/// they know, puts the two together.
pub(super) fn put_together(commit: &mut Commit, me: CharacterId, news: &Belief, event: EventId) {
    let view = commit.view();
    let Some(wore) = current_rules(view).and_then(|rules| rules.wore).filter(|_| !view.program.mind.seers.is_empty())
    else {
        return;
    };
    let is_masked = |belief: &Belief| belief.about.first.is_a(Nature::Guise) && view.is_label(belief.about);
    let known = || beliefs(view, me).filter(|belief| belief.is_affirmed());
    let mut conclusions = Vec::new();
    if news.about.kind == wore {
        let deeds = known().filter(|deed| deed.about.first == news.about.second && is_masked(deed));
        let attributions = deeds.filter_map(|deed| attribution(view, me, deed));
        conclusions.extend(attributions.filter(|(named, _)| named.about.first == news.about.first));
    } else if let Some(other) = known().find(|other| {
        is_masked(other) != is_masked(news) && other.about.first.is_known() && is_same_deed(view, other, news)
    }) {
        let (masked, named) = if is_masked(news) { (news, other) } else { (other, news) };
        let about = Key { kind: wore, first: named.about.first, second: masked.about.first };
        let wearing = Belief { about, since: masked.since, ..Belief::certain(about, Way::Inferred, 0, None) };
        conclusions.extend(named.about.first.is_person().then(|| (joined(&wearing, named, masked), other.event)));
    } else if is_masked(news) {
        conclusions.extend(attribution(view, me, news));
    }
    for (conclusion, ground) in conclusions {
        conclude(commit, me, conclusion, [event].into_iter().chain(ground).collect());
    }
}

/// A guise's deed as that of whoever is known to have worn it nearest to the time, and the other event that that rests on.
fn attribution(view: View, me: CharacterId, deed: &Belief) -> Option<(Belief, Option<EventId>)> {
    let wore = current_rules(view)?.wore?;
    let is_cleared = |first| {
        let charge = Belief { about: Key { first, ..deed.about }, ..*deed };
        beliefs(view, me)
            .any(|denial| denial.value != deed.value && denial.is_believed() && conflict(view, denial, &charge))
    };
    let wearings = beliefs(view, me)
        .filter(|own| own.about.kind == wore && own.about.second == deed.about.first && own.is_affirmed());
    let wearing = wearings
        .filter(|own| own.about.first != deed.about.second && !is_cleared(own.about.first))
        .min_by_key(|own| (own.since - deed.since).abs())?;
    let named = Belief { about: Key { first: wearing.about.first, ..deed.about }, ..*deed };
    Some((joined(&named, wearing, deed), deed.event.min(wearing.event)))
}

/// A claim that rests on one belief for whom it names, and on another for the rest. It falls with the first.
fn joined(claim: &Belief, naming: &Belief, other: &Belief) -> Belief {
    let hearsay = [naming, other].into_iter().find(|belief| belief.way == Way::Told);
    Belief {
        way: if hearsay.is_some() { Way::Told } else { Way::Inferred },
        source: hearsay.and_then(|belief| belief.source),
        origin: hearsay.and_then(|belief| belief.origin),
        confidence: naming.confidence.min(other.confidence),
        deed: naming.deed.and(other.deed),
        ..*claim
    }
}

fn conclude(commit: &mut Commit, me: CharacterId, belief: Belief, causes: Vec<EventId>) {
    let view = commit.view();
    let belief = Belief { event: Some(view.next_event()), ..belief };
    if belief.about.first == me || version_of(view, me, &belief).is_some_and(|held| held.belief.is_believed()) {
        return;
    }
    let gist = Gist::handed(narration::UNMASKED, [claim_in_words(view, &belief, None)]);
    let occasion = Occasion {
        writes: marks(view, me, belief.about).map(|key| (key, Operation::START)).collect(),
        causes,
        ..Occasion::new(Happening::Exposure(Some(belief)), Binding::of([me, belief.about.first]), gist)
    };
    let event = commit.record(occasion);
    learn(commit, me, belief, belief.source.into_iter().collect());
    commit.take_to_heart(me, &belief, event);
    if current_rules(commit.view()).is_some_and(|rules| rules.wore == Some(belief.about.kind)) {
        put_together(commit, me, &belief, event);
    }
}
