//! Stands in for `chat` in a build that leaves it out. A save's conversations and lessons are still kept.

use crate::{Briefing, Error, Offer, Problem, Remark, World};

pub(crate) struct Repertoire;
pub(crate) struct Names;

impl Repertoire {
    pub fn of<'a>(_: impl Iterator<Item = (&'a str, &'a [u8])>) -> Self {
        Self
    }

    pub fn problems(&self, _: &World) -> Vec<Problem> {
        Vec::new()
    }
}

pub(crate) fn is_talk_file(_: &str) -> bool {
    false
}

fn refusal<T>() -> Result<T, Error> {
    Err(Error::Request("this build of Parlour has no chat; switch on its Cargo feature `chat`".to_owned()))
}

impl World {
    pub(crate) fn say_now(&mut self, _: [&str; 2], _: Option<&str>, _: Option<&Remark>) -> Result<(), Error> {
        refusal()
    }

    pub(crate) fn state_in_words(&self, _: &parlour_mind::beliefs::Belief) -> Option<String> {
        None
    }

    pub(crate) fn remarks(&self, _: &str, _: &str) -> Result<Vec<Offer>, Error> {
        refusal()
    }

    pub(crate) fn briefing(&self, _: &str, _: &str) -> Result<Briefing, Error> {
        refusal()
    }

    pub(crate) fn correct_now(&mut self, _: &str, _: &str, _: &str, _: Option<&str>) -> Result<(), Error> {
        refusal()
    }
}
