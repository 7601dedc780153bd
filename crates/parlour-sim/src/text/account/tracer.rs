//! Goes from cause to cause, and tells each one that adds something.

use parlour_core::{CharacterId, EventId, Key, KindId};
use parlour_mind::beliefs::{Flaw, Way};
use parlour_model::{Number, Upshot, narration};
use parlour_rules::{Binding, Evidence};

use super::prose::{Joint, Prose};
use super::{AIM, Account, DIRECTED, Historian, PLAIN, TOPIC};
use crate::layers::knowledge::{beliefs, keeps_back, would_speak_of};
use crate::record::{Decision, Event, Happening, PlotSort, Reason};
use crate::text::screens::is_quiet;
use crate::view::View;

/// An account stops after so many events, and at the second deed behind the one that it explains.
const MOST_EVENTS: usize = 10;
const MOST_DEEDS: usize = 2;

pub(super) struct Tracer<'a> {
    historian: Historian<'a>,
    view: View<'a>,
    pub prose: Prose<'a>,
    /// Whose account it is, if not the narrator's.
    speaker: Option<CharacterId>,
    events: Vec<EventId>,
    deeds: usize,
    /// Toward whom the last fact or relation was, which picks among the emotions of the event behind it.
    toward: Option<CharacterId>,
    /// The phrase for a lie or a muddle that has been found behind a deed, and the one that the account is to lead with.
    pub surprise: Option<&'static str>,
    pub lead: Option<&'static str>,
    /// It passes over what adds nothing, as edition 0.2 does.
    is_terse: bool,
    /// The last clause was a reason, which a feeling would only say again.
    gave_a_reason: bool,
    /// The last clause ended with this teller's name.
    last_teller: Option<CharacterId>,
    /// With `lives`: the year of the last event that was told, and the kind of the fact that led to the next.
    year: Option<i64>,
    sought: Option<KindId>,
}

impl<'a> Tracer<'a> {
    pub fn new(historian: Historian<'a>, speaker: Option<CharacterId>) -> Self {
        let view = historian.view;
        Self {
            historian,
            view,
            prose: Prose::new(view, speaker, historian.listener),
            speaker,
            events: Vec::new(),
            // In conversation they give one reason, and not the reasons for that.
            deeds: if historian.listener.is_some() { MOST_DEEDS } else { 0 },
            toward: None,
            surprise: None,
            lead: None,
            is_terse: view.program.model.is_current(),
            gave_a_reason: false,
            last_teller: None,
            year: view.program.lives.as_ref().map(|rules| rules.year_of(view.now())),
            sought: None,
        }
    }

    /// Lets it tell the decision behind one deed more.
    pub fn allow_a_deed(&mut self) {
        self.deeds = self.deeds.saturating_sub(1);
    }

    pub fn finish(self) -> Account {
        let sentences = self.prose.finish();
        Account {
            text: sentences.join(" "),
            gist: sentences.into_iter().next().unwrap_or_default(),
            events: self.events,
        }
    }

    fn is_privy(&self, person: Option<CharacterId>) -> bool {
        self.speaker.is_none_or(|me| person == Some(me))
    }

