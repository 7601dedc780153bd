//! The short answer to "why": the chief cause of something, and the chief cause of that, read from the record.

mod prose;

use parlour_core::{Cause, CharacterId, EventId, Key, Value, Viewpoint};
use parlour_mind::beliefs::{Flaw, Way};
use parlour_model::{Number, Upshot, narration};
use parlour_rules::{Binding, Evidence};

use self::prose::{Joint, Prose};
pub use self::prose::{Mention, name_as};
use crate::forgetting::Forgetting;
use crate::layers::knowledge::beliefs;
use crate::record::{Decision, Event, Happening, PlotSort, Reason};
use crate::view::View;

/// The id of the reason that news, or a grievance, is for an exchange.
pub(crate) const TOPIC: &str = "topic";
/// The ids of the reason that a plot is for an exchange, and of any other reason that is worded already.
pub(crate) const AIM: &str = "aim";
pub(crate) const PLAIN: &str = "plot";
/// An account stops after so many events, and at the second deed behind the one that it explains.
const MOST_EVENTS: usize = 10;
const MOST_DEEDS: usize = 2;

pub struct Account {
    pub text: String,
    /// Its first sentence.
    pub gist: String,
    /// The events that it goes through, the latest first.
    pub events: Vec<EventId>,
}

/// Gives accounts of a world as it stands.
#[derive(Clone, Copy)]
pub struct Historian<'a> {
    pub(crate) view: View<'a>,
    pub(crate) forgetting: &'a Forgetting,
}

struct Tracer<'a> {
    historian: Historian<'a>,
    view: View<'a>,
    prose: Prose<'a>,
    /// Whose account it is, if not the narrator's.
    speaker: Option<CharacterId>,
    events: Vec<EventId>,
    deeds: usize,
    /// Toward whom the last fact or relation was, which picks among the emotions of the event behind it.
    toward: Option<CharacterId>,
}

