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
