//! What someone would say now, if a game asked.

use parlour_core::CharacterId;
use parlour_model::{Number, Problem};

use super::{Candidates, Decider, Move, Rank};
use crate::record::SpokenLine;
use crate::text::screens::opening_line;

impl Decider<'_> {
    /// The first line of the bark that suits them best, or else of the exchange that they want most. It is said to the
    /// listener or to themselves. With no listener, it may be said to anyone at hand.
    pub fn bark(self, speaker: CharacterId, listener: Option<CharacterId>) -> Result<Option<SpokenLine>, Problem> {
        let (view, program) = (self.view, self.view.program);
        let mut targets = listener.map_or_else(|| self.company(speaker), |listener| vec![listener]);
        if !targets.contains(&speaker) {
            targets.push(speaker);
        }
        view.read(|reader| {
            let (ties, mut candidates) = (view.own_stream("bark", speaker), Candidates::new());
            for made in self.moves_with_barks(speaker, targets).filter(|made| !program.exchanges[made.exchange].is_step)
            {
                let (exchange, wish) = (&program.exchanges[made.exchange], self.wish(reader, made));
                if wish > Number::ZERO || (exchange.is_bark && wish == Number::ZERO) {
                    let draw = view.mix_people(ties.with(exchange.root.fingerprint), [made.target]).draw();
                    candidates.offer(Rank { priority: exchange.is_bark.into(), score: wish, draw }, made);
                }
            }
            let line = |made: Move| opening_line(view, &self.best_plan(reader, made)?);
            candidates
                .best_first()
                .map(|(_, made)| made)
                .filter(|&made| self.norm_against(made).is_none())
                .find_map(line)
        })
    }
}
