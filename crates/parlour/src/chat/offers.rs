//! The moves that are worth offering a player now, and what a language model may be told of a character.

use parlour_core::CharacterId;
use parlour_mind::beliefs::Belief;
use parlour_model::Nature;
use parlour_sim::knowledge::{self, Candour, Inquiry};
use serde_json::json;

use super::english::{description, epithet};
use super::focus::Focus;
use super::knower::Knower;
use super::meaning::Meaning;
use crate::{Act, Briefing, Error, Offer, Remark, World};

/// A menu has so many of the speaker's own beliefs, and of the people on their mind. A model is given more people.
const MOST_NEWS: usize = 3;
const MOST_PEOPLE: usize = 2;
const MOST_PEOPLE_FOR_A_MODEL: usize = 12;
const MOST_ADMITTED: usize = 8;
/// What a model answers if no move fits.
const NO_MOVE: &str = "none";

impl Knower<'_> {
    /// Questions that follow on from the last answer.
    fn follow_ups(&self) -> Vec<Remark> {
        if self.focus.refused.is_some() {
            return vec![Remark::new(Act::Promise), Remark::new(Act::Threaten)];
        }
        let Some(claim) = &self.focus.claim else { return Vec::new() };
        let is_owned = |meaning: Meaning| !self.sift(&self.inquiry(&meaning)).free.is_empty();
        let is_told = claim.fact.is_none()
            || Meaning::of(self.world, &Remark { act: Act::AskAbout, ..claim.clone() }).is_ok_and(is_owned);
        let acts: &[Act] = match claim.event.is_some() || self.is_deed(claim) {
            _ if !is_told => &[],
            true if claim.who.is_none() && claim.fact.is_some() => &[Act::AskSource, Act::AskWhen, Act::AskWhere],
            true => &[Act::AskSource, Act::AskWhen, Act::AskWhere, Act::AskWhy],
            false => &[Act::AskWhy],
        };
        acts.iter().map(|&act| Remark { act, ..claim.clone() }).collect()
    }

    /// What the speaker can make of their own beliefs. It owes nothing to what the listener knows.
    fn uses_of_news(&self) -> Vec<Remark> {
        let (speaker, mut all) = (self.reversed(), Vec::new());
        let mut news = speaker.deeds_worth_telling(&Inquiry::default()).free;
        news.retain(|claim| {
            self.view.program.vocabulary.secret(claim.about.kind).is_some() && claim.about.first != self.asker
        });
        let charges = knowledge::known(self.view, self.asker, &Inquiry { first: Some(self.me), ..Inquiry::default() });
        let is_charge = |claim: &&Belief| claim.is_believed() && knowledge::is_misdeed(self.view, claim.about.kind);
        let with = |act, claim: &Belief| Remark { act, event: None, ..self.parts_of(claim) };
        all.extend(charges.iter().filter(is_charge).take(MOST_NEWS).map(|claim| with(Act::Accuse, claim)));
        for claim in news.iter().take(MOST_NEWS) {
            if !claim.about.first.is_person() {
                all.push(with(Act::AskWho, claim));
            } else if !claim.way.is_first_hand() && claim.about.first != self.me {
                all.push(with(Act::AskWhether, claim));
            }
            all.extend(
                (claim.about.first != self.me && !knowledge::has_shared(self.view, [self.me, self.asker], claim))
                    .then(|| with(Act::Tell, claim)),
            );
        }
        if let Some(misdeed) = news.iter().chain(&charges).find(is_charge) {
            all.extend(
                knowledge::keeps_trails(self.view.program)
                    .then(|| Remark::new(Act::AskWhereabouts).steps(misdeed.since..=misdeed.since)),
            );
        }
        let is_accusation = |claim: &Remark| claim.who == Some(self.world.id_of(self.asker)) && self.is_deed(claim);
        all.extend(self.focus.claim.iter().filter(|claim| is_accusation(claim)).map(|claim| Remark {
            act: Act::Deny,
            event: None,
            ..claim.clone()
        }));
        all
    }

    /// Those who have been spoken of, then those whom the speaker has heard of, and then the cast.
    fn people_in_mind(&self, most: usize) -> Vec<CharacterId> {
        let spoken_of = self.focus.people.iter().filter_map(|id| self.view.roster().find(id));
        let heard_of = knowledge::beliefs(self.view, self.asker).map(|claim| claim.about.first);
        let mut people = Vec::new();
        for one in spoken_of.chain(heard_of).chain(self.view.cast()).filter(|one| one.is_person()) {
            if people.len() == most {
                break;
            } else if ![self.me, self.asker].contains(&one) && !people.contains(&one) {
                people.push(one);
            }
        }
        people
    }

    fn offers(&self, most_people: usize) -> Result<Vec<Offer>, Error> {
        let (program, mut all) = (self.view.program, self.follow_ups());
        all.extend(self.uses_of_news());
        all.push(Remark::new(Act::AskAbout));
        for id in self.people_in_mind(most_people).into_iter().map(|one| self.world.id_of(one)) {
            all.extend([Remark::new(Act::AskAbout).who(&id), Remark::new(Act::AskOpinion).whom(id)]);
        }
        all.extend(
            program
                .model
                .opinions
                .topics
                .iter()
                .take(MOST_NEWS)
                .map(|topic| Remark::new(Act::AskOpinion).what(&topic.name.text)),
        );
        all.extend([Act::AskWho, Act::AskFeeling].map(Remark::new));
        all.extend(program.town.is_some().then(|| Remark::new(Act::AskDoing)));
        let plans = self.world.checked(self.world.simulation.decider().options(self.asker, vec![self.me], false))?;
        all.extend(plans.iter().map(|plan| Remark::new(Act::Play).fact(program.exchange_name(plan.made.exchange))));
        all.push(Remark::new(Act::Part));
        let mut offers: Vec<Offer> = Vec::new();
        for remark in all.into_iter().filter(|remark| !self.focus.asked.contains(remark) || remark.act == Act::AskAbout)
        {
            let Ok(meaning) = Meaning::of(self.world, &remark) else { continue };
            let text = self.reversed().move_in_words(&meaning);
            if offers.iter().all(|offer| offer.text != text) {
                offers.push(Offer { text, remark });
            }
        }
        Ok(offers)
    }

    /// Whether a move's words would show something that the character keeps back. A charge is left out whether or not it is true.
    fn shows_a_secret(&self, remark: &Remark) -> bool {
        let Some(meaning) = Meaning::of(self.world, remark).ok().filter(|meaning| !meaning.kinds().is_empty()) else {
            return false;
        };
        let known = knowledge::known(self.view, self.me, &Inquiry { event: None, ..self.inquiry(&meaning) });
        remark.act == Act::Accuse || known.iter().any(|claim| !matches!(self.candour(claim), Candour::Free))
    }

    fn briefing(&self) -> Result<Briefing, Error> {
        let (roster, me) = (self.view.roster(), self.world.id_of(self.me));
        let says = |remark: Remark| Meaning::of(self.world, &remark).map(|meaning| self.answer(&meaning).says);
        let role = self.view.roles_held(self.me).next().map(|role| role.text.replace('_', " "));
        let identity = epithet(self.view, self.me).or(description(self.view, self.me)).map(str::to_owned).or(role);
        let identity = [
            Vec::from_iter(identity),
            says(Remark::new(Act::AskNature))?,
            says(Remark::new(Act::AskWhom).fact("family").who(&me)).unwrap_or_default(),
        ];
        let mut feelings = self.regard_in_words(self.me, self.asker).says;
        feelings.extend(
            self.face(self.me)
                .map(|emotion| self.says("feels", &[self.me], &[&self.emotion_words(emotion.name(), self.me, None)])),
        );
        let mut admitted = self.deeds_worth_telling(&Inquiry::default()).free;
        admitted.truncate(MOST_ADMITTED);
        let mut admits = self.claim_sentences(&admitted);
        admits.extend(
            self.view
                .program
                .model
                .opinions
                .topics
                .iter()
                .take(MOST_NEWS)
                .filter_map(|topic| self.view_in_words(&topic.name, self.me)),
        );
        let mut offers = self.offers(MOST_PEOPLE_FOR_A_MODEL)?;
        offers.retain(|offer| !self.shows_a_secret(&offer.remark));
        let moves = Vec::from_iter(offers.iter().map(|offer| offer.text.as_str()).chain([NO_MOVE]));
        let schema = json!({"type": "object", "properties": {"move": {"type": "string", "enum": moves}}, "required": ["move"], "additionalProperties": false});
        let named =
            self.view.cast().chain(Nature::OF_ENTITIES.into_iter().flat_map(|nature| roster.present_entities(nature)));
        Ok(Briefing {
            name: roster.name(self.me).to_owned(),
            identity: identity.concat(),
            feelings,
            admits,
            schema: schema.to_string(),
            offers,
            names: named.map(|one| roster.name(one).to_owned()).collect(),
        })
    }
}

impl World {
    fn as_knower<T>(
        &self,
        speaker: &str,
        listener: &str,
        ask: impl FnOnce(Knower) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let pair @ (asker, me) = self.two_people(speaker, listener)?;
        let focus = self.simulation.chat().conversations().get(&pair).map(Focus::of).unwrap_or_default();
        self.searching(|| ask(Knower::new(self, self.repertoire.subjects(self.view()), [me, asker], &focus)))
    }

    /// The moves that are worth offering a speaker now, with their words. [`World::converse`] makes one.
    pub fn remarks(&self, speaker: &str, listener: &str) -> Result<Vec<Offer>, Error> {
        self.as_knower(speaker, listener, |knower| {
            if knower.view.is_asleep(knower.me) { Ok(Vec::new()) } else { knower.offers(MOST_PEOPLE) }
        })
    }

    /// What a language model may be told of a listener, and the moves that it may pick from for the speaker.
    pub fn briefing(&self, speaker: &str, listener: &str) -> Result<Briefing, Error> {
        self.as_knower(speaker, listener, |knower| knower.briefing())
    }
}
