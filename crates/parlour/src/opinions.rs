//! Topics, views and discussions, as a host sees them.

use parlour_core::{CharacterId, Key, Value, Viewpoint};
use parlour_mind::views::{self, polarisation};
use parlour_model::{Number, limits};
use parlour_sim::{OpinionRules, Subject};
use serde::{Deserialize, Serialize};

use crate::{Error, Layer, World};

/// Something that everyone has a view of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Topic {
    /// Its name in the source.
    pub id: String,
    /// What the story calls it.
    pub name: String,
    /// The words for the positions from -1 to 1, evenly spaced.
    pub scale: Vec<String>,
}

/// What one character thinks and says of a subject.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct View {
    /// The character's id.
    pub name: String,
    /// What they think, from -1 to 1.
    pub attitude: f64,
    /// What they say.
    pub opinion: f64,
    /// From 0 to 1.
    pub uncertainty: f64,
    /// Of a topic: the label of their opinion group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// After a round: what they did, such as `hold`, `comply` or `swayed_by_liking`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// After a round: who swayed them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
}

/// Where the cast stands on a topic, or those who have heard of an item on that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Opinions {
    /// The topic, or the item's.
    pub topic: Topic,
    /// In the order of the cast.
    pub views: Vec<View>,
    /// The standard deviation of the attitudes: 0 when all agree, and 1 when half are at each end.
    pub polarisation: f64,
    /// The mean distance between what people think and what they say.
    pub gap: f64,
}

/// One round of a discussion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Round {
    /// Who said much the same as it began, from the low end of the scale up.
    pub clusters: Vec<Vec<String>>,
    /// The clusters made a public consensus.
    pub consensus: bool,
    /// The views at its end.
    pub views: Vec<View>,
}

/// A discussion, round by round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Discussion {
    /// The views as it began, the opener's first.
    pub start: Vec<View>,
    /// Empty once the event has faded.
    pub rounds: Vec<Round>,
}

impl World {
    /// The topics, in the author's order.
    pub fn topics(&self) -> Vec<Topic> {
        let written = &self.simulation.program().model.opinions.topics;
        written.iter().filter_map(|topic| self.topic_of(&topic.name.text).ok()).collect()
    }

    /// A topic, or the topic of an item.
    pub fn topic_of(&self, subject: &str) -> Result<Topic, Error> {
        let (program, (opinions, found)) = (self.simulation.program(), self.find_subject(subject)?);
        let (_, topic) = opinions.viewed(found).ok_or_else(|| is_a_source(subject))?;
        Ok(Topic {
            id: program.vocabulary.kind(topic.group).declared.name.text.clone(),
            name: program.lexicon.kind_name(topic.group).to_owned(),
            scale: program.lexicon.labels(topic.scale).to_vec(),
        })
    }

    /// Where the cast stands on a topic or an item.
    pub fn opinions(&self, subject: &str) -> Result<Opinions, Error> {
        let (topic, (opinions, found), facts) =
            (self.topic_of(subject)?, self.find_subject(subject)?, self.view().facts());
        let (kinds, of_topic) = opinions.viewed(found).ok_or_else(|| is_a_source(subject))?;
        let view = |person: CharacterId| {
            let (view, own) =
                (self.stance(person, parlour_sim::opinions::stance(self.view(), kinds, person)), |kind| {
                    facts.value(Key::personal(kind, person))
                });
            if let Subject::Item(item) = found {
                return (own(opinions.items[item].heard) == Value::TRUE).then_some(view);
            }
            let place = own(of_topic.group).0.as_whole().and_then(|number| usize::try_from(number - 1).ok());
            Some(View { group: place.and_then(|place| topic.scale.get(place).cloned()), ..view })
        };
        let views: Vec<_> = self.view().cast().filter_map(view).collect();
        let gap = views.iter().map(|own| (own.attitude - own.opinion).abs()).sum::<f64>() / views.len().max(1) as f64;
        let [polarisation, gap] =
            [polarisation(views.iter().map(|own| own.attitude)), gap].map(|own| Number::rounded(own).to_f64());
        Ok(Opinions { topic, views, polarisation, gap })
    }

    fn find_subject(&self, name: &str) -> Result<(&OpinionRules, Subject), Error> {
        self.require(Layer::Opinions)?;
        let program = self.simulation.program();
        let known = program.model.opinions.subjects().map(|own| &*own.0.text);
        let found = program.opinions.as_ref().and_then(|opinions| Some((opinions, opinions.subject(name)?)));
        found.ok_or_else(|| Error::unknown("topic, source or item", name, known))
    }

    pub(crate) fn read_now(&mut self, character: &str, subject: Option<&str>) -> Result<(), Error> {
        self.require(Layer::Opinions)?;
        let subject = subject.map(|name| self.find_subject(name).map(|own| own.1)).transpose()?;
        let done = self.simulation.have_read(self.find_awake(character)?, subject);
        self.checked(done)
    }

    pub(crate) fn discuss_now(&mut self, subject: &str, participants: &[String], rounds: u32) -> Result<(), Error> {
        let found = self.topic_of(subject).and_then(|_| self.find_subject(subject))?.1;
        if !(1..=limits::ROUNDS).contains(&rounds) || !(1..=limits::MEETING as usize).contains(&participants.len()) {
            let message = format!(
                "a discussion has from 1 to {} rounds, and from 1 to {} people",
                limits::ROUNDS,
                limits::MEETING
            );
            return Err(Error::Request(message));
        }
        let people = participants.iter().map(|id| self.find_awake(id)).collect::<Result<Vec<_>, _>>()?;
        if people.iter().collect::<std::collections::BTreeSet<_>>().len() < people.len() {
            return Err(Error::Request("someone is named twice in this discussion".to_owned()));
        }
        let done = self.simulation.have_discuss(found, &people, rounds);
        self.checked(done)
    }

    fn stance(&self, person: CharacterId, views::View { attitude, opinion, uncertainty }: views::View) -> View {
        View { name: self.id_of(person), attitude, opinion, uncertainty, group: None, branch: None, by: None }
    }

    pub(crate) fn discussion(
        &self,
        parlour_sim::Discussion { people, start, rounds }: &parlour_sim::Discussion,
    ) -> Discussion {
        let round = |round: &parlour_sim::Round| {
            let mut clusters = vec![Vec::new(); round.answers.iter().map(|own| own.cluster + 1).max().unwrap_or(0)];
            let mut views = Vec::new();
            for (&person, answer) in people.iter().zip(&round.answers) {
                clusters[answer.cluster].push(self.id_of(person));
                let (branch, by) = (Some(answer.branch.name().to_owned()), answer.by.map(|by| self.id_of(people[by])));
                views.push(View { branch, by, ..self.stance(person, answer.view) });
            }
            Round { clusters, consensus: round.consensus, views }
        };
        let start = people.iter().zip(start).map(|(&person, view)| self.stance(person, *view)).collect();
        Discussion { start, rounds: rounds.iter().map(round).collect() }
    }
}

fn is_a_source(name: &str) -> Error {
    Error::Request(format!("`{name}` is a source; name a topic or an item"))
}