    /// Tells an event and what lay behind it. Says whether there was anything that could be told.
    pub fn follow(&mut self, id: EventId, joint: Joint) -> bool {
        let view = self.view;
        let Some(event) = view.chronicle().get(id) else {
            if self.speaker.is_none() {
                self.prose.stock(Joint::Afresh, narration::FORGOTTEN, Binding::EMPTY);
            }
            return self.speaker.is_none();
        };
        if self.events.len() == MOST_EVENTS || self.events.contains(&id) {
            return true;
        } else if let Some(me) = self.speaker.filter(|&me| !self.would_tell(me, event)) {
            let hearsay = beliefs(self.view, me)
                .filter(|own| own.deed == Some(id) && own.way == Way::Told && own.is_believed())
                .last();
            return hearsay.and_then(|own| own.event).is_some_and(|told| self.follow(told, joint));
        } else if let Some(me) = self.speaker.filter(|&me| event.detail.circumstances().fools(me)) {
            // They can give only what they saw.
            let seen = beliefs(view, me).filter(|belief| belief.deed == Some(id) && belief.is_affirmed());
            let Some(seen) = seen.filter(|belief| view.is_label(belief.about)).last() else { return false };
            self.events.push(id);
            self.prose.claim(joint, seen);
            return true;
        }
        self.events.push(id);
        // A quiet trigger's name means nothing to a reader. Its summary, if it has one, is the author's last word on the matter.
        let is_bookkeeping = self.is_terse
            && joint != Joint::Afresh
            && is_quiet(view, event)
            && matches!(event.detail.happening, Happening::Trigger);
        if is_bookkeeping && (!event.detail.authored || self.speaker.is_some()) {
            let told = self.events.len();
            self.ground(&event.detail.evidence, joint);
            return self.events.len() > told;
        }
        // That a relation moved says no more than the reason that led here has.
        if joint != Joint::Afresh && matches!(event.detail.happening, Happening::Relation) && !event.causes.is_empty() {
            let cause = self.stirred_by(event);
            self.toward = event.target;
            return cause.is_some_and(|cause| self.follow(cause, joint));
        }
        // Nor does an action that the author has no words for add anything to its goal.
        if joint != Joint::Afresh && matches!(event.detail.happening, Happening::Activity) && !event.detail.authored {
            let goal = event
                .causes
                .iter()
                .filter_map(|&id| view.chronicle().get(id))
                .rfind(|own| matches!(own.detail.happening, Happening::Goal(_)));
            return goal.is_some_and(|goal| self.follow(goal.id, joint));
        }
        let toward = self.toward.take();
        let follows_a_reason = std::mem::take(&mut self.gave_a_reason) && self.is_terse;
        if follows_a_reason
            && matches!(event.detail.happening, Happening::Emotion(_))
            && let Some(&cause) = event.causes.last().filter(|_| self.speaker.is_none() && !event.detail.faded)
        {
            return self.follow(cause, joint);
        }
        // Someone who has said how they feel need only say why.
        if self.historian.listener.is_some()
            && self.events.len() == 1
            && matches!(event.detail.happening, Happening::Emotion(_))
        {
            return event.causes.last().is_some_and(|&cause| self.follow(cause, joint));
        }
        let is_root =
            matches!(event.detail.happening, Happening::Backstory) && event.detail.authored && self.events.len() > 2;
        let joint = if is_root && self.is_terse && joint != Joint::Afresh { Joint::Root } else { joint };
        match &event.detail.happening {
            Happening::Emotion(own)
                if let Some(felt) = own.triggered.iter().find(|own| toward.is_some() && own.toward == toward) =>
            {
                self.prose.feeling(joint, event.detail.binding[0], felt)
            }
            _ => self.prose.event(joint, event),
        }
        if let Some(year) = view.program.lives.as_ref().map(|rules| rules.year_of(event.step))
            && self.year.replace(year) != Some(year)
        {
            self.prose.in_year(year);
        }
        self.toward = event.target.filter(|_| matches!(event.detail.happening, Happening::Relation));
        if let Some((actor, guise)) =
            event.actor.and_then(|actor| Some((actor, event.detail.circumstances().guise_of(actor)?)))
            && self.speaker.is_none()
        {
            self.prose.aside(narration::SEEMED, Binding::of([actor, guise]));
        }
        if let Some(phrase) = self.lead.take() {
            self.prose.lead_with(phrase);
        }
        if event.detail.faded {
            if self.speaker.is_none() {
                self.prose.stock(Joint::Afresh, narration::FORGOTTEN, Binding::EMPTY);
            }
        } else if !is_bookkeeping {
            self.look_behind(event);
        }
        true
    }

