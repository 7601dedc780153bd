use serde::{Deserialize, Serialize};

use crate::{Condition, Disclosure, Fact, Impact, Line, Making, Name, Number, Phrase, Pursuit, Span, Text, Who};

/// A wish that a fact go up or start (`up`), or go down or end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Intent {
    pub fact: Fact,
    pub up: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Want {
    pub who: Who,
    pub intent: Intent,
    pub weight: Number,
    pub span: Span,
}

/// A weighted reason to want something.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Consideration {
    pub id: String,
    pub name: Name,
    pub conditions: Vec<Condition>,
    pub wants: Vec<Want>,
    /// Counts once however many people could fill its other roles.
    pub once: bool,
    pub disabled: bool,
}

/// A microtheory: considerations that count only while a shared gate holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Theory {
    pub name: Name,
    pub gate: Vec<Condition>,
    pub considerations: Vec<Consideration>,
}

/// A role from the braces of a reason's title, and whether it ends in `'s`.
pub fn possessive(role: &str) -> (&str, bool) {
    let bare = role.strip_suffix("'s").or(role.strip_suffix("’s"));
    (bare.unwrap_or(role), bare.is_some())
}

/// A weighted reason for or against one exchange, or one way of playing it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Leaning {
    pub id: String,
    pub name: Option<String>,
    /// What explanations call it: its name or, with none, its conditions.
    pub title: String,
    pub weight: Number,
    pub conditions: Vec<Condition>,
    pub once: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    /// Makes a fact true, or marks the event with a label. Without `renews`, a status that holds keeps its end.
    Start {
        lasts: Option<u32>,
        renews: bool,
    },
    End,
    Set(Number),
    Add(Number),
    /// Triggers an emotion, or shows one, with this intensity.
    Stir(Number),
}

impl Operation {
    pub const START: Self = Self::Start { lasts: None, renews: true };
}

/// A change to the world. A label with no people runs from the scene's first role to its second.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Effect {
    pub fact: Fact,
    pub operation: Operation,
    /// It is skipped unless this holds as its scene begins, since nobody can hand over what they lack.
    pub only_if: Option<Fact>,
    /// Scores that are added to its number, each times a factor.
    pub terms: Vec<(Fact, Number)>,
    pub span: Span,
}

impl Effect {
    pub fn new(fact: Fact, operation: Operation, span: Span) -> Self {
        Self { fact, operation, only_if: None, terms: Vec::new(), span }
    }
}

/// What is said, told and changed when something happens.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scene {
    /// The event in a sentence, in the past tense. Retellings are made from it.
    pub summary: Option<Text>,
    pub phrases: Vec<Phrase>,
    pub lines: Vec<Line>,
    pub effects: Vec<Effect>,
    pub impact: Impact,
    pub disclosures: Vec<Disclosure>,
    pub pursuits: Vec<Pursuit>,
    /// Changes of role.
    pub promotions: Vec<(Who, Name)>,
    pub makings: Vec<Making>,
    pub passages: Vec<crate::Passage>,
    pub promises: Vec<crate::Promise>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub accepted: bool,
    pub salience: Option<Number>,
    pub scene: Scene,
    /// If it is itself one of some replies.
    pub form: Option<ReplyForm>,
    pub replies: Option<Replies>,
    /// As a reply, it is a setback to a scheme.
    pub is_refusal: bool,
}

impl Outcome {
    pub fn new(accepted: bool, salience: Option<Number>, scene: Scene) -> Self {
        Self { accepted, salience, scene, form: None, replies: None, is_refusal: false }
    }
}

/// How a reply is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReplyForm {
    /// They are the first line of its scene.
    Words,
    Silence,
    /// The silence that is left to a player where the author offers none.
    PlayersSilence,
    Leaving,
}

/// What someone can answer once a scene has been played. Each option is an outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replies {
    pub who: Name,
    /// For how many turns a player is waited for.
    pub patience: Option<u32>,
    pub options: Vec<Branch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Sequel {
    Branches(Vec<Branch>),
    Outcome(Box<Outcome>),
}

