//! The flags and the output of `hookgen check`.

use std::path::PathBuf;

use super::{Project, Verdict, print, tell};
use crate::commands::check::finding::Finding;
use crate::commands::check::{Request, baseline, check, report};
use crate::config::check::{HandWritten, Level};
use crate::config::rules::{Rule, Severity};
use crate::text::diagnostic::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Check only the hand-written SDK in this folder; LANG is rust, node, python, go, dotnet or java
    #[arg(long = "sdk", value_name = "LANG=PATH", value_parser = parse_sdk)]
    sdks: Vec<HandWritten>,
    /// Check only the schema, against recorded requests in JSON lines
    #[arg(long, value_name = "FILE")]
    traffic: Option<PathBuf>,
    /// Report this rule's findings as warnings; field-type, lossy-output and unknown-field are otherwise off
    #[arg(long, value_name = "RULE")]
    warn: Vec<Rule>,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Record today's findings in hookgen-baseline.json, so that only new ones count
    #[arg(long)]
    update_baseline: bool,
    /// Show how each hand-written SDK was read: its list of hooks, and each part and payload
    #[arg(long)]
    explain: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// For a comment on a pull request
    Markdown,
    /// Annotations for GitHub Actions
    Github,
    Sarif,
}

fn parse_sdk(argument: &str) -> Result<HandWritten, String> {
    match argument.split_once('=') {
        Some((lang, path)) if !path.is_empty() => Ok(HandWritten::new(lang.parse()?, path.into())),
        _ => Err("write LANG=PATH, such as java=sdk/java".to_owned()),
    }
}

/// Whether stdout is a terminal, unless `NO_COLOR` or `CLICOLOR_FORCE` says otherwise.
fn wants_colour() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

pub fn run(project: &Project, args: &Args) -> Result<Verdict> {
    let (mut config, model) = project.load()?;
    let warned = args.warn.iter().map(|rule| (*rule, Level::Warning));
    config.check.severity.extend(warned);
    let gen_command = match (&project.schema, &project.config) {
        (Some(schema), _) => format!("hookgen gen --schema {}", schema.display()),
        (None, Some(config)) => format!("hookgen gen --config {}", config.display()),
        (None, None) => "hookgen gen".to_owned(),
    };
    let request = Request {
        sdks: &args.sdks,
        traffic: args.traffic.as_deref(),
        gen_command,
        explains: args.explain,
    };
    let mut report = check(&config, &model, &request)?;
    if args.update_baseline {
        let path = baseline::update(&config, &mut report)?;
        tell(format_args!("wrote {}", path.display()));
    }
    // The other formats are read by programs, which expect nothing before them.
    match args.format {
        Format::Text => print(&report::explanation(&report))?,
        _ if args.explain => tell(report::explanation(&report)),
        _ => {}
    }
    print(&match args.format {
        Format::Text if wants_colour() => report::coloured(&report),
        Format::Text => report::text(&report),
        Format::Json => report::json(&report),
        Format::Markdown => report::markdown(&report),
        Format::Github => report::github(&report),
        Format::Sarif => report::sarif(&report),
    })?;
    let counts = |finding: &Finding| args.deny_warnings || finding.severity == Severity::Error;
    Ok(if report.findings.iter().any(counts) {
        Verdict::Failed
    } else {
        Verdict::Clean
    })
}
