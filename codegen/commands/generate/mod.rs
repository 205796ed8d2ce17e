//! `hookgen gen`: writes the packages and their reference.

mod clashes;

use crate::config::Config;
use crate::languages::LangExt;
use crate::output::{self, Generated, Plan};
use crate::schema::model::{Kind, Model};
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
        plan.warnings.extend(size_warnings(model, package.lang));
        plan.warnings.extend(clashes::warnings(package, model));
    }
    Ok(plan)
}

/// A warning for each type that is too large for a language.
fn size_warnings(model: &Model, lang: Lang) -> impl Iterator<Item = String> {
    model.types.iter().filter_map(move |def| {
        let limit = lang.emitter().limit_passed_by(&def.kind)?;
        let (members, help) = match &def.kind {
            Kind::Enum(values) => (format!("{} values", values.len()), "make it a plain string"),
            Kind::Object(object) => (format!("{} properties", object.fields.len()), "make it a map, or group its properties into objects"),
            Kind::Union(union) => (format!("{} variants", union.variants.len()), "split it into several unions"),
        };
        let (file, line) = model.sources.locate(def.span);
        Some(format!(
            "{}:{line}: `{}` has {members}, which is too many to compile in {}, because {limit}\nhelp: {help}",
            file.display(),
            def.name,
            lang.title()
        ))
    })
}
