//! What someone knows that bears on a question, and whether they would admit it.

use std::ops::RangeInclusive;

use parlour_core::{CharacterId, EventId, Key, KindId, Privity, Step, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Way, may_hear};
use parlour_model::{Number, Reach, Sort};
use parlour_rules::Evidence;

use super::claims::{beliefs, discredits, is_cover_for, is_guilty_secret, is_whereabouts, names, said};
use super::gossip::{is_own_doing, reason_to_hide};
use super::truth::is_true;
use crate::circumstances::time_of;
use crate::record::{Event, Happening};
use crate::view::View;

/// An inquiry stops reading the chronicle once it has found so many deeds, and the facts at so many states.
const MOST_FOUND: usize = 48;

/// What a question is about. Whatever is left out can be anything.
#[derive(Clone, Debug, Default)]
pub struct Inquiry {
    /// With none, it is any deed, and anything else that can be told.
    pub kinds: Vec<KindId>,
    pub first: Option<CharacterId>,
    pub second: Option<CharacterId>,
    /// People and entities that must have some part in it.
    pub naming: Vec<CharacterId>,
    pub steps: Option<RangeInclusive<Step>>,
    pub event: Option<EventId>,
}

/// How free someone is with a thing that they know.
#[derive(Clone, Debug)]
pub enum Candour {
    Free,
    /// It is their own secret misdeed or scheme.
    Guilty,
    /// It is confidential, and the asker is not close enough.
    Private,
    /// A display rule hides it, on these grounds.
    Hidden(Vec<Evidence>),
}

impl Inquiry {
    /// The claim, if it answers the question. A relationship is turned the way round in which it was asked.
    fn fit(&self, view: View, claim: Belief) -> Option<Belief> {
        let (about, vocabulary) = (claim.about, &view.program.vocabulary);
        let is_wanted = match self.kinds.is_empty() {
            true => !is_whereabouts(view, &claim) && (view.is_label(about) || vocabulary.secret(about.kind).is_some()),
            false => self.kinds.contains(&about.kind),
        };
        let fits = |key: &Key| {
            self.first.is_none_or(|first| first == key.first) && self.second.is_none_or(|second| second == key.second)
        };
        let turned = vocabulary.is_mutual(about).then_some(Key { first: about.second, second: about.first, ..about });
        let about = [about].into_iter().chain(turned).find(fits).filter(|_| is_wanted)?;
        let is_timely = !view.is_label(about) || self.steps.as_ref().is_none_or(|steps| steps.contains(&claim.since));
        let has_part = |&one: &CharacterId| names(&claim, one) || place_of(view, &claim) == Some(one);
        (is_timely && self.naming.iter().all(has_part) && self.event.is_none_or(|event| claim.deed == Some(event)))
            .then_some(Belief { about, ..claim })
    }
}

/// Where someone takes a deed to have been done.
pub fn place_of(view: View, claim: &Belief) -> Option<CharacterId> {
    let seen = || view.event(claim.deed.filter(|_| claim.way.is_first_hand())?)?.detail.place;
    claim.particulars.place().or_else(seen).filter(|place| place.is_known())
}

/// Whether everyone knows the truth of a kind of fact. Without the knowledge layer, that is all but secrets.
pub fn is_common(view: View, kind: KindId) -> bool {
    match &view.program.knowledge {
        Some(rules) => rules.privity[kind.index()] == Privity::Everyone && !view.facts().kind(kind).momentary,
        None => view.program.vocabulary.secret(kind).is_none_or(|secret| secret.confidentiality == Number::ZERO),
    }
}

/// Whether a kind of deed or state does its first person no credit.
pub fn is_misdeed(view: View, kind: KindId) -> bool {
    view.program.knowledge.as_ref().is_some_and(|rules| rules.discredits[kind.index()])
}

