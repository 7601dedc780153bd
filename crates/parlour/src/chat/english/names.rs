//! The words for a world's people, things, places and topics.

use parlour_core::CharacterId;
use parlour_model::{Nature, Piece, Template, narration};
use parlour_sim::View;
use parlour_talk::simplified;
use rustc_hash::FxHashMap;

use super::lexicon::{ENGLISH, Weight};
use super::tokens::{self, Token};
use crate::chat::kin::Kinship;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Person,
    /// Or a group, or an object.
    Thing,
    Place,
    Topic,
    Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Referent {
    pub sort: Sort,
    pub id: String,
}

impl Referent {
    pub fn person(id: impl Into<String>) -> Self {
        Self { sort: Sort::Person, id: id.into() }
    }

    pub fn is_person(&self) -> bool {
        self.sort == Sort::Person
    }
}

/// One way of naming something.
struct Entry {
    stems: Vec<String>,
    referent: Referent,
    /// It is only a part of a name, or a synonym of one, and gives way to a whole one.
    is_loose: bool,
    /// It is a description such as "miller", which names someone only after "the".
    needs_article: bool,
}

#[derive(Default)]
pub struct Names {
    /// The roster that they were read from.
    pub stamp: u64,
    /// People go by their very words, as "pipe" is no form of Pip. Both of these go by first word.
    people: FxHashMap<String, Vec<(Vec<String>, Referent)>>,
    others: FxHashMap<String, Vec<Entry>>,
    by_whole_name: FxHashMap<String, CharacterId>,
    /// The words of the world's title, which mostly means no more than "here".
    title: Vec<String>,
    /// What a slip of the fingers may have been meant for, by first letter.
    words: FxHashMap<char, Vec<String>>,
}

pub fn stamp_of(view: View) -> u64 {
    let roster = view.roster();
    let all = roster.cast().iter().copied().chain(roster.present_entities(Nature::Thing));
    all.fold(1, |stamp: u64, one| stamp.wrapping_add(roster.fingerprint(one) ^ u64::from(one.0)))
}

/// Each of a text's variants that is plain words.
fn variants_of(template: &Template, found: &mut Vec<String>) {
    for piece in template {
        match piece {
            Piece::Words(words) => found.push(words.clone()),
            Piece::Variants(all) => all.iter().for_each(|variant| variants_of(variant, found)),
            _ => {}
        }
    }
}

/// The author's own further words for something.
pub fn wordings_of(view: View, id: &str) -> Vec<String> {
    let mut found = Vec::new();
    for phrase in
        view.program.model.phrases.iter().filter(|own| own.name.text.strip_prefix(narration::WORDING) == Some(id))
    {
        variants_of(&phrase.text.template, &mut found);
    }
    found
}

/// The first sentence of what the author says about someone.
pub fn description(view: View<'_>, person: CharacterId) -> Option<&str> {
    let about = view.program.model.characters.get(person.index())?.about.as_ref()?.as_plain()?;
    Some(tokens::sentences(about).first()?.trim_end_matches('.'))
}

/// Such as "miller's wife", if their description opens with one.
pub fn epithet(view: View<'_>, person: CharacterId) -> Option<&str> {
    let description = description(view, person).filter(|_| view.program.lexicon.is_english())?;
    let mut words = ["The ", "A ", "An "].iter().find_map(|article| description.strip_prefix(article))?;
    for joint in [",", " who ", " whose ", " with ", " between ", " and ", " from ", " that "] {
        words = words.split(joint).next()?;
    }
    (words.split(' ').count() <= 5).then_some(words)
}

