//! Text from the schema, as it may stand in TypeScript.

use serde_json::Value;

use crate::languages::wrap;
use crate::schema::model::Doc;

/// The width of a line of source.
pub const WIDTH: usize = 100;

/// A string literal, which is JSON too. What an editor would hide or reorder is escaped.
pub fn string(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    for char in Value::from(text).to_string().chars() {
        if char.is_ascii() || char.is_alphanumeric() {
            literal.push(char);
        } else {
            let mut buffer = [0; 2];
            let units = char.encode_utf16(&mut buffer).iter();
            literal.extend(units.map(|unit| format!("\\u{unit:04x}")));
        }
    }
    literal
}

/// The name of a property in a type.
pub fn key(name: &str) -> String {
    let is_word = |char: char| char.is_ascii_alphanumeric() || matches!(char, '_' | '$');
    if name.chars().all(is_word) && name.starts_with(|first: char| !first.is_ascii_digit()) {
        name.to_owned()
    } else {
        string(name)
    }
}

/// An expression for a JSON value, on one line.
pub fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        // Linters refuse a literal with more digits than a double holds.
        Value::Number(number) if !number.is_f64() => number.as_f64().unwrap_or(0.0).to_string(),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(literal).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(object) if !object.is_empty() => {
            format!("{{ {} }}", properties(object).join(", "))
        }
        _ => value.to_string(),
    }
}

/// Like [`literal`], but an object has one line for each property and ends at `indent`.
pub fn block(value: &Value, indent: usize) -> String {
    match value {
        Value::Object(object) if !object.is_empty() => {
            let margin = " ".repeat(indent);
            let lines = properties(object).join(&format!(",\n{margin}  "));
            format!("{{\n{margin}  {lines},\n{margin}}}")
        }
        _ => literal(value),
    }
}

fn properties(object: &serde_json::Map<String, Value>) -> Vec<String> {
    let property = |(name, value): (&String, &Value)| match name.as_str() {
        // Only a computed key of this name makes a property, and not a prototype.
        "__proto__" => format!("[\"__proto__\"]: {}", literal(value)),
        _ => format!("{}: {}", key(name), literal(value)),
    };
    object.iter().map(property).collect()
}

/// The lines of a doc comment that will stand at `indent`. There are none if it has nothing to say.
pub fn comment(doc: &Doc, indent: usize) -> Vec<String> {
    let mut lines = match &doc.text {
        Some(text) => wrap(&comment_text(text), WIDTH - indent - " * ".len()),
        None => Vec::new(),
    };
    if doc.deprecated {
        lines.push("@deprecated".to_owned());
    }
    match lines.as_slice() {
        [] => lines,
        [line] if indent + line.len() + "/**  */".len() <= WIDTH => vec![format!("/** {line} */")],
        _ => {
            let body = lines
                .iter()
                .map(|line| format!(" * {line}").trim_end().to_owned());
            let opened = std::iter::once("/**".to_owned()).chain(body);
            opened.chain([" */".to_owned()]).collect()
        }
    }
}

/// Keeps text from ending the comment, from reading as a tag, and from holding unusual spaces.
fn comment_text(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for char in text.chars() {
        match char {
            '/' if safe.ends_with('*') => safe.push_str("\\/"),
            '@' if !safe.ends_with(char::is_alphanumeric) => safe.push_str("\\@"),
            '\u{180e}' | '\u{200b}' | '\u{feff}' => {}
            _ if char != '\n' && char.is_whitespace() => safe.push(' '),
            _ => safe.push(char),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_description_stays_inside_its_comment() {
        let doc = Doc {
            text: Some("a/*\u{200b}/b @deprecated {@link x} me@host\u{a0}*/".to_owned()),
            deprecated: false,
        };
        let expected = r"/** a/*\/b \@deprecated {\@link x} me@host *\/ */";
        assert_eq!(comment(&doc, 0), [expected]);
    }

    #[test]
    fn a_literal_means_what_its_json_means() {
        let value = json!({"": "é\u{2028}👍\"", "1a": [u64::MAX, 0.5], "__proto__": {}});
        let expected = r#"{ "": "é\u2028\ud83d\udc4d\"", "1a": [18446744073709552000, 0.5], ["__proto__"]: {} }"#;
        assert_eq!(literal(&value), expected);
    }
}
