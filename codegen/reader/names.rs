//! Finds a hook's name inside identifiers and strings, however the language spells it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;

use super::variants::Variants;
use crate::schema::model::Direction;
use crate::text::naming::{self, words};

/// The hooks to look for. Everywhere in the reader, a hook is an index into this list.
pub struct HookNames {
    wires: Vec<String>,
    by_wire: HashMap<String, usize>,
    by_key: HashMap<String, usize>,
    finder: AhoCorasick,
    /// Whether a name has a space or an accent, which `finder` would miss.
    has_unsearchable: bool,
    /// The words by which identifiers call each hook.
    called: Vec<Vec<String>>,
    /// The hooks that identifiers call by their names without a namespace.
    shortened: BTreeSet<usize>,
    variants: OnceLock<Variants>,
    /// Equal for lists that [`Self::occur_in`] cannot tell apart.
    pub fingerprint: u64,
}

/// The words around a hook's name: `on` and `handler` in `OnPreToolUseHandler`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Affix {
    pub before: Vec<String>,
    pub after: Vec<String>,
}

const INPUT_WORDS: &[&str] = &[
    "input",
    "request",
    "event",
    "args",
    "params",
    "payload",
    "context",
    "data",
    "in",
    "req",
    "notification",
    "info",
];
const OUTPUT_WORDS: &[&str] = &[
    "output", "result", "response", "reply", "return", "decision", "outcome", "out", "resp",
];
pub const HANDLER_WORDS: &[&str] = &[
    "handler",
    "handlers",
    "callback",
    "callbacks",
    "cb",
    "listener",
    "listeners",
    "func",
    "fn",
    "function",
    "delegate",
];
pub const HOOK_WORDS: &[&str] = &["hook", "hooks"];
/// More words for a handler. Unlike [`HANDLER_WORDS`], they may well be a part of a hook's own name.
pub const RECEIVER_WORDS: &[&str] = &[
    "consumer",
    "consumers",
    "observer",
    "observers",
    "subscriber",
    "subscribers",
    "interceptor",
    "interceptors",
    "middleware",
];
/// Words for a type that holds handlers, and is not one itself.
pub const HOLDER_WORDS: &[&str] = &["plugin", "events", "monitor"];
/// Words that say what a member is for, and so are no part of a hook's own name.
const ROLE_WORDS: &[&str] = &[
    "on", "handle", "add", "set", "get", "with", "register", "event", "async", "sync", "i",
];

/// A name without its case and separators, so that `PreMCPToolCall` equals `pre_mcp_tool_call`.
pub fn key(text: &str) -> String {
    if text.is_ascii() {
        let mut letters = String::with_capacity(text.len());
        for byte in text.bytes().filter(u8::is_ascii_alphanumeric) {
            letters.push(char::from(byte.to_ascii_lowercase()));
        }
        if !letters.is_empty() || text.is_empty() {
            return letters;
        }
    }
    words(text).concat()
}

pub fn has_word(text: &str, wanted: &[&str]) -> bool {
    words(text)
        .iter()
        .any(|word| wanted.contains(&word.as_str()))
}

pub fn is_role_word(word: &str) -> bool {
    [ROLE_WORDS, HANDLER_WORDS, HOOK_WORDS]
        .iter()
        .any(|list| list.contains(&word))
}

/// Whether a type's name says that it holds handlers or is one, as `OrderListener` does.
pub fn is_for_handlers(type_name: &str) -> bool {
    words(type_name).iter().any(|word| match word.as_str() {
        // These are as often what an SDK is about.
        "function" | "func" | "fn" | "consumer" | "consumers" => false,
        word => [HANDLER_WORDS, HOOK_WORDS, RECEIVER_WORDS, HOLDER_WORDS]
            .iter()
            .any(|list| list.contains(&word)),
    })
}

/// Whether a type's name ends in a word for one handler, as `OrderHook` does and `HookEvent` does not.
pub fn names_a_handler(type_name: &str) -> bool {
    words(type_name).last().is_some_and(|last| {
        [HANDLER_WORDS, HOOK_WORDS, RECEIVER_WORDS]
            .iter()
            .any(|list| list.contains(&last.as_str()))
    })
}

/// A name that the source breaks over lines, such as a computed key, on one line.
pub fn on_one_line(text: &str) -> String {
    text.lines().map(str::trim).collect()
}

/// The direction that the last telling word names: output, for `EventResult`.
pub fn direction_of<'a>(words: impl DoubleEndedIterator<Item = &'a str>) -> Option<Direction> {
    words.rev().find_map(|word| match word {
        _ if INPUT_WORDS.contains(&word) => Some(Direction::Input),
        _ if OUTPUT_WORDS.contains(&word) => Some(Direction::Output),
        _ => None,
    })
}

