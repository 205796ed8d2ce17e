//! The files of a package.

use super::imports::Scope;
use super::types::Types;
use super::{hooks, manifest, names};
use crate::languages::{Files, Target, runtime};
use crate::schema::model::{Model, TypeId};

const CODEC: &[(&str, &str)] = runtime!["java":
    "HookCodec.java",
    "HookJson.java",
    "HookShape.java",
    "HookUnion.java",
    "InvalidPayloadException.java",
    "NullableProperty.java"
];
const DISPATCH: &[(&str, &str)] = runtime!["java":
    "HookCombiner.java", "HookException.java", "HookRoute.java", "HookSet.java", "HookTimer.java"
];
const RPC: &[(&str, &str)] = runtime!["java": "HookReply.java", "HookServer.java"];
const COMMAND: &[(&str, &str)] = runtime!["java": "HookCommand.java"];

pub fn files(model: &Model, target: &Target) -> Files {
    let names = &names::types(model, target);
    let types = Types { model, names };
    let scope = Scope::of(target, names);
    let mut folder = String::new();
    let mut files = Files::new();
    if !target.sources_only {
        folder = format!("src/main/java/{}/", target.namespace.replace('.', "/"));
        files = manifest::files(model, target, &scope, &folder);
    }
    let mut add = |name: &str, class: &str| {
        files.push((format!("{folder}{name}.java"), scope.file(class)));
    };
    for (index, name) in names.iter().enumerate() {
        add(name, &types.class(TypeId(index)));
    }
    let mut add_own = |name: &str, class: &str| {
        let (name, _) = scope.resolve(name.trim_end_matches(".java"));
        add(&name, class);
    };
    for (name, class) in CODEC {
        add_own(name, class);
    }
    if target.types_only {
        return files;
    }

    let envelope = if model.state.is_some() { RPC } else { COMMAND };
    for (name, class) in DISPATCH.iter().chain(envelope) {
        add_own(name, class);
    }
    if let Some(state) = &model.state {
        add_own("HookContext", &hooks::context(state, names));
    }
    let dispatcher = hooks::dispatcher(model, &target.namespace, names);
    add_own("HookDispatcher", &dispatcher);
    add_own("HookRules", &hooks::rules(model));
    files
}
