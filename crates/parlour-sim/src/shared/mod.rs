//! What every layer reads. A layer sees it only as a [`View`](crate::View), and changes it only by a `Commit`.

mod calms;
mod course;
mod decks;
mod lineage;
mod regards;
mod store;

use std::collections::BTreeSet;

use parlour_core::{CharacterId, Chronicle};
use parlour_rules::Overruns;

pub(crate) use self::calms::{Calm, Calms};
pub use self::course::{Course, Pledge};
pub(crate) use self::decks::{Audience, Decks, dealing};
pub use self::lineage::{Biography, End, Lineage};
pub use self::regards::{Deed, Share};
pub(crate) use self::regards::{MOST_DEEDS, deeds_listed};
pub(crate) use self::regards::{Regards, is_tallied};
pub(crate) use self::store::Store;
use crate::layers::knowledge::Knowledge;
use crate::layers::lives::Era;
use crate::program::Program;
use crate::record::Record;
use crate::space::Space;
use crate::view::View;

#[derive(Clone)]
pub(crate) struct Shared {
    pub seed: u64,
    /// The roster and the facts.
    pub store: Store,
    pub chronicle: Chronicle<Record>,
    pub space: Space,
    /// This one layer is kept here, since all rules are read through what someone believes.
    pub knowledge: Knowledge,
    pub overruns: Overruns,
    /// The host's cap on the work of a step.
    pub budget: Option<u32>,
    /// Those whose last day the host wants kept.
    pub important: BTreeSet<CharacterId>,
    pub course: Course,
    pub lineage: Lineage,
    /// While a history is being played.
    pub era: Option<Era>,
    /// A bit for each kind of event that the host does not want to be handed. It is only kept here.
    pub unwanted_events: u64,
}

impl Shared {
    pub fn view<'a>(&'a self, program: &'a Program) -> View<'a> {
        View::new(program, self)
    }
}