impl Names {
    pub fn of(view: View) -> Self {
        let (mut this, roster, model) =
            (Self { stamp: stamp_of(view), ..Self::default() }, view.roster(), &view.program.model);
        this.title = model
            .title
            .iter()
            .flat_map(|title| tokens::cut(title.as_plain().unwrap_or_default()))
            .map(|token| token.word)
            .collect();
        this.title.retain(|word| word != "the");
        for person in view.cast().chain(roster.present_entities(Nature::Guise)) {
            this.add_person(view, person);
        }
        for (nature, sort) in [(Nature::Place, Sort::Place), (Nature::Thing, Sort::Thing), (Nature::Group, Sort::Thing)]
        {
            let is_written =
                |&one: &CharacterId| nature != Nature::Group || view.program.vocabulary.opinion_group(one).is_none();
            for one in roster.present_entities(nature).filter(is_written) {
                this.add_other(view, sort, roster.id(one), roster.name(one));
            }
        }
        let topics = model.opinions.topics.iter().map(|own| (Sort::Topic, &own.name, &own.called));
        let objects = model.life.objects.iter().map(|own| (Sort::Thing, &own.name, &own.called));
        let actions = model.life.actions.iter().map(|own| (Sort::Action, &own.name, &own.called));
        for (sort, name, called) in topics.chain(objects).chain(actions) {
            this.add_other(view, sort, &name.text, called.as_plain().unwrap_or_default());
        }
        this
    }

    fn add_word(&mut self, word: &str) {
        let Some(initial) = word.chars().next() else { return };
        self.words.entry(initial).or_default().push(word.to_owned());
    }

    fn add_person(&mut self, view: View, person: CharacterId) {
        let (id, name) = (view.roster().id(person), view.roster().name(person));
        let referent = Referent::person(id);
        if !person.is_person() {
            self.add(id, &referent, false);
            self.add(name, &referent, false);
            return;
        }
        self.by_whole_name.extend([id, name].map(|words| (simplified(words), person)));
        let (whole, mut ways) = (tokens::cut(name), vec![tokens::cut(&id.replace('_', " "))]);
        ways.extend(
            whole
                .iter()
                .filter(|token| {
                    token.is_capital && token.weight == Weight::Content && Kinship::named(&token.word).is_none()
                })
                .map(|token| vec![token.clone()]),
        );
        for way in ways.into_iter().chain([whole]).filter(|way| !way.is_empty()) {
            let entry = (Vec::from_iter(way.into_iter().map(|token| token.word)), referent.clone());
            if !self.people.contains_key(&entry.0[0]) {
                self.add_word(&entry.0[0]);
            }
            let all = self.people.entry(entry.0[0].clone()).or_default();
            // Their own entries are the latest, so a city's namesakes need not be gone through.
            if !all.iter().rev().take_while(|had| had.1 == referent).any(|had| *had == entry) {
                all.push(entry);
            }
        }
        if person.index() < view.program.model.characters.len() {
            wordings_of(view, id).iter().for_each(|words| self.add(words, &referent, false));
            // "The witch of the marsh" is the witch.
            let heads = epithet(view, person)
                .into_iter()
                .flat_map(|words| [words].into_iter().chain(words.split_once(" of ").map(|parts| parts.0)));
            let doctor = (name.starts_with("Dr ") || name.starts_with("Dr. ")).then_some("doctor");
            heads.chain(doctor).for_each(|words| self.add(words, &referent, true));
        }
    }

    fn add_other(&mut self, view: View, sort: Sort, id: &str, name: &str) {
        let referent = Referent { sort, id: id.to_owned() };
        for words in [id, name].into_iter().chain(wordings_of(view, id).iter().map(String::as_str)) {
            self.add(words, &referent, false);
        }
    }