/// The facts of a kind that hold, of those that an inquiry could be about.
fn holding(view: View, kind: KindId, inquiry: &Inquiry) -> Vec<Key> {
    let (facts, reach) = (view.facts(), view.program.vocabulary.kind(kind).declared.reach);
    let is_usual = facts.kind(kind).usually == Value::TRUE;
    let people = |ties: &[(KindId, CharacterId)]| Vec::from_iter(ties.iter().map(|&(_, person)| person));
    let firsts = match (inquiry.first, inquiry.second) {
        (Some(first), _) => vec![first],
        _ if is_usual => view.cast().collect(),
        (None, Some(second)) if reach != Reach::Personal => people(facts.ties_to(kind, second)),
        (None, _) => people(facts.holders(kind)),
    };
    let mut keys = Vec::new();
    for first in firsts.into_iter().filter(|&first| first.is_person() && !view.roster().has_left(first)) {
        let seconds = match reach {
            Reach::Personal => vec![CharacterId::NOBODY],
            _ if is_usual => view.cast().filter(|&other| other != first).collect(),
            _ => people(facts.ties_from(kind, first)),
        };
        for second in seconds.into_iter().filter(|&second| inquiry.second.is_none_or(|wanted| wanted == second)) {
            let key = Key { kind, first, second };
            if facts.value(key) == Value::TRUE
                && !keys.iter().any(|&had| view.program.vocabulary.is_same_fact(had, key))
            {
                keys.push(key);
            }
        }
        if keys.len() >= MOST_FOUND {
            break;
        }
    }
    // The order of the store is that of slots, which a save need not keep.
    keys.sort_by_key(|key| [key.first, key.second].map(|one| one.is_named().then(|| view.roster().id(one))));
    keys
}

/// The states that someone knows without having had to learn them.
fn states(view: View, me: CharacterId, inquiry: &Inquiry) -> Vec<Belief> {
    let (vocabulary, mut found) = (&view.program.vocabulary, Vec::new());
    for &kind in &inquiry.kinds {
        if matches!(vocabulary.kind(kind).declared.sort, Sort::Label | Sort::Score) {
            continue;
        }
        for key in holding(view, kind, inquiry) {
            let mark = vocabulary.secret(kind).map(|secret| Key { kind: secret.known, first: me, second: key.first });
            let was_given = !view.has_beliefs()
                && mark.is_some_and(|mark| view.value(mark) == Value::TRUE)
                && !beliefs(view, me).any(|told| (told.about.kind, told.about.first) == (kind, key.first));
            let is_own = vocabulary.is_about(me, key);
            if is_own || was_given || is_common(view, kind) {
                let last = view.facts().cell(key).and_then(|cell| cell.entries().last());
                let (since, event) = last.map_or((Step::MIN, None), |last| (last.step, last.cause.event()));
                found.push(Belief::certain(key, if is_own { Way::Did } else { Way::Knew }, since, event));
            }
        }
    }
    found
}

/// How someone knows of an event without holding a belief in it, if they do.
fn acquaintance(view: View, me: CharacterId, event: &Event) -> Option<Way> {
    let (record, vocabulary) = (&event.detail, &view.program.vocabulary);
    let is_missed = record.labels.iter().any(|label| vocabulary.is_unnoticed(label.kind));
    let is_hushed = |kind: KindId| match vocabulary.secret(kind) {
        Some(secret) => view.has_beliefs() || secret.confidentiality > Number::ZERO,
        None => view.has_beliefs() && view.facts().kind(kind).momentary,
    };
    let mut kinds = record.labels.iter().chain(event.changes.iter().map(|change| &change.key)).map(|key| key.kind);
    match record.happening {
        Happening::Backstory
        | Happening::Exchange(_)
        | Happening::Trigger
        | Happening::Raised
        | Happening::Activity => {}
        Happening::Death | Happening::Breach => {}
        Happening::Plot(ref twist) if twist.sort != crate::record::PlotSort::Scheme => {}
        _ => return None,
    }
    if record.circumstances().fools(me) {
        None
    } else if event.actor == Some(me) {
        Some(Way::Did)
    } else if record.witnesses.contains(&me) || (event.target == Some(me) && !is_missed) {
        Some(Way::Saw)
    } else if !view.has_beliefs() || matches!(record.happening, Happening::Backstory) {
        (!kinds.any(is_hushed)).then_some(Way::Knew)
    } else {
        None
    }
}

/// The deeds that someone knows from the record itself. With the knowledge layer, those of others must be believed.
fn deeds(view: View, me: CharacterId, inquiry: &Inquiry) -> Vec<Belief> {
    let (vocabulary, mut found) = (&view.program.vocabulary, Vec::new());
    if !inquiry.kinds.is_empty() && !inquiry.kinds.iter().any(|&kind| vocabulary.kind(kind).is_label()) {
        return found;
    }
    let exchanges = Vec::from_iter(inquiry.kinds.iter().copied().filter(|&kind| vocabulary.kind(kind).is_exchange()));
    if view.has_beliefs() && exchanges.is_empty() && inquiry.first.is_some_and(|first| first != me) {
        return found;
    }
    let named = inquiry.event.and_then(|id| view.chronicle().from(id).next());
    let all = view.chronicle().from(EventId(0)).rev().take_while(|_| inquiry.event.is_none());
    for event in named.into_iter().chain(all) {
        let record = &event.detail;
        let is_played = |kind: &&KindId| {
            record.happening.is_deed()
                && record
                    .credit
                    .as_ref()
                    .is_some_and(|credit| credit.name == vocabulary.kind(**kind).declared.name.text)
        };
        let played = exchanges.iter().find(is_played).zip(event.actor).map(|(&kind, first)| Key {
            kind,
            first,
            second: event.target.unwrap_or(CharacterId::NOBODY),
        });
        let labels = record.labels.iter().copied().filter(|label| !view.has_beliefs() || label.first == me);
        for about in labels.chain(played) {
            let plain = Belief::certain(about, Way::Did, time_of(event), Some(event.id));
            let claim = || Belief { particulars: record.particulars_of(vocabulary, about), ..plain };
            if (inquiry.kinds.is_empty() || inquiry.kinds.contains(&about.kind))
                && let Some(claim) = inquiry.fit(view, claim())
                && let Some(way) = if about.first == me { Some(Way::Did) } else { acquaintance(view, me, event) }
            {
                found.push(Belief { way: if way == Way::Did && about.first != me { Way::Saw } else { way }, ..claim });
            }
        }
        if found.len() >= MOST_FOUND {
            break;
        }
    }
    found
}

