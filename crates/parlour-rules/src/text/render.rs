use parlour_core::{CharacterId, EventId, KindId, Stream, Viewpoint};
use parlour_model::{CONVICTIONS, Number, UNKNOWN, narration};

use super::page::Page;
use super::{Arms, Dealer, Lexicon, Measure, Part, Wording, deck};
use crate::condition::{Atom, Slot};
use crate::roles::Binding;
use crate::search::Reader;

/// A retelling picks among this many of the latest fitting events.
pub(super) const RETELLABLE: usize = 3;
/// Retellings within retellings. Past it the fallback is used.
const RETELLING_DEPTH: u8 = 2;
/// The engine's phrases within one another. An author's version of one may lead back to itself.
const PHRASE_DEPTH: u8 = 5;
/// How far from the middle, times how certain, an opinion must be to be firm and to be strong.
const CONVICTION_STEPS: [f64; 2] = [0.15, 0.45];

/// The chronicle, as far as retelling needs it.
pub trait Past {
    /// The summary of what an event has to do with a label, with its people as a speaker saw them and its own
    /// random choices.
    fn summary(
        &self,
        event: EventId,
        label: KindId,
        speaker: Option<CharacterId>,
    ) -> Option<(&Wording, Binding, Stream)>;
    /// The words in which an event was told, if they were an author's or the host's and there is no summary to fit.
    fn as_told(&self, event: EventId, speaker: Option<CharacterId>) -> Option<&str>;
    /// Who did something with this label in an event, and to whom.
    fn people(&self, event: EventId, speaker: Option<CharacterId>) -> Binding;
}

/// The occasion on which some wording is used.
#[derive(Clone, Copy, Debug)]
pub struct Telling<'a> {
    pub binding: Binding,
    pub speaker: Option<CharacterId>,
    pub listener: Option<CharacterId>,
    pub choices: Stream,
    /// The event being told. It can retell only earlier ones.
    pub event: EventId,
    /// With none, variants are chosen by `choices`.
    pub dealer: Option<&'a Dealer<'a>>,
    /// Whose words these are, if not the speaker's.
    pub(super) owner: Option<CharacterId>,
    pub(super) handed: &'a [&'a str],
    pub(super) figure: Number,
    /// The case that names are wanted in.
    pub(super) case: Option<&'a str>,
    /// It is an account of a deed, in which someone may be "your brother".
    pub(super) is_retelling: bool,
    /// How many retellings this is inside. Inside one, names turn to "I" and "you".
    pub(super) depth: u8,
    /// How many ways the variants that this is inside could have gone.
    pub(super) ways: u64,
    /// How many of the engine's phrases this is inside.
    pub(super) nesting: u8,
}

impl<'a> Telling<'a> {
    pub fn new(binding: Binding, choices: Stream, event: EventId) -> Self {
        Self {
            binding,
            speaker: None,
            listener: None,
            choices,
            event,
            handed: &[],
            dealer: None,
            owner: None,
            case: None,
            is_retelling: false,
            nesting: 0,
            figure: Number::ZERO,
            depth: 0,
            ways: 1,
        }
    }

    pub fn dealt_by(self, dealer: Option<&'a Dealer<'a>>) -> Self {
        Self { dealer, ..self }
    }

    pub fn spoken(self, speaker: Option<CharacterId>, listener: Option<CharacterId>) -> Self {
        Self { speaker, listener, ..self }
    }
}

/// Turns wording into text.
pub struct Writer<'a, V> {
    pub lexicon: &'a Lexicon,
    pub reader: &'a Reader<'a, V>,
    pub past: &'a dyn Past,
}

