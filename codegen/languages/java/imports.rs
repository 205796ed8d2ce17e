//! Turns a class into a file: its header, its package and the imports that it needs.
//!
//! Templates spell library classes by their simple names. Where a schema's type has taken such a
//! name, the library class is written in full instead of being imported. Sources that lie beside
//! hand-written classes import those of `java.lang` too, which a class of the package would hide.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use crate::languages::Target;
use crate::text::lang::MARKER;

pub const HINT: &str = "To change it, edit the hook schema and run `hookgen gen`.";

/// Stands before the name of a schema's type, to tell it from a library class of the same name.
const OWN: char = '\u{1}';

/// Every library class that a template names, by package.
const LIBRARY: &[(&str, &str)] = &[
    (
        "com.fasterxml.jackson.annotation",
        "JsonCreator JsonValue Nulls",
    ),
    (
        "com.fasterxml.jackson.core",
        "JsonFactory JsonGenerator StreamReadConstraints StreamReadFeature StreamWriteFeature",
    ),
    (
        "com.fasterxml.jackson.databind",
        "DeserializationFeature JsonNode JsonSerializer ObjectMapper SerializerProvider",
    ),
    ("com.fasterxml.jackson.databind.cfg", "JsonNodeFeature"),
    (
        "com.fasterxml.jackson.databind.deser.std",
        "StdDelegatingDeserializer",
    ),
    (
        "com.fasterxml.jackson.databind.introspect",
        "AnnotatedMember JacksonAnnotationIntrospector",
    ),
    ("com.fasterxml.jackson.databind.json", "JsonMapper"),
    ("com.fasterxml.jackson.databind.module", "SimpleModule"),
    (
        "com.fasterxml.jackson.databind.node",
        "ArrayNode BooleanNode ContainerNode DoubleNode JsonNodeFactory JsonNodeType NullNode \
         ObjectNode POJONode TextNode",
    ),
    ("com.fasterxml.jackson.databind.util", "StdConverter"),
    (
        "java.io",
        "File FileDescriptor FileOutputStream IOException InputStream OutputStream PrintStream \
         UncheckedIOException",
    ),
    (
        "java.lang",
        "ArithmeticException Boolean Class Deprecated Double Exception FunctionalInterface \
         IllegalArgumentException IllegalStateException Integer InterruptedException Long Math \
         Object Override Runnable RuntimeException String SuppressWarnings System Thread \
         ThreadLocal Throwable Void",
    ),
    ("java.lang.System", "Logger"),
    ("java.math", "BigDecimal RoundingMode"),
    ("java.nio.charset", "StandardCharsets"),
    ("java.nio.file", "Path"),
    ("java.time", "Duration Instant"),
    (
        "java.util",
        "ArrayList Arrays Collection Collections Comparator HashMap HashSet IdentityHashMap \
         LinkedHashMap List Locale Map Objects Optional Set",
    ),
    (
        "java.util.concurrent",
        "CompletableFuture CompletionException ConcurrentHashMap ExecutorService Executors \
         Future ScheduledThreadPoolExecutor TimeUnit TimeoutException",
    ),
    ("java.util.concurrent.atomic", "AtomicBoolean"),
    (
        "java.util.function",
        "Consumer Function Supplier UnaryOperator",
    ),
    ("java.util.stream", "Collectors"),
];

/// The package's own classes that are younger than its naming rules. A schema type of such a name
/// keeps it, and the package's class gets an underscore.
const YIELDING: &[&str] = &[
    "HookCombiner",
    "HookRules",
    "HookSet",
    "HookTimer",
    "SyncConsumer",
    "SyncFunction",
];

static PACKAGES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let classes = |&(package, classes): &(&'static str, &'static str)| {
        classes.split(' ').map(move |class| (class, package))
    };
    LIBRARY.iter().flat_map(classes).collect()
});

/// How a template refers to the schema's type called `name`.
pub fn own(name: &str) -> String {
    if PACKAGES.contains_key(name) || YIELDING.contains(&name) {
        return format!("{OWN}{name}");
    }
    name.to_owned()
}

/// The Java package that the files are in.
pub struct Scope<'a> {
    namespace: &'a str,
    /// Whether hand-written classes may lie in it.
    is_shared: bool,
    /// The library names that the schema's types have taken.
    taken: HashSet<&'a str>,
    /// Those of [`YIELDING`] that they have taken, in any case, since a class names a file.
    yielded: Vec<&'static str>,
}

impl<'a> Scope<'a> {
    pub fn of(target: &'a Target, types: &'a [String]) -> Self {
        Self {
            is_shared: target.sources_only,
            ..Self::new(&target.namespace, types)
        }
    }

