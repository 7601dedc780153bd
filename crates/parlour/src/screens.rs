//! What a game's screens need: what a score is made of, a bark, and only the events that it wants.

use parlour_core::{Key, Viewpoint};
use parlour_model::Number;
use parlour_sim::Deed;
use parlour_sim::text::screens::deed_in_words;
use serde::{Deserialize, Serialize};

use crate::{Command, Error, EventKind, Line, World};

/// What one character thinks of another, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Regard {
    /// The score as it stands.
    pub value: f64,
    /// They add up to it. The deeds come first, and of those the greatest.
    pub shares: Vec<Share>,
}

/// One line of a tooltip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Share {
    /// How far it has moved the score, in all.
    pub amount: f64,
    /// As they would put it, such as `Tom rescued me`.
    pub text: String,
    /// The id of the label, the exchange or the trigger, if it goes back to one.
    pub name: Option<String>,
    /// How often it has moved the score or, for a group, how many members it has moved.
    pub times: u32,
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rounded = (self.amount * 100.0).round() / 100.0;
        write!(f, "{:+} {}", if rounded == 0.0 { self.amount } else { rounded }, self.text)
    }
}

impl World {
    /// What a score between two people is made of: `liking`, unless another `kind` is named. It stays right after
    /// the events are forgotten. From a group, it is what a [`World::standing`] is made of.
    pub fn regard(&self, from: &str, to: &str, kind: Option<&str>) -> Result<Regard, Error> {
        let (view, name) = (self.view(), kind.unwrap_or("liking"));
        let score = Key { kind: self.find_kind(name)?, first: self.find_party(from)?, second: self.find_party(to)? };
        if !score.first.is_person() {
            self.standing(to, from)?;
            if name != "liking" {
                return Err(Error::Request(format!("a group has a liking for someone, but no `{name}`")));
            }
        }
        let untallied = || {
            Error::Request(format!("`{name}` is neither liking nor one of the world's own scores between two people"))
        };
        let (mut listed, value) = match score.first.is_person() {
            true => (view.shares_of(score).ok_or_else(untallied)?.to_vec(), view.facts().value(score).0),
            false => parlour_sim::groups::shares(view, score.first, score.second),
        };
        listed.sort_by_key(|share| (share.deed == Deed::Other, -share.amount.abs()));
        let before = listed.iter().fold(value, |rest, share| rest - share.amount);
        let parts = listed.iter().map(|share| (Some(share), share.amount, share.times)).chain([(None, before, 1)]);
        let describe = |(share, amount, times): (Option<&parlour_sim::Share>, Number, u32)| Share {
            amount: amount.to_f64(),
            text: deed_in_words(view, share, score.first),
            name: match share.map(|share| share.deed) {
                Some(Deed::Fact(fact)) => Some(self.kind_text(fact.kind)),
                Some(Deed::Scene(scene, _)) => {
                    Some(view.program.scenes[scene as usize].credit.name.clone()).filter(|name| !name.is_empty())
                }
                _ => None,
            },
            times,
        };
        let shares =
            self.searching(|| Ok(parts.filter(|&(_, amount, _)| amount != Number::ZERO).map(describe).collect()))?;
        Ok(Regard { value: value.to_f64(), shares })
    }

    /// The line that someone would say now, to a listener or to anyone at hand. It takes no step and changes nothing.
    ///
    /// It opens the exchange that suits them best of those that are `only as a bark`, or else the one that they want most.
    pub fn bark(&self, character: &str, listener: Option<&str>) -> Result<Option<Line>, Error> {
        let (speaker, listener) =
            (self.find_character(character)?, listener.map(|id| self.find_character(id)).transpose()?);
        Ok(self.checked(self.simulation.decider().bark(speaker, listener))?.map(|line| self.line(line)))
    }

    /// From now on commands give back only these kinds of event, and no other is put into words. With `None` they give
    /// every kind. It changes no story, and [`World::events`] still has them all.
    pub fn subscribe(&mut self, kinds: Option<&[EventKind]>) -> Result<(), Error> {
        self.execute_quietly(Command::Subscribe { kinds: kinds.map(<[_]>::to_vec) })
    }

    pub(crate) fn subscribe_now(&mut self, kinds: Option<&[EventKind]>) {
        let unwanted = kinds.map_or(0, |kinds| !kinds.iter().fold(0, |bits, &kind| bits | 1 << kind as u8));
        self.simulation.set_unwanted_events(unwanted);
    }

    /// The remembered events from an id on that the game has subscribed to.
    pub(crate) fn wanted_events(&self, first: u64) -> impl Iterator<Item = &parlour_sim::Event> {
        self.remembered(first).filter(|event| self.is_wanted(event))
    }

    pub(crate) fn is_subscribed(&self) -> bool {
        self.view().unwanted_events() != 0 && !self.tells_all
    }

    pub(crate) fn is_wanted(&self, event: &parlour_sim::Event) -> bool {
        !self.is_subscribed() || self.view().unwanted_events() >> EventKind::of(event) as u8 & 1 == 0
    }
}
