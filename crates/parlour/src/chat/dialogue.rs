//! One line of a conversation as it is answered: its moves, what they do, and the reply that grows from them.

use parlour_core::{CharacterId, Conversation, EventId};
use parlour_model::{Problem, Span};
use parlour_sim::Happening;
use parlour_sim::knowledge::Speech;
use parlour_talk::Voice;

use super::answers::Answer;
use super::english::{self, Clause, Names, Reader, Reading, Sort, Subjects};
use super::focus::Focus;
use super::knower::Knower;
use super::meaning::Meaning;
use super::wits::Wits;
use crate::{Act, Remark, Taken, Understanding, World};

/// A line may make so many moves. The rest of it goes unheard.
const MOST_MOVES: usize = 6;
/// The everyday set marks that it has found nothing to say with this predicate.
const LOST: &str = "xlost";

pub struct Dialogue<'a> {
    pub world: &'a mut World,
    pub voice: Voice<'a>,
    pub names: &'a Names,
    pub subjects: &'a Subjects,
    pub me: CharacterId,
    pub asker: CharacterId,
    pub conversation: Conversation,
    pub focus: Focus,
    pub reply: Vec<String>,
    /// Replies that are needed only if there is no other.
    pub nods: Vec<String>,
    pub understood: Vec<Understanding>,
    /// A sentence of this line in which a name is in doubt. Only the next line can settle it.
    pub unfinished: Option<String>,
    pub fault: Option<Problem>,
}

