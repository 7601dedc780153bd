//! Words for a game's screens, which belong to no event: what a score is made of, and a bark.

use parlour_core::{CharacterId, Particulars, Stream};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{World, narration};
use parlour_rules::Binding;
use parlour_rules::text::{Dealer, Telling, Writer};

use super::claims::{claim_in_words, claim_wording};
use super::{clause, stock_clause};
use crate::decision::Plan;
use crate::layers::groups::members;
use crate::layers::knowledge::beliefs;
use crate::record::{Event, SpokenLine};
use crate::shared::{Audience, Deed, Share, dealing};
use crate::view::View;

/// A share's deed as someone would put it, such as "Tom rescued me". With none, it is how they stood before any.
pub fn deed_in_words(view: View, share: Option<&Share>, teller: CharacterId) -> String {
    let voices = teller.is_person().then_some((teller, None));
    let stock = |phrase| stock_clause(view, phrase, Binding::EMPTY, &[], voices);
    let Some(&Share { deed, choices, times, .. }) = share else { return stock(narration::FROM_BEFORE) };
    match deed {
        Deed::Other => stock(narration::OTHER_THINGS),
        Deed::Discussion => stock(narration::DISCUSSIONS),
        Deed::Fact(fact) => {
            // A share of one person's may sum up several deeds, with different particulars.
            let holders = members(view, teller).chain((teller.is_person() && times == 1).then_some(teller));
            let known =
                holders.filter_map(|holder| beliefs(view, holder).filter(|belief| belief.about == fact).last()).next();
            let particulars = known.map_or(Particulars::NONE, |belief| belief.particulars);
            let claim = Belief { particulars, ..Belief::certain(fact, Way::Saw, 0, None) };
            match claim_wording(view, &claim) {
                Some((wording, people, _)) => clause(view, (wording, people, choices), voices),
                None => claim_in_words(view, &claim, voices),
            }
        }
        Deed::Scene(scene, people) => {
            let (scene, people) = (&view.program.scenes[scene as usize], Binding::of(people));
            match scene.summary.as_ref().filter(|_| people.people().count() == scene.credit.roles.len()) {
                Some(summary) => clause(view, (summary, people, choices), voices),
                None if scene.credit.name.is_empty() => stock(narration::FROM_BEFORE),
                None => called(&view.program.model, &scene.credit.name),
            }
        }
    }
}

/// One of the engine's phrases that names nobody.
pub fn phrase_in_words(view: View, phrase: &'static str) -> String {
    stock_clause(view, phrase, Binding::EMPTY, &[], None)
}

/// Whether an event answers an earlier part of its scene.
pub fn is_reply(view: View, event: &Event) -> bool {
    view.program.outcomes.iter().any(|own| own.form.is_some() && Some(own.scene) == event.detail.scene)
}

/// Whether an event's author has asked for it to be left out of the story.
pub fn is_quiet(view: View, event: &Event) -> bool {
    let is_marked = |event: &Event| event.detail.scene.is_some_and(|scene| view.program.scenes[scene].is_quiet);
    // So is what someone finds out in such an event.
    let is_finding = event.actor.is_none() && matches!(event.detail.happening, crate::Happening::Told(..));
    is_marked(event) || (is_finding && event.causes.iter().filter_map(|&cause| view.event(cause)).any(is_marked))
}

/// What the author calls an exchange or an action. Any other scene's name is a title already.
fn called(model: &World, name: &str) -> String {
    let exchanges = model.exchanges.iter().map(|exchange| (&exchange.name, &exchange.called));
    let mut all = exchanges.chain(model.life.actions.iter().map(|action| (&action.name, &action.called)));
    all.find(|(own, _)| own.text == name).and_then(|(_, called)| called.as_plain()).unwrap_or(name).to_owned()
}

/// The random choices with which an event's deed was worded.
pub(crate) fn choices_of_deed(view: View, event: &Event) -> Stream {
    let retold = event.detail.happening.belief().and_then(|belief| claim_wording(view, belief));
    retold.map_or(event.detail.choices, |(.., choices)| choices)
}

/// The line with which the actor would open an outcome, if it is they who speak first.
pub fn opening_line(view: View, plan: &Plan) -> Option<SpokenLine> {
    first_line(view, (plan.outcome, plan.binding), plan.made.actor, view.own_stream("bark", plan.made.actor), None)
}

