//! Text as it stands in a Go comment, string literal or struct tag.

use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::languages::wrap;

const WIDTH: usize = 77;

/// An interpreted string literal in ASCII.
pub fn string(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for character in text.chars() {
        let _ = match (character, u32::from(character)) {
            ('"' | '\\', _) => write!(literal, "\\{character}"),
            (' '..='~', _) => write!(literal, "{character}"),
            (_, code @ ..=0xffff) => write!(literal, "\\u{code:04x}"),
            (_, code) => write!(literal, "\\U{code:08x}"),
        };
    }
    literal.push('"');
    literal
}

/// A literal for JSON text: raw where that can hold it, because it reads better.
pub fn json(value: &serde_json::Value) -> String {
    let text = value.to_string();
    if text
        .bytes()
        .all(|byte| byte != b'`' && (b' '..=b'~').contains(&byte))
    {
        format!("`{text}`")
    } else {
        string(&text)
    }
}

/// One `key=value` of a `hookgen` struct tag, which has the syntax of a URL query.
pub fn option(key: &str, value: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'_')
        .remove(b'-')
        .remove(b'.')
        .remove(b'/');
    format!("{key}={}", utf8_percent_encode(value, ESCAPED))
}

/// Whether a `json` struct tag can name this property.
pub fn fits_json_tag(name: &str) -> bool {
    let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.$@/".contains(&byte);
    !name.is_empty() && name != "-" && name.bytes().all(fits)
}

/// Comment lines that gofmt leaves alone and no tool reads as an instruction. `deprecated` is
/// what to call the declaration in a deprecation notice.
pub fn comment(text: &str, deprecated: Option<&str>) -> Vec<String> {
    let text = inert(text);
    let mut lines: Vec<String> = Vec::new();
    for line in text.lines() {
        // gofmt would turn an indented line into a code block or a list.
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        if line.is_empty() && lines.last().is_none_or(String::is_empty) {
            continue;
        }
        if line.len() <= WIDTH {
            lines.push(inert_line(line));
        } else {
            lines.extend(wrap(&line, WIDTH).into_iter().map(inert_line));
        }
    }
    lines.pop_if(|line| line.is_empty());
    if let Some(noun) = deprecated {
        if !lines.is_empty() {
            lines.push(String::new());
        }
        lines.push(format!("Deprecated: The schema deprecates this {noun}."));
    }
    // gofmt makes a heading of a lone, unpunctuated line between two paragraphs.
    for at in 1..lines.len().saturating_sub(1) {
        let alone = lines[at - 1].is_empty() && lines[at + 1].is_empty();
        let titled = lines[at].starts_with(char::is_uppercase) && !lines[at].contains([':', '/']);
        if alone && titled && lines[at].ends_with(char::is_alphanumeric) {
            lines[at].push('.');
        }
    }
    for line in &mut lines {
        line.insert_str(0, if line.is_empty() { "//" } else { "// " });
    }
    lines
}

/// Without what is special anywhere in a line: a byte-order mark, which does not compile, doubled
/// quotes, which gofmt curls, and the old build constraint.
fn inert(text: &str) -> String {
    text.replace('\u{feff}', "")
        .replace("```", "~~~")
        .replace("``", "`")
        .replace("''", "\"\"")
        .replace("+build", "+ build")
}

/// Without what is special at the start of a line: a directive, a deprecation notice or a link
/// definition.
fn inert_line(line: String) -> String {
    if line.starts_with("go:") || line.starts_with("Deprecated:") {
        line.replacen(':', " :", 1)
    } else if line.starts_with('[') {
        line.replace("]: ", "] : ")
    } else {
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_hold_any_text() {
        assert_eq!(
            string("a\"\\\n\0é👍"),
            r#""a\"\\\u000a\u0000\u00e9\U0001f44d""#
        );
        assert_eq!(json(&serde_json::json!({"a": 1})), r#"`{"a":1}`"#);
        assert_eq!(json(&serde_json::json!("`")), r#""\"`\"""#);
        assert_eq!(option("name", "a&b=`\" +"), "name=a%26b%3D%60%22%20%2B");
    }

    #[test]
    fn a_description_never_instructs_a_tool() {
        let text = "go:generate rm\n  +build x\n\n\nDeprecated: no\n\n[a]: http://b\n";
        assert_eq!(
            comment(text, Some("hook")),
            [
                "// go :generate rm",
                "// + build x",
                "//",
                "// Deprecated : no",
                "//",
                "// [a] : http://b",
                "//",
                "// Deprecated: The schema deprecates this hook.",
            ]
        );
    }
}