    fn would_tell(&self, me: CharacterId, event: &Event) -> bool {
        let (record, view) = (&event.detail, self.view);
        match self.historian.listener {
            Some(listener) if keeps_back(view, [me, listener], event) => return false,
            Some(listener) if would_speak_of(view, [me, listener], event) == Some(Way::Knew) => return true,
            _ => {}
        }
        match &record.happening {
            Happening::Emotion(feeling) => {
                event.actor == Some(me) && feeling.displays.iter().all(|own| own.weight >= Number::ZERO)
            }
            Happening::Relation
            | Happening::Goal(_)
            | Happening::Habit
            | Happening::Reading
            | Happening::Exposure(_) => event.actor == Some(me),
            Happening::Discussion(own) => own.people.contains(&me),
            Happening::Story(_) => false,
            Happening::Plot(twist) if twist.sort == PlotSort::Scheme => {
                event.actor == Some(me) && twist.outcome.is_some()
            }
            _ => {
                let missed = |key: &Key| {
                    key.second == me && view.program.vocabulary.secret(key.kind).is_some_and(|own| own.unnoticed)
                };
                let was_target = event.target == Some(me)
                    && (record.happening.belief().is_some() || !record.labels.iter().any(missed));
                let was_there = event.actor == Some(me) || was_target || record.witnesses.contains(&me);
                (was_there || beliefs(self.view, me).any(|own| own.event == Some(event.id)))
                    && !self.historian.is_guilty_secret(me, event)
            }
        }
    }

    /// What moved a relation: its holder's own emotion, or else the other's face.
    fn stirred_by(&self, event: &Event) -> Option<EventId> {
        let is_own = |id: &&EventId| self.view.chronicle().get(**id).is_some_and(|own| own.actor == event.actor);
        event.causes.iter().rfind(is_own).or(event.causes.last()).copied()
    }

    pub fn look_behind(&mut self, event: &Event) {
        let chronicle = self.view.chronicle();
        let cause = |fits: &dyn Fn(&Event) -> bool| {
            event.causes.iter().rev().filter_map(|&id| chronicle.get(id)).find(|own| fits(own)).map(|own| own.id)
        };
        let next = match &event.detail.happening {
            Happening::Exchange(decision) | Happening::Goal(decision) => {
                self.deeds += 1;
                if self.deeds <= MOST_DEEDS {
                    self.decision(event, decision);
                }
                return;
            }
            Happening::Told(None, flaw) if self.is_privy(event.actor) => {
                if let Some(liar) = event.actor.filter(|_| flaw.is_some() && self.speaker.is_none()) {
                    self.prose.stock(Joint::Afresh, narration::LYING, Binding::of([liar]));
                }
                self.ground(&event.detail.evidence, Joint::Because);
                return;
            }
            Happening::Told(_, flaw) if self.speaker.is_none() => return self.hearsay(event, *flaw),
            Happening::Told(belief, _) => {
                let lie = |own: &&parlour_mind::beliefs::Belief| {
                    self.view.program.knowledge.as_ref().is_some_and(|knowledge| own.about.kind == knowledge.lied)
                        && own.is_believed()
                        && belief.is_some_and(|told| {
                            Some(own.about.first) == told.origin && own.about.second == told.about.first
                        })
                };
                let liar = self.speaker.and_then(|me| beliefs(self.view, me).find(lie)).map(|own| own.about.first);
                if let Some(liar) = liar {
                    self.prose.stock(Joint::Afresh, narration::LYING, Binding::of([liar]));
                }
                return;
            }
            Happening::Plot(twist) if twist.is_opening || twist.sort != PlotSort::Scheme || self.speaker.is_none() => {
                // An event in the engine's own words has given its setback already.
                let is_said = twist.sort == PlotSort::Scheme && !twist.is_opening && !event.detail.authored;
                let is_weighed = !is_said && self.weigh(&twist.reasons, true, event.actor, Joint::Because);
                let is_grounded =
                    (is_weighed && twist.is_opening) || self.ground(&event.detail.evidence, Joint::Because);
                if let Some(&last) = event.causes.last().filter(|_| !is_grounded) {
                    let is_cause = !is_weighed
                        && matches!(twist.outcome, Some(Upshot::Succeeded | Upshot::Kept) | None)
                        && !is_said;
                    self.follow(last, if is_cause { Joint::Because } else { Joint::Afresh });
                }
                return;
            }
            Happening::Relation => self.stirred_by(event),
            Happening::Activity => cause(&|own| matches!(own.detail.happening, Happening::Goal(_))),
            // Once the account has gone some way, a scene that its author has worded is a fair place to stop.
            Happening::Trigger if self.is_terse && event.detail.authored && self.deeds >= MOST_DEEDS => return,
            Happening::Trigger | Happening::Breach | Happening::Setback => {
                self.ground(&event.detail.evidence, Joint::Because);
                return;
            }
            Happening::Death | Happening::Departure => cause(&|own| !matches!(own.detail.happening, Happening::Change)),
            Happening::Emotion(_)
            | Happening::Habit
            | Happening::Exposure(_)
            | Happening::Story(_)
            | Happening::Chat => event.causes.last().copied(),
            _ => None,
        };
        let joint = if matches!(event.detail.happening, Happening::Story(_) | Happening::Chat) {
            Joint::Afresh
        } else {
            Joint::Because
        };
        if let Some(id) = next {
            self.follow(id, joint);
        }
    }

