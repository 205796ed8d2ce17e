//! Python.

mod build;
mod codec;
mod compat;
mod escape;
mod hooks;
mod layout;
mod manifest;
mod names;
mod package;
mod stdlib;
mod types;

use super::{Api, Emitter, Files, MemberApi, Setting, Target, TypeApi};
use crate::schema::model::{Kind, Model, TypeDef};
use crate::text::naming::snake;
use names::{Names, Scope, is_keyword, members};

pub struct Python;

impl Emitter for Python {
    fn default_names(&self, project: &[String]) -> (String, String) {
        let module = snake(project);
        let suffix = self
            .refuse(Setting::Namespace, &module)
            .map_or("", |_| "_hooks");
        (project.join("-"), module + suffix)
    }

    fn refuse(&self, setting: Setting, value: &str) -> Option<&'static str> {
        let alphanumeric = |c: char| c.is_ascii_alphanumeric();
        match setting {
            Setting::Package => {
                let legal = value.starts_with(alphanumeric)
                    && value.ends_with(alphanumeric)
                    && value.chars().all(|c| alphanumeric(c) || "._-".contains(c));
                (!legal).then_some(
                    "a distribution name is letters and digits, with `.`, `_` or `-` between them",
                )
            }
            Setting::Namespace if value.split('.').next().is_some_and(stdlib::has) => {
                Some("the standard library has a module of this name")
            }
            Setting::Namespace => {
                let legal = value.split('.').all(|part| {
                    part.starts_with(|c: char| !c.is_ascii_digit())
                        && part.chars().all(|c| alphanumeric(c) || c == '_')
                        && !is_keyword(part)
                });
                (!legal).then_some("a module name is identifiers, not keywords, joined by `.`")
            }
        }
    }

    fn emit(&self, model: &Model, target: &Target) -> Files {
        let mut files = package::sources(&Names::new(model, target), target);
        if !target.sources_only {
            files.extend(manifest::files(model, target));
        }
        files
    }

    fn api(&self, model: &Model, target: &Target) -> Api {
        let names = Names::new(model, target);
        let mut scope = Scope::new(&names);
        let describe = |(def, name): (&TypeDef, &String)| {
            let types: Vec<String> = match &def.kind {
                Kind::Object(it) => it.fields.iter().map(|field| scope.field(field)).collect(),
                Kind::Enum(values) => vec![String::new(); values.len()],
                Kind::Union(it) => it
                    .variants
                    .iter()
                    .map(|it| scope.annotation(&it.ty))
                    .collect(),
            };
            // A variant has no name in Python but that of its type.
            let names = match def.kind {
                Kind::Union(_) => types.clone(),
                _ => members(&def.kind),
            };
            let members = names.into_iter().zip(types);
            TypeApi {
                name: name.clone(),
                members: members.map(|(name, ty)| MemberApi { name, ty }).collect(),
            }
        };
        Api {
            types: model.types.iter().zip(&names.types).map(describe).collect(),
            hooks: names.hooks.clone(),
        }
    }
}
