//! Writes one name where another stood, in the same case and with the SDK's own initialisms.

use std::ops::Range;

use foldhash::HashMap;

use crate::reader::file::File;
use crate::reader::names::Affix;
use crate::text::lang::Lang;
use crate::text::naming::capitalize;

/// What Go's style guide writes in capitals, for a word that an SDK does not have yet.
const GO_INITIALISMS: &[&str] = &[
    "api", "cpu", "dns", "html", "http", "https", "id", "ip", "json", "rpc", "sql", "ssh", "tcp",
    "tls", "ttl", "ui", "uri", "url", "uuid", "xml",
];

pub struct Speller {
    lang: Lang,
    /// For each word, how much more often mixed-case names have it in capitals than not.
    capitals: HashMap<String, isize>,
}

impl Speller {
    pub fn new(lang: Lang, files: &[&File]) -> Self {
        let mut counts: HashMap<&str, isize> = HashMap::default();
        for file in files {
            let names = file.facts().code.atoms.iter().filter(|it| !it.is_string);
            for name in names
                .map(|it| file.slice(it.extent))
                .filter(|it| it.contains(char::is_lowercase))
            {
                humps(name).for_each(|hump| *counts.entry(hump).or_default() += 1);
            }
        }
        let mut capitals: HashMap<String, isize> = HashMap::default();
        for (hump, count) in counts {
            let sign = if hump.contains(char::is_lowercase) {
                -1
            } else {
                1
            };
            *capitals.entry(hump.to_lowercase()).or_default() += sign * count;
        }
        Self { lang, capitals }
    }

    fn hump(&self, word: &str) -> String {
        let by_default = self.lang == Lang::Go && GO_INITIALISMS.contains(&word);
        match self.capitals.get(word).map_or(by_default, |it| *it > 0) {
            true => word.to_uppercase(),
            false => capitalize(word),
        }
    }

    /// `words` as they would stand in place of the part `core` of the name `like`.
    pub fn spell(&self, words: &[String], like: &str, core: Range<usize>) -> String {
        let old = &like[core.clone()];
        let is_separator = |it: &char| matches!(it, '_' | '-' | '.' | ':' | '/' | ' ');
        let beside = || {
            let before = like[..core.start]
                .trim_start_matches('_')
                .chars()
                .next_back();
            before
                .into_iter()
                .chain(like[core.end..].trim_end_matches('_').chars().next())
                .find(|it| *it == '_' || *it == '-')
        };
        let is_shouty = !like.contains(char::is_lowercase)
            && (old.len() > 4 || like.contains('_') || self.lang != Lang::Go);
        let is_snake =
            matches!(self.lang, Lang::Python | Lang::Rust) && !like.contains(char::is_uppercase);
        let separator = old
            .chars()
            .find(is_separator)
            .or_else(beside)
            .or((is_shouty || is_snake).then_some('_'));
        let starts_upper = old.starts_with(char::is_uppercase);
        match separator.map(String::from) {
            Some(separator) if is_shouty => words.join(&separator).to_uppercase(),
            Some(separator) if starts_upper => capitalize(&words.join(&separator)),
            Some(separator) => words.join(&separator),
            None if starts_upper => words.iter().map(|it| self.hump(it)).collect(),
            None => words
                .iter()
                .take(1)
                .cloned()
                .chain(words.iter().skip(1).map(|it| self.hump(it)))
                .collect(),
        }
    }
}

/// The words of a name that start with a capital, such as `MCP` and `Call` in `onMCPCall`.
fn humps(name: &str) -> impl Iterator<Item = &str> {
    let bytes = name.as_bytes();
    let starts_word = move |at: usize| {
        !bytes[at].is_ascii_lowercase()
            && !bytes[at].is_ascii_digit()
            && (at == 0
                || !bytes[at - 1].is_ascii_uppercase()
                || !bytes[at].is_ascii_uppercase()
                || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
    };
    let starts =
        (0..bytes.len()).filter(move |at| starts_word(*at) && bytes[*at].is_ascii_uppercase());
    let word = move |start: usize| {
        name.get(
            start
                ..(start + 1..bytes.len())
                    .find(|at| starts_word(*at))
                    .unwrap_or(bytes.len()),
        )
    };
    starts.filter_map(word).filter(|it| it.len() > 1)
}

/// The bytes of `name` that lie between the words of `affix`.
pub fn core_of(name: &str, affix: &Affix) -> Option<Range<usize>> {
    let letters: Vec<usize> = name
        .match_indices(|it: char| it.is_ascii_alphanumeric())
        .map(|(at, _)| at)
        .collect();
    let count = |words: &[String]| words.iter().map(String::len).sum::<usize>();
    let last = letters.len().checked_sub(count(&affix.after) + 1)?;
    let (start, end) = (*letters.get(count(&affix.before))?, letters[last] + 1);
    (name.is_ascii() && start < end).then_some(start..end)
}

/// Where prose has these words, in any case, and joined by nothing, a space or a sign.
pub fn mentions(text: &str, words: &[String]) -> Vec<Range<usize>> {
    let (lower, bytes) = (text.to_ascii_lowercase(), text.as_bytes());
    let is_edge = |at: usize| {
        at == 0
            || at == bytes.len()
            || !bytes[at - 1].is_ascii_alphabetic()
            || !bytes[at].is_ascii_lowercase()
    };
    let rest_from = |start: usize| {
        let end = words[1..]
            .iter()
            .try_fold(start + words[0].len(), |at, word| {
                let at = at + usize::from(lower[at..].starts_with(['_', '-', '.', ' ']));
                lower[at..]
                    .starts_with(word.as_str())
                    .then_some(at + word.len())
            })?;
        (is_edge(start) && is_edge(end)).then_some(start..end)
    };
    lower
        .match_indices(words[0].as_str())
        .filter_map(|(start, _)| rest_from(start))
        .collect()
}
