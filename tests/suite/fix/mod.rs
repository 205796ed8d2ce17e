//! `hookgen fix`.

mod by_hand;
mod classes;
mod command;
mod comments;
mod compatible;
mod constructors;
mod firing;
mod in_process;
mod neatness;
mod odd_siblings;
mod parameters;
mod rebuilt;
mod styles;
mod whole;

use serde_json::{Value, json};

use crate::sdks::Project;
use crate::support::scratch;

/// A copy of `pattern` for each hook of a small SDK. `%` is the name in upper case, and `@@` in lower.
fn each(pattern: &str) -> String {
    let of_hook = |it: &str| pattern.replace('%', it).replace("@@", &it.to_lowercase());
    ["Opened", "Moved", "Closed"].map(of_hook).concat()
}

fn assert_has(text: &str, expected: &[&str]) {
    for part in expected {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// A file after `fix` has written the hook `idle` beside three that the schema declares as `old`.
fn written_beside(old: Value, idle: Value, lang: &str, file: &str, text: &str) -> String {
    let hooks = json!({"opened": old, "moved": old, "closed": old, "idle": idle});
    let project = Project(scratch());
    project.write("schema.json", json!({"x-hooks": hooks}).to_string());
    project.write(&format!("sdk/{file}"), text);
    let ran = project.run(&format!("fix --schema schema.json --sdk {lang}=sdk"));
    assert_has(&ran.stdout, &["wrote `idle`"]);
    project.read(&format!("sdk/{file}"))
}
