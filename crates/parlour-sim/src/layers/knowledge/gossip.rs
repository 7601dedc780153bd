//! What someone has to bring up with another.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Step};
use parlour_mind::beliefs::{Belief, Flaw, Held, Way, may_hear, worth};
use parlour_model::{Business, Number, narration};
use parlour_rules::{Binding, Evidence};

use super::MOST_SHARED;
use super::claims::{beliefs, current_rules, discredits, held_where, minor, version_of};
use super::confront::confront;
use super::disguise::{guise_that_fools, is_superseded};
use super::drift::drifted;
use super::memory::note_shared;
use super::tell::{Disclosed, tell};
use super::truth::{is_true, is_true_in_the_main};
use crate::commit::Commit;
use crate::decision::{Candidates, Move, Plan, Rank, best_filling, fillings, searched_terms};
use crate::layers::lives;
use crate::program::CANDIDATE;
use crate::record::{Credit, Reason};
use crate::text::claims::claim_in_words;
use crate::text::{TOPIC, stock_clause};
use crate::view::View;

/// What fresh, certain news of the greatest worth adds to a desire.
pub(super) const WEIGHT: f64 = 10.0;
/// Anything worth less is not worth mentioning.
const LEAST_WORTH: f64 = 0.05;
/// After so many half-lives, the greatest news is worth less than that to anyone.
const STALE: Step = 5;
const _: () = assert!(CONCERN / ((1 << STALE) as f64) < LEAST_WORTH);
/// News is worth this much more to the one to whom it was done.
const CONCERN: f64 = 1.5;
/// The share of their liking for someone that makes that person's misdeed a matter for a friend.
const DISAPPOINTMENT: f64 = 0.5;

/// An old death is worth this share of what it was as news.
const OLD_DEATH: f64 = 0.2;

/// News that is more than an hour old is told so often in an hour, at most.
const STALE_TELLINGS: u8 = 2;

/// The belief that an exchange would be about.
#[derive(Clone, Copy)]
pub(crate) struct Topic<'a> {
    pub belief: &'a Belief,
    pub weight: Number,
}

/// What a piece of news is, between one teller and one hearer.
pub(super) enum Bearing {
    /// With how much more than usual it is worth.
    News(f64),
    /// They were there.
    Known,
    /// It is too private, or a display rule hides it.
    Withheld(Vec<Evidence>),
}

/// Whether it is something that its holder believes to hold of someone else, and is their best account of it.
#[inline]
pub(super) fn is_news(view: View, holder: CharacterId, belief: &Belief) -> bool {
    belief.is_affirmed()
        && !view.program.vocabulary.is_about(holder, belief.about)
        && (belief.about.first.is_person() || !is_superseded(view, holder, belief))
        && !is_own_doing(view, holder, belief)
}

/// Whether it is a death that its holder brought about. Nobody goes round with the news of that, until it has been found out.
#[inline]
pub(super) fn is_own_doing(view: View, me: CharacterId, death: &Belief) -> bool {
    let killed = |deed: &Belief| {
        (deed.about.first, deed.about.second, deed.since) == (me, death.about.first, death.since)
            && discredits(view, deed)
    };
    view.program.fates.is_death(death.about) && death.way != Way::Inferred && beliefs(view, me).any(killed)
}

