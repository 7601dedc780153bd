//! What people believe: how it reaches them, what they do with it, and how it leaves them.

mod accounts;
mod ask;
mod assert;
mod awareness;
mod claims;
mod confidences;
mod confront;
mod disguise;
mod drift;
mod findings;
mod gossip;
mod inquiry;
mod memory;
mod notebook;
mod notice;
mod recall;
mod speech;
mod tell;
mod trail;
mod truth;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use parlour_core::{Believers, ByPerson, CharacterId, EventId, Facts, Key, Outlook, Picture, Step, Stream, Value};
use parlour_mind::beliefs::{Belief, Held, Recollection};
use rustc_hash::FxHashMap;

pub(crate) use self::accounts::is_same_deed;
pub use self::ask::{Question, has_news, time_to_ask_about};
pub(crate) use self::ask::{ask, share_news};
pub(crate) use self::assert::{disclosures, plant};
pub use self::awareness::{is_aware_of, knows_the_whole_of, worth_revealing};
pub use self::claims::{beliefs, beliefs_on, unread_belief};
pub(crate) use self::confidences::{confide, give_away, hand_down_secrets, knows_a_secret_of, wipe_marks};
pub use self::disguise::guise_that_fools;
pub(crate) use self::disguise::{is_wearing, put_on_masks};
pub use self::findings::{Finding, expects, findings};
pub(crate) use self::gossip::{Topic, bring_up, is_wronged, topic};
pub(crate) use self::inquiry::keeps_back;
pub use self::inquiry::{
    Candour, Inquiry, candour, is_common, is_misdeed, known, place_of, story_told, would_speak_of,
};
pub(crate) use self::memory::{let_lapse, make_room};
pub use self::notebook::{Noted, notebook};
pub(crate) use self::notice::{learn_standing, notice, sighting, take_each_other_in};
pub(crate) use self::recall::forget;
pub use self::recall::{Recalled, Scope, recall};
pub(crate) use self::speech::speak;
pub use self::speech::{Speech, can_be_told, denial_of, fellow_knowers, has_shared};
pub(crate) use self::tell::{bring_word, disclose};
pub use self::trail::keeps_trails;
pub(crate) use self::trail::{Stay, end_trail, note_stay, stay_of};
pub use self::truth::is_true;
use crate::digest::{event, mix, number, people, sum};
use crate::program::{KnowledgeRules, Program};
use crate::view::View;

/// The most people whom someone keeps track of as having heard something. They then take it that everyone has.
const MOST_SHARED: usize = 24;

#[derive(Clone)]
pub(crate) struct Knowledge {
    /// Pictures are drawn in the middle of a search, which has no view to hand over.
    program: Arc<Program>,
    minds: ByPerson<Recollection>,
    findings: ByPerson<Vec<Finding>>,
    trails: trail::Trails,
    /// Only each person's earliest is set, since most beliefs are crowded out before they lapse.
    lapses: BTreeSet<(Step, CharacterId)>,
    /// How many beliefs go back to each event.
    recalled: FxHashMap<EventId, u32>,
}

/// Visits the keys under which rules would look for a belief.
fn each_filing(program: &Program, belief: &Belief, mut visit: impl FnMut(Key)) {
    let Some(rules) = program.knowledge.as_ref().filter(|_| belief.is_believed()) else { return };
    let (vocabulary, about) = (&program.vocabulary, belief.about);
    // A label's every entry is an occurrence, so a denial has none.
    if belief.value == Value::TRUE || !vocabulary.kind(about.kind).is_label() {
        for filed in [about].into_iter().chain(vocabulary.particular_keys(about, belief.particulars)) {
            vocabulary.filings(filed, |key| {
                if rules.indexed[key.kind.index()] {
                    visit(key);
                }
            });
        }
    }
}

impl Believers for Knowledge {
    fn draw_picture(&self, person: CharacterId) -> Picture {
        let mut filings = Vec::new();
        for Held { belief, .. } in &self.minds[person].held {
            each_filing(&self.program, belief, |key| filings.push((key, belief.entry())));
        }
        Picture::of(filings)
    }
}

impl Knowledge {
    pub fn new(program: Arc<Program>) -> Self {
        let (minds, findings, trails, lapses, recalled) = Default::default();
        Self { program, minds, findings, trails, lapses, recalled }
    }

