//! The identifiers of a package, and how its source spells each type.

use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::languages::Target;
use crate::schema::model::{Field, Kind, Model, Ty, TypeId};
use crate::text::naming::{allocate, pascal, shouty, snake};

const KEYWORDS: &[&str] = &[
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue",
    "def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import",
    "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while",
    "with", "yield",
];

/// A class may not hide one of these: mypy takes an earlier use of the name for the built-in.
const BUILTINS: &str = "\
    ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup \
    BlockingIOError BrokenPipeError BufferError BytesWarning ChildProcessError \
    ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError \
    DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception \
    ExceptionGroup FileExistsError FileNotFoundError FloatingPointError FutureWarning \
    GeneratorExit IOError ImportError ImportWarning IndentationError IndexError InterruptedError \
    IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError \
    NameError NotADirectoryError NotImplemented NotImplementedError OSError OverflowError \
    PendingDeprecationWarning PermissionError ProcessLookupError PythonFinalizationError \
    RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration \
    StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError \
    TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError \
    UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning WindowsError \
    ZeroDivisionError";

/// What every payload class has. A dataclass would take `type.mro` for a field's default.
const MEMBERS: &[&str] = &["extra_properties", "from_dict", "to_dict", "mro"];

/// Which packages have a module.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Needs {
    Types,
    Dispatch,
    Rpc,
}

/// What a package exports beside the schema's types, by module.
pub const EXPORTS: &[(&str, &[&str], Needs)] = &[
    ("._dispatch", &["HookReply", "ReplyError"], Needs::Rpc),
    ("._hooks", &["Hooks"], Needs::Dispatch),
    ("._registry", &["HookError"], Needs::Dispatch),
    ("._state", &["HookContext"], Needs::Rpc),
    ("._untyped", &["overlay", "read_as"], Needs::Types),
    (
        "._values",
        &[
            "UNSET",
            "JsonObject",
            "JsonValue",
            "NonNullJsonValue",
            "PayloadError",
            "UnknownVariant",
            "Unset",
        ],
        Needs::Types,
    ),
];

pub fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(&name)
}

pub struct Names<'a> {
    pub model: &'a Model,
    /// One for each of [`Model::types`].
    pub types: Vec<String>,
    /// One for each of [`Model::hooks`].
    pub hooks: Vec<String>,
    /// For each union, what follows `decode_` and `encode_`.
    stems: Vec<String>,
}

impl<'a> Names<'a> {
    pub fn new(model: &'a Model, target: &Target) -> Self {
        let exports = EXPORTS.iter().flat_map(|(_, names, _)| *names);
        let mut reserved: HashSet<&str> = exports.chain(KEYWORDS).copied().collect();
        reserved.extend(BUILTINS.split(' '));
        let types = allocate(&target.type_names(model), |words| {
            let name = pascal(words);
            if reserved.contains(&*name) {
                name + "Type"
            } else {
                name
            }
        });
        let is_union = |index: &usize| matches!(model.types[*index].kind, Kind::Union(_));
        let unions: Vec<usize> = (0..types.len()).filter(is_union).collect();
        let union_names: Vec<&String> = unions.iter().map(|index| &types[*index]).collect();
        let mut stems = vec![String::new(); types.len()];
        for (index, stem) in unions.iter().zip(allocate(&union_names, snake)) {
            stems[*index] = stem;
        }
        let wires: Vec<&String> = model.hooks.iter().map(|hook| &hook.wire).collect();
        let hooks = allocate(&wires, |words| format!("on_{}", words.join("_")));
        Self {
            model,
            types,
            hooks,
            stems,
        }
    }

    /// The function that makes a value of an object or union type from parsed JSON.
    pub fn decoder(&self, id: TypeId) -> String {
        match self.model.def(id).kind {
            Kind::Union(_) => format!("decode_{}", self.stems[id.0]),
            _ => format!("{}.from_dict", self.types[id.0]),
        }
    }

