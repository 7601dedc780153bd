//! Answers about a person: who they are, what they are like, whom they belong with and how they feel.

use parlour_core::{CharacterId, Key, KindId, Viewpoint};
use parlour_mind::beliefs::Belief;
use parlour_model::{Emotion, Number, Reach, Sense, Sort};
use parlour_sim::knowledge::{self, Inquiry};

use super::{Answer, MOST_NAMED};
use crate::chat::english::{description, epithet, shapes};
use crate::chat::kin::Kinship;
use crate::chat::knower::Knower;
use crate::chat::meaning::{Matter, Meaning};
use crate::chat::wits::NOTICEABLE;
use crate::{Act, Remark};

/// The senses of the statuses that are moods.
const MOODS: [&str; 14] = [
    "ANGER",
    "JOY",
    "DISTRESS",
    "FEAR",
    "STRESS",
    "SHAME",
    "HEARTBREAK",
    "JEALOUS",
    "GRATITUDE",
    "GRIEF",
    "DRUNK",
    "LONELY",
    "ILL",
    "REMORSE",
];
/// Those of the one-sided ties that say how two people stand.
const STANDINGS: [&str; 6] = ["PARENT", "GRUDGE", "ANGER", "JEALOUS", "OWE", "LOVE"];
const MOST_TRAITS: usize = 3;

