use serde::{Deserialize, Serialize};

use crate::{Condition, Fact, FactTest, Group, Name, Span, ThingQuery, Who};

/// Wording that an author or a translator can replace.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Text {
    pub id: String,
    pub template: Template,
    pub span: Span,
}

pub type Template = Vec<Piece>;

impl Text {
    pub fn new(template: Template, span: Span) -> Self {
        Self { id: String::new(), template, span }
    }

    pub fn plain(words: impl Into<String>, span: Span) -> Self {
        Self::new(vec![Piece::Words(words.into())], span)
    }

    /// What something is called when its author does not say.
    pub fn naming(name: &Name) -> Self {
        Self::plain(name.text.replace('_', " "), name.span)
    }

    /// The words, if there is nothing else.
    pub fn as_plain(&self) -> Option<&str> {
        match self.template.as_slice() {
            [] => Some(""),
            [Piece::Words(words)] => Some(words),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Case {
    Subject,
    Object,
    Possessive,
    /// "hers", "theirs".
    Independent,
    Reflexive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// A name, which a retelling turns to "I" or "you". With no case, it is a subject if it opens a sentence.
    Name(Option<Case>),
    Pronoun(Case),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Amount {
    Score(Fact),
    Count(Group),
    /// How strongly someone means this opinion.
    Conviction(Fact),
}

/// Something that text can look up, and may not find.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Lookup {
    /// A past event with this label.
    Retelling(FactTest),
    Thing(ThingQuery),
    /// The member of a category that holds.
    Member(Fact),
}

/// Wordings by key. The last may have no key, and serves when no other does.
pub type Arms = Vec<(Option<Name>, Template)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Piece {
    Words(String),
    /// A role, a phrase or a character, looked for in that order.
    Name(Name),
    /// One person, or two together.
    People(Vec<Who>, Form),
    /// A phrase as someone other than the speaker says it.
    Locution(Who, Name),
    /// A verb's forms for "she", for "you" and "they", and for "I".
    Verb(Who, [String; 3]),
    /// A word, and its form before a vowel.
    Article([String; 2]),
    Variants(Vec<Template>),
    If(Vec<(Vec<Condition>, Template)>),
    /// Chosen by pronouns, or by `I` and `you` for the speaker and the listener.
    Select(Who, Arms),
    /// A number, or wordings chosen by its plural category.
    Amount(Amount, Arms),
    /// The number, inside the wordings of an amount.
    Figure,
    Lookup(Lookup, Option<Template>),
    /// What the first is to the second, such as "aunt".
    Kinship(Who, Who),
    /// A name, a pronoun or a word that the engine hands over, in one of its language's cases.
    InCase(Box<Piece>, Name),
}

/// The other forms of a name or a pronoun, in a language that has cases or genders.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declension {
    /// That of its text.
    pub id: String,
    pub word: String,
    /// Each case, with the word in it.
    pub forms: Vec<(String, String)>,
    /// The set of pronouns that other words agree with.
    pub gender: Option<String>,
    /// The case of the person who is named next, if it is a verb.
    pub takes: Option<String>,
}

/// A rule's title in another language.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Title {
    pub original: String,
    pub roles: Vec<Name>,
    pub text: Text,
}

/// Named wording that lines can include.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phrase {
    pub name: Name,
    pub text: Text,
    pub built_in: bool,
    /// What the words that the engine hands to it are called, if not [`narration::WORDS`].
    pub handed: Vec<String>,
}

impl Phrase {
    pub fn new(name: Name, text: Text) -> Self {
        Self { name, text, built_in: false, handed: Vec::new() }
    }

    /// The names of the words that the engine hands to it, if it is one of the engine's.
    pub fn handed_words(&self) -> Vec<String> {
        if self.handed.is_empty() { narration::WORDS.map(str::to_owned).into() } else { self.handed.clone() }
    }
}

/// How everyone speaks who meets some conditions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Voice {
    pub name: Name,
    pub conditions: Vec<Condition>,
    pub locutions: Vec<Phrase>,
}

impl Voice {
    pub const ROLES: [&str; 2] = ["speaker", "listener"];
}

/// What someone says on being told of a fact.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reaction {
    /// It is for the fact's second person. Any other is for those who had no part in it.
    pub is_targets: bool,
    pub conditions: Vec<Condition>,
    pub text: Text,
}

impl Reaction {
    /// That of whoever says it.
    pub fn role(&self) -> &'static str {
        if self.is_targets { "y" } else { "hearer" }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    /// `None` for the narrator.
    pub speaker: Option<Who>,
    pub listener: Option<Who>,
    pub text: Text,
    pub tags: Vec<String>,
}