/// All that someone has for a question, with what they doubt. What they believe comes first, and then the latest.
pub fn known(view: View, me: CharacterId, inquiry: &Inquiry) -> Vec<Belief> {
    let (vocabulary, mut found) = (&view.program.vocabulary, Vec::new());
    for &belief in beliefs(view, me).filter(|belief| belief.value == Value::TRUE && belief.confidence > Number::ZERO) {
        let (kind, is_state) = (vocabulary.kind(belief.about.kind), !view.is_label(belief.about));
        let is_plain = is_state && (vocabulary.is_about(me, belief.about) || is_common(view, belief.about.kind));
        if kind.link.is_none() && kind.declared.sort != Sort::Score && (!is_plain || inquiry.kinds.is_empty()) {
            found.extend(inquiry.fit(view, belief));
        }
    }
    let plain = states(view, me, inquiry).into_iter().filter_map(|state| inquiry.fit(view, state));
    for claim in plain.chain(deeds(view, me, inquiry)) {
        if !found.iter().any(|had: &Belief| {
            had.about.kind == claim.about.kind
                && had.deed.is_some()
                && had.deed == claim.deed
                && view.is_label(had.about)
        }) {
            found.push(claim);
        }
    }
    // An account that names the doer takes the place of one that does not, unless the name is their own.
    let named = found.clone();
    found.retain(|claim| {
        let names_it = |other: &Belief| {
            let is_cover = is_cover_for(view, me, claim, other);
            other.about.first.is_person() && other.is_believed() && !is_cover && super::is_same_deed(view, claim, other)
        };
        claim.about.first.is_person() || !named.iter().any(names_it)
    });
    found.sort_by_key(|claim| (!claim.is_believed(), std::cmp::Reverse(claim.since)));
    found
}

/// A lie that someone has told on the matter, and must keep to.
pub fn story_told(view: View, me: CharacterId, inquiry: &Inquiry) -> Option<Belief> {
    let mut lies = said(view, me).map(|held| held.belief).filter(|lie| lie.value == Value::TRUE && !is_true(view, lie));
    lies.find_map(|lie| inquiry.fit(view, Belief { confidence: Number::ONE, way: Way::Saw, ..lie }))
}

/// How someone knows of an event that they would speak of to an asker, if they do. It need bear no label.
pub fn would_speak_of(view: View, pair @ [me, _]: [CharacterId; 2], event: &Event) -> Option<Way> {
    let is_quiet = event.detail.scene.is_some_and(|scene| view.program.scenes[scene].is_quiet);
    acquaintance(view, me, event).filter(|_| !is_quiet && !keeps_back(view, pair, event))
}

/// Whether an event has anything in it that someone would keep from an asker.
pub(crate) fn keeps_back(view: View, pair: [CharacterId; 2], event: &Event) -> bool {
    !matches!(candour_about(view, pair, event, Number::ZERO), Candour::Free)
}

