//! Roles, scenes with protocols, and norms.

use serde::{Deserialize, Serialize};

use crate::{Agent, Appraisal, Aspect, Condition, Name, Number, Scene, Span, Text};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Institution {
    /// Each is a trait too.
    pub roles: Vec<Name>,
    pub relations: Vec<(Name, Name, Number)>,
    pub scenes: Vec<PlaceScene>,
    pub norms: Vec<Norm>,
}

/// What authors call a scene. It is held at each place of a kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlaceScene {
    pub name: Name,
    pub called: Text,
    pub place: Name,
    /// The first is where it begins.
    pub states: Vec<Name>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Licence {
    /// From another scene, or from any.
    Enter(Option<Name>),
    Leave(Option<Name>),
    Do(Name),
    After(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clause {
    /// With none, it is for anyone.
    pub roles: Vec<Name>,
    /// These two are places among the scene's states.
    pub state: Option<usize>,
    pub then: Option<usize>,
    pub licence: Licence,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Modality {
    Forbids,
    Permits,
    /// Within so many steps.
    Obliges(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Precept {
    pub modality: Modality,
    /// An exchange or an action.
    pub deed: Name,
    pub conditions: Vec<Condition>,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Norm {
    pub name: Name,
    pub called: Text,
    /// Who is bound, and perhaps toward whom.
    pub roles: Vec<Name>,
    pub precepts: Vec<Precept>,
    pub breach: Scene,
}

impl Appraisal {
    /// How a breach is taken, unless its norm says.
    pub fn usual_blame(span: Span) -> Self {
        let blame = Number::from_thousandths(400);
        Self {
            aspect: Aspect::Deed,
            amount: -blame,
            whom: None,
            agent: Agent::Usual,
            conditions: Vec::new(),
            span,
            title: format!("blameworthy {blame}"),
        }
    }
}

impl Norm {
    /// The goal that an obligation raises.
    pub fn goal_name(&self, deed: &Name) -> String {
        format!("{}: {}", self.name.text, deed.text)
    }
}

impl Institution {
    /// How strongly two roles are related.
    pub fn strength(&self, one: &str, other: &str) -> Number {
        let stated = self.relations.iter().find(|(a, b, _)| [(one, other), (other, one)].contains(&(&a.text, &b.text)));
        stated.map_or(if one == other { Number::ONE } else { Number::ZERO }, |own| own.2)
    }
}