/// The best that the actor has, if the exchange passes on news or confronts.
#[inline]
pub(crate) fn topic(view: View<'_>, made: Move) -> Option<Topic<'_>> {
    let business = view.program.exchanges[made.exchange].business.filter(|_| view.has_beliefs())?;
    best_topic(view, business, made)
}

fn best_topic(view: View<'_>, business: Business, made: Move) -> Option<Topic<'_>> {
    let (vocabulary, (me, other), mut candidates) = (&view.program.vocabulary, made.pair(), Candidates::new());
    // Nobody takes a stranger in a hood into their confidence, or taxes them with what a neighbour did.
    if guise_that_fools(view, me, other).or_else(|| guise_that_fools(view, other, me)).is_some() {
        return None;
    }
    if business == Business::Memories {
        return best_memory(view, made);
    }
    let (stalest, is_charge) = (view.now() - STALE * minor(view), business == Business::Confrontation);
    let could_come_up = |Held { belief, shared, .. }: &Held| {
        belief.since > stalest
            && vocabulary.is_about(other, belief.about) == is_charge
            && belief.is_affirmed()
            && !vocabulary.is_about(me, belief.about)
            && vocabulary.secret(belief.about.kind).is_some()
            && shared.len() < MOST_SHARED
            && !shared.contains(&other)
    };
    for held in held_where(view, me, could_come_up) {
        let (belief, Some(secret)) = (&held.belief, vocabulary.secret(held.belief.about.kind)) else { continue };
        let unscaled = worth(secret.news, held, view.now(), minor(view));
        if CONCERN * unscaled < LEAST_WORTH || (!is_charge && is_worn_out(view, held)) || !is_news(view, me, belief) {
            continue;
        }
        let bearing = match is_charge {
            false if let Bearing::News(bearing) = bearing_on_hearer(view, belief, me, other) => bearing,
            true if discredits(view, belief) && reason_to_hide(view, me, belief, other).is_none() => {
                stake(view, belief, me, other)
            }
            _ => continue,
        };
        let worth = bearing * unscaled;
        let topic = Topic { belief, weight: Number::rounded(WEIGHT * worth) };
        if worth >= LEAST_WORTH
            && let Some(leaning) = leaning_to(view, made, belief)
        {
            candidates.offer(Rank::of(topic.weight + leaning, 0), topic);
        }
    }
    candidates.best().map(|(_, topic)| topic)
}

/// Of what someone remembers for life from years ago, the best that matters to the other and that they have not heard. It never goes stale.
fn best_memory(view: View<'_>, made: Move) -> Option<Topic<'_>> {
    let (vocabulary, (me, other), mut best) = (&view.program.vocabulary, made.pair(), None::<(Number, Topic)>);
    for Held { belief, shared, .. } in
        held_where(view, me, |held| held.is_lifelong && lives::is_long_ago(view, held.belief.since))
    {
        let Some(secret) = vocabulary.secret(belief.about.kind).filter(|_| !shared.contains(&other)) else { continue };
        if !lives::still_matters(view, other, belief.about) {
            continue;
        }
        let bearing = if view.program.fates.is_death(belief.about) {
            OLD_DEATH
        } else if belief.about.second == me {
            CONCERN
        } else {
            1.0
        };
        let weight = Number::rounded(WEIGHT * bearing * secret.news.to_f64() * belief.confidence.to_f64());
        if (best.is_none_or(|(most, _)| weight > most) || view.program.exchanges[made.exchange].reads_news)
            && is_news(view, me, belief)
            && !vocabulary.is_about(other, belief.about)
            && version_of(view, other, belief).is_none()
            && matches!(bearing_on_hearer(view, belief, me, other), Bearing::News(_))
            && let Some(rank) = leaning_to(view, made, belief).map(|leaning| weight + leaning)
            && best.is_none_or(|(most, _)| rank > most)
        {
            best = Some((rank, Topic { belief, weight }));
        }
    }
    best.map(|(_, topic)| topic)
}

/// What an exchange's own rules make of one piece of news. `None` if its conditions rule that out.
fn leaning_to(view: View, made: Move, news: &Belief) -> Option<Number> {
    let exchange = &view.program.exchanges[made.exchange];
    if !exchange.reads_news {
        return Some(Number::ZERO);
    }
    let outlook = view.outlook(made.actor).with_news(&news.about, &news.particulars);
    let reader = view.reader(&outlook);
    let terms = |weight: &mut Number, binding: &Binding| {
        searched_terms(weight, view, &reader, &exchange.root.leanings, binding)
    };
    best_filling(view, &fillings(&reader, &exchange.root.pattern, [made.binding().into()], terms))
        .map(|best| best.weight)
}

/// Whether it is stale, and they have been going on about it.
fn is_worn_out(view: View, held: &Held) -> bool {
    current_rules(view).is_some_and(|rules| {
        view.now() - held.belief.since > rules.hour && held.told_within(rules.hour, view.now()) >= STALE_TELLINGS
    })
}

/// The display rule by which someone keeps a piece of news from another.
pub(super) fn reason_to_hide(view: View, me: CharacterId, news: &Belief, hearer: CharacterId) -> Option<Reason> {
    let mut people = Binding::of([me]);
    people[CANDIDATE] = hearer;
    let mut silences = view.program.mind.silences.iter();
    silences.find_map(|silence| {
        let outlook = view.outlook(me).with_news(&news.about, &news.particulars);
        let is_from_hearer = silence.company.is_none_or(|company| people.person(company) == hearer);
        is_from_hearer.then(|| view.passes_in(outlook, &silence.guard, &people))?
    })
}

pub(super) fn bearing_on_hearer(view: View, belief: &Belief, teller: CharacterId, hearer: CharacterId) -> Bearing {
    let (about, is_unnoticed) = (belief.about, view.program.vocabulary.is_unnoticed(belief.about.kind));
    let deed = belief.deed.filter(|_| view.is_label(about) && !is_unnoticed).and_then(|id| view.event(id));
    // A witness counts everyone who was there as knowing, so its victim can only have slept through it.
    let was_missed = belief.way == Way::Saw && about.second == hearer && view.program.town.is_some();
    // Nobody needs telling what was done to their face, unless that was by someone whom they did not know.
    let was_to_their_face = !was_missed
        && deed.is_some_and(|deed| {
            let circumstances = deed.detail.circumstances();
            [deed.actor, deed.target].contains(&Some(hearer))
                && (circumstances.masks.is_empty()
                    || (about.second == hearer && about.first.is_entity())
                    || about.first == hearer)
        });
    if was_to_their_face {
        return Bearing::Known;
    }
    let familiarity = view.program.vocabulary.relations.map(|[_, _, kind, _]| view.number(kind, teller, hearer));
    let (liking, for_subject) = (view.liking(teller, hearer), view.liking(teller, about.first));
    // Nobody spreads a secret that they had a part in.
    let had_a_part = about.second == teller && view.is_label(about) && belief.confidentiality > Number::ZERO;
    if had_a_part || !may_hear(belief.confidentiality, liking, familiarity.unwrap_or_default(), for_subject) {
        return Bearing::Withheld(Vec::new());
    }
    match reason_to_hide(view, teller, belief, hearer) {
        Some(reason) => Bearing::Withheld(reason.evidence),
        None => Bearing::News(if about.second == hearer { CONCERN } else { 1.0 }),
    }
}

/// How far a misdeed is someone's business.
fn stake(view: View, &Belief { about, .. }: &Belief, me: CharacterId, accused: CharacterId) -> f64 {
    let liking = |other: CharacterId| if other.is_named() { view.liking(me, other).to_f64() } else { 0.0 };
    match about.second {
        victim if victim == me => CONCERN,
        _ if view.program.vocabulary.is_mutual(about) => liking(accused),
        victim => liking(victim).max(DISAPPOINTMENT * liking(accused)),
    }
}

/// Nobody owns up to what they did not do.
pub(crate) fn is_wronged(view: View, made: Move) -> bool {
    view.program.exchanges[made.exchange].business == Some(Business::Confrontation)
        && topic(view, made)
            .is_some_and(|topic| !is_true(view, topic.belief) && !is_true_in_the_main(view, topic.belief))
}

impl Topic<'_> {
    pub fn reason(&self, view: View, made: Move) -> Reason {
        let (belief, span) = (self.belief, view.program.exchanges[made.exchange].root.pattern.span);
        let phrase = if belief.way == Way::Told { narration::HAS_NEWS } else { narration::HAS_CHARGE };
        let name = stock_clause(view, phrase, made.binding(), &[&claim_in_words(view, belief, None)], None);
        let credit = Credit { id: TOPIC.to_owned(), name, span, ..Credit::default() };
        let evidence = vec![Evidence { key: belief.about, value: belief.value, cause: belief.entry().cause }];
        Reason { rule: Arc::new(credit), binding: made.binding(), matches: 1, weight: self.weight, evidence }
    }
}

/// What comes of the topic of an exchange that has just been played.
pub(crate) fn bring_up(commit: &mut Commit, plan: &Plan, belief: Belief, scene: EventId) {
    let (actor, target) = plan.made.pair();
    if commit.program.exchanges[plan.made.exchange].business == Some(Business::Confrontation) {
        return confront(commit, (actor, target), belief, plan.accepted, Some(scene));
    } else if !plan.accepted {
        return note_shared(commit, actor, &belief, target, false);
    }
    let muddled = drifted(commit.view(), &belief, actor, target);
    if muddled.is_some() {
        note_shared(commit, actor, &belief, target, true);
    }
    let told = Disclosed::new(Some(actor), target, muddled.unwrap_or(belief));
    tell(commit, Disclosed { flaw: muddled.map(|_| Flaw::Muddle), ..told }, Some(scene));
}
