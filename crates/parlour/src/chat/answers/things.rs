//! Answers about things: what one is, and who likes, wants, has or owns it.

use parlour_core::{CharacterId, Value, Viewpoint};
use parlour_model::{Link, Nature};
use parlour_sim::knowledge::{self, Candour, Inquiry};

use super::{Answer, MOST_NAMED};
use crate::chat::knower::Knower;
use crate::chat::meaning::Meaning;
use crate::{Act, Remark};

const DETERMINERS: [&str; 9] = ["a", "an", "the", "some", "something", "his", "her", "their", "my"];

impl Knower<'_> {
    /// Whether they came by a thing in a way that they would not own to.
    fn is_ill_gotten(&self, thing: CharacterId) -> bool {
        let deeds = knowledge::known(
            self.view,
            self.me,
            &Inquiry { first: Some(self.me), naming: vec![thing], ..Inquiry::default() },
        );
        deeds.iter().any(|deed| !matches!(self.candour(deed), Candour::Free))
    }

    /// Each person and thing of a question that they take to be so linked, and would say are.
    pub fn linked(&self, meaning: &Meaning, link: Link) -> Vec<(CharacterId, CharacterId)> {
        let (roster, outlook, mut found) = (self.view.roster(), self.view.outlook(self.me), Vec::new());
        if meaning.thing.is_none() && (meaning.who.is_none() || meaning.remark.what.is_some()) {
            return found;
        }
        let nature = if link == Link::Belongs { Nature::Group } else { Nature::Thing };
        let things = meaning.thing.map_or_else(|| roster.present_entities(nature).collect(), |thing| vec![thing]);
        for who in meaning.who.map_or_else(|| self.view.cast().collect(), |who| vec![who]) {
            for &thing in &things {
                let holds = self
                    .view
                    .program
                    .vocabulary
                    .link_key(link, who, thing)
                    .is_some_and(|key| outlook.value(key) >= Value::TRUE);
                if holds && !(link == Link::Has && who == self.me && self.is_ill_gotten(thing)) {
                    found.push((who, thing));
                }
            }
            if found.len() >= MOST_NAMED {
                break;
            }
        }
        found.truncate(MOST_NAMED);
        found
    }

    fn links_in_words(&self, link: Link, found: &[(CharacterId, CharacterId)]) -> Answer {
        // One likes karaoke, but has the van.
        let is_particular =
            [Link::Has, Link::Owns, Link::Wants].contains(&link) && self.view.program.lexicon.is_english();
        let named = |thing| match self.object(thing) {
            name if is_particular
                && name.starts_with(char::is_lowercase)
                && !DETERMINERS.iter().any(|word| name.split(' ').next() == Some(word)) =>
            {
                format!("the {name}")
            }
            name => name,
        };
        let sentence = |own: &[(CharacterId, CharacterId)]| {
            self.says(
                link.name(),
                &[own[0].0],
                &[&self.talker().series(own.iter().map(|pair| named(pair.1)).collect())],
            )
        };
        let parts = |&(who, thing): &(_, _)| {
            Remark::default().fact(link.name()).who(self.world.id_of(who)).what(self.world.id_of(thing))
        };
        Answer {
            says: found.chunk_by(|one, other| one.0 == other.0).map(sentence).collect(),
            claim: found.first().map(parts),
            ..Answer::default()
        }
    }

    pub(super) fn link(&self, meaning: &Meaning, link: Link) -> Answer {
        let is_of_people = meaning.remark.what.is_none()
            && (meaning.whom.is_some() || [Act::AskWho, Act::AskWhom, Act::AskWhether].contains(&meaning.act));
        let is_own = meaning.who == Some(self.me);
        if [Link::Likes, Link::Dislikes].contains(&link) && is_of_people {
            return self
                .regarded(meaning, link)
                .unwrap_or_else(|| self.phrase(if is_own { "nobody" } else { "nobody_known" }));
        } else if let Some(topic) = meaning.topic.as_ref().filter(|_| meaning.act == Act::AskWho) {
            return self.partisans(topic, if link == Link::Dislikes { -1.0 } else { 1.0 });
        } else if meaning.topic.is_some() {
            return if meaning.act == Act::AskWhy {
                self.why(meaning)
            } else {
                self.opinion(meaning, meaning.who.unwrap_or(self.me))
            };
        }
        // Where nothing is owned, a thing is theirs who has it.
        let link = if link == Link::Owns
            && self.linked(&Meaning { who: None, ..meaning.clone() }, link).is_empty()
            && !self.view.has_beliefs()
        {
            Link::Has
        } else {
            link
        };
        let is_only_owned = link == Link::Has
            && is_own
            && meaning.act == Act::AskWhether
            && self.linked(meaning, link).is_empty()
            && meaning.remark.what.as_ref().is_some_and(|thing| self.misdeed_over(thing).is_none());
        let link = if is_only_owned { Link::Owns } else { link };
        let found = self.linked(meaning, link);
        let answer = self.links_in_words(link, &found);
        match meaning.act {
            Act::AskWhy if !found.is_empty() => self.phrase("no_reason"),
            Act::AskSource if !found.is_empty() => self.phrase(if is_own { "by_doing" } else { "by_repute" }),
            Act::AskWhether if !found.is_empty() => answer.after(self.says("yes", &[], &[])),
            _ if !found.is_empty() => answer,
            _ if link == Link::Has && is_own && meaning.thing.is_none() && self.world.town().is_ok() => {
                Answer::everyday("CARRYING")
            }
            Act::AskWhether if link == Link::Likes && meaning.thing.is_some() => {
                let disliked = self.links_in_words(Link::Dislikes, &self.linked(meaning, Link::Dislikes));
                self.phrase(if is_own && disliked.says.is_empty() {
                    "no_view"
                } else if is_own || !disliked.says.is_empty() {
                    "no"
                } else {
                    "not_known"
                })
                .then(disliked)
            }
            Act::AskWhether => self.phrase(if is_own { "no" } else { "not_known" }),
            Act::AskWho | Act::AskWhom if meaning.thing.is_some() && [Link::Has, Link::Owns].contains(&link) => {
                self.news(meaning)
            }
            Act::AskWho | Act::AskWhom => self.phrase("nobody_known"),
            _ => self.phrase(if is_own { "nothing" } else { "unknown" }),
        }
    }

    /// Whose a thing is and who has it, or else what an object is for.
    pub(super) fn known_of_thing(&self, meaning: &Meaning) -> Answer {
        let Some(id) = &meaning.remark.what else { return Answer::default() };
        if self.view.program.model.life.objects.iter().any(|object| object.name.text == *id) {
            return Answer::everyday(&format!("THING {}", id.replace('_', " ")));
        }
        let (of_anyone, mut answer) = (Meaning { who: None, ..meaning.clone() }, Answer::default());
        let owners = self.linked(&of_anyone, Link::Owns);
        for link in [Link::Owns, Link::Has, Link::Belongs, Link::Wants, Link::Likes] {
            let mut found = self.linked(&of_anyone, link);
            found.retain(|own| link != Link::Has || !owners.contains(own));
            if answer.says.is_empty() || link == Link::Has {
                answer = answer.then(self.links_in_words(link, &found[..found.len().min(3)]));
            }
        }
        answer
    }

    pub(super) fn thing(&self, meaning: &Meaning) -> Answer {
        match (&meaning.remark.what, meaning.place) {
            (None, None) => Answer::everyday("THING"),
            (None, Some(_)) => self.location(meaning),
            (Some(_), _)
                if let known = self.known_of_thing(meaning)
                    && (known.category.is_some() || !known.says.is_empty()) =>
            {
                known
            }
            (Some(_), _) => self.news(meaning),
        }
    }
}
