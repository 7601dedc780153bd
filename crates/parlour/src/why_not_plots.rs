//! Why a scheme is not taken up, or a gathering is not held.

use parlour_rules::Binding;
use parlour_sim::plots::{Delay, Snag};
use parlour_sim::text::text_of;

use crate::why_not::Behind;
use crate::{Error, Verdict, WhyNot, World};

impl World {
    /// `source` is its place among the model's scripts. A gathering takes no people.
    pub(crate) fn why_not_plot(
        &self,
        source: usize,
        [actor, target]: [&str; 2],
        behind: &mut Behind,
    ) -> Result<WhyNot, Error> {
        let (view, written) = (self.view(), &self.simulation.program().model.drama.scripts[source]);
        let (name, answer) = (&written.name.text, self.blank_answer(written.name.span));
        let ids = if written.is_scheme() {
            [actor].into_iter().chain((target != actor).then_some(target)).collect()
        } else {
            Vec::new()
        };
        if ids.len() > written.roles.len() || ids.contains(&"") {
            return Err(Error::Request(format!(
                "write it as `{name}({})`",
                ["NAME", "OTHER"][..written.roles.len()].join(", ")
            )));
        }
        let people = Binding::of(ids.iter().map(|id| self.find_character(id)).collect::<Result<Vec<_>, _>>()?);
        let it = if written.is_scheme() { format!("{name}({})", ids.join(", ")) } else { format!("`{name}`") };
        let barred = |text| Ok(WhyNot { verdict: Verdict::Barred, text, ..answer.clone() });
        let Some(at) = view.program.drama.scripts.iter().position(|script| script.source == source) else {
            return barred(self.phrase("why_not.disabled", &[&it]));
        };
        if self.ending().is_some() {
            return barred(self.phrase("why_not.ended", &[]));
        } else if let Some(dead) = people.people().find(|&person| view.is_dead(person)) {
            return barred(self.phrase("why_not.dead", &[&self.id_of(dead)]));
        }
        let plots = self.simulation.plots();
        let mut answer = match self.checked(plots.snag(view, self.simulation.life(), at, people))? {
            Some(Snag::Condition(found)) => self.failed(
                &it,
                &written.gate.conditions[found.condition],
                &view.program.drama.scripts[at].gate.roles,
                found,
                behind,
            ),
            Some(Snag::Unwilling(reasons)) => {
                let (text, desire) = (self.phrase("why_not.unwanted", &[&actor, &it]), Some(self.weighing(&reasons)));
                behind.reasons = reasons;
                WhyNot { verdict: Verdict::Unwanted, text, desire, ..answer }
            }
            snag => {
                let (verdict, text) = self.snag_text(snag, &it, source, people);
                WhyNot { verdict, text, ..answer }
            }
        };
        let last =
            plots.last_held(at).and_then(|event| view.event(event)).filter(|_| answer.verdict != Verdict::Wanted);
        if let Some(event) = last {
            answer.text += &self.phrase(
                "why_not.last_held",
                &[&self.moment_text(event.step), &text_of(view, event).trim_end_matches('.')],
            );
        }
        Ok(answer)
    }

    fn snag_text(&self, snag: Option<Snag>, it: &str, source: usize, people: Binding) -> (Verdict, String) {
        let (view, written) = (self.view(), &self.simulation.program().model.drama.scripts[source]);
        let (actor, time) = (
            people.get(0).map(|actor| self.id_of(actor)).unwrap_or_default(),
            written.time.map(|time| format!("{}:{:02}", time / 60, time % 60)),
        );
        match snag {
            Some(Snag::UnderWay(at)) => {
                let thread = &self.simulation.plots().threads()[at];
                let awaited = match (thread.next_move(), thread.delay(view)) {
                    (Some(made), _) => Some(self.move_text(made)),
                    (_, Some(Delay::Privacy(other))) => Some(self.phrase("why_not.alone", &[&self.id_of(other)])),
                    (_, Some(Delay::Time)) => Some(self.phrase("why_not.a_wait", &[])),
                    (_, Some(Delay::Conditions)) => Some(self.phrase("why_not.conditions", &[&(thread.stage + 1)])),
                    (_, Some(Delay::Success)) if written.is_scheme() => Some(self.phrase("why_not.success", &[])),
                    _ => None,
                };
                let next = awaited.map(|awaited| self.phrase("why_not.awaits", &[&awaited])).unwrap_or_default();
                match thread.script(view).source == source
                    && people.people().zip(thread.binding.people()).all(|(one, other)| one == other)
                {
                    true => (Verdict::Wanted, self.phrase("why_not.plot_under_way", &[&it, &next])),
                    false => {
                        (Verdict::Outweighed, self.phrase("why_not.one_scheme", &[&actor, &(self.plot(thread).text)]))
                    }
                }
            }
            Some(Snag::Spent) => (Verdict::Barred, self.phrase("why_not.spent", &[&it])),
            Some(Snag::Resting(Some(until))) => {
                (Verdict::Barred, self.phrase("why_not.tried_lately", &[&actor, &it, &self.moment_text(until)]))
            }
            Some(Snag::Resting(None)) => (Verdict::Barred, self.phrase("why_not.had_its_turn", &[&it])),
            Some(Snag::Player) => (Verdict::Barred, self.phrase("why_not.players_scheme", &[&actor, &it])),
            Some(Snag::Uncast { role, present }) => {
                let place = written.place.as_ref().map_or_else(
                    || self.phrase("why_not.on_stage", &[]),
                    |place| self.phrase("why_not.at_place", &[&place.text]),
                );
                let company = match present {
                    0 => self.phrase("why_not.nobody_there", &[&place]),
                    1 => self.phrase("why_not.one_there", &[&place]),
                    _ => self.phrase("why_not.none_there", &[&present, &place]),
                };
                let hour = time.map(|time| self.phrase("why_not.hour", &[&time])).unwrap_or_default();
                (Verdict::Impossible, self.phrase("why_not.uncast", &[&it, &role, &company, &hour]))
            }
            None => (Verdict::Wanted, self.phrase("why_not.its_time", &[&it, &time.unwrap_or_default()])),
            _ if written.gate.chance.is_some() => (Verdict::Wanted, self.phrase("why_not.chance", &[&it])),
            _ if written.is_scheme() => (Verdict::Wanted, self.phrase("why_not.may_take_up", &[&it, &actor])),
            _ => (Verdict::Wanted, self.phrase("why_not.nothing", &[&it])),
        }
    }
}
