//! Every write to what the layers share, in a fixed order.
//!
//! A layer reads a [`View`] and gives back effects: an [`Occasion`] or a [`Given`]. Where its next reading depends on an
//! effect, it is lent a `Commit` to hand each one to.

mod entities;
mod moves;
mod occasion;
mod passages;
mod triggers;
mod witness;

use std::sync::Arc;

use parlour_core::{Cause, CharacterId, EventId, FactChange, Key, Step, Stream, Viewpoint};
use parlour_mind::beliefs::Belief;
use parlour_model::{Link, Operation, Problem, Span, narration, stable_hash};
use parlour_rules::{Binding, Evidence};

pub(crate) use self::occasion::Occasion;
pub use self::triggers::Firing;
pub(crate) use self::triggers::fired_triggers;
pub(crate) use self::witness::{is_among, onlookers};
use crate::layers::emotion::{self, Meaning};
use crate::layers::knowledge::{self, Knowledge};
use crate::layers::stories::Stories;
use crate::layers::{deaths, lives, opinions, plots, relations};
use crate::program::Program;
use crate::record::{Event, Gist, Happening, Record};
use crate::shared::Audience;
use crate::shared::{Calms, Course, Deed, Shared, deeds_listed, is_tallied};
use crate::text;
use crate::view::View;

/// A starting value, with the line that it comes from.
pub(crate) type Given = (Key, Operation, Span);

pub(crate) struct Commit<'a> {
    pub program: &'a Program,
    shared: &'a mut Shared,
    stories: &'a mut Stories,
}

impl<'a> Commit<'a> {
    #[inline]
    pub fn new(program: &'a Program, shared: &'a mut Shared, stories: &'a mut Stories) -> Self {
        Self { program, shared, stories }
    }

