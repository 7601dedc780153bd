//! The words for what can be so in a world: its facts, deeds, exchanges and scenes.

use parlour_core::{CharacterId, KindId};
use parlour_model::{DENIED, DISPUTED, EXPOSED, Piece, Sort, Template, WAS_AT, WITHHELD, WORE};
use parlour_sim::View;
use rustc_hash::FxHashMap;

use super::lexicon::{ENGLISH, Weight};
use super::names::{description, wordings_of};
use super::tokens::{self, Token};

/// What any world can be asked about, by the sense that stands for it and its name in a move.
const STANDING: [(&str, &str); 19] = [
    ("LIKE", "likes"),
    ("LOVE", "likes"),
    ("HATE", "dislikes"),
    ("WANT", "wants"),
    ("HAVE", "has"),
    ("OWN", "owns"),
    ("MEMBER", "belongs"),
    ("TRUST", "likes"),
    ("RESPECT", "likes"),
    ("DISTRUST", "dislikes"),
    ("ANGER", "anger"),
    ("JOY", "joy"),
    ("DISTRESS", "distress"),
    ("FEAR", "fear"),
    ("SHAME", "shame"),
    ("GRATITUDE", "gratitude"),
    ("JEALOUS", "resentment"),
    ("REMORSE", "remorse"),
    ("STRESS", "fear"),
];
/// The same for ties, which a world need not have declared.
const TIES: [(&str, &str); 8] = [
    ("MARRY", "spouse"),
    ("DATE", "partner"),
    ("LOVE", "partner"),
    ("SINGLE", "partner"),
    ("KIN", "family"),
    ("FRIEND", "friend"),
    ("ENEMY", "enemy"),
    ("GRUDGE", "enemy"),
];

/// Senses that come to the same in a deed: whoever is mean to someone has as good as insulted them.
const AKIN: [[&str; 3]; 2] = [["MOCK", "SPITEFUL", "SLANDER"], ["HELP", "KIND", "COMFORT"]];
/// A score is known by these senses alone, so that a question about a crush is not answered with a figure for romance.
const SCORES: [&str; 11] =
    ["TRUST", "RESPECT", "REGARD", "FRIEND", "LIKE", "HUNGER", "THIRST", "FATIGUE", "BOREDOM", "LONELY", "RICH"];
/// Senses that would match too many of an author's words.
const VAGUE: [&str; 5] = ["HAVE", "WANT", "OWN", "RUN", "WORK"];
/// Plain verbs that can still tell one scene from another.
pub const VERBS: [&str; 14] =
    ["give", "gave", "given", "ask", "asked", "tell", "told", "say", "said", "talk", "talked", "find", "found", "made"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Kind(KindId),
    /// One of the engine's own, by its name in a move.
    Standing(&'static str),
    Scene(usize),
    /// Someone's description.
    Person(CharacterId),
}

/// One way of speaking of a subject.
struct Wording {
    subject: Subject,
    /// Of a name: how many words it has, all of which should be there. A summary is known by any of its words.
    length: Option<usize>,
}

/// A subject that a sentence may be about.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub subject: Subject,
    /// The places of the tokens that it accounts for.
    pub places: Vec<usize>,
    /// They make up one of its names.
    pub is_named: bool,
    /// How many of them are the author's very words, and not synonyms.
    pub exactness: usize,
}

#[derive(Default)]
pub struct Subjects {
    wordings: Vec<Wording>,
    /// By stem or by sense: each wording that has it, and as which of its words.
    index: FxHashMap<String, Vec<(usize, usize)>>,
    /// What a slip of the fingers may have been meant for.
    pub words: Vec<String>,
}

fn passages(template: &Template, onto: &mut String) {
    for piece in template {
        match piece {
            Piece::Words(words) | Piece::Verb(_, [words, ..]) => onto.push_str(words),
            Piece::Variants(all) => all.iter().for_each(|variant| passages(variant, onto)),
            Piece::If(arms) => arms.iter().for_each(|(_, arm)| passages(arm, onto)),
            _ => {}
        }
        onto.push(' ');
    }
}

