//! The checker's part of `hookgen.toml`: hand-written SDKs, waivers and severities.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::problem;
use super::rules::{Rule, Severity};
use crate::reader::Hints;
use crate::text::diagnostic::{Diagnostic, suggest};
use crate::text::lang::Lang;
use crate::text::paths::Place;
use crate::text::source::Source;

/// A hand-written SDK for `hookgen check` to read.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SdkFile {
    /// `rust`, `node`, `python`, `go`, `dotnet` or `java`.
    #[schemars(with = "String")]
    lang: Spanned<String>,
    /// The SDK's folder.
    path: PathBuf,
    /// Paths in that folder to leave unread, written as in `.gitignore`.
    #[serde(default)]
    exclude: Vec<String>,
    /// What the SDK's identifiers call a hook, where that is not its wire name.
    #[serde(default)]
    hook_names: BTreeMap<String, String>,
    /// The member that carries a property, where the checker cannot see the renaming.
    #[serde(default)]
    field_names: BTreeMap<String, String>,
    /// The declaration that lists the hooks, as `Name` or `file:Name`, with commas between several. Default: the likeliest one.
    declaration: Option<String>,
    /// Whether payloads are serialized, so that fields need their wire names. Default: as the source shows.
    wire: Option<bool>,
}

/// A known gap and its cause. `*` in a name stands for any text, and `?` for one character.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WaiverFile {
    /// The SDK's language, or a list of them.
    #[schemars(with = "Option<Names>")]
    sdk: Option<Spanned<Names>>,
    /// A hook's wire name, or a list of them.
    hook: Option<Names>,
    /// A property's wire name, or a list of them.
    field: Option<Names>,
    /// Waive only this rule.
    rule: Option<Rule>,
    /// Why the gap is there. The report shows it.
    #[schemars(with = "String")]
    reason: Spanned<String>,
}

/// One name, or several.
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this is no name, expected a text or a list of texts"
)]
enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    fn all(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

/// Matches each of `names`, in which `*` stands for any text and `?` for one character.
fn pattern(names: &[String]) -> Result<Regex, regex::Error> {
    let one = |name: &String| regex::escape(name).replace(r"\*", ".*").replace(r"\?", ".");
    Regex::new(&format!(
        "(?s)^(?:{})$",
        Vec::from_iter(names.iter().map(one)).join("|")
    ))
}

/// How much a rule's findings count.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Off,
}

#[derive(Debug, Default)]
pub struct Settings {
    pub sdks: Vec<HandWritten>,
    pub waivers: Vec<Waiver>,
    /// None where there is no config file.
    pub baseline: Option<PathBuf>,
    pub severity: BTreeMap<Rule, Level>,
    /// Whether the config says where or what to generate.
    pub generates: bool,
}

#[derive(Debug, Clone)]
pub struct HandWritten {
    pub lang: Lang,
    pub path: PathBuf,
    pub exclude: Vec<String>,
    pub hook_names: BTreeMap<String, String>,
    pub field_names: BTreeMap<String, String>,
    pub declaration: Option<String>,
    pub wire: Option<bool>,
}

#[derive(Debug)]
pub struct Waiver {
    sdk: Option<Regex>,
    hook: Option<Regex>,
    field: Option<Regex>,
    pub rule: Option<Rule>,
    pub reason: String,
    /// Where it stands in the config.
    offset: usize,
    pub place: Place,
}

impl HandWritten {
    /// What these settings tell the reader.
    pub fn hints(&self) -> Hints {
        Hints {
            hook_names: self.hook_names.clone(),
            declaration: self.declaration.clone(),
            crosses_wire: self.wire,
            ..Hints::default()
        }
    }

    pub fn new(lang: Lang, path: PathBuf) -> Self {
        Self {
            lang,
            path,
            exclude: Vec::new(),
            hook_names: BTreeMap::new(),
            field_names: BTreeMap::new(),
            declaration: None,
            wire: None,
        }
    }
}

