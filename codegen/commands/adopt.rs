//! `hookgen init --adopt`: a project for SDKs that exist, with today's gaps as its baseline.

use std::path::{Path, PathBuf};

use super::check::finding::Rule;
use super::check::{self, baseline};
use super::import::{Imported, Request, import};
use crate::config::check::HandWritten;
use crate::config::{Config, DEFAULT_BASELINE, DEFAULT_SCHEMA, FILE_NAME};
use crate::output;
use crate::schema::load;
use crate::text::diagnostic::{Error, Result};
use crate::text::paths::{Place, normalize};

pub struct Adoption {
    pub imported: Imported,
    pub files: Vec<PathBuf>,
    /// Whether a schema was there already, and is used in place of the imported one.
    pub keeps_schema: bool,
    /// How many findings of each rule the baseline lists.
    pub baselined: Vec<(Rule, usize)>,
}

pub fn adopt(dir: &Path, like: Option<&str>) -> Result<Adoption> {
    let [config_path, schema, baseline] =
        [FILE_NAME, DEFAULT_SCHEMA, DEFAULT_BASELINE].map(|it| dir.join(it));
    if let Some(path) = [&config_path, &baseline].into_iter().find(|it| it.exists()) {
        return Err(Error::new(format!(
            "{} exists already, and `init` overwrites nothing",
            path.display()
        )));
    }
    let imported = import(&Request {
        sdks: &[],
        root: dir,
        traffic: None,
        like,
    })?;
    let kept = schema.exists().then(|| load::file(&schema)).transpose()?;
    let settings = settings(dir, &imported.sdks);
    let config = Config::parse(&config_path, settings.clone())?;
    let request = check::Request {
        sdks: &[],
        traffic: None,
        gen_command: String::new(),
        explains: false,
    };
    let report = check::check(&config, kept.as_ref().unwrap_or(&imported.model), &request)?;
    let mut rules: Vec<Rule> = report.findings.iter().map(|it| it.rule).collect();
    rules.sort();
    let mut files = vec![(config_path, settings)];
    files.extend(kept.is_none().then(|| (schema, imported.text.clone())));
    files.push((baseline, baseline::text(&config, &report)));
    output::write_new(&files)?;
    Ok(Adoption {
        files: files.into_iter().map(|(path, _)| path).collect(),
        keeps_schema: kept.is_some(),
        baselined: rules
            .chunk_by(PartialEq::eq)
            .map(|it| (it[0], it.len()))
            .collect(),
        imported,
    })
}

fn settings(dir: &Path, sdks: &[HandWritten]) -> String {
    let table = |sdk: &HandWritten| {
        let path =
            pathdiff::diff_paths(&sdk.path, normalize(dir)).filter(|it| !it.as_os_str().is_empty());
        let path = toml::Value::from(Place::new(&path.unwrap_or(".".into()), None).file);
        format!("\n[[sdk]]\nlang = \"{}\"\npath = {path}\n", sdk.lang)
    };
    include_str!("../../templates/init/adopt.toml").to_owned()
        + &String::from_iter(sdks.iter().map(table))
}
