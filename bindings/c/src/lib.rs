//! Parlour for C. `include/parlour.h` is generated from this, and its opening comment has the rules for every pointer.
#![allow(clippy::missing_safety_doc, reason = "one contract covers all, at the top of the header")]

mod border;
mod everyday;
mod files;
mod handles;
mod script;
mod world;
