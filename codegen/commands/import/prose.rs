//! Turns a doc comment into a description.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::lang::Lang;

/// The languages, with those first whose comments say least about the language itself.
const PREFERRED: [Lang; 6] = [
    Lang::Node,
    Lang::Rust,
    Lang::Python,
    Lang::Dotnet,
    Lang::Go,
    Lang::Java,
];

/// The best of the comments that several SDKs have on one thing.
pub fn describe<'t>(docs: impl IntoIterator<Item = (Lang, Option<&'t str>)>) -> Option<String> {
    let docs = docs
        .into_iter()
        .filter_map(|(lang, doc)| Some((lang, plain(doc?)?)));
    let best = docs.min_by_key(|(lang, _)| PREFERRED.iter().position(|it| it == lang));
    best.map(|(_, text)| text)
}

/// The first paragraph on one line, with code in backticks and no other markup.
fn plain(doc: &str) -> Option<String> {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r"\{@(?:link|linkcode|code) +#?([^}]*)\}",
            r#"<(?:see|paramref) \w+="([^"]*)" */>"#,
            r"<c(?:ode)?>([^<]*)</c(?:ode)?>",
            r"\[`([^`]*)`\](?:\([^)]*\))?",
            r"(?::\w+:)?``?([^`]+)``?",
        ];
        Regex::new(&forms.join("|")).expect("the pattern is valid")
    });
    let lines = doc.trim().lines().map(str::trim);
    let first =
        lines.take_while(|it| !it.is_empty() && !it.starts_with('@') && !it.starts_with("<p>"));
    let text = CODE
        .replace_all(&Vec::from_iter(first).join(" "), "`$1$2$3$4$5`")
        .into_owned();
    let text = match text
        .strip_prefix("Gets or sets ")
        .or(text.strip_prefix("Gets "))
    {
        Some(rest) => rest
            .chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(rest.chars().skip(1))
            .collect(),
        None => text,
    };
    (!text.is_empty()).then_some(text)
}
