//! Takes a comment apart, and writes one with the marks and escapes of its language.

use std::sync::LazyLock;

use regex::Regex;

use super::edits::reindent;
use crate::languages::{dotnet, rust};
use crate::text::lang::Lang;

/// The column at which new comments wrap.
const WIDTH: usize = 80;

/// A comment without its marks.
pub(super) struct Parts {
    /// What stands before and after the lines, and before each of them.
    open: String,
    margin: String,
    close: String,
    pub summary: String,
    /// The later paragraphs and tags, each with the line breaks before it.
    pub blocks: Vec<String>,
}

/// A doc comment in the language's usual form, with a line break after it.
pub fn fresh(lang: Lang, text: &str) -> String {
    let model = match lang {
        Lang::Rust => "/// a",
        Lang::Go => "// a",
        Lang::Python => "# a",
        Lang::Node | Lang::Java => "/** a */",
        Lang::Dotnet => "/// <summary>a</summary>",
    };
    Parts {
        summary: wrapped(lang, text, "    "),
        ..Parts::of(model)
    }
    .write("")
        + "\n"
}

/// The docstring that follows a field in Python, with a line break before it.
pub fn docstring(text: &str) -> String {
    let parts = Parts {
        summary: wrapped(Lang::Python, text, "    "),
        ..Parts::of("\"\"\"a\"\"\"")
    };
    format!("\n{}", parts.write(""))
}

/// Text from the schema as lines in which nothing ends the comment or is taken as markup.
pub(super) fn wrapped(lang: Lang, text: &str, indent: &str) -> String {
    let is_hidden = |it: char| {
        it.is_control()
            || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    let text = Vec::from_iter(text.replace(is_hidden, " ").split_whitespace()).join(" ");
    let safe = match lang {
        Lang::Rust => return rust::escape::doc(&text).join("\n"),
        Lang::Go => text,
        Lang::Python => text.replace('\\', "\\\\").replace('"', "'"),
        Lang::Node => text.replace("*/", "*\\/").replace('@', "\\@"),
        Lang::Dotnet => dotnet::escape::xml(&text),
        Lang::Java => dotnet::escape::xml(&text)
            .replace('\\', "&#92;")
            .replace("*/", "*&#47;")
            .replace('@', "&#64;"),
    };
    let options = textwrap::Options::new(WIDTH.saturating_sub(indent.len() + 4).max(40));
    textwrap::fill(
        &safe,
        options
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}

impl Parts {
    pub fn of(text: &str) -> Self {
        static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\n\n+|\n(?:@|<p>|<param|<returns|<remarks|<exception|<example)")
                .expect("the pattern is valid")
        });
        let text = text.trim_start_matches(['r', 'R', 'u']);
        let frames = [
            ("/**", " * ", "*/"),
            ("/*", " * ", "*/"),
            ("\"\"\"", "", "\"\"\""),
            ("'''", "", "'''"),
        ];
        let (open, margin, close) = frames
            .into_iter()
            .find(|(open, ..)| text.starts_with(open))
            .unwrap_or_else(|| {
                (
                    "",
                    ["/// ", "// ", "#: ", "# "]
                        .into_iter()
                        .find(|it| text.starts_with(it.trim()))
                        .unwrap_or(""),
                    "",
                )
            });
        let inside = text[open.len()..]
            .trim_end()
            .strip_suffix(close)
            .unwrap_or(&text[open.len()..]);
        let bare = |line: &str| {
            let line = line
                .trim_start()
                .strip_prefix(margin.trim())
                .unwrap_or(line.trim_start());
            line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned()
        };
        let body = Vec::from_iter(inside.lines().map(bare)).join("\n");
        let is_tall = !open.is_empty() && body.starts_with('\n');
        let mut body = body.trim().to_owned();
        // It starts with a tag, so its summary is empty.
        if body.starts_with('@') {
            body.insert(0, '\n');
        }
        let (mut open, mut close) = (
            open.to_owned() + if is_tall { "\n" } else { "" },
            close.to_owned(),
        );
        let mut end = BLOCK.find(&body).map_or(body.len(), |it| it.start());
        if let Some((summary, rest)) = body
            .strip_prefix("<summary>")
            .and_then(|it| it.split_once("</summary>"))
        {
            open = if summary.starts_with('\n') {
                "<summary>\n"
            } else {
                "<summary>"
            }
            .to_owned();
            close = "</summary>".to_owned();
            end = summary.trim().len();
            body = format!("{}{rest}", summary.trim());
        }
        let rest = &body[end..];
        let starts = Vec::from_iter(
            BLOCK
                .find_iter(rest)
                .map(|it| it.start())
                .chain([rest.len()]),
        );
        let blocks = starts
            .windows(2)
            .map(|it| rest[it[0]..it[1]].to_owned())
            .collect();
        Self {
            open,
            margin: margin.to_owned(),
            close,
            summary: body[..end].to_owned(),
            blocks,
        }
    }

    /// The comment for a place whose line starts with `indent`.
    pub fn write(&self, indent: &str) -> String {
        let (open, close, blocks) = (self.open.trim_end(), &self.close, self.blocks.concat());
        let blocks = if self.summary.is_empty() {
            blocks.trim_start()
        } else {
            &blocks
        };
        let is_tall = self.open.ends_with('\n') || self.summary.contains('\n');
        let margined = |body: &str| {
            Vec::from_iter(
                body.split('\n')
                    .map(|it| format!("{}{it}", self.margin).trim_end().to_owned()),
            )
        };
        let lines = match open {
            "<summary>" if is_tall => margined(&format!(
                "{open}\n{}\n{close}{blocks}",
                self.summary.replace("\n\n", "\n")
            )),
            "<summary>" => margined(&format!("{open}{}{close}{blocks}", self.summary)),
            "" => margined(&format!("{}{blocks}", self.summary)),
            _ if !is_tall && blocks.is_empty() && self.margin.is_empty() => {
                vec![format!("{open}{}{close}", self.summary)]
            }
            _ if !is_tall && blocks.is_empty() => vec![format!("{open} {} {close}", self.summary)],
            _ if self.margin.is_empty() => {
                margined(&format!("{}{}{blocks}\n{close}", self.open, self.summary))
            }
            _ => [
                vec![open.to_owned()],
                margined(&format!("{}{blocks}", self.summary)),
                vec![format!(" {close}")],
            ]
            .concat(),
        };
        reindent(&lines.join("\n"), "", indent)
    }
}
