//! One person tells another something, and the other makes up their mind.

use parlour_core::{CharacterId, EventId, Key, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Flaw, Way, confidence_on_hearing, corroborated, trust};
use parlour_mind::relations::familiarity_after;
use parlour_model::{Number, Operation, Reach, narration};
use parlour_rules::{Binding, Confidence, Evidence};

use super::claims::{affirms, beliefs, discredits, marks, trust_in, version_of};
use super::confront::{contradict, lie_of, refutation, suspect_betrayal, take_in};
use super::memory::{learn, note_shared};
use crate::commit::{Commit, Occasion};
use crate::layers::relations;
use crate::program::Disclosure;
use crate::record::{Gist, Happening};
use crate::text::claims::{claim_in_words, telling_lines};
use crate::view::View;

/// From this confidentiality on, telling is confiding, and passing it on is betrayal.
const INTIMATE: Number = Number::from_thousandths(300);

pub(crate) struct Disclosed {
    /// With none, it is in the air.
    pub(super) teller: Option<CharacterId>,
    pub(super) hearer: CharacterId,
    /// As the teller has it, or pretends to.
    pub(super) claim: Belief,
    pub(super) flaw: Option<Flaw>,
    pub(super) evidence: Vec<Evidence>,
}

/// What a scene has its people tell each other.
pub(crate) fn disclosures(view: View, occasion: &Occasion) -> Vec<Disclosed> {
    let written = occasion.scene.into_iter().flat_map(|scene| &view.program.scenes[scene].disclosures);
    written.filter_map(|disclosure| resolve(view, disclosure, &occasion.binding)).collect()
}

fn resolve(view: View, disclosure: &Disclosure, people: &Binding) -> Option<Disclosed> {
    let (teller, hearer) = (people.person(disclosure.teller), people.person(disclosure.hearer));
    let outlook = view.outlook(teller);
    let about = match disclosure.fact {
        Some(slot) => slot.key(people),
        None => view.program.vocabulary.confidences().find_map(|secret| {
            let is_news = outlook.value(Key { kind: secret.known, first: hearer, second: teller }) == Value::FALSE;
            (is_news && view.liking(teller, hearer) >= secret.confidentiality)
                .then(|| own_secret(view, secret, teller))?
        })?,
    };
    let is_absent = |person| view.roster().has_left(person) || view.is_dead(person);
    if teller == hearer || is_absent(teller) || is_absent(hearer) || view.is_asleep(hearer) {
        return None;
    }
    let liking = view.liking_key(teller, hearer).filter(|_| disclosure.fact.is_none());
    let evidence = liking.into_iter().chain([about]).filter_map(|key| Evidence::of(&outlook, key)).collect();
    Some(Disclosed { evidence, ..assertion(view, Some(teller), hearer, about) })
}

/// Someone says that a thing is so. With the knowledge layer, it is a lie unless they believe it.
fn assertion(view: View, teller: Option<CharacterId>, hearer: CharacterId, about: Key) -> Disclosed {
    let sincere = teller.and_then(|teller| match view.facts().cell(about).and_then(|cell| cell.entries().last()) {
        Some(last) if last.value == Value::TRUE && view.program.vocabulary.is_about(teller, about) => {
            let since = if view.is_label(about) { last.step } else { view.now() };
            Some(Belief { deed: last.cause.event(), ..Belief::certain(about, Way::Did, since, None) })
        }
        _ => beliefs(view, teller).filter(|belief| affirms(view, belief, about)).last().copied(),
    });
    let flaw = (sincere.is_none() && teller.is_some() && view.has_beliefs()).then_some(Flaw::Lie);
    let made_up = Belief::certain(about, Way::Saw, view.now(), None);
    Disclosed { teller, hearer, claim: sincere.unwrap_or(made_up), flaw, evidence: Vec::new() }
}

