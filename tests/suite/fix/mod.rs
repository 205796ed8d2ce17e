//! `hookgen fix`.

mod by_hand;
mod command;
mod comments;
mod in_process;
mod odd_siblings;
mod rebuilt;
mod styles;

/// A copy of `pattern` for each hook of a small SDK. `%` is the name in upper case, and `@@` in lower.
fn each(pattern: &str) -> String {
    let of_hook = |it: &str| pattern.replace('%', it).replace("@@", &it.to_lowercase());
    ["Opened", "Moved", "Closed"].map(of_hook).concat()
}
