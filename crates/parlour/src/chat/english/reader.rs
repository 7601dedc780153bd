//! Reads one clause as a move, in the light of what has just been said.

use parlour_core::CharacterId;
use parlour_model::Sense;

use super::clauses::{Clause, said};
use super::idioms::{self, Fit};
use super::lexicon::{ENGLISH, Weight};
use super::names::Sort;
use super::subjects::Subjects;
use super::tokens::Token;
use crate::chat::focus::Focus;
use crate::chat::kin::Kinship;
use crate::chat::knower::Knower;
use crate::{Act, Remark, World};

/// What a clause comes to.
#[derive(Debug)]
pub enum Reading {
    Move(Remark),
    /// Only whom it is about is clear, and the character will say so.
    Rough(Remark),
    /// It may be any of these, or is only guessed to be the one.
    Unsure(Vec<Remark>),
    /// It names one of these. With none, it has a pronoun for nobody.
    Which(Vec<String>),
    /// It says which was meant, so that the sentence in doubt can be read again.
    Chosen(String),
    /// It says that none of the moves on offer was meant.
    Declined,
    Lost,
}

/// The questions that a further word seldom changes.
const SPARING: [Act; 8] = [
    Act::AskWhereabouts,
    Act::AskSource,
    Act::AskWitnesses,
    Act::AskFeeling,
    Act::AskOpinion,
    Act::AskWhen,
    Act::AskHome,
    Act::AskSecret,
];

pub struct Reader<'a> {
    pub world: &'a World,
    pub subjects: &'a Subjects,
    pub focus: &'a Focus,
    /// Who is spoken to.
    pub me: CharacterId,
    pub asker: CharacterId,
    pub sentence: &'a str,
}

