//! `hookgen.toml`.

mod accept;
pub mod check;
mod package;
pub mod rules;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use self::accept::AcceptFile;
pub use self::accept::Acceptance;
use self::check::{Level, SdkFile, Settings, WaiverFile};
use self::package::PackageFile;
use self::rules::Rule;
use crate::languages::Target;
use crate::text::diagnostic::{Diagnostic, Error, Result};
use crate::text::lang::Lang;
use crate::text::paths::normalize;
use crate::text::source::{self, Sources, Span};

pub const FILE_NAME: &str = "hookgen.toml";
pub const DEFAULT_BASELINE: &str = "hookgen-baseline.json";
pub const DEFAULT_SCHEMA: &str = "schema/hooks.schema.json";
const DEFAULT_OUT: &str = "generated";

/// The settings of a hookgen project. Paths are relative to this file.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "hookgen.toml")]
pub struct File {
    /// The hook schema. Default: `schema/hooks.schema.json`.
    schema: Option<PathBuf>,
    /// The folder for HOOKS.md and, by default, for each language's folder. Default: `generated`.
    out: Option<PathBuf>,
    /// The name from which package names and namespaces derive. Default: `hooks`.
    #[schemars(with = "Option<String>")]
    name: Option<Spanned<String>>,
    /// The semantic version of every package. Default: `0.1.0`.
    #[schemars(with = "Option<String>")]
    version: Option<Spanned<String>>,
    /// The SPDX licence expression of every package.
    #[schemars(with = "Option<String>")]
    license: Option<Spanned<String>>,
    /// The web address of the project, for the manifests.
    #[schemars(with = "Option<String>")]
    homepage: Option<Spanned<String>>,
    /// The web address of the git repository, for the manifests.
    #[schemars(with = "Option<String>")]
    repository: Option<Spanned<String>>,
    /// Who maintains the packages, each as `Name` or `Name <email>`.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    authors: Vec<Spanned<String>>,
    /// The name of a hook's payload types. Default: `{Hook}{Direction}`.
    #[schemars(with = "Option<String>")]
    type_name: Option<Spanned<String>>,
    /// The languages to generate, each with its own settings. Default: all of them.
    #[schemars(with = "Option<BTreeMap<String, PackageFile>>")]
    generate: Option<BTreeMap<Spanned<String>, PackageFile>>,
    /// The hand-written SDKs that `hookgen check` reads.
    #[serde(default)]
    sdk: Vec<SdkFile>,
    /// Known gaps, which `hookgen check` shows and does not count.
    #[serde(default)]
    waiver: Vec<WaiverFile>,
    /// The findings that `hookgen check --update-baseline` has recorded. Default: `hookgen-baseline.json`.
    baseline: Option<PathBuf>,
    /// `error`, `warning` or `off`, by the name of a rule of `hookgen check`.
    #[serde(default)]
    severity: BTreeMap<Rule, Level>,
    /// Deliberate breaks, which `hookgen diff` shows and does not fail on.
    #[serde(default)]
    accept: Vec<AcceptFile>,
}

/// A project's settings, with defaults filled in and paths relative to the working directory.
#[derive(Debug)]
pub struct Config {
    /// None under `--schema`.
    pub file: Option<PathBuf>,
    pub schema: PathBuf,
    /// Holds the reference and the list of generated files.
    pub out: PathBuf,
    /// The configured `out`, where `--out` has replaced it.
    pub redirected_from: Option<PathBuf>,
    pub packages: Vec<Package>,
    pub check: Settings,
    pub accepted: Vec<Acceptance>,
}

/// One language's generated package.
#[derive(Debug, Clone)]
pub struct Package {
    pub lang: Lang,
    pub out: PathBuf,
    pub target: Target,
}

impl Config {
    /// The settings for a schema that has no config file.
    pub fn for_schema(schema: &Path) -> Self {
        let mut config = File {
            schema: Some(schema.to_owned()),
            ..File::default()
        }
        .resolve(Path::new(""), &mut Vec::new());
        config.check.baseline = None;
        config
    }

    /// Reads the `hookgen.toml` in the working directory or the nearest folder above it.
    pub fn find() -> Result<Self> {
        Self::nearest()?.ok_or_else(|| {
            let help = "run `hookgen init`, or pass --config FILE or --schema FILE";
            Error::new(format!(
                "there is no {FILE_NAME} here or in a folder above; {help}"
            ))
        })
    }

    /// Like [`Config::find`], for a command that can do without.
    pub fn nearest() -> Result<Option<Self>> {
        let here = std::env::current_dir()
            .map_err(|cause| Error::io("find", Path::new("the working directory"), cause))?;
        let levels = here
            .ancestors()
            .position(|folder| folder.join(FILE_NAME).exists());
        let path = |levels| PathBuf::from_iter(std::iter::repeat_n("..", levels)).join(FILE_NAME);
        levels.map(|levels| Self::read(&path(levels))).transpose()
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(
            path,
            source::read(path).map_err(|cause| Error::io("read", path, cause))?,
        )
    }

    /// The settings that `text` gives as the file at `path`.
    pub fn parse(path: &Path, text: String) -> Result<Self> {
        let mut sources = Sources::default();
        let file = sources.add(path, text);
        let mut errors = Vec::new();
        let mut config = parse(&sources.get(file).text, &mut errors)
            .resolve(&path.with_file_name(""), &mut errors);
        Error::unless_empty(errors, &sources)?;
        config.file = Some(path.to_owned());
        config.check.locate(sources.get(file));
        Ok(config)
    }