/// The names of the phrases that the engine itself words things with.
pub mod narration {
    /// For each of the four relations: that it fell, and that it rose.
    pub const RELATION_MOVED: [[&str; 2]; 4] = [
        ["narration.liking_down", "narration.liking_up"],
        ["narration.dominance_down", "narration.dominance_up"],
        ["narration.familiarity_down", "narration.familiarity_up"],
        ["narration.solidarity_down", "narration.solidarity_up"],
    ];
    pub const ACCEPTED: &str = "narration.accepted";
    pub const REJECTED: &str = "narration.rejected";
    pub const ALONE: &str = "narration.alone";
    pub const TRIGGER: &str = "narration.trigger";
    pub const BACKSTORY: &str = "narration.backstory";
    pub const CHANGE: &str = "narration.change";
    pub const ARRIVAL: &str = "narration.arrival";
    pub const DEPARTURE: &str = "narration.departure";
    pub const BIRTH: &str = "narration.birth";
    pub const DEATH: &str = "narration.death";
    pub const LAID_TO_REST: &str = "narration.laid_to_rest";
    pub const REPLIED: &str = "narration.replied";
    pub const SAID_NOTHING: &str = "narration.said_nothing";
    pub const WALKED_OFF: &str = "narration.walked_off";
    pub const SAY_YES: &str = "narration.say_yes";
    pub const SAY_NO: &str = "narration.say_no";
    pub const SAY_NOTHING: &str = "narration.say_nothing";
    pub const WALK_OFF: &str = "narration.walk_off";
    pub const PLAYERS_CHOICE: &str = "narration.players_choice";
    pub const FROM_BEFORE: &str = "narration.from_before";
    pub const OTHER_THINGS: &str = "narration.other_things";
    pub const DISCUSSIONS: &str = "narration.discussions";
    pub const EXPIRED: &str = "narration.expired";
    pub const EXPIRED_BETWEEN: &str = "narration.expired_between";
    pub const RETOLD: &str = "narration.retold";
    pub const RETOLD_ALONE: &str = "narration.retold_alone";
    pub const POSSESSIVE: &str = "narration.possessive";
    pub const PAIR: &str = "narration.pair";
    pub const SENTENCE: &str = "narration.sentence";
    pub const FEELS: &str = "narration.feels";
    pub const SLIGHTLY: &str = "narration.slightly";
    pub const STRONGLY: &str = "narration.strongly";
    pub const HIDDEN: &str = "narration.hidden";
    pub const FAKED: &str = "narration.faked";
    pub const SHOWS: &str = "narration.shows";
    pub const COMPOSED: &str = "narration.composed";
    pub const ALSO: &str = "narration.also";
    pub const CAME_TRUE: &str = "narration.came_true";
    pub const LAPSED: &str = "narration.lapsed";
    pub const TOLD: &str = "narration.told";
    pub const CONFIDED: &str = "narration.confided";
    pub const LIST: &str = "narration.list";
    pub const OTHERS: &str = "narration.others";
    pub const ITEM: &str = "narration.item";
    pub const ITEM_FROM: &str = "narration.item_from";
    pub const READ: &str = "narration.read";
    pub const DISCUSSED: &str = "narration.discussed";
    pub const REGROUPED: &str = "narration.regrouped";
    pub const CAMP: &str = "narration.camp";
    pub const CAMPS: &str = "narration.camps";
    pub const BREACH: &str = "narration.breach";
    pub const TRESPASSED: &str = "narration.trespassed";
    pub const SET_OUT: &str = "narration.set_out";
    pub const REPLANNED: &str = "narration.replanned";
    pub const ORDERED: &str = "narration.ordered";
    pub const PLAN: &str = "narration.plan";
    pub const STEPS: &str = "narration.steps";
    pub const DID: &str = "narration.did";
    pub const MISSING: &str = "narration.missing";
    pub const GAVE_UP: &str = "narration.gave_up";
    pub const TOOK_TO: &str = "narration.took_to";
    pub const WENT_OFF: &str = "narration.went_off";
    pub const LATER: &str = "narration.later";
    pub const TOLD_THAT: &str = "narration.told_that";
    pub const HEARD_THAT: &str = "narration.heard_that";
    pub const CLAIM: &str = "narration.claim";
    pub const CLAIM_BETWEEN: &str = "narration.claim_between";
    pub const TELLS_SEEN: &str = "narration.tells_seen";
    pub const TELLS_OWN: &str = "narration.tells_own";
    pub const TELLS_HEARD: &str = "narration.tells_heard";
    pub const TELLS_RUMOUR: &str = "narration.tells_rumour";
    pub const BELIEVES: &str = "narration.believes";
    pub const SHOCKED: &str = "narration.shocked";
    pub const DOUBTS: &str = "narration.doubts";
    pub const KNEW: &str = "narration.knew";
    pub const TELLS_DEATH: &str = "narration.tells_death";
    pub const GRIEVES: &str = "narration.grieves";
    pub const KNEW_OF_DEATH: &str = "narration.knew_of_death";
    pub const CONTRADICTS: &str = "narration.contradicts";
    pub const ACCUSES: &str = "narration.accuses";
    pub const ACCUSES_SEEN: &str = "narration.accuses_seen";
    pub const ADMITS: &str = "narration.admits";
    pub const DENIES: &str = "narration.denies";
    pub const ADMITTED: &str = "narration.admitted";
    pub const DENIED: &str = "narration.denied";
    pub const DENIED_IN_VAIN: &str = "narration.denied_in_vain";
    pub const FOUND_OUT: &str = "narration.found_out";
    pub const SUSPECTED: &str = "narration.suspected";
    pub const HAS_NEWS: &str = "narration.has_news";
    pub const HAS_CHARGE: &str = "narration.has_charge";
    pub const BECAUSE: &str = "narration.because";
    pub const THAT_WAS_BECAUSE: &str = "narration.that_was_because";
    pub const WEIGHED: &str = "narration.weighed";
    pub const DRIVEN: &str = "narration.driven";
    pub const ALWAYS: &str = "narration.always";
    pub const FORGOTTEN: &str = "narration.forgotten";
    pub const HAD_IT_FROM: &str = "narration.had_it_from";
    pub const SAW_IT: &str = "narration.saw_it";
    pub const LYING: &str = "narration.lying";
    pub const MUDDLED: &str = "narration.muddled";
    pub const OWN_REASONS: &str = "narration.own_reasons";
    pub const NO_IDEA: &str = "narration.no_idea";
    pub const NO_COMMENT: &str = "narration.no_comment";
    pub const SOMEBODY: &str = "narration.somebody";
    pub const SOMETHING: &str = "narration.something";
    pub const SOMEWHERE: &str = "narration.somewhere";
    pub const OPINION_GROUP: &str = "narration.opinion_group";
    pub const NOT_SO: &str = "narration.not_so";
    pub const NOT_AT: &str = "narration.not_at";
    pub const AT_TIME: &str = "narration.at_time";
    pub const ON_DAY: &str = "narration.on_day";
    pub const AT_THE_TIME: &str = "narration.at_the_time";
    pub const TELLS_PLAINLY: &str = "narration.tells_plainly";

