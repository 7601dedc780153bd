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
    /// For a further relative, the two near ones by way of whom they are that.
    by_way_of: Option<[&'static str; 2]>,
}

const fn kinship(
    word: &'static str,
    senses: &'static [&'static str],
    is_first: bool,
    pronoun: Option<&'static str>,
) -> Kinship {
    Kinship { word, senses, is_first, pronoun, by_way_of: None }
}

const fn further(word: &'static str, way: [&'static str; 2], pronoun: Option<&'static str>) -> Kinship {
    Kinship { by_way_of: Some(way), ..kinship(word, &[], false, pronoun) }
}

const PARTNERS: &[&str] = &["DATE", "ENGAGED", "MARRY"];
/// Blood and marriage come first, each as a man, a woman and either.
const KINSHIPS: [Kinship; 32] = [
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
    further("grandfather", ["parents", "parents"], Some("he")),
    further("grandmother", ["parents", "parents"], Some("she")),
    further("grandparents", ["parents", "parents"], None),
    further("grandson", ["child", "child"], Some("he")),
    further("granddaughter", ["child", "child"], Some("she")),
    further("grandchild", ["child", "child"], None),
    further("uncle", ["parents", "sibling"], Some("he")),
    further("aunt", ["parents", "sibling"], Some("she")),
    further("uncle or aunt", ["parents", "sibling"], None),
    further("nephew", ["sibling", "child"], Some("he")),
    further("niece", ["sibling", "child"], Some("she")),
    further("nephew or niece", ["sibling", "child"], None),
    further("cousin", ["uncle or aunt", "child"], None),
    kinship("family", &["KIN"], false, None),
    kinship("boyfriend", PARTNERS, false, None),
    kinship("girlfriend", PARTNERS, false, None),
    kinship("partner", PARTNERS, false, None),
    kinship("friend", &["FRIEND"], false, None),
    kinship("enemy", &["ENEMY", "GRUDGE"], false, None),
    kinship("ex", &["EX"], false, None),
];
const KIN: usize = 25;
const OTHER_WORDS: [(&str, &[&str]); 4] = [
    ("child", &["children"]),
    ("grandchild", &["grandchildren"]),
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
        let kin = Kinship { senses: &["KIN"], is_first: false, by_way_of: None, ..*kinship };
        let is_unsaid =
            (is_blood || kinship.by_way_of.is_some()) && self.ties_meaning(kinship.senses).iter().all(is_unused);
        let unexplained = || {
            Vec::from_iter(self.relatives(of, &kin).into_iter().filter(|own| self.word_for_kin(own.0, of).is_none()))
        };
        (is_unsaid && self.relatives(of, kinship).is_empty()).then(unexplained)
    }

    fn pronoun(&self, person: CharacterId) -> Option<&str> {
        let pronoun = self.view.program.lexicon.pronoun(Some(self.view.roster().person(person)), Case::Subject);
        pronoun.filter(|pronoun| ["he", "she"].contains(pronoun))
    }

    /// The kinds of fact that make someone that, and whether the relative is their first person.
    fn facts_for(&self, kinship: &Kinship) -> (Vec<KindId>, bool) {
        // With `lives`, further kin stay so when those by way of whom they are have been buried.
        match (&self.view.program.lives, kinship.by_way_of) {
            (Some(rules), Some([near @ ("parents" | "child"), "parents" | "child"])) => {
                (vec![rules.grandparent], near == "parents")
            }
            (Some(rules), Some([near @ ("parents" | "sibling"), _])) => (vec![rules.aunt_or_uncle], near == "parents"),
            (Some(rules), Some(_)) => (vec![rules.cousins], false),
            _ => (self.ties_meaning(kinship.senses), kinship.is_first),
        }
    }

    /// Those whom they would name as that to someone, each with the fact that makes it so.
    pub fn relatives(&self, of: CharacterId, kinship: &Kinship) -> Vec<(CharacterId, Belief)> {
        let (kinds, is_first) = self.facts_for(kinship);
        let mut found = Vec::<(CharacterId, Belief)>::new();
        if kinship.word == "family" {
            found.extend(KINSHIPS[..KIN].chunks(3).filter_map(<[_]>::last).flat_map(|near| self.relatives(of, near)));
        }
        // Those who have a parent in common are brother and sister, whether or not a fact says so.
        let way = kinship.by_way_of.or((kinship.senses == ["SIBLING"]).then_some(["parents", "child"]));
        let mut further = Vec::new();
        if let Some([Some(near), Some(next)]) = way.map(|words| words.map(Kinship::named)) {
            further.extend(self.relatives(of, near).into_iter().flat_map(|(between, _)| self.relatives(between, next)));
        }
        let (first, second) = if is_first { (None, Some(of)) } else { (Some(of), None) };
        let claims = if kinds.is_empty() {
            Vec::new()
        } else {
            self.sift(&Inquiry { kinds, first, second, ..Inquiry::default() }).free
        };
        let relative = |claim: Belief| (if is_first { claim.about.first } else { claim.about.second }, claim);
        for (one, claim) in claims.into_iter().filter(Belief::is_believed).map(relative).chain(further) {
            let is_other_sex = kinship.pronoun.zip(self.pronoun(one)).is_some_and(|(wanted, own)| wanted != own);
            if !is_other_sex && one != of && found.iter().all(|had| had.0 != one) {
                found.push((one, claim));
            }
        }
        found
    }

    /// With `lives`, the parents, spouses, children or siblings of someone's who are no longer in the world, each with their word.
    pub fn lost_relatives(&self, of: CharacterId, kinship: &Kinship) -> Vec<(CharacterId, &'static str)> {
        let (lineage, Some(own)) = (self.view.lineage(), self.view.lineage().of(of)) else { return Vec::new() };
        let mut people: Vec<_> = match kinship.senses {
            ["MARRY"] => own.spouses.iter().map(|&(spouse, _)| spouse).collect(),
            ["PARENT"] if kinship.is_first => own.parents.clone(),
            ["PARENT"] => own.children.clone(),
            ["SIBLING"] => lineage.siblings(&[of]),
            _ => Vec::new(),
        };
        people.retain(|&one| {
            !self.view.roster().is_present(one)
                && kinship.pronoun.is_none_or(|wanted| self.pronoun(one) == Some(wanted))
        });
        let words = KINSHIPS[..KIN].chunks(3).find(|words| words.contains(kinship)).unwrap_or_default();
        people.into_iter().filter_map(|one| Some((one, self.word_among(words, one)?))).collect()
    }

    /// Of the words for a man, a woman and either.
    fn word_among(&self, words: &'static [Kinship], one: CharacterId) -> Option<&'static str> {
        words
            .iter()
            .find(|own| own.pronoun == self.pronoun(one))
            .or(words.last())
            .map(|own| own.word.trim_end_matches('s'))
    }

    /// Such as "sister", if one person is near kin to another.
    pub fn word_for_kin(&self, one: CharacterId, to: CharacterId) -> Option<&'static str> {
        let is_it =
            |words: &&[Kinship]| self.relatives(to, &words[words.len() - 1]).iter().any(|relative| relative.0 == one);
        let words = KINSHIPS[..KIN].chunks(3).find(is_it).filter(|_| self.view.program.lexicon.is_english())?;
        self.word_among(words, one)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_for_a_relative_can_be_taken_for_a_slip_of_the_fingers() {
        let others = OTHER_WORDS.iter().flat_map(|(_, words)| *words).copied();
        for word in KINSHIPS.iter().flat_map(|own| own.word.split(' ')).chain(others) {
            assert!(crate::chat::english::is_a_word(word), "{word}");
        }
    }
}
