//! Text as it must stand in a C# literal, a doc comment or a project file.

use std::fmt::Write;

use serde_json::Value;

use crate::languages::wrap;

/// A string literal in ASCII.
pub fn literal(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => literal.extend(['\\', char::from(byte)]),
            Ok(byte @ b' '..=b'~') => literal.push(char::from(byte)),
            _ => write!(literal, "\\u{unit:04X}").expect("a string takes any text"),
        }
    }
    literal.push('"');
    literal
}

/// A string, boolean or integer.
pub fn constant(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), literal)
}

/// The text of an XML element.
pub fn xml(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// The value of an MSBuild property, in which nothing is expanded.
pub fn property(text: &str) -> String {
    let mut value = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '%' | '$' | '@' | '\n' => {
                write!(value, "%{:02X}", u32::from(character)).expect("a string takes any text");
            }
            _ => value.push(character),
        }
    }
    xml(&value)
}

/// A doc comment, without a final line break. The first paragraph of `text` is its summary and
/// the others are remarks.
pub fn doc(text: &str, indent: &str) -> String {
    let text = xml(text);
    let mut paragraphs = text.split("\n\n").filter(|text| !text.trim().is_empty());
    let mut lines = element("summary", paragraphs.next().unwrap_or_default());
    match paragraphs.collect::<Vec<_>>()[..] {
        [] => {}
        [only] => lines.extend(element("remarks", only)),
        ref several => {
            lines.push("<remarks>".to_owned());
            lines.extend(several.iter().flat_map(|text| element("para", text)));
            lines.push("</remarks>".to_owned());
        }
    }
    let comment = |line: &String| format!("{indent}/// {line}").trim_end().to_owned();
    lines.iter().map(comment).collect::<Vec<_>>().join("\n")
}

fn element(tag: &str, text: &str) -> Vec<String> {
    const WIDTH: usize = 100;
    if text.len() <= WIDTH && !text.contains('\n') {
        return vec![format!("<{tag}>{text}</{tag}>")];
    }
    let mut lines = vec![format!("<{tag}>")];
    lines.extend(wrap(text, WIDTH));
    lines.push(format!("</{tag}>"));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(
            literal("\"\\\0\u{2028}👍"),
            r#""\"\\\u0000\u2028\uD83D\uDC4D""#
        );
        assert_eq!(property("$(A) @(B) 5% <"), "%24(A) %40(B) 5%25 &lt;");
        assert_eq!(
            doc("</summary>\n\na & b", ""),
            "/// <summary>&lt;/summary&gt;</summary>\n/// <remarks>a &amp; b</remarks>"
        );
    }
}
