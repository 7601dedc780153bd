//! The questions that players have yet to answer, and which players are asked for a plain yes or no.

use std::collections::BTreeSet;

use parlour_core::{CharacterId, EventId, Step};
use parlour_model::stable_hash;
use parlour_rules::Binding;

use crate::decision::Move;
use crate::digest::{mix, people, sum};
use crate::view::View;

/// Seconds of play for which a player is waited for in real time, unless the author says otherwise.
const PATIENCE: f64 = 30.0;

/// A scene that waits for a player.
#[derive(Clone, Copy, Debug)]
pub struct Prompt {
    pub asked: CharacterId,
    /// Who waits. It is the same person in something done alone.
    pub asker: CharacterId,
    pub matter: Matter,
    /// The step that begins by taking their silence for an answer.
    pub until: Step,
}

#[derive(Clone, Copy, Debug)]
pub enum Matter {
    /// Whether they accept an exchange, of which nothing has been played yet.
    Consent { exchange: usize, is_chosen: bool },
    /// Which of an outcome's replies they give.
    Reply { outcome: usize, binding: Binding, event: EventId },
}

#[derive(Clone, Debug, Default)]
pub struct Prompts {
    pub(crate) answering: BTreeSet<CharacterId>,
    /// One for each player at most, the earliest first.
    pub(crate) open: Vec<Prompt>,
}

impl Prompt {
    pub(crate) fn new(
        view: View,
        (asked, asker): (CharacterId, CharacterId),
        matter: Matter,
        patience: Option<u32>,
    ) -> Self {
        let usual = view.program.model.settings.clock.map_or(0, |clock| clock.seconds(PATIENCE));
        Self { asked, asker, matter, until: view.now() + Step::from(patience.unwrap_or(usual)) }
    }

    pub fn made(&self, exchange: usize) -> Move {
        Move { exchange, actor: self.asker, target: self.asked }
    }
}

impl Prompts {
    pub fn open(&self) -> &[Prompt] {
        &self.open
    }

    /// Whether someone is waiting for an answer, or is to give one.
    #[inline]
    pub(crate) fn involves(&self, person: CharacterId) -> bool {
        self.open.iter().any(|prompt| prompt.asked == person || prompt.asker == person)
    }

    /// Whether someone stands waiting for another's answer.
    #[inline]
    pub(crate) fn holds(&self, person: CharacterId) -> bool {
        self.open.iter().any(|prompt| prompt.asker == person && prompt.asked != person)
    }

    pub(crate) fn take(&mut self, asked: CharacterId) -> Option<Prompt> {
        self.open.iter().position(|prompt| prompt.asked == asked).map(|at| self.open.remove(at))
    }

    pub(crate) fn depart(&mut self, leaver: CharacterId) {
        self.answering.remove(&leaver);
        self.open.retain(|prompt| prompt.asked != leaver && prompt.asker != leaver);
    }

    /// It is 0 in a game that asks nobody.
    pub(crate) fn hash(&self, view: View) -> u64 {
        let open = self.open.iter().map(|prompt| {
            let matter = match prompt.matter {
                Matter::Consent { exchange, .. } => view.program.exchange_name(exchange),
                Matter::Reply { outcome, .. } => &view.program.outcomes[outcome].id,
            };
            mix([people(view, [prompt.asked, prompt.asker]), stable_hash(matter), prompt.until as u64])
        });
        sum(open.chain(self.answering.iter().map(|&person| people(view, [person]))))
    }
}
