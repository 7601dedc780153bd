//! What the chronicle keeps of each event. Explanations are read from this, and never worked out afterwards.

use std::sync::Arc;

use parlour_core::{CharacterId, Key, KindId, Stream};
use parlour_mind::beliefs::{Belief, Flaw};
use parlour_mind::discussion::Answer;
use parlour_mind::views::View;
use parlour_model::{Emotion, Number, Span, Upshot};
use parlour_rules::{Binding, Evidence};

use crate::circumstances::Circumstances;
use crate::program::PlanStep;

pub type Event = parlour_core::Event<Record>;

/// What a record needs to know of a rule or a scene. It outlives them, if an author takes them out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Credit {
    pub id: String,
    /// A rule's title, or the name of a scene's exchange, trigger or label.
    pub name: String,
    pub theory: Option<String>,
    /// The id of a scene's summary, by which it can still be found when its rules have changed.
    pub summary: Option<String>,
    pub roles: Vec<String>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub happening: Happening,
    pub credit: Option<Arc<Credit>>,
    pub binding: Binding,
    /// [`text_of`](crate::text::text_of) words it.
    pub(crate) gist: Gist,
    /// Its text is an author's or the host's, and not a stock phrase.
    pub authored: bool,
    pub(crate) lines: Vec<Line>,
    pub labels: Vec<Key>,
    pub witnesses: Vec<CharacterId>,
    /// The kind of place where it happened, if that was at one.
    pub place: Option<CharacterId>,
    pub(crate) unusual: Option<Box<Circumstances>>,
    /// The facts that met the conditions of the trigger, or of the exchange and its outcome.
    pub evidence: Vec<Evidence>,
    /// Its lines, reasons and causes are forgotten.
    pub faded: bool,
    pub(crate) scene: Option<usize>,
    /// The random choices of its wording, so that a retelling makes the same ones.
    pub(crate) choices: Stream,
}

