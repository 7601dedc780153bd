//! The sorts of thing that a world declares by name.

use parlour_model::{Nature, Renamed};

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Sort {
    /// What its declarations start with.
    pub keyword: &'static str,
    /// Two declarations of one name and one family are of the same thing.
    pub family: &'static str,
    /// Besides its keyword and its family, the words by which the parser asks for one.
    asked_as: &'static [&'static str],
    /// How an old save is told of its new name.
    pub renamed: Option<Renamed>,
}

const fn sort(
    keyword: &'static str,
    family: &'static str,
    asked_as: &'static [&'static str],
    renamed: Option<Renamed>,
) -> Sort {
    Sort { keyword, family, asked_as, renamed }
}

const fn fact(keyword: &'static str, asked_as: &'static [&'static str]) -> Sort {
    sort(keyword, FACT, asked_as, Some(Renamed::Fact))
}

const fn plain(keyword: &'static str) -> Sort {
    sort(keyword, keyword, &[], None)
}

pub(super) const FACT: &str = "fact";
pub(super) const CHARACTER: &str = "character";
/// The family of a rule's own roles, which have no declarations.
pub(super) const ROLE: &str = "role";
/// The families of what can fill a role.
pub(super) const FILLERS: [&str; 5] = [CHARACTER, "thing", "place", "group", "guise"];

#[rustfmt::skip]
pub(super) const SORTS: &[Sort] = &[
    fact("trait", &["member"]), fact("status", &["trait", "member"]), fact("relationship", &["member"]), fact("score", &[]),
    fact("label", &["member", "becomes"]), fact("category", &[]), fact("role", &["trait", "member"]), fact("need", &["score"]),
    fact("dimension", &["score", "facet"]), fact("feature", &["score"]), fact("prospect", &[]),
    sort("exchange", FACT, &[], Some(Renamed::Exchange)), sort("action", FACT, &[], None), fact("scheme", &[]),
    fact("gathering", &[]),
    sort(CHARACTER, CHARACTER, &["someone"], Some(Renamed::Character)),
    sort("thing", "thing", &[], Some(Renamed::Thing)), sort("object", "thing", &[], Some(Renamed::Thing)),
    sort("place", "place", &[], Some(Renamed::Entity(Nature::Place))),
    sort("group", "group", &[], Some(Renamed::Entity(Nature::Group))),
    sort("guise", "guise", &[], Some(Renamed::Entity(Nature::Guise))),
    sort("topic", "topic", &[], Some(Renamed::Subject)), sort("item", "topic", &[], Some(Renamed::Subject)),
    sort("source", "topic", &[], Some(Renamed::Subject)),
    sort("template", "template", &[], Some(Renamed::Template)), sort("household", "template", &[], None),
    sort("trigger", "trigger", &[], Some(Renamed::Trigger)), sort("names", "names", &["list"], None),
    plain("phrase"), plain("goal"), plain("pronouns"), plain("scale"), plain("scene"), plain("ancestor"), plain("voice"),
    plain("temperament"), plain("parameter"), plain("consider"), plain("theory"), plain("story"), plain("norm"),
    plain("display"), plain("test"), plain("ending"), plain("chapter"), plain("quality"),
];

impl Sort {
    pub fn of(keyword: &str) -> Option<&'static Self> {
        SORTS.iter().find(|sort| sort.keyword == keyword)
    }

    /// Whether it would do for what the parser asks, such as "a goal or an exchange".
    pub fn answers(&self, asked: &str) -> bool {
        if is_anyone(asked) {
            return FILLERS.contains(&self.family) || (self.family == "phrase" && asked.contains("phrase"));
        } else if asked.contains("label") && asked.contains("scale") {
            return false;
        }
        let mut words = asked.split(|c: char| !c.is_alphabetic());
        words.any(|word| word == self.keyword || word == self.family || self.asked_as.contains(&word))
    }
}

/// Whether the parser asks for whoever or whatever fills a role.
pub(super) fn is_anyone(asked: &str) -> bool {
    asked.contains("a role") && asked.contains("a character")
}

/// Whether it leaves the sort to the checker.
pub(super) fn is_vague(asked: &str) -> bool {
    ["a name", "the new name", "the name of what is meant", "a name in \"double quotes\""].contains(&asked)
}