    fn decision(&mut self, event: &Event, decision: &Decision) {
        let is_refusal = matches!(event.detail.happening, Happening::Exchange(_)) && !decision.accepted;
        // Further back, what matters of a refused exchange is the attempt, unless its labels are the responder's.
        let is_about_answer =
            self.events.len() == 1 || event.detail.labels.iter().any(|own| Some(own.first) == event.target);
        // If the actor was told to, only the answer was anyone's choice.
        let is_welcomed = !decision.chosen
            && self.events.len() == 1
            && decision.response.iter().any(|reason| reason.weight > Number::ZERO);
        let is_answer = match self.speaker {
            Some(me) => Some(me) == event.target,
            None => {
                (is_refusal || is_welcomed) && is_about_answer && decision.desire.iter().all(|own| own.rule.id != TOPIC)
            }
        };
        let (who, reasons) =
            if is_answer { (event.target, &decision.response) } else { (event.actor, &decision.desire) };
        if self.is_terse && self.speaker.is_none() && self.events.len() == 1 && !self.prose.has_led {
            self.concede(reasons, !(is_answer && is_refusal));
        }
        if self.is_privy(who) && !self.weigh(reasons, !(is_answer && is_refusal), who, Joint::Because) {
            let facts = if is_answer { &[][..] } else { &event.detail.evidence };
            let is_hiding = self.speaker.is_some()
                && is_answer == is_refusal
                && reasons.iter().any(|own| (own.weight < Number::ZERO) == (is_answer && is_refusal));
            if !self.ground(facts, Joint::Because) && is_hiding {
                self.prose.stock(Joint::Afresh, narration::OWN_REASONS, Binding::EMPTY);
            }
        }
    }

    /// Tells a reason that pulled the other way, if it was a particular one and nearly carried the day.
    fn concede(&mut self, reasons: &[Reason], in_favour: bool) {
        let pull = |reason: &Reason| if in_favour { reason.weight } else { -reason.weight };
        let most = reasons.iter().map(pull).max().unwrap_or_default();
        let particular = reasons.iter().filter(|reason| reason.evidence.iter().any(|fact| fact.key.second.is_named()));
        let against = particular.filter(|reason| reason.is_a_clause(self.view)).min_by_key(|reason| pull(reason));
        if let Some(reason) = against.filter(|reason| most > Number::ZERO && -pull(reason).times(3) >= most) {
            self.prose.although(reason);
        }
    }

