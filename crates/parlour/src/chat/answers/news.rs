//! Answers to open questions: what has happened, what they know of someone, and what they have to confide.

use parlour_core::CharacterId;
use parlour_mind::beliefs::Belief;
use parlour_model::{Number, Reach};
use parlour_sim::knowledge::{self, Candour, Inquiry};
use parlour_sim::text::claims::fact_in_its_own_words;

use super::{Answer, MOST_TOLD};
use crate::Act;
use crate::chat::knower::{Knower, Sifted};
use crate::chat::meaning::Meaning;

impl Knower<'_> {
    fn was_told(&self, claim: &Belief) -> bool {
        claim.deed.is_some_and(|deed| self.focus.told.contains(&deed.0.into()))
            || knowledge::has_shared(self.view, [self.me, self.asker], claim)
    }

    /// What they believe and have words for, with the best news first. Talk about talk is left out.
    pub fn deeds_worth_telling(&self, inquiry: &Inquiry) -> Sifted {
        let (vocabulary, mut sifted) = (&self.view.program.vocabulary, self.sift(inquiry));
        let news = |claim: &Belief| vocabulary.secret(claim.about.kind).map_or(Number::ZERO, |secret| secret.news);
        sifted.free.retain(|claim| {
            let deed = claim.deed.and_then(|deed| self.view.event(deed));
            let is_scene = deed.is_some_and(|deed| deed.detail.authored && deed.detail.happening.belief().is_none());
            let has_words = is_scene
                || (vocabulary.secret(claim.about.kind).is_some()
                    && fact_in_its_own_words(self.view, claim, None).is_some());
            let is_small_talk = vocabulary.kind(claim.about.kind).is_exchange() && self.view.has_beliefs();
            // Nobody brings up a misdeed of their own.
            let is_own_misdeed = claim.about.first == self.me
                && knowledge::is_misdeed(self.view, claim.about.kind)
                && inquiry.naming.len() < 2
                && inquiry.second.is_none();
            !is_small_talk
                && !is_own_misdeed
                && claim.is_believed()
                && has_words
                && claim.about.first != self.asker
                && claim.source != Some(self.asker)
        });
        // Where nothing is marked as news, what changed most and what touched them comes first.
        let weight = |claim: &Belief| {
            let changes = claim.deed.and_then(|deed| self.view.event(deed)).map_or(0, |deed| deed.changes.len().min(3));
            let is_theirs = inquiry.naming.first().is_none_or(|&first| first == claim.about.first);
            (news(claim), is_theirs, claim.about.second == self.me, changes)
        };
        sifted.free.sort_by_key(|claim| std::cmp::Reverse(weight(claim)));
        let mut deeds = Vec::new();
        sifted.free.retain(|claim| {
            deeds.push(claim.deed);
            claim.deed.is_none() || !deeds[..deeds.len() - 1].contains(&claim.deed)
        });
        sifted
    }

    pub(super) fn news(&self, meaning: &Meaning) -> Answer {
        let inquiry = self.inquiry(&Meaning { act: Act::AskAbout, ..meaning.clone() });
        let is_open = meaning.whom.is_none()
            && meaning.remark.what.is_none()
            && meaning.place.is_none()
            && meaning.steps.is_none();
        if is_open && knowledge::has_news(self.view, self.me, self.asker, meaning.who) {
            return meaning.who.map_or_else(|| Answer::everyday("NEWS"), |who| self.everyday_of("NEWS", who));
        }
        let Sifted { mut free, kept } = match meaning.remark.what.is_some() && meaning.thing.is_none() {
            true => Sifted::default(),
            false => self.deeds_worth_telling(&inquiry),
        };
        let has_said_all = !free.is_empty() && free.iter().all(|claim| self.was_told(claim));
        free.retain(|claim| has_said_all || !self.was_told(claim));
        free.truncate(if inquiry.naming.is_empty() || has_said_all { 1 } else { MOST_TOLD });
        let known = match (meaning.who, meaning.whom) {
            (Some(who), Some(whom)) => self.ties(who, Some(whom)),
            (Some(who), None) if meaning.remark.what.is_none() && free.is_empty() && who != self.asker => {
                self.identity(who)
            }
            _ if meaning.remark.what.is_some() => self.known_of_thing(meaning),
            _ => Answer::default(),
        };
        // To have no news is no refusal. Nor was it, in release 0.1, to have none of someone.
        let can_refuse = !is_open || (meaning.who.is_some() && self.view.program.model.is_current());
        match kept.filter(|(_, candour)| can_refuse && !matches!(candour, Candour::Guilty)) {
            Some(kept) if free.is_empty() || has_said_all => known.then(self.keeping(kept, "")),
            _ if has_said_all && inquiry.naming.is_empty() => self.phrase("no_more"),
            _ if !free.is_empty() => self.telling(&free).then(known),
            _ if known.says.is_empty() && known.category.is_none() => meaning
                .place
                .filter(|_| meaning.who.is_none())
                .and_then(|place| self.last_visit(place))
                .unwrap_or_else(|| self.phrase("no_news")),
            _ => known,
        }
    }

    /// What someone has done, to another if one is named. Failing that, it is whatever they have had a part in.
    pub(super) fn doings(&self, meaning: &Meaning) -> Answer {
        let mut deeds = self.deeds_worth_telling(&self.inquiry(meaning)).free;
        deeds.retain(|claim| self.view.program.vocabulary.kind(claim.about.kind).is_label());
        deeds.sort_by_key(|claim| self.was_told(claim));
        deeds.truncate(MOST_TOLD);
        match self.news(meaning) {
            _ if !deeds.is_empty() => self.telling(&deeds),
            news if meaning.whom.is_some() && news.claim.is_some() => self.phrase("not_known").then(news),
            news => news,
        }
    }

    pub(super) fn secret(&self, who: CharacterId) -> Answer {
        let kinds = Vec::from_iter(
            self.view
                .program
                .vocabulary
                .confidences()
                .filter(|own| own.confidentiality > Number::ZERO)
                .map(|own| own.kind),
        );
        let is_state = |claim: &Belief| {
            self.view.program.vocabulary.kind(claim.about.kind).declared.reach != Reach::Mutual
                || claim.about.second != self.asker
        };
        let sifted = if kinds.is_empty() {
            Sifted::default()
        } else {
            self.sift(&Inquiry { kinds, first: Some(who), ..Inquiry::default() })
        };
        let ignorance = if who == self.me { "no_secrets" } else { "no_news" };
        match (sifted.free.into_iter().find(is_state), sifted.kept) {
            (Some(claim), _) => self.telling(&[claim]),
            (None, Some(kept)) => self.keeping(kept, ignorance),
            (None, None) => self.phrase(ignorance),
        }
    }

    pub(super) fn recap(&self) -> Answer {
        let told =
            Vec::from_iter(knowledge::beliefs(self.view, self.me).filter(|claim| claim.source == Some(self.asker)));
        let words =
            |claim: &&Belief| parlour_sim::text::claims::claim_in_words(self.view, claim, self.talker().voices());
        let says =
            Vec::from_iter(told.iter().rev().take(MOST_TOLD).map(|claim| self.says("you_said", &[], &[&words(claim)])));
        if says.is_empty() {
            self.phrase("you_said_nothing")
        } else {
            Answer { says, claim: told.last().map(|claim| self.parts_of(claim)), ..Answer::default() }
        }
    }
}
