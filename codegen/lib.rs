//! Typed hook bindings for six languages from one JSON Schema.

pub mod check;
pub mod diagnostic;
pub mod json;
pub mod lang;
pub mod model;
pub mod naming;
pub mod source;
pub mod testing;
