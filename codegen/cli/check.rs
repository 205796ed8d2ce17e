//! The flags and the output of `hookgen check`.

use std::path::{Path, PathBuf};

use super::import::{describe_sdks, tell_passed_over};
use super::{Project, Verdict, parse_sdk, print, tell};
use crate::commands::check::finding::Finding;
use crate::commands::check::{Request, baseline, check, parity, report};
use crate::commands::import::{self, Imported};
use crate::config::Config;
use crate::config::check::{HandWritten, Level};
use crate::config::rules::{Rule, Severity};
use crate::schema::model::Model;
use crate::text::diagnostic::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Check only the hand-written SDK in this folder; LANG is rust, node, python, go, dotnet or java
    #[arg(long = "sdk", value_name = "LANG=PATH", value_parser = parse_sdk)]
    sdks: Vec<HandWritten>,
    /// Check only the schema, against recorded requests in JSON lines
    #[arg(long, value_name = "FILE")]
    traffic: Option<PathBuf>,
    /// With no config and no schema, compare the set of callbacks that has this hook
    #[arg(long, value_name = "HOOK")]
    like: Option<String>,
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

/// Whether stdout is a terminal, unless `NO_COLOR` or `CLICOLOR_FORCE` says otherwise.
fn wants_colour() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

pub fn run(project: &Project, args: &Args) -> Result<Verdict> {
    if project.config_if_any()?.is_some() || (args.traffic.is_some() && args.sdks.is_empty()) {
        args.like
            .iter()
            .for_each(|_| tell("warning: the schema names the hooks, so --like has no effect"));
        let (config, model) = project.load()?;
        return run_with(project, args, config, &model, None);
    }
    let request = import::Request {
        sdks: &args.sdks,
        root: Path::new(""),
        traffic: None,
        like: args.like.as_deref(),
    };
    let imported = import::import(&request)?;
    let mut config = Config::for_schema(Path::new(""));
    config.check.sdks.clone_from(&imported.sdks);
    config.packages.clear();
    config
        .check
        .severity
        .insert(Rule::FieldType, Level::Warning);
    let sdks = describe_sdks(&imported.sdks);
    let heading = match imported.sdks.len() {
        1 => format!(
            "There is no schema and no other SDK, so the hooks of {sdks} are compared with each other.\n"
        ),
        _ => format!("There is no schema, so these SDKs are compared with each other: {sdks}.\n"),
    };
    match args.format {
        Format::Text => print(&format!("{heading}\n"))?,
        _ => tell(heading.trim_end()),
    }
    tell_passed_over(&imported);
    run_with(project, args, config, &imported.model, Some(&imported))
}

/// `imported` is there if the model comes from the SDKs themselves.
fn run_with(
    project: &Project,
    args: &Args,
    mut config: Config,
    model: &Model,
    imported: Option<&Imported>,
) -> Result<Verdict> {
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
    let mut report = check(&config, model, &request)?;
    if let Some(imported) = imported {
        parity::temper(&mut report, imported);
    }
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
