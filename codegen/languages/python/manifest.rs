//! What makes a distribution of the sources.

use askama::Template;

use super::package::DESCRIPTION;
use crate::languages::{Files, Target, render};
use crate::schema::model::{Envelope, Model};

#[derive(Template)]
#[template(path = "python/pyproject.toml.j2")]
struct Manifest<'a> {
    target: &'a Target,
    version: String,
    description: String,
    license: Option<String>,
    top_level: &'a str,
}

#[derive(Template)]
#[template(path = "python/README.md.j2")]
struct Readme<'a> {
    target: &'a Target,
    rpc: bool,
}

pub fn files(model: &Model, target: &Target) -> Files {
    let rpc = model.envelope == Envelope::Rpc;
    let description = model.description.as_deref().unwrap_or(DESCRIPTION);
    vec![
        ("pyproject.toml".to_owned(), manifest(target, description)),
        ("README.md".to_owned(), render(&Readme { target, rpc })),
    ]
}

fn manifest(target: &Target, description: &str) -> String {
    let toml = |text: &str| toml::Value::from(text).to_string();
    let summary = description.split("\n\n").next().unwrap_or_default();
    render(&Manifest {
        target,
        version: pep_440(&target.version),
        description: toml(&summary.replace('\n', " ")),
        license: target.license.as_deref().map(toml),
        top_level: target.namespace.split('.').next().unwrap_or_default(),
    })
}

/// A semantic version as Python's packaging tools take it. A pre-release label that they do not
/// know becomes the local part of a development release.
fn pep_440(version: &str) -> String {
    let (version, build) = version.split_once('+').unwrap_or((version, ""));
    let (release, pre) = version.split_once('-').unwrap_or((version, ""));
    let label = pre.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = pre[label.len()..].parse::<u64>().unwrap_or(0);
    let (phase, unknown) = match label.trim_end_matches(['.', '-']) {
        _ if pre.is_empty() => (String::new(), ""),
        "a" | "alpha" => (format!("a{number}"), ""),
        "b" | "beta" => (format!("b{number}"), ""),
        "rc" | "pre" | "preview" => (format!("rc{number}"), ""),
        "dev" => (format!(".dev{number}"), ""),
        _ => (".dev0".to_owned(), pre),
    };
    let parts = [unknown, build]
        .into_iter()
        .flat_map(|it| it.split(['.', '-']));
    let local: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    let plus = if local.is_empty() { "" } else { "+" };
    format!("{release}{phase}{plus}{}", local.join("."))
}

#[cfg(test)]
mod tests {
    #[test]
    fn semantic_versions_become_valid_for_pip() {
        for (semantic, python) in [
            ("1.2.3", "1.2.3"),
            ("1.2.3-beta.4", "1.2.3b4"),
            ("1.2.3-rc1+build-5", "1.2.3rc1+build.5"),
            ("1.2.3-nightly.7", "1.2.3.dev0+nightly.7"),
            ("1.2.3-1", "1.2.3.dev0+1"),
        ] {
            assert_eq!(super::pep_440(semantic), python);
        }
    }
}
