//! Social physics for games. An author describes a cast in plain text, and the engine works out what each character
//! wants, says and does, and can always say why.
//!
//! ```
//! use parlour::{Bundle, Options, World};
//!
//! let source = r#"
//! score trust from 0 to 100, usually 50
//! character Mara
//! character Tom
//! consider "everyone wants to be trusted"
//!   x wants trust(y, x) up: +2
//! exchange greet(x, y) to make trust(y, x) up
//!   accepted
//!     x: "Evening, {y}."
//!     trust(y, x) += 5
//! "#;
//! let mut world = World::load(&Bundle::new().with("inn.parlour", source), &Options::new())?;
//! let events = world.step()?;
//! assert!(events[0].lines[0].text.starts_with("Evening, "));
//! assert_eq!(world.why(events[0].id, 1)?.desire.unwrap().reasons[0].rule, "everyone wants to be trusted");
//! # Ok::<(), parlour::Error>(())
//! ```
//!
//! The library has no clock, files, printing or global state. The same world and seed give the same story.
//!
//! All that is documented here keeps working in later releases. A few items that only the `parlour` program needs are
//! hidden, and may change.

#![warn(missing_docs)]

/// Runs the manual's example.
#[cfg(all(doctest, feature = "samples"))]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;

/// Runs the guide's example.
#[cfg(all(doctest, feature = "compiler"))]
#[doc = include_str!("../../../docs/your-game.md")]
struct Guide;

mod account;
mod awareness;
mod believability;
mod bundle;
#[cfg_attr(not(feature = "chat"), path = "no_chat.rs")]
mod chat;
mod command;
mod control;
mod counts;
mod describe;
mod entities;
mod error;
mod event;
mod explain;
mod explanation;
mod fact_frames;
mod habits;
mod handles;
mod history;
mod incident;
mod individuality;
mod knowledge;
mod life;
mod lineage;
mod load;
mod memory;
mod mind;
mod navigation;
mod opinions;
mod pace;
mod past;
mod player_view;
mod plots;
mod prompts;
mod queries;
mod remark;
mod replay;
mod request;
#[cfg(feature = "samples")]
pub mod samples;
mod save;
#[cfg(feature = "schema")]
mod schema;
mod screens;
mod space;
#[cfg(feature = "studies")]
pub mod study;
mod survey;
mod teaching;
#[cfg(feature = "compiler")]
pub mod tools;
mod why_not;
mod why_not_plots;
mod world;

pub use account::{Account, Question};
pub use awareness::{Avatar, Environment, Expectation, Interaction, Plan, SelfAwareness, Thing};
pub use believability::{Believability, Look};
pub use bundle::Bundle;
#[cfg(feature = "chat")]
pub use chat::{Chatbot, Reply};
pub use command::{Command, Move, Newcomer};
use counts::Counts;
pub use entities::{Entity, Nature, NewThing, Standing};
pub use error::{Error, Problem, Severity, Source};
pub use event::{Change, Event, EventKind, Line, Value};
pub use explanation::{Because, FactStory, Ground, Reason, Verdict, Weighing, WhyNot};
pub use habits::{Habits, Marker};
pub use handles::{Brief, FactHandle, PersonHandle, Prepared};
pub use history::{Census, Entry, Family, Feud, History};
pub use incident::Incident;
pub use individuality::{Contrast, Individuality};
pub use knowledge::{Belief, Known, Learned, Storyline};
pub use life::{Body, Map, Place, Time, Whereabouts};
pub use lineage::Life;
pub use load::Options;
pub use memory::Memory;
pub use mind::{Feeling, Feelings, Layer, Mood, Relation};
pub use navigation::{Errand, Outcome};
pub use opinions::{Discussion, Opinions, Round, Topic, View};
pub use pace::Stretch;
pub use player_view::{Face, Gauge, Jotting, Scene};
pub use plots::{Chapter, Course, Plot};
pub use prompts::{Ending, Prompt, Response};
pub use queries::{Character, Choice, Exchange, Goal, Need, Volition};
pub use remark::{Act, Briefing, Offer, Remark, Taken, Understanding};
pub use replay::{Differences, FactDifference, Recording};
pub use request::{Query, Request};
pub use save::{Fate, Migration, Note};
pub use screens::{Regard, Share};
pub use space::{Locations, NewPlace, Tile};
pub use survey::{Kind, Rule, Tie};
pub use world::World;

#[doc(hidden)]
pub use parlour_lang::closest as did_you_mean;
#[cfg(feature = "schema")]
#[doc(hidden)]
pub use schema::schema;
