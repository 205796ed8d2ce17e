//! From any text to distinct ASCII identifiers.

use foldhash::{HashMap, HashMapExt, HashSet};

/// Splits any text into lower-case ASCII words of letters and digits; there is at least one.
/// Other scripts are transliterated, and symbols that do more than separate are spelled out.
pub fn words(text: &str) -> Vec<String> {
    // Most texts are identifiers, in which nothing needs to be spelled out.
    let mut words = Vec::new();
    if text
        .bytes()
        .all(|it| it.is_ascii_alphanumeric() || it == b'_')
    {
        let runs = text.split('_').filter(|it| !it.is_empty());
        runs.for_each(|it| push_humps(it, &mut words));
    }
    match words.is_empty() {
        true => split(text, false),
        false => words,
    }
}

fn split(text: &str, verbose: bool) -> Vec<String> {
    let ascii = deunicode::deunicode_with_tofu_cow(text, " ");
    let bytes = ascii.as_bytes();
    let has_words = bytes.iter().any(u8::is_ascii_alphanumeric);
    let mut plain = String::with_capacity(bytes.len());
    if verbose && ascii.starts_with(|first: char| first.is_ascii_uppercase()) {
        plain.push_str("upper ");
    }
    for (at, byte) in bytes.iter().copied().enumerate() {
        if byte.is_ascii_alphanumeric() {
            plain.push(char::from(byte));
            continue;
        }
        let before_digit = bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
        let word = match byte {
            b'.' if before_digit && at > 0 && bytes[at - 1].is_ascii_digit() => "point",
            b'-' if before_digit && at == 0 => "minus",
            _ if verbose || !has_words => symbol(byte),
            b'$' | b'@' if at == 0 => "",
            b'+' | b'#' | b'*' | b'<' | b'>' | b'=' | b'&' | b'%' | b'!' | b'~' | b'^' => {
                symbol(byte)
            }
            _ => "",
        };
        plain.extend([" ", word, " "]);
    }
    let mut words = Vec::new();
    for run in plain.split_ascii_whitespace() {
        push_humps(run, &mut words);
    }
    match (words.is_empty(), text.is_empty()) {
        (false, _) => words,
        (true, true) => vec!["empty".to_owned()],
        (true, false) => vec![fingerprint(text, 0)],
    }
}

/// Splits ASCII letters and digits where their case changes: `mcp`, `tool2` and `call` for `MCPTool2Call`.
/// The `heck` crate gives the same words, but it took a fourteenth of the time of `gen`.
fn push_humps(run: &str, words: &mut Vec<String>) {
    let (bytes, mut start, mut last_letter) = (run.as_bytes(), 0, b'0');
    for (at, byte) in bytes.iter().copied().enumerate() {
        let ends_capitals = last_letter.is_ascii_uppercase()
            && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        if byte.is_ascii_uppercase() && (last_letter.is_ascii_lowercase() || ends_capitals) {
            words.push(run[start..at].to_ascii_lowercase());
            start = at;
        }
        if byte.is_ascii_alphabetic() {
            last_letter = byte;
        }
    }
    words.push(run[start..].to_ascii_lowercase());
}

fn symbol(byte: u8) -> &'static str {
    const SYMBOLS: &[u8] = b" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n\r\t";
    const NAMES: &str = "space,not,quote,sharp,dollar,percent,and,apostrophe,open paren,close paren,\
        star,plus,comma,dash,dot,slash,colon,semicolon,less,equal,greater,question,at,open bracket,\
        backslash,close bracket,caret,underscore,backtick,open brace,pipe,close brace,tilde,newline,\
        return,tab";
    let position = SYMBOLS.iter().position(|symbol| *symbol == byte);
    position
        .and_then(|position| NAMES.split(',').nth(position))
        .unwrap_or_default()
}

/// A word that depends on `text` alone (FNV-1a), for names that nothing readable tells apart.
pub fn fingerprint(text: &str, attempt: u32) -> String {
    let hash = text
        .bytes()
        .fold(0x811c_9dc5_u32.wrapping_add(attempt), |hash, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        });
    format!("x{:04x}", (hash ^ (hash >> 16)) & 0xffff)
}

/// `word` with its first letter in upper case.
pub fn capitalize(word: &str) -> String {
    let mut word = word.to_owned();
    if let Some(first) = word.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    word
}

/// A sentence with its first word in lower case, unless that is a name such as `ID` or `JavaScript`.
pub fn uncapitalize(sentence: &str) -> String {
    let mut sentence = sentence.to_owned();
    let word = sentence.split(' ').next().unwrap_or_default();
    if !word.chars().skip(1).any(char::is_uppercase)
        && let Some(first) = sentence.get_mut(..1)
    {
        first.make_ascii_lowercase();
    }
    sentence
}

