//! Any text as a Python string literal or docstring, in the form that `ruff format` leaves alone.

use std::fmt::Write;

use super::layout::WIDTH;
use crate::languages::wrap;

const QUOTES: &str = "\"\"\"";

/// A string literal of ASCII characters.
pub fn string(text: &str) -> String {
    let count = |quote: char| text.matches(quote).count();
    let quote = if count('"') > count('\'') { '\'' } else { '"' };
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push(quote);
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' | '\\' => literal.extend(c.escape_default()),
            _ if c == quote => literal.extend(['\\', c]),
            ' '..='~' => literal.push(c),
            _ => push_code(&mut literal, c),
        }
    }
    literal.push(quote);
    literal
}

fn push_code(out: &mut String, c: char) {
    let _ = match u32::from(c) {
        code @ ..=0xff => write!(out, "\\x{code:02x}"),
        code @ ..=0xffff => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    };
}

/// The indented lines of a docstring, unless the text is blank.
pub fn docstring(text: &str, indent: usize) -> Option<String> {
    let text = docstring_text(text.trim());
    if text.is_empty() {
        return None;
    }
    let pad = " ".repeat(indent);
    let lines = wrap(&text, WIDTH - indent - 2 * QUOTES.len());
    if let [line] = &lines[..] {
        return Some(format!("{pad}{QUOTES}{line}{QUOTES}"));
    }
    let mut out = format!("{pad}{QUOTES}{}\n", lines[0].trim_end());
    for line in textwrap::dedent(&lines[1..].join("\n")).lines() {
        let _ = writeln!(out, "{}", format!("{pad}{line}").trim_end());
    }
    Some(out + &pad + QUOTES)
}

fn docstring_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            '\n' => escaped.push(c),
            '\\' => escaped.push_str("\\\\"),
            '"' if at == 0 || at + 1 == text.len() || escaped.ends_with('"') => {
                escaped.push_str("\\\"")
            }
            _ if c.is_whitespace() => escaped.push(' '),
            _ if c.is_control() || matches!(c, '\u{200b}' | '\u{feff}') => {
                push_code(&mut escaped, c);
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_take_the_quote_that_needs_fewer_escapes() {
        assert_eq!(string("it's"), r#""it's""#);
        assert_eq!(string("\"a\" 'b"), r#"'"a" \'b'"#);
        assert_eq!(string("\\\n\0é名👍"), r#""\\\n\x00\xe9\u540d\U0001f44d""#);
    }

    #[test]
    fn text_cannot_close_a_docstring() {
        let expected = r#""""a "\"\" \\N "b\"""""#;
        assert_eq!(docstring("a \"\"\" \\N \"b\"", 0).unwrap(), expected);
        assert_eq!(docstring(" \n", 4), None);
    }
}
