use intl_pluralrules::{PluralCategory, PluralRuleType, PluralRules};
use parlour_core::{CharacterId, KindId};
use parlour_model::{Number, Phrase, Problem, Text, World, narration, nearest_label};
use rustc_hash::FxHashMap;
use unic_langid::LanguageIdentifier;

use super::{Locals, Wording};
use crate::lower::Scope;
use crate::vocabulary::Vocabulary;

pub(super) struct PronounSet {
    pub name: String,
    pub words: Vec<String>,
    pub plural: bool,
}

pub(super) struct Person {
    pub called: String,
    pub pronouns: usize,
    pub locutions: Vec<(usize, Wording)>,
}

/// The words that any template of a world can draw on.
pub struct Lexicon {
    pub(super) people: Vec<Person>,
    pub(super) pronouns: Vec<PronounSet>,
    pub(super) things: Vec<String>,
    scales: Vec<Vec<String>>,
    pub(super) kinds: Vec<String>,
    pub(super) phrase_numbers: FxHashMap<String, usize>,
    /// What is said by those with no locution of their own.
    phrases: Vec<Wording>,
    plurals: Option<PluralRules>,
}

fn plain(text: &Text) -> String {
    text.as_plain().unwrap_or_default().to_owned()
}

fn plural_rules(language: &str) -> Option<PluralRules> {
    let full: LanguageIdentifier = language.parse().ok()?;
    let bare = LanguageIdentifier::from_parts(full.language, None, None, &[]);
    [full, bare].into_iter().find_map(|id| PluralRules::create(id, PluralRuleType::CARDINAL).ok())
}

impl Lexicon {
    pub fn new(world: &World, vocabulary: &Vocabulary) -> Result<Self, Problem> {
        let pronouns = world.pronouns.iter().map(|set| PronounSet {
            name: set.name.text.clone(),
            words: set.words.iter().map(plain).collect(),
            plural: set.plural,
        });
        let kinds = (0..vocabulary.kind_count()).map(|kind| &vocabulary.kind(KindId(kind as u32)).declared.called);
        let mut this = Self {
            people: Vec::new(),
            pronouns: pronouns.collect(),
            things: world.things.iter().map(|thing| plain(&thing.called)).collect(),
            scales: world
                .opinions
                .scales
                .iter()
                .map(|scale| scale.labels.iter().map(|own| plain(&own.1)).collect())
                .collect(),
            kinds: kinds.map(plain).collect(),
            phrase_numbers: FxHashMap::default(),
            phrases: Vec::new(),
            plurals: plural_rules(world.language.as_deref().unwrap_or("en")),
        };
        let of_archetypes = world.population.archetypes.iter().flat_map(|archetype| &archetype.locutions);
        let written = world.characters.iter().filter(|character| !character.unwritten);
        let locutions: Vec<_> = written.flat_map(|character| &character.locutions).chain(of_archetypes).collect();
        for phrase in world.phrases.iter().chain(locutions.iter().copied()) {
            let next = this.phrase_numbers.len();
            this.phrase_numbers.entry(phrase.name.text.clone()).or_insert(next);
        }
        this.phrases = vec![Wording::default(); this.phrase_numbers.len()];
        // Where the author gives no default, the first character's locution stands in, so that no line has a hole.
        for phrase in locutions.into_iter().rev().chain(&world.phrases) {
            let (number, wording) = this.compile_phrase(phrase, vocabulary)?;
            this.phrases[number] = wording;
        }
        for character in &world.characters {
            let locutions = character.locutions.iter().map(|phrase| this.compile_phrase(phrase, vocabulary));
            let person = Person {
                called: plain(&character.called),
                pronouns: this.pronoun_set(character.pronouns.as_ref().map_or("they", |name| &name.text)),
                locutions: locutions.collect::<Result<_, _>>()?,
            };
            this.people.push(person);
        }
        Ok(this)
    }

    fn compile_phrase(&self, phrase: &Phrase, vocabulary: &Vocabulary) -> Result<(usize, Wording), Problem> {
        let (scope, locals) = if phrase.name.text.starts_with(narration::PREFIX) {
            (Scope::of_roles(vocabulary, &narration::ROLES), Locals::handed())
        } else {
            (Scope::new(vocabulary), Locals::default())
        };
        Ok((self.phrase_numbers[&phrase.name.text], self.wording(&phrase.text, &scope, &locals)?))
    }

    /// The set with this name. The language's built-in sets are always there.
    pub(super) fn pronoun_set(&self, name: &str) -> usize {
        self.pronouns.iter().position(|set| set.name == name).unwrap_or(0)
    }

    pub(super) fn phrase(&self, number: usize, of: Option<CharacterId>) -> &Wording {
        let own = of.and_then(|person| self.people[person.index()].locutions.iter().find(|own| own.0 == number));
        own.map_or(&self.phrases[number], |own| &own.1)
    }

    pub fn note(&self, memory: &mut crate::Memory) {
        let locutions = self.people.iter().flat_map(|person| &person.locutions).map(|(_, wording)| wording);
        self.phrases.iter().chain(locutions).for_each(|wording| wording.note(memory));
    }

    pub fn character_name(&self, character: CharacterId) -> &str {
        &self.people[character.index()].called
    }

    /// A character's pronoun, unless it would change the verb after it. With `None`, the speaker's own.
    pub fn pronoun(&self, character: Option<CharacterId>, case: parlour_model::Case) -> Option<&str> {
        let set = &self.pronouns[character.map_or(self.pronoun_set("I"), |own| self.people[own.index()].pronouns)];
        (!set.plural).then(|| set.words[case as usize].as_str())
    }

    pub fn labels(&self, scale: usize) -> &[String] {
        &self.scales[scale]
    }

    /// A value in the words of a scale.
    pub fn label(&self, scale: usize, value: f64) -> &str {
        &self.scales[scale][nearest_label(value, self.scales[scale].len())]
    }

    pub fn kind_name(&self, kind: KindId) -> &str {
        &self.kinds[kind.index()]
    }

    /// The number's plural category in the world's language, as Unicode's CLDR defines them.
    pub(super) fn plural_category(&self, number: Number) -> &'static str {
        match self.plurals.as_ref().and_then(|rules| rules.select(number.abs().to_string().as_str()).ok()) {
            Some(PluralCategory::ZERO) => "zero",
            Some(PluralCategory::ONE) => "one",
            Some(PluralCategory::TWO) => "two",
            Some(PluralCategory::FEW) => "few",
            Some(PluralCategory::MANY) => "many",
            Some(PluralCategory::OTHER) | None => "other",
        }
    }
}
