//! One person asks another what they know, or where someone was, and may be refused.

use parlour_core::{CharacterId, EventId, Key, Step, Value};
use parlour_mind::beliefs::{Belief, Flaw, Way, worth};
use parlour_model::{Nature, Number, Operation, narration};
use parlour_rules::{Binding, Evidence};

use super::accounts::place_claimed;
use super::claims::{
    beliefs, current_rules, discredits, held, is_guilty_secret, is_whereabouts, minor, names, said, version_of,
};
use super::disguise::guise_that_fools;
use super::gossip::{Bearing, WEIGHT, bearing_on_hearer, is_news, reason_to_hide};
use super::memory::learn;
use super::speech::as_evidence;
use super::tell::{Disclosed, Telling, disclose};
use super::trail::{Stay, seeming, sightings, stay_of, stays_in};
use crate::commit::{Commit, Occasion};
use crate::decision::{Candidates, Rank};
use crate::record::{Gist, Happening};
use crate::text::claims::stock_line;
use crate::text::memories::{asking_line, subject_in_words};
use crate::view::View;

#[derive(Clone, Copy, Debug)]
pub enum Question {
    /// A person, a thing, a place, a group or a guise.
    About(CharacterId),
    Whereabouts(CharacterId, Step),
}

pub(crate) struct Unanswered {
    asker: CharacterId,
    asked: CharacterId,
    question: Question,
    is_shared: bool,
    /// Why they would not say, if they could have.
    refusal: Option<Vec<Evidence>>,
}

/// What someone has for a question.
enum Answer {
    Claim(Belief, Option<Flaw>),
    Withheld(Vec<Evidence>),
    /// Nothing that the asker has not had from them, or seen with them.
    NothingNew,
    Nothing,
}

/// The step that an asker has in mind. To check on a third person, it is that of the story which that one last told them.
pub fn time_to_ask_about(view: View, [asker, asked]: [CharacterId; 2], who: CharacterId) -> Step {
    let is_alibi =
        |claim: &&Belief| is_whereabouts(view, claim) && claim.about.first == who && claim.origin == Some(who);
    let alibi = beliefs(view, asker).filter(is_alibi).last().filter(|_| who != asked);
    alibi.map_or_else(|| time_in_question(view, [asker; 2], who), |alibi| alibi.since)
}

/// The time of the misdeed that is most on the mind of the first of two people, or else of the second, or else now.
/// Among equals, one that is laid to a suspect comes first, then one that is laid to nobody, and then the latest.
pub(super) fn time_in_question(view: View, people: [CharacterId; 2], suspect: CharacterId) -> Step {
    let is_lie = |belief: &Belief| {
        view.program.knowledge.as_ref().is_some_and(|rules| [rules.lied, rules.betrayed].contains(&belief.about.kind))
    };
    let latest = |person| {
        let deeds = beliefs(view, person).filter(|belief| belief.value == Value::TRUE && view.is_label(belief.about));
        let misdeeds =
            deeds.filter(|belief| discredits(view, belief) && !is_lie(belief) && belief.confidence > Number::ZERO);
        let news = |belief: &Belief| view.program.vocabulary.secret(belief.about.kind).map(|secret| secret.news);
        // Of those that are still talked of, the gravest comes first.
        let is_fresh = |belief: &Belief| view.now() - belief.since <= 3 * minor(view);
        misdeeds.max_by_key(|belief| {
            (
                is_fresh(belief),
                news(belief),
                belief.about.first == suspect,
                belief.about.first.is_entity(),
                belief.since,
            )
        })
    };
    people.into_iter().find_map(latest).map_or(view.now(), |belief| belief.since)
}

/// What someone knows of where another, or they themself, was at a step. It may be only that they were not somewhere.
pub(super) fn whereabouts(view: View, me: CharacterId, who: CharacterId, step: Step) -> Option<Belief> {
    let rules = current_rules(view)?;
    let way = if who == me { Way::Did } else { Way::Saw };
    let at = |place: CharacterId| {
        let second = if place.is_known() { place } else { CharacterId::unknown(Nature::Place) };
        Some(Belief {
            is_dated: true,
            ..Belief::certain(Key { kind: rules.was_at?, first: who, second }, way, step, None)
        })
    };
    let placing = |is_first_hand: bool| {
        let known = beliefs(view, me)
            .filter(|known| known.is_affirmed() && known.about.first == who && view.is_label(known.about));
        let timely = known
            .filter(|known| known.way.is_first_hand() == is_first_hand && (known.since - step).abs() <= rules.moment);
        let (known, place) = timely
            .filter_map(|known| Some((known, place_claimed(view, known)?)))
            .min_by_key(|(known, _)| (known.since - step).abs())?;
        let Belief { way, source, origin, confidence, event, deed, .. } = *known;
        Some((known.since, Belief { way, source, origin, confidence, event, deed, ..at(place)? }))
    };
    let (seen, mine) = (placing(true), stay_of(view, me, step).filter(|stay| !stay.is_forgotten && !stay.is_unseen));
    match (seen, mine) {
        (Some((since, seen)), _) if since == step => Some(seen),
        (_, Some(mine)) if who == me => at(mine.place),
        (_, Some(mine))
            if !mine.is_asleep
                && stay_of(view, who, step)
                    .is_some_and(|theirs| mine.is_with(&theirs) && seeming(view, me, who, &theirs) == who) =>
        {
            at(mine.place)
        }
        (Some((_, seen)), _) => Some(seen),
        (None, Some(mine))
            if !mine.is_asleep && is_public(view, mine.place) && !saw_a_stranger(view, me, mine, step) =>
        {
            Some(Belief { value: Value::FALSE, ..at(mine.place)? })
        }
        _ => placing(false).map(|(_, heard)| heard),
    }
}

