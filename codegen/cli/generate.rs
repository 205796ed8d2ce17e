//! The flags and the output of `hookgen gen`.

use std::path::PathBuf;

use super::{Project, Verdict, print};
use crate::commands::generate::generate;
use crate::output::Status;
use crate::text::diagnostic::Result;
use crate::text::lang::Lang;

#[derive(clap::Args)]
pub struct Args {
    /// Write to DIR/LANG instead of the configured folders
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only this language: rust, node, python, go, dotnet or java
    #[arg(long = "lang", value_name = "LANG")]
    langs: Vec<Lang>,
}

pub fn run(project: &Project, args: &Args) -> Result<Verdict> {
    let (mut config, model) = project.load()?;
    args.out.iter().for_each(|out| config.redirect(out));
    let plan = generate(&config, &model, &args.langs)?;
    let removed = plan
        .changes
        .iter()
        .filter(|change| change.status == Status::Leftover)
        .count();
    let written = plan.changes.len() - removed;
    print(&format!(
        "{written} files written, {removed} removed, {} unchanged\n",
        plan.unchanged
    ))?;
    Ok(Verdict::Clean)
}
