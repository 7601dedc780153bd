//! Many runs of one world: its tests, a report on its health, and experiments.
//!
//! Each of [`Suite`], [`Checkup`] and [`Sweep`] is a numbered list of runs. A run depends on its number alone, so the
//! host can play them in any order, on any thread or machine, and then hand back what they gave.
//!
//! ```
//! use parlour::study::Suite;
//! use parlour::{Options, samples};
//!
//! let suite = Suite::new(&samples::bundle("market").unwrap(), &Options::new(), "", Some(3))?;
//! let trials = (0..suite.runs()).map(|run| suite.run(run)).collect();
//! assert!(suite.results(trials).iter().all(|test| test.source.is_some()));
//! # Ok::<(), parlour::Error>(())
//! ```

mod health;
mod measure;
mod player;
mod scenario;
mod script;
mod suite;
mod sweep;
mod table;
mod transcript;

pub use self::health::{Checkup, Cost, Finding, Health, Symptom, Tally, Variety, Vitals};
#[doc(hidden)]
pub use self::health::{Reading, Rehearsal, RuleCount};
pub(crate) use self::scenario::move_names;
pub use self::script::voice_script;
pub use self::suite::{Rate, Suite, TestResult, Trial};
pub use self::sweep::{Row, Sweep};
pub use self::table::{Summary, Table, inert};
