//! The flags and the output of `hookgen init`.

use std::path::PathBuf;

use super::import::{describe_sdks, tell_notes};
use super::{Verdict, print, tell};
use crate::commands::adopt::adopt;
use crate::commands::init::{init, sdks_beside};
use crate::text::diagnostic::Result;
use crate::text::prose::{counted, enumerate};

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder [default: the working directory]
    dir: Option<PathBuf>,
    /// Import the schema from the SDKs in that folder, and record their gaps as a baseline
    #[arg(long)]
    adopt: bool,
    /// With --adopt, take the set of callbacks that has this hook
    #[arg(long, value_name = "HOOK", requires = "adopt")]
    like: Option<String>,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let dir = args.dir.clone().unwrap_or_default();
    let created = |files: &[PathBuf]| {
        print(&String::from_iter(
            files.iter().map(|it| format!("created {}\n", it.display())),
        ))
    };
    if !args.adopt {
        created(&init(&dir)?)?;
        tell("Next: edit the schema, and run `hookgen gen` in the project's folder.");
        let sdks = sdks_beside(&dir);
        if !sdks.is_empty() {
            tell(format_args!(
                "There is code here already: {}. To start from its hooks, delete the new files and run `hookgen init --adopt`.",
                describe_sdks(&sdks)
            ));
        }
        return Ok(Verdict::Clean);
    }
    let adoption = adopt(&dir, args.like.as_deref())?;
    let imported = &adoption.imported;
    let hooks = &imported.model.hooks;
    print(&format!(
        "found {}: {}\nfound {}: {}\n",
        counted(imported.sdks.len(), "SDK"),
        describe_sdks(&imported.sdks),
        counted(hooks.len(), "hook"),
        enumerate(hooks.iter().map(|it| &it.wire))
    ))?;
    match adoption.keeps_schema {
        true => tell(
            "note: the schema that is there already is used, and `hookgen import` prints the SDKs' own",
        ),
        false => tell_notes(imported),
    }
    created(&adoption.files)?;
    let gaps = adoption
        .baselined
        .iter()
        .map(|(rule, count)| format!("{count} {}", rule.id()));
    print(&match adoption.baselined.is_empty() {
        true => "the baseline is empty\n".to_owned(),
        false => format!("the baseline lists {}\n", enumerate(gaps)),
    })?;
    tell(
        "Next: read the schema, commit these files, and run `hookgen check --deny-warnings` in CI.",
    );
    Ok(Verdict::Clean)
}