/// A node of an exchange's tree: the exchange itself, a way of going about it, or an outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Branch {
    pub id: String,
    pub name: Option<String>,
    pub conditions: Vec<Condition>,
    pub leanings: Vec<Leaning>,
    pub facets: Vec<(Name, Number)>,
    /// Personal scores, each with its weight.
    pub urges: Vec<(Name, Number)>,
    /// What is so of every outcome below it.
    pub impact: Impact,
    pub sequel: Sequel,
    pub disabled: bool,
    /// It is played once in a game, whoever plays it.
    pub is_once: bool,
    /// How often it is open when all else fits, from 0 to 1.
    pub chance: Option<Number>,
    pub span: Span,
}

impl Branch {
    /// That of the reason which its `facets` and `urged by` lines make. It is empty if there are none.
    pub fn title_of_blend(&self) -> String {
        let mut parts = Vec::new();
        for (heading, list) in [("fit with personality:", &self.facets), ("urged by", &self.urges)] {
            let each: Vec<_> = list.iter().map(|(name, degree)| format!("{} {degree}", name.text)).collect();
            parts.extend((!each.is_empty()).then(|| format!("{heading} {}", each.join(", "))));
        }
        parts.join("; ")
    }

    pub fn new(name: Option<String>, sequel: Sequel, span: Span) -> Self {
        Self {
            id: String::new(),
            name,
            conditions: Vec::new(),
            leanings: Vec::new(),
            facets: Vec::new(),
            urges: Vec::new(),
            impact: Impact::default(),
            sequel,
            disabled: false,
            is_once: false,
            chance: None,
            span,
        }
    }

    pub fn branches(&self) -> &[Branch] {
        match &self.sequel {
            Sequel::Branches(branches) => branches,
            Sequel::Outcome(_) => &[],
        }
    }

    pub fn replies(&self) -> &[Branch] {
        self.outcome().and_then(|outcome| outcome.replies.as_ref()).map_or(&[], |replies| &replies.options)
    }

    /// This node and all below it, replies too, parents first.
    pub fn descendants(&self) -> Vec<&Branch> {
        std::iter::once(self)
            .chain(self.branches().iter().chain(self.replies()).flat_map(Branch::descendants))
            .collect()
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.sequel {
            Sequel::Outcome(outcome) => Some(outcome),
            Sequel::Branches(_) => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exchange {
    pub name: Name,
    pub called: Text,
    pub actor: Name,
    /// `None` for an action on oneself.
    pub target: Option<Name>,
    pub intent: Option<Intent>,
    /// The responder's reasons; a positive weight is a reason to accept.
    pub responses: Vec<Leaning>,
    pub business: Option<crate::Business>,
    /// Nobody chooses it. It is only for a game that asks what someone would say.
    pub is_bark: bool,
    /// Only a scheme, a gathering or a promise calls for it.
    pub is_step: bool,
    pub root: Branch,
}

impl Exchange {
    pub fn principals(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.actor).chain(&self.target)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trigger {
    pub id: String,
    pub name: Name,
    pub called: Text,
    pub conditions: Vec<Condition>,
    /// Fires every turn while its conditions hold, and not just when they come to hold.
    pub repeats: bool,
    /// Its first effect settles a prospect.
    pub ends_prospect: bool,
    pub is_once: bool,
    /// It is no part of the story as that is told.
    pub is_quiet: bool,
    pub chance: Option<Number>,
    /// Its chance is for each year, and for each person who fits its first role.
    pub is_yearly: bool,
    /// How much a chronicle wants to tell it.
    pub interest: Number,
    pub part: Part,
    pub scene: Scene,
    pub disabled: bool,
}

/// What a trigger is to the story.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    #[default]
    Fallout,
    /// Nothing but epilogues follows it.
    Ending,
    /// It follows the ending of this name, or any.
    Epilogue(Option<String>),
}

/// Part of the backstory. With no `turns_ago` it is how things stand at the start, and is no event.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Moment {
    pub turns_ago: Option<u32>,
    pub scene: Scene,
    pub span: Span,
}