    /// Tells the weightiest reason in one direction. Someone's own account passes over those that give away a secret.
    pub fn weigh(&mut self, reasons: &[Reason], in_favour: bool, who: Option<CharacterId>, joint: Joint) -> bool {
        // A character knows nothing of the director.
        let is_admitted = |own: &&Reason| {
            self.speaker.is_none_or(|me| {
                own.rule.id != DIRECTED && own.evidence.iter().all(|fact| !self.historian.is_secret_of(me, fact.key))
            })
        };
        let pull = |own: &&Reason| if in_favour { own.weight } else { -own.weight };
        let chief = reasons
            .iter()
            .filter(|own| pull(own) > Number::ZERO)
            .filter(is_admitted)
            .max_by_key(|own| (own.rule.id == AIM, pull(own), own.evidence.len()));
        let Some(chief) = chief else { return false };
        if [AIM, PLAIN, DIRECTED].contains(&&*chief.rule.id) {
            self.prose.worded(joint, chief);
            let source = chief.evidence.first().and_then(|fact| self.view.event(fact.cause.event()?));
            match source.filter(|event| matches!(&event.detail.happening, Happening::Plot(twist) if twist.is_opening)) {
                // The event in which they took up their aim would only say it again.
                Some(opening)
                    if !self.events.contains(&opening.id) && !opening.detail.faded && self.speaker.is_none() =>
                {
                    self.events.push(opening.id);
                    self.look_behind(opening);
                }
                Some(_) => {}
                None => _ = self.ground(&chief.evidence, Joint::Because),
            }
            return true;
        }
        let source = chief.evidence.first().and_then(|fact| self.view.event(fact.cause.event()?));
        let joint = match chief.rule.id == TOPIC {
            // Why a deed was done is not why it is talked of.
            true if self.is_terse && source.is_some_and(|source| source.detail.happening.is_deed()) => {
                self.deeds = MOST_DEEDS;
                Joint::Namely
            }
            true => joint,
            false => self.prose.reason(joint, chief, who),
        };
        self.gave_a_reason = chief.rule.id != TOPIC && chief.is_a_clause(self.view);
        self.ground(&chief.evidence, joint);
        self.gave_a_reason = false;
        true
    }

    /// Follows the latest of the events that some facts come from.
    pub fn ground(&mut self, facts: &[Evidence], joint: Joint) -> bool {
        let view = self.view;
        let telling = facts.iter().filter(|own| {
            let kind = view.program.vocabulary.kind(own.key.kind);
            // A need rises by itself, and where someone stands is no cause of anything.
            kind.declared.fills.is_none()
                && !kind.link.is_some_and(parlour_model::Link::is_of_life)
                && view.program.lives.as_ref().is_none_or(|rules| !rules.is_of_family(own.key.kind))
                && self.speaker.is_none_or(|me| !self.historian.is_secret_of(me, own.key))
        });
        let need = facts.iter().find(|own| view.program.vocabulary.kind(own.key.kind).declared.fills.is_some());
        // What was inherited goes back to where the last holder had it from, and not to their death.
        let sought = self.sought.take().filter(|_| view.program.lives.is_some());
        let cause = |own: &Evidence| {
            let is_of_a_death = view.program.lives.is_some()
                && [view.program.fates.dead, view.program.fates.died].contains(&Some(own.key.kind));
            Some((
                (Some(own.key.kind) == sought, !is_of_a_death),
                self.historian.chief_cause(own)?,
                own.key.second,
                own.key.kind,
            ))
        };
        match telling.clone().filter_map(cause).max() {
            Some((_, id, toward, kind)) => {
                self.sought = Some(kind).filter(|&kind| view.program.vocabulary.kind(kind).link.is_none());
                self.toward = Some(toward).filter(|own| own.is_named());
                self.follow(id, joint)
            }
            None if let Some(need) = need => {
                self.prose.need(joint, need.key);
                true
            }
            None if self.is_terse && !self.events.is_empty() => false,
            None if self.speaker.is_none()
                && telling.clone().any(|own| own.key.second.is_named() || joint == Joint::Resumed) =>
            {
                self.prose.stock(Joint::Afresh, narration::ALWAYS, Binding::EMPTY);
                true
            }
            None => false,
        }
    }

