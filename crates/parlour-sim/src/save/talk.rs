//! Conversations, and what has been taught, in a save.

use serde::{Deserialize, Serialize};

use super::clock::Conversion;
use super::restore::{Checked, Restorer};
use super::v1::{Conversation, Frozen, Route, Shown};
use crate::layers::chat::Chat;
use crate::layers::life::Lessons;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedTalk {
    conversations: Vec<(u32, u32, Conversation)>,
    teachers: Vec<u32>,
    demonstrations: Vec<(u32, Vec<Route>)>,
    routes: Vec<Route>,
    corrections: Vec<String>,
}

impl SavedTalk {
    pub fn convert(&mut self, conversion: &Conversion) {
        let shown = self.demonstrations.iter_mut().flat_map(|(_, routes)| routes);
        for step in shown.chain(&mut self.routes).flat_map(|route| &mut route.steps) {
            if let Shown::Wait(steps) = step {
                conversion.length(steps);
            }
        }
    }

    pub fn of(chat: &Chat, lessons: &Lessons) -> Self {
        let conversations = chat.conversations().iter();
        Self {
            conversations: conversations
                .map(|((speaker, listener), talk)| (speaker.0, listener.0, Frozen::freeze(talk)))
                .collect(),
            teachers: chat.teachers().iter().map(|person| person.0).collect(),
            demonstrations: lessons
                .demonstrations
                .iter()
                .map(|(teacher, open)| (teacher.0, Frozen::freeze(open)))
                .collect(),
            routes: Frozen::freeze(&lessons.routes),
            corrections: chat.corrections().to_vec(),
        }
    }
}

impl Restorer<'_> {
    pub fn talk(&self) -> Checked<(Chat, Lessons)> {
        let SavedTalk { conversations, teachers, demonstrations, routes, corrections } = &self.snapshot.talk;
        let (mut chat, mut lessons) = (Chat::default(), Lessons { routes: routes.thaw(), ..Lessons::default() });
        for (speaker, listener, conversation) in conversations {
            chat.keep_conversation((self.person(*speaker)?, self.person(*listener)?), conversation.thaw());
        }
        for &teacher in teachers {
            chat.authorise(self.person(teacher)?, true);
        }
        for category in corrections {
            chat.correct(category.clone());
        }
        for (teacher, open) in demonstrations {
            lessons.demonstrations.insert(self.person(*teacher)?, open.thaw());
        }
        Ok((chat, lessons))
    }
}