impl<'a> Historian<'a> {
    fn tracer(self, speaker: Option<CharacterId>) -> Tracer<'a> {
        Tracer {
            historian: self,
            view: self.view,
            prose: Prose::new(self.view, speaker),
            speaker,
            events: Vec::new(),
            deeds: 0,
            toward: None,
        }
    }

    /// With a speaker, it keeps to what they know and would admit.
    pub fn account_of(&self, event: &Event, speaker: Option<CharacterId>) -> Account {
        let mut tracer = self.tracer(speaker);
        match speaker {
            Some(me) if self.is_guilty_secret(me, event) => {
                tracer.prose.stock(Joint::Afresh, narration::NO_COMMENT, Binding::EMPTY)
            }
            _ if !tracer.follow(event.id, Joint::Afresh) => {
                tracer.prose.stock(Joint::Afresh, narration::NO_IDEA, Binding::EMPTY)
            }
            _ => {}
        }
        tracer.finish()
    }

    /// Goes on from an opening sentence to the chief of some reasons in one direction, or else of some facts.
    pub fn account_from(&self, opening: &str, reasons: &[Reason], in_favour: bool, facts: &[Evidence]) -> Account {
        let mut tracer = self.tracer(None);
        tracer.prose.sentence(opening);
        if !tracer.weigh(reasons, in_favour, None, Joint::Resumed) {
            tracer.ground(facts, Joint::Resumed);
        }
        tracer.finish()
    }

    /// Goes on from an opening sentence to whatever has changed a fact most since the start.
    pub fn account_of_fact(&self, opening: &str, key: Key) -> Account {
        let (mut tracer, entries) =
            (self.tracer(None), self.view.facts().cell(key).map_or(&[][..], |cell| cell.entries()));
        tracer.prose.sentence(opening);
        let Some(last) = entries.last() else { return tracer.finish() };
        if self.view.program.vocabulary.kind(key.kind).declared.fills.is_some() {
            tracer.prose.sentence("It rises by itself as time passes");
            if let Some(id) = last.cause.event() {
                tracer.follow(id, Joint::Afresh);
            }
            return tracer.finish();
        }
        let fact = Evidence { key, value: last.at(self.view.now()), cause: last.cause };
        let began = entries.iter().take_while(|own| own.cause.event().is_none()).last().map(|own| own.value);
        match began
            .filter(|_| self.chief_cause(&fact).is_none())
            .and_then(|began| self.greatest_move(&fact, fact.value > began))
        {
            Some((_, id)) => tracer.follow(id, Joint::Resumed),
            None => tracer.ground(&[fact], Joint::Resumed),
        };
        tracer.finish()
    }

    /// Whether any remembered event changed a fact.
    pub fn was_ever_changed(&self, key: Key) -> bool {
        self.view
            .chronicle()
            .from(EventId(0))
            .flat_map(|event| &event.changes)
            .any(|change| self.view.program.vocabulary.is_same_fact(change.key, key))
    }

    /// What someone would give as their reason for an event of theirs, which may be nothing.
    pub fn motive(&self, me: CharacterId, event: EventId) -> String {
        let mut tracer = self.tracer(Some(me));
        self.view.chronicle().get(event).into_iter().for_each(|event| tracer.look_behind(event));
        tracer.finish().text
    }

    /// The same for a fact of theirs, such as a liking or a feeling.
    pub fn grounds_for(&self, me: CharacterId, key: Key) -> String {
        let mut tracer = self.tracer(Some(me));
        tracer.ground(Evidence::of(self.view.facts(), key).as_slice(), Joint::Because);
        tracer.finish().text
    }

    /// Whether an event is a lie of someone's, or something else that they did on the quiet.
    fn is_guilty_secret(&self, me: CharacterId, event: &Event) -> bool {
        let tellings = self.view.chronicle().from(event.id).take_while(|own| own.step == event.step);
        let mut own =
            tellings.filter(|own| own.id == event.id || (own.causes.contains(&event.id) && own.actor == Some(me)));
        let begun = event.changes.iter().filter(|change| change.after == Value::TRUE).map(|change| &change.key);
        own.any(|own| own.detail.labels.iter().chain(begun.clone()).any(|&key| self.is_secret_of(me, key)))
    }

    fn is_secret_of(&self, me: CharacterId, key: Key) -> bool {
        self.view.program.drama.scheme_of(key.kind).is_some()
            || self.view.program.vocabulary.is_about(me, key)
                && self
                    .view
                    .program
                    .vocabulary
                    .secret(key.kind)
                    .is_some_and(|own| own.unnoticed || own.confidentiality > Number::ZERO)
    }

    /// The furthest that one remembered event has moved a score in a direction, up to when it had some value.
    fn greatest_move(&self, &Evidence { key, cause, .. }: &Evidence, upward: bool) -> Option<(Number, EventId)> {
        let (last, entries) = (cause.event()?, self.view.facts().cell(key)?.entries());
        let events =
            entries.iter().filter_map(|own| self.view.chronicle().get(own.cause.event().filter(|&id| id <= last)?));
        let moves = events.filter_map(|event| {
            let change = event.changes.iter().find(|own| self.view.program.vocabulary.is_same_fact(own.key, key))?;
            Some((if upward { change.after.0 - change.before.0 } else { change.before.0 - change.after.0 }, event.id))
        });
        moves.max()
    }

    /// Of the remembered events that moved a score to where it stood, the one that moved it most that way.
    fn chief_cause(&self, fact @ &Evidence { key, value, cause }: &Evidence) -> Option<EventId> {
        let (last, kind) = (cause.event()?, self.view.program.vocabulary.kind(key.kind));
        let entries = self.view.facts().cell(key).map_or(&[][..], |cell| cell.entries());
        let is_truth = entries.iter().any(|own| own.cause == cause);
        if kind.declared.sort != parlour_model::Sort::Score || kind.fades() || !is_truth {
            return Some(last);
        }
        let rose = value > kind.usually();
        // What it began as may count for more than anything since.
        let given = entries.iter().take_while(|own| matches!(own.cause, Cause::Given(_))).last();
        let head_start = given.map_or(Number::ZERO, |own| {
            if rose { own.value.0 - kind.usually().0 } else { kind.usually().0 - own.value.0 }
        });
        let moved = (value.0 - kind.usually().0).abs() - head_start;
        let is_partly_forgotten = || {
            let mut causes = entries.iter().filter_map(|entry| entry.cause.event());
            self.forgetting.gap_in(self.view, key).is_some() || causes.any(|id| self.view.chronicle().get(id).is_none())
        };
        match self.greatest_move(fact, rose) {
            Some((most, id)) if most > Number::ZERO && most.times(2) >= head_start => Some(id),
            // What has been forgotten may have counted for more than either.
            _ if moved.times(2) >= head_start && is_partly_forgotten() => Some(last),
            _ => (head_start <= Number::ZERO).then_some(last),
        }
    }
}

