//! What people believe: how it reaches them, what they do with it, and how it leaves them.

mod confront;
mod drift;
mod gossip;
mod notice;
mod tell;
mod words;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use parlour_core::{Believers, Cause, CharacterId, EventId, Key, Outlook, Picture, Step, Stream, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Held, Recollection, lifetime, trust};
use parlour_model::{Domain, Number, Operation, Reach, Span};
use rustc_hash::FxHashMap;

use crate::program::Program;
use crate::simulation::Simulation;

/// What it adds to the importance of something, that it was done to oneself.
const PERSONAL: f64 = 0.2;
/// The most people whom someone keeps track of as having heard something. They then take it that everyone has.
const MOST_SHARED: usize = 24;

#[derive(Clone, Debug, Default)]
pub(crate) struct Minds {
    /// By person, as far as the last who has learned anything.
    people: Vec<Recollection>,
    blank: Recollection,
    /// Only each person's earliest is set, since most beliefs are crowded out before they lapse.
    lapses: BTreeSet<(Step, CharacterId)>,
    /// How many beliefs go back to each event.
    recalled: FxHashMap<EventId, u32>,
}

impl Minds {
    pub fn of(&self, person: CharacterId) -> &Recollection {
        self.people.get(person.index()).unwrap_or(&self.blank)
    }

    pub fn all(&self) -> impl Iterator<Item = (CharacterId, &Held)> {
        (0..)
            .map(CharacterId)
            .zip(&self.people)
            .flat_map(|(person, own)| own.held.iter().map(move |held| (person, held)))
    }

    pub fn recall(&self, event: EventId) -> bool {
        self.recalled.contains_key(&event)
    }

    /// Frees some people's pictures, which changes nothing that they believe.
    pub fn put_pictures_away(&mut self, people: Range<usize>) {
        self.people.iter_mut().take(people.end).skip(people.start).for_each(|own| drop(own.picture.take()));
    }

    /// Takes a belief in as it is.
    pub fn hold(&mut self, program: &Program, person: CharacterId, held: Held) {
        self.people.resize_with(self.people.len().max(person.index() + 1), Recollection::default);
        let before = self.first_lapse(person);
        [held.belief.event, held.belief.deed]
            .into_iter()
            .flatten()
            .for_each(|id| *self.recalled.entry(id).or_default() += 1);
        let own = &mut self.people[person.index()];
        if let Some(picture) = own.picture.get_mut() {
            each_filing(program, &held.belief, |key| picture.file(key, held.belief.entry()));
        }
        own.held.reserve_exact(1);
        own.held.push(held);
        self.reset_lapse(person, before);
    }

    fn first_lapse(&self, person: CharacterId) -> Option<Step> {
        self.of(person).held.iter().filter_map(|own| own.until).min()
    }

    fn reset_lapse(&mut self, person: CharacterId, before: Option<Step>) {
        let after = self.first_lapse(person);
        if after != before {
            before.into_iter().for_each(|step| _ = self.lapses.remove(&(step, person)));
            self.lapses.extend(after.map(|step| (step, person)));
        }
    }

    fn drop_where(&mut self, program: &Program, person: CharacterId, goes: impl Fn(&Held) -> bool) -> Vec<Held> {
        let before = self.first_lapse(person);
        let Some(own) = self.people.get_mut(person.index()) else { return Vec::new() };
        let gone: Vec<_> = own.held.extract_if(.., |held| goes(held)).collect();
        for held in &gone {
            for id in [held.belief.event, held.belief.deed].into_iter().flatten() {
                let others = self.recalled.remove(&id).filter(|&count| count > 1);
                self.recalled.extend(others.map(|count| (id, count - 1)));
            }
            if let Some(picture) = own.picture.get_mut() {
                each_filing(program, &held.belief, |key| picture.unfile(key, held.belief.entry()));
            }
        }
        self.reset_lapse(person, before);
        gone
    }
}

fn each_filing(program: &Program, belief: &Belief, mut visit: impl FnMut(Key)) {
    if let Some(knowledge) = program.knowledge.as_ref().filter(|_| belief.is_believed()) {
        program.vocabulary.filings(belief.about, |key| {
            if knowledge.indexed[key.kind.index()] {
                visit(key);
            }
        });
    }
}

impl Believers for Simulation {
    fn draw_picture(&self, person: CharacterId) -> Picture {
        let mut filings = Vec::new();
        for Held { belief, .. } in &self.minds.of(person).held {
            each_filing(&self.program, belief, |key| filings.push((key, belief.entry())));
        }
        Picture::of(filings)
    }
}

