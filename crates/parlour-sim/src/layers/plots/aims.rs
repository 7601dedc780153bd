//! What a plot adds to someone's desire for an exchange, and whom it has them look for.

use std::sync::Arc;

use parlour_core::{Cause, CharacterId, Key, Value};
use parlour_model::{Number, plot_words};
use parlour_rules::{Binding, Evidence};

use super::{Plots, helpers, promises, worded};
use crate::decision::Move;
use crate::record::{Credit, Reason};
use crate::text::AIM;
use crate::text::plots::aim_in_words;
use crate::view::View;

/// Threads and confidants go by their places in their lists.
#[derive(Clone, Copy, Debug)]
pub(super) enum Purpose {
    Step(usize),
    Betrayal(usize, usize),
    Promise,
}

impl Purpose {
    fn thread(self) -> Option<usize> {
        match self {
            Self::Step(at) | Self::Betrayal(at, _) => Some(at),
            Self::Promise => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub weight: Number,
    pub(super) purpose: Purpose,
}

/// Someone who needs to be near another.
pub(crate) struct Search {
    pub pair: (CharacterId, CharacterId),
    /// With none, that is all.
    pub exchange: Option<usize>,
    pub aim: Aim,
}

impl Plots {
    #[inline]
    pub(crate) fn aim(&self, view: View, made: Move) -> Option<Aim> {
        match self.errands.get(&made) {
            // An effect may have put a stop to it since the last review.
            Some(&Purpose::Step(at))
                if self.threads[at].company.is_empty() && view.value(self.threads[at].status(view)) != Value::TRUE =>
            {
                None
            }
            Some(&purpose) => Some(self.aim_of(view, purpose)),
            None => promises::will(view, made).map(|weight| Aim { weight, purpose: Purpose::Promise }),
        }
    }

    fn aim_of(&self, view: View, purpose: Purpose) -> Aim {
        Aim { weight: purpose.thread().map_or(Number::ZERO, |at| self.threads[at].written(view).weight), purpose }
    }

    /// What the story that an aim is a part of is called, unless it is a promise.
    pub(super) fn title(&self, view: View, aim: Aim) -> Option<String> {
        let thread = &self.threads[aim.purpose.thread()?];
        thread.script(view).is_scheme().then(|| aim_in_words(view, thread.status(view), None))
    }

    pub(crate) fn reason(&self, view: View, aim: Aim, (actor, target): (CharacterId, CharacterId)) -> Reason {
        let state = |key| Vec::from_iter(Evidence::of(view.facts(), key));
        let (phrase, words, other, evidence) = match aim.purpose {
            Purpose::Promise => {
                let pledge = promises::pledges_for(view, actor)
                    .find(|(made, _)| made.target == target)
                    .map(|(_, pledge)| pledge);
                (
                    plot_words::HAD_PROMISED,
                    String::new(),
                    pledge.map_or(target, |pledge| pledge.to),
                    Vec::from_iter(pledge.and_then(|pledge| promises::evidence_of(view, pledge))),
                )
            }
            Purpose::Betrayal(at, who) => {
                let thread = &self.threads[at];
                let grounds = helpers::would_betray(view, thread, &thread.confidants[who]).map(|(_, grounds)| grounds);
                (plot_words::TURNED_COAT, String::new(), thread.binding[0], grounds.unwrap_or_default())
            }
            Purpose::Step(at) if self.threads[at].script(view).is_scheme() => {
                let status = self.threads[at].status(view);
                let phrase = if actor == status.first { plot_words::WAS_OUT_TO } else { plot_words::WAS_HELPING };
                let cause = Cause::Event(self.threads[at].events[0]);
                (
                    phrase,
                    aim_in_words(view, status, None),
                    status.first,
                    state(status).into_iter().map(|fact| Evidence { cause, ..fact }).collect(),
                )
            }
            Purpose::Step(at) => {
                let (kind, cause) = (self.threads[at].script(view).kind, Cause::Event(self.threads[at].events[0]));
                let came = Evidence { key: Key::personal(kind, actor), value: Value::TRUE, cause };
                (plot_words::HAD_THE_FLOOR, view.program.lexicon.kind_name(kind).to_owned(), actor, vec![came])
            }
        };
        let people = Binding::of([actor].into_iter().chain((other != actor).then_some(other)));
        let reason = worded(view, (phrase, &[&words]), people, aim.weight, evidence);
        let span = aim.purpose.thread().map_or(reason.rule.span, |at| self.threads[at].script(view).credit.span);
        Reason { rule: Arc::new(Credit { id: AIM.to_owned(), span, ..Credit::clone(&reason.rule) }), ..reason }
    }

    /// Everyone whom a scheme or a promise has looking for someone.
    pub(crate) fn searches(&self, view: View) -> Vec<Search> {
        let mut searches = Vec::new();
        let mut add = |pair, exchange, aim| searches.push(Search { pair, exchange, aim });
        for (at, thread) in self.threads.iter().enumerate().filter(|(_, thread)| thread.company.is_empty()) {
            if let Some(errand) = thread.errand.filter(|errand| errand.exchange.is_none()) {
                add((errand.actor, errand.target), None, self.aim_of(view, Purpose::Step(at)));
            }
            for (made, purpose) in thread.errands(view, at) {
                add(made.pair(), Some(made.exchange), self.aim_of(view, purpose));
            }
        }
        for by in promises::promisers(view) {
            for (made, _) in promises::pledges_for(view, by) {
                if let Some(aim) = self.aim(view, made).filter(|aim| aim.weight > Number::ZERO) {
                    add(made.pair(), Some(made.exchange), aim);
                }
            }
        }
        searches
    }
}
