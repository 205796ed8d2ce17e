//! The table by which a package combines the outputs of several handlers.
//!
//! It is JSON text, which a package parses only once two handlers have answered:
//!
//! ```json
//! {
//!   "hooks": {"preToolUse": {"nested": "PreToolUseOutput"}},
//!   "objects": {"PreToolUseOutput": {"reason": {"follows": "decision", "join": "\n"}}}
//! }
//! ```
//!
//! A rule has at most one of `strongest` (with `tag`), `join` and `nested`, as in [`How`], and may
//! have `follows`. Without a rule, the first value wins.

use std::fmt::Write;

use crate::schema::combine::{How, Plan};
use crate::schema::model::Model;

/// The table, in ASCII. A raw string of any language can hold it: it has no backtick, `$` or `#`,
/// no run of three quotation marks, and no backslash before one.
pub fn table(model: &Model) -> String {
    let plan = Plan::of(model);
    let hooks = model.hooks.iter().filter_map(|hook| {
        let how = plan.root(model, hook);
        (how != How::First).then(|| (hook.wire.as_str(), rule(model, &how, None)))
    });
    let objects = plan.objects.iter().map(|(id, rules)| {
        let rules = rules.iter().map(|it| {
            let follows = it.follows.as_deref();
            (it.wire.as_str(), rule(model, &it.how, follows))
        });
        (model.def(*id).name.as_str(), block(rules, 4))
    });
    let parts = [("hooks", block(hooks, 2)), ("objects", block(objects, 2))];
    block(parts.into_iter(), 0)
}

fn rule(model: &Model, how: &How, follows: Option<&str>) -> String {
    let member = |key: &str, text: &str| format!("\"{key}\": {}", string(text));
    let mut members = Vec::from_iter(follows.map(|leader| member("follows", leader)));
    match how {
        How::First => {}
        How::Join(separator) => members.push(member("join", separator)),
        How::Nested(id) => members.push(member("nested", &model.def(*id).name)),
        How::Strongest { order, tag } => {
            let order = Vec::from_iter(order.iter().map(|label| string(label)));
            members.push(format!("\"strongest\": [{}]", order.join(", ")));
            members.extend(tag.as_deref().map(|tag| member("tag", tag)));
        }
    }
    format!("{{{}}}", members.join(", "))
}

/// An object with one member on each line, which ends at `indent`.
fn block<'a>(members: impl Iterator<Item = (&'a str, String)>, indent: usize) -> String {
    let line = |(key, value)| format!("{:indent$}  {}: {value}", "", string(key));
    let lines = Vec::from_iter(members.map(line));
    if lines.is_empty() {
        return "{}".to_owned();
    }
    format!("{{\n{}\n{:indent$}}}", lines.join(",\n"), "")
}

fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit).map(char::from) {
            Ok('\n') => literal.push_str("\\n"),
            Ok(plain @ ' '..='~') if !"\"\\`$#".contains(plain) => literal.push(plain),
            _ => _ = write!(literal, "\\u{unit:04x}"),
        }
    }
    literal + "\""
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_text_survives_a_raw_string() {
        let text = "\"\"\"#`${x}\\\n\té😀";
        let literal = super::string(text);
        assert_eq!(serde_json::from_str::<String>(&literal).unwrap(), text);
        assert!(
            literal.is_ascii() && !literal[1..literal.len() - 1].contains(['"', '`', '$', '#'])
        );
    }
}