    fn new(namespace: &'a str, types: &'a [String]) -> Self {
        let names = types.iter().map(String::as_str);
        let taken = names.filter(|name| PACKAGES.contains_key(name)).collect();
        let is_taken = |own: &&str| types.iter().any(|name| name.eq_ignore_ascii_case(own));
        let yielded = YIELDING.iter().copied().filter(is_taken).collect();
        Self {
            namespace,
            is_shared: false,
            taken,
            yielded,
        }
    }

    /// The file that declares `class`.
    pub fn file(&self, class: &str) -> String {
        let (code, mut imports) = self.resolve(class);
        imports.sort_unstable();
        imports.dedup();
        let mut file = String::with_capacity(code.len() + 200 + 60 * imports.len());
        file.push_str(&self.opening(""));
        file.push('\n');
        for (package, class) in &imports {
            file.extend(["import ", package, ".", class, ";\n"]);
        }
        if !imports.is_empty() {
            file.push('\n');
        }
        file + &code
    }

    /// The header and the package declaration, under the comment `doc`.
    pub fn opening(&self, doc: &str) -> String {
        let namespace = self.namespace;
        format!("// {MARKER}\n// {HINT}\n\n{doc}package {namespace};\n")
    }

    /// `code` as a file must spell it, and the packages and classes to import for it.
    pub fn resolve<'c>(&self, code: &'c str) -> (String, Vec<(&'static str, &'c str)>) {
        let mut resolved = String::with_capacity(code.len());
        let mut imports = Vec::new();
        let (mut at, mut copied) = (0, 0);
        while at < code.len() {
            let rest = &code[at..];
            let token = &rest[..token_length(rest.as_bytes())];
            if token.starts_with(OWN) {
                resolved.push_str(&code[copied..at]);
                copied = at + 1;
            } else if self.yielded.contains(&token) {
                resolved.extend([&code[copied..at], token, "_"]);
                copied = at + token.len();
            } else if token.starts_with("/*") && (self.is_shared || !self.taken.is_empty()) {
                // The one place where a template's comment refers to a library class.
                for (start, tag) in token.match_indices("@throws ") {
                    let start = at + start + tag.len();
                    let class = code[start..].split(' ').next().unwrap_or_default();
                    if self.taken.contains(class) {
                        resolved.extend([&code[copied..start], PACKAGES[class], "."]);
                        copied = start;
                    } else if self.is_shared && PACKAGES.get(class) == Some(&"java.lang") {
                        imports.push(("java.lang", class));
                    }
                }
            } else if token.as_bytes()[0].is_ascii_uppercase()
                && !code[..at].ends_with('.')
                && let Some(package) = PACKAGES.get(token)
            {
                if self.taken.contains(token) {
                    resolved.extend([&code[copied..at], package, "."]);
                    copied = at;
                } else if self.is_shared || *package != "java.lang" {
                    imports.push((*package, token));
                }
            }
            at += token.len();
        }
        resolved.push_str(&code[copied..]);
        (resolved, imports)
    }
}

/// The length of the comment, string or name that ASCII `code` starts with, else of its blanks.
fn token_length(code: &[u8]) -> usize {
    let run = |belongs: fn(&u8) -> bool| 1 + code[1..].iter().take_while(|b| belongs(b)).count();
    match code {
        [b'/', b'*', ..] => memchr::memchr_iter(b'/', code)
            .find(|at| *at > 2 && code[at - 1] == b'*')
            .map_or(code.len(), |at| at + 1),
        [b'/', b'/', ..] => run(|byte| *byte != b'\n'),
        [b'"', b'"', b'"', rest @ ..] => {
            memchr::memmem::find(rest, b"\"\"\"").map_or(code.len(), |at| at + 6)
        }
        [b'"', ..] => {
            let mut at = 1;
            while code[at] != b'"' {
                at += if code[at] == b'\\' { 2 } else { 1 };
            }
            at + 1
        }
        [first, ..] if first.is_ascii_alphabetic() || char::from(*first) == OWN => {
            run(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        }
        _ => run(u8::is_ascii_whitespace),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_class_gives_way_to_a_type_of_the_schema() {
        let types = ["List".to_owned()];
        let code = format!(
            "/** Set */ Map.Entry<List<{}>, String> a = b.List(\"\\\" Set\"); // Set",
            own("List")
        );
        let (resolved, imports) = Scope::new("a", &types).resolve(&code);
        assert_eq!(
            resolved,
            "/** Set */ Map.Entry<java.util.List<List>, String> a = b.List(\"\\\" Set\"); // Set"
        );
        assert_eq!(imports, [("java.util", "Map")]);
    }
}
