use serde::{Deserialize, Serialize};

use crate::{
    Bodies, Category, Character, Clock, Consideration, Exchange, FactKind, Institution, Layers, Life, Mind, Moment,
    Name, Number, Opinions, Phrase, Population, Pronouns, Scenario, StoryGoal, Text, Theory, Thing, Trigger,
};

/// Everything that an author wrote.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct World {
    pub title: Option<Text>,
    pub about: Option<Text>,
    /// The language of the text, such as `fr`, which decides plural forms. English if absent.
    pub language: Option<String>,
    pub settings: Settings,
    /// Each is written into the source wherever it is used, before that is parsed.
    pub parameters: Vec<Name>,
    pub facts: Vec<FactKind>,
    pub categories: Vec<Category>,
    pub things: Vec<Thing>,
    pub groups: Vec<crate::NamedGroup>,
    pub guises: Vec<crate::Guise>,
    /// The words that the source says are roles for something other than a person.
    pub entity_roles: Vec<String>,
    pub pronouns: Vec<Pronouns>,
    pub phrases: Vec<Phrase>,
    pub voices: Vec<crate::Voice>,
    pub declensions: Vec<crate::Declension>,
    /// Those that have a translation.
    pub titles: Vec<crate::Title>,
    pub characters: Vec<Character>,

    pub population: Population,
    pub backstory: Vec<Moment>,
    pub considerations: Vec<Consideration>,
    pub theories: Vec<Theory>,
    pub exchanges: Vec<Exchange>,
    pub triggers: Vec<Trigger>,
    pub story_goals: Vec<StoryGoal>,
    pub scenarios: Vec<Scenario>,
    pub renames: Vec<Rename>,
    pub mind: Mind,
    pub opinions: Opinions,
    pub life: Life,
    pub learning: crate::Learning,
    pub knowledge: Option<crate::Knowledge>,
    pub lives: Option<crate::Lives>,
    pub stories: Vec<crate::Story>,
    pub drama: crate::Drama,
    pub institution: Institution,
    pub bodies: Bodies,
    /// The facts of edition 0.2, such as `dead` and `wore`, that the engine has declared, and not the author.
    pub fates: Vec<String>,
    /// The layers that the world uses. The checker finds them.
    pub layers: Layers,
    /// The layers that are switched off for an experiment.
    pub without: Layers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Renamed {
    Fact,
    Character,
    Thing,
    Exchange,
    Trigger,
    Template,
    /// A topic, a source or an item.
    Subject,
    /// A place, a group or a guise.
    Entity(crate::Nature),
}

/// Tells older saves what something is called now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rename {
    pub what: Renamed,
    pub old: Name,
    pub new: Name,
}

impl Renamed {
    pub const ALL: [Self; 10] = [
        Self::Fact,
        Self::Character,
        Self::Thing,
        Self::Exchange,
        Self::Trigger,
        Self::Template,
        Self::Subject,
        Self::Entity(crate::Nature::Place),
        Self::Entity(crate::Nature::Group),
        Self::Entity(crate::Nature::Guise),
    ];

    pub fn word(self) -> &'static str {
        match self {
            Self::Fact => "fact",
            Self::Character => "character",
            Self::Thing => "thing",
            Self::Exchange => "exchange",
            Self::Trigger => "trigger",
            Self::Template => "template",
            Self::Subject => "subject",
            Self::Entity(nature) => nature.word(),
        }
    }
}

/// What a name leads to through any number of renames.
pub fn current_name<'a>(renames: &'a [Rename], what: Renamed, name: &'a str) -> &'a str {
    let next = |name: &&str| {
        renames.iter().find(|each| each.what == what && each.old.text == *name).map(|each| &*each.new.text)
    };
    std::iter::successors(Some(name), next).take(renames.len() + 1).last().unwrap_or(name)
}

impl World {
    /// What something is called now, after any number of renames.
    pub fn current_name<'a>(&'a self, what: Renamed, name: &'a str) -> &'a str {
        current_name(&self.renames, what, name)
    }

    /// What something was first called. Ids and random draws use this, so that a rename does not change the story.
    pub fn original_name<'a>(&'a self, what: Renamed, name: &'a str) -> &'a str {
        let earlier = |name: &&str| {
            self.renames.iter().find(|each| each.what == what && each.new.text == *name).map(|each| &*each.old.text)
        };
        std::iter::successors(Some(name), earlier).take(self.renames.len() + 1).last().unwrap_or(name)
    }

    /// Considerations, triggers and the exchanges' own rules.
    pub fn rule_count(&self) -> usize {
        let in_theories: usize = self.theories.iter().map(|theory| theory.considerations.len()).sum();
        let in_exchange = |exchange: &Exchange| {
            exchange.responses.len() + exchange.root.descendants().iter().map(|b| b.leanings.len()).sum::<usize>()
        };
        let in_exchanges: usize = self.exchanges.iter().map(in_exchange).sum();
        self.considerations.len() + in_theories + in_exchanges + self.triggers.len()
    }
}

/// The facts by which people die, leave and are born.
pub const DEAD: &str = "dead";
pub const GONE: &str = "gone";
pub const DIED: &str = "died";
pub const PARENT: &str = "parent";

/// The release that a world is written for. A better rule that would change its stories waits for it to ask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Edition {
    #[default]
    V0_1,
    V0_2,
}

/// How a world runs. The defaults suit worlds written for Parlour; importers choose others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub edition: Edition,
    pub triggers_cascade: bool,
    /// All matches are found before any fires.
    pub triggers_together: bool,
    pub intent_first: bool,
    /// An outcome with no stated salience gets none for its conditions.
    pub salience_stated: bool,
    /// An exchange with no rejected outcome is dropped when it would be refused. Otherwise it cannot be refused.
    pub refusal_needs_outcome: bool,
    pub stale_turns: u32,
    pub repeat_cost: Number,
    pub accept_from: Number,
    /// How many of the latest events are remembered in full.
    pub recent_events: u32,
    /// How many older ones are, for having mattered most.
    pub memorable_events: u32,
    /// In a city, how many people each has a relation with.
    pub acquaintances: u32,
    /// Everyone looks on at an exchange, unless it says who does.
    pub exchanges_public: bool,
    pub emotion_half_life: u32,
    pub mood_half_life: u32,
    /// How far an emotion of full intensity turns a relation, in radians.
    pub relation_rate: Number,
    pub habituation: Number,
    /// What a full fit between one facet and a personality adds to a desire.
    pub personality_weight: Number,
    /// How far experience can move a dimension of personality.
    pub personality_shift: Number,
    /// A world that has one runs in real time.
    pub clock: Option<Clock>,
    /// In real time, how often someone looks for an exchange.
    pub talk_turns: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            edition: Edition::default(),
            triggers_cascade: true,
            triggers_together: false,
            intent_first: false,
            salience_stated: false,
            refusal_needs_outcome: false,
            stale_turns: 100,
            repeat_cost: Number::whole(3),
            accept_from: Number::ZERO,
            recent_events: 5000,
            memorable_events: 500,
            acquaintances: 150,
            exchanges_public: false,
            emotion_half_life: 7,
            mood_half_life: 70,
            relation_rate: Number::from_thousandths(500),
            habituation: Number::ZERO,
            personality_weight: Number::whole(3),
            personality_shift: Number::ZERO,
            clock: None,
            talk_turns: 1,
        }
    }
}
