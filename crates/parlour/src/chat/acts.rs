//! The moves that are no questions: telling, accusing, threatening, promising and the rest.

use parlour_core::{Key, Viewpoint};
use parlour_mind::beliefs::Belief;
use parlour_model::{Emotion, Name, Number, Reach, Span, WAS_AT};
use parlour_sim::knowledge::{self, Candour, Inquiry, Speech};
use parlour_sim::{Happening, Move};
use parlour_talk::simplified;

use super::answers::Answer;
use super::dialogue::Dialogue;
use super::focus::Promise;
use super::meaning::Meaning;
use crate::{Act, Remark};

/// How much closer a threat that frightens, and a promise that is believed, make someone count. These are in thousandths.
const FRIGHT: i64 = 400;
const ASSURANCE: i64 = 250;
/// Someone stands up to a threat whose boldness is above this, and doubts the word of one whom they like less than that.
const BOLD: f64 = 0.1;
const DISLIKED: f64 = -0.1;
const STRONGLY: Number = Number::from_thousandths(500);
const MILDLY: Number = Number::from_thousandths(250);

impl Dialogue<'_> {
    pub fn act(&mut self, meaning: &Meaning) {
        let remark = &meaning.remark;
        let everyday = match meaning.act {
            Act::Tell | Act::Deny => return self.tell(meaning),
            Act::Accuse => return self.accuse(meaning),
            Act::Threaten => return self.threaten(),
            Act::Promise => return self.promise(meaning),
            Act::Play => return self.play(meaning.exchange),
            Act::Introduce => {
                self.focus.name.clone_from(&remark.what);
                return self.reply.push(self.knower().says("met", &[], &[remark.what.as_deref().unwrap_or_default()]));
            }
            Act::Order => {
                let words =
                    [&remark.fact, &remark.place, &remark.what].into_iter().flatten().map(|own| simplified(own));
                format!("XORDER {}", Vec::from_iter(words).join(" "))
            }
            Act::Insult => "XINSULT".to_owned(),
            Act::Compliment => "XCOMPLIMENT".to_owned(),
            Act::Apologise => "XAPOLOGY".to_owned(),
            Act::Greet => "XASK HELLO".to_owned(),
            Act::Thank => "XASK THANKS".to_owned(),
            Act::Part => "XASK GOODBYE".to_owned(),
            Act::Comfort => return self.say("touched"),
            _ => {
                self.keep_in_mind(meaning.who.into_iter().chain(meaning.whom).collect(), "", Vec::new());
                return self.say("noted");
            }
        };
        let reply = self.run(&everyday, false);
        self.reply.push(reply);
    }

    /// Says whether it was open. If the listener has no line in it, they refuse or accept in these phrases.
    fn try_to_play(&mut self, exchange: usize, if_silent: [&str; 2]) -> bool {
        let first = self.world.view().next_event();
        let plan = self.world.simulation.decider().plan(Move { exchange, actor: self.asker, target: self.me });
        let Some(plan) = plan.map_err(|fault| self.note_fault(Err(fault))).ok().flatten() else { return false };
        let done = self.world.simulation.perform(Some(&plan)).map(drop);
        self.note_fault(done);
        match self.lines_since(first) {
            lines if lines.is_empty() => self.say(if_silent[usize::from(plan.accepted)]),
            lines => self.reply.extend(lines),
        }
        true
    }

    fn play(&mut self, exchange: Option<usize>) {
        let is_kindness = exchange.is_some_and(|at| {
            ["COMFORT", "HELP"].iter().any(|sense| {
                self.subjects.kinds_meaning(sense).contains(&self.world.view().program.exchanges[at].label)
            })
        });
        if !exchange.is_some_and(|exchange| {
            self.try_to_play(exchange, ["not_now", if is_kindness { "touched" } else { "agreed" }])
        }) {
            self.say(if is_kindness { "touched" } else { "not_now" });
        }
    }

    fn gesture(&mut self, name: &'static str, phrase: &'static str, stirs: &[(Emotion, Number)], cause: Option<u64>) {
        let cause = cause.and_then(|id| self.world.find_event(id).ok()).map(|event| event.id);
        self.speak([self.asker, self.me], Speech::Gesture { name, phrase, stirs: stirs.to_vec(), cause });
    }

    /// The claim that the speaker makes. Whereabouts are of the time that is in mind.
    fn statement(&self, meaning: &Meaning) -> Option<Belief> {
        let (knower, now) = (self.knower(), self.world.now());
        let claim = knower.supposed(meaning)?;
        let is_whereabouts = meaning.remark.fact.as_deref() == Some(WAS_AT);
        let since = meaning
            .steps
            .as_ref()
            .filter(|steps| is_whereabouts || steps.start() == steps.end())
            .map(|steps| (*steps.start()).clamp(-now.abs() - knower.a_day(), now));
        let since = since.or_else(|| is_whereabouts.then(|| knower.time_in_mind().unwrap_or(now)));
        // The speaker may know more of it than they have said.
        let own = knower.speakers_belief(meaning).filter(|_| meaning.act == Act::Tell && !is_whereabouts);
        let claim = Belief {
            about: own.map_or(claim.about, |own| own.about),
            since: since.unwrap_or(now),
            is_dated: since.is_some(),
            ..claim
        };
        Some(if meaning.act == Act::Deny {
            Belief { is_dated: claim.is_dated, ..knowledge::denial_of(&claim, claim.since) }
        } else {
            claim
        })
    }

    fn tell(&mut self, meaning: &Meaning) {
        let (Some(claim), view) = (self.statement(meaning), self.world.view()) else { return };
        let (kind, first, knower) = (view.program.vocabulary.kind(claim.about.kind), view.next_event(), self.knower());
        let lacks_whom = kind.declared.reach != Reach::Personal && !kind.is_label() && !claim.about.second.is_known();
        let is_tellable =
            knowledge::can_be_told(view, claim.about) && !lacks_whom && (kind.is_label() || meaning.act == Act::Tell);
        let known = knowledge::known(view, self.me, &knower.inquiry(meaning)).into_iter().find(Belief::is_believed);
        let is_guilty = known.is_some_and(|known| !matches!(knower.candour(&known), Candour::Free));
        let is_deed = kind.is_label();
        let is_sure = claim.about.first == self.me || knowledge::is_common(view, claim.about.kind);
        let parts = Remark { act: Act::default(), ..meaning.remark.clone() };
        // The guilty and the innocent agree alike that they did nothing.
        let is_cleared = meaning.act == Act::Deny && claim.about.first == self.me && (is_guilty || known.is_none());
        let mut lines = Vec::new();
        if is_tellable {
            self.speak([self.asker, self.me], Speech::Statement(claim));
            lines = self.lines_since(first);
        }
        if lines.is_empty() || is_cleared {
            let phrase = match (meaning.act == Act::Tell, known.is_some()) {
                _ if is_cleared => "knew",
                _ if is_guilty => "noted",
                (true, true) => "knew",
                (false, true) => "not_so",
                (true, false) if is_sure && is_deed => "not_known",
                (true, false) if is_sure => "not_so",
                (false, false) if is_sure => "knew",
                _ => "noted",
            };
            lines = vec![self.knower().says(phrase, &[], &[])];
        }
        self.give(meaning, Answer { says: lines, claim: Some(parts), ..Answer::default() });
    }

    /// With nothing to go on it is only a rude question, which the guilty and the innocent deny alike.
    fn accuse(&mut self, meaning: &Meaning) {
        if meaning.matter.is_none() {
            self.gesture("accuse", "narration.talk.accused", &[(Emotion::Anger, MILDLY)], None);
            return self.say("not_i");
        }
        let meaning = Meaning { who: Some(self.me), act: Act::AskWhether, ..meaning.clone() };
        let (first, knower) = (self.world.view().next_event(), self.knower());
        let Some(charge) = knower.speakers_belief(&meaning).filter(|_| self.world.view().has_beliefs()) else {
            let (answer, is_owned) = (knower.answer(&meaning), !knower.sift(&knower.inquiry(&meaning)).free.is_empty());
            if !is_owned {
                self.gesture("accuse", "narration.talk.accused", &[(Emotion::Anger, MILDLY)], None);
            }
            return self.give(&meaning, answer);
        };
        let is_open = knower.sift(&Inquiry { event: None, ..knower.inquiry(&meaning) }).kept.is_none();
        let parts = knower.parts_of(&charge);
        let admits = self.world.simulation.decider().would_own_up(self.asker, self.me);
        let admits = admits.map_err(|fault| self.note_fault(Err(fault))).unwrap_or_default();
        self.speak([self.asker, self.me], Speech::Charge(charge, admits || is_open));
        let says = self.lines_since(first);
        self.give(&meaning, Answer { says, claim: Some(parts), ..Answer::default() });
    }

    fn number(&self, name: &str, second: parlour_core::CharacterId) -> f64 {
        let view = self.world.view();
        let kind = view.program.vocabulary.fact(&Name::new(name, Span::NOWHERE));
        kind.map_or(0.0, |kind| view.facts().value(Key { kind, first: self.me, second }).0.to_f64().clamp(-1.0, 1.0))
    }

    /// The speaker counts as closer for a day, and whatever was last refused is asked again.
    fn press(&mut self, leeway: i64) {
        let (had, until) = self.focus.leeway;
        self.focus.leeway = (
            if self.world.now() <= until { had.max(leeway) } else { leeway },
            self.world.now() + self.knower().a_day(),
        );
        if let Some(meaning) = self.focus.refused.take().and_then(|refused| Meaning::of(self.world, &refused).ok()) {
            self.make(&meaning);
        }
    }

    fn threaten(&mut self) {
        let nobody = parlour_core::CharacterId::NOBODY;
        let boldness = self.number("dominance", self.asker)
            + (self.number("extraversion", nobody) - self.number("neuroticism", nobody)) / 2.0;
        let (is_cowed, knower) = (boldness <= BOLD, self.knower());
        let own = self.subjects.kinds_meaning("THREATEN").into_iter().find_map(|kind| knower.playable(kind));
        if !own
            .is_some_and(|exchange| self.try_to_play(exchange, ["defiant", if is_cowed { "cowed" } else { "defiant" }]))
        {
            let stirs = if is_cowed {
                [(Emotion::Fear, STRONGLY), (Emotion::Anger, MILDLY)]
            } else {
                [(Emotion::Anger, STRONGLY), (Emotion::Reproach, MILDLY)]
            };
            self.gesture("threaten", "narration.talk.threatened", &stirs, None);
            self.say(if is_cowed { "cowed" } else { "defiant" });
        }
        if is_cowed {
            self.press(FRIGHT);
        }
    }

    fn promise(&mut self, meaning: &Meaning) {
        let (view, event) = (self.world.view(), self.world.next_event());
        let lies = view.program.vocabulary.fact(&Name::new(parlour_model::LIED, Span::NOWHERE));
        let is_liar = knowledge::beliefs(view, self.me).any(|claim| {
            Ok(&claim.about.kind) == lies.as_ref() && claim.about.first == self.asker && claim.is_affirmed()
        });
        if is_liar || self.number("liking", self.asker) < DISLIKED {
            return self.say("wary");
        }
        self.gesture("promise", "narration.talk.promised", &[], None);
        self.say("trusting");
        match &meaning.remark.fact {
            Some(exchange) => {
                let (whom, due) =
                    (self.world.id_of(meaning.whom.unwrap_or(self.me)), self.world.now() + self.knower().a_day());
                self.focus.promise = Some(Promise { exchange: exchange.clone(), whom, event, due });
            }
            None => self.press(ASSURANCE),
        }
    }

    /// When they next talk, they take up a promise that has been kept or has fallen due.
    pub fn review_promise(&mut self) {
        let Some(promise) = self.focus.promise.take() else { return };
        let whom = self.world.view().roster().find(&promise.whom);
        let is_kept = self.world.remembered(promise.event).take_while(|event| event.step <= promise.due).any(|event| {
            let is_it = event.detail.credit.as_ref().is_some_and(|credit| credit.name == promise.exchange);
            is_it
                && matches!(event.detail.happening, Happening::Exchange(_))
                && (event.actor, event.target) == (Some(self.asker), whom)
        });
        if is_kept {
            self.gesture(
                "keep a promise",
                "narration.talk.kept",
                &[(Emotion::Gratitude, STRONGLY)],
                Some(promise.event),
            );
            self.say("word_kept");
        } else if self.world.now() > promise.due {
            self.gesture("break a promise", "narration.talk.broke", &[(Emotion::Anger, STRONGLY)], Some(promise.event));
            self.say("word_broken");
        } else {
            self.focus.promise = Some(promise);
        }
    }
}
