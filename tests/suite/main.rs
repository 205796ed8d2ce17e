//! The project's integration tests, in one binary so that they link once.

mod languages;
mod support;