/// Where people have secrets, a fact that has no words, and that only quiet triggers set, is the author's own affair.
fn is_bookkeeping(view: View, kind: KindId) -> bool {
    let (program, name) = (view.program, &view.program.vocabulary.kind(kind).declared.name.text);
    let mut setters =
        program.scenes.iter().filter(|scene| scene.writes.iter().any(|write| write.slot.kind == kind)).peekable();
    view.has_beliefs()
        && program.model.is_current()
        && program.vocabulary.secret(kind).is_none()
        && wordings_of(view, name).into_iter().next().is_none()
        && setters.peek().is_some()
        && setters.all(|scene| scene.is_quiet)
}

impl Subjects {
    pub fn of(view: View) -> Self {
        let (mut this, program) = (Self::default(), view.program);
        for (id, kind) in program.vocabulary.kinds() {
            let (declared, subject) = (&kind.declared, Subject::Kind(id));
            let is_category = program.vocabulary.members(&declared.name.text).is_some();
            let is_own = program.vocabulary.fact(&declared.name) == Ok(id) && !program.drama.is_upshot(id);
            // A dimension of personality, or dominance, is nothing that people talk of.
            let is_inward = declared.sort == Sort::Score
                && (program.vocabulary.relations.is_some_and(|all| all.contains(&id))
                    || program.model.triggers.iter().any(|own| {
                        own.ends_prospect
                            && own
                                .scene
                                .effects
                                .first()
                                .is_some_and(|effect| effect.fact.name.text == declared.name.text)
                    })
                    || program.model.mind.dimensions.iter().any(|own| own.name.text == declared.name.text));
            // The engine's own marks of who disputed or withheld what are nothing to ask about.
            let is_a_mark = [DISPUTED, WITHHELD, DENIED, EXPOSED, WORE, WAS_AT].contains(&declared.name.text.as_str());
            // An action is spoken of by its scene, if it has one.
            let is_an_action = kind.is_exchange() && program.exchanges.iter().all(|own| own.label != id);
            if !is_own || is_an_action || is_category || is_inward || is_a_mark || is_bookkeeping(view, id) {
                continue;
            }
            let mut names = vec![declared.name.text.clone(), program.lexicon.kind_name(id).to_owned()];
            names.extend(wordings_of(view, &declared.name.text));
            names.iter().for_each(|name| {
                this.add(subject, name, Some(if kind.is_exchange() { Sort::Trait } else { declared.sort }))
            });
            let secret = program.model.mind.secrets.iter().find(|secret| secret.name.text == declared.name.text);
            for text in declared.summaries.iter().flatten().chain(secret.and_then(|secret| secret.told.as_ref())) {
                let mut words = String::new();
                passages(&text.template, &mut words);
                this.add(subject, &words, None);
            }
        }
        for (at, scene) in program.scenes.iter().enumerate() {
            let mut words = Vec::new();
            scene.summary.iter().for_each(|summary| summary.each_passage(&mut |passage| words.push(passage)));
            this.add(Subject::Scene(at), &words.join(" "), None);
        }
        for person in (0..program.model.characters.len() as u32).map(CharacterId) {
            this.add(Subject::Person(person), description(view, person).unwrap_or_default(), None);
        }
        for (sense, name) in STANDING.into_iter().chain(TIES) {
            this.index.entry(sense.to_owned()).or_default().push((this.wordings.len(), 0));
            this.wordings.push(Wording { subject: Subject::Standing(name), length: Some(1) });
        }
        this.words.sort_unstable();
        this.words.dedup();
        this
    }

