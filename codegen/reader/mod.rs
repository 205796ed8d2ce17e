//! Describes a hand-written SDK from its source.

pub mod facts;
pub mod read;
