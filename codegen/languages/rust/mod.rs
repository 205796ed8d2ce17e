//! Rust.

mod build;
mod compat;
mod cycles;
mod depth;
pub(crate) mod escape;
mod hooks;
mod lines;
mod manifest;
mod names;
mod package;
mod types;
mod typify;

use self::names::Names;
use super::{Api, Emitter, Files, MemberApi, Setting, Target, TypeApi};
use crate::schema::model::Model;
use crate::text::naming::snake;

pub struct Rust;

impl Emitter for Rust {
    fn default_names(&self, project: &[String]) -> (String, String) {
        let mut name = snake(project);
        if names::refuse(Setting::Namespace, &name).is_some() {
            name.push_str("_hooks");
        }
        (name.replace('_', "-"), name)
    }

    fn refuse(&self, setting: Setting, value: &str) -> Option<&'static str> {
        names::refuse(setting, value)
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
        let layouts = typify::layouts(model, &names);
        let types = model.types.iter().zip(names.types).zip(layouts);
        let types = types.map(|((def, name), layout)| {
            let mut types = layout.into_iter().map(|member| member.ty);
            let members = names::members(&def.kind).into_iter().map(|name| MemberApi {
                name,
                ty: types.next().unwrap_or_default(),
            });
            TypeApi {
                name,
                members: members.collect(),
            }
        });
        let hooks = names::hooks(model).into_iter();
        Api {
            hooks: hooks.map(|name| format!("on_{name}")).collect(),
            types: types.collect(),
        }
    }
}
