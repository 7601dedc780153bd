//! What has been taught by demonstration.

use parlour_model::{Lesson, Problem};

use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Parsed};

impl Parser<'_> {
    /// `taught fisher to go_fishing in market during open, 3 times`.
    pub(super) fn lesson(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let role = cursor.name("a role")?;
        cursor.expect("to")?;
        let mut lesson = Lesson {
            role,
            task: cursor.name("a goal, or a name for the task")?,
            context: None,
            times: 1,
            steps: Vec::new(),
        };
        if cursor.eat("in") {
            let scene = cursor.name("a scene")?;
            cursor.expect("during")?;
            lesson.context = Some([scene, cursor.name("a state")?]);
        }
        if cursor.eat(",") {
            lesson.times = cursor.count(1)?;
            cursor.expect_choice(&[("times", ()), ("time", ())])?;
        }
        self.each_line(block, |_, cursor| {
            let start = cursor.here();
            match super::order(cursor, &Default::default())? {
                (step, None) => lesson.steps.push((step, start.to(cursor.previous))),
                (_, Some(name)) => {
                    return Err(Problem::error(name.span, "a lesson is for everyone in a role, and names nobody"));
                }
            }
            Ok(())
        });
        self.draft.world.life.lessons.push(lesson);
        Ok(Took::Block)
    }
}
