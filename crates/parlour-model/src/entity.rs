//! What can fill a role besides a person, and the particulars of a deed.

use serde::{Deserialize, Serialize};

use crate::{Audience, Claim, Condition, Fact, Link, Name, Text, Who, World};

/// The word of the particular that is a deed's place.
pub const AT: &str = "at";
/// The word that names the guise in which a deed is done.
pub const AS: &str = "as";
/// The key of a line's wording for a particular that is not known.
pub const UNKNOWN: &str = "unknown";
/// The particulars that one label may have, besides its place.
pub const MOST_PARTICULARS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Nature {
    #[default]
    Person,
    Thing,
    Place,
    Group,
    Guise,
}

impl Nature {
    pub const ALL: [Self; 5] = [Self::Person, Self::Thing, Self::Place, Self::Group, Self::Guise];
    /// All but people, in the order in which a name is looked for.
    pub const OF_ENTITIES: [Self; 4] = [Self::Group, Self::Guise, Self::Thing, Self::Place];

    pub fn word(self) -> &'static str {
        match self {
            Self::Person => "person",
            Self::Thing => "thing",
            Self::Place => "place",
            Self::Group => "group",
            Self::Guise => "guise",
        }
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|nature| nature.word() == word)
    }
}

/// A further role that a label declares, such as `of loot`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Particular {
    pub word: Name,
    pub role: Name,
    pub nature: Nature,
}

/// A particular where a label is used, such as `of watch`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Detail {
    pub word: Name,
    pub who: Who,
    pub nature: Nature,
}

/// A group that people can join and leave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedGroup {
    pub name: Name,
    pub called: Text,
    pub pronouns: Option<Name>,
    /// Of an opinion group: its topic, and the place of its label on that topic's scale.
    pub opinion: Option<(Name, usize)>,
}

/// What someone in disguise seems to be.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guise {
    pub name: Name,
    pub called: Text,
    pub pronouns: Option<Name>,
    /// Those whom it does not fool, where `x` is its wearer.
    pub seen_through_by: Vec<Audience>,
}

/// `x makes ring as t`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Making {
    pub like: Name,
    pub role: Name,
}

impl Link {
    /// What it leads to, if a role can stand for that.
    pub fn leads_to(self) -> Option<Nature> {
        match self {
            Self::Likes | Self::Dislikes | Self::Wants | Self::Has | Self::Owns => Some(Nature::Thing),
            Self::At => Some(Nature::Place),
            Self::Belongs => Some(Nature::Group),
            Self::Disguised => Some(Nature::Guise),
            _ => None,
        }
    }
}

impl World {
    /// The declared entities of a nature, in the order of their ids. From edition 0.2 on, an object is a thing too.
    pub fn entities(&self, nature: Nature) -> Vec<(&Name, &Text)> {
        match nature {
            Nature::Person => Vec::new(),
            Nature::Thing => {
                let mut things: Vec<_> = self.things.iter().map(|thing| (&thing.name, &thing.called)).collect();
                for object in self.life.objects.iter().filter(|_| self.is_current()) {
                    if self.things.iter().all(|thing| thing.name.text != object.name.text) {
                        things.push((&object.name, &object.called));
                    }
                }
                things
            }
            Nature::Place => self.life.places.iter().map(|place| (&place.name, &place.called)).collect(),
            Nature::Group => self.groups.iter().map(|group| (&group.name, &group.called)).collect(),
            Nature::Guise => self.guises.iter().map(|guise| (&guise.name, &guise.called)).collect(),
        }
    }

    /// Whether it is written for edition 0.2 or later.
    pub fn is_current(&self) -> bool {
        self.settings.edition >= crate::Edition::V0_2
    }
}

impl Fact {
    /// Of `x has t` and the like: whoever stands for the thing, and its nature.
    pub fn linked_entity(&self) -> Option<(&Who, Nature)> {
        self.people.get(1).zip(self.link?.leads_to())
    }

    fn collect_natures<'a>(&'a self, natures: &mut Vec<(&'a Name, Nature)>) {
        let details = self.particulars.iter().map(|detail| (&detail.who, detail.nature));
        for (who, nature) in self.linked_entity().into_iter().chain(details) {
            natures.extend(who.role().map(|role| (role, nature)));
        }
    }
}

/// What some conditions say of the natures of their roles. A role of which they say nothing is a person.
pub fn natures_in<'a>(conditions: impl IntoIterator<Item = &'a Condition>) -> Vec<(&'a Name, Nature)> {
    let mut natures = Vec::new();
    for condition in conditions {
        match &condition.claim {
            Claim::Fact(test) => test.fact.collect_natures(&mut natures),
            Claim::News(fact) => fact.collect_natures(&mut natures),
            Claim::IsA(Who::Role(role), sort) => {
                natures.push((role, Nature::named(&sort.text).unwrap_or(Nature::Thing)));
            }
            Claim::HasQuality(Who::Role(role), _) => natures.push((role, Nature::Thing)),
            Claim::Either(parts) | Claim::All(parts) => natures.extend(natures_in(parts)),
            Claim::Count(_, _, group) | Claim::Average(_, _, _, group) => {
                let inside = natures_in(&group.conditions);
                natures.extend(inside.into_iter().filter(|(role, _)| role.text != group.role.text));
            }
            _ => {}
        }
    }
    natures
}

/// The nature of a role, by the first thing that is said of it.
pub fn nature_among(natures: &[(&Name, Nature)], role: &str) -> Nature {
    natures.iter().find(|(name, _)| name.text == role).map_or(Nature::Person, |&(_, nature)| nature)
}

/// The id of an opinion group, such as `keen on railway`.
pub fn opinion_group_id(label: &str, topic: &str) -> String {
    format!("{label} on {topic}")
}