impl SdkFile {
    pub fn resolve(
        &self,
        path: impl Fn(&Path) -> PathBuf,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<HandWritten> {
        let path = Some(path(&self.path)).filter(|path| *path != Path::new(""));
        Some(HandWritten {
            lang: languages(self.lang.get_ref(), self.lang.span(), errors, |id| {
                id == self.lang.get_ref()
            })
            .next()?,
            path: path.unwrap_or_else(|| ".".into()),
            exclude: self.exclude.clone(),
            hook_names: self.hook_names.clone(),
            field_names: self.field_names.clone(),
            declaration: self.declaration.clone(),
            wire: self.wire,
        })
    }
}

/// The languages that a setting names. It is an error to name none.
fn languages(
    id: &str,
    at: Range<usize>,
    errors: &mut Vec<Diagnostic>,
    names: impl Fn(&str) -> bool,
) -> impl Iterator<Item = Lang> {
    let found: Vec<Lang> = Lang::all().filter(|lang| names(lang.id())).collect();
    if found.is_empty() {
        let known = Vec::from_iter(Lang::all().map(Lang::id));
        errors.push(problem(
            at,
            format!("unknown language `{id}`"),
            suggest(id, &known),
        ));
    }
    found.into_iter()
}

impl WaiverFile {
    pub fn resolve(&self, errors: &mut Vec<Diagnostic>) -> Waiver {
        let mut refuse =
            |message: &str, help: &str| errors.push(problem(self.reason.span(), message, help));
        if self.reason.get_ref().trim().is_empty() {
            refuse("a waiver needs a reason", "say why the gap is there");
        }
        if self.sdk.is_none() && self.hook.is_none() && self.field.is_none() {
            refuse("this waiver names nothing", "add `sdk`, `hook` or `field`");
        }
        let mut compile = |names: &Names| {
            if names.all().is_empty() {
                refuse(
                    "a list in this waiver is empty",
                    "name something in it, or remove it",
                );
            }
            pattern(names.all())
                .map_err(|_| refuse("a name in this waiver is too long", "shorten it with `*`"))
                .ok()
        };
        let waiver = Waiver {
            sdk: self.sdk.as_ref().and_then(|sdk| compile(sdk.get_ref())),
            hook: self.hook.as_ref().and_then(&mut compile),
            field: self.field.as_ref().and_then(&mut compile),
            rule: self.rule,
            reason: self.reason.get_ref().clone(),
            offset: self.reason.span().start,
            place: Place::new(Path::new(""), None),
        };
        if let Some(sdk) = &self.sdk {
            for name in sdk.get_ref().all() {
                if let Ok(pattern) = pattern(std::slice::from_ref(name)) {
                    languages(name, sdk.span(), errors, |id| pattern.is_match(id)).next();
                }
            }
        }
        waiver
    }
}

impl Waiver {
    /// Only `hookgen gen` mends stale output, so no waiver covers it.
    pub fn covers(
        &self,
        rule: Rule,
        sdk: Option<Lang>,
        hook: Option<&str>,
        field: Option<&str>,
    ) -> bool {
        let fits = |pattern: &Option<Regex>, name: Option<&str>| {
            pattern
                .as_ref()
                .is_none_or(|pattern| name.is_some_and(|name| pattern.is_match(name)))
        };
        rule != Rule::StaleOutput
            && self.rule.is_none_or(|only| only == rule)
            && fits(&self.sdk, sdk.map(Lang::id))
            && fits(&self.hook, hook)
            && fits(&self.field, field)
    }

    pub fn names(&self, lang: Lang) -> bool {
        self.sdk.as_ref().is_none_or(|sdk| sdk.is_match(lang.id()))
    }
}

impl Settings {
    /// The entry for an SDK on the command line, which may have overrides.
    pub fn configured<'a>(&'a self, named: &'a HandWritten) -> &'a HandWritten {
        let folder = |sdk: &HandWritten| (sdk.lang, sdk.path.canonicalize().ok());
        let mut listed = self.sdks.iter();
        listed
            .find(|sdk| sdk.path.exists() && folder(sdk) == folder(named))
            .unwrap_or(named)
    }

    /// Gives each waiver its place in the config file.
    pub fn locate(&mut self, config: &Source) {
        for waiver in &mut self.waivers {
            waiver.place = Place::new(&config.path, Some(config.line_at(waiver.offset).0));
        }
    }

    pub fn is_on(&self, rule: Rule) -> bool {
        self.severity_of(rule, Severity::Warning).is_some()
    }

    /// The configured severity of a finding that has `usual` by default. None if its rule is off.
    pub fn severity_of(&self, rule: Rule, usual: Severity) -> Option<Severity> {
        match self.severity.get(&rule) {
            None => (!rule.is_opt_in()).then_some(usual),
            Some(Level::Error) => Some(Severity::Error),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Off) => None,
        }
    }
}
