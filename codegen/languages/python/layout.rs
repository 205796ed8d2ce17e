//! Breaks code into lines so that `ruff format` has nothing to change.
//!
//! What does not fit gets one item on each line and a trailing comma, which the formatter keeps.
//! The few over-long statements that have no such form are marked for it to skip.

use serde_json::Value;

use super::escape::string;

pub const WIDTH: usize = 88;
const SKIP: &str = "  # fmt: skip";

/// ASCII code that can be broken inside its brackets.
pub struct Expr {
    head: String,
    items: Vec<Expr>,
    tail: &'static str,
}

impl<T: Into<String>> From<T> for Expr {
    fn from(text: T) -> Self {
        Self::group(text, [], "")
    }
}

impl Expr {
    pub fn group(
        head: impl Into<String>,
        items: impl IntoIterator<Item = Self>,
        tail: &'static str,
    ) -> Self {
        Self {
            head: head.into(),
            items: items.into_iter().collect(),
            tail,
        }
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::group(format!("{function}("), arguments, ")")
    }

    /// A call of a function of the package's `_codec` module.
    pub fn codec(function: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::group(format!("_codec.{function}("), arguments, ")")
    }

    pub fn string(text: &str) -> Self {
        string(text).into()
    }

    pub fn dict<'a>(entries: impl IntoIterator<Item = (&'a String, Self)>) -> Self {
        let entry = |(key, value): (&String, Self)| value.after(&format!("{}: ", string(key)));
        Self::group("{", entries.into_iter().map(entry), "}")
    }

    /// The literal for what `json.loads` makes of the value.
    pub fn json(value: &Value) -> Self {
        match value {
            Value::Null => "None".into(),
            Value::Bool(true) => "True".into(),
            Value::Bool(false) => "False".into(),
            Value::Number(number) => number.to_string().replace('+', "").into(),
            Value::String(text) => Self::string(text),
            Value::Array(items) => Self::group("[", items.iter().map(Self::json), "]"),
            Value::Object(map) => Self::dict(map.iter().map(|(key, item)| (key, Self::json(item)))),
        }
    }

    /// The text, if it has no brackets.
    pub fn into_name(self) -> Option<String> {
        self.tail.is_empty().then_some(self.head)
    }

    pub fn after(mut self, prefix: &str) -> Self {
        self.head.insert_str(0, prefix);
        self
    }

    /// The lines of a statement.
    pub fn lines(&self, indent: usize) -> String {
        self.ending_in(indent, "")
    }

    /// The lines of an item in brackets that are already broken.
    pub fn item(&self, indent: usize) -> String {
        self.ending_in(indent, ",")
    }

    /// The lines of a statement that assigns this to `target`.
    pub fn assigned(self, target: &str, indent: usize) -> String {
        let statement = self.after(&format!("{target} = "));
        let unbreakable = statement.items.is_empty();
        let first = statement.head.len() + usize::from(unbreakable) * statement.tail.len();
        if indent + first <= WIDTH {
            return statement.lines(indent);
        }
        let mut line = " ".repeat(indent);
        statement.write_flat(&mut line);
        line + SKIP
    }

    fn ending_in(&self, indent: usize, end: &str) -> String {
        let mut out = String::new();
        self.write(&mut out, indent, end);
        out
    }

    fn width(&self) -> usize {
        let items: usize = self.items.iter().map(|item| item.width() + 2).sum();
        self.head.len() + items.saturating_sub(2) + self.tail.len()
    }

    fn write(&self, out: &mut String, indent: usize, end: &str) {
        out.extend(std::iter::repeat_n(' ', indent));
        if self.items.is_empty() || indent + self.width() + end.len() <= WIDTH {
            self.write_flat(out);
        } else {
            out.push_str(&self.head);
            for item in &self.items {
                out.push('\n');
                item.write(out, indent + 4, ",");
            }
            out.push('\n');
            out.extend(std::iter::repeat_n(' ', indent));
            out.push_str(self.tail);
        }
        out.push_str(end);
    }

    fn write_flat(&self, out: &mut String) {
        out.push_str(&self.head);
        for (index, item) in self.items.iter().enumerate() {
            if index > 0 {
                out.push_str(", ");
            }
            item.write_flat(out);
        }
        out.push_str(self.tail);
    }
}

/// A statement that stays on one line however long it is.
pub fn unbroken(statement: &str, indent: usize) -> String {
    let skip = if indent + statement.len() > WIDTH {
        SKIP
    } else {
        ""
    };
    format!("{:indent$}{statement}{skip}", "")
}

/// The header of a function with one parameter.
pub fn signature(name: &str, parameter: &str, returns: Expr, indent: usize) -> String {
    let pad = " ".repeat(indent);
    let mut flat = format!("{pad}def {name}({parameter}) -> ");
    returns.write_flat(&mut flat);
    flat.push(':');
    let returns = returns.after(") -> ");
    if flat.len() <= WIDTH {
        flat
    } else if indent + returns.head.len() >= WIDTH {
        flat + SKIP
    } else {
        let last = returns.ending_in(indent, ":");
        format!("{pad}def {name}(\n{pad}    {parameter},\n{last}")
    }
}

/// A top-level statement that assigns the union of `members` to `target`.
pub fn union(target: &str, members: &[String]) -> String {
    let flat = members.join(" | ");
    let statement = format!("{target} = {flat}");
    let breakable = members.len() > 1
        && target.len() + " = (".len() <= WIDTH
        && members.iter().all(|member| member.len() + 6 <= WIDTH);
    if statement.len() <= WIDTH || !breakable {
        unbroken(&statement, 0)
    } else if flat.len() + 4 <= WIDTH {
        format!("{target} = (\n    {flat}\n)")
    } else {
        format!("{target} = (\n    {}\n)", members.join("\n    | "))
    }
}

/// A `from` import, in isort's order.
pub fn import(module: &str, mut names: Vec<&str>) -> String {
    names.sort_by_cached_key(|name| (rank(name), natural(&name.to_lowercase()), natural(name)));
    let flat = format!("from {module} import {}", names.join(", "));
    if flat.len() <= WIDTH {
        return flat;
    }
    format!("from {module} import (\n    {},\n)", names.join(",\n    "))
}

/// Sorts the names of `__all__` as ruff does, which unlike isort heeds case.
pub fn sort_exports(names: &mut [&str]) {
    names.sort_by_cached_key(|name| (rank(name), natural(name)));
}

/// Constants, then classes, then the rest.
fn rank(name: &str) -> u8 {
    if !name.starts_with(|first: char| first.is_ascii_uppercase()) {
        return 2;
    }
    u8::from(name.len() == 1 || name.contains(|c: char| c.is_ascii_lowercase()))
}

/// A key under which a run of digits sorts as a number, or as a fraction if it starts with zero.
fn natural(name: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(name.len());
    for run in name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        match run[0] {
            b'0' => key.extend([b"0", &0_usize.to_be_bytes()[..], run, b"\0"].concat()),
            b'1'..=b'9' => key.extend([b"0", &run.len().to_be_bytes()[..], run].concat()),
            _ => key.extend(run),
        }
    }
    key
}
