//! What each language must show by itself: clean lint, packaging and the consumer programs.

pub mod dotnet;
pub mod go;
pub mod java;
pub mod node;
pub mod python;
pub mod rust;