    fn add(&mut self, subject: Subject, words: &str, name_of: Option<Sort>) {
        let is_name = name_of.is_some();
        let mut all = tokens::of_author(words);
        let (has_content, is_scene) = (all.iter().any(Token::is_content), matches!(subject, Subject::Scene(_)));
        let is_lone_verb = all.len() == 2
            && all[0].senses.is_empty()
            && !all[0].word.ends_with("ing")
            && !ENGLISH.is_past(&all[0].word);
        all.retain(|token| match token.weight {
            Weight::Content => true,
            // "Ask for work" is not "work", nor is "call on" any call.
            Weight::Light if is_name => !has_content || token.is(&VERBS) || token.is(&["back"]),
            Weight::Grammar if is_name => is_lone_verb && token.is(&["on", "out", "off", "up", "down"]),
            Weight::Light if is_scene => token.is(&VERBS),
            Weight::Light => !token.senses.is_empty(),
            _ => false,
        });
        for (place, token) in all.iter().enumerate() {
            let mut senses = token.senses.clone();
            senses.retain(|sense| {
                !super::ONLY_FOR_IDIOMS.contains(sense)
                    && (!VAGUE.contains(sense) || matches!(subject, Subject::Person(_)))
                    // A player's "gone" may be of a theft, but an author's is not.
&& (*sense != "STEAL" || !is_name || !token.is(&["gone", "lost", "missing"]))
&& (name_of != Some(Sort::Score) || SCORES.contains(sense))
            });
            let akin = AKIN
                .iter()
                .filter(|group| name_of == Some(Sort::Label) && group.iter().any(|sense| senses.contains(sense)));
            let injury = (is_name && senses.contains(&"KILL")).then_some("INJURE");
            let money = (is_name && senses.contains(&"OWE")).then_some("MONEY");
            for key in senses
                .iter()
                .copied()
                .chain(money)
                .chain(injury)
                .chain(akin.flatten().copied())
                .chain([token.stem.as_str()])
            {
                self.index.entry(key.to_owned()).or_default().push((self.wordings.len(), place));
            }
            self.words.push(token.word.clone());
        }
        self.wordings.push(Wording { subject, length: is_name.then_some(all.len()) });
    }

    pub fn count_of(&self, stem: &str) -> usize {
        self.index.get(stem).map_or(0, Vec::len)
    }

    pub fn has_stem(&self, stem: &str) -> bool {
        self.index.contains_key(stem)
    }

    /// The kinds of fact and the exchanges that have a name of one word, or of one phrase, with a sense or a stem.
    pub fn kinds_meaning(&self, key: &str) -> Vec<KindId> {
        let mut kinds = Vec::new();
        for &(at, _) in self.index.get(key).into_iter().flatten() {
            if let Wording { subject: Subject::Kind(kind), length: Some(1) } = self.wordings[at]
                && !kinds.contains(&kind)
            {
                kinds.push(kind);
            }
        }
        kinds
    }

    /// Every subject that has any of a sentence's words, by the wording of it that has most.
    pub fn candidates(&self, tokens: &[Token]) -> Vec<Candidate> {
        let mut hits = Vec::new();
        for (place, token) in
            tokens.iter().enumerate().filter(|(_, token)| !token.is_person() && token.weight != Weight::Filler)
        {
            let stem = Some(token.stem.as_str());
            for key in stem.into_iter().chain(token.senses.iter().copied()) {
                let found = self.index.get(key).into_iter().flatten();
                hits.extend(found.map(|&(wording, word)| (wording, place, Some(key) != stem, word)));
            }
        }
        hits.sort_unstable();
        let mut candidates: Vec<Candidate> = Vec::new();
        for hits in hits.chunk_by(|one, other| one.0 == other.0) {
            let (wording, by_token) = (&self.wordings[hits[0].0], hits.chunk_by(|one, other| one.1 == other.1));
            let candidate = Candidate {
                subject: wording.subject,
                places: by_token.clone().map(|own| own[0].1).collect(),
                is_named: wording
                    .length
                    .is_some_and(|length| (0..length).all(|word| hits.iter().any(|hit| hit.3 == word))),
                exactness: by_token.filter(|own| !own[0].2).count(),
            };
            match candidates.last_mut().filter(|last| last.subject == candidate.subject) {
                Some(last) => {
                    // A name says which deed it is, and its summary may account for more of the sentence.
                    let more =
                        Vec::from_iter(candidate.places.into_iter().filter(|place| !last.places.contains(place)));
                    last.places.extend(more);
                    last.is_named |= candidate.is_named;
                    last.exactness = last.exactness.max(candidate.exactness);
                }
                None => candidates.push(candidate),
            }
        }
        candidates
    }
}