    /// The reverse of [`Names::decoder`].
    pub fn encoder(&self, id: TypeId) -> String {
        match self.model.def(id).kind {
            Kind::Union(_) => format!("encode_{}", self.stems[id.0]),
            _ => format!("{}.to_dict", self.types[id.0]),
        }
    }
}

/// The attributes of a payload class, or the constants of an enum.
pub fn members(kind: &Kind) -> Vec<String> {
    match kind {
        Kind::Object(object) => {
            let names: Vec<&String> = object.fields.iter().map(|field| &field.name).collect();
            allocate(&names, |words| {
                let name = snake(words);
                if is_keyword(&name) || MEMBERS.contains(&&*name) {
                    name + "_"
                } else {
                    name
                }
            })
        }
        Kind::Enum(values) => {
            let wires: Vec<&String> = values.iter().map(|value| &value.wire).collect();
            allocate(&wires, shouty)
        }
        Kind::Union(_) => Vec::new(),
    }
}

/// Spells types and library names in the module of payloads, and notes what it must import.
pub struct Scope<'a> {
    pub names: &'a Names<'a>,
    /// The attributes of the class being written. They hide library names from its annotations.
    pub attributes: Vec<String>,
    types: HashSet<&'a str>,
    /// By module, each name used; `None` for the module itself.
    pub imports: BTreeSet<(&'static str, Option<&'static str>)>,
}

impl<'a> Scope<'a> {
    pub fn new(names: &'a Names<'a>) -> Self {
        Self {
            names,
            attributes: Vec::new(),
            types: names.types.iter().map(String::as_str).collect(),
            imports: BTreeSet::new(),
        }
    }

    /// A name from `module`, qualified where one of the schema's names hides it. Those never
    /// start with an underscore.
    pub fn library(&mut self, module: &'static str, name: &'static str) -> String {
        if self.types.contains(name) || self.attributes.iter().any(|it| it == name) {
            self.imports.insert((module, None));
            return format!("_{}.{name}", module.trim_start_matches(['.', '_']));
        }
        if module != "builtins" {
            self.imports.insert((module, Some(name)));
        }
        name.to_owned()
    }

    pub fn builtin(&mut self, name: &'static str) -> String {
        self.library("builtins", name)
    }

    /// A name from the package's `_values` module.
    pub fn value(&mut self, name: &'static str) -> String {
        self.library("._values", name)
    }

    pub fn annotation(&mut self, ty: &Ty) -> String {
        match ty {
            Ty::Any => self.value("JsonValue"),
            Ty::AnyButNull => self.value("NonNullJsonValue"),
            Ty::Null => "None".to_owned(),
            Ty::Bool => self.builtin("bool"),
            Ty::Integer => self.builtin("int"),
            Ty::Number => self.builtin("float"),
            Ty::String => self.builtin("str"),
            Ty::Instant => self.library("datetime", "datetime"),
            Ty::List(item) => format!("{}[{}]", self.builtin("list"), self.annotation(item)),
            Ty::Map(item) => self.map(item),
            Ty::Nullable(inner) => self.annotation(inner) + " | None",
            Ty::Named(id) => self.names.types[id.0].clone(),
        }
    }

    pub fn map(&mut self, item: &Ty) -> String {
        if *item == Ty::Any {
            return self.value("JsonObject");
        }
        let (dict, key) = (self.builtin("dict"), self.builtin("str"));
        format!("{dict}[{key}, {}]", self.annotation(item))
    }

    /// The annotation of a field, which also admits what stands for its absence.
    pub fn field(&mut self, field: &Field) -> String {
        match &field.ty {
            ty if field.required => self.annotation(ty),
            Ty::Null => self.value("Unset") + " | None",
            Ty::Any => format!("{} | {}", self.value("JsonValue"), self.value("Unset")),
            Ty::Nullable(ty) => format!("{} | {} | None", self.annotation(ty), self.value("Unset")),
            ty => self.annotation(ty) + " | None",
        }
    }
}