impl<'a> Tracer<'a> {
    fn finish(self) -> Account {
        let sentences = self.prose.finish();
        Account {
            text: sentences.join(" "),
            gist: sentences.into_iter().next().unwrap_or_default(),
            events: self.events,
        }
    }

    fn is_privy(&self, person: Option<CharacterId>) -> bool {
        self.speaker.is_none_or(|me| person == Some(me))
    }

    /// Tells an event and what lay behind it. Says whether there was anything that could be told.
    fn follow(&mut self, id: EventId, joint: Joint) -> bool {
        let view = self.view;
        let Some(event) = view.chronicle().get(id) else {
            self.speaker.is_none().then(|| self.prose.stock(Joint::Afresh, narration::FORGOTTEN, Binding::EMPTY));
            return self.speaker.is_none();
        };
        if self.events.len() == MOST_EVENTS || self.events.contains(&id) {
            return true;
        } else if let Some(me) = self.speaker.filter(|&me| !self.would_tell(me, event)) {
            let hearsay = beliefs(self.view, me)
                .filter(|own| own.deed == Some(id) && own.way == Way::Told && own.is_believed())
                .last();
            return hearsay.and_then(|own| own.event).is_some_and(|told| self.follow(told, joint));
        } else if let Some(me) = self.speaker.filter(|&me| event.detail.circumstances().fools(me)) {
            // They can give only what they saw.
            let seen = beliefs(view, me).filter(|belief| belief.deed == Some(id) && belief.is_affirmed());
            let Some(seen) = seen.filter(|belief| view.is_label(belief.about)).last() else { return false };
            self.events.push(id);
            self.prose.claim(joint, seen);
            return true;
        }
        self.events.push(id);
        // That a relation moved says no more than the reason that led here has.
        if joint != Joint::Afresh && matches!(event.detail.happening, Happening::Relation) && !event.causes.is_empty() {
            let cause = self.stirred_by(event);
            self.toward = event.target;
            return cause.is_some_and(|cause| self.follow(cause, joint));
        }
        // Nor does an action that the author has no words for add anything to its goal.
        if joint != Joint::Afresh && matches!(event.detail.happening, Happening::Activity) && !event.detail.authored {
            let goal = event
                .causes
                .iter()
                .filter_map(|&id| view.chronicle().get(id))
                .rfind(|own| matches!(own.detail.happening, Happening::Goal(_)));
            return goal.is_some_and(|goal| self.follow(goal.id, joint));
        }
        let toward = self.toward.take();
        match &event.detail.happening {
            Happening::Emotion(own)
                if let Some(felt) = own.triggered.iter().find(|own| toward.is_some() && own.toward == toward) =>
            {
                self.prose.feeling(joint, event.detail.binding[0], felt)
            }
            _ => self.prose.event(joint, event),
        }
        self.toward = event.target.filter(|_| matches!(event.detail.happening, Happening::Relation));
        if let Some((actor, guise)) =
            event.actor.and_then(|actor| Some((actor, event.detail.circumstances().guise_of(actor)?)))
            && self.speaker.is_none()
        {
            self.prose.aside(narration::SEEMED, Binding::of([actor, guise]));
        }
        if event.detail.faded {
            self.speaker.is_none().then(|| self.prose.stock(Joint::Afresh, narration::FORGOTTEN, Binding::EMPTY));
        } else {
            self.look_behind(event);
        }
        true
    }

