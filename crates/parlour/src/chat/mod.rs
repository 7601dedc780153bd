//! Talking to characters in one's own words.

mod chatbot;
mod correction;
mod deeds;
mod repertoire;
mod wits;

use std::sync::Arc;

use parlour_core::{CharacterId, Stream};
use parlour_talk::{Brain, LONGEST_INPUT, Voice};

pub use self::chatbot::{Chatbot, Reply};
pub(crate) use self::repertoire::Repertoire;
use self::wits::Wits;
use crate::{Command, Error, Event, World};
pub(crate) use parlour_talk::is_talk_file;

impl World {
    /// One character says something to another, however far apart they are.
    ///
    /// The last event is a `chat`, whose second line is the reply. Those before it are what the words did: an
    /// exchange, which takes a turn, a rumour or an order. Words do nothing to a sleeper, who only murmurs.
    pub fn say(&mut self, speaker: &str, listener: &str, text: &str) -> Result<Vec<Event>, Error> {
        self.execute(Command::Say { speaker: speaker.into(), listener: listener.into(), text: text.into() })
    }

    fn two_people(&self, one: &str, other: &str) -> Result<(CharacterId, CharacterId), Error> {
        let pair = (self.find_living(one)?, self.find_living(other)?);
        if pair.0 == pair.1 { Err(Error::Request("a conversation needs two people".to_owned())) } else { Ok(pair) }
    }

    pub(crate) fn say_now(&mut self, speaker: &str, listener: &str, text: &str) -> Result<(), Error> {
        let (pair @ (speaker, me), repertoire) = (self.two_people(speaker, listener)?, Arc::clone(&self.repertoire));
        self.find_awake(&self.id_of(speaker))?;
        if text.len() > LONGEST_INPUT {
            return Err(Error::Request(format!("nobody can say more than {LONGEST_INPUT} bytes at once")));
        }
        let corrections = Brain::of([("corrections.aiml", self.simulation.chat().corrections().concat().as_bytes())]);
        let layers = [vec![&corrections], repertoire.layers(self, me)].concat();
        let seed = Stream::new(self.view().seed(), &self.id_of(me)).with(self.now() as u64);
        let mut conversation = self.simulation.chat().conversations().get(&pair).cloned().unwrap_or_default();
        // A sleeper takes in nothing, so the conversation stays as it was.
        let mut dream = self.view().is_asleep(me).then(|| conversation.clone());
        let heard = if dream.is_some() { "XASLEEP" } else { text };
        let mut wits = Wits::new(self, me, speaker);
        let voice = Voice { layers: &layers, substitutions: &repertoire.stock().1, seed };
        let reply = voice.reply(dream.as_mut().unwrap_or(&mut conversation), &mut wits, heard);
        let fault = wits.fault;
        self.simulation.chat_mut().keep_conversation(pair, conversation);
        let recorded = self.simulation.record_chat(pair, [text.trim(), &reply.text]);
        let endless = reply.fault.map(|message| parlour_model::Problem::fatal(parlour_model::Span::NOWHERE, message));
        self.checked(fault.or(endless).map_or(recorded, Err))
    }
}
