//! What someone is called at one place in a text: by name, by a pronoun, or by what they are to the people talking.

use parlour_core::{CharacterId, Viewpoint};
use parlour_model::{Case, Form, narration};

use super::page::Page;
use super::{Telling, Writer};
use crate::roles::Binding;

impl<V: Viewpoint> Writer<'_, V> {
    pub(super) fn pronouns_of(&self, person: CharacterId) -> usize {
        let roster = self.reader.facts.roster();
        match self.lexicon.grammar.gender(roster.name(person)) {
            Some(set) => self.lexicon.pronoun_set(set),
            None => self.lexicon.pronouns_of(roster.person(person)),
        }
    }

    /// "I", "we" or "you", if the people take part in the conversation.
    pub(super) fn viewpoint_set(&self, people: &[CharacterId], telling: &Telling) -> Option<usize> {
        let among = |person: Option<CharacterId>| person.is_some_and(|person| people.contains(&person));
        let name = match (among(telling.speaker), among(telling.listener)) {
            (true, _) if people.len() > 1 => "we",
            (true, _) => "I",
            (_, true) => "you",
            _ => return None,
        };
        Some(self.lexicon.pronoun_set(name))
    }

    /// Such as "your brother". Someone who is something to both of the people talking goes by name.
    fn known_as(&self, person: CharacterId, telling: &Telling) -> Option<String> {
        let to = |other: Option<CharacterId>| {
            let pair = Binding::of([person, other.filter(|other| other.is_person())?]);
            let words = self.fragment(narration::KNOWN_AS, &[], &Telling { binding: pair, depth: 0, ..*telling });
            (!words.is_empty()).then_some(words)
        };
        to(telling.listener).xor(to(telling.speaker))
    }

    /// Their pronouns, if they have been named and nobody else has who would be called the same.
    fn pronouns_again(&self, person: CharacterId, telling: &Telling, page: &Page) -> Option<usize> {
        let set = self.pronouns_of(person);
        let named = || page.subjects.iter().map(|subject| subject.0);
        let is_rival = |other: CharacterId| {
            other != person && self.viewpoint_set(&[other], telling).is_none() && self.pronouns_of(other) == set
        };
        (named().any(|other| other == person) && !named().any(is_rival)).then_some(set)
    }

    pub(super) fn mention(&self, people: &[CharacterId], form: Form, telling: &Telling, page: &mut Page) -> String {
        let opens = page.opens_sentence() || page.text.get(page.clause..).is_none_or(|told| told.trim().is_empty());
        let taken = page.case_taken.take();
        let own_case = telling.case.or(taken.as_deref());
        let case = match form {
            Form::Pronoun(_) | Form::Name(_) if own_case.is_some() => Case::Object,
            Form::Pronoun(case) | Form::Name(Some(case)) => case,
            Form::Name(None) if opens => Case::Subject,
            Form::Name(None) => Case::Object,
        };
        let is_talked_of = self.lexicon.is_current
            && telling.depth > 0
            && telling.is_retelling
            && telling.speaker.is_some()
            && own_case.is_none();
        let present = |person: &CharacterId| [telling.speaker, telling.listener].contains(&Some(*person));
        let set = match (form, people) {
            (Form::Pronoun(_), [one]) => self.viewpoint_set(people, telling).or(Some(self.pronouns_of(*one))),
            (Form::Pronoun(_), _) => self.viewpoint_set(people, telling).or(Some(self.lexicon.pronoun_set("they"))),
            _ if telling.depth > 0 && people.iter().all(present) => self.viewpoint_set(people, telling),
            (Form::Name(Some(Case::Subject | Case::Possessive)), &[one])
                if is_talked_of && one.is_person() && self.lexicon.is_english =>
            {
                self.pronouns_again(one, telling, page)
            }
            _ => None,
        };
        if let ([one], Case::Subject | Case::Object) = (people, case) {
            page.subjects.push((*one, set.filter(|_| case == Case::Subject)));
        }
        let about = Telling { binding: Binding::of(people.iter().copied()), case: None, ..*telling };
        let joined = |name: &str, words: [&str; 2]| self.fragment(name, &words, &about);
        match (set, people) {
            (Some(set), _) => {
                let declined = own_case.and_then(|case| self.lexicon.grammar.pronoun_in(set, case));
                declined.unwrap_or(&self.lexicon.pronouns[set].words[case as usize]).to_owned()
            }
            (None, &[one]) => {
                let name = self.reader.facts.roster().name(one);
                let relation = if is_talked_of && one.is_person() { self.known_as(one, telling) } else { None };
                let name = relation.as_deref().unwrap_or(name);
                match own_case {
                    Some(case) => self.lexicon.grammar.in_case(name, case),
                    None if case == Case::Possessive => joined(narration::POSSESSIVE, [name, ""]),
                    None => name.to_owned(),
                }
            }
            (None, &[a, b]) => {
                let (a, b) = if telling.speaker == Some(a) && telling.depth > 0 { (b, a) } else { (a, b) };
                let shifts = telling.depth > 0 && (present(&a) || present(&b));
                let first_case = if case == Case::Possessive && !shifts { Case::Object } else { case };
                let telling = &Telling { case: own_case, ..*telling };
                let first = self.mention(&[a], Form::Name(Some(first_case)), telling, page);
                joined(narration::PAIR, [&first, &self.mention(&[b], Form::Name(Some(case)), telling, page)])
            }
            (None, _) => String::new(),
        }
    }
}
