//! Someone who is being spoken to: what they know of a matter, and how much of it they would say. It changes nothing.

use parlour_core::{CharacterId, Key, KindId, Particulars, Value};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Link, Name, Nature, Number, Reach, WAS_AT};
use parlour_sim::knowledge::{self, Candour, Inquiry};
use parlour_sim::text::Talker;
use parlour_sim::{Event, View};

use super::english::Subjects;
use super::focus::Focus;
use super::meaning::{Matter, Meaning};
use crate::{Act, Remark, World};

#[derive(Clone, Copy)]
pub struct Knower<'a> {
    pub world: &'a World,
    pub view: View<'a>,
    pub subjects: &'a Subjects,
    pub focus: &'a Focus,
    pub me: CharacterId,
    pub asker: CharacterId,
}

/// What someone has for a question.
#[derive(Default)]
pub struct Sifted {
    pub free: Vec<Belief>,
    /// The first that they would keep back, and why.
    pub kept: Option<(Belief, Candour)>,
}

impl<'a> Knower<'a> {
    pub fn new(world: &'a World, subjects: &'a Subjects, [me, asker]: [CharacterId; 2], focus: &'a Focus) -> Self {
        Self { world, view: world.view(), subjects, focus, me, asker }
    }

    /// The speaker, as someone with a mind and a voice of their own.
    pub fn reversed(self) -> Self {
        Self { me: self.asker, asker: self.me, ..self }
    }

