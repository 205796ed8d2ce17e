//! What a package declares beside the schema's types.

use hookgen::internal::languages::{LangExt, Target};
use hookgen::internal::text::lang::Lang;
use serde_json::{Map, json};

use crate::in_every_language;
use crate::support;

/// The names of what packages have gained beside the schema's types.
pub const YOUNGER_NAMES: [&str; 17] = [
    "BindingFlags",
    "ConstructorInfo",
    "Duration",
    "HookCombiner",
    "HookHandlerOverloads",
    "HookRules",
    "HookSet",
    "HookTimer",
    "HookUntypedJson",
    "NewHookSession",
    "Nulls",
    "SyncConsumer",
    "SyncFunction",
    "TTask",
    "TimeSpan",
    "Timeout",
    "TimeoutException",
];

fn a_schema_type_keeps_its_name(lang: Lang) {
    let (mut defs, mut hooks) = (Map::new(), Map::new());
    let go = ["OverlayJSON", "ReadJSONAs"]
        .into_iter()
        .filter(|_| lang == Lang::Go);
    let names = Vec::from_iter(YOUNGER_NAMES.into_iter().chain(go));
    for name in &names {
        defs.insert(
            (*name).to_owned(),
            json!({"type": "object", "properties": {"a": {}}}),
        );
        hooks.insert(
            (*name).to_owned(),
            json!({"$ref": format!("#/$defs/{name}")}),
        );
    }
    let input = json!({"type": "object", "properties": hooks});
    let model = support::model(&json!({"x-hooks": {"h": {"input": input}}, "$defs": defs}));
    let api = lang.emitter().api(&model, &support::target(lang));
    for name in names {
        assert!(
            api.types
                .iter()
                .any(|ty| ty.name.eq_ignore_ascii_case(name)),
            "{name}"
        );
    }
}
in_every_language!(a_schema_type_keeps_its_name);

fn types_only_builds_without_a_dispatcher(lang: Lang) {
    let payload = json!({"type": "object", "properties": {"mode": {"enum": ["a", "b"]}}});
    let model = support::model(&json!({"x-hooks": {
        "guard": {"input": payload, "output": payload, "deprecated": true},
        "sent": {"input": payload, "origin": "sdk"},
    }}));
    let whole = support::target(lang);
    let target = Target {
        types_only: true,
        ..whole.clone()
    };
    let files = lang.emitter().emit(&model, &target);
    let register = &lang.emitter().api(&model, &whole).hooks[0];
    for (path, text) in &files {
        let mentions = |word: &str| text.to_lowercase().contains(&word.to_lowercase());
        assert!(!mentions(register) && !mentions("dispatcher"), "{path}");
    }
    let dir = support::scratch();
    support::write(dir.path(), files);
    crate::languages::lint(lang, dir.path());
}
in_every_language!(types_only_builds_without_a_dispatcher);
