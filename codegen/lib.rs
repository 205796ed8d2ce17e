//! Typed hook bindings for six languages from one JSON Schema.
//!
//! The library's API is the command line: [`run`] takes the same arguments as the `hookgen`
//! binary, so a build script or an `xtask` can call it without installing anything.
//!
//! ```no_run
//! let status = hookgen::run(["hookgen", "gen", "--lang", "go"]);
//! ```

mod check;
mod cli;
mod config;
mod decode;
mod diagnostic;
mod diff;
mod editor_schemas;
mod init;
mod json;
mod lang;
mod load;
mod markdown;
mod model;
mod naming;
mod output;
mod reference;
mod sample;
mod source;
mod testing;

pub use cli::run;

/// For this repository's own `hookrun`, `xtask` and tests. It is no API, and changes in any release.
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($module:ident),*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    expose!(
        check,
        config,
        decode,
        diagnostic,
        editor_schemas,
        json,
        lang,
        load,
        model,
        naming,
        sample,
        source,
        testing
    );
}
