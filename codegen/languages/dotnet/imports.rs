//! Finds the `using` directives that a piece of C# needs.
//!
//! Templates name the types of the base library plainly. Where the schema has a type of the same
//! name, which would win, the library's is written in full instead. An identifier that only looks
//! like one of the library's is written `@Name` in templates and views, and loses the `@` here.
//!
//! Sources that lie in another project meet names that hookgen cannot see: the types and namespaces
//! around them, and global `using` directives. So they write the library's types in full throughout.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

/// By namespace. A generic type ends in `<`, and clashes with no schema type.
const LIBRARY: &[(&str, &str)] = &[
    (
        "System",
        "Action< ArgumentNullException ArgumentOutOfRangeException Array Console DateTimeOffset \
         Environment Exception Func< IDisposable InvalidOperationException Math Memory< Obsolete \
         ReadOnlyMemory< ReadOnlySpan< Span< StringComparison TimeSpan TimeoutException Type \
         UnauthorizedAccessException",
    ),
    ("System.Buffers", "ArrayPool< IBufferWriter<"),
    ("System.Collections", "IEnumerable IEnumerator"),
    ("System.Collections.Concurrent", "ConcurrentDictionary<"),
    (
        "System.Collections.Generic",
        "Dictionary< HashSet< IEnumerable< IEnumerator< IReadOnlyDictionary< IReadOnlyList< \
         KeyValuePair< List< SortedDictionary<",
    ),
    ("System.Collections.ObjectModel", "ReadOnlyDictionary<"),
    (
        "System.Diagnostics.CodeAnalysis",
        "RequiresDynamicCode RequiresUnreferencedCode",
    ),
    ("System.Globalization", "CultureInfo NumberStyles"),
    (
        "System.IO",
        "IOException MemoryStream Stream StreamReader TextWriter",
    ),
    (
        "System.Reflection",
        "BindingFlags ConstructorInfo MemberInfo NullabilityInfoContext NullabilityState ParameterInfo \
         PropertyInfo",
    ),
    (
        "System.Runtime.CompilerServices",
        "CompilerGeneratedAttribute",
    ),
    ("System.Text", "Encoding StringBuilder"),
    (
        "System.Text.Json",
        "JsonDocument JsonDocumentOptions JsonElement JsonException JsonNamingPolicy \
         JsonProperty JsonReaderOptions JsonSerializer JsonSerializerOptions JsonTokenType \
         JsonValueKind JsonWriterOptions Utf8JsonReader Utf8JsonWriter",
    ),
    (
        "System.Text.Json.Serialization",
        "JsonConstructorAttribute JsonConverter JsonConverter<",
    ),
    (
        "System.Text.Json.Serialization.Metadata",
        "DefaultJsonTypeInfoResolver JsonPropertyInfo JsonTypeInfo JsonTypeInfo<",
    ),
    ("System.Text.RegularExpressions", "Regex"),
    ("System.Text.Unicode", "Utf8"),
    (
        "System.Threading",
        "CancellationToken CancellationTokenSource Interlocked Monitor Timeout",
    ),
    (
        "System.Threading.Tasks",
        "ConfigureAwaitOptions Task Task< TaskCompletionSource TaskContinuationOptions \
         TaskCreationOptions TaskFactory TaskScheduler ValueTask ValueTask<",
    ),
];

/// What payloads and handlers are made of. A project that uses them does not hide these, so they stay
/// short in shared sources too.
const VOCABULARY: &[&str] = &[
    "CancellationToken",
    "DateTimeOffset",
    "IReadOnlyDictionary<",
    "IReadOnlyList<",
    "JsonElement",
    "Task<",
    "ValueTask",
    "ValueTask<",
];

/// The package's own types that are younger than its naming rules. A schema type of such a name keeps
/// it, and the package's ends in `Own`.
const YIELDING: &[&str] = &[
    "HookCombiner",
    "HookHandlerOverloads",
    "HookRules",
    "HookTimer",
    "HookUntypedJson",
    "TTask",
];

static NAMESPACES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let types = |&(namespace, names): &(&'static str, &'static str)| {
        names.split(' ').map(move |name| (name, namespace))
    };
    LIBRARY.iter().flat_map(types).collect()
});

/// A comment, a quotation mark, a string, or an identifier with the characters around it that matter.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"//.*|(?s:""".*?""")|'"'|"(?:[^"\\]|\\.)*"|[.@]?(?-u:\b[A-Z]\w*)<?"#)
        .expect("the pattern is valid")
});

/// `name`, marked if it could be taken for a type of the library.
pub fn own(name: &str) -> String {
    if NAMESPACES.contains_key(name) || YIELDING.contains(&name) {
        format!("@{name}")
    } else {
        name.to_owned()
    }
}

/// The namespaces that `code` needs, and the code as it reads beside types named `declared`, and
/// beside unknown ones if the namespace `is_shared`.
pub fn resolve(
    code: &str,
    declared: &HashSet<&str>,
    is_shared: bool,
) -> (BTreeSet<&'static str>, String) {
    let mut usings = BTreeSet::new();
    let mut resolved = String::with_capacity(code.len());
    let mut copied = 0;
    for token in TOKEN.find_iter(code) {
        let name = token.as_str();
        if name.starts_with('@') {
            resolved.push_str(&code[copied..token.start()]);
            copied = token.start() + 1;
        } else if YIELDING.contains(&name) && declared.contains(name) {
            resolved.extend([&code[copied..token.end()], "Own"]);
            copied = token.end();
        } else if let Some(namespace) = NAMESPACES.get(name) {
            let is_declared = declared.contains(name);
            if is_declared || (is_shared && !VOCABULARY.contains(&name)) {
                resolved.extend([&code[copied..token.start()], "global::", namespace, "."]);
                copied = token.start();
            }
            // Also for a type that is written in full, whose extension methods the code may call.
            if !is_declared {
                usings.insert(*namespace);
            }
        }
    }
    resolved.push_str(&code[copied..]);
    (usings, resolved)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_shadowed_type_of_the_library_is_qualified() {
        let code = r#"Task Run(@Task a, Stream b) => F("\"Task", c.Task); // Task"#;
        let (usings, code) = resolve(code, &HashSet::from_iter(["Task"]), false);
        assert_eq!(Vec::from_iter(usings), ["System.IO"]);
        assert_eq!(
            code,
            r#"global::System.Threading.Tasks.Task Run(Task a, Stream b) => F("\"Task", c.Task); // Task"#
        );
    }
}
