//! What the reader makes of source files.

mod code;
mod dotnet;
mod go;
mod java;
mod node;
mod python;
mod rust;
