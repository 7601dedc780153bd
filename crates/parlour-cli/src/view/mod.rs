//! How things look to a person.

pub mod problems;
pub mod reasons;
pub mod story;
