//! The world as a layer reads it.

mod questions;

use std::collections::BTreeSet;
use std::sync::Arc;

use parlour_core::{
    CharacterId, Chronicle, EventId, Facts, Key, KindId, Outlook, Pose, Roster, Step, Stream, Value, Viewpoint,
};
use parlour_life::{Place, Terrain};
use parlour_model::{Layer, Link, Number, Operation, Problem, limits};
use parlour_rules::{Binding, Checkpoint, Overrun, Pattern, Reader, Scope, Scores};

use crate::layers::knowledge::{self, Knowledge};
use crate::program::{Guard, Program};
use crate::record::{Event, Reason, Record};
use crate::shared::{Calm, Regards, Share, Shared, is_tallied};
use crate::space::Space;

/// The program, the roster, the facts, the chronicle and the space. Nothing can be changed through it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub program: &'a Program,
    shared: &'a Shared,
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn new(program: &'a Program, shared: &'a Shared) -> Self {
        Self { program, shared }
    }

    #[inline]
    pub fn facts(self) -> &'a Facts {
        &self.shared.store.facts
    }

    #[inline]
    pub fn roster(self) -> &'a Roster {
        &self.facts().roster
    }

    pub fn chronicle(self) -> &'a Chronicle<Record> {
        &self.shared.chronicle
    }

    #[inline]
    pub fn space(self) -> &'a Space {
        &self.shared.space
    }

    /// It is empty in a world of turns.
    #[inline]
    pub fn terrain(self) -> &'a Terrain {
        self.space().terrain()
    }

    /// A place's kind, as its number among the model's.
    #[inline]
    pub fn kind_of(self, place: Place) -> usize {
        self.terrain().kind_of(place)
    }

    /// The scene that is played at a place, if one is.
    pub fn scene_at(self, place: Place) -> Option<usize> {
        self.program.town.as_ref()?.scene_at(self.kind_of(place))
    }

    #[inline]
    pub(crate) fn knowledge(self) -> &'a Knowledge {
        &self.shared.knowledge
    }

    #[inline]
    pub(crate) fn scores(self) -> &'a Scores {
        &self.shared.store.scores
    }

    pub fn seed(self) -> u64 {
        self.shared.seed
    }

    #[inline]
    pub fn now(self) -> Step {
        self.facts().now()
    }

    /// `None` if it is forgotten.
    pub fn event(self, id: EventId) -> Option<&'a Event> {
        self.chronicle().get(id)
    }

    pub fn next_event(self) -> EventId {
        self.chronicle().next_id()
    }

    /// Everyone who has not left.
    pub fn cast(self) -> impl ExactSizeIterator<Item = CharacterId> + Clone + use<'a> {
        self.roster().cast().iter().copied()
    }

    /// A town whose work is spread over the steps, and which keeps less of its past, for its size or for its budget.
    pub fn is_city(self) -> bool {
        self.program.town.is_some() && (self.cast().len() > limits::ROOM || self.budget().is_some())
    }

    pub fn budget(self) -> Option<u32> {
        self.shared.budget
    }

    /// Those whose last day the host wants kept.
    pub fn important(self) -> &'a BTreeSet<CharacterId> {
        &self.shared.important
    }

    pub fn unwanted_events(self) -> u64 {
        self.shared.unwanted_events
    }

    /// Whether a layer is switched off for an experiment.
    pub(crate) fn is_off(self, layer: Layer) -> bool {
        self.program.model.without.has(layer)
    }

    #[inline]
    pub fn is_onstage(self, person: CharacterId) -> bool {
        self.roster().is_onstage(person)
    }

    #[inline]
    pub fn is_dead(self, person: CharacterId) -> bool {
        self.roster().is_dead(person)
    }

    /// `None` if nothing is known of what lies ahead of them.
    #[inline]
    pub(crate) fn calm(self, person: CharacterId) -> Option<Calm> {
        self.shared.store.calms.of(person, self.now())
    }

    pub(crate) fn regards(self) -> &'a Regards {
        &self.shared.store.regards
    }

    /// The deeds that have moved a score between two people. `None` for a kind that is not kept track of.
    pub fn shares_of(self, score: Key) -> Option<&'a [Share]> {
        is_tallied(self.program, score.kind).then(|| self.regards().behind(score))
    }

    #[inline]
    pub fn course(self) -> &'a crate::shared::Course {
        &self.shared.course
    }

    pub fn lineage(self) -> &'a crate::shared::Lineage {
        &self.shared.lineage
    }

    /// `None` unless a history is being played.
    #[inline]
    pub(crate) fn era(self) -> Option<&'a crate::layers::lives::Era> {
        self.shared.era.as_ref()
    }

    /// Whether a chance comes off for some people in this step.
    #[inline]
    pub(crate) fn is_lucky(self, chance: Option<Number>, fingerprint: u64, people: &Binding) -> bool {
        chance.is_none_or(|chance| {
            (self.mix_people(self.stream("chance").with(fingerprint), people.people()).below(1000) as i64)
                < chance.thousandths()
        })
    }

    pub fn is_player(self, person: CharacterId) -> bool {
        self.roster().standing(person).player
    }

    #[inline]
    pub fn is_asleep(self, person: CharacterId) -> bool {
        self.facts().surroundings.is_asleep(person)
    }

    /// Those who would have to talk in a scene, and are asleep.
    pub(crate) fn sleepers_in(self, scene: usize, people: Binding) -> impl Iterator<Item = CharacterId> + use<'a> {
        let talkers = self.program.scenes[scene].talkers.iter().map(move |&talker| people.person(talker));
        talkers.filter(move |&person| self.is_asleep(person))
    }

    pub(crate) fn has_dead_speaker(self, scene: usize, people: Binding) -> bool {
        let mut speakers = self.program.scenes[scene].lines.iter().filter_map(|line| line.speaker);
        speakers.any(|speaker| self.is_dead(people.person(speaker)))
    }

    /// In a world of turns nobody has one until the host takes over the space.
    #[inline]
    pub fn pose(self, person: CharacterId) -> Pose {
        self.facts().surroundings.poses.get(person.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn number(self, kind: KindId, first: CharacterId, second: CharacterId) -> Number {
        self.facts().value(Key { kind, first, second }).0
    }

    #[inline]
    pub(crate) fn value(self, key: Key) -> Value {
        self.facts().value(key)
    }

    /// The first declared entity that someone is linked to, such as their guise.
    #[inline]
    pub fn linked_to(self, link: Link, person: CharacterId) -> Option<CharacterId> {
        if link.leads_to().is_none_or(|nature| self.program.vocabulary.declared_count(nature) == 0) {
            return None;
        }
        let mut links = self.program.vocabulary.links(link);
        links.find(|(_, kind)| kind.is_some_and(|kind| self.has(kind, person))).map(|(entity, _)| entity)
    }

    /// The value of a personal score.
    pub(crate) fn score(self, kind: KindId, person: CharacterId) -> f64 {
        self.number(kind, person, CharacterId::NOBODY).to_f64()
    }

    #[inline]
    pub(crate) fn has(self, kind: KindId, person: CharacterId) -> bool {
        self.number(kind, person, CharacterId::NOBODY) >= Number::ONE
    }

    pub(crate) fn liking_key(self, first: CharacterId, second: CharacterId) -> Option<Key> {
        self.program.vocabulary.relations.map(|[kind, ..]| Key { kind, first, second })
    }

    pub(crate) fn liking(self, of: CharacterId, toward: CharacterId) -> Number {
        self.liking_key(of, toward).map_or(Number::ZERO, |key| self.facts().value(key).0)
    }

    pub(crate) fn is_label(self, key: Key) -> bool {
        self.facts().kind(key.kind).momentary
    }

    pub fn is_pinned(self, key: Key) -> bool {
        self.shared.store.pinned.contains(&key)
    }

    pub(crate) fn pins(self) -> impl Iterator<Item = Key> + use<'a> {
        self.shared.store.pinned.iter().copied()
    }

    /// Whether a fact is pinned, is of a layer that is off, or is about someone who has left.
    pub(crate) fn is_fixed(self, key: Key) -> bool {
        self.shared.store.is_fixed(self.program, key)
    }

    /// Whether an operation would change a fact or leave a label.
    pub(crate) fn would_show(self, key: Key, operation: Operation) -> bool {
        self.shared.store.would_show(self.program, key, operation)
    }

    /// For conditions and effects that a host has typed, which can name anyone in the roster.
    pub fn scope(self) -> Scope<'a> {
        Scope::new(&self.program.vocabulary).among(self.roster())
    }

    /// The facts as someone takes them to be. For nobody, or without the knowledge layer, that is as they are.
    #[inline]
    pub fn outlook(self, me: CharacterId) -> Outlook<'a> {
        match &self.program.knowledge {
            Some(rules) if me.is_person() => self.knowledge().outlook(me, rules, self.facts()),
            _ => Outlook::omniscient(self.facts()),
        }
    }

    /// The same, as someone weighs how to deal with another, who may be in disguise.
    #[inline]
    pub(crate) fn outlook_on(self, me: CharacterId, other: CharacterId) -> Outlook<'a> {
        match knowledge::guise_that_fools(self, me, other) {
            Some(guise) => self.outlook(me).masking(other, guise),
            None => self.outlook(me),
        }
    }

    /// Every search goes through one of these, so that [`View::overrun_since`] hears of any that overruns.
    #[inline]
    pub(crate) fn reader<'r, V: Viewpoint>(self, facts: &'r V) -> Reader<'r, V>
    where
        'a: 'r,
    {
        Reader::reporting(facts, &self.shared.overruns)
    }

    /// Whether some conditions hold, as far as the first of the people knows.
    pub(crate) fn fits(self, pattern: &Pattern, people: Binding) -> bool {
        self.reader(&self.outlook(people[0])).first(pattern, &people).is_some()
    }

    /// A guard's rule as a reason, if it holds for a scene's people as far as someone knows.
    pub(crate) fn passes(self, judge: CharacterId, guard: &Guard, people: &Binding) -> Option<Reason> {
        self.passes_in(self.outlook(judge), guard, people)
    }

    pub(crate) fn passes_in(self, outlook: Outlook, guard: &Guard, people: &Binding) -> Option<Reason> {
        let given = Binding::of(guard.inputs.iter().map(|&term| people.person(term)));
        if given.people().count() != guard.inputs.len() {
            return None;
        }
        let (reader, rule) = (self.reader(&outlook), &self.program.rules[guard.rule]);
        let binding = reader.first(&rule.pattern, &given)?;
        let evidence = reader.evidence(&rule.pattern, &binding);
        Some(Reason { rule: Arc::clone(&rule.credit), binding, matches: 1, weight: rule.weight, evidence })
    }

    #[inline]
    pub fn checkpoint(self) -> Checkpoint {
        self.shared.overruns.checkpoint()
    }

    /// If this fails, whatever was worked out since the checkpoint may be wrong.
    #[inline]
    pub fn overrun_since(self, checkpoint: Checkpoint) -> Result<(), Problem> {
        self.shared.overruns.since(checkpoint).map_err(|overrun: Overrun| self.program.exploded(overrun))
    }

    /// Reads the truth, and fails if a search overruns.
    pub(crate) fn read<T>(self, read: impl FnOnce(&Reader<Facts>) -> T) -> Result<T, Problem> {
        let checkpoint = self.checkpoint();
        let answer = read(&self.reader(self.facts()));
        self.overrun_since(checkpoint).map(|()| answer)
    }

    /// A stream for one purpose at this step.
    #[inline]
    pub(crate) fn stream(self, purpose: &str) -> Stream {
        Stream::new(self.seed(), purpose).with(self.now() as u64)
    }

    #[inline]
    pub(crate) fn own_stream(self, purpose: &str, person: CharacterId) -> Stream {
        self.mix_people(self.stream(purpose), [person])
    }

    #[inline]
    pub(crate) fn mix_people(self, stream: Stream, people: impl IntoIterator<Item = CharacterId>) -> Stream {
        self.roster().mix(stream, people)
    }

    pub(crate) fn mix_key(self, stream: Stream, key: Key) -> Stream {
        self.mix_people(stream.with(self.program.vocabulary.kind(key.kind).fingerprint), [key.first, key.second])
    }
}