impl Reader<'_> {
    pub(super) fn knower(&self) -> Knower<'_> {
        Knower::new(self.world, self.subjects, [self.me, self.asker], self.focus)
    }

    /// Whoever a speaker would be pointing at.
    pub(super) fn nearest(&self) -> Option<CharacterId> {
        self.world.town().ok()?;
        parlour_sim::space::sensed_by(self.world.view(), self.me, Sense::Sight)
            .into_iter()
            .find(|&one| one != self.asker)
    }

    pub fn read(&self, mut clause: Clause) -> Reading {
        if let Some(reading) = self.answer_to_a_doubt(&clause) {
            return reading;
        }
        let me = super::names::Referent::person(self.world.id_of(self.me));
        if said(&clause.tokens).count() == 1
            && said(&clause.tokens).all(|token| {
                token.named == [me.clone()] || token.is(&["you"]) || (token.is_content() && self.has_trade(token))
            })
            && !clause.is_question
        {
            return Reading::Move(Remark::new(if clause.is_aside { Act::Comment } else { Act::Greet }));
        }
        let steps =
            super::times::take(&mut clause.tokens, self.world.view().program.model.settings.clock, self.world.now());
        let is_of_sight = matches!(Vec::from_iter(said(&clause.tokens))[..], [did, you, see, ..] if did.is(&["did"]) && you.is(&["you"]) && see.is(&["see"]));
        let mut reading =
            self.resolve(&mut clause).and_then(|()| self.read_resolved(&mut clause)).unwrap_or_else(|reading| *reading);
        // "I hear that you had to borrow" asks whether it is so.
        if clause.is_hedged
            && !clause.is_question
            && matches!(&reading, Reading::Move(remark) if remark.act == Act::Comment)
        {
            clause.is_question = true;
            if let Ok(Reading::Move(remark)) = self.read_resolved(&mut clause)
                && (remark.fact.is_some() || remark.event.is_some())
            {
                reading = Reading::Move(remark);
            }
        }
        let Reading::Move(mut remark) = reading else { return reading };
        if is_of_sight
            && remark.act == Act::AskWhether
            && remark.who.is_some()
            && self.knower().earliest_told(&remark).is_some()
        {
            remark.act = Act::AskSource;
        } else if [Act::Tell, Act::Accuse].contains(&remark.act)
            && remark.fact.is_some()
            && clause.is_hedged
            && !self.knower().speaker_believes(&remark)
        {
            // Hearsay that the speaker does not believe is put to them to confirm, so that it is no lie.
            remark.act = Act::AskWhether;
        }
        let is_timed = !remark.act.is_question()
            || remark.fact.is_some()
            || [Act::AskWhereabouts, Act::AskAbout, Act::AskWhat].contains(&remark.act);
        if let Some((from, until)) = steps.filter(|_| is_timed && remark.event.is_none()) {
            remark = remark.steps(from..=until);
        }
        if [Act::AskOpinion, Act::AskSource].contains(&remark.act)
            && clause.has(&["really", "real", "honest", "true"])
            && self.knower().topic(&remark).is_some()
        {
            remark.act = Act::AskPrivateOpinion;
        }
        if [Act::Tell, Act::Deny, Act::Accuse].contains(&remark.act)
            && remark.fact.is_some()
            && (clause.has(&["maybe", "perhaps", "possibly"]) || clause.tokens[0].is(&["so"]))
        {
            remark.act = Act::AskWhether;
        }
        // "What did he do" is about the deed of his that has just been told.
        if let Some(claim) = self.focus.claim.as_ref().filter(|claim| {
            claim.event.is_some() && claim.who.is_some() && clause.has(&["did"]) && !clause.has(&["else"])
        }) && [Act::AskAbout, Act::AskWhat]
            .iter()
            .any(|&act| remark == Remark { who: claim.who.clone(), ..Remark::new(act) })
        {
            remark = Remark { act: Act::AskAbout, ..claim.clone() };
        }
        // "It was Tom" may be about whatever has just gone over their head.
        let is_adrift = self.focus.is_adrift
            && remark.fact.is_some()
            && remark.act != Act::Order
            && remark.act != Act::Play
            && clause.has(&["it"])
            && !clause.tokens.iter().any(Token::is_content);
        let does_something = !remark.act.is_question()
            && ![Act::Comment, Act::Greet, Act::Thank, Act::Part, Act::Introduce].contains(&remark.act);
        if does_something && (is_adrift || clause.tokens.iter().any(|token| token.is_guess)) {
            Reading::Unsure(vec![remark])
        } else {
            Reading::Move(remark)
        }
    }

    fn read_resolved(&self, clause: &mut Clause) -> Result<Reading, Box<Reading>> {
        if let Some(promise) = self.promise_of_an_exchange(clause) {
            return Ok(Reading::Move(promise));
        }
        let mut loose = None;
        loop {
            if let Some(remark) = self.ellipsis(clause).or_else(|| self.who_else(clause)) {
                return Ok(Reading::Move(remark));
            }
            let fits = idioms::fitting(clause, None);
            match fits.iter().find_map(|fit| Some((fit, self.read_idiom(clause, fit)?))) {
                Some((fit, remark)) if fit.is_loose && remark.act == Act::AskWhereabouts => {
                    return Ok(Reading::Move(self.at_the_time(clause, remark)));
                }
                Some((_, remark)) if remark.act == Act::AskWitnesses => return Ok(Reading::Move(remark)),
                // A wildcard may have taken the very words that matter.
                Some((fit, remark))
                    if (fit.is_loose && (remark.act.is_question() || remark.act == Act::Comment))
                        || (remark.act == Act::AskWho
                            && clause.has(&["for"])
                            && clause.has(&["who"])
                            && remark.fact.is_none()) =>
                {
                    loose = loose.or(Some(remark))
                }
                Some((_, remark)) => return Ok(Reading::Move(remark)),
                None => {}
            }
            if let Some(remark) = self.about_a_relative(clause) {
                return Ok(Reading::Move(remark));
            } else if !self.resolve_relative(clause)? && !clause.drop_vouching() {
                break;
            }
        }
        let framed = if clause.is_aside { Reading::Move(Remark::default()) } else { self.frame(clause) };
        Ok(match (loose, framed) {
            (
                Some(loose),
                Reading::Lost
                | Reading::Rough(_)
                | Reading::Move(Remark { act: Act::AskUnknown | Act::AskAbout, fact: None, event: None, .. }),
            ) => Reading::Move(loose),
            (Some(loose), Reading::Move(framed))
                if loose.act == Act::AskWho
                    && loose.fact.is_none()
                    && !self.knower().has_answer(&framed)
                    && clause.has(&["what"]) =>
            {
                Reading::Move(loose)
            }
            (_, framed) => framed,
        })
    }

    /// "I promise to visit Tom" is read as "I will visit Tom".
    fn promise_of_an_exchange(&self, clause: &Clause) -> Option<Remark> {
        let [me, vow, rest @ ..] = &clause.tokens[..] else { return None };
        let deed = rest.iter().skip_while(|token| token.is(&["to", "that", "you", "me", "will"])).cloned();
        let tokens = Vec::from_iter([me.clone(), vow.respelled("will")].into_iter().chain(deed));
        let is_a_vow = me.is(&["me"]) && vow.is(&["promise", "swear", "vow"]);
        match is_a_vow.then(|| self.frame(&Clause { tokens, ..*clause }))? {
            Reading::Move(remark) if remark.act == Act::Promise => Some(remark),
            _ => None,
        }
    }

    /// "Where were you when the ring was taken" is of the time of that deed.
    fn at_the_time(&self, clause: &Clause, remark: Remark) -> Remark {
        let tokens = Vec::from_iter(clause.tokens.iter().skip_while(|token| !token.is(&["when"])).skip(1).cloned());
        match self.frame(&Clause { tokens, is_question: true, is_hedged: false, is_aside: false }) {
            Reading::Move(deed) if let Some(step) = self.knower().time_of(&deed) => remark.steps(step..=step),
            _ => remark,
        }
    }

    /// A question that is a set phrase but for one word, as "where were you standing" is.
    pub(super) fn nearly_an_idiom(&self, clause: &Clause) -> Option<Remark> {
        let mut content = (0..clause.tokens.len()).filter(|&at| clause.tokens[at].is_content());
        let fits = content
            .clone()
            .take(3)
            .flat_map(|at| idioms::fitting(clause, Some(at)).into_iter().map(move |fit| (at, fit)));
        // The word must not be what is asked about, as it is in "what do you think of dragons".
        let is_spare = |at: usize| {
            at > 0
                && !clause.tokens[at - 1].is(&["how"])
                && !clause.tokens[..at]
                    .iter()
                    .rev()
                    .take(2)
                    .any(|before| before.is(&["of", "about", "a", "an", "the", "any", "'s", "what", "which"]))
        };
        let best = fits
            .filter(|(at, fit)| {
                fit.size >= 3
                    && fit.idiom.act.is_question()
                    && !fit.is_loose
                    && is_spare(*at)
                    && SPARING.contains(&fit.idiom.act)
            })
            .min_by_key(|(_, fit)| std::cmp::Reverse(fit.size));
        content.next().and(best).and_then(|(_, fit)| self.read_idiom(clause, &fit))
    }

    /// "Who is your wife?", "Do you have children?" and "Is Pip her brother?".
    fn about_a_relative(&self, clause: &Clause) -> Option<Remark> {
        let mut content = clause.tokens.iter().enumerate().filter(|(_, token)| token.is_content());
        let (at, word) = content.next()?;
        let kinship = Kinship::named(&word.word)?;
        let goes_on = clause.tokens[at + 1..].iter().any(|next| {
            next.is(&["'s"]) && !clause.has(&["name", "names"])
                || next.weight == Weight::Light
                    && !next.is(&["name", "names", "called", "town", "village", "school", "got"])
                || !next.named.is_empty() && !next.is_person()
        });
        // "Pip is your son" is put to them to confirm.
        let is_stated = at + 1 == clause.tokens.len()
            && matches!(&clause.tokens[..], [one, verb, ..] if one.is_person() && verb.is(&["be"]))
            && clause.has(&["'s"]);
        let follows_on = clause.tokens[0].is(&["and"])
            && self.focus.last.as_ref().and_then(|last| Kinship::named(last.fact.as_ref()?)).is_some();
        let is_an_address = !clause.has(&["'s", "have", "got", "any", "who", "be"]) && clause.has(&["ok", "alright"]);
        // As in "does your mother have a brother".
        let is_a_chain = clause.tokens[at + 1..].iter().any(Token::is_content) && !clause.has(&["or", "and"]);
        let asks_otherwise = goes_on
            || is_a_chain
            || is_an_address
            || (clause.has(&["what"]) && clause.tokens.last().is_some_and(|last| last.is(&["do"])))
            || clause.has(&[
                "where",
                "why",
                "when",
                "think",
                "like",
                "did",
                "was",
                "been",
                "doing",
                "feel",
                "with",
                "happened",
                "done",
                "something",
            ])
            || (clause.has(&["how"]) && !clause.has(&["many"]));
        if content.any(|(_, other)| Kinship::named(&other.word).is_none())
            || asks_otherwise
            || !(clause.is_question || is_stated || follows_on)
        {
            return None;
        }
        let is_manners = |place: usize| place > 0 && clause.tokens[place - 1].is(&["tell"]);
        let people = Vec::from_iter(
            (0..clause.tokens.len()).filter(|&place| clause.tokens[place].is_person() && !is_manners(place)),
        );
        let owner = people.iter().copied().rfind(|&place| place < at && clause.tokens[place + 1].is(&["'s"]));
        let owner = owner
            .or(people.iter().copied().find(|&place| place > at && clause.tokens[place - 1].is(&["of", "to"])))
            .or(people.first().copied());
        let id = |place: usize| clause.tokens[place].named[0].id.clone();
        let who = owner.map(id).or_else(|| clause.has(&["any"]).then(|| self.world.id_of(self.me)))?;
        let whom = people
            .iter()
            .copied()
            .rfind(|&place| Some(place) != owner && !clause.has(&["who", "what", "know"]))
            .map(id);
        let is_several = clause.tokens.iter().filter(|token| token.is_content()).count() > 1;
        let word = match kinship.word {
            "brother" | "sister" if is_several => "sibling",
            "son" | "daughter" if is_several => "child",
            "boyfriend" | "girlfriend" if is_several => "partner",
            "husband" | "wife" if is_several && !clause.has(&["child"]) => "spouse",
            _ if is_several => "family",
            word => word,
        };
        // A world may have a trait of that name.
        let word = if word == "child" { "children" } else { word };
        let act = if clause.question_word().is_some() || !clause.has(&["be", "have", "got", "any", "do"]) {
            Act::AskWhom
        } else {
            Act::AskWhether
        };
        Some(Remark { whom, ..Remark::new(act).fact(word).who(who) })
    }

    /// Gives a move what a token names, in the first of its parts that suits and is empty.
    pub(super) fn naming(&self, mut remark: Remark, token: &Token) -> Remark {
        let Some(referent) = token.named.first() else { return remark };
        let part = match referent.sort {
            Sort::Person if remark.who.is_none() => &mut remark.who,
            Sort::Person => &mut remark.whom,
            Sort::Place => &mut remark.place,
            Sort::Thing | Sort::Topic | Sort::Action => &mut remark.what,
        };
        part.get_or_insert_with(|| referent.id.clone());
        remark
    }

    /// `None` if it needs something that this world or this conversation lacks.
    fn read_idiom(&self, clause: &Clause, fit: &Fit) -> Option<Remark> {
        let (mut remark, parts) = (Remark::new(fit.idiom.act), &fit.idiom.parts);
        // "Eve called you a fool" is not the speaker's own insult.
        let is_reported = clause.is_hedged
            || matches!(&clause.tokens[..], [one, verb, ..] if one.is_person() && !one.is(&["you", "me"]) && verb.stem.starts_with("call"));
        // Nor is "you rustled those cows".
        let is_a_deed = fit.is_loose
            && matches!(&clause.tokens[..], [you, verb, the, ..] if you.is(&["you"]) && verb.is_content() && ENGLISH.is_past(&verb.word) && the.is(&["the", "those", "that", "me", "he", "she"]));
        if (is_reported || is_a_deed) && [Act::Insult, Act::Compliment].contains(&remark.act) {
            return None;
        }
        for part in parts.iter().filter_map(|part| part.split_once('=')) {
            match part {
                ("fact", name) => remark.fact = Some(name.to_owned()),
                ("who", "you") => remark.who = Some(self.world.id_of(self.me)),
                ("who", _) => remark.who = Some(self.world.id_of(self.asker)),
                _ if let Some(person) =
                    self.nearest().map(|one| self.world.id_of(one)).or(self.focus.people.first().cloned()) =>
                {
                    remark.who = Some(person)
                }
                _ => remark.act = Act::AskNearby,
            }
        }
        for &(slot, at) in &fit.slots {
            let token = &clause.tokens[at];
            match slot {
                'N' => remark.what = Some(self.sentence[token.span.clone()].to_owned()),
                _ => remark = self.naming(remark, token),
            }
        }
        if remark.act == Act::AskWho && remark.whom.is_some() && clause.has(&["and"]) {
            return None;
        } else if remark.act == Act::AskWho && remark.whom.is_some() {
            remark.who = remark.whom.take();
        }
        if remark.who == remark.whom {
            remark.whom = None;
        }
        if parts.contains(&"it") {
            (remark.who, remark.what) = (remark.who.filter(|_| remark.fact.is_some()), Some(self.focus.thing.clone()?));
        } else if parts.contains(&"doer")
            && self.focus.claim.as_ref().is_none_or(|claim| claim.event.is_none() || claim.who != remark.who)
        {
            return None;
        } else if parts.contains(&"that") {
            remark = self.following_on(remark)?;
        }
        let mut senses = parts.iter().filter_map(|part| part.strip_prefix('~')).peekable();
        if senses.peek().is_some() {
            let otherwise = Remark::new(match () {
                () if parts.contains(&"~compliment") => Act::Compliment,
                () if ["~COMFORT", "~HELP", "~DRINK"].iter().any(|kindness| parts.contains(kindness)) => Act::Comfort,
                () => Act::Play,
            });
            return Some(
                self.knower().exchange_meaning(senses).map_or(otherwise, |name| Remark::new(Act::Play).fact(name)),
            );
        }
        self.knower().completed(remark)
    }
}
