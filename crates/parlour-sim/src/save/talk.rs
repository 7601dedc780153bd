//! Conversations, and what has been taught, in a save.

use serde::{Deserialize, Serialize};

use super::clock::Conversion;
use super::restore::{Checked, Restorer};
use super::v1::{Conversation, Frozen, Route, Shown};
use crate::{Simulation, Talk};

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
}

impl Simulation {
    pub(super) fn saved_talk(&self) -> SavedTalk {
        let Talk { conversations, teachers, demonstrations, routes, corrections } = self.talk.clone();
        SavedTalk {
            conversations: conversations
                .into_iter()
                .map(|((speaker, listener), conversation)| (speaker.0, listener.0, Frozen::freeze(&conversation)))
                .collect(),
            teachers: teachers.into_iter().map(|person| person.0).collect(),
            demonstrations: demonstrations
                .into_iter()
                .map(|(teacher, open)| (teacher.0, Frozen::freeze(&open)))
                .collect(),
            routes: Frozen::freeze(&routes),
            corrections,
        }
    }
}

impl Restorer<'_> {
    pub(super) fn talk(&self, game: &mut Simulation) -> Checked<()> {
        let SavedTalk { conversations, teachers, demonstrations, routes, corrections } = self.snapshot.talk.clone();
        let conversation = |(speaker, listener, saved): (_, _, Conversation)| {
            Ok(((self.person(speaker)?, self.person(listener)?), saved.thaw()))
        };
        game.talk = Talk {
            conversations: conversations.into_iter().map(conversation).collect::<Checked<_>>()?,
            teachers: teachers.into_iter().map(|person| self.person(person)).collect::<Checked<_>>()?,
            demonstrations: demonstrations
                .into_iter()
                .map(|(teacher, open)| Ok((self.person(teacher)?, open.thaw())))
                .collect::<Checked<_>>()?,
            routes: routes.thaw(),
            corrections,
        };
        Ok(())
    }
}