    fn would_tell(&self, me: CharacterId, event: &Event) -> bool {
        let (record, view) = (&event.detail, self.view);
        match &record.happening {
            Happening::Emotion(feeling) => {
                event.actor == Some(me) && feeling.displays.iter().all(|own| own.weight >= Number::ZERO)
            }
            Happening::Relation
            | Happening::Goal(_)
            | Happening::Habit
            | Happening::Reading
            | Happening::Exposure(_) => event.actor == Some(me),
            Happening::Discussion(own) => own.people.contains(&me),
            Happening::Story(_) => false,
            Happening::Plot(twist) if twist.sort == PlotSort::Scheme => {
                event.actor == Some(me) && twist.outcome.is_some()
            }
            _ => {
                let missed = |key: &Key| {
                    key.second == me && view.program.vocabulary.secret(key.kind).is_some_and(|own| own.unnoticed)
                };
                let was_target = event.target == Some(me)
                    && (record.happening.belief().is_some() || !record.labels.iter().any(missed));
                let was_there = event.actor == Some(me) || was_target || record.witnesses.contains(&me);
                (was_there || beliefs(self.view, me).any(|own| own.event == Some(event.id)))
                    && !self.historian.is_guilty_secret(me, event)
            }
        }
    }

    /// What moved a relation: its holder's own emotion, or else the other's face.
    fn stirred_by(&self, event: &Event) -> Option<EventId> {
        let is_own = |id: &&EventId| self.view.chronicle().get(**id).is_some_and(|own| own.actor == event.actor);
        event.causes.iter().rfind(is_own).or(event.causes.last()).copied()
    }

    fn look_behind(&mut self, event: &Event) {
        let chronicle = self.view.chronicle();
        let cause = |fits: &dyn Fn(&Event) -> bool| {
            event.causes.iter().rev().filter_map(|&id| chronicle.get(id)).find(|own| fits(own)).map(|own| own.id)
        };
        let next = match &event.detail.happening {
            Happening::Exchange(decision) | Happening::Goal(decision) => {
                self.deeds += 1;
                if self.deeds <= MOST_DEEDS {
                    self.decision(event, decision);
                }
                return;
            }
            Happening::Told(None, _) if self.is_privy(event.actor) => {
                self.ground(&event.detail.evidence, Joint::Because);
                return;
            }
            Happening::Told(_, flaw) if self.speaker.is_none() => return self.hearsay(event, *flaw),
            Happening::Told(belief, _) => {
                let lie = |own: &&parlour_mind::beliefs::Belief| {
                    self.view.program.knowledge.as_ref().is_some_and(|knowledge| own.about.kind == knowledge.lied)
                        && own.is_believed()
                        && belief.is_some_and(|told| {
                            Some(own.about.first) == told.origin && own.about.second == told.about.first
                        })
                };
                let liar = self.speaker.and_then(|me| beliefs(self.view, me).find(lie)).map(|own| own.about.first);
                return liar
                    .into_iter()
                    .for_each(|liar| self.prose.stock(Joint::Afresh, narration::LYING, Binding::of([liar])));
            }
            Happening::Plot(twist) if twist.is_opening || twist.sort != PlotSort::Scheme || self.speaker.is_none() => {
                // An event in the engine's own words has given its setback already.
                let is_said = twist.sort == PlotSort::Scheme && !twist.is_opening && !event.detail.authored;
                let is_weighed = !is_said && self.weigh(&twist.reasons, true, event.actor, Joint::Because);
                let is_grounded =
                    (is_weighed && twist.is_opening) || self.ground(&event.detail.evidence, Joint::Because);
                if let Some(&last) = event.causes.last().filter(|_| !is_grounded) {
                    let is_cause = !is_weighed
                        && matches!(twist.outcome, Some(Upshot::Succeeded | Upshot::Kept) | None)
                        && !is_said;
                    self.follow(last, if is_cause { Joint::Because } else { Joint::Afresh });
                }
                return;
            }
            Happening::Relation => self.stirred_by(event),
            Happening::Activity => cause(&|own| matches!(own.detail.happening, Happening::Goal(_))),
            Happening::Trigger | Happening::Breach | Happening::Setback => {
                self.ground(&event.detail.evidence, Joint::Because);
                return;
            }
            Happening::Death | Happening::Departure => cause(&|own| !matches!(own.detail.happening, Happening::Change)),
            Happening::Emotion(_) | Happening::Habit | Happening::Exposure(_) | Happening::Story(_) => {
                event.causes.last().copied()
            }
            _ => None,
        };
        let joint = if matches!(event.detail.happening, Happening::Story(_)) { Joint::Afresh } else { Joint::Because };
        next.into_iter().for_each(|id| _ = self.follow(id, joint));
    }