    pub fn talker(&self) -> Talker<'a> {
        Talker { view: self.view, speaker: self.me, listener: self.asker }
    }

    /// One of the phrases of a conversation, by its name after `narration.talk.`.
    pub fn says(&self, phrase: &str, people: &[CharacterId], words: &[&str]) -> String {
        self.talker().says(&["talk.", phrase].concat(), people, words)
    }

    pub fn clause(&self, phrase: &str, people: &[CharacterId], words: &[&str]) -> String {
        self.talker().clause(&["talk.", phrase].concat(), people, words)
    }

    pub fn candour(&self, claim: &Belief) -> Candour {
        let (leeway, until) = self.focus.leeway;
        let leeway = Number::from_thousandths(if self.view.now() <= until { leeway.clamp(0, 1000) } else { 0 });
        knowledge::candour(self.view, [self.me, self.asker], claim, leeway)
    }

    pub fn sift(&self, inquiry: &Inquiry) -> Sifted {
        let mut sifted = Sifted::default();
        // To answer in disguise would be to give themself away.
        if knowledge::guise_that_fools(self.view, self.asker, self.me).is_some() {
            return sifted;
        }
        for claim in knowledge::known(self.view, self.me, inquiry) {
            match self.candour(&claim) {
                Candour::Free => sifted.free.push(claim),
                candour if claim.is_believed() => sifted.kept = sifted.kept.or(Some((claim, candour))),
                _ => {}
            }
        }
        sifted
    }

    pub fn inquiry(&self, meaning: &Meaning) -> Inquiry {
        let (kinds, vocabulary) = (meaning.kinds().to_vec(), &self.view.program.vocabulary);
        // A label that has no particulars may still speak of a thing in its summary.
        let has_things =
            |&kind: &KindId| vocabulary.kind(kind).particulars.iter().any(|own| own.slot != Particulars::PLACE);
        let thing = meaning.thing.filter(|_| kinds.is_empty() || kinds.iter().any(has_things));
        let place = meaning.place.filter(|_| {
            kinds.is_empty()
                || meaning.act == Act::AskWhether && kinds.iter().any(|&kind| vocabulary.kind(kind).is_label())
        });
        let mut inquiry = Inquiry {
            naming: thing.into_iter().chain(place).collect(),
            steps: meaning.steps.clone(),
            event: meaning.event,
            kinds,
            ..Inquiry::default()
        };
        match meaning.act {
            Act::AskAbout => inquiry.naming.extend(meaning.who.into_iter().chain(meaning.whom)),
            Act::AskWitnesses if meaning.event.is_some() => {}
            _ => (inquiry.first, inquiry.second) = (meaning.who, self.second_of(meaning)),
        }
        inquiry
    }

    /// Whom a move's fact is toward. It is the move's place or thing if either of the two knows the fact to be said of such.
    fn second_of(&self, meaning: &Meaning) -> Option<CharacterId> {
        let is_said_of = |entity: &CharacterId| {
            let mut beliefs = [self.me, self.asker].into_iter().flat_map(|one| knowledge::beliefs(self.view, one));
            beliefs.any(|belief| {
                meaning.kinds().contains(&belief.about.kind)
                    && self.entity_of(belief).is_some_and(|own| own.is_a(Nature::Place) == entity.is_a(Nature::Place))
            })
        };
        meaning.whom.or_else(|| [meaning.place, meaning.thing].into_iter().flatten().find(is_said_of))
    }

    /// The place or thing that a claim of the author's is toward, as in `went_into(x, mill)`.
    fn entity_of(&self, claim: &Belief) -> Option<CharacterId> {
        let (kind, second) = (self.view.program.vocabulary.kind(claim.about.kind), claim.about.second);
        let is_authors = kind.link.is_none() && kind.declared.name.text != WAS_AT;
        (is_authors && second.is_known() && (second.is_a(Nature::Place) || second.is_a(Nature::Thing)))
            .then_some(second)
    }

    /// The claim that a move is about, with "somebody" for whoever it leaves out.
    pub fn supposed(&self, meaning: &Meaning) -> Option<Belief> {
        let kind = *meaning.kinds().first()?;
        let (info, mut particulars) = (self.view.program.vocabulary.kind(kind), Particulars::NONE);
        for own in &info.particulars {
            let given = [meaning.thing, meaning.place].into_iter().flatten().find(|one| one.is_a(own.nature));
            particulars.0[own.slot] = given.unwrap_or(CharacterId::NOBODY);
        }
        let is_whereabouts = info.declared.name.text == WAS_AT && meaning.place.is_some();
        let second = match self.second_of(meaning) {
            _ if is_whereabouts => meaning.place?,
            _ if info.declared.reach == Reach::Personal => CharacterId::NOBODY,
            Some(whom) => whom,
            None if info.is_label() && meaning.act != Act::AskWhom => CharacterId::NOBODY,
            None => CharacterId::SOMEBODY,
        };
        let about = Key { kind, first: meaning.who.unwrap_or(CharacterId::SOMEBODY), second };
        Some(Belief { particulars, ..Belief::certain(about, Way::Saw, self.view.now(), None) })
    }

    /// A claim as the parts of a move.
    pub fn parts_of(&self, claim: &Belief) -> Remark {
        let (roster, is_label) = (self.view.roster(), self.view.program.vocabulary.kind(claim.about.kind).is_label());
        let id = |one: CharacterId| (one.is_known() && !one.is_a(Nature::Place)).then(|| roster.id(one).to_owned());
        let entity = self.entity_of(claim);
        let mut things = claim.particulars.0.into_iter().chain(entity);
        Remark {
            fact: Some(self.view.program.vocabulary.kind(claim.about.kind).declared.name.text.clone()),
            who: id(claim.about.first),
            whom: id(claim.about.second).filter(|_| entity.is_none()),
            place: entity.filter(|one| one.is_a(Nature::Place)).map(|place| roster.id(place).to_owned()),
            what: things.find(|one| one.is_a(Nature::Thing)).and_then(id),
            event: claim.deed.filter(|&deed| is_label && self.view.event(deed).is_some()).map(|deed| deed.0.into()),
            ..Remark::default()
        }
    }

    fn meaning(&self, remark: &Remark) -> Option<Meaning> {
        Meaning::of(self.world, &Remark { act: Act::AskAbout, ..remark.clone() })
            .ok()
            .map(|meaning| Meaning { act: remark.act, ..meaning })
    }

    pub fn topic(&self, remark: &Remark) -> Option<Name> {
        let mut topics = self.view.program.model.opinions.topics.iter().map(|topic| &topic.name);
        topics.find(|name| Some(&name.text) == remark.what.as_ref()).cloned()
    }

    pub fn is_deed(&self, remark: &Remark) -> bool {
        self.meaning(remark).is_some_and(|meaning| {
            meaning.kinds().iter().any(|&kind| self.view.program.vocabulary.kind(kind).is_label())
        })
    }

    pub fn is_tie(&self, remark: &Remark) -> bool {
        remark.fact.is_some() && !self.is_deed(remark)
    }

    /// Whether they have anything to say of it, or anything to keep back.
    pub fn has_answer(&self, remark: &Remark) -> bool {
        let Some(meaning) = self.meaning(remark) else { return false };
        match &meaning.matter {
            None | Some(Matter::Score(_)) => true,
            Some(Matter::Kinds(_)) => {
                // The guilty must find a question no clearer than the innocent do.
                let inquiry = self.inquiry(&meaning);
                let is_out = || {
                    self.speakers_belief(&meaning).is_some()
                        || knowledge::story_told(self.view, self.me, &inquiry).is_some()
                };
                let is_admitted = |claim: &Belief| !matches!(self.candour(claim), Candour::Guilty) || is_out();
                knowledge::known(self.view, self.me, &inquiry).iter().any(is_admitted)
            }
            Some(Matter::Kin(kinship)) => !self.kin_asked_of(&meaning, kinship).is_empty(),
            Some(Matter::Emotion(emotion)) => !self.shown(&meaning, *emotion).is_empty(),
            Some(Matter::Link(link)) => {
                [Link::Likes, Link::Dislikes].contains(link)
                    || meaning.act == Act::AskWhether
                    || !self.linked(&meaning, *link).is_empty()
            }
        }
    }

    /// The speaker's own belief that says what a move does.
    pub fn speakers_belief(&self, meaning: &Meaning) -> Option<Belief> {
        let inquiry = Inquiry { first: meaning.who, event: None, ..self.inquiry(meaning) };
        knowledge::known(self.view, self.asker, &inquiry)
            .into_iter()
            .find(|claim| claim.is_believed() && meaning.matter.is_some())
    }

    pub fn speaker_believes(&self, remark: &Remark) -> bool {
        self.meaning(remark).is_some_and(|meaning| self.speakers_belief(&meaning).is_some())
    }

    /// The gravest misdeed that the speaker knows of, or else that the listener does.
    pub fn gravest_misdeed(&self) -> Option<Belief> {
        let gravest = |holder| {
            let all = knowledge::beliefs(self.view, holder)
                .filter(|claim| claim.is_affirmed() && knowledge::is_misdeed(self.view, claim.about.kind));
            let is_open = |claim: &&Belief| holder == self.asker || matches!(self.candour(claim), Candour::Free);
            let news = |claim: &Belief| {
                self.view.program.vocabulary.secret(claim.about.kind).map(|secret| (secret.unnoticed, secret.news))
            };
            all.filter(|claim| claim.about.first != self.asker && news(claim).is_some())
                .filter(is_open)
                .max_by_key(|claim| (news(claim), claim.since))
        };
        gravest(self.asker).or_else(|| gravest(self.me)).copied()
    }

    pub fn misdeed_in_mind(&self) -> Option<Remark> {
        // Where nobody holds beliefs, a crime is known by its name.
        let by_name = || {
            let kinds = Vec::from_iter(
                ["KILL", "STEAL", "SABOTAGE"].iter().flat_map(|sense| self.subjects.kinds_meaning(sense)),
            );
            let inquiry = Some(Inquiry { kinds, ..Inquiry::default() })
                .filter(|own| !own.kinds.is_empty() && !self.view.has_beliefs())?;
            self.sift(&inquiry)
                .free
                .into_iter()
                .find(|claim| self.view.program.vocabulary.kind(claim.about.kind).is_label())
        };
        self.gravest_misdeed().or_else(by_name).map(|claim| Remark { event: None, ..self.parts_of(&claim) })
    }

    pub fn is_misdeed(&self, remark: &Remark) -> bool {
        let is_guise = remark.fact.as_deref() == Some(parlour_model::WORE);
        is_guise
            || self
                .meaning(remark)
                .is_some_and(|meaning| meaning.kinds().iter().any(|&kind| knowledge::is_misdeed(self.view, kind)))
    }

    /// Whether they know of any deed in which all that a move names has a part.
    pub fn has_news_of(&self, remark: &Remark) -> bool {
        self.meaning(remark).is_some_and(|meaning| {
            let sifted = self.deeds_worth_telling(&self.inquiry(&meaning));
            let is_kept = sifted.kept.is_some_and(|(_, candour)| !matches!(candour, Candour::Guilty));
            meaning.thing.is_some() == remark.what.is_some() && (!sifted.free.is_empty() || is_kept)
        })
    }

    /// The latest misdeed that they would speak of in which a thing has a part.
    pub fn misdeed_over(&self, thing: &str) -> Option<Remark> {
        let naming = vec![self.view.roster().find_as(Nature::Thing, thing)?];
        let deeds = self.sift(&Inquiry { naming, ..Inquiry::default() }).free;
        deeds.iter().find(|deed| knowledge::is_misdeed(self.view, deed.about.kind)).map(|deed| self.parts_of(deed))
    }

    /// An event in the words in which they know it, whether or not they would say them. The guilty make out that they have none.
    pub fn retelling(&self, event: &Event) -> Option<String> {
        let claims = knowledge::known(self.view, self.me, &Inquiry { event: Some(event.id), ..Inquiry::default() });
        match claims
            .iter()
            .find(|claim| self.view.program.vocabulary.kind(claim.about.kind).is_label())
            .or(claims.first())
        {
            Some(claim) if matches!(self.candour(claim), Candour::Guilty) && !self.reversed().knows_of(event) => None,
            Some(claim) => Some(self.claim_clause(claim, &[])),
            None => knowledge::would_speak_of(self.view, [self.me, self.asker], event)
                .and_then(|_| self.talker().retells(event)),
        }
    }

    /// When the speaker takes the deed of a move to have been done, or else when the listener would say that it was.
    pub fn time_of(&self, remark: &Remark) -> Option<parlour_core::Step> {
        let inquiry = self.inquiry(&self.meaning(remark)?);
        let mut claims = knowledge::known(self.view, self.asker, &inquiry).into_iter().chain(self.sift(&inquiry).free);
        claims.find(|claim| claim.deed.is_some()).map(|claim| claim.since)
    }

    /// The time of the earliest deed that they would tell in answer to a question.
    pub fn earliest_told(&self, remark: &Remark) -> Option<parlour_core::Step> {
        let told = self.sift(&self.inquiry(&self.meaning(remark).filter(|_| self.is_deed(remark))?)).free;
        told.iter().take(super::answers::MOST_TOLD).map(|claim| claim.since).min()
    }

    /// The exchange that has this label, if a speaker could ever choose it.
    pub fn playable(&self, kind: KindId) -> Option<usize> {
        self.view.program.exchanges.iter().position(|own| own.label == kind && own.directed && !own.is_bark)
    }

    /// The first exchange that has one of some names or senses. One that is open now comes before one that is not.
    pub fn exchange_meaning<'k>(&self, keys: impl Iterator<Item = &'k str>) -> Option<String> {
        let (program, mut found) = (self.view.program, Vec::new());
        for key in keys {
            let named = program.vocabulary.fact(&Name::new(key, parlour_model::Span::NOWHERE)).ok();
            found.extend(
                named.into_iter().chain(self.subjects.kinds_meaning(key)).filter_map(|kind| self.playable(kind)),
            );
        }
        let is_open = |&&exchange: &&usize| {
            let made = parlour_sim::Move { exchange, actor: self.asker, target: self.me };
            matches!(self.world.simulation.decider().plan(made), Ok(Some(_)))
        };
        found.iter().find(is_open).or(found.first()).map(|&exchange| program.exchange_name(exchange).to_owned())
    }

    /// The first exchange whose intent is to make a fact hold.
    pub fn exchange_to_start(&self, kind: KindId) -> Option<&str> {
        let program = self.view.program;
        let starts = |own: &parlour_sim::Exchange| {
            own.directed && own.intent.is_some_and(|at| program.intents[at].kind == kind && program.intents[at].up)
        };
        program.exchanges.iter().position(starts).map(|exchange| program.exchange_name(exchange))
    }

    pub fn has_part_in(&self, event: &Event, person: CharacterId) -> bool {
        let record = &event.detail;
        let summary = record.scene().and_then(|scene| self.view.program.scenes[scene].summary.as_ref());
        [event.actor, event.target].contains(&Some(person))
            || summary.is_some_and(|own| own.names(&|term| record.binding.person(term) == person))
    }

    /// Whether they would speak of an event, or believe the whole of it.
    pub fn knows_of(&self, event: &Event) -> bool {
        let is_of_it = |claim: &Belief| {
            claim.deed == Some(event.id)
                && claim.value == Value::TRUE
                && claim.is_believed()
                && claim.about.first.is_person()
        };
        knowledge::would_speak_of(self.view, [self.me, self.asker], event).is_some()
            || knowledge::beliefs(self.view, self.me).any(is_of_it)
    }

    /// A move as it can be made in this world, if it can be made at all.
    pub fn completed(&self, mut remark: Remark) -> Option<Remark> {
        let (me, is_topic) = (Some(self.world.id_of(self.me)), self.topic(&remark).is_some());
        let Some(meaning) = self
            .meaning(&remark)
            .filter(|_| ![Act::Play, Act::Promise, Act::Order, Act::Introduce].contains(&remark.act))
        else {
            let is_lost_word = [Act::Tell, Act::Deny].contains(&remark.act) && remark.fact.as_deref() == Some(WAS_AT);
            return if remark.act == Act::Play && remark.fact.is_none() {
                None
            } else if is_lost_word {
                Some(Remark::new(Act::Comment))
            } else {
                Meaning::of(self.world, &remark).is_ok().then_some(remark)
            };
        };
        let is_regard = matches!(meaning.matter, Some(Matter::Link(Link::Likes | Link::Dislikes)));
        match remark.act {
            Act::AskWhether | Act::AskWhat | Act::AskAbout
                if is_regard && (is_topic || meaning.whom.is_some()) && remark.who.is_some() =>
            {
                (remark.act, remark.fact) = (Act::AskOpinion, None)
            }
            Act::AskWho if meaning.matter.is_none() && meaning.who.is_some_and(|who| who.is_a(Nature::Guise)) => {
                let unmasking =
                    Remark { whom: remark.who.clone(), ..Remark::new(Act::AskWho).fact(parlour_model::WORE) };
                return self.completed(unmasking).or(Some(remark));
            }
            Act::AskWhat if meaning.matter.is_some() && meaning.kinds().is_empty() => remark.who = remark.who.or(me),
            Act::AskWhether if meaning.matter.is_none() && meaning.event.is_some() => remark.act = Act::AskAbout,
            Act::Tell | Act::Deny | Act::Accuse
                if meaning.kinds().is_empty() && (meaning.matter.is_some() || meaning.event.is_some()) =>
            {
                remark.act = Act::AskAbout
            }
            Act::Tell if remark.who == me && self.is_deed(&remark) && remark.place.is_none() => {
                remark.act = Act::Accuse
            }
            Act::Accuse
                if remark.fact.as_deref() == Some(parlour_model::LIED) && self.speakers_belief(&meaning).is_none() =>
            {
                return None;
            }
            _ => {}
        }
        Meaning::of(self.world, &remark).is_ok().then_some(remark)
    }
}
