//! The project's integration tests, in one binary so that they link once.

mod check;
mod combine;
mod command_envelope;
mod conformance;
mod diff;
mod e2e;
mod fix;
mod fuzz;
mod generate;
mod generate_beside_others;
mod hard_schemas;
mod import;
mod languages;
mod layers;
mod loader;
mod package_surface;
mod random_schemas;
mod released;
mod sdks;
mod slips;
mod support;
mod test_command;