    /// Goes back from mouth to mouth, to a witness or a liar.
    fn hearsay(&mut self, event: &Event, flaw: Option<Flaw>) {
        let (view, Some(teller)) = (self.view, event.actor) else { return };
        let causes = || event.causes.iter().filter_map(|&id| view.chronicle().get(id));
        let scene = causes().rfind(|own| own.step == event.step && own.detail.happening.belief().is_none());
        let knowledge = view.program.knowledge.as_ref();
        let is_answer = knowledge.is_some_and(|knowledge| {
            event.detail.labels.iter().any(|own| [knowledge.denied, knowledge.confessed].contains(&own.kind))
        });
        let last_teller = self.last_teller.take().filter(|_| self.is_terse);
        if self.deeds > 0 && self.surprise.is_none() {
            self.surprise =
                flaw.map(|flaw| if flaw == Flaw::Lie { narration::OVER_A_LIE } else { narration::OVER_A_MUDDLE });
        }
        if flaw == Some(Flaw::Lie) {
            self.prose.stock(Joint::Afresh, narration::LYING, Binding::of([teller]));
            self.deeds = MOST_DEEDS - 1;
            match scene.map(|own| (own, &own.detail.happening)) {
                Some((_, Happening::Exchange(own))) if is_answer => {
                    _ = self.weigh(&own.response, false, Some(teller), Joint::Because)
                }
                Some((scene, _)) if scene.actor == Some(teller) || !view.program.model.is_current() => {
                    self.look_behind(scene)
                }
                // It was an answer to another's question.
                _ => _ = self.ground(&event.detail.evidence, Joint::Because),
            }
            return;
        } else if flaw == Some(Flaw::Muddle) {
            self.prose.stock(Joint::Afresh, narration::MUDDLED, Binding::of([teller]));
        }
        let holder = if is_answer { event.target.unwrap_or(teller) } else { teller };
        let about = event.detail.happening.belief().map(|own| own.about);
        let is_source = |own: &&Event| match own.detail.happening.belief() {
            Some(belief) => flaw.is_some() || Some(belief.about) == about,
            None => Some(own.id) == event.detail.happening.belief().and_then(|own| own.deed),
        };
        let Some(source) = causes().rfind(is_source).filter(|_| self.events.len() < MOST_EVENTS) else { return };
        match (&source.detail.happening, source.actor) {
            (Happening::Told(_, earlier), Some(before)) if flaw.is_none() && !source.detail.faded => {
                self.events.push(source.id);
                match last_teller == Some(holder) {
                    true => self.prose.aside(narration::WHO_HAD_IT_FROM, Binding::of([holder, before])),
                    false => self.prose.stock(Joint::Afresh, narration::HAD_IT_FROM, Binding::of([holder, before])),
                }
                self.last_teller = Some(before);
                self.hearsay(source, *earlier);
            }
            (Happening::Told(..) | Happening::Exposure(_), _) => _ = self.follow(source.id, Joint::Afresh),
            _ => {
                self.events.push(source.id);
                if source.actor != Some(holder) && last_teller == Some(holder) && flaw.is_none() {
                    self.prose.aside(narration::WHO_SAW_IT, Binding::of([holder]));
                } else if source.actor != Some(holder) {
                    self.prose.stock(Joint::Afresh, narration::SAW_IT, Binding::of([holder]));
                }
            }
        }
    }
}
