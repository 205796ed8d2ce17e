//! `hookgen check`: finds the SDKs that lack a hook, or a part of one.

pub mod baseline;
pub mod finding;
pub mod parity;
pub mod report;
pub mod sdk;
mod stale;
mod traffic;

use std::path::Path;

use rayon::prelude::*;

pub use self::finding::Rule;
use self::finding::{Finding, Report, Sdk};
pub use self::report::JsonReport;
use crate::config::Config;
use crate::config::check::{HandWritten, Settings, Waiver};
use crate::output;
use crate::schema::model::Model;
use crate::text::diagnostic::{Error, Result};

/// What to check. With no SDK and no traffic, it is all that the config lists.
pub struct Request<'a> {
    pub sdks: &'a [HandWritten],
    pub traffic: Option<&'a Path>,
    /// The command that mends stale output.
    pub gen_command: String,
    /// Whether to tell how each hand-written SDK was read.
    pub explains: bool,
}

pub fn check<'a>(config: &Config, model: &'a Model, args: &Request<'_>) -> Result<Report<'a>> {
    let settings = &config.check;
    let everything = args.sdks.is_empty() && args.traffic.is_none();
    let hand_written: Vec<&HandWritten> = if everything {
        settings.sdks.iter().collect()
    } else {
        args.sdks
            .iter()
            .map(|named| settings.configured(named))
            .collect()
    };
    let generated = everything && output::is_in_use(config);
    if everything && hand_written.is_empty() && !generated {
        return Err(Error::new(
            "there is nothing to check; pass --sdk LANG=PATH, or add an [[sdk]] table",
        ));
    }

    let mut report = Report::new(model, settings.is_on(Rule::FieldType));
    let mut found = Vec::new();
    let checked = hand_written.par_iter().with_max_len(1).map(|sdk| {
        sdk::check(
            model,
            sdk,
            args.explains,
            [Rule::FieldType, Rule::LossyOutput, Rule::UnknownField]
                .iter()
                .any(|it| settings.is_on(*it)),
        )
    });
    for checked in checked.collect::<Vec<_>>() {
        let (sdk, mut verdicts) = checked?;
        for unverified in &mut verdicts.unverified {
            (unverified.sdk, unverified.column) = (Some(sdk.lang), Some(report.sdks.len()));
        }
        report.unverified.extend(verdicts.unverified);
        found.extend(add(&mut report, sdk, verdicts.findings));
    }
    if generated {
        let mut stale = stale::check(config, model, &args.gen_command)?;
        for package in &config.packages {
            let own = stale
                .extract_if(.., |finding| finding.sdk == Some(package.lang))
                .collect();
            let sdk = Sdk {
                lang: package.lang,
                path: package.out.clone(),
                generated: true,
                parts: [].into(),
                explanation: None,
            };
            found.extend(add(&mut report, sdk, own));
        }
        found.extend(stale);
    }
    if let Some(path) = args.traffic {
        let (requests, findings) = traffic::check(model, path)?;
        report.requests = Some(requests);
        found.extend(findings);
    }

    // A run on a part of the project cannot tell that a waiver for another part is unused.
    let was_tried = |waiver: &Waiver| match waiver.rule {
        Some(rule) if rule.is_opt_in() && !settings.is_on(rule) => false,
        Some(rule) if rule.is_traffic() => args.traffic.is_some(),
        _ if everything => true,
        _ => {
            let is_checked = |lang| hand_written.iter().any(|sdk| sdk.lang == lang);
            hand_written.iter().any(|sdk| waiver.names(sdk.lang))
                && settings
                    .sdks
                    .iter()
                    .all(|sdk| !waiver.names(sdk.lang) || is_checked(sdk.lang))
        }
    };
    judge(found, settings, was_tried, &mut report);
    baseline::apply(config, &mut report)?;
    Ok(report)
}

/// Those of an SDK's findings that no waiver excuses, and no entry of the baseline if that counts.
pub fn unexcused(
    config: &Config,
    model: &Model,
    sdk: &HandWritten,
    findings: Vec<Finding>,
    heeds_baseline: bool,
) -> Result<Vec<Finding>> {
    let mut report = Report::new(model, false);
    let column = Sdk {
        lang: sdk.lang,
        path: sdk.path.clone(),
        generated: false,
        parts: [].into(),
        explanation: None,
    };
    let found = add(&mut report, column, findings);
    judge(found, &config.check, |_| false, &mut report);
    if heeds_baseline {
        baseline::apply(config, &mut report)?;
    }
    Ok(report.findings)
}

/// Gives an SDK a column of the report, and marks the findings as its own.
fn add(report: &mut Report<'_>, sdk: Sdk, mut findings: Vec<Finding>) -> Vec<Finding> {
    for finding in &mut findings {
        finding.sdk = Some(sdk.lang);
        finding.column = Some(report.sdks.len());
    }
    report.sdks.push(sdk);
    findings
}

/// Applies the waivers and the severities.
fn judge(
    found: Vec<Finding>,
    settings: &Settings,
    was_tried: impl Fn(&Waiver) -> bool,
    report: &mut Report<'_>,
) {
    let grade = |finding: Finding| {
        let severity = settings.severity_of(finding.rule, finding.severity)?;
        Some(Finding {
            severity,
            ..finding
        })
    };
    let mut used = vec![false; settings.waivers.len()];
    for mut finding in found {
        for (waiver, used) in settings.waivers.iter().zip(&mut used) {
            if waiver.covers(
                finding.rule,
                finding.sdk,
                finding.hook.as_deref(),
                finding.field.as_deref(),
            ) {
                *used = true;
                finding.reason.get_or_insert_with(|| waiver.reason.clone());
            }
        }
        let list = if finding.reason.is_some() {
            &mut report.waived
        } else {
            &mut report.findings
        };
        list.extend(grade(finding));
    }
    for (waiver, used) in settings.waivers.iter().zip(used) {
        if !used && was_tried(waiver) {
            let message = format!(
                "this waiver matches nothing, so remove it: {}",
                waiver.reason
            );
            let unused = Finding::new(Rule::UnusedWaiver, None, waiver.place.clone(), message);
            report.findings.extend(grade(unused));
        }
    }
    report
        .findings
        .sort_by_key(|finding| (finding.severity, finding.rule));
}