impl<V: Viewpoint> Writer<'_, V> {
    pub fn line(&self, wording: &Wording, telling: &Telling) -> String {
        let mut page = Page::after("");
        self.write(wording, telling, &mut page);
        page.finish()
    }

    /// A clause as its speaker would say it, with "I" and "you" for names.
    pub fn reported(&self, wording: &Wording, telling: &Telling) -> String {
        self.line(wording, &Telling { depth: 1, ..*telling })
    }

    /// Like [`Writer::reported`], to go in the middle of a sentence.
    pub fn clause(&self, wording: &Wording, telling: &Telling) -> String {
        self.aside(|page| self.write(wording, &Telling { depth: 1, is_retelling: true, ..*telling }, page))
    }

    /// One of the engine's own phrases as such a clause.
    pub fn stock_clause(&self, name: &str, handed: &[&str], telling: &Telling) -> String {
        self.aside(|page| {
            self.write_narration(name, handed, &Telling { depth: 1, is_retelling: true, ..*telling }, page)
        })
    }

    /// The same, but it calls people by their names, and not by what they are to those who are talking.
    pub fn stock_speech(&self, name: &str, handed: &[&str], telling: &Telling) -> String {
        self.aside(|page| self.write_narration(name, handed, &Telling { depth: 1, ..*telling }, page))
    }

    fn aside(&self, write: impl FnOnce(&mut Page)) -> String {
        let mut page = Page::after("-");
        page.clause = 1;
        write(&mut page);
        let mut clause = page.finish_aside();
        if clause.ends_with('.') && !clause.ends_with("..") {
            clause.pop();
        }
        clause
    }

    /// One of the engine's own phrases, with the words that it is handed.
    pub fn narration(&self, name: &str, handed: &[&str], telling: &Telling) -> String {
        let mut page = Page::after("");
        self.write_narration(name, handed, telling, &mut page);
        page.finish()
    }

    /// One of the engine's own phrases, to go in the middle of a sentence.
    pub fn fragment(&self, name: &str, handed: &[&str], telling: &Telling) -> String {
        let mut aside = Page::after("-");
        self.write_narration(name, handed, telling, &mut aside);
        aside.finish_aside()
    }

    /// A clause as a sentence, with its capital and its full stop.
    pub fn sentence(&self, clause: String, telling: &Telling) -> String {
        let closed = clause.trim_end_matches(['"', '”', '\'', '’', ')']).ends_with(['.', '!', '?', '…', '。']);
        let text = if closed { clause } else { self.narration(narration::SENTENCE, &[&clause], telling) };
        let mut page = Page::of(text);
        page.capitalise(0);
        page.text
    }

    fn write_narration(&self, name: &str, handed: &[&str], telling: &Telling, page: &mut Page) {
        if let Some(&number) = self.lexicon.phrase_numbers.get(name).filter(|_| telling.nesting < PHRASE_DEPTH) {
            let speaker = telling.speaker.filter(|speaker| self.lexicon.is_current && speaker.is_person());
            self.write(
                self.as_said(number, speaker, telling.listener),
                &Telling { handed, nesting: telling.nesting + 1, ..*telling },
                page,
            );
        }
    }

    /// A phrase in someone's own words, or else in those of a voice that they have just now, or else in everyone's.
    fn as_said(&self, phrase: usize, speaker: Option<CharacterId>, listener: Option<CharacterId>) -> &Wording {
        let Some(speaker) = speaker else { return self.lexicon.phrase(phrase) };
        let pair = Binding::of([speaker, listener.filter(|&other| other != speaker).unwrap_or(CharacterId::SOMEBODY)]);
        let voiced = || {
            self.lexicon.voiced(phrase).find(|(whose, _)| self.reader.first(whose, &pair).is_some()).map(|own| own.1)
        };
        self.lexicon
            .locution(phrase, speaker, self.reader.facts.roster())
            .or_else(voiced)
            .unwrap_or(self.lexicon.phrase(phrase))
    }

    fn write(&self, wording: &Wording, telling: &Telling, page: &mut Page) {
        let mut after_gap = false;
        for part in wording.0.iter() {
            let (start, is_fitted) = (page.text.len(), after_gap || !matches!(part, Part::Words(_)));
            let opens = is_fitted && page.opens_sentence();
            match part {
                // The author capitalises their own words, and spaces them for a tag that says something.
                Part::Words(words) if telling.case.is_some() => self.write_name(words, telling, page),
                Part::Words(words) if !after_gap => page.text.push_str(words),
                Part::Words(words) => page.close_gap(words),
                _ => self.write_part(part, telling, page),
            }
            if opens {
                page.capitalise(start.min(page.text.len()));
            }
            after_gap = page.text.len() == start;
        }
    }

    fn write_part(&self, part: &Part, telling: &Telling, page: &mut Page) {
        let binding = &telling.binding;
        let value = |slot: &Slot| self.reader.facts.value(slot.key(binding)).0;
        let write_if_any = |wording: Option<&Wording>, telling: &Telling, page: &mut Page| {
            wording.into_iter().for_each(|wording| self.write(wording, telling, page));
        };
        match part {
            Part::Words(words) => page.text.push_str(words),
            Part::Handed(at) => {
                let words = telling.handed.get(*at).copied().unwrap_or_default();
                page.case_taken = self.lexicon.grammar.case_after(words).map(str::to_owned);
                self.write_name(words, telling, page);
            }
            Part::InCase(subject, case) => self.write(subject, &Telling { case: Some(case), ..*telling }, page),
            &Part::Kinship(one, other) => {
                let binding = Binding::of([one, other].map(|term| binding.person(term)));
                self.write_narration(narration::KINSHIP, &[], &Telling { binding, depth: 0, ..*telling }, page);
            }
            Part::Figure => page.text.push_str(&telling.figure.to_string()),
            Part::Article(forms) => page.add_article(forms),
            Part::Include(wording) => self.write(wording, &Telling { ways: 1, dealer: None, ..*telling }, page),
            Part::People(people, form) => {
                let people: Vec<_> = people.iter().map(|&term| binding.person(term)).filter(|p| p.is_named()).collect();
                let words = self.mention(&people, *form, telling, page);
                page.text.push_str(&words);
            }
            Part::Phrase(number, of) => {
                let of = of.map(|term| binding.person(term)).or(telling.speaker).filter(|person| person.is_person());
                let listener = if of == telling.speaker { telling.listener } else { telling.speaker };
                let is_in_summary = |summary: &Wording| {
                    summary.has(&|part| matches!(part, Part::Phrase(known, whose) if known == number && whose.map(|term| binding.person(term)) == of))
                };
                let dealer = telling.dealer.filter(|dealer| !dealer.summary.is_some_and(is_in_summary));
                self.write(
                    self.as_said(*number, of, listener),
                    &Telling { ways: 1, dealer, owner: of, ..*telling },
                    page,
                );
            }
            Part::Verb(who, forms) => {
                let person = binding.person(*who);
                let mentioned = page.subjects.iter().rev().find(|subject| subject.0 == person).map(|subject| subject.1);
                let set = mentioned.unwrap_or_else(|| self.viewpoint_set(&[person], telling));
                let form = match set.map(|set| &self.lexicon.pronouns[set]) {
                    Some(set) if set.name == "I" => 2,
                    Some(set) if set.plural => 1,
                    _ => 0,
                };
                page.text.push_str(&forms[form]);
            }
            Part::Variants { salt, choices } if self.lexicon.is_current && !choices.is_empty() => {
                let dealer = telling.dealer.filter(|dealer| !dealer.summary.is_some_and(|own| own.has_variants(*salt)));
                let chosen = &choices[match dealer {
                    Some(dealer) => dealer.deal(*salt, telling.owner.or(telling.speaker), choices.len()),
                    None => deck::card(telling.choices, *salt, choices.len(), telling.ways),
                }];
                self.write(
                    chosen,
                    &Telling { ways: telling.ways.saturating_mul(choices.len() as u64), ..*telling },
                    page,
                );
            }
            Part::Variants { salt, choices } => write_if_any(telling.choices.with(*salt).pick(choices), telling, page),
            Part::If(arms) => {
                let holds = |(pattern, wording)| Some((self.reader.first(pattern, binding)?, wording));
                if let Some((binding, wording)) = arms.iter().map(|arm| (&arm.0, &arm.1)).find_map(holds) {
                    self.write(wording, &Telling { binding, ..*telling }, page);
                }
            }
            Part::Select(who, arms) => {
                let person = binding.person(*who);
                let own = person.is_named().then(|| self.pronouns_of(person));
                let sets = [self.viewpoint_set(&[person], telling), own];
                let fits = |key: &str| {
                    sets.iter().flatten().any(|&set| self.lexicon.pronouns[set].name == key)
                        || (key == UNKNOWN && person.is_unknown())
                };
                write_if_any(choose_arm(arms, fits), telling, page);
            }
            Part::Label(slot, scale) => {
                self.write_name(self.lexicon.label(*scale, value(slot).to_f64()), telling, page)
            }
            Part::Amount(measure, arms) => {
                let figure = match measure {
                    Measure::Conviction(opinion, uncertainty) => {
                        let meant = value(opinion).abs().to_f64() * (1.0 - value(uncertainty).to_f64());
                        let conviction = CONVICTIONS[CONVICTION_STEPS.iter().filter(|step| meant >= **step).count()];
                        return write_if_any(choose_arm(arms, |key| key == conviction), telling, page);
                    }
                    Measure::Score(slot) => value(slot),
                    Measure::Count(group) => Number::whole(self.reader.count(group, binding, u32::MAX).into()),
                };
                let (exact, category) = (figure.to_string(), self.lexicon.plural_category(figure));
                match choose_arm(arms, |key| key == exact || key == category || key == "other") {
                    Some(wording) => self.write(wording, &Telling { figure, ..*telling }, page),
                    None => page.text.push_str(&exact),
                }
            }
            Part::Pick { salt, choices, fallback } => {
                let fitting: Vec<_> = choices.iter().filter(|(fits, _)| self.reader.holds(fits, binding)).collect();
                match telling.choices.with(*salt).pick(&fitting) {
                    Some((_, name)) => self.write_name(name, telling, page),
                    None => write_if_any(fallback.as_ref(), telling, page),
                }
            }
            Part::Retelling { salt, label, fallback } => self.retell(label, *salt, fallback.as_ref(), telling, page),
        }
    }

    fn write_name(&self, name: &str, telling: &Telling, page: &mut Page) {
        match telling.case {
            Some(case) => page.text.push_str(&self.lexicon.grammar.in_case(name, case)),
            None => page.text.push_str(name),
        }
    }

    fn retell(&self, label: &Atom, salt: u64, fallback: Option<&Wording>, telling: &Telling, page: &mut Page) {
        let entries = label.occurrences(self.reader.facts, &telling.binding);
        let earlier = entries.iter().rev().filter_map(|entry| entry.cause.event()).filter(|&id| id < telling.event);
        let as_told = earlier.clone().take(RETELLABLE).find_map(|id| self.past.as_told(id, telling.speaker));
        let told = earlier
            .take(RETELLABLE)
            .filter_map(|id| Some((id, self.past.summary(id, label.slot.kind, telling.speaker)?)));
        let told: Vec<_> = if telling.depth < RETELLING_DEPTH { told.collect() } else { Vec::new() };
        let outer_clause = std::mem::replace(&mut page.clause, page.text.len());
        let inside = Telling { depth: telling.depth + 1, ways: 1, dealer: None, is_retelling: true, ..*telling };
        match (telling.choices.with(salt).pick(&told), fallback) {
            (Some(&(event, (summary, binding, choices))), _) => {
                self.write(summary, &Telling { binding, choices, event, ..inside }, page);
                page.text.truncate(page.text.trim_end().len().max(page.clause.min(page.text.len())));
                if page.text.len() > page.clause && page.text.ends_with('.') && !page.text.ends_with("..") {
                    page.text.pop();
                }
            }
            (None, _) if let Some(words) = as_told => page.text.push_str(words.strip_suffix('.').unwrap_or(words)),
            (None, Some(fallback)) => self.write(fallback, &inside, page),
            (None, None) => {
                let key = label.slot.key(&telling.binding);
                let latest = entries.iter().rev().find_map(|entry| entry.cause.event());
                let binding = match latest {
                    Some(event) if key.second == CharacterId::FROM_ANYONE => self.past.people(event, telling.speaker),
                    _ => Binding::of([key.first, key.second]),
                };
                let phrase = if binding.get(1).is_some() { narration::RETOLD } else { narration::RETOLD_ALONE };
                self.write_narration(phrase, &[self.lexicon.kind_name(key.kind)], &Telling { binding, ..inside }, page);
            }
        }
        page.clause = outer_clause;
    }
}

fn choose_arm(arms: &Arms, fits: impl Fn(&str) -> bool) -> Option<&Wording> {
    arms.iter().find(|(key, _)| key.as_deref().is_none_or(&fits)).map(|(_, wording)| wording)
}