/// The same, in the very words that it would have as the next event.
pub fn coming_line(view: View, outcome: (usize, Binding), actor: CharacterId) -> Option<SpokenLine> {
    let scene = &view.program.scenes[view.program.outcomes[outcome.0].scene];
    let audience = Audience::of(view, outcome.1.people());
    let choices = super::next_choices(view, audience.map(|audience| audience.deck_of_scene(&scene.credit.id)));
    dealing(view, audience, scene.summary.as_ref(), |dealer| first_line(view, outcome, actor, choices, dealer)).0
}

fn first_line<'d>(
    view: View,
    (outcome, binding): (usize, Binding),
    actor: CharacterId,
    choices: Stream,
    dealer: Option<&'d Dealer<'d>>,
) -> Option<SpokenLine> {
    let scene = &view.program.scenes[view.program.outcomes[outcome].scene];
    let outlook = view.outlook(actor);
    let writer = Writer { lexicon: &view.program.lexicon, reader: &view.reader(&outlook), past: &view };
    let telling = Telling::new(binding, choices, view.next_event());
    for line in &scene.lines {
        let [speaker, listener] = [line.speaker, line.listener].map(|term| term.map(|term| binding.person(term)));
        let telling = telling.dealt_by(dealer.filter(|_| !line.can_wait));
        // A narrator's line is not shown, but it draws on the decks all the same.
        let text = writer.line(&line.wording, &telling.spoken(speaker, listener));
        if speaker.is_some() && !text.is_empty() {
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

/// A scene's summary and lines as they would read with these in its roles, each with its id and its speaker.
pub fn read_through(
    view: View<'_>,
    scene: usize,
    roles: Binding,
    take: u64,
) -> Vec<(&str, Option<CharacterId>, String)> {
    let scene = &view.program.scenes[scene];
    let writer = Writer { lexicon: &view.program.lexicon, reader: &view.reader(view.facts()), past: &view };
    let telling = Telling::new(roles, view.stream("read-through").with(take), view.next_event());
    let mut read = Vec::new();
    if let Some((id, summary)) = scene.credit.summary.as_deref().zip(scene.summary.as_ref()) {
        read.push((id, None, writer.sentence(writer.line(summary, &telling), &telling)));
    }
    for line in &scene.lines {
        let [speaker, listener] = [line.speaker, line.listener].map(|term| term.map(|term| roles.person(term)));
        read.push((&line.id, speaker, writer.line(&line.wording, &telling.spoken(speaker, listener))));
    }
    read
}

/// An event in a sentence, for someone who may not know all that its own sentence says. `None` if they made nothing of it.
pub fn text_as_seen(view: View, me: CharacterId, event: &Event) -> Option<String> {
    let sentence = |clause| Some(super::sentence(view, event, clause));
    if let crate::Happening::Exposure(Some(claim)) = &event.detail.happening {
        // Its own sentence says whether they were right.
        let words = super::claims::claim_after(view, claim, &[me]);
        return sentence(stock_clause(view, narration::FOUND_OUT, Binding::of([me]), &[&words], None));
    } else if event.detail.circumstances().fools(me) {
        let mut seen = crate::layers::knowledge::beliefs(view, me).filter(|belief| belief.event == Some(event.id));
        let with_the_guise = || {
            let (summary, people, choices) = super::own_summary(view, event)?;
            Some(super::clause(
                view,
                (summary, event.detail.circumstances().binding_seen_by(Some(me), people), choices),
                None,
            ))
        };
        let is_to_their_face = event.target == Some(me) && event.detail.labels.is_empty();
        let believed = seen.find_map(|belief| super::claims::fact_in_its_own_words(view, belief, None));
        return sentence(believed.or_else(|| with_the_guise().filter(|_| is_to_their_face))?);
    }
    Some(super::text_of(view, event).into_owned())
}

/// A claim as a sentence of its own.
pub fn claim_as_sentence(view: View, claim: &parlour_mind::beliefs::Belief) -> String {
    let clause = super::claims::claim_in_words(view, claim, None);
    super::draft(view, Binding::EMPTY, |writer, telling| writer.sentence(clause, telling))
}