/// Word of a deed reaches someone from nobody in particular, with its true time.
pub(crate) fn bring_word(commit: &mut Commit, about: Key, hearer: CharacterId, deed: Option<EventId>) {
    let mut told = assertion(commit.view(), None, hearer, about);
    if let Some(event) = deed.and_then(|deed| commit.view().event(deed)) {
        (told.claim.since, told.claim.deed) = (event.step, deed);
    }
    disclose(commit, told, deed);
}

/// A fact of this kind that holds of the teller.
fn own_secret(view: View, &Confidence { kind, .. }: &Confidence, teller: CharacterId) -> Option<Key> {
    let mut others = vec![CharacterId::NOBODY];
    if view.program.vocabulary.kind(kind).declared.reach != Reach::Personal {
        others = match view.facts().kind(kind).usually == Value::TRUE {
            true => view.cast().filter(|other| *other != teller).collect(),
            false => view.facts().ties_from(kind, teller).iter().map(|&(_, other)| other).collect(),
        };
        view.roster().put_in_order(&mut others);
    }
    let mut keys = others.into_iter().map(|second| Key { kind, first: teller, second });
    keys.find(|&key| view.facts().value(key) == Value::TRUE)
}

/// Has someone hear that a thing is so, from another or from nobody in particular.
pub(crate) fn plant(
    commit: &mut Commit,
    about: Key,
    hearer: CharacterId,
    teller: Option<CharacterId>,
    cause: Option<EventId>,
) {
    let told = assertion(commit.view(), teller, hearer, about);
    disclose(commit, told, cause);
}

/// What a hearer makes of a claim, before anything else that they know is brought to bear.
fn as_heard(view: View, &Disclosed { teller, hearer, claim, .. }: &Disclosed) -> Belief {
    let fondness = if discredits(view, &claim) { view.liking(hearer, claim.about.first) } else { Number::ZERO };
    let trust = teller.map_or(trust(Number::ZERO, false), |teller| trust_in(view, hearer, teller));
    let secret = view.program.vocabulary.secret(claim.about.kind);
    Belief {
        way: Way::Told,
        source: teller,
        origin: if claim.way.is_first_hand() || betrays(view, &claim) { teller } else { claim.origin },
        confidence: confidence_on_hearing(claim.confidence, trust, fondness),
        confidentiality: secret.map_or(Number::ZERO, |secret| secret.confidentiality),
        event: Some(view.next_event()),
        ..claim
    }
}

/// Whether it was confided by the one whom it is about.
fn betrays(view: View, claim: &Belief) -> bool {
    claim.confidentiality >= INTIMATE
        && claim.source.is_some_and(|source| view.program.vocabulary.is_about(source, claim.about))
}

/// The labels of a telling, which only its teller knows to be there.
fn misdeeds(view: View, Disclosed { teller, claim, flaw, .. }: &Disclosed) -> Vec<Key> {
    let Some((rules, first)) = view.program.knowledge.as_ref().zip(*teller) else { return Vec::new() };
    let lie = (*flaw == Some(Flaw::Lie)).then(|| lie_of(view, rules, first, claim.about));
    let betrayal =
        claim.source.filter(|_| betrays(view, claim)).map(|second| Key { kind: rules.betrayed, first, second });
    lie.into_iter().chain(betrayal).collect()
}

/// The event of a telling, given what its hearer makes of it and the phrase that they reply with.
fn occasion(view: View, told: Disclosed, belief: Belief, reply: &str, scene: Option<EventId>) -> Occasion {
    let misdeeds = misdeeds(view, &told);
    let Disclosed { teller, hearer, claim, flaw, evidence } = told;
    let gist = match view.program.model.knowledge {
        None if belief.confidentiality >= INTIMATE => Gist::phrase(narration::CONFIDED),
        None => Gist::phrase(narration::TOLD),
        Some(_) => {
            let phrase = if teller.is_some() { narration::TOLD_THAT } else { narration::HEARD_THAT };
            Gist::handed(phrase, [claim_in_words(view, &belief, None)])
        }
    };
    let marks = marks(view, hearer, belief.about).filter(|_| belief.is_believed());
    let people = Binding::of([teller.unwrap_or(CharacterId::NOBODY), hearer]);
    Occasion {
        writes: marks.chain(misdeeds).map(|key| (key, Operation::START)).collect(),
        evidence,
        causes: scene.into_iter().chain(claim.event).collect(),
        lines: teller.map(|teller| telling_lines(view, teller, hearer, &claim, reply)).unwrap_or_default(),
        principals: people,
        ..Occasion::new(Happening::Told(Some(belief), flaw), people, gist)
    }
}