    /// The schema that `text`, another version of the config at `path`, names.
    pub fn schema_in(path: &Path, text: &str) -> PathBuf {
        let ignored = &mut Vec::new();
        parse(text, ignored)
            .resolve(&path.with_file_name(""), ignored)
            .schema
    }

    /// Moves all output to `out`, with a folder for each language.
    pub fn redirect(&mut self, out: &Path) {
        self.redirected_from = Some(std::mem::replace(&mut self.out, normalize(out)));
        for package in &mut self.packages {
            package.out = self.out.join(package.lang.id());
        }
    }

    /// The packages of `langs`; all of them if it is empty.
    pub fn select(&self, langs: &[Lang]) -> Result<Vec<&Package>> {
        let wanted = |lang: &&Lang| self.packages.iter().all(|package| package.lang != **lang);
        if let Some(lang) = langs.iter().find(wanted) {
            return Err(Error::new(format!(
                "{FILE_NAME} does not generate {lang}; add a [generate.{lang}] table"
            )));
        }
        Ok(self
            .packages
            .iter()
            .filter(|package| langs.is_empty() || langs.contains(&package.lang))
            .collect())
    }
}

/// A problem at a range of the config file.
pub fn problem(
    at: Range<usize>,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Diagnostic {
    Diagnostic::new(Span::new(0, at), message, help)
}

/// Parses as much as it can: a setting that is refused is left out, so that all are reported.
fn parse(text: &str, errors: &mut Vec<Diagnostic>) -> File {
    const MAX_ERRORS: usize = 50;
    let place = |error: &toml::de::Error| {
        let at = error.span().unwrap_or_default();
        text.floor_char_boundary(at.start)..text.ceil_char_boundary(at.end)
    };
    let (mut table, syntax) = DeTable::parse_recoverable(text);
    if !syntax.is_empty() {
        let help =
            r#"write TOML: text goes in quotes, and a path with backslashes in 'single quotes'"#;
        errors.extend(
            syntax
                .iter()
                .map(|error| problem(place(error), error.message(), help)),
        );
        return File::default();
    }
    while errors.len() < MAX_ERRORS {
        let error = match File::deserialize(Deserializer::from(table.clone())) {
            Ok(file) => return file,
            Err(error) => error,
        };
        let at = place(&error);
        let (message, help) = match error.message().split_once(", expected ") {
            Some((message, expected)) => (message, format!("expected {expected}")),
            None => (
                error.message(),
                "see the settings in docs/configuration.md".to_owned(),
            ),
        };
        errors.push(problem(at.clone(), message, help));
        if !remove_setting(table.get_mut(), &at) {
            break;
        }
    }
    File::default()
}

/// Removes the key, or the whole element of an array, that holds the text at `at`.
fn remove_setting(table: &mut DeTable<'_>, at: &Range<usize>) -> bool {
    let holds = |span: Range<usize>| span.start <= at.start && at.start < span.end;
    let mut found = None;
    for (key, value) in table.iter_mut() {
        let is_here = holds(key.span()) || holds(value.span());
        let is_removed = match value.get_mut() {
            DeValue::Table(inner) => remove_setting(inner, at),
            DeValue::Array(items) if items.iter().all(|item| item.get_ref().is_table()) => {
                let kept = items.iter().filter(|item| {
                    !holds(item.span())
                        && !item
                            .get_ref()
                            .as_table()
                            .is_some_and(|inner| remove_setting(&mut inner.clone(), at))
                });
                let kept: toml::de::DeArray<'_> = kept.cloned().collect();
                std::mem::replace(items, kept).len() != items.len()
            }
            _ => false,
        };
        if is_removed {
            return true;
        }
        found = found.or(is_here.then(|| key.clone()));
    }
    found.is_some_and(|key| table.remove(&key).is_some())
}

impl File {
    fn resolve(self, dir: &Path, errors: &mut Vec<Diagnostic>) -> Config {
        let path = |path: &Path| normalize(&dir.join(path.to_string_lossy().replace('\\', "/")));
        let out = path(self.out.as_deref().unwrap_or(Path::new(DEFAULT_OUT)));
        let unset = PackageFile::default();
        let mut listed: Vec<(Lang, &PackageFile)> = match &self.generate {
            None => Lang::all().map(|lang| (lang, &unset)).collect(),
            Some(tables) => tables
                .iter()
                .filter_map(|(id, table)| {
                    let lang = id.get_ref().parse().map_err(|why: String| {
                        let (message, help) = why.split_once("; ").unwrap_or_default();
                        errors.push(problem(id.span(), message, help));
                    });
                    Some((lang.ok()?, table))
                })
                .collect(),
        };
        listed.sort_by_key(|(lang, _)| *lang);
        let package = |(lang, table): (Lang, &PackageFile)| Package {
            lang,
            out: table
                .out
                .as_deref()
                .map_or_else(|| out.join(lang.id()), path),
            target: self.target(lang, table, errors),
        };
        let packages = listed.into_iter().map(package).collect();
        let check = Settings {
            sdks: self
                .sdk
                .iter()
                .filter_map(|sdk| sdk.resolve(path, errors))
                .collect(),
            waivers: self
                .waiver
                .iter()
                .map(|waiver| waiver.resolve(errors))
                .collect(),
            baseline: Some(path(
                self.baseline
                    .as_deref()
                    .unwrap_or(Path::new(DEFAULT_BASELINE)),
            )),
            severity: self.severity.clone(),
            generates: self.generate.is_some() || self.out.is_some(),
        };
        Config {
            file: None,
            schema: path(self.schema.as_deref().unwrap_or(Path::new(DEFAULT_SCHEMA))),
            out,
            redirected_from: None,
            packages,
            check,
            accepted: self.accept.iter().map(|it| it.resolve(errors)).collect(),
        }
    }
}