    #[inline]
    pub fn outlook<'a>(&'a self, me: CharacterId, rules: &'a KnowledgeRules, facts: &'a Facts) -> Outlook<'a> {
        Outlook::of(me, (&self.minds[me].picture, self), &rules.privity, facts)
    }

    /// Every belief, with its holder.
    pub fn all(&self) -> impl Iterator<Item = (CharacterId, &Held)> {
        self.minds.iter().flat_map(|(person, mind)| mind.held.iter().map(move |held| (person, held)))
    }

    /// Whether anyone's belief goes back to an event.
    pub fn recalls(&self, event: EventId) -> bool {
        self.recalled.contains_key(&event)
    }

    /// Frees a share of the pictures, which changes nothing that anyone believes.
    pub fn put_pictures_away(&mut self, share_of: impl FnOnce(usize) -> Range<usize>) {
        let minds = self.minds.rows_mut();
        let share = share_of(minds.len());
        for mind in &mut minds[share] {
            mind.picture.take();
        }
    }

    /// Takes a belief in as it is.
    pub fn hold(&mut self, person: CharacterId, held: Held) {
        let before = self.first_lapse(person);
        for id in [held.belief.event, held.belief.deed].into_iter().flatten() {
            *self.recalled.entry(id).or_default() += 1;
        }
        let mind = self.minds.entry(person);
        if let Some(picture) = mind.picture.get_mut() {
            each_filing(&self.program, &held.belief, |key| picture.file(key, held.belief.entry()));
        }
        mind.held.reserve_exact(1);
        mind.held.push(held);
        self.reset_lapse(person, before);
    }

    fn first_lapse(&self, person: CharacterId) -> Option<Step> {
        self.minds[person].held.iter().filter_map(Held::lapses_at).min()
    }

    fn reset_lapse(&mut self, person: CharacterId, before: Option<Step>) {
        let after = self.first_lapse(person);
        if after != before {
            if let Some(step) = before {
                self.lapses.remove(&(step, person));
            }
            self.lapses.extend(after.map(|step| (step, person)));
        }
    }

    fn drop_where(&mut self, person: CharacterId, goes: impl Fn(&Held) -> bool) -> Vec<Held> {
        let before = self.first_lapse(person);
        let Some(mind) = self.minds.get_mut(person) else { return Vec::new() };
        let gone: Vec<_> = mind.held.extract_if(.., |held| goes(held)).collect();
        for Held { belief, .. } in &gone {
            for id in [belief.event, belief.deed].into_iter().flatten() {
                if let Some(count @ 2..) = self.recalled.remove(&id) {
                    self.recalled.insert(id, count - 1);
                }
            }
            if let Some(picture) = mind.picture.get_mut() {
                each_filing(&self.program, belief, |key| picture.unfile(key, belief.entry()));
            }
        }
        self.reset_lapse(person, before);
        gone
    }

    /// Drops what someone believes. What others believe of them stays.
    pub fn depart(&mut self, leaver: CharacterId) {
        self.drop_where(leaver, |_| true);
        self.minds.remove(leaver);
        self.findings.remove(leaver);
    }

    /// Its part of the hash of a game.
    pub fn hash(&self, view: View) -> u64 {
        sum(self.all().map(|(holder, Held { belief, .. })| {
            let stream = Stream::new(belief.confidence.thousandths() as u64, "belief").with(belief.since as u64);
            view.mix_people(view.mix_key(stream, belief.about), [holder]).draw()
        }))
    }

    /// Of someone's beliefs in full.
    pub fn digest(&self, view: View, person: CharacterId) -> u64 {
        let beliefs =
            mix(self.minds[person].held.iter().map(|held @ Held { belief, rank, shared, times_told, .. }| {
                let claim =
                    [belief.value.0.thousandths(), belief.since, belief.way as i64, belief.confidence.thousandths()];
                let sources =
                    [people(view, belief.source), people(view, belief.origin), event(belief.event), event(belief.deed)];
                let stream = Stream::default().with(mix(claim.map(|part| part as u64).into_iter().chain(sources)));
                let shared = people(view, shared.iter().copied());
                let parts = [
                    view.mix_key(stream, belief.about).draw(),
                    number(held.lapses_at()),
                    *rank as u64,
                    shared,
                    (*times_told).into(),
                ];
                let flags = [belief.is_dated, belief.is_set_aside, held.is_lifelong, held.is_only_said].map(u64::from);
                let lately =
                    held.told_within(self.program.knowledge.as_ref().map_or(0, |rules| rules.hour), view.now());
                let further = flags.into_iter().chain([people(view, belief.particulars.0), lately.into()]);
                mix(parts.into_iter().chain(further.filter(|_| self.program.model.is_current())))
            }));
        beliefs.wrapping_add(trail::digest(view, person))
    }
}