    fn decision(&mut self, event: &Event, decision: &Decision) {
        let is_refusal = matches!(event.detail.happening, Happening::Exchange(_)) && !decision.accepted;
        // Further back, what matters of a refused exchange is the attempt, unless its labels are the responder's.
        let is_about_answer =
            self.events.len() == 1 || event.detail.labels.iter().any(|own| Some(own.first) == event.target);
        // If the actor was told to, only the answer was anyone's choice.
        let is_welcomed = !decision.chosen
            && self.events.len() == 1
            && decision.response.iter().any(|reason| reason.weight > Number::ZERO);
        let is_answer = match self.speaker {
            Some(me) => Some(me) == event.target,
            None => {
                (is_refusal || is_welcomed) && is_about_answer && decision.desire.iter().all(|own| own.rule.id != TOPIC)
            }
        };
        let (who, reasons) =
            if is_answer { (event.target, &decision.response) } else { (event.actor, &decision.desire) };
        if self.is_privy(who) && !self.weigh(reasons, !(is_answer && is_refusal), who, Joint::Because) {
            let facts = if is_answer { &[][..] } else { &event.detail.evidence };
            let is_hiding = self.speaker.is_some()
                && is_answer == is_refusal
                && reasons.iter().any(|own| (own.weight < Number::ZERO) == (is_answer && is_refusal));
            if !self.ground(facts, Joint::Because) && is_hiding {
                self.prose.stock(Joint::Afresh, narration::OWN_REASONS, Binding::EMPTY);
            }
        }
    }

    /// Tells the weightiest reason in one direction. Someone's own account passes over those that give away a secret.
    fn weigh(&mut self, reasons: &[Reason], in_favour: bool, who: Option<CharacterId>, joint: Joint) -> bool {
        let is_admitted = |own: &&Reason| {
            self.speaker.is_none_or(|me| own.evidence.iter().all(|fact| !self.historian.is_secret_of(me, fact.key)))
        };
        let pull = |own: &&Reason| if in_favour { own.weight } else { -own.weight };
        let chief = reasons
            .iter()
            .filter(|own| pull(own) > Number::ZERO)
            .filter(is_admitted)
            .max_by_key(|own| (own.rule.id == AIM, pull(own), own.evidence.len()));
        let Some(chief) = chief else { return false };
        if [AIM, PLAIN].contains(&&*chief.rule.id) {
            self.prose.worded(joint, chief);
            let source = chief.evidence.first().and_then(|fact| self.view.event(fact.cause.event()?));
            match source.filter(|event| matches!(&event.detail.happening, Happening::Plot(twist) if twist.is_opening)) {
                // The event in which they took up their aim would only say it again.
                Some(opening)
                    if !self.events.contains(&opening.id) && !opening.detail.faded && self.speaker.is_none() =>
                {
                    self.events.push(opening.id);
                    self.look_behind(opening);
                }
                Some(_) => {}
                None => _ = self.ground(&chief.evidence, Joint::Because),
            }
            return true;
        }
        let joint = if chief.rule.id == TOPIC { joint } else { self.prose.reason(joint, chief, who) };
        self.ground(&chief.evidence, joint);
        true
    }

