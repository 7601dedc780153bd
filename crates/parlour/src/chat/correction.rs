//! An authorised player says what a reply should have been.

use parlour_lang::print::name;
use parlour_talk::{LONGEST_INPUT, literal_category};

use crate::{Error, World};

impl World {
    pub(crate) fn correct_now(
        &mut self,
        teacher: &str,
        pupil: &str,
        reply: &str,
        when: Option<&str>,
    ) -> Result<(), Error> {
        let (pair, simulation) =
            (self.teacher(teacher).and_then(|_| self.two_people(teacher, pupil))?, &self.simulation);
        when.map(|own| self.glossary().conditions(own)).transpose().map_err(Error::request)?;
        let who = simulation
            .view()
            .roles_held(pair.1)
            .next()
            .map_or(format!("x is {}", name(pupil)), |role| format!("{}(x)", name(&role.text)));
        let scene = simulation
            .life()
            .scene_and_state(simulation.view(), pair.1)
            .map(|[scene, state]| format!("x is in {} during {}", name(&scene), name(&state)));
        let place = || Some(format!("x is at {}", name(&self.whereabouts_of(pair.1).place?)));
        let when = [Some(who), when.map(str::to_owned).or(scene).or_else(place)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ");
        let said = simulation.chat().conversations().get(&pair).and_then(|own| own.last_request());
        let category = said.and_then(|said| literal_category(said, reply.trim(), &when, &self.repertoire.stock().1));
        match category.filter(|_| reply.len() <= LONGEST_INPUT) {
            Some(category) => self.simulation.chat_mut().correct(category),
            None => {
                return Err(Error::Request(format!(
                    "say something to {pupil} first, and then give a reply of {LONGEST_INPUT} bytes at most"
                )));
            }
        }
        Ok(())
    }
}
