//! What each score between two people is made of, deed by deed. It outlasts the events themselves.

use parlour_core::{ByPerson, CharacterId, FactChange, Key, KindId, Stream};
use parlour_model::{Number, Reach, Sort, limits};

use crate::program::Program;
use crate::record::{Event, Happening, Record};
use crate::view::View;

/// The deeds that one score lists. Past that, the least is no longer told apart.
pub(crate) const MOST_DEEDS: usize = 6;
/// The same in a city, between two people of whom neither is played or important.
const MOST_DEEDS_IN_A_CROWD: usize = 1;

/// How many deeds a score lists.
pub(crate) fn deeds_listed(view: View, score: Key) -> usize {
    let matters =
        |person: CharacterId| person.is_person() && (view.is_player(person) || view.important().contains(&person));
    if view.program.town.is_some()
        && view.cast().len() > limits::ROOM
        && !matters(score.first)
        && !matters(score.second)
    {
        MOST_DEEDS_IN_A_CROWD
    } else {
        MOST_DEEDS
    }
}

/// What moved a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// A label, or a piece of news.
    Fact(Key),
    /// A scene, with its first people.
    Scene(u32, [CharacterId; 3]),
    Discussion,
    /// A change from outside, and whatever is too small to list.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub kind: KindId,
    pub toward: CharacterId,
    pub deed: Deed,
    pub amount: Number,
    pub times: u32,
    /// Those of its latest wording, so that a tooltip tells what happened.
    pub choices: Stream,
}

/// Each person's shares are in the order of whom they are toward, and then of their kinds.
#[derive(Clone, Default)]
pub(crate) struct Regards(ByPerson<Vec<Share>>);

/// Whether a kind's scores are kept track of: liking, and those between two people that the author declares.
pub fn is_tallied(program: &Program, kind: KindId) -> bool {
    let info = program.vocabulary.kind(kind);
    info.declared.sort == Sort::Score
        && info.declared.reach != Reach::Personal
        && info.link.is_none()
        && !program.is_prospect(kind)
        && program.vocabulary.relations.is_none_or(|[_, others @ ..]| !others.contains(&kind))
}

impl Deed {
    /// The deed as someone who looked on took it to be.
    pub(crate) fn as_seen_by(self, viewer: CharacterId, record: &Record) -> Self {
        match self {
            Self::Fact(fact) => Self::Fact(record.circumstances().key_seen_by(viewer, fact)),
            Self::Scene(scene, people) => {
                Self::Scene(scene, people.map(|person| record.circumstances().seen_by(viewer, person)))
            }
            _ => self,
        }
    }

    /// A label that has words of its own says it best, and lets like deeds add up.
    pub(crate) fn of(view: View, event: &Event) -> Self {
        let (program, record) = (view.program, &event.detail);
        let has_words = |key: &&Key| program.label_scenes.contains_key(&(key.kind, key.second.is_named().into()));
        let scene = record.scene.map(|scene| Self::Scene(scene as u32, [0, 1, 2].map(|role| record.binding[role])));
        match (&record.happening, record.labels.iter().find(has_words)) {
            (Happening::Discussion(_), _) => Self::Discussion,
            (happening, _) if let Some(belief) = happening.belief() => Self::Fact(belief.about),
            (_, Some(&label)) => Self::Fact(label),
            _ => scene.or(record.labels.first().copied().map(Self::Fact)).unwrap_or(Self::Other),
        }
    }
}

impl Regards {
    pub fn of(&self, person: CharacterId) -> &[Share] {
        &self.0[person]
    }

    fn range(&self, key: Key) -> std::ops::Range<usize> {
        let (shares, sought) = (&self.0[key.first], (key.second, key.kind));
        let start = shares.partition_point(|share| (share.toward, share.kind) < sought);
        start..start + shares[start..].partition_point(|share| (share.toward, share.kind) == sought)
    }

    pub fn behind(&self, key: Key) -> &[Share] {
        &self.0[key.first][self.range(key)]
    }

    pub fn note(
        &mut self,
        program: &Program,
        &FactChange { key, before, after }: &FactChange,
        deed: Deed,
        choices: Stream,
        most: usize,
    ) {
        program.vocabulary.filings(key, |key| {
            self.add(
                key.first,
                Share { kind: key.kind, toward: key.second, deed, amount: after.0 - before.0, times: 1, choices },
                most,
            );
        });
    }

    pub fn add(&mut self, person: CharacterId, new: Share, most: usize) {
        let range = self.range(Key { kind: new.kind, first: person, second: new.toward });
        let shares = self.0.entry(person);
        if let Some(same) = shares[range.clone()].iter_mut().find(|share| share.deed == new.deed) {
            (same.amount, same.times) = (same.amount + new.amount, same.times.saturating_add(new.times));
            same.choices = new.choices;
            return;
        }
        if shares.len() == shares.capacity() {
            shares.reserve_exact(1 + shares.len() / 8);
        }
        shares.insert(range.end, new);
        let listed: Vec<_> = (range.start..=range.end).filter(|&at| shares[at].deed != Deed::Other).collect();
        if listed.len() > most
            && let Some(least) = listed.into_iter().min_by_key(|&at| shares[at].amount.abs())
        {
            let least = shares.remove(least);
            self.add(person, Share { deed: Deed::Other, ..least }, most);
        }
    }

    /// The score starts afresh, or is no more.
    pub fn clear(&mut self, key: Key) {
        let range = self.range(key);
        if !range.is_empty() {
            self.0.entry(key.first).drain(range);
        }
    }

    pub fn depart(&mut self, leaver: CharacterId) {
        self.0.remove(leaver);
    }
}
