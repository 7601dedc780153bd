//! Works out the answer to a question, from what the character believes and would admit.

mod facts;
mod news;
mod people;
mod places;
mod regard;
mod things;

use parlour_core::CharacterId;
use parlour_mind::beliefs::Belief;
use parlour_sim::knowledge::{Candour, Question, Speech};
use parlour_talk::simplified;

use super::english::is_a_word;
use super::knower::Knower;
use super::meaning::{Matter, Meaning};
use crate::{Act, Remark};

/// An answer names so many at most.
const MOST_NAMED: usize = 5;
/// And tells so many deeds.
pub const MOST_TOLD: usize = 2;

/// What a character is about to say, and what saying it will do.
#[derive(Default)]
pub struct Answer {
    /// An everyday category, whose reply comes first.
    pub category: Option<String>,
    /// A question for the knowledge layer, whose reply comes next.
    pub question: Option<Question>,
    pub says: Vec<String>,
    pub does: Vec<Speech>,
    /// What it says, for any question that follows on.
    pub claim: Option<Remark>,
    /// Whom it speaks of.
    pub people: Vec<CharacterId>,
    pub is_refusal: bool,
}

impl Answer {
    fn of(sentence: String) -> Self {
        Self { says: vec![sentence], ..Self::default() }
    }

    fn everyday(category: &str) -> Self {
        Self { category: Some(format!("XASK {category}")), ..Self::default() }
    }

    fn about(self, claim: Remark) -> Self {
        Self { claim: Some(claim), ..self }
    }

    fn after(mut self, sentence: String) -> Self {
        self.says.insert(0, sentence);
        self
    }

    fn then(mut self, mut other: Self) -> Self {
        other.says.retain(|sentence| !self.says.contains(sentence));
        self.says.append(&mut other.says);
        self.does.append(&mut other.does);
        self.people.append(&mut other.people);
        Self {
            claim: self.claim.or(other.claim),
            category: self.category.or(other.category),
            is_refusal: self.is_refusal || other.is_refusal,
            ..self
        }
    }
}

impl Knower<'_> {
    fn phrase(&self, name: &str) -> Answer {
        Answer::of(self.says(name, &[], &[]))
    }

    fn everyday_of(&self, category: &str, one: CharacterId) -> Answer {
        Answer::everyday(&format!("{category} {}", simplified(self.view.roster().id(one))))
    }

    /// Says some claims, which the asker then has from them.
    fn telling(&self, claims: &[Belief]) -> Answer {
        Answer {
            says: self.claim_sentences(claims),
            does: claims.iter().filter(|claim| claim.is_believed()).map(|&claim| Speech::Answer(claim)).collect(),
            claim: claims.first().map(|claim| self.parts_of(claim)),
            people: claims.iter().flat_map(|claim| [claim.about.first, claim.about.second]).collect(),
            ..Answer::default()
        }
    }

    /// The guilty say what they would if they knew nothing.
    fn keeping(&self, (claim, candour): (Belief, Candour), ignorance: &str) -> Answer {
        let is_refusal = !matches!(candour, Candour::Guilty);
        let words = if is_refusal { self.talker().says("declines", &[], &[]) } else { self.says(ignorance, &[], &[]) };
        Answer { does: vec![Speech::Refusal(claim, candour)], is_refusal, ..Answer::of(words) }
    }

    pub fn answer(&self, meaning: &Meaning) -> Answer {
        let who = meaning.who.unwrap_or(self.me);
        match (&meaning.matter, meaning.act) {
            (_, Act::AskOpinion | Act::AskPrivateOpinion) => self.opinion(meaning, who),
            (_, Act::AskFeeling) => self.feeling(who),
            (_, Act::AskNature) => self.nature(who),
            (_, Act::AskHome) => self.home(who),
            (_, Act::AskWhereabouts) => self.whereabouts(meaning, who),
            (_, Act::AskDoing) if who == self.me => Answer::everyday("DOING"),
            (_, Act::AskDoing) if self.world.town().is_ok() => self.everyday_of("BUSY", who),
            (_, Act::AskDoing) => self.news(meaning),
            (_, Act::AskNext) => Answer::everyday("NEXT"),
            (_, Act::AskMay) => self.everyday_of("MAY", who),
            (_, Act::AskNearby) => self.who_is_at(meaning.place),
            (_, Act::AskSecret) => self.secret(who),
            (_, Act::AskRecap) => self.recap(),
            (_, Act::AskReal) => Answer::everyday("UNREAL"),
            (_, Act::AskHelp) => self.phrase("help"),
            (None, Act::AskWitnesses) if meaning.event.is_none() => self.phrase("unknown"),
            (_, Act::AskUnknown) => self.unknown(meaning),
            (Some(Matter::Kinds(_)), _) => self.fact(meaning),
            (Some(Matter::Score(kind)), _) => self.score(meaning, *kind),
            (Some(Matter::Link(link)), _) => self.link(meaning, *link),
            (Some(Matter::Kin(kinship)), _) => self.kin(meaning, kinship),
            (Some(Matter::Emotion(emotion)), _) => self.emotion(meaning, *emotion),
            (None, _) if meaning.event.is_some() => self.fact(meaning),
            (None, Act::AskWhy) => self.why(meaning),
            (None, Act::AskSource) if meaning.who == Some(self.me) || meaning.topic.is_some() => {
                self.phrase("by_doing")
            }
            (None, Act::AskSource) => self.phrase("as_i_said"),
            (None, Act::AskWho) => self.identity(who),
            (None, Act::AskWhere) => self.location(meaning),
            (None, Act::AskWhen) if meaning.who.is_some() => self.phrase("always"),
            (None, Act::AskWhen) => Answer::everyday("TIME"),
            (None, _) if meaning.topic.is_some() => self.opinion(meaning, self.me),
            (None, Act::AskWhat) if meaning.who.is_some() && meaning.remark.what.is_none() => self.doings(meaning),
            (None, Act::AskWhat) => self.thing(meaning),
            (None, _) => self.news(meaning),
        }
    }

    /// They name the word that means nothing to them, so that a player can try another.
    fn unknown(&self, meaning: &Meaning) -> Answer {
        let Some(word) = meaning.remark.what.as_deref() else { return self.phrase("no_such_thing") };
        Answer::of(self.says(if is_a_word(word) { "no_notion" } else { "unheard_of" }, &[], &[word]))
    }
}