/// Whether someone whose face they did not see was about, who could have been anybody.
fn saw_a_stranger(view: View, me: CharacterId, mine: Stay, step: Step) -> bool {
    let moment = current_rules(view).map_or(0, |rules| rules.moment);
    let is_by_one = |deed: &Belief| {
        deed.way == Way::Saw && deed.about.first.nature() == Nature::Guise && (deed.since - step).abs() <= moment
    };
    beliefs(view, me).any(is_by_one) || sightings(view, me, (mine, step)).iter().any(|(seen, ..)| !seen.is_person())
}

/// Whether there is only one such place to speak of. Nobody can say from their own home that another was not at home.
fn is_public(view: View, place: CharacterId) -> bool {
    let kind = place.place_among_its_like().and_then(|kind| view.program.model.life.places.get(kind));
    kind.is_some_and(|kind| kind.tenant.is_none())
}

fn misdeed_to_cover(view: View<'_>, me: CharacterId, step: Step) -> Option<&Belief> {
    let moment = current_rules(view)?.moment;
    beliefs(view, me)
        .find(|deed| (deed.since - step).abs() <= moment && discredits(view, deed) && is_guilty_secret(view, me, deed))
}

/// Where someone says that they were, if that is not where they were: what they have said before, or else, if they were
/// up to no good, the last other place that they had been.
pub(super) fn cover_story(view: View, me: CharacterId, truth: &Belief) -> Option<Belief> {
    let moment = current_rules(view)?.moment;
    let is_then = |belief: &Belief| (belief.since - truth.since).abs() <= moment;
    let mut stories =
        said(view, me).map(|held| &held.belief).filter(|story| is_whereabouts(view, story) && story.about.first == me);
    if let Some(story) = stories.rfind(|story| is_then(story) && story.value == Value::TRUE) {
        return Some(Belief { about: story.about, ..*truth }).filter(|_| story.about != truth.about);
    }
    misdeed_to_cover(view, me, truth.since)?;
    let earlier = stays_in(view, me, &(Step::MIN..=truth.since)).map(|(stay, _)| stay.place);
    let is_other = |place: &CharacterId| place.is_known() && *place != truth.about.second;
    let second = earlier.filter(is_other).last().or_else(|| view.roster().entities(Nature::Place).find(is_other))?;
    Some(Belief { about: Key { second, ..truth.about }, ..*truth })
}

/// Someone with a story of where they were tells only what they would have seen from there, or they would give it away.
fn seen_from_cover(view: View, me: CharacterId, who: CharacterId, step: Step) -> Option<Belief> {
    let story = cover_story(view, me, &whereabouts(view, me, me, step)?)?;
    let was_there = stay_of(view, who, step).is_some_and(|stay| stay.place == story.about.second);
    let (about, value) = (Key { first: who, ..story.about }, if was_there { Value::TRUE } else { Value::FALSE });
    Some(Belief { about, value, way: Way::Saw, deed: None, event: None, ..story })
}

fn where_they_were(view: View, asker: CharacterId, me: CharacterId, (who, step): (CharacterId, Step)) -> Answer {
    let Some(known) = whereabouts(view, me, who, step) else { return Answer::Nothing };
    if let Some(story) = (who == me).then(|| cover_story(view, me, &known)).flatten() {
        return Answer::Claim(Belief { deed: None, event: None, ..story }, Some(Flaw::Lie));
    }
    if let Some(seen) = (who != me).then(|| seen_from_cover(view, me, who, step)).flatten() {
        return Answer::Claim(seen, None);
    }
    // Whoever keeps a deed quiet does not put its doer at the scene.
    let is_then = |deed: &&Belief| {
        deed.about.first == who && current_rules(view).is_some_and(|rules| (deed.since - step).abs() <= rules.moment)
    };
    match beliefs(view, me).filter(is_then).chain([&known]).find_map(|claim| reason_to_hide(view, me, claim, asker)) {
        Some(reason) => Answer::Withheld(reason.evidence),
        None => Answer::Claim(Belief { deed: None, ..known }, None),
    }
}

