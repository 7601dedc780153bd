//! What words do. The author's AIML says which deed it is, and a player's words only pick whom or what it is about.

use parlour_core::{CharacterId, Key};
use parlour_model::{Assertion, Problem, Reach};
use parlour_sim::{Destination, Move, PlanStep};
use parlour_talk::Deed;

use super::focus::Focus;
use super::knower::Knower;
use super::wits::Wits;
use crate::EventKind;

pub(super) const ORDERS: [&str; 6] = ["follow", "come", "wait", "stop", "go", "do"];
/// The exchanges that the everyday set plays, each with the sense of any that a world has in its place.
const SYNONYMS: [(&str, &str); 3] = [("insult", "MOCK"), ("compliment", "COMPLIMENT"), ("apologise", "APOLOGISE")];
/// For how many minutes of the world's day someone follows or waits.
const AN_HOUR: f64 = 60.0;
/// How often in that time someone who follows catches up.
const CATCHINGS_UP: u32 = 30;

type Turned = Result<Option<&'static str>, Problem>;

impl Wits<'_> {
    /// Gives what the character says in the scene that comes of it.
    pub fn carry_out(&mut self, deed: Deed) -> String {
        let first = self.world.next_event();
        let turned = match deed.kind {
            _ if self.world.view().is_asleep(self.me) => Ok(None),
            "exchange" => self.exchange(deed.name),
            "order" => self.order(deed),
            "rumour" => self.rumour(deed),
            _ => self.news(deed.of),
        };
        self.outcome = turned.map_err(|fault| self.fault = Some(fault)).ok().flatten().unwrap_or("impossible");
        let (me, mut events) = (self.world.id_of(self.me), self.world.events(first));
        let scene = events.find(|own| matches!(own.kind, EventKind::Exchange | EventKind::Told));
        let replies = events.filter(|own| own.kind == EventKind::Exchange);
        let lines = scene
            .into_iter()
            .chain(replies)
            .flat_map(|own| own.lines)
            .filter(|line| line.speaker.as_ref() == Some(&me));
        lines.map(|line| line.text).collect::<Vec<_>>().join(" ")
    }

    fn exchange(&mut self, name: &str) -> Turned {
        let (focus, view) = (Focus::default(), self.world.view());
        let knower = Knower::new(self.world, self.world.repertoire.subjects(view), [self.me, self.speaker], &focus);
        let named = |name: &str| {
            (0..view.program.exchanges.len())
                .find(|&at| view.program.exchange_name(at) == name && view.program.exchanges[at].directed)
        };
        let sense = SYNONYMS.iter().filter(|own| own.0 == name).map(|own| own.1);
        let found = named(name).or_else(|| named(&knower.exchange_meaning(sense)?));
        let simulation = &mut self.world.simulation;
        let plan = found
            .map(|exchange| simulation.decider().plan(Move { exchange, actor: self.speaker, target: self.me }))
            .transpose()?;
        let Some(plan) = plan.flatten() else { return Ok(None) };
        simulation.perform(Some(&plan)).map(|_| Some(if plan.accepted { "accepted" } else { "rejected" }))
    }

    fn order(&mut self, Deed { name, of, .. }: Deed) -> Turned {
        let Some(clock) = self.world.simulation.program().model.settings.clock else { return Ok(None) };
        let (hour, toward) = (clock.minutes(AN_HOUR), PlanStep::Go(Destination::Other, false));
        let steps = match name {
            "follow" => {
                Some([PlanStep::Wait(hour.div_ceil(CATCHINGS_UP)), toward].repeat(CATCHINGS_UP.min(hour) as usize))
            }
            "come" => Some(vec![toward]),
            "wait" => Some(vec![PlanStep::Wait(hour)]),
            "stop" => Some(vec![PlanStep::Wait(1)]),
            "go" => self.find("place", of).map(|(kind, _)| vec![PlanStep::Go(Destination::Place(kind), false)]),
            _ => self.find("action", of).map(|(action, _)| vec![PlanStep::Do(action, false)]),
        };
        let (Some(steps), simulation) = (steps, &mut self.world.simulation) else { return Ok(None) };
        let Some(actor) = simulation.actor(self.me).filter(|actor| steps.iter().all(|&step| actor.is_allowed(step)))
        else {
            return Ok(Some("forbidden"));
        };
        if matches!(steps[..], [PlanStep::Do(action, _)] if !actor.open_actions(self.me).contains(&action)) {
            return Ok(None);
        }
        let other = steps.contains(&toward).then_some(self.speaker);
        simulation.order(self.me, steps, other).map(|()| Some("accepted"))
    }

    fn rumour(&mut self, Deed { name, of, to, .. }: Deed) -> Turned {
        let vocabulary = &self.world.simulation.program().vocabulary;
        let secret = vocabulary
            .secrets
            .iter()
            .map(|own| (own.kind, &vocabulary.kind(own.kind).declared))
            .find(|own| own.1.name.text == name);
        let about = secret.and_then(|(kind, declared)| {
            let is_alone = declared.reach == Reach::Personal || (to.is_empty() && declared.summaries[0].is_some());
            Some(Key {
                kind,
                first: self.person(of)?,
                second: if is_alone { CharacterId::NOBODY } else { self.person(to)? },
            })
        });
        let Some(about) = about.filter(|own| own.first != own.second) else { return Ok(None) };
        let fact = self.world.fact_of(about);
        self.world.simulation.plant(
            &Assertion { fact, is_denial: false, turns_ago: None },
            self.me,
            Some(self.speaker),
        )?;
        let is_believed = parlour_sim::knowledge::beliefs(self.world.view(), self.me)
            .any(|own| own.about == about && own.is_believed());
        Ok(Some(if is_believed { "accepted" } else { "rejected" }))
    }

    fn news(&mut self, of: &str) -> Turned {
        let (first, of) = (self.world.next_event(), self.person(of));
        self.world.simulation.share_news(self.me, self.speaker, of)?;
        Ok((self.world.next_event() > first).then_some("accepted"))
    }
}
