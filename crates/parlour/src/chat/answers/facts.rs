//! Answers about a deed or a state: who, whom, what, where, when, why, whether, and how they know.

use parlour_core::{CharacterId, EventId, Key, Step, Viewpoint};
use parlour_mind::beliefs::{Belief, Way};
use parlour_sim::knowledge::{self, Candour, Inquiry, Speech};
use parlour_sim::text::Account;

use super::{Answer, MOST_NAMED, MOST_TOLD};
use crate::chat::knower::{Knower, Sifted};
use crate::chat::meaning::Meaning;
use crate::{Act, Remark};

/// In a world with no clock, what is at most so many turns ago was just now, or not long ago.
const JUST_NOW: Step = 3;
const LATELY: Step = 30;
/// From this confidence on, they do not hedge about hearsay.
const SURE: f64 = 0.7;

impl Knower<'_> {
    fn is_label(&self, claim: &Belief) -> bool {
        self.view.program.vocabulary.kind(claim.about.kind).is_label()
    }

    pub(super) fn fact(&self, meaning: &Meaning) -> Answer {
        let inquiry = self.inquiry(meaning);
        let Sifted { mut free, kept } = self.sift(&inquiry);
        // It takes two to quarrel, whichever of them the record has first.
        let is_shared =
            |sense: &&str| meaning.kinds().iter().any(|kind| self.subjects.kinds_meaning(sense).contains(kind));
        if free.is_empty() && meaning.who.is_some() && ["PEACE", "QUARREL", "KISS"].iter().any(is_shared) {
            free = self.sift(&Inquiry { first: inquiry.second, second: inquiry.first, ..inquiry.clone() }).free;
        }
        if meaning.matter.is_none() {
            // Of all that one event bears, its deed is what is meant.
            free.sort_by_key(|claim| !self.is_label(claim));
            free.truncate(1);
        }
        let believed = free.iter().filter(|claim| claim.is_believed()).count();
        free.truncate(match free.first() {
            Some(first) if self.is_label(first) => believed.clamp(1, MOST_TOLD),
            _ => believed.clamp(1, MOST_NAMED),
        });
        match (&free[..], kept) {
            // The guilty pass on a tale that they doubt, as anyone would.
            (_, Some(kept)) if believed == 0 && (free.is_empty() || !matches!(kept.1, Candour::Guilty)) => {
                self.kept_fact(meaning, &inquiry, kept)
            }
            ([], _) if meaning.matter.is_none() => self.bare_event(meaning),
            ([], _) => self.no_fact(meaning, &inquiry),
            ([first, ..], _) => match meaning.act {
                Act::AskWhether if believed > 0 && meaning.matter.is_some() => {
                    self.telling(&free).after(self.says("yes", &[], &[]))
                }
                Act::AskWho if !first.about.first.is_known() => self.telling(&free[..1]).then(self.phrase("not_who")),
                Act::AskWho | Act::AskWhom => self.naming_first(meaning, &free),
                Act::AskWhere | Act::AskWhen | Act::AskWhy | Act::AskSource | Act::AskWitnesses => {
                    self.detail(meaning, first)
                }
                _ => self.telling(&free),
            },
        }
    }

    /// A retelling may say "my son", where the question was for a name.
    fn naming_first(&self, meaning: &Meaning, claims: &[Belief]) -> Answer {
        let (answer, about) = (self.telling(claims), claims[0].about);
        let one = if meaning.act == Act::AskWho { about.first } else { about.second };
        if !one.is_person()
            || [self.me, self.asker].contains(&one)
            || answer.says[0].contains(self.view.roster().name(one))
        {
            return answer;
        }
        answer.after(self.talker().sentence(self.view.roster().name(one).to_owned()))
    }

    /// What has just been said is not said again before its time or its place.
    fn detail(&self, meaning: &Meaning, claim: &Belief) -> Answer {
        let (parts, mut answer) = (self.parts_of(claim), self.telling(&[*claim]));
        let is_in_mind = |own: &Remark| {
            (own.event.is_some() && own.event == parts.event)
                || (own.fact == parts.fact && own.who == parts.who && own.whom == parts.whom)
        };
        if self.focus.claim.as_ref().is_some_and(is_in_mind) {
            answer.says.clear();
        } else if meaning.act == Act::AskSource {
            answer.says = vec![self.talker().sentence(self.claim_clause(claim, &[]))];
        }
        answer.then(match meaning.act {
            Act::AskWhere => self.place_in_words(knowledge::place_of(self.view, claim)),
            Act::AskWhen if claim.deed.is_none() && !self.is_label(claim) && claim.way != Way::Told => {
                self.phrase("always")
            }
            Act::AskWhen => self.time_in_words(claim.since),
            Act::AskSource => self.source(claim),
            Act::AskWitnesses => {
                let told = knowledge::fellow_knowers(self.view, self.me, claim)
                    .iter()
                    .copied()
                    .chain(claim.source)
                    .filter(|&one| one != claim.about.first || meaning.whom == Some(one))
                    .collect();
                self.witnesses(meaning, claim.deed.filter(|_| claim.way.is_first_hand()), told)
            }
            _ if self.is_label(claim) => self.motive_of([claim.about.first, claim.about.second], claim.deed),
            _ => self.grounds(claim.about),
        })
    }

    fn place_in_words(&self, place: Option<CharacterId>) -> Answer {
        place.map_or_else(|| self.phrase("not_where"), |place| Answer::of(self.says("at_place", &[place], &[])))
    }

    pub(super) fn time_in_words(&self, step: Step) -> Answer {
        let Some(clock) = self.view.program.model.settings.clock else {
            return self.phrase(match self.view.now().saturating_sub(step) {
                age if age <= JUST_NOW => "just_now",
                age if age <= LATELY => "lately",
                _ => "long_ago",
            });
        };
        let ((day, minute), today) = (clock.time(step), clock.time(self.view.now()).0);
        let time = format!("{}:{:02}", minute / 60, minute % 60);
        Answer::of(match today - day {
            ..=0 => self.says("at_time", &[], &[&time]),
            1 => self.says("yesterday", &[], &[&time]),
            days => self.says("days_ago", &[], &[&days.to_string()]),
        })
    }

    fn source(&self, claim: &Belief) -> Answer {
        let is_own = [claim.about.first, claim.about.second].contains(&self.me)
            && !self.view.program.vocabulary.is_unnoticed(claim.about.kind);
        let says = match (claim.way, claim.source, claim.origin) {
            (Way::Told, Some(source), Some(origin)) if origin != source => {
                self.says("by_relay", &[source, origin], &[])
            }
            (Way::Told, Some(source), _) => self.says("by_word", &[source], &[]),
            (Way::Told, None, _) => self.says("by_rumour", &[], &[]),
            (Way::Inferred, ..) => self.says("by_reasoning", &[], &[]),
            (way, ..) if way == Way::Did || is_own => self.says("by_doing", &[], &[]),
            (Way::Saw, ..) => self.says("by_sight", &[], &[]),
            _ => self.says("by_repute", &[], &[]),
        };
        let confidence = match claim.confidence.to_f64() {
            _ if claim.way != Way::Told => return Answer::of(says),
            _ if !claim.is_believed() => "doubtful",
            SURE.. => "sure",
            _ => "unsure",
        };
        Answer::of(says).then(self.phrase(confidence))
    }

    /// An account, with whatever it tells that can be believed.
    pub(super) fn account(&self, account: Account) -> Option<Answer> {
        let is_told = |claim: &&Belief| {
            let is_in = |event: Option<_>| event.is_some_and(|event| account.events.contains(&event));
            let is_secret = self.view.program.vocabulary.secret(claim.about.kind).is_some();
            is_secret
                && claim.is_affirmed()
                && (is_in(claim.event) || is_in(claim.deed))
                && matches!(self.candour(claim), Candour::Free)
        };
        let claims = Vec::from_iter(knowledge::beliefs(self.view, self.me).filter(is_told).copied());
        (!account.text.is_empty()).then(|| Answer { says: vec![account.text], ..self.telling(&claims) })
    }

    /// Who else was at a deed that they were at, or whether one person knows of it.
    fn witnesses(&self, meaning: &Meaning, deed: Option<EventId>, mut told: Vec<CharacterId>) -> Answer {
        let is_there = |event: &&parlour_sim::Event| {
            [event.actor, event.target].contains(&Some(self.me)) || event.detail.witnesses.contains(&self.me)
        };
        let event = deed.and_then(|deed| self.view.event(deed)).filter(is_there);
        let mut there = event.map(|event| event.detail.witnesses.clone()).unwrap_or_default();
        there.extend(
            event
                .filter(|event| event.detail.circumstances().masks.is_empty())
                .into_iter()
                .flat_map(|event| [event.actor, event.target])
                .flatten()
                .filter(|_| meaning.event.is_some() && self.is_own_deed(deed)),
        );
        there.retain(|one| ![self.me, self.asker].contains(one));
        self.view.roster().put_in_order(&mut there);
        told.retain(|one| !there.contains(one) && ![self.me, self.asker].contains(one) && one.is_person());
        self.view.roster().put_in_order(&mut told);
        let knowing = |&one: &CharacterId| self.says("knows", &[one], &[]);
        let hearers = Answer { says: told.iter().take(MOST_TOLD).map(knowing).collect(), ..Answer::default() };
        match meaning.whom.filter(|_| meaning.who.is_none() && meaning.event.is_some()) {
            Some(one) if there.contains(&one) || told.contains(&one) => Answer::of(knowing(&one)),
            _ if !self.view.has_beliefs() && there.is_empty() => self.phrase("by_repute"),
            Some(_) => self.phrase("unknown"),
            None if event.is_none() && !told.is_empty() => hearers,
            None if event.is_none() => self.phrase("unknown"),
            None if there.is_empty() => self.phrase("unwitnessed").then(hearers),
            None => Answer {
                people: there.clone(),
                ..Answer::of(self.says("with", &[], &[&self.objects(there.into_iter().take(MOST_NAMED))]))
            }
            .then(hearers),
        }
    }

    /// Whether they had a hand in it, with someone who knew that they had.
    fn is_own_deed(&self, deed: Option<EventId>) -> bool {
        deed.and_then(|deed| self.view.event(deed))
            .is_some_and(|event| [event.actor, event.target].contains(&Some(self.me)) && !self.view.has_beliefs())
    }

    fn motive_of(&self, [doer, other]: [CharacterId; 2], deed: Option<EventId>) -> Answer {
        if doer != self.me {
            return if doer.is_person() && doer != self.asker {
                Answer::of(self.says("ask_them", &[doer], &[]))
            } else {
                self.phrase("unknown")
            };
        }
        let account = deed.map(|deed| self.world.simulation.historian().to(self.asker).motive(self.me, deed));
        account
            .and_then(|account| self.account(account))
            .or_else(|| self.ill_will(other))
            .unwrap_or_else(|| self.phrase("own_reasons"))
    }

    /// Why a fact is so: the event behind it, or else what has passed between its people.
    pub(super) fn grounds(&self, key: Key) -> Answer {
        let between = || {
            let deeds =
                self.deeds_worth_telling(&Inquiry { naming: vec![key.first, key.second], ..Inquiry::default() }).free;
            deeds.first().filter(|_| key.second.is_person()).map(|&deed| self.telling(&[deed]))
        };
        let can_know = key.first == self.me || knowledge::is_common(self.view, key.kind);
        let account = can_know.then(|| self.world.simulation.historian().to(self.asker).grounds_for(self.me, key));
        let of_a_tie = || {
            let ties = if key.second.is_person() { self.standings(key.first, key.second) } else { Vec::new() };
            ties.iter().find_map(|tie| {
                self.account(self.world.simulation.historian().to(self.asker).grounds_for(self.me, tie.about))
            })
        };
        account
            .and_then(|account| self.account(account))
            .or_else(of_a_tie)
            .or_else(between)
            .unwrap_or_else(|| self.phrase("no_reason"))
    }

    /// An event that bears nothing which could be believed, such as an old quarrel that everyone knows of.
    fn bare_event(&self, meaning: &Meaning) -> Answer {
        let known = meaning.event.and_then(|id| self.view.event(id)).and_then(|event| {
            Some((
                event,
                knowledge::would_speak_of(self.view, [self.me, self.asker], event)?,
                self.talker().retells(event)?,
            ))
        });
        let Some((event, way, clause)) = known else { return self.phrase("no_such_thing") };
        let mut answer = Answer::of(self.talker().sentence(clause))
            .about(Remark { event: meaning.remark.event, ..Remark::default() });
        let detail = match meaning.act {
            Act::AskWhere => self.place_in_words(event.detail.place),
            Act::AskWhen => self.time_in_words(parlour_sim::time_of(event)),
            Act::AskWhy => {
                let [first, second] = [event.actor, event.target].map(|one| one.unwrap_or(CharacterId::SOMEBODY));
                self.motive_of([first, second], Some(event.id))
            }
            Act::AskWitnesses => self.witnesses(meaning, Some(event.id), Vec::new()),
            Act::AskSource => self.phrase(if way == Way::Knew { "by_repute" } else { "by_sight" }),
            _ => return answer,
        };
        if self.focus.claim.as_ref().is_some_and(|claim| claim.event == meaning.remark.event) {
            answer.says.clear();
        }
        answer.then(detail)
    }

    /// They know, and would rather not say. The guilty answer just as the innocent do.
    fn kept_fact(&self, meaning: &Meaning, inquiry: &Inquiry, (truth, candour): (Belief, Candour)) -> Answer {
        if !matches!(candour, Candour::Guilty) {
            return self.keeping((truth, candour), "");
        } else if let Some(story) = knowledge::story_told(self.view, self.me, inquiry) {
            return Answer { does: vec![Speech::Story(story, Some(truth))], ..self.telling(&[story]) };
        }
        let mut answer = self.no_fact(meaning, inquiry);
        match answer.does.iter_mut().find(|speech| matches!(speech, Speech::Story(..))) {
            Some(Speech::Story(_, covered)) => *covered = Some(truth),
            _ => answer.does.insert(0, Speech::Refusal(truth, candour)),
        }
        answer
    }

    /// Something like what was asked of, which they do know.
    fn nearest_fact(&self, meaning: &Meaning, inquiry: &Inquiry) -> Option<Belief> {
        let is_misdeed = meaning.kinds().iter().any(|&kind| knowledge::is_misdeed(self.view, kind));
        let is_pinned = inquiry.second.is_some() || !inquiry.naming.is_empty();
        let looser = [
            (inquiry.steps.is_some() || inquiry.event.is_some() || meaning.place.is_some()).then(|| Inquiry {
                steps: None,
                event: None,
                naming: Vec::from_iter(meaning.thing),
                ..inquiry.clone()
            }),
            (inquiry.first.is_some() && (is_pinned || is_misdeed) && self.is_deed(&meaning.remark))
                .then(|| Inquiry { first: None, ..inquiry.clone() }),
            (inquiry.first.is_some()
                && is_pinned
                && (inquiry.second.is_none() || !self.is_deed(&meaning.remark) || is_misdeed))
                .then(|| Inquiry { second: None, naming: Vec::new(), ..inquiry.clone() }),
            inquiry.first.zip(inquiry.second).map(|_| Inquiry {
                first: inquiry.second,
                second: inquiry.first,
                ..inquiry.clone()
            }),
        ];
        looser.iter().flatten().find_map(|inquiry| self.sift(inquiry).free.into_iter().find(Belief::is_believed))
    }

    fn no_fact(&self, meaning: &Meaning, inquiry: &Inquiry) -> Answer {
        if meaning.remark.from.is_none()
            && meaning.remark.until.is_some()
            && self.nearest_fact(meaning, inquiry).is_some()
        {
            return self.phrase("no_more");
        }
        let (is_deed, is_own) = (self.is_deed(&meaning.remark), meaning.who == Some(self.me));
        let is_sure = is_own || meaning.kinds().iter().all(|&kind| !is_deed && knowledge::is_common(self.view, kind));
        let mut answer = self.phrase(match meaning.act {
            Act::AskWhether | Act::AskWhy | Act::AskWhen | Act::AskWhere if is_own && is_deed => "not_i",
            Act::AskWhether if is_sure => "no",
            Act::AskWhether => "not_known",
            Act::AskWho | Act::AskWhom if is_sure => "nobody",
            Act::AskWho if is_deed && (meaning.whom.is_some() || meaning.thing.is_some()) => "unknown",
            Act::AskWho | Act::AskWhom => "nobody_known",
            Act::AskSource => "as_i_said",
            Act::AskWhy | Act::AskWhen if is_sure => "not_so",
            _ => "no_such_thing",
        });
        let is_denial =
            is_own && is_deed && [Act::AskWhether, Act::AskWhy, Act::AskWhen, Act::AskWhere].contains(&meaning.act);
        if let Some(claim) = self
            .supposed(meaning)
            .filter(|claim| is_denial && self.view.program.vocabulary.secret(claim.about.kind).is_some())
        {
            answer.does.push(Speech::Story(knowledge::denial_of(&claim, self.view.now()), None));
        }
        // A tie that has ended has its reasons too.
        if let Some(claim) = self.supposed(meaning).filter(|claim| {
            meaning.act == Act::AskWhy && !is_deed && is_sure && self.view.facts().cell(claim.about).is_some()
        }) {
            return answer.then(self.grounds(claim.about));
        }
        let Some(nearest) =
            self.nearest_fact(meaning, inquiry).filter(|_| meaning.act != Act::AskSource && meaning.matter.is_some())
        else {
            return answer.about(Remark { act: Act::default(), ..meaning.remark.clone() });
        };
        answer.then(self.telling(&[nearest]))
    }
}
