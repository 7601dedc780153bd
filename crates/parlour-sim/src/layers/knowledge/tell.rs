//! One person tells another something, and the other makes up their mind.

use parlour_core::{CharacterId, EventId, Key, Value};
use parlour_mind::beliefs::{Belief, Flaw, Held, Way, confidence_on_hearing, corroborated, trust};
use parlour_mind::relations::familiarity_after;
use parlour_model::{Nature, Number, Operation, narration};
use parlour_rules::{Binding, Evidence};

use super::accounts::{Weighed, is_same_deed, settle, weigh};
use super::ask::{Question, Unanswered};
use super::claims::{
    beliefs, current_rules, discredits, is_guilty_secret, is_same_claim, is_whereabouts, marks, trust_in, version_of,
};
use super::confront::{contradict, lie_of, refutation, suspect_betrayal, take_in};
use super::disguise::put_together;
use super::gossip::is_own_doing;
use super::memory::{learn, note_said, note_shared, revise};
use super::truth::occurrences;
use crate::circumstances::time_of;
use crate::commit::{Commit, Occasion};
use crate::layers::{lives, relations};
use crate::record::{Event, Gist, Happening};
use crate::text::claims::{Opening, claim_after, claim_in_words, telling_lines};
use crate::text::memories::asking_line;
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
    /// What the hearer had asked.
    pub(super) question: Option<Question>,
    pub(super) is_finding: bool,
    /// A conversation or a scene has the words for it.
    pub(super) is_wordless: bool,
}

impl Disclosed {
    pub(super) fn new(teller: Option<CharacterId>, hearer: CharacterId, claim: Belief) -> Self {
        Self {
            teller,
            hearer,
            claim,
            flaw: None,
            evidence: Vec::new(),
            question: None,
            is_finding: false,
            is_wordless: false,
        }
    }
}

pub(crate) enum Telling {
    Told(Disclosed),
    Unanswered(Unanswered),
    /// Someone finds something out for themself. It may be of the very event, and so is looked up after it.
    Finding(CharacterId, Belief),
}

/// Word of a deed reaches someone from nobody in particular, with its true time and particulars.
pub(crate) fn bring_word(commit: &mut Commit, about: Key, hearer: CharacterId, deed: Option<EventId>) {
    let view = commit.view();
    let mut claim = Belief::certain(about, Way::Saw, view.now(), None);
    if let Some(event) = deed.and_then(|deed| view.event(deed)) {
        (claim.since, claim.deed) = (time_of(event), deed);
        if let Some(&label) =
            event.detail.labels.iter().find(|label| label.kind == about.kind).filter(|_| current_rules(view).is_some())
        {
            claim.particulars = event.detail.particulars_of(&view.program.vocabulary, label);
        }
    }
    tell(commit, Disclosed::new(None, hearer, claim), deed);
}

pub(crate) fn disclose(commit: &mut Commit, telling: Telling, scene: Option<EventId>) {
    match telling {
        Telling::Told(told) => tell(commit, told, scene),
        Telling::Unanswered(unanswered) => unanswered.record(commit, scene),
        Telling::Finding(finder, claim) => find(commit, finder, claim, scene),
    }
}

/// Nobody finds out what they know already. But the guilty learn what everyone else has, so that they can answer as others do.
fn find(commit: &mut Commit, finder: CharacterId, mut claim: Belief, scene: Option<EventId>) {
    let view = commit.view();
    let is_of_a_deed = view.is_label(claim.about) && claim.value == Value::TRUE && !claim.is_dated;
    if let Some(deed) = occurrences(view, &claim).max_by_key(|entry| entry.step).filter(|_| is_of_a_deed) {
        (claim.since, claim.deed) = (deed.step, deed.cause.event());
    }
    let is_known = |known: &&Belief| {
        let names_its_doer = || is_same_deed(view, known, &claim) && !is_guilty_secret(view, finder, known);
        known.is_believed()
            && (is_same_claim(view, known, &claim) || (claim.about.first.is_unknown() && names_its_doer()))
    };
    let known = beliefs(view, finder).find(is_known).copied();
    match known {
        Some(death) if is_own_doing(view, finder, &death) => {
            revise(commit, finder, &death, |death| death.way = Way::Inferred)
        }
        Some(_) => {}
        None => tell(commit, Disclosed { is_finding: true, ..Disclosed::new(None, finder, claim) }, scene),
    }
}

