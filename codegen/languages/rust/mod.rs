//! Rust.

mod build;
mod compat;
mod cycles;
mod escape;
mod layout;
mod lines;
mod names;
mod package;
mod types;

use std::process::Command;

use self::names::Names;
use super::{Api, Emitter, Files, MemberApi, Setting, Target, Toolchain, TypeApi};
use crate::languages::workspace::Workspace;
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
        package::files(model, target)
    }

    fn api(&self, model: &Model, target: &Target) -> Api {
        let names = Names::new(model, target);
        let layouts = layout::layouts(model, &names);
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

impl Toolchain for Rust {
    fn tools(&self) -> &'static [&'static str] {
        // On Windows, rustc finds its linker without PATH.
        if cfg!(windows) {
            &["cargo", "rustc"]
        } else {
            &["cargo", "rustc", "cc"]
        }
    }

    fn test_program(&self, model: &Model, target: &Target) -> String {
        package::test_program(model, target)
    }

    fn project(&self, target: &Target, main: String) -> Files {
        build::project(target, main)
    }

    fn build(&self, workspace: &Workspace) -> Result<(), String> {
        build::build(workspace)
    }

    fn start(&self, workspace: &Workspace) -> Command {
        workspace.command(build::program(workspace))
    }
}
