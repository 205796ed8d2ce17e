//! Users' text in doc comments, string literals and the manifest.

use serde_json::Value;

use crate::languages::wrap;

/// A string literal.
pub fn literal(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for character in text.chars() {
        match character {
            '\'' => literal.push(character),
            // Before a digit, `\0` reads like an octal escape.
            '\0' => literal.extend(character.escape_unicode()),
            _ => literal.extend(character.escape_debug()),
        }
    }
    literal.push('"');
    literal
}

/// A string literal that holds `value` as JSON text.
pub fn json_literal(value: &Value) -> String {
    let text = value.to_string();
    let printable = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if printable && text.contains('"') && !text.contains("\"#") {
        format!("r#\"{text}\"#")
    } else {
        literal(&text)
    }
}

/// A TOML string.
pub fn manifest(text: &str) -> String {
    toml::Value::from(text.split_whitespace().collect::<Vec<_>>().join(" ")).to_string()
}

/// Lines of Markdown that render as `text`. Only its inline code keeps a meaning, so nothing
/// becomes a doctest, a link, HTML, a heading or a list.
pub fn doc(text: &str) -> Vec<String> {
    // Clippy refuses tabs and invisible characters in source.
    let text = text
        .replace('\t', " ")
        .replace(['\u{ad}', '\u{200b}', '\u{2060}'], "");
    let lines = wrap(text.trim(), 88);
    lines.iter().map(|line| doc_line(line.trim())).collect()
}

fn doc_line(line: &str) -> String {
    let mut out = String::with_capacity(line.len() + 8);
    let unnumbered = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let (number, rest) = line.split_at(line.len() - unnumbered.len());
    out.push_str(number);
    let opens_block = match number {
        "" => rest.starts_with(['#', '>', '-', '+', '=', ':']),
        _ => rest.starts_with(['.', ')']) && !rest[1..].starts_with(char::is_alphanumeric),
    };
    if opens_block {
        out.push('\\');
    }

    let has_code = rest.matches('`').count() % 2 == 0 && !rest.contains("``");
    if !has_code {
        prose(rest, &mut out);
        return out;
    }
    for (index, part) in rest.split('`').enumerate() {
        if index % 2 == 0 {
            prose(part, &mut out);
        } else {
            out.extend(["`", part, "`"]);
        }
    }
    out
}

fn prose(text: &str, out: &mut String) {
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        let rest = &text[at + character.len_utf8()..];
        let special = match character {
            '\\' | '`' | '*' | '[' | ']' | '<' | '|' | '~' => true,
            '_' => !(previous.is_alphanumeric() && rest.starts_with(char::is_alphanumeric)),
            '&' => !rest.starts_with(' '),
            // Rustdoc warns of a URL that is not a link.
            ':' => rest.starts_with("//") && previous.is_alphanumeric(),
            _ => false,
        };
        if special {
            out.push('\\');
        }
        out.push(character);
        previous = character;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doc_text_stays_text() {
        for (text, expected) in [
            ("Keeps `Vec<u8>` and a_b.", "Keeps `Vec<u8>` and a_b."),
            ("```\npanic!()\n```", "\\`\\`\\`\npanic!()\n\\`\\`\\`"),
            ("a\n\n    indented", "a\n\nindented"),
            ("[x] <b> &lt; _y_", r"\[x\] \<b> \&lt; \_y\_"),
            ("# a\n- b\n12. c\n1.5 d", "\\# a\n\\- b\n12\\. c\n1.5 d"),
        ] {
            assert_eq!(doc(text).join("\n"), expected);
        }
    }

    #[test]
    fn literals_hold_any_text() {
        assert_eq!(
            literal("it's \"\\\n\u{0}1\u{202e}"),
            r#""it's \"\\\n\u{0}1\u{202e}""#
        );
        assert_eq!(json_literal(&"#".into()), r##""\"#\"""##);
    }
}
