//! The cases and genders of names and pronouns, in a language that has them.

use parlour_model::{Declension, World};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Grammar {
    names: FxHashMap<String, Declension>,
    /// By set. Two sets can have one word, as German's `sie` is.
    pronouns: Vec<Option<Declension>>,
}

fn form<'a>(declension: &'a Declension, case: &str) -> Option<&'a str> {
    declension.forms.iter().find(|(known, _)| known == case).map(|(_, word)| word.as_str())
}

impl Grammar {
    pub fn new(world: &World) -> Self {
        let mut this = Self { pronouns: vec![None; world.pronouns.len()], ..Self::default() };
        // A translation comes after its original, and takes its place.
        for declension in &world.declensions {
            match world.pronouns.iter().position(|set| set.words[0].id == declension.id) {
                Some(set) => this.pronouns[set] = Some(declension.clone()),
                None => _ = this.names.insert(declension.word.clone(), declension.clone()),
            }
        }
        this
    }

    pub fn pronoun_in(&self, set: usize, case: &str) -> Option<&str> {
        form(self.pronouns[set].as_ref()?, case)
    }

    /// A name, or a list of them. One that lacks the case stays as it is.
    pub fn in_case(&self, words: &str, case: &str) -> String {
        let declined = |name: &str| form(self.names.get(name)?, case);
        if let Some(whole) = declined(words) {
            return whole.to_owned();
        }
        let mut list = String::new();
        for word in words.split_inclusive([' ', ',']) {
            let name = word.trim_end_matches([' ', ',']);
            list.push_str(declined(name).unwrap_or(name));
            list.push_str(&word[name.len()..]);
        }
        list
    }

    pub fn gender(&self, name: &str) -> Option<&str> {
        self.names.get(name)?.gender.as_deref()
    }

    pub fn case_after(&self, verb: &str) -> Option<&str> {
        self.names.get(verb)?.takes.as_deref()
    }
}
