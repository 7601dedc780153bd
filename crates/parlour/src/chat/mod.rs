//! Talking to characters in one's own words.

mod acts;
mod answers;
mod chatbot;
mod correction;
mod deeds;
mod dialogue;
mod english;
mod focus;
mod kin;
mod knower;
mod meaning;
mod offers;
mod repertoire;
mod wits;
mod wording;

use std::sync::Arc;

use parlour_core::{CharacterId, Conversation, Stream};
use parlour_sim::Happening;
use parlour_talk::{Brain, LONGEST_INPUT, Voice};

pub use self::chatbot::{Chatbot, Reply};
use self::dialogue::Dialogue;
pub(crate) use self::english::Names;
use self::focus::Focus;
use self::meaning::Meaning;
pub(crate) use self::repertoire::Repertoire;
use crate::{Command, Error, Event, Remark, Taken, World};
pub(crate) use parlour_talk::is_talk_file;

impl World {
    /// One character says something to another, however far apart they are.
    ///
    /// The last event is a `chat`, whose second line is the reply and which says what was understood. Those before it are
    /// what the words did, such as a telling, or an exchange, which takes a turn. Words do nothing to a sleeper, who only murmurs.
    pub fn say(&mut self, speaker: &str, listener: &str, text: &str) -> Result<Vec<Event>, Error> {
        self.execute(Command::Say { speaker: speaker.into(), listener: listener.into(), text: text.into() })
    }

    /// Like [`World::say`], for a move that is given as such, as [`World::remarks`] gives them.
    pub fn converse(&mut self, speaker: &str, listener: &str, remark: Remark) -> Result<Vec<Event>, Error> {
        self.execute(Command::Converse { speaker: speaker.into(), listener: listener.into(), remark, text: None })
    }

    fn two_people(&self, one: &str, other: &str) -> Result<(CharacterId, CharacterId), Error> {
        let pair = (self.find_living(one)?, self.find_living(other)?);
        if pair.0 == pair.1 { Err(Error::Request("a conversation needs two people".to_owned())) } else { Ok(pair) }
    }

    /// A state as a sentence that names its people, shaped by its name if its author has given it no words.
    pub(crate) fn state_in_words(&self, state: &parlour_mind::beliefs::Belief) -> Option<String> {
        let (view, focus) = (self.view(), Focus::default());
        let is_unworded = parlour_sim::text::claims::fact_in_its_own_words(view, state, None).is_none();
        let nobody = knower::Knower::new(self, self.repertoire.subjects(view), [CharacterId::NOBODY; 2], &focus);
        is_unworded.then(|| nobody.talker().sentence(nobody.claim_clause(state, &[])))
    }

    /// The words for the cast, which are read again when that has changed.
    fn names(&mut self) -> Arc<Names> {
        let stamp = english::stamp_of(self.view());
        let names =
            self.names.take().filter(|names| names.stamp == stamp).unwrap_or_else(|| Arc::new(Names::of(self.view())));
        Arc::clone(self.names.insert(names))
    }

    /// With a move, the text is only what stands for it in the record.
    pub(crate) fn say_now(
        &mut self,
        [speaker, listener]: [&str; 2],
        text: Option<&str>,
        remark: Option<&Remark>,
    ) -> Result<(), Error> {
        let (pair @ (asker, me), repertoire) = (self.two_people(speaker, listener)?, Arc::clone(&self.repertoire));
        self.find_awake(speaker)?;
        if text.is_some_and(|text| text.len() > LONGEST_INPUT) {
            return Err(Error::Request(format!("nobody can say more than {LONGEST_INPUT} bytes at once")));
        }
        if remark.is_some_and(|remark| remark.act == crate::Act::Play && remark.fact.is_none()) {
            return Err(Error::Request("`play` needs an exchange as `fact`".to_owned()));
        }
        let meaning = remark.map(|remark| Meaning::of(self, remark)).transpose()?;
        let corrections = self.simulation.chat().corrections();
        let corrections =
            (!corrections.is_empty()).then(|| Brain::of([("corrections.aiml", corrections.concat().as_bytes())]));
        let layers = Vec::from_iter(corrections.iter().chain(repertoire.layers(self, me)));
        let (first, names, is_asleep) = (self.view().next_event(), self.names(), self.view().is_asleep(me));
        let before = self.simulation.chat().conversations().get(&pair).cloned().unwrap_or_default();
        let mut dialogue = Dialogue {
            voice: Voice {
                layers: &layers,
                substitutions: &repertoire.stock().1,
                seed: Stream::new(self.view().seed(), listener).with(self.now() as u64),
            },
            subjects: repertoire.subjects(self.view()),
            world: self,
            names: &names,
            me,
            asker,
            focus: Focus::of(&before),
            conversation: before.clone(),
            reply: Vec::new(),
            nods: Vec::new(),
            understood: Vec::new(),
            unfinished: None,
            fault: None,
        };
        let own_words =
            || meaning.as_ref().map(|meaning| dialogue.knower().reversed().move_in_words(meaning)).unwrap_or_default();
        let text = text.map_or_else(own_words, |text| parlour_talk::composed(text.trim().into()).into_owned());
        dialogue.conversation.hear(&text);
        match meaning {
            _ if is_asleep => dialogue.reply = vec![dialogue.run("XASLEEP", false)],
            Some(meaning) => dialogue.make_given(&meaning, &text),
            None => dialogue.hear(&text),
        }
        let Dialogue { mut conversation, mut focus, mut reply, understood, unfinished, fault, .. } = dialogue;
        focus.unfinished = unfinished;
        reply.retain(|part| !part.is_empty());
        reply.dedup_by(|one, other| one == other && understood.iter().all(|part| part.taken != Taken::Scripted));
        let reply = reply.join(" ");
        Conversation::remember(&mut conversation.responses, &reply);
        focus.keep_in(&mut conversation);
        // A sleeper takes in nothing, so the conversation stays as it was.
        self.simulation.chat_mut().keep_conversation(pair, if is_asleep { before } else { conversation });
        let is_theirs = |event: &&parlour_sim::Event| {
            matches!(event.detail.happening, Happening::Told(..) | Happening::Exchange(_))
        };
        let cause = self.view().chronicle().from(first).find(is_theirs).map(|event| event.id);
        let tags = understood.iter().map(|own| serde_json::json!(own).to_string()).collect();
        let recorded = self.simulation.record_chat(pair, [&text, &reply], tags, cause);
        self.checked(fault.map_or(recorded, Err))
    }
}
