//! Users' text in Markdown, as text.

/// `text` on one line, with no markup, link or mention. It is safe in a table cell.
pub fn text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for word in text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
    {
        let is_first = escaped.is_empty();
        if !is_first {
            escaped.push(' ');
        }
        for (at, c) in word.char_indices() {
            let starts_block = is_first
                && "-+=.)".contains(c)
                && word[..at].bytes().all(|byte| byte.is_ascii_digit());
            let starts_link =
                (c == ':' && at + 1 < word.len()) || (c == '.' && word[..at].ends_with("www"));
            match c {
                '&' => escaped.push_str("&amp;"),
                '<' => escaped.push_str("&lt;"),
                '>' => escaped.push_str("&gt;"),
                // GitHub finds mentions and issue numbers after unescaping; a word joiner hides them.
                '@' => escaped.push_str("@&#8288;"),
                '#' => escaped.push_str("\\#&#8288;"),
                _ if starts_block || starts_link || "\\`*_[]|~$".contains(c) => {
                    escaped.extend(['\\', c])
                }
                _ => escaped.push(c),
            }
        }
    }
    escaped
}

/// `text` as a code span.
pub fn code(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || (c.is_whitespace() && c != ' ') {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
    }
    if shown.is_empty() {
        shown.push_str("\"\"");
    }
    let longest_run = shown
        .split(|c| c != '`')
        .map(str::len)
        .max()
        .unwrap_or_default();
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 { " " } else { "" };
    format!("{fence}{pad}{shown}{pad}{fence}")
}

/// `text` as a code span in a table cell, where a pipe would end the cell even inside the span.
pub fn cell_code(text: &str) -> String {
    code(text).replace('|', "\\|")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(
            text("1. a|b\n<i>*c*</i> [d](http://e) @f"),
            r"1\. a\|b &lt;i&gt;\*c\*&lt;/i&gt; \[d\](http\://e) @&#8288;f"
        );
        assert_eq!(
            text("Plain words, with a stop. And: more-or-less."),
            "Plain words, with a stop. And: more-or-less."
        );
    }

    #[test]
    fn a_code_span_cannot_be_closed_from_inside() {
        assert_eq!(cell_code("a``b|\n"), r"``` a``b\|\n ```");
    }
}
