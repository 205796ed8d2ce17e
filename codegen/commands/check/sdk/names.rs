//! Finds a hook's name inside identifiers and strings, however the language spells it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::schema::model::Direction;
use crate::text::naming;

/// The hooks to look for, by index.
pub struct Names {
    wires: Vec<String>,
    keys: Vec<String>,
    by_wire: HashMap<String, usize>,
    by_key: HashMap<String, usize>,
    finder: AhoCorasick,
}

/// The words around a hook's name: `on` and `handler` in `OnPreToolUseHandler`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Affix {
    pub before: Vec<String>,
    pub after: Vec<String>,
}

const INPUT_WORDS: &[&str] = &[
    "input", "request", "event", "args", "params", "payload", "context", "data", "in", "req",
];
const OUTPUT_WORDS: &[&str] = &[
    "output", "result", "response", "reply", "return", "decision", "outcome", "out", "resp",
];
pub const HANDLER_WORDS: &[&str] = &[
    "handler",
    "handlers",
    "callback",
    "callbacks",
    "listener",
    "listeners",
    "func",
    "fn",
    "function",
    "delegate",
];
pub const HOOK_WORDS: &[&str] = &["hook", "hooks"];

/// The lower-case words of an identifier.
pub fn words(text: &str) -> Vec<String> {
    naming::words(text)
}

/// A name without its case and separators, so that `PreMCPToolCall` equals `pre_mcp_tool_call`.
pub fn key(text: &str) -> String {
    if text
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    {
        text.replace('_', "").to_ascii_lowercase()
    } else {
        words(text).concat()
    }
}

pub fn has_word(text: &str, wanted: &[&str]) -> bool {
    words(text)
        .iter()
        .any(|word| wanted.contains(&word.as_str()))
}

/// The words by which a type's name tells its direction.
pub fn direction_words(direction: Direction) -> &'static [&'static str] {
    match direction {
        Direction::Input => INPUT_WORDS,
        Direction::Output => OUTPUT_WORDS,
    }
}

impl Names {
    /// `aliases` gives, by wire name, what identifiers call a hook instead.
    pub fn new(wires: Vec<String>, aliases: &BTreeMap<String, String>) -> Self {
        let mut spellings = Vec::new();
        let mut keys = Vec::new();
        for wire in &wires {
            let words = words(aliases.get(wire).unwrap_or(wire));
            spellings.extend([words.concat(), words.join("_"), words.join("-")]);
            spellings.extend((!wire.is_empty()).then(|| wire.to_ascii_lowercase()));
            keys.push(words.concat());
        }
        spellings.sort();
        spellings.dedup();
        let finder = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind((wires.len() <= 64).then_some(AhoCorasickKind::DFA))
            .build(&spellings)
            .expect("a schema of legal size has few enough names");
        Self {
            by_wire: wires.iter().cloned().zip(0..).collect(),
            by_key: keys.iter().cloned().zip(0..).collect(),
            wires,
            keys,
            finder,
        }
    }

    pub fn wires(&self) -> &[String] {
        &self.wires
    }

    pub fn key(&self, hook: usize) -> &str {
        &self.keys[hook]
    }

    pub fn by_wire(&self, wire: &str) -> Option<usize> {
        self.by_wire.get(wire).copied()
    }

    /// The words that all of `listed` have and none of the rest of `all`, such as `tool`.
    pub fn themes<'a>(
        &self,
        listed: impl Iterator<Item = &'a usize>,
        all: &BTreeSet<usize>,
    ) -> Vec<String> {
        let listed: BTreeSet<usize> = listed.copied().collect();
        let mut themes = listed
            .first()
            .map_or_else(Vec::new, |it| words(&self.wires[*it]));
        for hook in listed.union(all) {
            if themes.is_empty() {
                break;
            }
            let words = words(&self.wires[*hook]);
            themes.retain(|theme| words.contains(theme) == listed.contains(hook));
        }
        themes
    }

    /// Whether `listed` is a subset with a theme, which leaves out several of `all`.
    pub fn is_theme<'a>(
        &self,
        listed: impl Iterator<Item = &'a usize> + Clone,
        all: &BTreeSet<usize>,
    ) -> bool {
        let shared = listed.clone().filter(|hook| all.contains(hook)).count();
        all.len() - shared >= 2 && !self.themes(listed, all).is_empty()
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.by_key.contains_key(key)
    }

    /// Whether `text` may name a hook. It is quick, and errs only towards yes.
    pub fn occur_in(&self, text: &str) -> bool {
        self.finder.is_match(text)
    }

    /// The hook whose name is the longest run of whole words in `text`. Prose names none.
    pub fn find(&self, text: &str) -> Option<(usize, Affix)> {
        if !self.occur_in(text) {
            return None;
        }
        if let Some(hook) = self.by_wire.get(text) {
            return Some((*hook, Affix::default()));
        }
        if text.contains(char::is_whitespace) {
            return None;
        }
        let words = words(text);
        let mut best: Option<(usize, usize, usize)> = None;
        for start in 0..words.len() {
            let mut run = String::new();
            for (end, word) in words.iter().enumerate().skip(start) {
                run.push_str(word);
                let longer = best.is_none_or(|(hook, ..)| run.len() > self.keys[hook].len());
                if let (true, Some(hook)) = (longer, self.by_key.get(&run)) {
                    best = Some((*hook, start, end + 1));
                }
            }
        }
        let (hook, start, end) = best?;
        let affix = Affix {
            before: words[..start].to_vec(),
            after: words[end..].to_vec(),
        };
        Some((hook, affix))
    }
}

impl Affix {
    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.before.iter().chain(&self.after).map(String::as_str)
    }

    pub fn has(&self, wanted: &[&str]) -> bool {
        self.words().any(|word| wanted.contains(&word))
    }

    /// The direction that the last telling word names: output, for `EventResult`.
    pub fn direction(&self) -> Option<Direction> {
        self.words().rev().find_map(|word| {
            let mut directions = [Direction::Input, Direction::Output].into_iter();
            directions.find(|direction| direction_words(*direction).contains(&word))
        })
    }

    /// The [`key`] of the name that has `core` in the hook's place.
    pub fn around(&self, core: &str) -> String {
        [&self.before.concat(), core, &self.after.concat()].concat()
    }

    /// The words that stand in the hook's place in `text`, if it has this affix.
    pub fn strip(&self, text: &str) -> Option<Vec<String>> {
        let words = words(text);
        let core = words
            .strip_prefix(&*self.before)?
            .strip_suffix(&*self.after)?;
        (!core.is_empty()).then(|| core.to_vec())
    }

    /// The name that `hook` would have, in the style of the existing name `like`.
    pub fn spell(&self, hook: &str, like: &str) -> String {
        let all = [self.before.as_slice(), &words(hook), &self.after].concat();
        if like.starts_with(char::is_uppercase) {
            naming::pascal(&all)
        } else if like.contains(char::is_uppercase) {
            naming::camel(&all)
        } else {
            naming::snake(&all)
        }
    }
}
