use intl_pluralrules::{PluralCategory, PluralRuleType, PluralRules};
use parlour_core::{CharacterId, KindId, Person, Roster};
use parlour_model::{Number, Phrase, Problem, Text, World, narration, nearest_label};
use rustc_hash::FxHashMap;
use unic_langid::LanguageIdentifier;

use super::grammar::Grammar;
use super::{Locals, Wording};
use crate::condition::Pattern;
use crate::lower::Scope;
use crate::vocabulary::Vocabulary;

pub(super) struct PronounSet {
    pub name: String,
    pub words: Vec<String>,
    pub plural: bool,
}

/// Someone's own wordings of some phrases, by number.
type Voice = Vec<(usize, Wording)>;

/// The words that any template of a world can draw on.
pub struct Lexicon {
    /// Of the source's own characters, and of its templates.
    written_voices: Vec<Voice>,
    template_voices: Vec<Voice>,
    /// Of whoever meets some conditions, in the order in which they are tried.
    shared_voices: Vec<(Pattern, Voice)>,
    /// In edition 0.2, variants are dealt and the engine's own lines are voiced.
    pub(super) is_current: bool,
    /// By phrase: nobody's wording of it asks the world anything.
    pub(super) timeless: Vec<bool>,
    is_stock_timeless: bool,
    pub(super) pronouns: Vec<PronounSet>,
    pub(super) things: Vec<String>,
    scales: Vec<Vec<String>>,
    pub(super) kinds: Vec<String>,
    pub(super) phrase_numbers: FxHashMap<String, usize>,
    /// What is said by those with no locution of their own.
    phrases: Vec<Wording>,
    plurals: Option<PluralRules>,
    pub(super) grammar: Grammar,
    pub(super) is_english: bool,
    /// The translations of rules' titles, each with its roles.
    titles: FxHashMap<String, (Vec<String>, Wording)>,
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
            written_voices: Vec::new(),
            template_voices: Vec::new(),
            shared_voices: Vec::new(),
            is_current: world.is_current(),
            timeless: Vec::new(),
            is_stock_timeless: false,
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
            grammar: Grammar::new(world),
            is_english: world
                .language
                .as_deref()
                .is_none_or(|language| language.split(['-', '_']).next() == Some("en")),
            titles: FxHashMap::default(),
        };
        let of_archetypes = world.population.archetypes.iter().flat_map(|archetype| &archetype.locutions);
        let locutions: Vec<_> = world
            .characters
            .iter()
            .flat_map(|character| &character.locutions)
            .chain(of_archetypes)
            .chain(world.voices.iter().flat_map(|voice| &voice.locutions))
            .collect();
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
        let voice = |phrases: &[Phrase]| phrases.iter().map(|phrase| this.compile_phrase(phrase, vocabulary)).collect();
        let written = world.characters.iter().map(|character| voice(&character.locutions)).collect::<Result<_, _>>()?;
        let templates =
            world.population.archetypes.iter().map(|template| voice(&template.locutions)).collect::<Result<_, _>>()?;
        let (mut shared, mut by_salience) = (Vec::new(), Vec::from_iter(world.voices.iter()));
        by_salience.sort_by_key(|own| own.conditions.len());
        for own in by_salience.into_iter().rev() {
            let (whose, _) =
                Scope::of_roles(vocabulary, &parlour_model::Voice::ROLES).pattern(&own.conditions, own.name.span)?;
            shared.push((whose, voice(&own.locutions)?));
        }
        (this.written_voices, this.template_voices, this.shared_voices) = (written, templates, shared);
        for title in &world.titles {
            let wording = this.wording(&title.text, &Scope::new(vocabulary).with(&title.roles)?, &Locals::default())?;
            let roles = title.roles.iter().map(|role| role.text.clone()).collect();
            this.titles.insert(title.original.clone(), (roles, wording));
        }
        this.find_timeless_phrases();
        Ok(this)
    }

    /// Every wording of every phrase, with the phrase's number.
    fn wordings(&self) -> impl Iterator<Item = (usize, &Wording)> {
        let voiced = self
            .written_voices
            .iter()
            .chain(&self.template_voices)
            .chain(self.shared_voices.iter().map(|own| &own.1))
            .flatten();
        self.phrases.iter().enumerate().chain(voiced.map(|(number, wording)| (*number, wording)))
    }

    fn find_timeless_phrases(&mut self) {
        self.timeless = vec![true; self.phrases.len()];
        for (number, _) in self.shared_voices.iter().flat_map(|(_, voice)| voice) {
            self.timeless[*number] = false;
        }
        // The engine's own lines are worded as they are spoken in any case.
        let stock: Vec<_> = self
            .phrase_numbers
            .iter()
            .filter(|(name, _)| {
                name.starts_with(narration::PREFIX)
                    && ![narration::KNOWN_AS, narration::KINSHIP].contains(&name.as_str())
            })
            .map(|(_, &number)| number)
            .collect();
        for &number in &stock {
            self.timeless[number] = true;
        }
        loop {
            let asks = |&(number, wording): &(usize, &Wording)| self.timeless[number] && wording.asks(&self.timeless);
            let asking: Vec<_> = self.wordings().filter(asks).map(|(number, _)| number).collect();
            if asking.is_empty() {
                break;
            }
            for number in asking {
                self.timeless[number] = false;
            }
        }
        self.is_stock_timeless = stock.iter().all(|&number| self.timeless[number]);
    }

    /// Whether the engine's own phrases read the same whenever they are worded. An author's versions may not.
    pub fn is_stock_timeless(&self) -> bool {
        self.is_stock_timeless
    }

    /// Whether some wording reads the same whenever it is worded, since it asks the world nothing.
    pub fn is_timeless(&self, wording: &Wording) -> bool {
        self.is_stock_timeless && !wording.asks(&self.timeless)
    }

    fn compile_phrase(&self, phrase: &Phrase, vocabulary: &Vocabulary) -> Result<(usize, Wording), Problem> {
        let (scope, locals) = if phrase.name.text.starts_with(narration::PREFIX) {
            (Scope::of_roles(vocabulary, &narration::ROLES), Locals::handed(phrase.handed_words()))
        } else {
            (Scope::new(vocabulary), Locals::default())
        };
        Ok((self.phrase_numbers[&phrase.name.text], self.wording(&phrase.text, &scope, &locals)?))
    }

    /// The set with this name. The language's built-in sets are always there.
    pub(super) fn pronoun_set(&self, name: &str) -> usize {
        self.pronouns.iter().position(|set| set.name == name).unwrap_or(0)
    }

    pub(super) fn pronouns_of(&self, person: &Person) -> usize {
        person.pronouns.map_or_else(|| self.pronoun_set("they"), |set| set as usize)
    }

    /// As it is said by those with no locution of their own.
    pub(super) fn phrase(&self, number: usize) -> &Wording {
        &self.phrases[number]
    }

    pub(super) fn locution(&self, number: usize, speaker: CharacterId, roster: &Roster) -> Option<&Wording> {
        let of_template = || Some(&self.template_voices[roster.person(speaker).template? as usize]);
        let voice = self.written_voices.get(speaker.index()).or_else(of_template)?;
        voice.iter().find(|(phrase, _)| *phrase == number).map(|(_, wording)| wording)
    }

    /// Each voice's wording of a phrase, with who has that voice.
    pub(super) fn voiced(&self, number: usize) -> impl Iterator<Item = (&Pattern, &Wording)> {
        self.shared_voices
            .iter()
            .filter_map(move |(whose, voice)| Some((whose, &voice.iter().find(|own| own.0 == number)?.1)))
    }

    pub fn note(&self, memory: &mut crate::Memory) {
        self.shared_voices.iter().for_each(|(whose, _)| memory.note(whose));
        for (_, wording) in self.wordings() {
            wording.note(memory);
        }
    }

    /// A rule's title in the world's language, with the names of its roles, if it has been translated.
    pub fn title(&self, original: &str) -> Option<(&[String], &Wording)> {
        self.titles.get(original).map(|(roles, wording)| (&roles[..], wording))
    }

    pub fn is_english(&self) -> bool {
        self.is_english
    }

    pub fn has_phrase(&self, name: &str) -> bool {
        self.phrase_numbers.contains_key(name)
    }

    /// Someone's pronoun, if it can take the place of their name with no other change. With `None`, the speaker's own.
    pub fn pronoun(&self, person: Option<&Person>, case: parlour_model::Case) -> Option<&str> {
        let set = &self.pronouns[person.map_or_else(|| self.pronoun_set("I"), |person| self.pronouns_of(person))];
        let fits = self.is_english || person.is_none() || case == parlour_model::Case::Subject;
        (fits && !set.plural).then(|| set.words[case as usize].as_str())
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
