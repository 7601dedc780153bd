//! Relatives, friends and enemies, by whichever of a world's facts stand for them.

use parlour_core::{CharacterId, KindId, Viewpoint};
use parlour_mind::beliefs::Belief;
use parlour_model::{Case, Reach, Sort};
use parlour_sim::knowledge::Inquiry;

use super::knower::Knower;

/// What one person can be to another.
#[derive(Debug, PartialEq, Eq)]
pub struct Kinship {
    pub word: &'static str,
    /// The senses of the facts that make it so.
    pub senses: &'static [&'static str],
    /// The relative is the first person of such a fact, as a parent is.
    is_first: bool,
    pronoun: Option<&'static str>,
}

const fn kinship(
    word: &'static str,
    senses: &'static [&'static str],
    is_first: bool,
    pronoun: Option<&'static str>,
) -> Kinship {
    Kinship { word, senses, is_first, pronoun }
}

const PARTNERS: &[&str] = &["DATE", "ENGAGED", "MARRY"];
/// Blood and marriage come first, each as a man, a woman and either.
const KINSHIPS: [Kinship; 19] = [
    kinship("husband", &["MARRY"], false, Some("he")),
    kinship("wife", &["MARRY"], false, Some("she")),
    kinship("spouse", &["MARRY"], false, None),
    kinship("father", &["PARENT"], true, Some("he")),
    kinship("mother", &["PARENT"], true, Some("she")),
    kinship("parents", &["PARENT"], true, None),
    kinship("son", &["PARENT"], false, Some("he")),
    kinship("daughter", &["PARENT"], false, Some("she")),
    kinship("child", &["PARENT"], false, None),
    kinship("brother", &["SIBLING"], false, Some("he")),
    kinship("sister", &["SIBLING"], false, Some("she")),
    kinship("sibling", &["SIBLING"], false, None),
    kinship("family", &["KIN"], false, None),
    kinship("boyfriend", PARTNERS, false, None),
    kinship("girlfriend", PARTNERS, false, None),
    kinship("partner", PARTNERS, false, None),
    kinship("friend", &["FRIEND"], false, None),
    kinship("enemy", &["ENEMY", "GRUDGE"], false, None),
    kinship("ex", &["EX"], false, None),
];
const NEAREST_KIN: usize = 12;
const OTHER_WORDS: [(&str, &[&str]); 4] = [
    ("child", &["children"]),
    (
        "family",
        &["uncle", "aunt", "nephew", "niece", "cousin", "grandfather", "grandmother", "grandson", "granddaughter"],
    ),
    ("partner", &["sweetheart", "lover", "fiance", "fiancee"]),
    ("enemy", &["enemies", "rival", "nemesis"]),
];

impl Kinship {
    pub fn named(word: &str) -> Option<&'static Self> {
        let is_it = |own: &str| own.trim_end_matches('s') == word.trim_end_matches('s');
        let other = OTHER_WORDS.iter().find(|(_, words)| words.iter().any(|own| is_it(own)));
        KINSHIPS.iter().find(|own| is_it(own.word) || other.is_some_and(|other| other.0 == own.word))
    }
}

impl Knower<'_> {
    /// The world's ties that have any of some senses.
    pub fn ties_meaning(&self, senses: &[&str]) -> Vec<KindId> {
        let mut kinds = Vec::from_iter(senses.iter().flat_map(|sense| self.subjects.kinds_meaning(sense)));
        kinds.retain(|&kind| {
            let declared = &self.view.program.vocabulary.kind(kind).declared;
            declared.reach != Reach::Personal && !matches!(declared.sort, Sort::Label | Sort::Score)
        });
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    /// Where no fact says who is whose son or sister, those of someone's family who could be. `None` where one does.
    pub fn possible_relatives(&self, of: CharacterId, kinship: &Kinship) -> Option<Vec<(CharacterId, Belief)>> {
        let is_unused = |kind: &KindId| self.view.facts().holders(*kind).is_empty();
        let is_blood = matches!(kinship.senses, ["PARENT" | "SIBLING"]);
        let kin = Kinship { senses: &["KIN"], is_first: false, ..*kinship };
        (is_blood && self.ties_meaning(kinship.senses).iter().all(is_unused)).then(|| self.relatives(of, &kin))
    }

    fn pronoun(&self, person: CharacterId) -> Option<&str> {
        let pronoun = self.view.program.lexicon.pronoun(Some(self.view.roster().person(person)), Case::Subject);
        pronoun.filter(|pronoun| ["he", "she"].contains(pronoun))
    }

    /// Those whom they would name as that to someone, each with the fact that makes it so.
    pub fn relatives(&self, of: CharacterId, kinship: &Kinship) -> Vec<(CharacterId, Belief)> {
        let (kinds, mut found) = (self.ties_meaning(kinship.senses), Vec::<(CharacterId, Belief)>::new());
        if kinship.word == "family" {
            found.extend(KINSHIPS[..NEAREST_KIN].iter().skip(2).step_by(3).flat_map(|near| self.relatives(of, near)));
        }
        let (first, second) = if kinship.is_first { (None, Some(of)) } else { (Some(of), None) };
        let claims = if kinds.is_empty() {
            Vec::new()
        } else {
            self.sift(&Inquiry { kinds, first, second, ..Inquiry::default() }).free
        };
        for claim in claims.into_iter().filter(Belief::is_believed) {
            let one = if kinship.is_first { claim.about.first } else { claim.about.second };
            let is_other_sex = kinship.pronoun.zip(self.pronoun(one)).is_some_and(|(wanted, own)| wanted != own);
            if !is_other_sex && found.iter().all(|had| had.0 != one) {
                found.push((one, claim));
            }
        }
        found
    }

    /// Such as "sister", if one person is near kin to another.
    pub fn word_for_kin(&self, one: CharacterId, to: CharacterId) -> Option<&'static str> {
        let is_it = |words: &&[Kinship]| self.relatives(to, &words[2]).iter().any(|relative| relative.0 == one);
        let words = KINSHIPS[..NEAREST_KIN].chunks(3).find(is_it).filter(|_| self.view.program.lexicon.is_english())?;
        words.iter().find(|own| own.pronoun == self.pronoun(one)).map(|own| own.word.trim_end_matches('s'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_for_a_relative_can_be_taken_for_a_slip_of_the_fingers() {
        let others = OTHER_WORDS.iter().flat_map(|(_, words)| *words).copied();
        for word in KINSHIPS.iter().map(|own| own.word).chain(others) {
            assert!(crate::chat::english::is_a_word(word), "{word}");
        }
    }
}
