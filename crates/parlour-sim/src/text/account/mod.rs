//! The short answer to "why": the chief cause of something, and the chief cause of that, read from the record.

mod prose;
mod tracer;

use parlour_core::{Cause, CharacterId, EventId, Key, Value, Viewpoint};
use parlour_model::{Number, narration};
use parlour_rules::{Binding, Evidence};

use self::prose::Joint;
use self::tracer::Tracer;
use crate::forgetting::Forgetting;
use crate::record::{Event, Reason};
use crate::view::View;

/// The id of the reason that news, or a grievance, is for an exchange.
pub(crate) const TOPIC: &str = "topic";
/// The ids of the reason that a plot is for an exchange, and of any other reason that is worded already.
pub(crate) const AIM: &str = "aim";
pub(crate) const PLAIN: &str = "plot";
/// The same, where it is the director's.
pub(crate) const DIRECTED: &str = "plot/director";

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
    /// To whom a character gives their own account.
    pub(crate) listener: Option<CharacterId>,
}

impl<'a> Historian<'a> {
    /// A character's account then says "you" for this person, and leaves out what would be kept from them.
    #[must_use]
    pub fn to(self, listener: CharacterId) -> Self {
        Self { listener: Some(listener), ..self }
    }

    fn tracer(self, speaker: Option<CharacterId>) -> Tracer<'a> {
        Tracer::new(self, speaker)
    }

    /// With a speaker, it keeps to what they know and would admit.
    pub fn account_of(&self, event: &Event, speaker: Option<CharacterId>) -> Account {
        let mut tracer = self.tracer(speaker);
        if speaker.is_none() && self.view.program.model.is_current() {
            // What it should lead with is known only once it has been gone through.
            let mut scout = self.tracer(None);
            scout.follow(event.id, Joint::Afresh);
            tracer.lead = scout.surprise;
        }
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
        if let Some(words) = super::lives_in_words(self.view, key) {
            tracer.prose.sentence(&words);
        }
        let Some(last) = entries.last() else { return tracer.finish() };
        if self.view.program.vocabulary.kind(key.kind).declared.fills.is_some() {
            tracer.prose.sentence(&super::words(self.view, "why.rises", &[]));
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
    pub fn motive(&self, me: CharacterId, event: EventId) -> Account {
        let mut tracer = self.tracer(Some(me));
        tracer.allow_a_deed();
        self.view.chronicle().get(event).into_iter().for_each(|event| tracer.look_behind(event));
        tracer.finish()
    }

    /// The same for a fact of theirs, such as a liking or a feeling.
    pub fn grounds_for(&self, me: CharacterId, key: Key) -> Account {
        let mut tracer = self.tracer(Some(me));
        tracer.ground(Evidence::of(self.view.facts(), key).as_slice(), Joint::Because);
        tracer.finish()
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
