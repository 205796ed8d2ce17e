//! The six languages: their emitters, what their compilers tolerate, and their toolchains.
//!
//! Each language's folder uses the same file names for the same jobs:
//!
//! | File | Job |
//! |---|---|
//! | `mod.rs` | the [`Emitter`] |
//! | `names.rs`, `escape.rs` | identifiers; users' text in comments and literals |
//! | `types.rs` | the payload types and their codec |
//! | `hooks.rs` | what depends on the hooks: registration, dispatch, state and the test program |
//! | `package.rs` | which source files a package has |
//! | `manifest.rs` | the files that make a publishable package of the sources |
//! | `compat.rs` | what the compiler tolerates |
//! | `build.rs` | the [`Toolchain`] |

mod combine;
pub mod compat;
pub(crate) mod dotnet;
mod go;
mod java;
mod node;
pub mod program;
pub mod publishing;
mod python;
pub mod reference;
pub(crate) mod rust;
pub mod workspace;

use std::process::Command;

use self::compat::Compat;
use self::workspace::Workspace;
use crate::schema::model::{Kind, Model, TypeDef};
use crate::text::lang::Lang;
use crate::text::naming::{pascal, words};

/// Text by relative path, with `/` between folders.
pub type Files = Vec<(String, String)>;

/// Source files that are the same for every schema, from `templates/LANG/runtime/`, by name.
macro_rules! runtime {
    ($lang:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../templates/", $lang, "/runtime/", $name)))),*]
    };
}
use runtime;

/// Writes one language's package.
pub trait Emitter: Sync {
    /// The package name and the namespace for a project whose name has these words.
    fn default_names(&self, project: &[String]) -> (String, String);

    /// Why the language cannot use `value` for a setting, if it cannot: the rule that it breaks.
    fn refuse(&self, setting: Setting, value: &str) -> Option<&'static str>;

    /// The package, or only its sources. A pure function; every file carries the generated-code marker.
    fn emit(&self, model: &Model, target: &Target) -> Files;

    /// The public names and types that [`Emitter::emit`] produces.
    fn api(&self, model: &Model, target: &Target) -> Api;

    /// The limit of the language's compiler that a type this large passes, if there is one.
    fn limit_passed_by(&self, _kind: &Kind) -> Option<&'static str> {
        None
    }
}

/// Builds and starts programs that use one language's package.
pub trait Toolchain: Sync {
    /// The programs that building and running a project need on `PATH`.
    fn tools(&self) -> &'static [&'static str];

    /// The source, in one file, of the program that runs test cases through the package.
    fn test_program(&self, model: &Model, target: &Target) -> String;

    /// A project that makes a program of the source `main`, and uses the package in `package/`.
    fn project(&self, target: &Target, main: String) -> Files;

    /// Builds the package and the project. The error is the compiler's message.
    fn build(&self, workspace: &Workspace) -> Result<(), String>;

    /// The command that starts the built program.
    fn start(&self, workspace: &Workspace) -> Command;
}

/// A setting whose legal values depend on the language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Package,
    Namespace,
}

/// How one language's package is to be generated.
#[derive(Debug, Clone)]
pub struct Target {
    /// The name under which the package is published.
    pub package: String,
    /// The name under which its code is imported.
    pub namespace: String,
    /// A semantic version.
    pub version: String,
    /// An SPDX expression for the manifest.
    pub license: Option<String>,
    pub about: publishing::About,
    /// The name of a hook's payload type, with `{Hook}` and `{Direction}` to fill in.
    pub type_name: String,
    /// Leave out the manifest and the README, and put the sources straight in the output folder.
    pub sources_only: bool,
    /// Leave out registration, dispatch and sessions: only the payload types and their codec.
    pub types_only: bool,
}

/// The public names of a generated package.
#[derive(Debug, Default)]
pub struct Api {
    /// For each of [`Model::hooks`], what a user writes to register its handler.
    pub hooks: Vec<String>,
    /// One for each of [`Model::types`].
    pub types: Vec<TypeApi>,
}

#[derive(Debug)]
pub struct TypeApi {
    pub name: String,
    /// One for each field, enum value or union variant, in the model's order.
    pub members: Vec<MemberApi>,
}

#[derive(Debug)]
pub struct MemberApi {
    pub name: String,
    /// The type that a reader of the member gets, as the source spells it. Empty for an enum value.
    pub ty: String,
}

/// What hookgen can do for a language, one job to a method.
pub trait LangExt: Copy {
    fn emitter(self) -> &'static dyn Emitter;

    fn compat(self) -> &'static dyn Compat;

    fn toolchain(self) -> &'static dyn Toolchain;

    /// The settings of a project called `project` that overrides nothing.
    fn target(self, project: &str) -> Target {
        let (package, namespace) = self.emitter().default_names(&words(project));
        Target {
            package,
            namespace,
            version: "0.1.0".to_owned(),
            license: None,
            about: publishing::About::default(),
            type_name: "{Hook}{Direction}".to_owned(),
            sources_only: false,
            types_only: false,
        }
    }
}

impl LangExt for Lang {
    fn emitter(self) -> &'static dyn Emitter {
        backend(self)
    }

    fn compat(self) -> &'static dyn Compat {
        backend(self)
    }

    fn toolchain(self) -> &'static dyn Toolchain {
        backend(self)
    }
}

trait Backend: Emitter + Compat + Toolchain {}

impl<T: Emitter + Compat + Toolchain> Backend for T {}

fn backend(lang: Lang) -> &'static dyn Backend {
    match lang {
        Lang::Rust => &rust::Rust,
        Lang::Node => &node::Node,
        Lang::Python => &python::Python,
        Lang::Go => &go::Go,
        Lang::Dotnet => &dotnet::Dotnet,
        Lang::Java => &java::Java,
    }
}

impl Target {
    /// The name of each of [`Model::types`] under the type-name pattern, for the language to
    /// allocate identifiers from.
    pub fn type_names(&self, model: &Model) -> Vec<String> {
        let name = |def: &TypeDef| match &def.payload_of {
            Some((hook, direction)) => self
                .type_name
                .replace("{Hook}", &pascal(&words(hook)))
                .replace("{Direction}", direction.word()),
            None => def.name.clone(),
        };
        model.types.iter().map(name).collect()
    }
}

/// Renders a template as the text of a file, which ends in one line break.
pub fn render(template: &impl askama::Template) -> String {
    let mut text = template
        .render()
        .expect("a template only formats text into a string");
    text.truncate(text.trim_end().len());
    text.push('\n');
    text
}

/// The lines of a doc comment, wrapped at spaces to `width`. A paragraph break is an empty line.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options)
        .into_iter()
        .map(std::borrow::Cow::into_owned)
        .collect()
}
