//! What typed conversation leaves in a world. The replies themselves are found by `parlour-talk`.

use std::collections::{BTreeMap, BTreeSet};

use parlour_core::{CharacterId, Conversation};
use parlour_model::{narration, stable_hash};
use parlour_rules::Binding;

use crate::commit::Occasion;
use crate::digest::{NONE, mix, people, sum};
use crate::record::{Gist, Happening, Line, SpokenLine};
use crate::view::View;

/// Who speaks, and who answers.
pub type Pair = (CharacterId, CharacterId);

#[derive(Clone, Debug, Default)]
pub struct Chat {
    conversations: BTreeMap<Pair, Conversation>,
    /// Those whom the host lets teach.
    teachers: BTreeSet<CharacterId>,
    /// Categories, as AIML.
    corrections: Vec<String>,
}

impl Chat {
    pub fn conversations(&self) -> &BTreeMap<Pair, Conversation> {
        &self.conversations
    }

    pub fn keep_conversation(&mut self, pair: Pair, conversation: Conversation) {
        self.conversations.insert(pair, conversation);
    }

    pub fn teachers(&self) -> &BTreeSet<CharacterId> {
        &self.teachers
    }

    pub(crate) fn authorise(&mut self, person: CharacterId, is_teacher: bool) {
        if is_teacher {
            self.teachers.insert(person);
        } else {
            self.teachers.remove(&person);
        }
    }

    pub fn corrections(&self) -> &[String] {
        &self.corrections
    }

    pub fn correct(&mut self, category: String) {
        self.corrections.push(category);
    }

    pub(crate) fn depart(&mut self, leaver: CharacterId) {
        self.conversations.retain(|&(speaker, listener), _| speaker != leaver && listener != leaver);
        self.teachers.remove(&leaver);
    }

    pub(crate) fn digest(&self, view: View) -> u64 {
        sum(self.conversations.iter().map(|(&(speaker, listener), conversation)| {
            mix([people(view, [speaker, listener]), conversation.last_request().map_or(NONE, stable_hash)])
        }))
    }
}

/// Something that was said, and its reply.
pub(crate) fn occasion((speaker, listener): Pair, [said, reply]: [&str; 2], tags: Vec<String>) -> Occasion {
    let line = |speaker, listener, text: &str, tags| {
        let (speaker, listener) = (Some(speaker), Some(listener));
        Line::from(SpokenLine { id: "chat".to_owned(), speaker, listener, text: text.to_owned(), tags })
    };
    Occasion {
        lines: vec![line(speaker, listener, said, tags), line(listener, speaker, reply, Vec::new())],
        ..Occasion::new(Happening::Chat, Binding::of([speaker, listener]), Gist::handed(narration::ACCEPTED, [said]))
    }
}