pub(crate) fn disclose(commit: &mut Commit, told: Disclosed, scene: Option<EventId>) {
    let (view, Disclosed { teller, hearer, claim, .. }) = (commit.view(), &told);
    let (teller, hearer, claim, mut belief) = (*teller, *hearer, *claim, as_heard(view, &told));
    let (refutation, earlier) = (refutation(view, hearer, &belief), version_of(view, hearer, &belief).cloned());
    let is_about_hearer = view.has_beliefs() && view.program.vocabulary.is_about(hearer, belief.about);
    let knew =
        refutation.is_none() && (is_about_hearer || earlier.as_ref().is_some_and(|held| held.belief.is_believed()));
    if refutation.is_some() {
        belief.confidence = Number::ZERO;
    } else if let Some(held) = earlier.as_ref().filter(|held| view.has_beliefs() && held.belief.origin != belief.origin)
    {
        belief.confidence = corroborated(held.belief.confidence, belief.confidence);
    }
    let reply = match (refutation, knew) {
        (Some(_), _) => narration::CONTRADICTS,
        (_, true) if view.program.fates.is_death(belief.about) => narration::KNEW_OF_DEATH,
        _ if view.program.fates.is_death(belief.about) && belief.is_believed() => narration::GRIEVES,
        (_, true) => narration::KNEW,
        _ if !belief.is_believed() => narration::DOUBTS,
        _ if discredits(view, &belief) => narration::SHOCKED,
        _ => narration::BELIEVES,
    };
    let occasion = occasion(view, told, belief, reply, scene);
    let event = commit.record(occasion);

    if let Some(teller) = teller {
        after_telling(commit, teller, hearer, &claim, event);
    }
    if let Some(ground) = refutation {
        return contradict(commit, hearer, &belief, &claim, ground.event, event);
    } else if is_about_hearer {
        return suspect_betrayal(commit, hearer, &belief, event);
    }
    let mut shared: Vec<_> = teller.into_iter().chain(belief.origin).collect();
    if let Some(earlier) = earlier {
        if earlier.belief.way.is_first_hand() || earlier.belief.confidence >= belief.confidence {
            if let Some(teller) = teller {
                note_shared(commit, hearer, &belief, teller, false);
            }
            return;
        }
        commit.knowledge().drop_where(hearer, |held| held.belief == earlier.belief);
        shared.extend(earlier.shared);
    }
    learn(commit, hearer, belief, shared);
    if belief.is_believed() && !knew {
        take_in(commit, hearer, &belief, event);
    }
}

fn after_telling(commit: &mut Commit, teller: CharacterId, hearer: CharacterId, claim: &Belief, event: EventId) {
    let (program, now) = (commit.program, commit.view().now());
    note_shared(commit, teller, claim, hearer, true);
    let is_read = |mark: &Key| program.knowledge.as_ref().is_some_and(|rules| rules.indexed[mark.kind.index()]);
    for mark in marks(commit.view(), hearer, claim.about).filter(|mark| is_read(mark) && mark.second == teller) {
        learn(commit, teller, Belief::certain(mark, Way::Inferred, now, Some(event)), Vec::new());
    }
    if let Some([_, _, familiarity, _]) = program.vocabulary.relations
        && let Some(secret) = program.vocabulary.secret(claim.about.kind)
    {
        let after = familiarity_after(commit.view().number(familiarity, teller, hearer), secret.confidentiality);
        let closer = relations::change(commit.view(), (teller, hearer), [None, None, Some(after), None], vec![event]);
        commit.record_all(closer);
    }
}
