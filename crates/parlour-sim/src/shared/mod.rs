//! What every layer reads. A layer sees it only as a [`View`](crate::View), and changes it only by a `Commit`.

mod store;

use parlour_core::Chronicle;
use parlour_rules::Overruns;

pub(crate) use self::store::Store;
use crate::layers::knowledge::Knowledge;
use crate::record::Record;
use crate::space::Space;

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
}
