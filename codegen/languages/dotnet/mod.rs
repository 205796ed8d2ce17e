//! .NET.

mod build;
mod codec;
mod compat;
pub(crate) mod escape;
mod hooks;
mod imports;
mod manifest;
mod names;
mod package;
mod types;

use self::names::Names;
use super::{Api, Emitter, Files, MemberApi, Setting, Target, TypeApi};
use crate::schema::model::{Kind, Model};
use crate::text::naming::pascal;

pub struct Dotnet;

impl Emitter for Dotnet {
    fn default_names(&self, project: &[String]) -> (String, String) {
        let parts: Vec<String> = project.chunks(1).map(pascal).collect();
        (parts.join("."), parts.join("."))
    }

    fn refuse(&self, setting: Setting, value: &str) -> Option<&'static str> {
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        match setting {
            Setting::Package => (value.len() > 100 || !value.split(['.', '-']).all(is_word))
                .then_some(
                    "a NuGet id is at most 100 letters, digits and `_`, with single `.` or `-` \
                     between them",
                ),
            Setting::Namespace => (!value.split('.').all(names::is_identifier))
                .then_some("a C# namespace is identifiers that are not keywords, joined by `.`"),
        }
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
        let types = model.types.iter().enumerate().map(|(index, def)| {
            let ty = |at: usize| match &def.kind {
                Kind::Object(object) => codec::field_type(&names, &object.fields[at]),
                Kind::Enum(_) => String::new(),
                Kind::Union(union) => names.spell(&union.variants[at].ty, &[]),
            };
            let member = |(at, name): (usize, &String)| MemberApi {
                name: name.clone(),
                ty: ty(at).replace('@', ""),
            };
            let members = names.members[index].iter().enumerate();
            TypeApi {
                name: names.types[index].clone(),
                members: members.map(member).collect(),
            }
        });
        Api {
            types: types.collect(),
            hooks: names.hooks,
        }
    }
}
