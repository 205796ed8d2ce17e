//! The settings of one language's package.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::{File, problem};
use crate::languages::publishing::{Author, spdx_spelling};
use crate::languages::{LangExt, Setting, Target};
use crate::text::diagnostic::Diagnostic;
use crate::text::lang::Lang;

const DEFAULT_NAME: &str = "hooks";

/// The settings of one language's package.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct PackageFile {
    /// The package's folder.
    pub out: Option<PathBuf>,
    /// The name under which the package is published.
    #[schemars(with = "Option<String>")]
    package: Option<Spanned<String>>,
    /// The name under which its code is imported.
    #[schemars(with = "Option<String>")]
    namespace: Option<Spanned<String>>,
    /// Overrides the project's `version`.
    #[schemars(with = "Option<String>")]
    version: Option<Spanned<String>>,
    /// Overrides the project's `repository`.
    #[schemars(with = "Option<String>")]
    repository: Option<Spanned<String>>,
    /// Overrides the project's `type-name`.
    #[schemars(with = "Option<String>")]
    type_name: Option<Spanned<String>>,
    /// Write only source files, to lie in an existing package.
    #[serde(default)]
    sources_only: bool,
    /// Write only the payload types and their codec, for an SDK that has its own dispatcher.
    #[serde(default)]
    types_only: bool,
}

impl File {
    /// The settings of one language: its own table first, then the top of the file.
    pub(super) fn target(
        &self,
        lang: Lang,
        table: &PackageFile,
        errors: &mut Vec<Diagnostic>,
    ) -> Target {
        let mut target = lang.target(
            self.name
                .as_ref()
                .map_or(DEFAULT_NAME, |name| name.get_ref()),
        );
        target.sources_only = table.sources_only;
        target.types_only = table.types_only;
        for (setting, key, given, value) in [
            (
                Setting::Package,
                "package",
                &table.package,
                &mut target.package,
            ),
            (
                Setting::Namespace,
                "namespace",
                &table.namespace,
                &mut target.namespace,
            ),
        ] {
            given
                .iter()
                .for_each(|given| value.clone_from(given.get_ref()));
            if let (Some(rule), Some(source)) = (
                lang.emitter().refuse(setting, value),
                given.as_ref().or(self.name.as_ref()),
            ) {
                errors.push(problem(
                    source.span(),
                    format!("`{value}` cannot be the {key} of [generate.{lang}]"),
                    rule,
                ));
            }
        }
        let mut checked =
            |key: &str, given: Option<&Spanned<String>>, is_valid: fn(&str) -> bool, help: &str| {
                let given = given?;
                if !is_valid(given.get_ref()) {
                    errors.push(problem(given.span(), format!("invalid `{key}`"), help));
                }
                Some(given.get_ref().clone())
            };
        let is_version = |text: &str| semver::Version::parse(text).is_ok();
        let version = checked(
            "version",
            table.version.as_ref().or(self.version.as_ref()),
            is_version,
            "write a semantic version, such as 1.4.0",
        );
        target.version = version.unwrap_or(target.version);
        let help = "use `{Hook}` and `{Direction}` once each, with letters and digits: `{Hook}Hook{Direction}`";
        let type_name = checked(
            "type-name",
            table.type_name.as_ref().or(self.type_name.as_ref()),
            is_type_pattern,
            help,
        );
        target.type_name = type_name.unwrap_or(target.type_name);
        let is_license = |text: &str| {
            !text.is_empty()
                && text
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || " .+-():".contains(c))
        };
        let mut address = |key, given| {
            checked(
                key,
                given,
                is_web_address,
                "write an address that starts with `https://`",
            )
        };
        target.about.homepage = address("homepage", self.homepage.as_ref());
        let repository = table.repository.as_ref().or(self.repository.as_ref());
        target.about.repository = address("repository", repository);
        for author in &self.authors {
            let is_author = |text: &str| Author::parse(text).is_some();
            let author = checked(
                "authors",
                Some(author),
                is_author,
                "write `Name` or `Name <email>`",
            );
            target
                .about
                .authors
                .extend(author.as_deref().and_then(Author::parse));
        }
        let license = checked(
            "license",
            self.license.as_ref(),
            is_license,
            "write an SPDX expression, such as `MIT OR Apache-2.0`",
        );
        target.license = license.as_deref().map(spdx_spelling);
        target
    }
}

fn is_type_pattern(pattern: &str) -> bool {
    let filled = pattern
        .replacen("{Hook}", "A", 1)
        .replacen("{Direction}", "A", 1);
    pattern.contains("{Hook}")
        && pattern.contains("{Direction}")
        && pattern.len() <= 64
        && filled.starts_with(|first: char| first.is_ascii_uppercase())
        && filled.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn is_web_address(text: &str) -> bool {
    fluent_uri::Uri::parse(text).is_ok_and(|address| {
        let has_host = address.authority().is_some_and(|it| !it.host().is_empty());
        has_host && ["https", "http"].contains(&address.scheme().as_str())
    })
}
