//! Go.

mod build;
mod compat;
mod escape;
mod hooks;
mod manifest;
mod names;
mod package;
mod types;

use self::types::{Member, TypeView, Viewer};
use super::{Api, Emitter, Files, MemberApi, Setting, Target, TypeApi};
use crate::schema::model::Model;

pub struct Go;

impl Emitter for Go {
    fn default_names(&self, project: &[String]) -> (String, String) {
        // Go reserves paths without a dot for its standard library.
        let module = format!("example.com/{}", project.join("-"));
        let package = Some(project.concat()).filter(|name| names::is_package_name(name));
        (module, package.unwrap_or_else(|| "hooks".to_owned()))
    }

    fn refuse(&self, setting: Setting, value: &str) -> Option<&'static str> {
        match setting {
            Setting::Package => (!names::is_module_path(value)).then_some(
                "a Go module path is ASCII letters, digits and `-._~`, in parts separated by `/`, \
                 such as `example.com/acme/hooks`",
            ),
            Setting::Namespace => (!names::is_package_name(value)).then_some(
                "a Go package name is an ASCII identifier that can be imported: no keyword, \
                 `main`, `init` or `documentation`, and no `_test` at its end",
            ),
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
        let viewer = Viewer::new(model, target);
        let member = |Member { name, ty, .. }| MemberApi { name, ty };
        let def = |TypeView { name, members, .. }| TypeApi {
            name,
            members: members.into_iter().map(member).collect(),
        };
        Api {
            types: viewer.types().into_iter().map(def).collect(),
            hooks: viewer.names.hooks,
        }
    }
}