    pub const ANSWERS_SEEN: &str = "narration.answers_seen";
    pub const ANSWERS_HEARD: &str = "narration.answers_heard";
    pub const SAW_IT_TOO: &str = "narration.saw_it_too";
    pub const KNEW_AS_MUCH: &str = "narration.knew_as_much";
    pub const WONDERS: &str = "narration.wonders";
    pub const DIFFERS: &str = "narration.differs";

    pub const ACCEPTS_ALIBI: &str = "narration.accepts_alibi";
    pub const BREAKS_ALIBI: &str = "narration.breaks_alibi";
    pub const ASKS_ABOUT: &str = "narration.asks_about";
    pub const ASKS_WHERE: &str = "narration.asks_where";
    pub const SUBJECT: &str = "narration.subject";
    pub const QUESTION: &str = "narration.question";
    pub const WHERE_WAS: &str = "narration.where_was";
    pub const DECLINES: &str = "narration.declines";
    pub const KNOWS_NOTHING: &str = "narration.knows_nothing";
    pub const NOTHING_NEW: &str = "narration.nothing_new";
    pub const DECLINED: &str = "narration.declined";
    pub const KNEW_NOTHING: &str = "narration.knew_nothing";
    pub const LEARNED: &str = "narration.learned";
    pub const UNMASKED: &str = "narration.unmasked";
    pub const SEEMED: &str = "narration.seemed";
    pub const WAS_OUT: &str = "narration.was_out";
    pub const WAS_WITH: &str = "narration.was_with";
    pub const SLEPT: &str = "narration.slept";

    pub const GOT_NO_ANSWER: &str = "narration.talk.got_no_answer";
    pub const WAS_REFUSED: &str = "narration.talk.was_refused";
    pub const THOUGHT: &str = "narration.talk.thought";
    pub const TOO_PRIVATE: &str = "narration.talk.too_private";

    pub const KNOWN_AS: &str = "narration.known_as";
    pub const KINSHIP: &str = "narration.kinship";
    pub const IN_YEAR: &str = "narration.in_year";
    pub const BORN_IN: &str = "narration.born_in";
    pub const IS_KIN: &str = "narration.is_kin";
    pub const WED: &str = "narration.wed";
    pub const TELLS_MEMORY: &str = "narration.tells_memory";
    pub const HEARS_MEMORY: &str = "narration.hears_memory";
    pub const BROACHES: &str = "narration.broaches";
    pub const TELLS_WHO: &str = "narration.tells_who";
    pub const ALTHOUGH: &str = "narration.although";
    pub const NAMELY: &str = "narration.namely";
    pub const BEHIND_THAT: &str = "narration.behind_that";
    pub const BEGAN_WHEN: &str = "narration.began_when";
    pub const OVER_A_LIE: &str = "narration.over_a_lie";
    pub const OVER_A_MUDDLE: &str = "narration.over_a_muddle";
    pub const WHO_HAD_IT_FROM: &str = "narration.who_had_it_from";
    pub const WHO_SAW_IT: &str = "narration.who_saw_it";

    pub const PREFIX: &str = "narration.";
    /// A phrase whose name starts so holds the further words by which a player can speak of something.
    pub const WORDING: &str = "wording.";
    /// The two roles that these phrases may use.
    pub const ROLES: [&str; 2] = ["x", "y"];
    /// The words that the engine hands to them.
    pub const WORDS: [&str; 3] = ["name", "other", "people"];
}
