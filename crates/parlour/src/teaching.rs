//! An authorised player shows how a task is done, or what a reply should be.

use parlour_core::CharacterId;
use parlour_lang::print::name;
use parlour_sim::life::{Route, Shown};

use crate::{Bundle, Command, Error, World};

fn as_source(Route { role, task, context, steps, times }: &Route) -> String {
    let step = |step: &Shown| match step {
        Shown::Go(place, runs) => format!("  {} to {}\n", if *runs { "run" } else { "go" }, name(place)),
        Shown::GoToSomeone => "  go to someone\n".to_owned(),
        Shown::Wander => "  wander\n".to_owned(),
        Shown::Wait(turns) => format!("  wait {turns} turns\n"),
        Shown::Do(action) => format!("  do {}\n", name(action)),
        Shown::Pursue(task) => format!("  pursue {}\n", name(task)),
    };
    let context = context.as_ref().map(|[scene, state]| format!(" in {} during {}", name(scene), name(state)));
    let times = if *times > 1 { format!(", {times} times") } else { String::new() };
    format!(
        "taught {} to {}{}{times}\n{}",
        name(role),
        name(task),
        context.unwrap_or_default(),
        steps.iter().map(step).collect::<String>()
    )
}

impl World {
    /// Lets whoever plays a character teach, or stops them and drops what they were showing. Nobody may at first.
    pub fn authorise(&mut self, character: &str, teacher: bool) -> Result<(), Error> {
        self.execute(Command::Authorise { character: character.into(), teacher }).map(drop)
    }

    /// Begins to show how a goal is reached. Each [order](World::order) that the teacher then carries out is a step.
    ///
    /// Inside another demonstration, it begins a sub-task, which may have any name.
    pub fn demonstrate(&mut self, teacher: &str, task: &str) -> Result<(), Error> {
        self.execute(Command::Demonstrate { teacher: teacher.into(), task: task.into() }).map(drop)
    }

    /// Ends the innermost demonstration, which everyone in the teacher's role then knows.
    pub fn conclude(&mut self, teacher: &str) -> Result<(), Error> {
        self.execute(Command::Conclude { teacher: teacher.into() }).map(drop)
    }

    /// Says what a character, and all in their role, should have answered to the teacher's last words.
    ///
    /// It applies `when` some conditions hold. With none, that is in this scene and state, or else at this place.
    pub fn correct(&mut self, teacher: &str, pupil: &str, reply: &str, when: Option<&str>) -> Result<(), Error> {
        self.execute(Command::Correct {
            teacher: teacher.into(),
            pupil: pupil.into(),
            reply: reply.into(),
            when: when.map(Into::into),
        })
        .map(drop)
    }

    /// What has been taught in this game, as files to put beside the world's own.
    pub fn lessons(&self) -> Bundle {
        let (routes, corrections) = (&self.simulation.life().lessons().routes, self.simulation.chat().corrections());
        let mut files = Bundle::new();
        if !routes.is_empty() {
            files = files.with("lessons.parlour", routes.iter().map(as_source).collect::<Vec<_>>().join("\n"));
        }
        if !corrections.is_empty() {
            files =
                files.with("corrections.aiml", format!("<aiml version=\"2.0\">\n{}</aiml>\n", corrections.concat()));
        }
        files
    }

    pub(crate) fn teacher(&self, id: &str) -> Result<CharacterId, Error> {
        let found = Some(self.find_character(id)?).filter(|own| self.simulation.chat().teachers().contains(own));
        found.ok_or_else(|| Error::Request(format!("{id} is not authorised to teach")))
    }

    pub(crate) fn authorise_now(&mut self, character: &str, is_teacher: bool) -> Result<(), Error> {
        self.simulation.authorise(self.find_character(character)?, is_teacher);
        Ok(())
    }

    pub(crate) fn demonstrate_now(&mut self, teacher: &str, task: &str) -> Result<(), Error> {
        let (teacher, model) = (self.town().and_then(|_| self.teacher(teacher))?, &self.simulation.program().model);
        let goals = || model.life.goals.iter().map(|own| own.name.text.as_str());
        match self.simulation.life().lessons().demonstrations.get(&teacher) {
            None if goals().all(|own| own != task) => Err(Error::unknown("goal", task, goals())),
            Some(open)
                if task.trim().is_empty()
                    || task.contains(char::is_control)
                    || open.iter().any(|own| own.task == task) =>
            {
                Err(Error::Request("a sub-task needs a name of its own, on one line".to_owned()))
            }
            _ => self.simulation.demonstrate(teacher, task).map_err(Error::Request),
        }
    }

    pub(crate) fn conclude_now(&mut self, teacher: &str) -> Result<(), Error> {
        self.simulation.conclude_demonstration(self.teacher(teacher)?).map_err(Error::Request)
    }
}
