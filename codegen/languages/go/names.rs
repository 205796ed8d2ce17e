//! Go identifiers, and the settings that become them.

use foldhash::HashSet;

use crate::languages::Target;
use crate::schema::model::{Kind, Model};
use crate::text::naming::{allocate, capitalize};

/// The field of every object that holds its undeclared properties.
pub const EXTRA: &str = "ExtraFields";

/// The field of an open union that holds a variant that the schema lacks.
pub const UNKNOWN: &str = "Unknown";

/// What the templates export. Their other package-level names are unexported, so no name from a
/// schema can meet them.
const RUNTIME: &[&str] = &[
    "CodeInternalError",
    "CodeInvalidParams",
    "DispatchError",
    "Dispatcher",
    "HandlerOption",
    "HookSession",
    "Null",
    "Nullable",
    "NullableOf",
    "Ptr",
    "Reply",
    "ReplyError",
    "WithOnError",
];

/// What they export that is younger than the naming rules. A schema's type or value of such a name
/// keeps it, and the function gets the suffix `Func`.
const YIELDING: [&str; 3] = ["NewHookSession", "OverlayJSON", "ReadJSONAs"];

const METHODS: &[&str] = &["MarshalJSON", "UnmarshalJSON"];

/// Sorted. A new entry would rename identifiers that users already depend on.
const INITIALISMS: &[&str] = &[
    "acl", "ai", "amqp", "api", "ascii", "cli", "cpu", "css", "csv", "cwd", "db", "dns", "eof",
    "gid", "gpu", "guid", "html", "http", "https", "id", "ide", "ip", "json", "jwt", "llm", "lsp",
    "mcp", "mime", "os", "pdf", "pid", "qps", "ram", "rpc", "rtp", "sdk", "sip", "sla", "smtp",
    "sql", "sse", "ssh", "tcp", "tls", "ts", "ttl", "udp", "ui", "uid", "uri", "url", "utf8",
    "uuid", "vm", "xml", "xmpp", "xsrf", "xss", "yaml",
];

/// The keywords, and the names that a package cannot be imported under.
const NOT_A_PACKAGE: &str = "break case chan const continue default defer else fallthrough for \
    func go goto if import interface map package range return select struct switch type var \
    main init documentation _";

/// The identifiers of a package.
pub struct Names {
    /// The registration method of each hook.
    pub hooks: Vec<String>,
    pub types: Vec<String>,
    /// For each type, its fields, values or variants.
    pub members: Vec<Vec<String>>,
    /// For each enum type, the function that makes a value that the schema lacks.
    pub unknown_values: Vec<Option<String>>,
    /// The names of [`YIELDING`] in this package.
    pub new_session: String,
    pub overlay: String,
    pub read_as: String,
}

impl Names {
    pub fn new(model: &Model, target: &Target) -> Self {
        let wires: Vec<&str> = model.hooks.iter().map(|hook| &*hook.wire).collect();
        let hooks = allocate(&wires, |words| format!("On{}", mixed_caps(words)));

        // Types, enum constructors and enum values share the package's scope, and claim it in
        // that order, so that a new value renames nothing.
        let mut scope: HashSet<String> = RUNTIME.iter().map(|&name| name.to_owned()).collect();
        let types = allocate(&target.type_names(model), |words| {
            avoid(exported(words), "Type", |name| scope.contains(name))
        });
        scope.extend(types.iter().cloned());
        let defs = || model.types.iter().zip(&types);
        let unknown_values = defs()
            .map(|(def, name)| {
                matches!(def.kind, Kind::Enum(_)).then(|| {
                    let name = avoid(format!("Unknown{name}"), "Value", |n| scope.contains(n));
                    scope.insert(name.clone());
                    name
                })
            })
            .collect();
        let members = defs()
            .map(|(def, name)| match &def.kind {
                Kind::Object(object) => fields(object.fields.iter().map(|f| &*f.name), EXTRA),
                Kind::Union(union) => fields(union.variants.iter().map(|v| &*v.name), UNKNOWN),
                Kind::Enum(values) => {
                    let wires: Vec<&str> = values.iter().map(|value| &*value.wire).collect();
                    let values = allocate(&wires, |words| {
                        let value = format!("{name}{}", mixed_caps(words));
                        avoid(value, "Value", |name| scope.contains(name))
                    });
                    scope.extend(values.iter().cloned());
                    values
                }
            })
            .collect();
        let [new_session, overlay, read_as] =
            YIELDING.map(|name| avoid(name.to_owned(), "Func", |name| scope.contains(name)));
        Self {
            new_session,
            overlay,
            read_as,
            hooks,
            types,
            members,
            unknown_values,
        }
    }
}

/// The fields of a struct that also has the field `rest`.
fn fields<'a>(names: impl Iterator<Item = &'a str>, rest: &str) -> Vec<String> {
    allocate(&names.collect::<Vec<_>>(), |words| {
        avoid(exported(words), "Value", |name| {
            name == rest || METHODS.contains(&name)
        })
    })
}

fn avoid(mut name: String, suffix: &str, taken: impl Fn(&str) -> bool) -> String {
    while taken(&name) {
        name.push_str(suffix);
    }
    name
}

fn exported(words: &[String]) -> String {
    let mut name = mixed_caps(words);
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        name.insert(0, 'N');
    }
    name
}

/// `ToolCallIDs`.
fn mixed_caps(words: &[String]) -> String {
    let known = |word: &str| INITIALISMS.binary_search(&word).is_ok();
    let spell = |word: &String| match word.strip_suffix('s') {
        _ if known(word) => word.to_ascii_uppercase(),
        Some(singular) if known(singular) => singular.to_ascii_uppercase() + "s",
        _ => capitalize(word),
    };
    words.iter().map(spell).collect()
}

pub fn is_package_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !name.ends_with("_test")
        && !NOT_A_PACKAGE.split(' ').any(|word| word == name)
}

pub fn is_module_path(path: &str) -> bool {
    let legal = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    let element = |element: &str| {
        !element.is_empty()
            && !element.starts_with('.')
            && !element.ends_with('.')
            && element.bytes().all(legal)
    };
    !path.starts_with('-') && path.split('/').all(element)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::naming::words;

    #[test]
    fn initialisms_keep_their_case() {
        assert!(INITIALISMS.is_sorted());
        for (text, expected) in [
            ("toolCallId", "ToolCallID"),
            ("preMcpToolCall", "PreMCPToolCall"),
            ("task_ids", "TaskIDs"),
            ("https", "HTTPS"),
            ("identity", "Identity"),
            ("2fa", "N2fa"),
        ] {
            assert_eq!(exported(&words(text)), expected);
        }
    }

    #[test]
    fn fields_step_aside_from_methods() {
        let names = ["marshalJson", "extraFields", "extra"];
        assert_eq!(
            fields(names.into_iter(), EXTRA),
            ["MarshalJSONValue", "ExtraFieldsValue", "Extra"]
        );
    }

    #[test]
    fn settings_are_checked() {
        assert!(is_module_path("example.com/acme/hooks-go/v2"));
        for path in ["", "a//b", "../a", "a b", "a\"", "-a"] {
            assert!(!is_module_path(path), "{path}");
        }
        assert!(is_package_name("hooks"));
        for name in ["", "type", "main", "my-hooks", "2go", "hooks_test"] {
            assert!(!is_package_name(name), "{name}");
        }
    }
}
