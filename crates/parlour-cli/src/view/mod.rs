//! How things look to a person.

pub mod chronicle;
pub mod digest;
pub mod hearsay;
pub mod memories;
pub mod phrases;
pub mod problems;
pub mod reasons;
pub mod silence;
pub mod story;