/// What a hearer makes of a claim, before anything else that they know is brought to bear.
fn as_heard(view: View, &Disclosed { teller, hearer, claim, is_finding, .. }: &Disclosed) -> Belief {
    if is_finding {
        return Belief { way: Way::Inferred, event: Some(view.next_event()), ..claim };
    }
    let fondness = if discredits(view, &claim) && claim.value == Value::TRUE {
        view.liking(hearer, claim.about.first)
    } else {
        Number::ZERO
    };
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

/// The event of a telling, given what its hearer makes of it, the phrase that they reply with and any account that they
/// set against it.
fn occasion(
    view: View,
    told: Disclosed,
    belief: Belief,
    reply: (&str, Option<&Belief>),
    scene: Option<EventId>,
) -> Occasion {
    let misdeeds = misdeeds(view, &told);
    let Disclosed { teller, hearer, claim, flaw, evidence, question, is_finding, is_wordless } = told;
    let gist = match view.program.model.knowledge {
        None if belief.confidentiality >= INTIMATE => Gist::phrase(narration::CONFIDED),
        None => Gist::phrase(narration::TOLD),
        Some(_) if is_finding => Gist::handed(narration::LEARNED, [claim_after(view, &belief, &[hearer])]),
        Some(_) => {
            let phrase = if teller.is_some() { narration::TOLD_THAT } else { narration::HEARD_THAT };
            Gist::handed(phrase, [claim_in_words(view, &belief, None)])
        }
    };
    let marks = marks(view, hearer, belief.about).filter(|_| belief.is_affirmed());
    let (mut lines, mut dispute) = (Vec::new(), None);
    if let Some(teller) = teller {
        lines.extend(question.map(|question| asking_line(view, [hearer, teller], question)));
        let has_spoken = |scene: &Event| scene.detail.voices().any(|(speaker, _)| speaker == Some(teller));
        let opening = match question {
            Some(_) => Opening::Question,
            None if scene.and_then(|scene| view.event(scene)).is_some_and(has_spoken) => Opening::Authors,
            None => Opening::None,
        };
        lines.extend(telling_lines(view, teller, hearer, (&claim, opening), reply));
        dispute = reply.1.and(current_rules(view)).and_then(|rules| rules.disputed).map(|kind| Key {
            kind,
            first: hearer,
            second: teller,
        });
    }
    if is_wordless {
        lines.clear();
    }
    let people = Binding::of([teller.unwrap_or(CharacterId::NOBODY), hearer]);
    Occasion {
        writes: marks.chain(misdeeds).chain(dispute).map(|key| (key, Operation::START)).collect(),
        evidence,
        causes: scene.into_iter().chain(claim.event).chain(reply.1.and_then(|rival| rival.event)).collect(),
        lines,
        principals: people,
        ..Occasion::new(Happening::Told(Some(belief), flaw), people, gist)
    }
}

/// How a hearer answers a claim that they have nothing against.
fn reply_to(view: View, belief: &Belief, knew: bool, earlier: Option<&Held>, is_answer: bool) -> &'static str {
    let (is_death, is_current) = (view.program.fates.is_death(belief.about), current_rules(view).is_some());
    match knew {
        true if is_death => narration::KNEW_OF_DEATH,
        _ if is_death && belief.is_affirmed() => narration::GRIEVES,
        true if is_answer && !is_whereabouts(view, belief) => narration::KNEW_AS_MUCH,
        true if is_current && earlier.is_some_and(|held| held.belief.way == Way::Saw) => narration::SAW_IT_TOO,
        _ if belief.is_believed() && (belief.value != Value::TRUE || is_whereabouts(view, belief)) => {
            narration::ACCEPTS_ALIBI
        }
        true => narration::KNEW,
        _ if !belief.is_believed() => narration::DOUBTS,
        _ if is_answer && !belief.about.first.is_person() => narration::ACCEPTS_ALIBI,
        _ if discredits(view, belief) && belief.about.first.is_entity() && !belief.about.first.is_a(Nature::Group) => {
            narration::WONDERS
        }
        _ if discredits(view, belief) => narration::SHOCKED,
        _ => narration::BELIEVES,
    }
}