/// Whether two names are so alike that one may be meant for the other.
pub fn are_similar(a: &str, b: &str) -> bool {
    let (of_a, of_b) = (words(a), words(b));
    let is_stem = |a: &str, b: &str| a == b || (a.len() >= 3 && b.starts_with(a));
    let is_shared = |word: &&String| {
        of_b.iter()
            .any(|other| is_stem(word, other) || is_stem(other, word))
    };
    let shared = of_a.iter().filter(is_shared).count();
    shared * 2 > of_a.len().max(of_b.len())
        || shared >= of_a.len().min(of_b.len())
        || strsim::normalized_damerau_levenshtein(&key(a), &key(b)) >= 0.8
}

/// The words of a name without the role words at its ends: `error` for `onErrorCallback`.
pub fn without_role_words(words: &[String]) -> &[String] {
    let mut core = words;
    while let [first, rest @ ..] = core
        && matches!(first.as_str(), "on" | "handle")
        && !rest.is_empty()
    {
        core = rest;
    }
    while let [rest @ .., last] = core
        && matches!(
            last.as_str(),
            "callback" | "hook" | "handler" | "listener" | "event" | "async" | "sync"
        )
        && !rest.is_empty()
    {
        core = rest;
    }
    core
}

impl HookNames {
    /// `aliases` gives, by wire name, what identifiers call a hook instead.
    pub fn new(wires: Vec<String>, aliases: &BTreeMap<String, String>) -> Self {
        let called: Vec<Vec<String>> = wires
            .iter()
            .map(|wire| words(aliases.get(wire).unwrap_or(wire)))
            .collect();
        let mut by_key: HashMap<String, usize> =
            called.iter().map(|it| it.concat()).zip(0..).collect();
        // A schema may call a hook `onError` where an SDK says `handleError`.
        for (hook, words) in called.iter().enumerate() {
            let unsuffixed = words
                .split_last()
                .filter(|(last, rest)| is_role_word(last) && !rest.is_empty());
            for shorter in unsuffixed
                .map(|(_, rest)| rest)
                .into_iter()
                .chain([without_role_words(words)])
            {
                by_key.entry(shorter.concat()).or_insert(hook);
            }
        }
        let patterns = by_key
            .keys()
            .cloned()
            .chain(wires.iter().map(|wire| key(wire)));
        let patterns: BTreeSet<String> = patterns.filter(|it| !it.is_empty()).collect();
        // A text that has `toolusefailure` has `tooluse` too, so the longer name needs no search.
        let mut shortest = Vec::from_iter(&patterns);
        shortest.dedup_by(|longer, shorter| longer.starts_with(shorter.as_str()));
        let finder = AhoCorasick::builder()
            .kind((shortest.len() <= 64).then_some(AhoCorasickKind::DFA))
            .build(&shortest)
            .expect("a schema of legal size has few enough names");
        Self {
            fingerprint: BuildHasherDefault::<DefaultHasher>::default().hash_one((&called, &wires)),
            has_unsearchable: wires
                .iter()
                .any(|wire| !wire.bytes().all(|it| it.is_ascii_graphic())),
            by_wire: wires.iter().cloned().zip(0..).collect(),
            wires,
            by_key,
            finder,
            called,
            shortened: BTreeSet::new(),
            variants: OnceLock::new(),
        }
    }

    /// As [`Self::new`], with a `short` name for some hooks. Their whole names count too.
    pub fn shortened(
        wires: Vec<String>,
        aliases: &BTreeMap<String, String>,
        short: &BTreeMap<usize, String>,
    ) -> Self {
        let mut aliases = aliases.clone();
        aliases.extend(
            short
                .iter()
                .map(|(hook, name)| (wires[*hook].clone(), name.clone())),
        );
        let mut names = Self::new(wires, &aliases);
        for hook in short.keys() {
            names
                .by_key
                .entry(key(&names.wires[*hook]))
                .or_insert(*hook);
            names.shortened.insert(*hook);
        }
        names
    }

    /// Whether identifiers leave out the namespace of a hook's wire name.
    pub fn is_shortened(&self, hook: usize) -> bool {
        self.shortened.contains(&hook)
    }

    /// The words by which identifiers call a hook.
    pub fn called(&self, hook: usize) -> &[String] {
        &self.called[hook]
    }

    pub fn variants(&self) -> &Variants {
        self.variants.get_or_init(|| Variants::new(&self.called))
    }

    pub fn wires(&self) -> &[String] {
        &self.wires
    }

    pub fn by_wire(&self, wire: &str) -> Option<usize> {
        self.by_wire.get(wire).copied()
    }

