//! SARIF 2.1.0, for code scanning.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::repository::Repository;
use crate::commands::check::finding::{Finding, Place, RULES, Report};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn log(report: &Report<'_>) -> Value {
    let rules = RULES.map(|it| {
        json!({
            "id": it.id,
            "shortDescription": {"text": it.meaning},
            "fullDescription": {"text": format!("{} {}", it.meaning, it.remedy)},
            "help": {"text": it.remedy, "markdown": it.remedy},
            "defaultConfiguration": {"level": it.severity.id()},
        })
    });
    // Code scanning opens an alert even for a suppressed result, so only what counts is listed.
    let repository = Repository::around_here();
    let results = Vec::from_iter(report.findings.iter().map(|it| result(it, &repository)));
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "hookgen", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "results": results,
        }],
    })
}

fn result(finding: &Finding, repository: &Repository) -> Value {
    let mut result = json!({
        "ruleId": finding.rule.id(),
        "ruleIndex": finding.rule as usize,
        "level": finding.severity.id(),
        "message": message(&finding.message),
        "locations": [{"physicalLocation": location(&finding.place, repository)}],
    });
    if finding.steps.len() > 1 {
        let related = finding.steps.iter().enumerate().map(|(id, (text, place))| {
            json!({"id": id, "message": message(text), "physicalLocation": location(place, repository)})
        });
        result["relatedLocations"] = related.collect();
    }
    result
}

/// In a message, square brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace('[', "\\[").replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn location(place: &Place, repository: &Repository) -> Value {
    let file = repository.path(place);
    let path = utf8_percent_encode(&file, ESCAPED).to_string();
    let uri = match Path::new(&file).is_absolute() {
        true => format!("file:///{}", path.trim_start_matches('/')),
        false => path,
    };
    json!({"artifactLocation": {"uri": uri}, "region": {"startLine": place.line.unwrap_or(1)}})
}