    fn add(&mut self, words: &str, referent: &Referent, needs_article: bool) {
        let mut all = tokens::respell(&tokens::cut(&words.replace('_', " ")));
        all.retain(|token| !token.is(&["a", "an", "the"]));
        let mut ways = vec![(Vec::from_iter(all.iter().map(|token| token.stem.clone())), false)];
        if let Some(last) = all.last().filter(|last| last.weight == Weight::Content && referent.sort != Sort::Action) {
            if all.len() > 1 && (!needs_article || !all.iter().any(|token| token.weight == Weight::Grammar)) {
                ways.push((vec![last.stem.clone()], true));
            }
            let is_alone = all.len() == 1 || !referent.is_person();
            let synonyms =
                ENGLISH.synonyms.get(&last.stem).into_iter().flatten().filter(|own| is_alone && own.parts.len() == 1);
            ways.extend(
                synonyms.filter(|own| super::NOUNS.contains(&own.sense)).map(|own| (vec![own.sense.to_owned()], true)),
            );
        }
        all.iter().for_each(|token| self.add_word(&token.word));
        for (stems, is_loose) in ways.into_iter().filter(|way| !way.0.is_empty()) {
            let entries = self.others.entry(stems[0].clone()).or_default();
            if !entries.iter().any(|had| had.stems == stems && had.referent == *referent && (is_loose || !had.is_loose))
            {
                entries.push(Entry { stems, referent: referent.clone(), is_loose, needs_article });
            }
        }
    }

    /// By their id or their whole name, in any case.
    pub fn person(&self, words: &str) -> Option<CharacterId> {
        self.by_whole_name.get(&simplified(words)).copied()
    }

    pub fn has_word(&self, token: &Token) -> bool {
        let bare = token.word.strip_suffix('s').unwrap_or(&token.word);
        let mut words = token.word.chars().next().and_then(|initial| self.words.get(&initial)).into_iter().flatten();
        self.others.contains_key(&token.stem)
            || self.title.contains(&token.word)
            || words.any(|word| *word == token.word || word == bare)
    }

    pub fn words_like(&self, word: &str) -> impl Iterator<Item = &str> {
        word.chars().take(2).filter_map(|initial| self.words.get(&initial)).flatten().map(String::as_str)
    }

    /// A word that is both a name and a piece of grammar, such as "will" or "wat", goes by its capital and its company.
    fn is_meant_as_a_name(tokens: &[Token], at: usize) -> bool {
        let (token, word) = (&tokens[at], |at: usize| tokens.get(at).map_or("", |token| token.word.as_str()));
        if token.weight != Weight::Content || ["may", "am", "are", "is"].contains(&word(at)) {
            return token.is_capital && at > 0;
        }
        let asks = ["about", "happened", "time", "do", "are"].contains(&word(at + 1))
            || (["is", "did", "does", "was"].contains(&word(at + 1))
                && ["you", "your", "u", "ur", "the", "he", "she", "that", "this", "it"].contains(&word(at + 2)));
        !(at == 0 && asks && ENGLISH.spellings.contains_key(word(at)))
    }

