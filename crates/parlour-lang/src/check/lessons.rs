//! Checks what has been taught.

use std::collections::BTreeSet;

use parlour_model::{Lesson, Link, PlanStep, Problem, Span};

use super::Checker;

impl Checker<'_> {
    pub(super) fn lessons(&mut self, lessons: &mut Vec<Lesson>) {
        let pursued =
            |step: &(PlanStep, Span)| if let PlanStep::Pursue(name) = &step.0 { Some(name.text.clone()) } else { None };
        let tasks: BTreeSet<_> = lessons.iter().map(|own| own.task.text.clone()).collect();
        let parts: BTreeSet<_> = lessons.iter().flat_map(|own| &own.steps).filter_map(pursued).collect();
        lessons.retain(|lesson| {
            self.sound(Span::NOWHERE, |checker| {
                let life = &checker.names.life;
                checker.is_among(&lesson.role, "role", &life.roles);
                if !parts.contains(&lesson.task.text) {
                    checker.standing(Link::Pursuing, &lesson.task);
                }
                if let Some([scene, state]) = &lesson.context {
                    checker.standing(Link::In, scene);
                    life.scenes
                        .get(&scene.text)
                        .into_iter()
                        .for_each(|states| _ = checker.is_among(state, "state", states));
                }
                if lesson.steps.is_empty() {
                    checker.report(Problem::error(lesson.task.span, "this lesson has no steps"));
                }
                for (step, span) in
                    lesson.steps.iter().filter(|own| pursued(own).is_none_or(|name| !tasks.contains(&name)))
                {
                    checker.order(step, None, *span);
                }
            })
        });
    }
}
