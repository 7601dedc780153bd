//! Words for a game's screens, which belong to no event: what a score is made of, and a bark.

use parlour_core::{CharacterId, Stream};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::narration;
use parlour_rules::Binding;
use parlour_rules::text::{Telling, Writer};

use super::claims::claim_in_words;
use super::{clause, stock_clause};
use crate::decision::Plan;
use crate::record::SpokenLine;
use crate::shared::Deed;
use crate::view::View;

/// A deed as someone would put it, such as "Tom rescued me". With none, it is how they stood before any.
pub fn deed_in_words(view: View, deed: Option<Deed>, teller: CharacterId) -> String {
    let voices = Some((teller, None));
    let stock = |phrase| stock_clause(view, phrase, Binding::EMPTY, &[], voices);
    match deed {
        None => stock(narration::FROM_BEFORE),
        Some(Deed::Other) => stock(narration::OTHER_THINGS),
        Some(Deed::Discussion) => stock(narration::DISCUSSIONS),
        Some(Deed::Fact(fact)) => claim_in_words(view, &Belief::certain(fact, Way::Saw, 0, None), voices),
        Some(Deed::Scene(scene, people)) => {
            let (scene, people) = (&view.program.scenes[scene as usize], Binding::of(people));
            match scene.summary.as_ref().filter(|_| people.people().count() == scene.credit.roles.len()) {
                Some(summary) => clause(view, (summary, people, Stream::new(view.seed(), "deed")), voices),
                None if scene.credit.name.is_empty() => stock(narration::FROM_BEFORE),
                None => scene.credit.name.replace('_', " "),
            }
        }
    }
}

/// The line with which the actor would open an outcome, if it is they who speak first.
pub fn opening_line(view: View, plan: &Plan) -> Option<SpokenLine> {
    let (actor, scene) = (plan.made.actor, &view.program.scenes[view.program.outcomes[plan.outcome].scene]);
    let outlook = view.outlook(actor);
    let writer = Writer { lexicon: &view.program.lexicon, reader: &view.reader(&outlook), past: &view };
    let telling = Telling::new(plan.binding, view.own_stream("bark", actor), view.next_event());
    for line in &scene.lines {
        let [speaker, listener] = [line.speaker, line.listener].map(|term| term.map(|term| plan.binding.person(term)));
        let text =
            if speaker.is_some() { writer.line(&line.wording, &telling.spoken(speaker, listener)) } else { continue };
        if !text.is_empty() {
            return (speaker == Some(actor)).then(|| SpokenLine {
                id: line.id.clone(),
                speaker,
                listener,
                text,
                tags: line.tags.clone(),
            });
        }
    }
    None
}