    /// Makes one token of each person's name.
    pub fn mark_people(&self, tokens: &mut Vec<Token>) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            if let Some(bare) = token.word.strip_suffix('s').filter(|bare| self.people.contains_key(*bare))
                && !self.people.contains_key(&token.word)
                && !ENGLISH.spellings.contains_key(token.word.as_str())
                && token.weight == Weight::Content
            {
                let split = [token.respelled(bare), Token { follows_comma: false, ..token.respelled("'s") }];
                tokens.splice(at..=at, split);
            }
            let fits = |words: &[String]| {
                tokens.get(at..at + words.len()).is_some_and(|own| own.iter().map(|token| &token.word).eq(words))
            };
            let found =
                Vec::from_iter(self.people.get(&tokens[at].word).into_iter().flatten().filter(|own| fits(&own.0)));
            let longest = found.iter().map(|own| own.0.len()).max().unwrap_or(0);
            if longest > 1 || (longest == 1 && Self::is_meant_as_a_name(tokens, at)) {
                let named = found.iter().filter(|own| own.0.len() == longest).map(|own| own.1.clone()).collect();
                join(tokens, at, longest, named);
            }
            at += 1;
        }
    }

    /// The same for everything else, and for people by their descriptions. An action is named only by a whole order.
    pub fn mark_others(&self, tokens: &mut Vec<Token>) {
        let length = self.title.len().max(1);
        let is_title = |words: &[Token]| {
            words.iter().map(|token| &token.word).eq(&self.title) && words.iter().all(|token| token.named.is_empty())
        };
        if let Some(at) =
            tokens.windows(length).position(is_title).filter(|&at| !self.others.contains_key(&tokens[at].stem))
        {
            join(tokens, at, length, Vec::new());
            tokens[at] = tokens[at].respelled("town");
        }
        let mut at = 0;
        while at < tokens.len() {
            // The apostrophe of "the squire's box" is often left out.
            let is_of_a_person = |entry: &Entry| entry.referent.is_person() && entry.stems.len() == 1;
            if let [.., article, word, next] = &tokens[..tokens.len().min(at + 2)]
                && at + 1 < tokens.len()
                && article.is(&["the"])
                && next.weight == Weight::Content
                && let Some(bare) = word.word.strip_suffix('s')
                && self.others.get(&word.stem).is_some_and(|all| all.iter().any(is_of_a_person))
            {
                let split = [word.respelled(bare), Token { follows_comma: false, ..word.respelled("'s") }];
                tokens.splice(at..=at, split);
            }
            let token = &tokens[at];
            let synonyms = ENGLISH.synonyms.get(&token.stem).into_iter().flatten().filter(|own| own.parts.len() == 1);
            let keys = [token.stem.as_str()].into_iter().chain(synonyms.map(|own| own.sense));
            let length_of = |entry: &Entry| {
                let mut rest = (at + 1..tokens.len()).filter(|&place| !tokens[place].is(&["a", "an", "the"]));
                let mut last = at;
                for stem in &entry.stems[1..] {
                    last = rest.next().filter(|&place| tokens[place].stem == *stem)?;
                }
                let is_ordered = tokens[..at]
                    .iter()
                    .all(|own| own.weight == Weight::Filler || own.is(&["go", "can", "will", "you"]))
                    && tokens[last + 1..].iter().all(|own| own.weight == Weight::Filler)
                    && !ENGLISH.is_past(&token.word);
                let has_article = at > 0 && tokens[at - 1].is(&["the", "that", "this"]) && !token.word.ends_with('s');
                // In "cash box", the first word is no name for the egg money.
                let is_an_adjective = entry.is_loose
                    && entry.referent.sort == Sort::Thing
                    && entry.stems[0] != token.stem
                    && tokens.get(at + 1).is_some_and(|next| next.is_content() && !ENGLISH.is_past(&next.word));
                let is_apt = if is_an_adjective {
                    false
                } else if entry.referent.sort == Sort::Action {
                    is_ordered
                } else {
                    has_article || !entry.needs_article
                };
                (is_apt && (last > at || token.weight == Weight::Content || (at > 0 && tokens[at - 1].is(&["the"]))))
                    .then_some(last + 1 - at)
            };
            let entries = keys.filter_map(|key| self.others.get(key)).flatten().filter(|_| token.named.is_empty());
            let found = Vec::from_iter(entries.filter_map(|entry| Some(((length_of(entry)?, !entry.is_loose), entry))));
            if let Some(best) = found.iter().map(|own| own.0).max() {
                let mut named: Vec<Referent> = Vec::new();
                for (_, entry) in found.iter().filter(|own| own.0 == best) {
                    if named.iter().all(|had| had.id != entry.referent.id) {
                        named.push(entry.referent.clone());
                    }
                }
                // "The will" is no helping verb.
                if tokens[at].weight == Weight::Grammar {
                    tokens[at].word.insert_str(0, "the ");
                }
                join(tokens, at, best.0, named);
            }
            at += 1;
        }
    }
}

/// The token keeps the stem of its last word, by which a summary that mentions it can be found.
pub fn join(tokens: &mut Vec<Token>, at: usize, length: usize, named: Vec<Referent>) {
    for next in Vec::from_iter(tokens.drain(at + 1..at + length)) {
        let first = &mut tokens[at];
        (first.span.end, first.stem, first.is_guess) = (next.span.end, next.stem, first.is_guess || next.is_guess);
    }
    (tokens[at].named, tokens[at].weight) = (named, Weight::Content);
}
