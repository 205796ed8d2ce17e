//! Any text as part of an ASCII source file or manifest.

use std::fmt::Write;

use serde_json::Value;

use crate::languages::wrap;

/// A class file holds a string constant of 65,535 bytes, and a character takes up to six.
const CHARS_PER_CONSTANT: usize = 10_000;

/// The length of line that the sources keep to, where their names allow.
pub const WIDTH: usize = 100;

/// An expression whose value is `text`.
pub fn string(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    let mut split = false;
    literal.push('"');
    for (at, letter) in text.chars().enumerate() {
        if at > 0 && at % CHARS_PER_CONSTANT == 0 {
            literal.push_str("\", \"");
            split = true;
        }
        match letter {
            '"' => literal.push_str("\\\""),
            // In octal where a Unicode escape may follow, which javac would miscount.
            '\\' if !text.is_ascii() => literal.push_str("\\134"),
            '\\' => literal.push_str("\\\\"),
            '\n' => literal.push_str("\\n"),
            ' '..='~' => literal.push(letter),
            // javac turns a Unicode escape into its character before it looks for line ends.
            '\0'..='\x7f' => _ = write!(literal, "\\{:03o}", u32::from(letter)),
            _ => unicode(letter, &mut literal),
        }
    }
    literal.push('"');
    if split {
        return format!("String.join(\"\", {literal})");
    }
    literal
}

/// ASCII lines without three quotation marks in a row, as a text block that stands at `indent`.
pub fn text_block(text: &str, indent: &str) -> String {
    if text.len() > CHARS_PER_CONSTANT {
        return string(text);
    }
    let lines = text
        .replace('\\', "\\\\")
        .replace('\n', &format!("\n{indent}"));
    format!("\"\"\"\n{indent}{lines}\n{indent}\"\"\"")
}

/// A string, a boolean or an integer, as an expression of its Java type.
pub fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        Value::Number(number) => format!("{number}L"),
        other => other.to_string(),
    }
}

/// The lines of a doc comment that stands at `indent`, each after a line break.
pub fn javadoc(text: &str, indent: &str) -> String {
    let mut comment = String::with_capacity(text.len() + 16);
    let width = WIDTH - indent.len() - " * <p>".len();
    let paragraphs = text.split("\n\n").map(str::trim);
    for (at, paragraph) in paragraphs.filter(|text| !text.is_empty()).enumerate() {
        let mut opening = "";
        if at > 0 {
            comment.extend(["\n", indent, " *"]);
            opening = "<p>";
        }
        let mut line = |text: &str| {
            comment.extend(["\n", indent, " * ", std::mem::take(&mut opening)]);
            inline(text, &mut comment);
            comment.truncate(comment.trim_end().len());
        };
        if paragraph.len() <= width && !paragraph.contains('\n') {
            line(paragraph);
        } else {
            wrap(paragraph, width).iter().for_each(|text| line(text));
        }
    }
    comment
}

/// Appends `text` to a line of a doc comment.
fn inline(text: &str, comment: &mut String) {
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '&' => comment.push_str("&amp;"),
            '<' => comment.push_str("&lt;"),
            '>' => comment.push_str("&gt;"),
            '@' => comment.push_str("&#64;"),
            '/' if comment.ends_with('*') => comment.push_str("&#47;"),
            // javac reads Unicode escapes in comments too.
            '\\' if (letters.peek()).is_some_and(|next| *next == 'u' || !next.is_ascii()) => {
                comment.push_str("&#92;");
            }
            ' '..='~' => comment.push(letter),
            _ if letter.is_control() => comment.push(' '),
            _ => unicode(letter, comment),
        }
    }
}

fn unicode(letter: char, out: &mut String) {
    for unit in letter.encode_utf16(&mut [0; 2]) {
        _ = write!(out, "\\u{unit:04x}");
    }
}

/// `text` as the content of an element of a pom, on one line.
pub fn pom(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.replace(|letter: char| letter.is_control(), " ")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        // Maven fills in `${...}` after it has read the XML, and has no escape for it.
        .replace("${", "$ {")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_cannot_leave_its_comment() {
        assert_eq!(
            javadoc("a */ C:\\users \\d {@code <b>}\n\n\n\n@deprecated é", ""),
            "\n * a *&#47; C:&#92;users \\d {&#64;code &lt;b&gt;}\n *\n * <p>&#64;deprecated \\u00e9"
        );
    }

    #[test]
    fn a_string_is_ascii_and_fits_a_class_file() {
        assert_eq!(string("\"\\u\r\0"), r#""\"\\u\015\000""#);
        assert_eq!(string("\\👍"), r#""\134\ud83d\udc4d""#);
        let long = string(&"a".repeat(CHARS_PER_CONSTANT + 1));
        assert!(long.starts_with("String.join(\"\", \"aa") && long.ends_with("a\", \"a\")"));
    }
}
