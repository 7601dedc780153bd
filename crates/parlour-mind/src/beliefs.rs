//! What one person believes, and the sums by which they weigh and keep it.

use std::sync::OnceLock;

use parlour_core::{Cause, CharacterId, Entry, EventId, Key, Particulars, Picture, Step, Value};
use parlour_model::{Number, Span};

/// The confidence that the word of someone neither liked nor disliked earns.
const TRUST: f64 = 0.75;
/// From this confidence on, people act on a belief and pass it on.
pub const BELIEVED: Number = Number::from_thousandths(400);
/// How much of their confidence in ill of someone a person's love for them takes away.
const LOYALTY: f64 = 0.6;
/// The greatest news is kept two to this power times as long as the least.
const DOUBLINGS: f64 = 6.0;
/// What is left of the worth of news each time that someone tells it.
const RETOLD: f64 = 0.8;

/// How someone came by a belief.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Did,
    Saw,
    Told,
    Inferred,
    /// From before the story began.
    Knew,
}

/// What was wrong with one telling. The hearer does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Lie,
    Muddle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Belief {
    pub about: Key,
    pub value: Value,
    /// When it is supposed to have happened, or to have been so.
    pub since: Step,
    pub way: Way,
    pub source: Option<CharacterId>,
    /// On whose word it rests in the end.
    pub origin: Option<CharacterId>,
    pub confidence: Number,
    pub confidentiality: Number,
    /// The event in which it was learned.
    pub event: Option<EventId>,
    /// The real event that it goes back to.
    pub deed: Option<EventId>,
    pub particulars: Particulars,
    /// Its time was stated, and is part of what is claimed.
    pub is_dated: bool,
    /// An alibi or a denial stands against it, for now.
    pub is_set_aside: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Held {
    pub belief: Belief,
    /// The step at which it is forgotten, or [`Held::NEVER`].
    pub until: Step,
    /// When memory is full, the lowest goes.
    pub rank: Step,
    /// Those whom the holder knows to have heard it.
    pub shared: Box<[CharacterId]>,
    pub times_told: u8,
    /// How often they have told it in their latest hour of telling it, and the low bits of the step when that began.
    pub told_lately: u8,
    pub lately_from: u32,
    /// It takes up none of the room that other beliefs compete for.
    pub is_lifelong: bool,
    /// They have only said so, truly or not. It is kept so that they neither repeat it nor change their story.
    pub is_only_said: bool,
}

impl Held {
    pub const NEVER: Step = Step::MAX;

    pub fn new(belief: Belief, until: Option<Step>, rank: Step, shared: Vec<CharacterId>) -> Self {
        Self {
            belief,
            until: until.unwrap_or(Self::NEVER),
            rank,
            shared: shared.into(),
            times_told: 0,
            told_lately: 0,
            lately_from: 0,
            is_lifelong: false,
            is_only_said: false,
        }
    }

    pub fn lapses_at(&self) -> Option<Step> {
        Some(self.until).filter(|&step| step != Self::NEVER)
    }

    /// How often they have told it in an hour that has not yet ended.
    pub fn told_within(&self, hour: Step, now: Step) -> u8 {
        if Step::from((now as u32).wrapping_sub(self.lately_from)) < hour { self.told_lately } else { 0 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Recollection {
    /// In the order in which they were learned.
    pub held: Vec<Held>,
    /// What is believed of the kinds that rules ask about. It follows from `held`, and is drawn when first needed.
    pub picture: OnceLock<Box<Picture>>,
}

impl Way {
    pub const ALL: [Self; 5] = [Self::Did, Self::Saw, Self::Told, Self::Inferred, Self::Knew];

    pub fn is_first_hand(self) -> bool {
        self != Self::Told
    }
}

impl Belief {
    /// Something true that someone is sure of.
    pub fn certain(about: Key, way: Way, since: Step, event: Option<EventId>) -> Self {
        let (confidence, confidentiality) = (Number::ONE, Number::ZERO);
        Self {
            about,
            value: Value::TRUE,
            since,
            way,
            source: None,
            origin: None,
            confidence,
            confidentiality,
            event,
            deed: event,
            particulars: Particulars::NONE,
            is_dated: false,
            is_set_aside: false,
        }
    }

    pub fn is_believed(&self) -> bool {
        self.confidence >= BELIEVED && !self.is_set_aside
    }

    /// Whether it is that something is so, and is firm enough to act on.
    pub fn is_affirmed(&self) -> bool {
        self.value == Value::TRUE && self.is_believed()
    }

    pub fn entry(&self) -> Entry {
        let cause = self.event.map_or(Cause::given(Span::NOWHERE), Cause::Event);
        Entry { step: self.since, value: self.value, cause, fade: None }
    }
}

/// How far someone's word is taken, from how much they are liked and whether they are known for a liar.
pub fn trust(liking: Number, is_liar: bool) -> f64 {
    (TRUST + (1.0 - TRUST) * liking.to_f64()) * if is_liar { 0.35 } else { 1.0 }
}

/// How sure a hearer is. `fondness` is their liking for the one whom it discredits.
pub fn confidence_on_hearing(tellers: Number, trust: f64, fondness: Number) -> Number {
    Number::rounded(tellers.to_f64() * trust * (1.0 - LOYALTY * fondness.to_f64().max(0.0)))
}

/// How sure two independent accounts make someone.
pub fn corroborated(one: Number, other: Number) -> Number {
    Number::rounded(1.0 - (1.0 - one.to_f64()) * (1.0 - other.to_f64()))
}

/// The steps for which something of an importance from 0 to 1 is kept.
pub fn lifetime(minor: Step, importance: f64) -> Step {
    (minor as f64 * libm::exp2(DOUBLINGS * importance.min(1.0))).round() as Step
}

/// What news is still worth to its holder, from 0 to 1.
pub fn worth(news: Number, held: &Held, now: Step, half_life: Step) -> f64 {
    let age = (now - held.belief.since) as f64 / half_life as f64;
    news.to_f64() * held.belief.confidence.to_f64() * libm::exp2(-age) * libm::pow(RETOLD, held.times_told.into())
}

/// Whether someone is close enough to be told another's secret. The secrets of those who are liked are kept better.
pub fn may_hear(confidentiality: Number, liking: Number, familiarity: Number, for_subject: Number) -> bool {
    let closeness = (liking.to_f64().max(0.0) + familiarity.to_f64()) / 2.0;
    closeness >= confidentiality.to_f64() * (1.0 + for_subject.to_f64()) / 2.0
}
