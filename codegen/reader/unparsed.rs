//! A last look at an SDK in which no list of hooks was found. It searches text, and parses nothing.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::facts::Extent;
use super::file::{Author, File, Span};
use super::infer::shares;
use super::names::HookNames;
use super::resolve::Program;
use super::variants::without_word;
use crate::text::naming::words;

/// By hook, where its name stands without the first word, as `BeforeSend` does for `readBeforeSend`.
/// It is empty unless one file has half of the hooks in that form.
pub fn without_first_word<'a>(
    program: &'a Program,
    names: &HookNames,
) -> BTreeMap<usize, Span<'a>> {
    let mut hooks: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (hook, wire) in names.wires().iter().enumerate() {
        if let Some(rest) = without_word(&words(wire), 0) {
            hooks.entry(rest.join("_")).or_default().push(hook);
        }
    }
    let is_enough = |count: usize| count >= 2 && shares::is_usual(count, names.wires().len());
    if !is_enough(hooks.values().map(Vec::len).sum()) {
        return BTreeMap::new();
    }
    let tails = HookNames::new(hooks.keys().cloned().collect(), &BTreeMap::new());
    let in_file = |file: &'a File| {
        let mut found = BTreeMap::new();
        for name in identifiers(file) {
            let tail = tails.find(name.text());
            if let Some((tail, _)) = tail.filter(|(_, affix)| affix.has_only_role_words()) {
                for hook in &hooks[&tails.wires()[tail]] {
                    found.entry(*hook).or_insert(name);
                }
            }
        }
        found
    };
    (program.files.iter())
        .filter(|it| it.author == Author::Person && it.may_name(&tails))
        .map(in_file)
        .filter(|it| is_enough(it.len()))
        .max_by_key(BTreeMap::len)
        .unwrap_or_default()
}

/// The words of a file that stand outside comments and docstrings.
fn identifiers(file: &File) -> impl Iterator<Item = Span<'_>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"//.*|#.*|(?s:/\*.*?\*/|""".*?"""|'''.*?''')|[0-9A-Za-z_]+"#)
            .expect("the pattern is valid")
    });
    let tokens = TOKEN.find_iter(&file.text);
    tokens
        .filter(|it| !it.as_str().starts_with(['/', '#', '"', '\'']))
        .map(|it| {
            file.span(Extent {
                start: it.start() as u32,
                end: it.end() as u32,
            })
        })
}