/// `ToolCallId`. Like the other styles, it puts an `n` before a leading digit.
pub fn pascal(words: &[String]) -> String {
    lettered(words.iter().map(|word| capitalize(word)).collect(), 'N')
}

/// `toolCallId`.
pub fn camel(words: &[String]) -> String {
    let mut name = pascal(words);
    name[..1].make_ascii_lowercase();
    name
}

/// `tool_call_id`.
pub fn snake(words: &[String]) -> String {
    lettered(words.join("_"), 'n')
}

/// `TOOL_CALL_ID`.
pub fn shouty(words: &[String]) -> String {
    snake(words).to_ascii_uppercase()
}

fn lettered(mut name: String, letter: char) -> String {
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name.insert(0, letter);
    }
    name
}

/// Gives the names of one scope distinct identifiers, in the same order.
///
/// `spell` turns [`words`] into a legal identifier: it picks the case, and steps aside from
/// keywords and from whatever else the scope already holds. Where several names spell alike, the
/// most conventional one keeps the identifier and the others have their symbols spelled out. The
/// result never depends on the order of `names`, and a name that clashes with none is never
/// changed.
pub fn allocate<S: AsRef<str>>(names: &[S], spell: impl Fn(&[String]) -> String) -> Vec<String> {
    allocate_by(names, spell, str::to_owned)
}

/// Like [`allocate`], but identifiers clash when their `key`s are equal, as file names do on a
/// file system that ignores case.
pub fn allocate_by<S: AsRef<str>>(
    names: &[S],
    spell: impl Fn(&[String]) -> String,
    key: impl Fn(&str) -> String,
) -> Vec<String> {
    let name = |index: usize| names[index].as_ref();
    let mut identifiers: Vec<String> = (0..names.len())
        .map(|index| spell(&words(name(index))))
        .collect();
    let mut owners: HashMap<String, usize> = HashMap::with_capacity(names.len());
    let mut displaced = Vec::new();
    for (index, identifier) in identifiers.iter().enumerate() {
        let owner = owners.entry(key(identifier)).or_insert(index);
        if *owner != index {
            let wins = claim(name(index)) < claim(name(*owner));
            displaced.push(if wins {
                std::mem::replace(owner, index)
            } else {
                index
            });
        }
    }
    if displaced.is_empty() {
        return identifiers;
    }
    displaced.sort_by_key(|index| claim(name(*index)));
    let mut taken: HashSet<String> = owners.into_keys().collect();
    for index in displaced {
        let mut identifier = spell(&split(name(index), true));
        let mut attempt = 0;
        while !taken.insert(key(&identifier)) {
            let mut marked = words(name(index));
            marked.extend((0..=attempt / 8).map(|_| fingerprint(name(index), attempt)));
            identifier = spell(&marked);
            attempt += 1;
        }
        identifiers[index] = identifier;
    }
    identifiers
}

/// Orders the names that want one identifier: `camelCase` first, then `snake_case`, then the rest.
fn claim(name: &str) -> (bool, bool, usize, &str) {
    let words = words(name);
    (
        name != camel(&words),
        name != snake(&words),
        name.len(),
        name,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_gives_words() {
        for (text, expected) in [
            ("PreMCPToolCall", "pre_mcp_tool_call"),
            ("_meta", "meta"),
            ("$schema", "schema"),
            ("c++", "c_plus_plus"),
            ("<=", "less_equal"),
            ("~", "tilde"),
            ("\t", "tab"),
            ("3.5-turbo", "n3_point_5_turbo"),
            ("größe", "grosse"),
            ("", "empty"),
        ] {
            assert_eq!(snake(&words(text)), expected);
        }
    }

    #[test]
    fn words_are_those_of_snake_case() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let letters = (0..random.usize(1..9)).map(|_| ['a', 'B', '3', '_'][random.usize(..4)]);
            let text = String::from_iter(letters);
            let expected = heck::AsSnakeCase(&text).to_string();
            assert!(
                expected.is_empty() || words(&text).join("_") == expected,
                "{text}"
            );
        }
    }

    #[test]
    fn clashes_are_settled_the_same_in_any_order() {
        let mut names = ["tool-name", "tool_name", "toolName", "ToolName", "toolname"];
        let mut expected = [
            "ToolDashName",
            "ToolUnderscoreName",
            "ToolName",
            "UpperToolName",
            "Toolname",
        ];
        for _ in 0..names.len() {
            assert_eq!(allocate(&names, pascal), expected);
            names.rotate_left(1);
            expected.rotate_left(1);
        }
    }

    #[test]
    fn names_that_read_alike_stay_distinct() {
        let names = ["é", "e", "è", "\u{1}", "\u{2}", "e"];
        let identifiers = allocate(&names, snake);
        assert_eq!(identifiers[1], "e");
        assert_eq!(
            identifiers.iter().collect::<HashSet<_>>().len(),
            names.len()
        );
    }
}
