//! A hook's name with its words changed: in another order, with an `-ing`, without one of its words,
//! or without the noun that the type around it supplies. These are weaker than a spelling of the
//! name itself, so they count only for a member of a listing, and only for a hook that the listing
//! has in no other way.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::names::{
    Affix, HANDLER_WORDS, HOLDER_WORDS, HOOK_WORDS, RECEIVER_WORDS, is_for_handlers, is_role_word,
    without_role_words,
};
use crate::text::naming::{pascal, words};

/// Words that may end a hook's name and say only how it arrives.
const CARRIERS: &[&str] = &["notification", "message", "data"];

#[derive(Default)]
pub struct Variants {
    /// The words of each hook's name.
    words: Vec<Vec<String>>,
    /// The hooks by their words in alphabetical order.
    by_sorted: HashMap<Vec<String>, Vec<usize>>,
    /// The [`letter_sum`] of each name of several words.
    sums: HashSet<u64>,
    /// The hooks by a noun in their name, and the rest of that name.
    by_rest: HashMap<(String, String), Vec<usize>>,
    /// The hooks by their name [`without_word`], each with the position of that word.
    by_abridged: HashMap<String, Vec<(usize, usize)>>,
    /// The hooks by their name [`without_carrier`].
    by_subject: HashMap<String, Vec<usize>>,
    /// The words of the hooks' names, in the singular.
    nouns: HashSet<String>,
}

impl Variants {
    pub fn new(names: &[Vec<String>]) -> Self {
        let mut variants = Self::default();
        for (hook, name) in names.iter().enumerate() {
            let name = without_role_words(name);
            variants.words.push(name.to_vec());
            let subject = without_carrier(name).concat();
            variants.by_subject.entry(subject).or_default().push(hook);
            for (at, rest) in (0..name.len()).filter_map(|at| Some((at, without_word(name, at)?))) {
                let hooks = variants.by_abridged.entry(rest.concat()).or_default();
                hooks.push((hook, at));
            }
            if name.len() < 2 {
                continue;
            }
            variants.sums.insert(letter_sum(&name.concat()));
            variants
                .by_sorted
                .entry(sorted(name))
                .or_default()
                .push(hook);
            for (at, word) in name.iter().enumerate().filter(|(_, it)| !is_role_word(it)) {
                let noun = singular(word).to_owned();
                variants.nouns.insert(noun.clone());
                let rest = name[..at].concat() + &name[at + 1..].concat();
                variants.by_rest.entry((noun, rest)).or_default().push(hook);
            }
        }
        variants
    }

    /// The words of a type's name that its members may leave out: `order` in `OrderListener`. A
    /// type that is not there for handlers has none, since an `Order` has a method `cancel` too.
    pub fn nouns_of(&self, type_name: &str) -> Vec<String> {
        if self.nouns.is_empty() || !is_for_handlers(type_name) {
            return Vec::new();
        }
        let all = words(type_name);
        let all = all.iter().map(|it| singular(it).to_owned());
        all.filter(|it| self.nouns.contains(it)).collect()
    }

