//! The flags and the output of `hookgen test`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::{Project, Verdict, print, tell};
use crate::commands::test::{Status, case, derive, test};
use crate::text::diagnostic::{Error, Result};
use crate::text::lang::Lang;

#[derive(clap::Args)]
pub struct Args {
    /// A JSON array of cases [default: cases derived from the schema]
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Only this language: rust, node, python, go, dotnet or java
    #[arg(long = "lang", value_name = "LANG")]
    langs: Vec<Lang>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(project: &Project, args: &Args) -> Result<Verdict> {
    let (config, model) = project.load()?;
    let cases = args
        .cases
        .as_ref()
        .map_or_else(|| derive(&model), |path| case::read(path, &model))?;
    let packages = config.select(&args.langs)?;
    let report = test(&packages, &model, &cases, &|line| tell(line));
    print(&match args.format {
        Format::Text => report.text(&cases),
        Format::Json => serde_json::to_string_pretty(&report).map_err(Error::new)? + "\n",
    })?;
    match (report.count(Status::Fail), report.count(Status::Pass)) {
        (0, 0) => Err(Error::new(
            "no case ran; generate at least one language, and put its toolchain on PATH",
        )),
        (0, _) => Ok(Verdict::Clean),
        _ => Ok(Verdict::Failed),
    }
}
