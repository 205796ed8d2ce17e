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

/// A message in which backticks enclose names, as Markdown. A name may hold backticks itself, so
/// only one that starts a word opens a code span, and only one that ends a word closes it.
pub fn message(message: &str) -> String {
    let joins =
        |neighbour: Option<char>| neighbour.is_some_and(|c| c.is_alphanumeric() || c == '`');
    let mut marked = String::new();
    let (mut done, mut opened) = (0, None);
    let add_prose = |marked: &mut String, prose: &str| {
        let space = |is_there| if is_there { " " } else { "" };
        let after = space(prose.ends_with(' ') && !prose.trim().is_empty());
        marked.extend([space(prose.starts_with(' ')), &text(prose), after]);
    };
    for (at, _) in message.match_indices('`') {
        match opened {
            None if !joins(message[..at].chars().next_back()) => opened = Some(at),
            Some(start) if !joins(message[at + 1..].chars().next()) => {
                add_prose(&mut marked, &message[done..start]);
                marked.push_str(&code(&message[start + 1..at]));
                (done, opened) = (at + 1, None);
            }
            _ => {}
        }
    }
    add_prose(&mut marked, &message[done..]);
    marked.trim().to_owned()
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
    fn a_backtick_in_a_name_stays_in_its_span() {
        assert_eq!(
            message("`a`b`: no `c` (1 <request>)"),
            "`` a`b ``: no `c` (1 &lt;request&gt;)"
        );
        assert_eq!(message("``a` or `b``"), "`` `a `` or `` b` ``");
        assert_eq!(message("`a` @b`"), r"`a` @&#8288;b\`");
    }

    #[test]
    fn a_code_span_cannot_be_closed_from_inside() {
        assert_eq!(cell_code("a``b|\n"), r"``` a``b\|\n ```");
    }
}
