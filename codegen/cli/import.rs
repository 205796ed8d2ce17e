//! The flags and the output of `hookgen import`.

use std::path::{Path, PathBuf};

use super::{Project, Verdict, parse_sdk, print, tell};
use crate::commands::import::{Imported, Request, import};
use crate::config::check::HandWritten;
use crate::text::diagnostic::Result;
use crate::text::prose::{enumerate, plain};

#[derive(clap::Args)]
pub struct Args {
    /// Read the SDK in this folder [default: those of the config, or else all under the working directory]
    #[arg(long = "sdk", value_name = "LANG=PATH", value_parser = parse_sdk)]
    sdks: Vec<HandWritten>,
    /// Add what these recorded requests show, in JSON lines
    #[arg(long, value_name = "FILE")]
    traffic: Option<PathBuf>,
    /// Take the set of callbacks that has this hook
    #[arg(long, value_name = "HOOK")]
    like: Option<String>,
}

pub fn run(project: &Project, args: &Args) -> Result<Verdict> {
    let sdks = match project.config_if_any()? {
        Some(config) if args.sdks.is_empty() && args.traffic.is_none() => config.check.sdks,
        Some(config) => args
            .sdks
            .iter()
            .map(|it| config.check.configured(it).clone())
            .collect(),
        None => args.sdks.clone(),
    };
    let imported = import(&Request {
        sdks: &sdks,
        root: Path::new(""),
        traffic: args.traffic.as_deref(),
        like: args.like.as_deref(),
    })?;
    if sdks.is_empty() && !imported.sdks.is_empty() {
        tell(format_args!("Reading {}.", describe_sdks(&imported.sdks)));
    }
    tell_notes(&imported);
    print(&imported.text).map(|()| Verdict::Clean)
}

/// Such as "go and node (in `js`)".
pub fn describe_sdks(sdks: &[HandWritten]) -> String {
    plain(&enumerate(sdks.iter().map(|sdk| {
        match sdk.path == Path::new(sdk.lang.id()) {
            true => sdk.lang.id().to_owned(),
            false => format!("{} (in `{}`)", sdk.lang, sdk.path.display()),
        }
    })))
}

pub fn tell_passed_over(imported: &Imported) {
    if !imported.passed_over.is_empty() {
        tell(format_args!(
            "note: left out, since no list of the hooks is there: {}",
            describe_sdks(&imported.passed_over)
        ));
    }
}

pub fn tell_notes(imported: &Imported) {
    tell_passed_over(imported);
    imported
        .notes
        .iter()
        .for_each(|note| tell(format_args!("note: {}", plain(note))));
}