    /// Whether source may declare a type with a [shortened](Self::shortened) member. It parses nothing.
    pub fn may_be_declared_in(&self, source: &str) -> bool {
        static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
            let words = [HANDLER_WORDS, HOOK_WORDS, RECEIVER_WORDS, HOLDER_WORDS].concat();
            let words =
                Vec::from_iter(words.into_iter().map(|it| pascal(&[it.to_owned()]))).join("|");
            Regex::new(&format!(
                r"(?-u)(?:interface|class|trait|struct|type) \w*(?:{words})\w*"
            ))
            .expect("the pattern is valid")
        });
        if self.nouns.is_empty() {
            return false;
        }
        let declarations = DECLARATION.find_iter(source);
        let nouns = Vec::from_iter(declarations.flat_map(|it| self.nouns_of(it.as_str())));
        let mut seen = HashSet::default();
        let mut names = source.split(|it: char| !it.is_alphanumeric() && it != '_');
        !nouns.is_empty()
            && names
                .any(|it| !it.is_empty() && seen.insert(it) && self.shortened(it, &nouns).is_some())
    }

    /// The hook that `name` is with one of `nouns` put in: `cancelOrder` for `onCancel`.
    pub fn shortened(&self, name: &str, nouns: &[String]) -> Option<(usize, Affix)> {
        if nouns.is_empty() {
            return None;
        }
        let (core, affix) = split(name);
        let found = nouns
            .iter()
            .filter_map(|noun| self.by_rest.get(&(noun.clone(), core.concat())));
        let hooks: BTreeSet<usize> = found.flatten().copied().collect();
        Some((*hooks.first().filter(|_| hooks.len() == 1)?, affix))
    }

    /// Whether `name` has just the letters of some hook. It is quick, and errs towards yes.
    pub fn may_be_reordered(&self, name: &str) -> bool {
        self.sums.contains(&letter_sum(name))
    }

    /// The hook that has the words of `name` in another order: `cancelOrder` for `order_cancel`.
    pub fn reordered(&self, name: &str) -> Option<(usize, Affix)> {
        let (core, affix) = split(name);
        // `textToSpeech` is not `speechToText`.
        let has_direction = (core.iter()).any(|it| matches!(it.as_str(), "to" | "from" | "with"));
        match self.by_sorted.get(&sorted(&core))?.as_slice() {
            [hook] if !has_direction => Some((*hook, affix)),
            _ => None,
        }
    }

    /// The one hook that is `name` with one more word, and that word: `labelPrintFailed` and
    /// `label` for `onPrintFailed`.
    pub fn with_one_more_word(&self, name: &str) -> Option<(usize, Affix, &str)> {
        let (core, affix) = split(name);
        match self.by_abridged.get(&core.concat())?[..] {
            [(hook, at)] => Some((hook, affix, &self.words[hook][at])),
            _ => None,
        }
    }

    /// The one hook whose name differs from `name` only in a last word such as `Notification`.
    pub fn with_other_carrier(&self, name: &str) -> Option<(usize, Affix)> {
        let (core, mut affix) = split(name);
        let subject = without_carrier(&core);
        affix.after.splice(..0, core[subject.len()..].to_vec());
        match self.by_subject.get(&subject.concat())?[..] {
            [hook] => Some((hook, affix)),
            _ => None,
        }
    }

    /// Whether `name` is a namespace and then the words of `hook`, in any order.
    pub fn is_in_namespace(&self, name: &str, hook: usize) -> bool {
        let ((core, _), own) = (split(name), &self.words[hook]);
        let Some(start) = core.len().checked_sub(own.len()) else {
            return false;
        };
        let (namespace, rest) = core.split_at(start);
        sorted(rest) == sorted(own) && !namespace.iter().any(|it| is_qualifier(it))
    }
}

/// A name without the word at `at`, if two words are left and that one makes no other event of them.
/// The last word always does.
pub fn without_word(name: &[String], at: usize) -> Option<Vec<String>> {
    (name.len() >= 3 && at + 1 < name.len() && !is_qualifier(&name[at]))
        .then(|| [&name[..at], &name[at + 1..]].concat())
}

fn without_carrier(name: &[String]) -> &[String] {
    match name {
        [rest @ .., last] if !rest.is_empty() && CARRIERS.contains(&last.as_str()) => rest,
        _ => name,
    }
}

/// `name` with one word's `-ing` taken off, and with one put on its last word.
pub fn ing_forms(name: &str) -> Vec<String> {
    let all = words(name);
    let mut forms = Vec::new();
    for (at, word) in all.iter().enumerate().filter(|(_, it)| it.is_ascii()) {
        let others = match word.strip_suffix("ing").filter(|stem| stem.len() >= 3) {
            // As in `rendering`, `closing` and `stopping`.
            Some(stem) => vec![
                stem.to_owned(),
                format!("{stem}e"),
                stem[..stem.len() - 1].to_owned(),
            ],
            None if word.len() >= 3 && all[at + 1..].iter().all(|it| is_role_word(it)) => vec![
                format!("{}ing", word.trim_end_matches('e')),
                format!("{word}{}ing", &word[word.len() - 1..]),
            ],
            None => Vec::new(),
        };
        let with = |other: String| [&all[..at], &[other], &all[at + 1..]].concat().join("_");
        forms.extend(others.into_iter().map(with));
    }
    forms
}

/// Whether a word makes another event of the one that it is added to.
pub fn is_qualifier(word: &str) -> bool {
    const QUALIFIERS: &[&str] = &[
        "before", "after", "pre", "post", "will", "did", "start", "end", "error", "failure",
        "failed", "success", "with", "sub", "child", "batch",
    ];
    QUALIFIERS.contains(&word)
}

/// A name's own words, and the role words around them.
fn split(name: &str) -> (Vec<String>, Affix) {
    let all = words(name);
    let core = without_role_words(&all);
    let start = (0..all.len()).find(|at| all[*at..].starts_with(core));
    let start = start.unwrap_or(0);
    let affix = Affix {
        before: all[..start].to_vec(),
        after: all[start + core.len()..].to_vec(),
    };
    (core.to_vec(), affix)
}

pub fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

fn sorted(words: &[String]) -> Vec<String> {
    let mut words = words.to_vec();
    words.sort();
    words
}

/// A number that depends on the letters of a name, and not on their order or case.
fn letter_sum(name: &str) -> u64 {
    let letters = name.bytes().filter(u8::is_ascii_alphanumeric);
    letters
        .map(|it| u64::from(it.to_ascii_lowercase()).pow(5))
        .fold(0, u64::wrapping_add)
}
