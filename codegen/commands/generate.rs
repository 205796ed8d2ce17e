//! `hookgen gen`: writes the packages and their reference.

use crate::config::Config;
use crate::output::{self, Generated, Plan};
use crate::schema::model::Model;
use crate::text::diagnostic::{Error, Result};
use crate::text::lang::Lang;

/// Generates the packages of `langs`, or all if it is empty. Returns what it did.
pub fn generate(config: &Config, model: &Model, langs: &[Lang]) -> Result<Plan> {
    if config.packages.is_empty() {
        return Err(Error::new(
            "the config generates no language; add a table such as [generate.go]",
        ));
    }
    let mut plan = output::apply(&Generated::new(config, model, langs)?)?;
    for package in config.select(langs)? {
        plan.warnings
            .extend(package.target.publishing_warnings(package.lang));
    }
    Ok(plan)
}
