//! Conversations, and what has been taught, in a save.

use parlour_talk::Conversation;
use serde::{Deserialize, Serialize};

use super::clock::Conversion;
use super::restore::{Checked, Restorer};
use crate::life::{Route, Shown};
use crate::{Simulation, Talk};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
                .map(|((speaker, listener), own)| (speaker.0, listener.0, own))
                .collect(),
            teachers: teachers.into_iter().map(|person| person.0).collect(),
            demonstrations: demonstrations.into_iter().map(|(teacher, open)| (teacher.0, open)).collect(),
            routes,
            corrections,
        }
    }
}

impl Restorer<'_> {
    pub(super) fn talk(&self, game: &mut Simulation) -> Checked<()> {
        let SavedTalk { conversations, teachers, demonstrations, routes, corrections } = self.snapshot.talk.clone();
        let conversation = |(speaker, listener, own)| Ok(((self.person(speaker)?, self.person(listener)?), own));
        game.talk = Talk {
            conversations: conversations.into_iter().map(conversation).collect::<Checked<_>>()?,
            teachers: teachers.into_iter().map(|person| self.person(person)).collect::<Checked<_>>()?,
            demonstrations: demonstrations
                .into_iter()
                .map(|(teacher, open)| Ok((self.person(teacher)?, open)))
                .collect::<Checked<_>>()?,
            routes,
            corrections,
        };
        Ok(())
    }
}