impl Simulation {
    /// The facts as someone takes them to be. For nobody, or without the knowledge layer, that is as they are.
    #[inline]
    pub(crate) fn outlook(&self, me: CharacterId) -> Outlook<'_> {
        match &self.program.knowledge {
            Some(knowledge) if me.is_person() => {
                Outlook::of(me, (&self.minds.of(me).picture, self), &knowledge.privity, self.facts())
            }
            _ => Outlook::omniscient(self.facts()),
        }
    }

    /// What someone has in mind, the earliest first, without what they have since learned to be otherwise.
    pub fn beliefs(&self, holder: CharacterId) -> impl Iterator<Item = &Belief> {
        self.held(holder).map(|own| &own.belief)
    }

    fn held(&self, holder: CharacterId) -> impl DoubleEndedIterator<Item = &Held> {
        let all = &self.minds.of(holder).held;
        let is_current = move |(at, own): &(usize, &Held)| {
            self.is_label(own.belief.about)
                || !all[at + 1..]
                    .iter()
                    .any(|later| later.belief.is_believed() && self.is_same_fact(later.belief.about, own.belief.about))
        };
        all.iter().enumerate().filter(is_current).map(|own| own.1)
    }

    pub(crate) fn is_label(&self, key: Key) -> bool {
        self.facts().kind(key.kind).momentary
    }

    fn is_mutual(&self, key: Key) -> bool {
        self.program.vocabulary.kind(key.kind).declared.reach == Reach::Mutual
    }

    pub(crate) fn is_same_fact(&self, one: Key, other: Key) -> bool {
        one == other || (one == Key { first: other.second, second: other.first, ..other } && self.is_mutual(one))
    }

    /// Whether it is someone's own doing or their own state, of which they know the truth.
    pub(crate) fn is_about(&self, person: CharacterId, key: Key) -> bool {
        key.first == person || (key.second == person && self.is_mutual(key))
    }

    fn minor(&self) -> Step {
        self.program.knowledge.as_ref().map_or(0, |knowledge| knowledge.minor)
    }

    /// Two accounts of a deed are of the same one if they put it at about the same time.
    fn is_same_claim(&self, one: &Belief, other: &Belief) -> bool {
        self.is_same_fact(one.about, other.about)
            && one.value == other.value
            && (!self.is_label(one.about) || (one.since - other.since).abs() <= self.minor())
    }

    fn version_of(&self, holder: CharacterId, claim: &Belief) -> Option<&Held> {
        self.held(holder).rev().find(|own| self.is_same_claim(&own.belief, claim))
    }

    /// Whether something is so. A deed must have been done at about that time, or since.
    pub fn is_true(&self, claim: &Belief) -> bool {
        match self.is_label(claim.about) {
            true => self.was_done(claim) == (claim.value == Value::TRUE),
            false => self.facts().value(claim.about) == claim.value,
        }
    }

    /// The facts lose a deed when one of its people leaves, and a city's with time. Its event stays while it is believed.
    fn was_done(&self, claim: &Belief) -> bool {
        let mut about = claim.about;
        if claim.deed.and_then(|id| self.chronicle.get(id)).is_some_and(|deed| deed.detail.labels.contains(&about)) {
            return true;
        }
        let is_lie = self.program.knowledge.as_ref().is_some_and(|knowledge| knowledge.lied == about.kind);
        if is_lie && about.second.is_person() && !self.facts().is_present(about.second) {
            about.second = CharacterId::NOBODY;
        }
        let last = self.facts().cell(about).and_then(|cell| cell.entries().last());
        last.is_some_and(|last| last.step >= claim.since - self.minor())
    }

    fn trust_in(&self, hearer: CharacterId, teller: CharacterId) -> f64 {
        let lies = self.program.knowledge.as_ref().map(|knowledge| Key::personal(knowledge.lied, teller));
        let mut is_liar = false;
        for held in &self.minds.of(hearer).held {
            each_filing(&self.program, &held.belief, |key| is_liar |= Some(key) == lies);
        }
        trust(self.liking(hearer, teller), is_liar)
    }

    /// Adds a belief, and drops the least if there is no room for it.
    fn learn(&mut self, holder: CharacterId, mut belief: Belief, mut shared: Vec<CharacterId>) {
        let (program, now, about) = (Arc::clone(&self.program), self.now(), belief.about);
        let secret = program.vocabulary.secret(about.kind);
        belief.confidentiality = secret.map_or(Number::ZERO, |own| own.confidentiality);
        let importance = secret.map_or(0.0, |own| own.news.max(own.confidentiality).to_f64())
            + if about.second == holder { PERSONAL } else { 0.0 };
        let rank = now + lifetime(self.minor(), importance).max(1);
        let until = match program.vocabulary.kind(about.kind).declared.domain {
            _ if program.knowledge.is_none() => None,
            _ if self.is_label(about) || !belief.is_believed() => Some(rank),
            Domain::Flag { lasts, .. } => lasts.map(|turns| (belief.since + Step::from(turns)).max(now + 1)),
            Domain::Score { .. } => {
                self.minds.drop_where(&program, holder, |own| own.belief.about == about);
                None
            }
        };
        shared.truncate(MOST_SHARED);
        self.minds.hold(&program, holder, Held { belief, until, rank, shared, times_told: 0 });
        self.make_room(holder);
    }

    pub(crate) fn make_room(&mut self, holder: CharacterId) {
        let capacity = self.program.knowledge.as_ref().map_or(usize::MAX, |knowledge| knowledge.capacity);
        while let Some(least) = Some(&self.minds.of(holder).held)
            .filter(|own| own.len() > capacity)
            .and_then(|own| own.iter().min_by_key(|own| own.rank))
        {
            let least = least.belief;
            self.unlearn(holder, |own| own.belief == least);
        }
    }

    /// What someone had earlier believed of a state goes too, or it would stand again.
    fn unlearn(&mut self, holder: CharacterId, goes: impl Fn(&Held) -> bool) {
        let program = Arc::clone(&self.program);
        for Held { belief: gone, .. } in self.minds.drop_where(&program, holder, goes) {
            if !self.is_label(gone.about) && gone.is_believed() {
                let mirror = Some(Key { first: gone.about.second, second: gone.about.first, ..gone.about })
                    .filter(|_| self.is_mutual(gone.about));
                let is_older =
                    |own: &Belief| (own.about == gone.about || Some(own.about) == mirror) && own.since < gone.since;
                self.minds.drop_where(&program, holder, |own| is_older(&own.belief));
            }
            self.review_marks(holder, gone.about);
        }
    }

    /// The facts, such as `z knows stole(x)`, that say that someone believes a thing of this kind about its people.
    fn marks(&self, holder: CharacterId, about: Key) -> impl Iterator<Item = Key> + use<> {
        let known = self.program.vocabulary.secret(about.kind).map(|own| own.known);
        let subjects = [Some(about.first), Some(about.second).filter(|_| self.is_mutual(about))];
        subjects
            .into_iter()
            .flatten()
            .filter(move |&own| own != holder)
            .filter_map(move |second| Some(Key { kind: known?, first: holder, second }))
    }

    /// Forgetting is no event.
    fn review_marks(&mut self, holder: CharacterId, about: Key) {
        for mark in self.marks(holder, about) {
            let supports = |own: &Belief| {
                own.about.kind == about.kind
                    && own.value == Value::TRUE
                    && own.is_believed()
                    && self.is_about(mark.second, own.about)
            };
            if self.facts().value(mark) == Value::TRUE && !self.beliefs(holder).any(supports) {
                self.store.apply(&self.program, mark, Operation::End, Cause::given(Span::NOWHERE));
            }
        }
    }

    /// Notes that someone has put a belief of theirs to another.
    fn note_shared(&mut self, holder: CharacterId, belief: &Belief, with: CharacterId, told: bool) {
        let Some(version) = self.version_of(holder, belief).map(|own| own.belief) else { return };
        for own in self.minds.people[holder.index()].held.iter_mut().filter(|own| own.belief == version) {
            own.times_told = own.times_told.saturating_add(told.into());
            own.shared.extend((own.shared.len() < MOST_SHARED && !own.shared.contains(&with)).then_some(with));
        }
    }

    pub(crate) fn let_fade(&mut self) {
        let now = self.now();
        while let Some(&(_, person)) = self.minds.lapses.first().filter(|own| own.0 <= now) {
            self.unlearn(person, |own| own.until.is_some_and(|until| until <= now));
        }
    }

    /// Drops what someone believes, and the stories and conversations that they were in. Others remember them.
    pub(crate) fn put_out_of_mind(&mut self, leaver: CharacterId) {
        self.unlearn(leaver, |_| true);
        self.talk.remove_person(leaver);
        self.sieve.storylines.retain(|own| own.binding.people().all(|person| person != leaver));
    }

    pub(crate) fn beliefs_digest(&self) -> u64 {
        let mixed = self.minds.all().map(|(holder, Held { belief, .. })| {
            let own = Stream::new(belief.confidence.thousandths() as u64, "belief").with(belief.since as u64);
            self.mix_people(self.mix_key(own, belief.about), [holder]).draw()
        });
        mixed.fold(0, u64::wrapping_add)
    }
}