/// The best news that someone has for an asker, on a subject or on any.
fn best_news(view: View, asker: CharacterId, me: CharacterId, subject: Option<CharacterId>) -> Answer {
    let (mut candidates, mut otherwise) = (Candidates::new(), Answer::Nothing);
    for held in held(view, me) {
        let (belief, Some(secret)) = (held.belief, view.program.vocabulary.secret(held.belief.about.kind)) else {
            continue;
        };
        if secret.news == Number::ZERO
            || subject.is_some_and(|subject| !names(&belief, subject))
            || !is_news(view, me, &belief)
        {
            continue;
        }
        let has_found_it = current_rules(view).is_some()
            && version_of(view, asker, &belief).is_some_and(|held| held.belief.way == Way::Inferred);
        match if has_found_it || held.shared.contains(&asker) {
            Bearing::Known
        } else {
            bearing_on_hearer(view, &belief, me, asker)
        } {
            Bearing::Known if matches!(otherwise, Answer::Nothing) => otherwise = Answer::NothingNew,
            Bearing::Known => {}
            Bearing::Withheld(evidence) => otherwise = Answer::Withheld(evidence),
            Bearing::News(_) => {
                // Stale news is worth less than a score can show, so the exact worth breaks ties.
                let worth = worth(secret.news, held, view.now(), minor(view).max(1));
                candidates.offer(Rank::of(Number::rounded(WEIGHT * worth), worth.to_bits()), belief);
            }
        }
    }
    candidates.best().map_or(otherwise, |(_, claim)| Answer::Claim(claim, None))
}

pub(super) fn answer(view: View, asker: CharacterId, asked: CharacterId, question: Question) -> Telling {
    let answer = match question {
        // To answer would be to give themself away.
        _ if guise_that_fools(view, asker, asked).is_some() => Answer::Nothing,
        Question::About(subject) => best_news(view, asker, asked, Some(subject)),
        Question::Whereabouts(who, step) => where_they_were(view, asker, asked, (who, step)),
    };
    let is_shared = matches!(answer, Answer::NothingNew);
    let refusal = match answer {
        Answer::Claim(claim, flaw) => {
            let misdeed = flaw.and_then(|_| misdeed_to_cover(view, asked, claim.since));
            let evidence = Vec::from_iter(misdeed.map(as_evidence));
            return Telling::Told(Disclosed {
                flaw,
                evidence,
                question: Some(question),
                ..Disclosed::new(Some(asked), asker, claim)
            });
        }
        Answer::Withheld(evidence) => Some(evidence),
        Answer::NothingNew | Answer::Nothing => None,
    };
    Telling::Unanswered(Unanswered { asker, asked, question, is_shared, refusal })
}

pub(crate) fn ask(
    commit: &mut Commit,
    asker: CharacterId,
    asked: CharacterId,
    question: Question,
    scene: Option<EventId>,
) {
    let telling = answer(commit.view(), asker, asked, question);
    disclose(commit, telling, scene);
}

pub fn has_news(view: View, me: CharacterId, asker: CharacterId, of: Option<CharacterId>) -> bool {
    matches!(best_news(view, asker, me, of), Answer::Claim(..))
}

/// Someone who is asked in passing tells the best news that they have, of some person or of anyone, or else nothing.
pub(crate) fn share_news(commit: &mut Commit, me: CharacterId, asker: CharacterId, of: Option<CharacterId>) {
    if let Answer::Claim(claim, _) = best_news(commit.view(), asker, me, of) {
        disclose(commit, Telling::Told(Disclosed::new(Some(me), asker, claim)), None);
    }
}

impl Unanswered {
    pub(super) fn record(self, commit: &mut Commit, scene: Option<EventId>) {
        let (view, Self { asker, asked, question, is_shared, refusal }) = (commit.view(), self);
        let (summary, reply) = match refusal {
            Some(_) => (narration::DECLINED, narration::DECLINES),
            None if is_shared => (narration::KNEW_NOTHING, narration::NOTHING_NEW),
            None => (narration::KNEW_NOTHING, narration::KNOWS_NOTHING),
        };
        let withheld = current_rules(view).and_then(|rules| rules.withheld).filter(|_| refusal.is_some());
        let label = withheld.map(|kind| Key { kind, first: asked, second: asker });
        let gist = Gist::handed(summary, [subject_in_words(view, question)]);
        let occasion = Occasion {
            writes: label.map(|key| (key, Operation::START)).into_iter().collect(),
            evidence: refusal.unwrap_or_default(),
            causes: Vec::from_iter(scene),
            lines: vec![asking_line(view, [asker, asked], question), stock_line(view, reply, [asked, asker], &[])],
            ..Occasion::new(Happening::Told(None, None), Binding::of([asked, asker]), gist)
        };
        let now = view.now();
        let event = commit.record(occasion);
        if let Some(label) = label {
            learn(commit, asker, Belief::certain(label, Way::Saw, now, Some(event)), Vec::new());
        }
    }
}