impl Dialogue<'_> {
    pub fn knower(&self) -> Knower<'_> {
        Knower::new(self.world, self.subjects, [self.me, self.asker], &self.focus)
    }

    pub fn say(&mut self, phrase: &str) {
        self.reply.push(self.knower().says(phrase, &[], &[]));
    }

    pub fn note_fault(&mut self, done: Result<(), Problem>) {
        self.fault = self.fault.take().or(done.err());
    }

    pub fn speak(&mut self, pair: [CharacterId; 2], speech: Speech) {
        let done = self.world.simulation.speak(pair, speech);
        self.note_fault(done);
    }

    /// What AIML makes of some words: those that were typed, or the name of an everyday category.
    pub fn run(&mut self, words: &str, is_typed: bool) -> String {
        // A reply strikes its tone only once.
        let toneless = words
            .strip_prefix("XASK ")
            .filter(|_| !is_typed && !self.reply.is_empty())
            .map(|rest| format!("XANSWER {rest}"));
        let words = toneless.as_deref().unwrap_or(words);
        let mut wits = Wits::new(self.world, self.names, self.me, self.asker);
        let voice = Voice { seed: self.reply.iter().fold(self.voice.seed, |seed, _| seed.with(0)), ..self.voice };
        let reply = voice.answer(&mut self.conversation, &mut wits, words, is_typed);
        let fault = wits.fault.or(reply.fault.map(|message| Problem::fatal(Span::NOWHERE, message)));
        self.fault = self.fault.take().or(fault);
        reply.text
    }

    pub fn is_foreseen(&mut self, words: &str) -> bool {
        self.voice.is_foreseen(
            &mut self.conversation,
            &mut Wits::new(self.world, self.names, self.me, self.asker),
            words,
        )
    }

    /// What the listener has said in the events since one.
    pub fn lines_since(&self, first: EventId) -> Vec<String> {
        let view = self.world.view();
        let events = || {
            view.chronicle()
                .from(first)
                .filter(|event| matches!(event.detail.happening, Happening::Exchange(_) | Happening::Told(..)))
        };
        let lines = events().flat_map(|event| parlour_sim::text::lines_of(view, event));
        lines.filter(|line| line.speaker == Some(self.me)).map(|line| line.text).collect()
    }

    /// The world's own AIML answers, if it has foreseen these words and does not come to a shrug.
    fn hear_by_script(&mut self, words: &str) -> bool {
        // The everyday set has always read this as "what is".
        let about = words
            .get(..14)
            .filter(|start| start.eq_ignore_ascii_case("tell me about "))
            .map(|_| format!("what is {}", &words[14..]));
        // The everyday set answers these.
        let asks_years = self.world.year().is_some()
            && ["HOW OLD ", "WHAT YEAR IS IT"]
                .iter()
                .any(|start| parlour_talk::simplified(words).to_uppercase().starts_with(start));
        if !asks_years && !self.is_foreseen(words) && !about.is_some_and(|about| self.is_foreseen(&about)) {
            return false;
        }
        let (before, first) = (self.conversation.clone(), self.world.view().next_event());
        let reply = self.run(words, true);
        if self.conversation.predicates.remove(LOST).is_some()
            && self.world.view().next_event() == first
            && self.fault.is_none()
        {
            self.conversation = before;
            return false;
        }
        (self.focus.last, self.focus.claim, self.focus.refused) = (None, self.told_since(first), None);
        self.keep_in_mind(Vec::new(), &reply, Vec::new());
        self.reply.push(reply);
        self.understood.push(Understanding { text: words.to_owned(), taken: Taken::Scripted, remarks: Vec::new() });
        true
    }

    pub fn hear(&mut self, line: &str) {
        self.review_promise();
        if self.hear_by_script(line) {
            return;
        }
        let (sentences, mut is_answered) = (english::sentences(line), false);
        for &sentence in &sentences {
            let moves = self.understood.iter().filter(|part| part.taken != Taken::Scripted).count();
            is_answered |= (sentences.len() > 1 && self.hear_by_script(sentence))
                || (moves < MOST_MOVES && self.hear_sentence(sentence));
        }
        if self.reply.is_empty() {
            self.reply.extend(self.nods.pop());
        }
        // A greeting is no answer to the question that came with it.
        let is_slight = |part: &Understanding| {
            part.taken != Taken::Scripted
                && part.remarks.iter().all(|own| [Act::Greet, Act::Comment].contains(&own.act))
        };
        let ends_lost = self.understood.last().is_some_and(|last| last.taken == Taken::Lost && last.text.contains(' '));
        if !is_answered || (ends_lost && self.understood.iter().all(is_slight)) {
            let reply = self.run(&format!("XUNMATCHED {}", parlour_talk::simplified(line)), false);
            self.reply.push(reply);
        }
        if self.understood.is_empty() {
            self.understood.push(Understanding { text: line.to_owned(), taken: Taken::Lost, remarks: Vec::new() });
        }
        self.conversation.predicates.remove(LOST);
    }

    /// Says whether any of it was answered.
    fn hear_sentence(&mut self, sentence: &str) -> bool {
        let (clauses, mut is_answered) = (english::clauses_of(sentence, self.names, self.subjects), false);
        Conversation::remember(&mut self.conversation.inputs, sentence.trim_end_matches(['.', '?', '!']));
        let count = clauses.len();
        for clause in clauses.into_iter().take(MOST_MOVES) {
            is_answered |=
                (count > 1 && self.hear_by_script(clause.text(sentence))) || self.hear_clause(sentence, clause);
        }
        is_answered
    }

    fn hear_clause(&mut self, sentence: &str, clause: Clause) -> bool {
        let text = clause.text(sentence).to_owned();
        let (thing, people) = (clause.thing(), clause.people());
        let Self { me, asker, subjects, .. } = *self;
        let reading = Reader { world: self.world, subjects, focus: &self.focus, me, asker, sentence }.read(clause);
        let unfinished = self.focus.unfinished.take();
        self.focus.mention(people.into_iter().filter(|id| *id != self.world.id_of(me)));
        self.focus.options.clear();
        let (taken, remarks) =
            match reading {
                // "Sorry, I should not have said that" is one apology.
                Reading::Move(remark)
                    if self.understood.last().and_then(|last| last.remarks.first()).is_some_and(|last| {
                        let is_rubbed_in = (remark.act == Act::Accuse
                            || (remark.act == Act::AskWhether && last.who == remark.who && last.whom.is_none()))
                            && last.fact == remark.fact
                            && [Act::Accuse, Act::AskWhether].contains(&last.act);
                        *last == remark || is_rubbed_in || (last.act == Act::Greet && remark.act == Act::Greet)
                    }) =>
                {
                    (Taken::Understood, vec![remark])
                }
                Reading::Move(remark) if let Ok(meaning) = Meaning::of(self.world, &remark) => {
                    let start = self.reply.len();
                    self.make(&meaning);
                    if remark.act == Act::Comment {
                        self.nods.extend(self.reply.drain(start..));
                    }
                    (Taken::Understood, vec![remark])
                }
                Reading::Rough(remark) if let Ok(meaning) = Meaning::of(self.world, &remark) => {
                    self.say("vaguely");
                    self.make(&meaning);
                    (Taken::Understood, vec![remark])
                }
                Reading::Chosen(id) => {
                    self.focus.mention([id]);
                    return self.hear_sentence(&unfinished.unwrap_or_default());
                }
                // "It was Tom, he took it" is said once.
                Reading::Unsure(remarks)
                    if self.understood.last().is_some_and(|last| {
                        last.taken == Taken::Understood
                            && last.remarks.iter().zip(&remarks).any(|(one, other)| {
                                (one.act, &one.fact, &one.who) == (other.act, &other.fact, &other.who)
                            })
                    }) =>
                {
                    (Taken::Understood, remarks)
                }
                Reading::Unsure(remarks) => {
                    self.ask_which(&remarks);
                    (Taken::Unsure, remarks)
                }
                Reading::Which(ids) => {
                    let name = |id: &String| {
                        self.world
                            .view()
                            .roster()
                            .find_named(id)
                            .map_or(id.as_str(), |one| self.world.view().roster().name(one))
                            .to_owned()
                    };
                    self.reply.push(self.one_of(ids.iter().map(name).collect()));
                    self.unfinished = Some(sentence.to_owned());
                    (Taken::Unsure, Vec::new())
                }
                Reading::Declined => {
                    self.say("never_mind");
                    (Taken::Understood, vec![Remark::default()])
                }
                Reading::Move(_) | Reading::Rough(_) | Reading::Lost => (Taken::Lost, Vec::new()),
            };
        self.focus.is_adrift = taken == Taken::Lost || remarks.iter().any(|remark| remark.act == Act::AskUnknown);

        self.understood.push(Understanding { text, taken, remarks });
        if let Some(thing) = thing.filter(|thing| self.focus.thing.as_ref() != Some(thing)) {
            if self.focus.misdeed.as_ref().is_some_and(|deed| deed.what.as_ref() != Some(&thing))
                && self.focus.misdeed != self.focus.claim
            {
                self.focus.misdeed = None;
            }
            self.focus.thing = Some(thing);
        }
        taken != Taken::Lost
    }

    fn one_of(&self, choices: Vec<String>) -> String {
        let knower = self.knower();
        let all = choices.into_iter().reduce(|some, next| knower.clause("or", &[], &[&some, &next]));
        all.map_or_else(|| knower.says("whom", &[], &[]), |all| knower.says("which", &[], &[&all]))
    }

    fn ask_which(&mut self, remarks: &[Remark]) {
        let (knower, meanings) =
            (self.knower(), remarks.iter().filter_map(|remark| Meaning::of(self.world, remark).ok()));
        let words = meanings.map(|meaning| knower.reversed().move_in_words(&meaning));
        let question =
            self.one_of(words.map(|words| knower.clause("quoted", &[], &[words.trim_end_matches('.')])).collect());
        self.reply.push(question);
        self.focus.options = remarks.to_vec();
    }

    /// The first thing that the listener has told the speaker since an event.
    fn told_since(&self, first: EventId) -> Option<Remark> {
        let mut own = self.world.view().chronicle().from(first).filter(|event| event.actor == Some(self.me));
        let claim = own.find_map(|event| {
            event.detail.happening.belief().filter(|claim| claim.about.second.is_person() || !claim.is_dated)
        })?;
        Some(self.knower().parts_of(claim))
    }

    /// Whoever was asked about comes before whoever the reply names, unless the question was for a name.
    pub fn keep_in_mind(&mut self, first: Vec<CharacterId>, reply: &str, last: Vec<CharacterId>) {
        let (roster, named) = (self.world.view().roster(), english::named_in(reply, self.names));
        let said = named.iter().filter(|own| own.is_person()).filter_map(|own| roster.find_named(&own.id));
        let people = first
            .into_iter()
            .chain(said)
            .chain(last)
            .filter(|one| one.is_known() && ![self.me, self.asker].contains(one));
        self.focus
            .mention(people.filter(|one| !one.is_a(parlour_model::Nature::Place)).map(|one| roster.id(one).to_owned()));
        self.focus.thing =
            named.into_iter().find(|own| own.sort == Sort::Thing).map(|own| own.id).or(self.focus.thing.take());
        if let Some(person) = self.focus.people.first() {
            self.conversation.set_predicate("whom", person);
        }
    }

    /// Says an answer, and does what saying it does.
    pub fn give(&mut self, meaning: &Meaning, answer: Answer) {
        let (first, start, pair) = (self.world.view().next_event(), self.reply.len(), [self.me, self.asker]);
        if let Some(category) = &answer.category {
            let reply = self.run(category, false);
            self.reply.push(reply);
        }
        if let Some(question) = answer.question {
            let done = self.world.simulation.ask(self.asker, self.me, question);
            self.note_fault(done);
            let lines = self.lines_since(first);
            self.reply.extend(lines);
        }
        self.reply.extend(answer.says);
        let told = self.told_since(first);
        for speech in answer.does {
            self.speak(pair, speech);
        }
        let is_a_detail = [
            Act::AskUnknown,
            Act::AskWitnesses,
            Act::AskWhy,
            Act::AskSource,
            Act::AskWhen,
            Act::AskWhere,
            Act::AskWhereabouts,
        ]
        .contains(&meaning.act);
        let earlier = self.focus.claim.take().filter(|_| {
            is_a_detail && (meaning.act == Act::AskUnknown || meaning.place.is_none() || meaning.matter.is_some())
        });
        self.focus.claim = answer.claim.or(told).or(earlier);
        self.focus.misdeed = self
            .focus
            .claim
            .clone()
            .or(answer.is_refusal.then(|| Remark { act: Act::default(), ..meaning.remark.clone() }))
            .filter(|claim| self.knower().is_misdeed(claim))
            .or(self.focus.misdeed.take());
        self.focus.told.extend(self.focus.claim.as_ref().and_then(|claim| claim.event));
        self.focus.refused = answer.is_refusal.then(|| meaning.remark.clone());
        let (asked, said) =
            (Vec::from_iter(meaning.who.into_iter().chain(meaning.whom)), self.reply[start..].join(" "));
        match meaning.act {
            Act::AskWho | Act::AskWhom if meaning.matter.is_some() => {
                let named = Vec::from_iter(answer.people.iter().copied().filter(|one| !asked.contains(one)));
                self.keep_in_mind(named, &said, asked)
            }
            _ => self.keep_in_mind([asked, answer.people].concat(), &said, Vec::new()),
        }
        self.focus.thing = meaning.remark.what.clone().filter(|_| meaning.thing.is_some()).or(self.focus.thing.take());
    }

    pub fn make(&mut self, meaning: &Meaning) {
        if !meaning.act.is_question() {
            return self.act(meaning);
        }
        let answer = self.knower().answer(meaning);
        let of =
            |category: &str, one| format!("XANSWER {category} {}", parlour_talk::simplified(&self.world.id_of(one)));
        let is_bare = Remark { who: None, ..meaning.remark.clone() } == Remark::new(meaning.act);
        let other = meaning.who.filter(|who| ![self.me, self.asker].contains(who));
        let script = match meaning.act {
            Act::AskUnknown if meaning.remark.what.is_some() => Some("XANSWER UNKNOWN".to_owned()),
            Act::AskAbout if is_bare => Some(meaning.who.map_or("XANSWER NEWS".to_owned(), |who| of("NEWS", who))),
            Act::AskWhere if is_bare => Some(other.map_or("XANSWER WHERE".to_owned(), |who| of("SEEN", who))),
            Act::AskDoing if is_bare => other.map(|who| of("BUSY", who)),
            Act::AskFeeling if is_bare && meaning.who.is_none_or(|who| who == self.me) => {
                Some("XANSWER FEELING".to_owned())
            }
            Act::AskOpinion if meaning.who.is_none_or(|who| who == self.me) => {
                meaning.whom.map(|whom| match whom == self.asker {
                    true => "XANSWER REGARD ME".to_owned(),
                    false => of("REGARD", whom),
                })
            }
            _ => None,
        };
        // A world may have its own words for an answer that is no longer the everyday set's to give.
        match script.filter(|script| self.is_foreseen(script)) {
            Some(script) => self.give(
                meaning,
                Answer {
                    category: Some(script.replacen("XANSWER", "XASK", 1)),
                    claim: answer.claim,
                    ..Answer::default()
                },
            ),
            None => self.give(meaning, answer),
        }
        self.focus.asked.push(meaning.remark.clone());
        if ![Act::AskWhy, Act::AskSource].contains(&meaning.act) || self.focus.last.is_none() {
            self.conversation.set_predicate("why", "");
            self.focus.last = Some(meaning.remark.clone());
        }
    }

    /// A move that a game has given, with the words that stand for it.
    pub fn make_given(&mut self, meaning: &Meaning, text: &str) {
        self.focus.options.clear();

        self.review_promise();
        self.make(meaning);
        self.understood.push(Understanding {
            text: text.to_owned(),
            taken: Taken::Understood,
            remarks: vec![meaning.remark.clone()],
        });
    }
}
