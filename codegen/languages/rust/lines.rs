//! Breaks long lines where rustfmt would.

const WIDTH: usize = 100;

/// The head of a method that returns `Self`.
pub fn signature(name: &str, parameters: &[&str]) -> String {
    let line = format!("pub fn {name}({}) -> Self {{", parameters.join(", "));
    if 4 + line.len() <= WIDTH {
        return line;
    }
    let parameters = parameters.join(",\n        ");
    format!("pub fn {name}(\n        {parameters},\n    ) -> Self {{")
}

/// One predicate of a method's `where` clause, without its comma.
pub fn bounds(parameter: &str, bounds: &[&str]) -> String {
    let line = format!("{parameter}: {}", bounds.join(" + "));
    if 8 + line.len() < WIDTH {
        return line;
    }
    let unbroken = bounds.join(" + ");
    if 12 + unbroken.len() < WIDTH {
        return format!("{parameter}:\n            {unbroken}");
    }
    format!("{parameter}: {}", bounds.join("\n            + "))
}

/// A statement or item that binds a literal. It moves down only if it fits there.
pub fn binding(indent: usize, head: &str, literal: &str) -> String {
    let line = format!("{head} = {literal};");
    let below = format!("{}{literal};", " ".repeat(indent + 4));
    if indent + line.len() > WIDTH && below.len() <= WIDTH {
        return format!("{head} =\n{below}");
    }
    line
}