/// What an event means, as far as its text needs, if its scene has no summary.
#[derive(Clone, Debug)]
pub(crate) enum Gist {
    /// One of the engine's phrases, which may name a kind of fact.
    Phrase(&'static str, Option<KindId>),
    /// One that is handed words which could not be worked out later.
    Handed(&'static str, Box<[String]>),
    /// One that names a step of a plan, which may be toward someone.
    Purpose(&'static str, Option<PlanStep>, Option<CharacterId>),
    /// It is told from the event's [`Feeling`], or else as the emotion that now shows.
    Feeling { surfacing: Option<Emotion> },
    /// It is worded already, and that comes before any summary.
    Sentence(Box<str>),
}

#[derive(Clone, Debug)]
pub(crate) enum Line {
    /// One of the scene's lines, by its place among them.
    Scripted {
        at: u32,
        speaker: Option<CharacterId>,
        listener: Option<CharacterId>,
    },
    Plan(Box<PlanLine>),
    Worded(Box<SpokenLine>),
    /// Until its event is recorded, it has the decks that it drew on.
    Dealt(Box<(SpokenLine, Vec<u64>)>),
}

/// The line that says how someone means to reach a goal.
#[derive(Clone, Debug)]
pub(crate) struct PlanLine {
    pub steps: Vec<PlanStep>,
    pub toward: Option<CharacterId>,
    pub goal: usize,
    /// Its place among the goal's plans, unless they worked it out themselves.
    pub plan: Option<usize>,
}

impl Gist {
    pub fn phrase(phrase: &'static str) -> Self {
        Self::Phrase(phrase, None)
    }

    pub fn naming(phrase: &'static str, kind: KindId) -> Self {
        Self::Phrase(phrase, Some(kind))
    }

    pub fn handed(phrase: &'static str, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Handed(phrase, words.into_iter().map(Into::into).collect())
    }
}

impl From<SpokenLine> for Line {
    fn from(line: SpokenLine) -> Self {
        Self::Worded(Box::new(line))
    }
}

impl Record {
    /// Its place among the program's scenes.
    pub fn scene(&self) -> Option<usize> {
        self.scene
    }

    /// Who speaks each line, and to whom.
    pub fn voices(&self) -> impl Iterator<Item = (Option<CharacterId>, Option<CharacterId>)> {
        self.lines.iter().map(|line| match line {
            Line::Scripted { speaker, listener, .. } => (*speaker, *listener),
            Line::Plan(_) => (None, None),
            Line::Worded(line) => (line.speaker, line.listener),
            Line::Dealt(dealt) => (dealt.0.speaker, dealt.0.listener),
        })
    }
}

#[derive(Clone, Debug)]
pub enum Happening {
    Backstory,
    Exchange(Decision),
    Trigger,
    Expiry,
    /// The host or a scenario changed some facts.
    Change,
    /// An event of the host's own.
    Raised,
    Arrival,
    Departure,
    Death,
    Emotion(Feeling),
    Relation,
    /// What the hearer made of it. `None` if they asked and got no answer, or an edit has taken out that kind of fact.
    Told(Option<Belief>, Option<Flaw>),
    /// Someone has concluded that another lied, betrayed them, or was behind a guise.
    Exposure(Option<Belief>),
    /// Its causes make up a story, of this much interest.
    Story(Number),
    Reading,
    Discussion(Discussion),
    /// Some people are in other opinion groups than they were.
    Regrouping,
    /// A goal is taken up or planned again, or an order is given.
    Goal(Decision),
    /// An action is finished.
    Activity,
    Setback,
    Breach,
    /// Someone has formed a habit, or lost one.
    Habit,
    /// Something that was typed, and the reply to it.
    Chat,
    Plot(Box<Twist>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum PlotSort {
    Scheme,
    Gathering,
    Promise,
    Chapter,
}

/// Something that happens in a scheme, a gathering, a promise or a chapter.
#[derive(Clone, Debug)]
pub struct Twist {
    pub sort: PlotSort,
    pub is_opening: bool,
    pub outcome: Option<Upshot>,
    pub reasons: Vec<Reason>,
    pub interest: Number,
}

impl Twist {
    pub(crate) fn of(sort: PlotSort) -> Self {
        Self { sort, is_opening: false, outcome: None, reasons: Vec::new(), interest: Number::ZERO }
    }
}

impl From<Twist> for Happening {
    fn from(twist: Twist) -> Self {
        Self::Plot(Box::new(twist))
    }
}

/// Its lists go by the places of its people. Once it has faded, it has no rounds.
#[derive(Clone, Debug)]
pub struct Discussion {
    pub people: Vec<CharacterId>,
    pub start: Vec<View>,
    pub rounds: Vec<Round>,
}

#[derive(Clone, Debug)]
pub struct Round {
    pub consensus: bool,
    pub answers: Vec<Answer>,
}

/// An emotion as an event triggered it.
#[derive(Clone, Copy, Debug)]
pub struct Triggered {
    pub emotion: Emotion,
    pub intensity: Number,
    pub toward: Option<CharacterId>,
}

/// How one person took an event.
#[derive(Clone, Debug, Default)]
pub struct Feeling {
    /// The strongest first.
    pub triggered: Vec<Triggered>,
    pub expressed: Vec<(Emotion, Number)>,
    /// The appraisals that they made.
    pub appraisals: Vec<Reason>,
    /// The display rules that held.
    pub displays: Vec<Reason>,
}

impl Happening {
    /// Whether its first person is the one who does it, in the sight of others.
    pub(crate) fn is_deed(&self) -> bool {
        matches!(self, Self::Exchange(_) | Self::Activity | Self::Breach)
    }

    /// Of an exchange: whether it was accepted.
    pub fn answer(&self) -> Option<bool> {
        if let Self::Exchange(decision) = self { Some(decision.accepted) } else { None }
    }

    /// What someone came to believe in it.
    pub fn belief(&self) -> Option<&Belief> {
        if let Self::Told(belief, _) | Self::Exposure(belief) = self { belief.as_ref() } else { None }
    }

    /// Every rule that counted in it.
    pub fn reasons(&self) -> impl Iterator<Item = &Reason> {
        let lists = match self {
            Self::Exchange(decision) | Self::Goal(decision) => [decision.desire.as_slice(), &decision.response],
            Self::Emotion(feeling) => [feeling.appraisals.as_slice(), &feeling.displays],
            Self::Plot(twist) => [twist.reasons.as_slice(), &[]],
            _ => [&[][..]; 2],
        };
        lists.into_iter().flatten()
    }
}

#[derive(Clone, Debug)]
pub struct SpokenLine {
    pub id: String,
    pub speaker: Option<CharacterId>,
    pub listener: Option<CharacterId>,
    pub text: String,
    pub tags: Vec<String>,
}

/// A rule that counted.
#[derive(Clone, Debug)]
pub struct Reason {
    pub rule: Arc<Credit>,
    pub binding: Binding,
    /// More than 1 where many matches of one rule are kept as a single reason. The binding is then the first's.
    pub matches: u32,
    pub weight: Number,
    pub evidence: Vec<Evidence>,
}

/// Why an exchange was begun, and why it was answered as it was.
#[derive(Clone, Debug, Default)]
pub struct Decision {
    /// The actor chose it, and was not told to.
    pub chosen: bool,
    pub desire: Vec<Reason>,
    pub repeat_cost: Number,
    pub response: Vec<Reason>,
    pub accepted: bool,
}
