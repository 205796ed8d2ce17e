//! The flags and the output of `hookgen gen`.

use std::path::PathBuf;

use super::{Project, Verdict, print, tell};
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
        .filter(|it| it.status == Status::Leftover);
    let removed = Vec::from_iter(removed.map(|change| change.path.display()));
    removed
        .iter()
        .for_each(|path| tell(format_args!("removed {path}")));
    (plan.warnings.iter()).for_each(|warning| tell(format_args!("warning: {warning}")));
    let removed = removed.len();
    let written = plan.changes.len() - removed;
    print(&format!(
        "{written} files written, {removed} removed, {} unchanged\n",
        plan.unchanged
    ))?;
    Ok(Verdict::Clean)
}
