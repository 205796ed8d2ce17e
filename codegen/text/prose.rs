//! Lists and counts in English.

/// `a, b and c`, with a count in place of all but the first few.
pub fn enumerate<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    const MAX_LISTED: usize = 12;
    let mut items = items.into_iter();
    let mut listed: Vec<String> = items
        .by_ref()
        .take(MAX_LISTED)
        .map(|it| it.as_ref().to_owned())
        .collect();
    match items.count() {
        0 => {}
        more => listed.push(format!("{more} more")),
    }
    match listed.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => listed.concat(),
    }
}

/// `1 hook`, `2 hooks`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text` on one line, with nothing that a terminal would obey.
pub fn plain(text: &str) -> String {
    let escape = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(escape).collect()
}