    /// Follows the latest of the events that some facts come from.
    fn ground(&mut self, facts: &[Evidence], joint: Joint) -> bool {
        let view = self.view;
        let telling = facts.iter().filter(|own| {
            let kind = view.program.vocabulary.kind(own.key.kind);
            // A need rises by itself, and where someone stands is no cause of anything.
            kind.declared.fills.is_none()
                && !kind.link.is_some_and(parlour_model::Link::is_of_life)
                && self.speaker.is_none_or(|me| !self.historian.is_secret_of(me, own.key))
        });
        let need = facts.iter().find(|own| view.program.vocabulary.kind(own.key.kind).declared.fills.is_some());
        match telling.clone().filter_map(|own| Some((self.historian.chief_cause(own)?, own.key.second))).max() {
            Some((id, toward)) => {
                self.toward = Some(toward).filter(|own| own.is_named());
                self.follow(id, joint)
            }
            None if let Some(need) = need => {
                self.prose.need(joint, need.key);
                true
            }
            None if self.speaker.is_none()
                && telling.clone().any(|own| own.key.second.is_named() || joint == Joint::Resumed) =>
            {
                self.prose.stock(Joint::Afresh, narration::ALWAYS, Binding::EMPTY);
                true
            }
            None => false,
        }
    }

    /// Goes back from mouth to mouth, to a witness or a liar.
    fn hearsay(&mut self, event: &Event, flaw: Option<Flaw>) {
        let (view, Some(teller)) = (self.view, event.actor) else { return };
        let causes = || event.causes.iter().filter_map(|&id| view.chronicle().get(id));
        let scene = causes().rfind(|own| own.step == event.step && own.detail.happening.belief().is_none());
        let knowledge = view.program.knowledge.as_ref();
        let is_answer = knowledge.is_some_and(|knowledge| {
            event.detail.labels.iter().any(|own| [knowledge.denied, knowledge.confessed].contains(&own.kind))
        });
        if flaw == Some(Flaw::Lie) {
            self.prose.stock(Joint::Afresh, narration::LYING, Binding::of([teller]));
            self.deeds = MOST_DEEDS - 1;
            match scene.map(|own| (own, &own.detail.happening)) {
                Some((_, Happening::Exchange(own))) if is_answer => {
                    _ = self.weigh(&own.response, false, Some(teller), Joint::Because)
                }
                Some((scene, _)) if scene.actor == Some(teller) || !view.program.model.is_current() => {
                    self.look_behind(scene)
                }
                // It was an answer to another's question.
                _ if view.program.model.is_current() => _ = self.ground(&event.detail.evidence, Joint::Because),
                _ => {}
            }
            return;
        } else if flaw == Some(Flaw::Muddle) {
            self.prose.stock(Joint::Afresh, narration::MUDDLED, Binding::of([teller]));
        }
        let holder = if is_answer { event.target.unwrap_or(teller) } else { teller };
        let about = event.detail.happening.belief().map(|own| own.about);
        let is_source = |own: &&Event| match own.detail.happening.belief() {
            Some(belief) => flaw.is_some() || Some(belief.about) == about,
            None => Some(own.id) == event.detail.happening.belief().and_then(|own| own.deed),
        };
        let Some(source) = causes().rfind(is_source).filter(|_| self.events.len() < MOST_EVENTS) else { return };
        match (&source.detail.happening, source.actor) {
            (Happening::Told(_, earlier), Some(before)) if flaw.is_none() && !source.detail.faded => {
                self.events.push(source.id);
                self.prose.stock(Joint::Afresh, narration::HAD_IT_FROM, Binding::of([holder, before]));
                self.hearsay(source, *earlier);
            }
            (Happening::Told(..) | Happening::Exposure(_), _) => _ = self.follow(source.id, Joint::Afresh),
            _ => {
                self.events.push(source.id);
                (source.actor != Some(holder))
                    .then(|| self.prose.stock(Joint::Afresh, narration::SAW_IT, Binding::of([holder])));
            }
        }
    }
}