    /// The hook that has this name in any spelling, with nothing around it.
    pub fn by_spelling(&self, text: &str) -> Option<usize> {
        self.by_wire(text)
            .or_else(|| self.by_key.get(&key(text)).copied())
    }

    /// Whether `text` may name a hook. It is quick, and errs only towards yes.
    pub fn occur_in(&self, text: &str) -> bool {
        // This drops the separators without a branch, since every file of an SDK passes through it.
        let (mut letters, mut length) = (text.as_bytes().to_ascii_lowercase(), 0);
        for at in 0..letters.len() {
            let byte = letters[at];
            letters[length] = byte;
            length += usize::from(!matches!(byte, b'_' | b'-' | b'.' | b':' | b'/'));
        }
        self.has_unsearchable || self.finder.is_match(&letters[..length])
    }

    /// Each hook whose name is a run of whole words in `text`, the longest first. Prose names none.
    pub fn splits(&self, text: &str) -> Vec<(usize, Affix)> {
        if let Some(hook) = self
            .by_wire(text)
            .filter(|_| text.contains(char::is_whitespace))
        {
            return vec![(hook, Affix::default())];
        }
        const MAX_NAME_BYTES: usize = 300;
        if text.len() > MAX_NAME_BYTES || !self.occur_in(text) || text.contains(char::is_whitespace)
        {
            return Vec::new();
        }
        let words = words(text);
        let mut found = Vec::new();
        for start in 0..words.len() {
            let mut run = String::new();
            for (end, word) in words.iter().enumerate().skip(start) {
                run.push_str(word);
                if let Some(hook) = self.by_key.get(&run) {
                    let affix = Affix {
                        before: words[..start].to_vec(),
                        after: words[end + 1..].to_vec(),
                    };
                    found.push((run.len(), *hook, affix));
                }
            }
        }
        found.sort_by_key(|(length, ..)| std::cmp::Reverse(*length));
        found
            .into_iter()
            .map(|(_, hook, affix)| (hook, affix))
            .collect()
    }

    /// The hook whose name is the longest run of whole words in `text`.
    pub fn find(&self, text: &str) -> Option<(usize, Affix)> {
        self.splits(text).into_iter().next()
    }

    /// The words that all of `listed` have and none of the rest of `all`, such as `tool`.
    pub fn themes(&self, listed: &BTreeSet<usize>, all: &BTreeSet<usize>) -> Vec<String> {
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

    /// A wire name of these words, in the style of the known ones.
    pub fn spell_like_the_others(&self, words: &[String]) -> String {
        let known = || self.wires.iter().take(64);
        let separator = ["_", "-", "."]
            .into_iter()
            .find(|it| known().any(|wire| wire.contains(it)));
        let first = self.wires.first().map_or("", String::as_str);
        match separator {
            Some(separator) if !first.contains(char::is_lowercase) => {
                words.join(separator).to_uppercase()
            }
            Some(separator) => words.join(separator),
            None if first.starts_with(char::is_uppercase) => naming::pascal(words),
            None => naming::camel(words),
        }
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

    pub fn direction(&self) -> Option<Direction> {
        direction_of(self.words())
    }

    pub fn has_only_role_words(&self) -> bool {
        self.words().all(is_role_word)
    }

    /// Whether the two differ at most in the word `hook`, as `Input` and `HookInput` do.
    pub fn is_like(&self, other: &Self) -> bool {
        let telling = |word: &&str| !HOOK_WORDS.contains(word);
        self.words()
            .filter(telling)
            .eq(other.words().filter(telling))
    }

    /// The words that stand in the hook's place in `text`, if it has this affix.
    pub fn strip(&self, text: &str) -> Option<Vec<String>> {
        let words = words(text);
        let core = words
            .strip_prefix(&*self.before)?
            .strip_suffix(&*self.after)?;
        (!core.is_empty()).then(|| core.to_vec())
    }

    /// The name that `hook` would have, in the style of the existing name `like`. A word that ends
    /// the prefix and also starts the hook's name stands once: `onError`, not `onOnError`.
    pub fn spell(&self, hook: &str, like: &str) -> String {
        let core = words(hook);
        let before = self.before.strip_suffix(&core[..1]).unwrap_or(&self.before);
        let after = self
            .after
            .strip_prefix(&core[core.len() - 1..])
            .unwrap_or(&self.after);
        let all = [before, &core, after].concat();
        if !like.contains(char::is_lowercase) {
            naming::shouty(&all)
        } else if like.starts_with(char::is_uppercase) {
            naming::pascal(&all)
        } else if like.contains('_') {
            naming::snake(&all)
        } else {
            naming::camel(&all)
        }
    }
}

/// The value that occurs most often. Among equals it is the least.
pub fn most_common<T: Ord>(values: impl IntoIterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_insert(0) += 1;
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count)
}
