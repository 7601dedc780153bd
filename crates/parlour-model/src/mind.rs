//! What an author says of personality, of what events mean to people, and of what people show and tell.

use serde::{Deserialize, Serialize};

use crate::{Condition, Effect, Fact, Name, Number, Span, Text, Who};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mind {
    pub dimensions: Vec<Dimension>,
    /// What any event with one of these labels means, or the start of one of these states.
    pub labels: Vec<(Name, Impact)>,
    pub prospects: Vec<Prospect>,
    pub displays: Vec<Display>,
    pub secrets: Vec<Secret>,
    pub first_impressions: Vec<FirstImpression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Influence {
    /// An emotion's intensity.
    Strengthens,
    /// An emotion's half-life.
    Prolongs,
    /// Actions with a facet.
    Favours,
    /// An axis of the resting mood.
    Lifts,
    /// An emotion moves the dimension itself.
    ShapedBy,
}

/// A dimension of personality. It is also a personal score of the same name, from -1 to 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dimension {
    pub name: Name,
    pub influences: Vec<(Influence, Name, Number)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aspect {
    /// Good or bad for someone.
    Outcome,
    /// Praiseworthy or blameworthy.
    Deed,
    /// Appealing or repellent.
    Appeal,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Agent {
    /// The scene says who.
    Usual,
    Nobody,
    Named(Who),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Appraisal {
    pub aspect: Aspect,
    /// From -1 to 1.
    pub amount: Number,
    /// Whom an outcome befalls, or who judges a deed or an appeal so. A role that the scene lacks is anyone present.
    pub whom: Option<Who>,
    pub agent: Agent,
    pub conditions: Vec<Condition>,
    pub span: Span,
    /// The line as explanations quote it.
    pub title: String,
}

/// Those who look on. A role that the scene lacks is anyone who meets the conditions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Audience {
    Nobody,
    Everyone,
    /// Those within so many cells.
    Earshot(u32, Span),
    Some(Who, Vec<Condition>, Span),
}

/// What an event means, and who is there to see it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Impact {
    pub appraisals: Vec<Appraisal>,
    pub audience: Vec<Audience>,
    /// Those who see what is done, but not who does it.
    pub glimpses: Vec<Audience>,
    /// Emotions stated outright under a label, an exchange or a way. A scene has its own among its effects.
    pub stated: Vec<Effect>,
}

/// Something hoped for or feared. It is also a score of the same name: how likely its first person thinks it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prospect {
    pub name: Name,
    pub roles: Vec<Name>,
    pub lasts: Option<u32>,
    pub impact: Impact,
}

/// One way of hiding or faking emotions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pretence {
    pub who: Name,
    /// The pretence holds only while someone who fills this role is present.
    pub company: Option<Who>,
    pub fakes: bool,
    pub emotions: Vec<Name>,
    /// The share that is hidden, or the intensity that is faked.
    pub amount: Number,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Display {
    pub name: Name,
    pub conditions: Vec<Condition>,
    pub pretences: Vec<Pretence>,
    pub silences: Vec<Silence>,
}

/// `x hides stole(z) of t from y`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Silence {
    pub who: Name,
    /// That the news is what they hide.
    pub news: Condition,
    pub company: Option<Who>,
}

/// A kind of fact that can be told.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Secret {
    pub name: Name,
    pub confidentiality: Number,
    /// The fact as a clause, about `x` and perhaps `y`.
    pub told: Option<Text>,
    /// How much it is worth passing on, from 0 to 1.
    pub news: Number,
    /// Of a label, its target misses it. Of a state, nobody sees it change.
    pub unnoticed: bool,
    /// What it can become in the retelling.
    pub grows_into: Option<Name>,
    /// Those who never forget it.
    pub lifelong: Vec<Audience>,
    pub reactions: Vec<crate::Reaction>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Disclosure {
    /// With none, the hearer finds it out for themself.
    pub teller: Option<Who>,
    pub hearer: Who,
    pub matter: Matter,
    /// The scene's own lines have the words for it.
    pub is_quiet: bool,
    pub span: Span,
}

/// What passes from a teller to a hearer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Matter {
    /// The most confidential thing about the teller that their liking allows.
    Confidence,
    Assertion(Assertion),
    /// The hearer asks about someone or something.
    Subject(Who),
    /// The hearer asks where someone was, so many turns ago or else at the time in question.
    Whereabouts(Who, Option<u32>),
}

/// Something that is said to be so, or not to be.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assertion {
    pub fact: Fact,
    pub is_denial: bool,
    pub turns_ago: Option<u32>,
}

impl Disclosure {
    /// What is said to be so.
    pub fn fact(&self) -> Option<&Fact> {
        match &self.matter {
            Matter::Assertion(assertion) if !assertion.is_denial => Some(&assertion.fact),
            _ => None,
        }
    }
}

/// Starting values for everyone who fits, wherever nothing else has set one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FirstImpression {
    pub conditions: Vec<Condition>,
    pub effects: Vec<Effect>,
    pub span: Span,
}