impl Knower<'_> {
    fn believed(&self, mut kinds: Vec<KindId>, first: Option<CharacterId>, second: Option<CharacterId>) -> Vec<Belief> {
        kinds.sort_unstable();
        kinds.dedup();
        let mut claims = if kinds.is_empty() {
            Vec::new()
        } else {
            self.sift(&Inquiry { kinds, first, second, ..Inquiry::default() }).free
        };
        claims.retain(Belief::is_believed);
        claims
    }

    /// The author's description of someone as a sentence, if it can be said as it stands or by that person.
    fn described(&self, who: CharacterId) -> Option<String> {
        let words = description(self.view, who)
            .filter(|_| self.view.program.lexicon.is_english() && epithet(self.view, who).is_none())?;
        let has_pronoun =
            words.split([' ', ',']).any(|word| ["he", "she", "him", "her", "his", "their", "them"].contains(&word));
        let first_part = words.split(", and ").next()?;
        Some(self.talker().sentence(match who == self.me {
            true => self.clause(
                "does",
                &[who],
                &[&shapes::after_i(first_part).filter(|_| !has_pronoun || first_part != words)?],
            ),
            false => words.to_owned(),
        }))
    }

    pub(super) fn identity(&self, who: CharacterId) -> Answer {
        if who == self.asker {
            return Answer::of(self.says(
                "you_are",
                &[],
                &[self.focus.name.as_deref().unwrap_or(self.view.roster().name(who))],
            ));
        } else if !who.is_person() {
            return self.phrase("not_who");
        }
        let mut answer = if who == self.me { Answer::everyday("WHO") } else { self.everyday_of("PERSON", who) };
        answer.says.extend(self.described(who));
        if who != self.me {
            answer
                .says
                .extend(self.word_for_kin(who, self.me).map(|word| self.says("relative", &[who, self.me], &[word])));
        }
        answer
    }

    pub(super) fn nature(&self, who: CharacterId) -> Answer {
        let (program, mut traits) = (self.view.program, Vec::new());
        let written = program.model.characters.get(who.index()).map(|character| &character.traits);
        for (kind, info) in
            program.vocabulary.kinds().filter(|(_, info)| info.link.is_none() && info.declared.sort == Sort::Trait)
        {
            let (name, called) = (&info.declared.name.text, program.lexicon.kind_name(kind));
            let is_own = written.is_none_or(|all| all.iter().any(|own| own.text == *name))
                && info.declared.reach == Reach::Personal;
            let is_plain = knowledge::is_common(self.view, kind)
                && program.model.institution.roles.iter().all(|role| role.text != *name);
            if is_own && is_plain && self.view.facts().value(Key::personal(kind, who)).0 >= Number::ONE {
                traits.push(if program.lexicon.is_english() {
                    shapes::with_article(called)
                } else {
                    called.to_owned()
                });
            }
        }
        traits.truncate(MOST_TRAITS);
        let says = self.says(
            if traits.is_empty() { "no_nature" } else { "nature" },
            &[who],
            &[&self.talker().series(traits.clone())],
        );
        match who {
            _ if who == self.me => self.identity(who).then(Answer::of(says)),
            _ if who == self.asker || traits.is_empty() => self.regard_in_words(self.me, who),
            _ => Answer::of(says).then(self.regard_in_words(self.me, who)),
        }
    }

    pub(super) fn home(&self, who: CharacterId) -> Answer {
        let roster = self.view.roster();
        let head =
            |one: CharacterId| std::iter::successors(Some(one), |&one| roster.person(one).lives_with).take(64).last();
        let others = Vec::from_iter(
            self.view
                .cast()
                .filter(|&one| one != who && !self.view.is_dead(one) && head(one) == head(who))
                .take(MOST_NAMED),
        );
        match others.is_empty() {
            true if self.world.town().is_err() && who == self.me => self.phrase("no_more"),
            true if self.world.town().is_err() => self.phrase("unknown"),
            true => Answer::of(self.says("lives_alone", &[who], &[])),
            false => Answer::of(self.says("lives_with", &[who], &[&self.objects(others)])),
        }
    }

    /// The one-sided ties, such as a grudge, that one person has to another.
    pub(super) fn standings(&self, who: CharacterId, whom: CharacterId) -> Vec<Belief> {
        self.believed(self.ties_meaning(&STANDINGS), Some(who), Some(whom))
    }

    /// How two people are tied to each other, or one to anyone.
    pub(super) fn ties(&self, who: CharacterId, whom: Option<CharacterId>) -> Answer {
        if let Some((whom, word)) = whom.and_then(|whom| Some((whom, self.word_for_kin(whom, who)?))) {
            return Answer::of(self.says("relative", &[whom, who], &[word]));
        }
        let vocabulary = &self.view.program.vocabulary;
        let mutual =
            vocabulary.kinds().filter(|(_, kind)| kind.link.is_none() && kind.declared.sort == Sort::Relationship);
        let mut claims =
            self.believed(mutual.map(|(kind, _)| kind).chain(self.ties_meaning(&STANDINGS)).collect(), Some(who), whom);
        claims.truncate(2);
        self.telling(&claims)
    }

    /// Each pair of someone and a relative of theirs that a question could be about.
    pub fn kin_asked_of(&self, meaning: &Meaning, kinship: &Kinship) -> Vec<(CharacterId, Belief)> {
        let Some(who) = meaning.who.or(meaning.whom) else { return Vec::new() };
        let mut found = self.relatives(who, kinship);
        found.retain(|(one, _)| meaning.who.and(meaning.whom).is_none_or(|whom| whom == *one));
        found
    }

    /// Who some relatives were, and when they died or went away.
    fn remembering(&self, of: CharacterId, lost: &[(CharacterId, &str)]) -> Answer {
        let mut answer = Answer::default();
        for &(one, word) in lost.iter().take(MOST_NAMED) {
            if let Some((end, rules)) =
                self.view.lineage().of(one).and_then(|own| own.end).zip(self.view.program.lives.as_ref())
            {
                let phrase = if end.is_death { "relative_died" } else { "relative_left" };
                answer.says.push(self.says(phrase, &[one, of], &[word, &rules.year_of(end.step).to_string()]));
            }
        }
        answer
    }

    pub(super) fn kin(&self, meaning: &Meaning, kinship: &'static Kinship) -> Answer {
        let Some(who) = meaning.who.or(meaning.whom) else { return self.phrase("nobody_known") };
        let lost = self.lost_relatives(who, kinship);
        if !lost.is_empty() && meaning.who.and(meaning.whom).is_none() && self.relatives(who, kinship).is_empty() {
            return self.remembering(who, &lost);
        } else if let Some(mut family) = self.possible_relatives(who, kinship) {
            family.retain(|(one, _)| meaning.who.and(meaning.whom).is_none_or(|whom| whom == *one));
            return match Vec::from_iter(family.into_iter().take(MOST_NAMED).map(|own| own.1)) {
                claims if !claims.is_empty() => self.telling(&claims),
                _ if meaning.who.and(meaning.whom).is_some() => self.phrase("not_known"),
                _ => Answer::of(self.says("no_notion", &[], &[kinship.word])),
            };
        }
        let (is_meant, mut all) = (!self.kin_asked_of(meaning, kinship).is_empty(), self.relatives(who, kinship));
        all.retain(|(one, _)| !is_meant || meaning.who.and(meaning.whom).is_none_or(|whom| whom == *one));
        all.truncate(MOST_NAMED);
        let (mut answer, mut others) =
            (Answer { people: all.iter().map(|own| own.0).collect(), ..Answer::default() }, Vec::new());
        for (one, claim) in &all {
            match self.word_for_kin(*one, who) {
                Some(word) => answer.says.push(self.says("relative", &[*one, who], &[word])),
                None => others.push(*claim),
            }
        }
        let answer = answer.then(self.telling(&others));
        let (kinds, first) = (self.ties_meaning(kinship.senses), Some(who));
        if let Some(kept) = (!is_meant && !kinds.is_empty())
            .then(|| {
                self.sift(&Inquiry { kinds, first, second: meaning.who.and(meaning.whom), ..Inquiry::default() }).kept
            })
            .flatten()
        {
            return self.keeping(kept, "nobody");
        }
        let is_sure = who == self.me
            || !self.view.has_beliefs()
            || !["friend", "enemy", "partner", "boyfriend", "girlfriend", "ex"].contains(&kinship.word);
        let link = [("friend", parlour_model::Link::Likes), ("enemy", parlour_model::Link::Dislikes)]
            .into_iter()
            .find(|own| own.0 == kinship.word);
        match (meaning.act, all.first(), link) {
            (Act::AskWhy, Some((_, claim)), _) if is_meant => self.grounds(claim.about),
            (Act::AskWhether, Some(_), _) if meaning.whom.is_none() || meaning.who.is_some() => {
                answer.after(self.says(if is_meant { "yes" } else { "no" }, &[], &[]))
            }
            (_, Some(_), _) if is_meant => answer,
            _ if let Some(whom) = meaning
                .who
                .and(meaning.whom)
                .filter(|&whom| is_sure && !self.ties(who, Some(whom)).says.is_empty()) =>
            {
                self.phrase("no").then(self.ties(who, Some(whom)))
            }
            (_, Some(_), _) => answer,
            (_, None, Some((_, link)))
                if let Some(answer) = self.regarded(
                    &Meaning { who: Some(who), matter: Some(Matter::Link(link)), ..meaning.clone() },
                    link,
                ) =>
            {
                answer
            }
            (_, None, _) if is_sure && !self.view.program.lexicon.is_english() => self.phrase("nobody"),
            (_, None, _) if is_sure => Answer::of(self.says(
                "no_relative",
                &[who],
                &[if kinship.word == "child" { "children" } else { kinship.word }],
            )),
            (Act::AskWhether, None, _) => self.phrase("not_known"),
            (_, None, _) => self.phrase("unknown"),
        }
    }

    /// Those whose faces they can see. In a world of turns that is everyone.
    fn can_see(&self, one: CharacterId) -> bool {
        one == self.me
            || self.world.town().is_err()
            || parlour_sim::space::sensed_by(self.view, self.me, Sense::Sight).contains(&one)
    }

    /// Whoever shows an emotion as a question asks, with whom it is toward if that is known.
    pub fn shown(&self, meaning: &Meaning, emotion: Emotion) -> Vec<(CharacterId, Option<CharacterId>)> {
        let (Some(rules), facts, mut found) = (&self.view.program.emotions, self.view.facts(), Vec::new()) else {
            return Vec::new();
        };
        let (feels, shows) = (rules.feels[emotion as usize], rules.shows[emotion as usize]);
        let people = meaning.who.map_or_else(|| self.view.cast().collect(), |who| vec![who]);
        for who in people
            .into_iter()
            .filter(|&who| facts.value(Key::personal(shows, who)).0 >= NOTICEABLE && self.can_see(who))
            .take(MOST_NAMED)
        {
            let strength =
                |&second: &CharacterId| self.view.outlook(self.me).value(Key { kind: feels, first: who, second }).0;
            let causes = facts
                .ties_from(feels, who)
                .iter()
                .map(|&(_, cause)| cause)
                .filter(|cause| cause.is_known() && *cause != who && strength(cause) >= NOTICEABLE);
            let toward = causes
                .filter(|&cause| meaning.whom.is_none_or(|whom| whom == cause))
                .max_by_key(|cause| (strength(cause), self.view.roster().id(*cause)));
            found.extend((toward.is_some() || meaning.whom.is_none()).then_some((who, toward)));
        }
        found
    }

    fn emotion_sentence(&self, emotion: Emotion, (who, toward): (CharacterId, Option<CharacterId>)) -> String {
        self.says(
            if who == self.me { "feels" } else { "seems" },
            &[who],
            &[&self.emotion_words(emotion.name(), who, toward)],
        )
    }

    pub(super) fn emotion(&self, meaning: &Meaning, emotion: Emotion) -> Answer {
        let (found, parts) = (self.shown(meaning, emotion), Remark { act: Act::default(), ..meaning.remark.clone() });
        let (Some(&(who, toward)), Some(rules)) = (found.first(), &self.view.program.emotions) else {
            let is_own = meaning.who == Some(self.me);
            let [own, anothers] = match meaning.act {
                Act::AskWho | Act::AskWhom => ["nobody", "nobody_known"],
                Act::AskWhether => ["no", "not_known"],
                _ => ["not_so", "no_such_thing"],
            };
            let answer = self.phrase(if is_own { own } else { anothers });
            return match meaning.whom {
                Some(whom) if is_own => answer.then(self.ill_will(whom).unwrap_or_default()),
                None if is_own && meaning.act != Act::AskWhom => answer.then(self.moods(self.me)),
                _ => answer,
            };
        };
        let answer = Answer {
            says: found.iter().map(|&own| self.emotion_sentence(emotion, own)).collect(),
            ..Answer::default()
        }
        .about(parts);
        let key =
            Key { kind: rules.feels[emotion as usize], first: who, second: toward.unwrap_or(CharacterId::NOBODY) };
        match meaning.act {
            Act::AskWhether => answer.after(self.says("yes", &[], &[])),
            Act::AskWhy | Act::AskWhat | Act::AskAbout => self.grounds(key),
            Act::AskSource => self.phrase(if who == self.me { "by_doing" } else { "by_sight" }),
            _ => answer,
        }
    }

    /// Their statuses that are moods.
    fn moods(&self, who: CharacterId) -> Answer {
        let mut kinds = Vec::from_iter(MOODS.iter().flat_map(|sense| self.subjects.kinds_meaning(sense)));
        kinds.retain(|&kind| self.view.program.vocabulary.kind(kind).declared.sort == Sort::Status);
        let mut claims = self.believed(kinds, Some(who), None);
        claims.truncate(2);
        self.telling(&claims)
    }

    /// The strongest emotion that someone shows.
    pub fn face(&self, who: CharacterId) -> Option<Emotion> {
        let rules = self.view.program.emotions.as_ref().filter(|_| self.can_see(who))?;
        let strength =
            |emotion: &Emotion| self.view.facts().value(Key::personal(rules.shows[*emotion as usize], who)).0;
        Emotion::ALL.into_iter().filter(|emotion| strength(emotion) >= NOTICEABLE).max_by_key(strength)
    }

    pub(super) fn feeling(&self, who: CharacterId) -> Answer {
        let (moods, face) = (self.moods(who), self.face(who));
        let claim = |emotion: Emotion| Remark::default().fact(emotion.name()).who(self.world.id_of(who));
        match face {
            Some(emotion) if who == self.me && self.view.program.lexicon.is_english() => {
                Answer { claim: None, ..Answer::everyday("FEELING").then(moods) }.about(claim(emotion))
            }
            Some(emotion) => Answer::of(self.emotion_sentence(emotion, (who, None))).about(claim(emotion)).then(moods),
            None if !moods.says.is_empty() => moods,
            None if who == self.me => Answer::everyday("FEELING"),
            None if self.can_see(who) => Answer::of(self.says("seems_well", &[who], &[])),
            None => self.phrase("unknown"),
        }
    }
}
