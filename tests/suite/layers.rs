//! The layers of `codegen/` import in one direction.

use std::path::Path;

use regex::Regex;

/// Each layer, and the layers that it may import. The reader must not need an emitter.
const ALLOWED: &[(&str, &str)] = &[
    ("text", ""),
    ("schema", "text"),
    ("languages", "text schema"),
    ("reader", "text schema"),
    ("config", "text schema languages reader"),
    ("output", "text schema languages reader config"),
    ("commands", "text schema languages reader config output"),
    ("cli", "text schema languages reader config output commands"),
];

/// What the file at `path`, below `codegen/`, does that its layer may not.
fn violations(path: &Path, source: &str) -> Vec<String> {
    let layer = path.iter().next().unwrap().to_str().unwrap();
    let Some((_, allowed)) = ALLOWED.iter().find(|(name, _)| *name == layer) else {
        return vec!["lies in no layer".to_owned()];
    };
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let from_root = Regex::new(&format!(r"\b(?:crate::|(?:super::){{{depth}}})(\w+|\{{)")).unwrap();
    let code = source.lines().filter(|it| !it.trim().starts_with("//"));
    let imports = code
        .flat_map(|line| from_root.captures_iter(line))
        .map(|found| found[1].to_owned());
    let mut found: Vec<String> = imports
        .filter(|name| name != layer && !allowed.split(' ').any(|it| it == name))
        .map(|name| format!("imports {name}"))
        .collect();
    let prints = Regex::new(r"(?m)^\s*e?print(ln)?!|\bio::std(out|err)\(").unwrap();
    if layer != "cli" && prints.is_match(source) {
        found.push("prints".to_owned());
    }
    found
}

#[test]
fn each_layer_imports_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("codegen");
    let files = ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = files
        .filter(|path| path.is_file() && path.parent() != Some(&root))
        .collect();
    assert!(files.len() > 100);
    for file in files {
        let path = file.strip_prefix(&root).unwrap();
        let found = violations(path, &std::fs::read_to_string(&file).unwrap());
        assert!(found.is_empty(), "{}: {found:?}", path.display());
    }
}

#[test]
fn an_import_in_the_wrong_direction_is_seen() {
    for (path, source, expected) in [
        (
            "reader/mod.rs",
            "use crate::languages::Target;",
            "imports languages",
        ),
        (
            "text/json.rs",
            "use super::super::schema::model;",
            "imports schema",
        ),
        ("schema/model.rs", "use crate::{cli, text};", "imports {"),
        ("commands/init.rs", "    println!();", "prints"),
    ] {
        assert_eq!(violations(Path::new(path), source), [expected]);
    }
}
