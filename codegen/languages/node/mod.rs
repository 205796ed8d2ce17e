//! Node, in TypeScript.

mod build;
mod compat;
mod escape;
mod hooks;
mod manifest;
mod names;
mod package;
mod types;

use self::names::Names;
use super::{Api, Emitter, Files, Setting, Target};
use crate::schema::model::Model;

pub struct Node;

impl Emitter for Node {
    fn default_names(&self, project: &[String]) -> (String, String) {
        (project.join("-"), project.join("-"))
    }

    /// Code is imported under the package's name, so the namespace is not used.
    fn refuse(&self, setting: Setting, value: &str) -> Option<&'static str> {
        (setting == Setting::Package && !is_package_name(value)).then_some(
            "an npm package is `name` or `@scope/name`, at most 214 long, in lower-case letters, \
             digits, `-`, `_` and `.`, and each part begins with a letter or a digit",
        )
    }

    fn emit(&self, model: &Model, target: &Target) -> Files {
        let mut files = package::sources(model, target);
        if !target.sources_only {
            files.extend(manifest::files(model, target));
        }
        files
    }

    fn api(&self, model: &Model, target: &Target) -> Api {
        let names = Names::new(model, target);
        Api {
            types: types::api(model, &names),
            hooks: names.methods,
        }
    }
}

fn is_package_name(name: &str) -> bool {
    let is_plain = |char: char| char.is_ascii_lowercase() || char.is_ascii_digit();
    let is_part = |part: &str| {
        part.starts_with(is_plain)
            && part
                .chars()
                .all(|char| is_plain(char) || "-_.".contains(char))
    };
    let scoped = name.strip_prefix('@').and_then(|rest| rest.split_once('/'));
    name.len() <= 214 && scoped.map_or(is_part(name), |(scope, own)| is_part(scope) && is_part(own))
}