pub(super) fn tell(commit: &mut Commit, told: Disclosed, scene: Option<EventId>) {
    let (view, &Disclosed { teller, hearer, claim, flaw, .. }) = (commit.view(), &told);
    if lives::is_told_in_vain(view, &claim) {
        return;
    }
    let mut belief = as_heard(view, &told);
    let (refutation, earlier) = (refutation(view, hearer, &belief), version_of(view, hearer, &belief).cloned());
    let is_about_hearer = view.has_beliefs() && view.program.vocabulary.is_about(hearer, belief.about);
    if refutation.is_some() {
        belief.confidence = Number::ZERO;
    } else if let Some(held) = earlier.as_ref().filter(|held| view.has_beliefs() && held.belief.origin != belief.origin)
    {
        belief.confidence = corroborated(held.belief.confidence, belief.confidence);
    }
    let is_bare_finding = told.is_finding && claim.about.first.is_unknown();
    let weighed =
        if refutation.is_none() && !is_about_hearer && !is_bare_finding { weigh(view, hearer, &belief) } else { None };
    let heard = belief;
    let belief = weighed.map_or(heard, |weighed| weighed.applied_to(view, heard));
    let knew = refutation.is_none()
        && (is_about_hearer
            || matches!(weighed, Some(Weighed::Stale))
            || earlier.as_ref().is_some_and(|held| held.belief.is_believed()));
    let reply = match (refutation, &weighed) {
        (Some(_), _) => (narration::CONTRADICTS, None),
        (_, Some(weighed)) => (weighed.reply(view, &belief), weighed.rival()),
        _ => (reply_to(view, &belief, knew, earlier.as_ref(), told.question.is_some()), None),
    };
    let occasion = occasion(view, told, belief, reply, scene);
    let event = commit.record(occasion);

    if let Some(teller) = teller {
        after_telling(commit, teller, hearer, &claim, event);
        if flaw != Some(Flaw::Muddle) {
            note_said(commit, teller, &claim, hearer);
        }
    }
    if let Some(ground) = refutation {
        return contradict(commit, hearer, &belief, &claim, ground.event, event);
    } else if is_about_hearer {
        return suspect_betrayal(commit, hearer, &belief, event);
    }
    let is_kept = belief.confidence == heard.confidence && keep(commit, hearer, belief, earlier);
    if let Some(weighed) = weighed {
        settle(commit, hearer, (&heard, weighed), event);
    }
    // They have felt it already if only a particular is new.
    let is_felt = knew
        || matches!(weighed, Some(Weighed::Clash(rival, _)) if rival.about == belief.about && rival.value == belief.value);
    if is_kept && belief.is_affirmed() && !is_felt {
        take_in(commit, hearer, &belief, event);
    }
    if is_kept && belief.is_affirmed() {
        put_together(commit, hearer, &belief, event);
    }
}

/// Keeps what is heard, unless the hearer has a better version, which then gains any particulars that it lacked.
fn keep(commit: &mut Commit, hearer: CharacterId, mut belief: Belief, earlier: Option<Held>) -> bool {
    let mut shared: Vec<_> = belief.source.into_iter().chain(belief.origin).collect();
    let view = commit.view();
    for nameless in beliefs(view, hearer).filter(|known| known.about.first.is_entity() && known.is_affirmed()) {
        if nameless.about.kind == belief.about.kind && is_same_deed(view, nameless, &belief) {
            belief.particulars = belief.particulars.filled_from(nameless.particulars);
        }
    }
    if let Some(Held { belief: known, shared: before, .. }) = earlier {
        let is_better = known.way.is_first_hand() || known.confidence >= belief.confidence;
        if is_better && (belief.is_set_aside || !known.is_set_aside) {
            let particulars = known.particulars.filled_from(belief.particulars);
            if particulars != known.particulars && belief.is_believed() {
                revise(commit, hearer, &known, |known| known.particulars = particulars);
            }
            if let Some(teller) = belief.source {
                note_shared(commit, hearer, &belief, teller, false);
            }
            return false;
        }
        commit.knowledge().drop_where(hearer, |held| held.belief == known);
        belief.particulars = belief.particulars.filled_from(known.particulars);
        shared.extend(before);
    }
    learn(commit, hearer, belief, shared);
    true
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
