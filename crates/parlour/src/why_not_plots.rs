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
            return barred(format!("{it} is disabled"));
        };
        if self.ending().is_some() {
            return barred("the story has ended".to_owned());
        } else if let Some(dead) = people.people().find(|&person| view.is_dead(person)) {
            return barred(format!("{} is dead", self.id_of(dead)));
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
                let (text, desire) =
                    (format!("{actor} does not want {it}: it comes to less than 0"), Some(self.weighing(&reasons)));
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
            answer.text +=
                &format!(". At {}: {}", self.moment_text(event.step), text_of(view, event).trim_end_matches('.'));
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
                    (_, Some(Delay::Privacy(other))) => Some(format!("a moment alone with {}", self.id_of(other))),
                    (_, Some(Delay::Time)) => Some("a `wait` to be over".to_owned()),
                    (_, Some(Delay::Conditions)) => {
                        Some(format!("the conditions of step {} of its plan", thread.stage + 1))
                    }
                    (_, Some(Delay::Success)) if written.is_scheme() => {
                        Some("its `succeeds when`, with no step left".to_owned())
                    }
                    _ => None,
                };
                let next = awaited.map(|awaited| format!(", and waits for {awaited}")).unwrap_or_default();
                match thread.script(view).source == source
                    && people.people().zip(thread.binding.people()).all(|(one, other)| one == other)
                {
                    true => (Verdict::Wanted, format!("{it} is under way{next}")),
                    false => (
                        Verdict::Outweighed,
                        format!("{actor} has one scheme at a time, and is out to {}", self.plot(thread).text),
                    ),
                }
            }
            Some(Snag::Spent) => (Verdict::Barred, format!("{it} is played only once, and has been")),
            Some(Snag::Resting(Some(until))) => (
                Verdict::Barred,
                format!("{actor} has tried this lately, so {it} must wait until {}", self.moment_text(until)),
            ),
            Some(Snag::Resting(None)) => (Verdict::Barred, format!("{it} has had its turn lately")),
            Some(Snag::Player) => {
                (Verdict::Barred, format!("{actor} is a player, who takes up {it} only if an effect starts it"))
            }
            Some(Snag::Uncast { role, present }) => {
                let place =
                    written.place.as_ref().map_or("on stage".to_owned(), |place| format!("at `{}`", place.text));
                let company = match present {
                    0 => format!("nobody is {place}"),
                    1 => format!("the one person who is {place} cannot fill it"),
                    _ => format!("none of the {present} who are {place} can fill it"),
                };
                let hour = time.map(|time| format!("; its time is {time}")).unwrap_or_default();
                (
                    Verdict::Impossible,
                    format!("{it} cannot be cast: it needs someone for the role `{role}`, and {company}{hour}"),
                )
            }
            None => (
                Verdict::Wanted,
                format!("{it} can be cast, and waits for its time, which is {}", time.unwrap_or_default()),
            ),
            _ if written.gate.chance.is_some() => {
                (Verdict::Wanted, format!("{it} is possible, and waits for its chance"))
            }
            _ if written.is_scheme() => {
                (Verdict::Wanted, format!("{it} is possible, and {actor} may take it up on next thinking of schemes"))
            }
            _ => (Verdict::Wanted, format!("nothing stands in the way of {it}")),
        }
    }
}