/// An event is as secret as the most secret thing that it shows. A step of one's own scheme is private,
/// and if the scheme is as confidential as can be, they will not let on that there is anything to keep back.
fn candour_about(view: View, pair @ [me, asker]: [CharacterId; 2], event: &Event, leeway: Number) -> Candour {
    let (record, vocabulary) = (&event.detail, &view.program.vocabulary);
    let begun = event.changes.iter().filter(|change| change.after == Value::TRUE).map(|change| &change.key);
    let is_secret = |key: &Key| vocabulary.secret(key.kind).is_some() || is_unseen_misdeed(view, me, *key, Some(event));
    let mut claims = Vec::from_iter(
        record.happening.belief().copied().filter(|claim| vocabulary.secret(claim.about.kind).is_some()),
    );
    for &about in record.labels.iter().chain(begun).filter(|key| is_secret(key)) {
        let way = if about.first == me { Way::Did } else { Way::Saw };
        let particulars = record.particulars_of(vocabulary, about);
        claims.push(Belief { particulars, ..Belief::certain(about, way, event.step, Some(event.id)) });
    }
    let mut all = claims.iter().map(|claim| candour(view, pair, claim, leeway));
    let aim = record.happening.reasons().find(|reason| reason.rule.id == crate::text::AIM);
    let is_plot = |ground: &Evidence| {
        vocabulary.secret(ground.key.kind).is_some_and(|secret| secret.confidentiality == Number::ONE)
    };
    let otherwise = match aim.filter(|_| event.actor == Some(me) && event.target != Some(asker)) {
        Some(aim) if aim.evidence.iter().any(is_plot) => Candour::Guilty,
        Some(_) => Candour::Private,
        None => Candour::Free,
    };
    all.find(|candour| !matches!(candour, Candour::Free)).unwrap_or(otherwise)
}

/// Whether a deed of their own does them no credit, and was done to nobody or with nobody else by.
fn is_unseen_misdeed(view: View, me: CharacterId, about: Key, deed: Option<&Event>) -> bool {
    let is_unseen = !about.second.is_named() || deed.is_some_and(|deed| deed.detail.witnesses.is_empty());
    about.first == me && view.is_label(about) && is_unseen && is_misdeed(view, about.kind)
}

/// Whether someone has already owned up to another, since a deed of theirs.
fn has_owned_up(view: View, [me, asker]: [CharacterId; 2], deed: &Belief) -> bool {
    let Some(rules) = &view.program.knowledge else { return false };
    let has_it = |held: &Belief| held.about == deed.about && held.confidence == Number::ONE;
    let confessions = view.facts().cell(Key { kind: rules.confessed, first: me, second: asker });
    confessions.and_then(|cell| cell.entries().last()).is_some_and(|last| last.step >= deed.since)
        && beliefs(view, asker).any(has_it)
}

/// With `leeway`, the asker counts as so much closer than they are.
pub fn candour(view: View, pair @ [me, asker]: [CharacterId; 2], claim: &Belief, leeway: Number) -> Candour {
    let (vocabulary, about) = (&view.program.vocabulary, claim.about);
    if about.first == me && about.second != asker && view.program.drama.is_upshot(about.kind) {
        return Candour::Guilty;
    }
    // What is no secret in itself may have come of one.
    let is_telling = view.is_label(about) || (view.has_beliefs() && !is_common(view, about.kind));
    if vocabulary.secret(about.kind).is_none()
        && is_telling
        && !is_unseen_misdeed(view, me, about, claim.deed.and_then(|id| view.event(id)))
        && let Some(deed) = claim.deed.and_then(|id| view.event(id))
    {
        return candour_about(view, pair, deed, leeway);
    }
    let confidentiality = vocabulary.secret(about.kind).map_or(Number::ZERO, |secret| secret.confidentiality);
    let (is_own, liking) = (vocabulary.is_about(me, about), view.liking(me, asker).max(Number::ZERO));
    let is_guilty = (is_own && view.program.drama.scheme_of(about.kind).is_some())
        || (is_guilty_secret(view, me, claim) && discredits(view, claim))
        || (is_guilty_secret(view, me, claim) && confidentiality == Number::ZERO)
        || is_unseen_misdeed(view, me, about, claim.deed.and_then(|id| view.event(id)))
        || is_own_doing(view, me, claim);
    // Nobody keeps from another what they did together, or what that person has told them.
    let is_shared = vocabulary.is_about(asker, about)
        || claim.source == Some(asker)
        || (about.second == asker
            && view.is_label(about)
            && !vocabulary.is_unnoticed(about.kind)
            && confidentiality > Number::ZERO);
    if is_guilty && !is_shared && !has_owned_up(view, pair, claim) {
        return Candour::Guilty;
    } else if let Some(reason) = reason_to_hide(view, me, claim, asker) {
        return Candour::Hidden(reason.evidence);
    }
    let familiarity = vocabulary.relations.map_or(Number::ZERO, |[_, _, kind, _]| view.number(kind, me, asker));
    let is_close_enough = match is_own || about.second == me && view.is_label(about) {
        true => liking + leeway >= confidentiality,
        false => may_hear(confidentiality, liking + leeway, familiarity + leeway, view.liking(me, about.first)),
    };
    if is_close_enough || is_shared || is_guilty { Candour::Free } else { Candour::Private }
}
