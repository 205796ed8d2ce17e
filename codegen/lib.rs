//! Typed hook bindings for six languages from one JSON Schema.
//!
//! The library's API is the command line: [`run`] takes the same arguments as the `hookgen`
//! binary, so a build script or an `xtask` can call it without installing anything.
//!
//! ```no_run
//! let status = hookgen::run(["hookgen", "gen", "--lang", "go"]);
//! ```

// The layers. Each imports only from those before it here; `tests/suite/layers.rs` holds them to that.
mod text;

mod schema;

#[cfg(feature = "cli")]
mod languages;

#[cfg(feature = "cli")]
mod reader;

#[cfg(feature = "cli")]
mod config;
#[cfg(feature = "cli")]
mod output;

#[cfg(feature = "cli")]
mod commands;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "cli")]
pub use cli::run;

/// For this repository's own `hookrun`, `xtask` and tests. It is no API, and changes in any release.
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($module:ident),*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    expose!(text, schema);
    #[cfg(feature = "cli")]
    expose!(languages, reader, config, commands);
}