    #[inline]
    pub fn reborrow(&mut self) -> Commit<'_> {
        Commit::new(self.program, self.shared, self.stories)
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(self.program, self.shared)
    }

    /// Only the knowledge layer can see inside it.
    pub fn knowledge(&mut self) -> &mut Knowledge {
        &mut self.shared.knowledge
    }

    pub fn calms(&mut self) -> &mut Calms {
        &mut self.shared.store.calms
    }

    pub fn course(&mut self) -> &mut Course {
        &mut self.shared.course
    }

    /// The statuses of schemes that have been started since this was last asked.
    pub fn take_plotted(&mut self) -> Vec<Key> {
        std::mem::take(&mut self.shared.store.plotted)
    }

    /// Sets what rules can test of the story as a whole, and says whether that is a change.
    pub fn set_marks(&mut self, marks: Vec<u64>) -> bool {
        let store = &mut self.shared.store;
        let is_change = store.facts.surroundings.marks != marks;
        if is_change {
            store.facts.surroundings.marks = marks;
            store.trigger_matches.stir();
        }
        is_change
    }

    pub fn set_offstage(&mut self, person: CharacterId, is_offstage: bool) {
        self.shared.store.facts.roster.set_offstage(person, is_offstage);
        knowledge::note_stay(self, person, |stay| stay.is_unseen = is_offstage);
    }

    /// The stages of an event that people may see, learn of and feel about, in order.
    pub fn happen(&mut self, mut occasion: Occasion) -> EventId {
        // Where there was no choice of scene, as at the end of a scheme, it is told in the engine's plain words.
        if occasion.scene.is_some_and(|scene| lives::is_scene_barred(self.view(), scene, &occasion.binding)) {
            occasion.scene = None;
        }
        self.make_things(&mut occasion);
        self.add_passages(&mut occasion);
        let view = self.view();
        occasion.add_script(view);
        if view.program.model.is_current() {
            entities::complete(view, &mut occasion);
        }
        if view.program.lives.is_some() {
            occasion.writes.retain(|&(key, operation)| !lives::is_barred(view, key, operation));
        }
        witness::witness(view, &mut occasion);
        // Like its lines, what a scene means and gives away goes by the world as it stands when the scene begins.
        let meaning = emotion::interpret(view, &mut occasion);
        let disclosures = knowledge::disclosures(view, &occasion);
        let sighting = knowledge::sighting(view, &occasion);
        let (scene, people, principals) = (occasion.scene, occasion.binding, occasion.principals);
        let company = occasion.company.clone();

        let event = self.record(occasion);
        if let Some(sighting) = sighting {
            knowledge::notice(self, sighting, event);
        }
        for disclosure in disclosures {
            knowledge::disclose(self, disclosure, Some(event));
        }
        if let Some(meaning) = meaning {
            self.stir(&meaning.with_changes(self.view(), event), event);
        }
        if let Some(scene) = scene {
            plots::note_promises(self, scene, people, event);
            lives::pass_on_secrets(self, scene, people, event);
            opinions::pursue(self, scene, (people, principals), company.as_deref(), event);
        }
        deaths::follow(self, event);
        event
    }

    /// Everyone feels what an event means to them, and then their relations move.
    fn stir(&mut self, meaning: &Meaning, cause: EventId) {
        let mut reactions = Vec::new();
        // Everyone appraises the world as the event left it, before anyone's feelings have changed it.
        for appraised in meaning.appraise_all(self.view()) {
            let Some((mut reaction, feeling)) = emotion::react(self.view(), appraised, meaning) else { return };
            reaction.event = feeling.map(|feeling| self.record(Occasion { causes: vec![cause], ..feeling }));
            reactions.push(reaction);
        }
        for nudge in relations::nudges(self.view(), &reactions, cause, &meaning.circumstances) {
            if let Some(occasion) = nudge.occasion(self.view()) {
                self.record(Occasion { source: Some(cause), ..occasion });
            }
        }
    }

    /// Someone takes news to heart as if they had looked on, so far as they believe it.
    pub fn take_to_heart(&mut self, hearer: CharacterId, news: &Belief, event: EventId) {
        if let Some(meaning) = emotion::interpret_news(self.view(), hearer, news) {
            self.stir(&meaning, event);
        }
    }

    /// Applies an event's writes, and puts it in the chronicle. Nobody witnesses it or feels anything about it.
    pub fn record(&mut self, occasion: Occasion) -> EventId {
        let place = occasion.place.or_else(|| occasion.where_it_happens(self.view()));
        let Occasion {
            happening,
            scene,
            credit,
            binding,
            principals,
            writes,
            evidence,
            causes,
            witnesses,
            lines,
            gist,
            text,
            source,
            mut circumstances,
            company,
            ..
        } = occasion;
        let (program, id) = (self.program, self.view().next_event());
        let script = scene.map(|scene| &program.scenes[scene]);
        if program.model.is_current() {
            let particulars =
                writes.iter().map(|&(key, _)| key).filter(|key| program.vocabulary.kind(key.kind).is_particular());
            circumstances.particulars.extend(particulars);
        }
        self.shared.course.spent.extend(script.iter().flat_map(|scene| &scene.once).cloned());
        let happened = circumstances.happened;
        let audience = Audience::of(self.view(), binding.people().chain(witnesses.iter().copied()));
        let deck = script.zip(audience).map(|(scene, audience)| audience.deck_of_scene(&scene.credit.id));
        let choices = text::next_choices(self.view(), deck);
        let detail = Record {
            happening,
            credit: credit.or_else(|| script.map(|scene| Arc::clone(&scene.credit))),
            binding,
            gist,
            authored: text.is_some() || script.is_some_and(|scene| scene.summary.is_some()),
            lines,
            labels: Vec::new(),
            witnesses,
            place,
            unusual: (!circumstances.is_plain()).then(|| Box::new(circumstances)),
            evidence,
            faded: false,
            scene,
            choices,
        };
        let (step, actor, target) = (self.view().now(), principals.get(0), principals.get(1));
        let mut event = Event { id, step, actor, target, causes, changes: Vec::new(), detail };
        // Lines speak of the world as it stands when the scene begins.
        for deck in text::capture(self.view(), &mut event, text, company.as_deref(), audience).into_iter().chain(deck) {
            self.shared.course.decks.note_dealt(deck);
        }

        for &(key, operation) in &writes {
            let kind = program.vocabulary.kind(key.kind);
            if let Some(step) = happened.filter(|_| kind.is_label()) {
                self.shared.store.mark_the_past(program, key, step, Cause::Event(id));
            } else if let Some(change) = self.write(key, operation, Cause::Event(id)) {
                self.note_for_memory(&change);
                event.changes.push(change);
                for (key, operation) in emotion::knock_on(self.view(), &change) {
                    event.changes.extend(self.write(key, operation, Cause::Event(id)));
                }
            }
            if kind.is_label()
                && !kind.is_exchange()
                && kind.link != Some(Link::Saw)
                && !kind.is_particular()
                && !knowledge::is_wearing(program, &event.detail, key)
            {
                event.detail.labels.push(key);
            }
        }

        let grounds =
            event.detail.happening.reasons().flat_map(|reason| &reason.evidence).chain(&event.detail.evidence);
        event.causes.extend(grounds.filter_map(|evidence| evidence.cause.event()));
        event.causes.sort_unstable();
        event.causes.dedup();
        self.tally(&event, source);
        if !program.drama.peaks.is_empty() && plots::is_peak(self.view(), &event, &writes) {
            self.shared.course.last_peak = Some(step);
        }
        let view = View::new(program, self.shared);
        let fingerprint = fingerprint(view, &event);
        self.stories.sift(view, &event, &writes);
        self.shared.chronicle.record(event, fingerprint);
        id
    }

    /// Notes what an event has done to the scores between people. A relation moves for the sake of another event.
    fn tally(&mut self, event: &Event, source: Option<EventId>) {
        let program = self.program;
        let mut changes = event.changes.iter().filter(|change| is_tallied(program, change.key.kind)).peekable();
        if changes.peek().is_none() {
            return;
        }
        let is_relation = matches!(event.detail.happening, Happening::Relation);
        let source = source.or(event.causes.last().copied().filter(|_| is_relation));
        let source = source.and_then(|source| self.view().event(source)).unwrap_or(event);
        let (deed, choices) = (Deed::of(self.view(), source), text::screens::choices_of_deed(self.view(), source));
        let seen: Vec<_> = changes.map(|change| (change, deed.as_seen_by(change.key.first, &source.detail))).collect();
        for (change, deed) in seen {
            let most = deeds_listed(self.view(), change.key);
            self.shared.store.regards.note(program, change, deed, choices, most);
        }
    }

    pub fn record_all(&mut self, occasions: impl IntoIterator<Item = Occasion>) {
        for occasion in occasions {
            self.record(occasion);
        }
    }

    /// Changes a fact with no event of its own, unless the fact is fixed.
    pub fn write(&mut self, key: Key, operation: Operation, cause: Cause) -> Option<FactChange> {
        self.shared.store.apply(self.program, key, operation, cause)
    }

    /// Sets starting values, which even a layer that is off has.
    pub fn give(&mut self, facts: impl IntoIterator<Item = Given>) {
        for (key, operation, span) in facts {
            if self.program.town.is_none() {
                self.give(
                    entities::displaced(self.view(), key, operation)
                        .into_iter()
                        .map(|other| (other, Operation::End, span))
                        .collect::<Vec<_>>(),
                );
            }
            let Some(change) = self.shared.store.give(self.program, key, operation, span) else { continue };
            self.note_for_memory(&change);
            let view = self.view();
            for (key, operation) in
                emotion::knock_on(view, &change).into_iter().chain(emotion::shown_at_first(view, &change))
            {
                self.shared.store.give(self.program, key, operation, span);
            }
        }
    }

    /// Records the stories that are complete, now that the events which completed them have run their course.
    pub fn tell_stories(&mut self) {
        let finished = self.stories.take_finished(self.program);
        self.record_all(finished);
    }

    /// Ends any piece of work, so that the next one reads rules that are up to date.
    pub fn finish(&mut self) -> Result<(), Problem> {
        self.tell_stories();
        self.refresh()
    }

    /// Redoes the totals and the triggers' matches that writes and the clock have touched.
    pub fn refresh(&mut self) -> Result<(), Problem> {
        self.shared.store.refresh().map_err(|overrun| self.program.exploded(overrun))
    }

    /// Moves the clock, ends each status at the step when its time is up, and lets beliefs lapse.
    pub fn advance_to(&mut self, step: Step) {
        while let Some(due) = self.shared.store.expiries.next_step().filter(|&due| due <= step) {
            self.shared.store.facts.advance_to(due);
            let mut keys = Vec::new();
            for key in self.shared.store.expiries.take(due) {
                self.program.vocabulary.filings(key, |key| keys.push(key));
            }
            // The order in which timers were set is not saved, so it must not matter.
            keys.sort_by_cached_key(|&key| self.view().mix_key(Stream::default(), key).draw());
            for key in keys {
                if self.view().facts().cell(key).is_some_and(|cell| cell.expires() == Some(due)) {
                    self.expire(key);
                }
            }
        }
        self.shared.store.facts.advance_to(step);
        knowledge::let_lapse(self);
    }

    fn expire(&mut self, key: Key) {
        let is_of_the_dead = self.view().is_dead(key.first) && Some(key.kind) != self.program.fates.dead;
        if is_of_the_dead || self.shared.course.ending.is_some() {
            self.write(key, Operation::End, Cause::given(Span::NOWHERE));
            return;
        }
        let phrase = match key.second.is_named() {
            _ if self.program.is_prospect(key.kind) => narration::LAPSED,
            true => narration::EXPIRED_BETWEEN,
            false => narration::EXPIRED,
        };
        self.happen(Occasion {
            writes: vec![(key, Operation::End)],
            evidence: Evidence::of(self.view().facts(), key).into_iter().collect(),
            ..Occasion::new(Happening::Expiry, Binding::of([key.first, key.second]), Gist::naming(phrase, key.kind))
        });
    }
}

/// What stands for an event in the digest of a game. It leaves out wording.
fn fingerprint(view: View, event: &Event) -> u64 {
    let record = &event.detail;
    // Only these have ids that owe nothing to wording.
    let is_named = record.happening.is_deed()
        || matches!(record.happening, Happening::Trigger | Happening::Goal(_) | Happening::Plot(_));
    let what = record.credit.as_ref().filter(|_| is_named).map_or(0, |credit| stable_hash(&credit.id));
    let people = record.binding.people().chain(record.witnesses.iter().copied());
    let mut mixed = view.mix_people(Stream::default().with(what), people);
    if let Some(belief) = record.happening.belief() {
        mixed = view.mix_key(mixed, belief.about).with(belief.confidence.thousandths() as u64);
    }
    for change in &event.changes {
        mixed = view.mix_key(mixed, change.key).with(change.after.0.thousandths() as u64);
    }
    for &label in record.labels.iter().chain(&record.circumstances().particulars) {
        mixed = view.mix_key(mixed, label);
    }
    mixed.draw()
}
