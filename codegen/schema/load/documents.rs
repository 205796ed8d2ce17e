//! The files of a schema, and what a `$ref` points to.

use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use typed_arena::Arena;

use super::identifiers::Identifiers;
use super::{address, literal};
use crate::text::diagnostic::{Diagnostic, MAX_SHOWN, closest};
use crate::text::json::{Data, Json};
use crate::text::paths::normalize;
use crate::text::source::{Sources, Span};
use crate::text::yaml;

/// Gives the text of a schema file.
pub type Read<'a> = &'a dyn Fn(&Path) -> io::Result<String>;

/// A schema that a `$ref` points to.
#[derive(Clone)]
pub struct Definition<'a> {
    pub node: &'a Json,
    /// Its key, its anchor or its file's name.
    pub name: String,
    /// Set where its key is not meant as a name, as in `#/session/send/params`: the keys on the way.
    pub place: Option<String>,
}

pub struct Documents<'a> {
    arena: &'a Arena<Json>,
    read: Read<'a>,
    pub sources: Sources,
    /// The index of each file in `sources` and `files`.
    by_path: HashMap<PathBuf, u32>,
    files: Vec<File<'a>>,
    pub identifiers: Identifiers<'a>,
    /// What the part of a reference before `#` names, by the resource that it stands in.
    resources: HashMap<(usize, &'a str), &'a Json>,
}

struct File<'a> {
    /// None after a syntax error.
    root: Option<&'a Json>,
    /// Its errors, until a reference to it is followed.
    untold: Vec<Diagnostic>,
}

/// Why a reference leads nowhere.
enum Failure {
    /// This file has a syntax error.
    Malformed(u32),
    Missing {
        why: String,
        help: String,
    },
}

fn missing(why: impl Into<String>, help: impl Into<String>) -> Failure {
    Failure::Missing {
        why: why.into(),
        help: help.into(),
    }
}

impl<'a> Documents<'a> {
    pub fn new(arena: &'a Arena<Json>, read: Read<'a>) -> Self {
        Self {
            arena,
            read,
            sources: Sources::default(),
            by_path: HashMap::default(),
            files: Vec::new(),
            identifiers: Identifiers::default(),
            resources: HashMap::default(),
        }
    }

    /// The root of the first file. There is none after a syntax error.
    pub fn open_root(
        &mut self,
        path: &Path,
        errors: &mut Vec<Diagnostic>,
    ) -> io::Result<Option<&'a Json>> {
        let file = self.open(path)? as usize;
        errors.append(&mut self.files[file].untold);
        Ok(self.files[file].root)
    }

    /// Reads a file, unless it has been read.
    fn open(&mut self, path: &Path) -> io::Result<u32> {
        let key = normalize(path);
        if let Some(file) = self.by_path.get(&key) {
            return Ok(*file);
        }
        let file = self.sources.add(path, (self.read)(path)?);
        let mut untold = Vec::new();
        let root = yaml::parse_or_json(&self.sources, file, &mut untold);
        let root = root.map(|root| &*self.arena.alloc(root));
        root.inspect(|root| self.identifiers.add_file(path, root));
        self.files.push(File { root, untold });
        self.by_path.insert(key, file);
        Ok(file)
    }

    /// A new empty schema, to stand for something that no file spells out.
    pub fn placeholder(&self, span: Span) -> &'a Json {
        let data = Data::Object(Vec::new());
        self.arena.alloc(Json { data, span })
    }

    /// What the value of a `$ref` points to. A failure is added to `errors`.
    pub fn resolve(
        &mut self,
        reference: &'a Json,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<Definition<'a>> {
        let text = reference.as_str()?;
        let (found, file) = match self.follow(reference, text, errors.len() < MAX_SHOWN) {
            Ok(found) => {
                let file = found.node.span.file;
                (Some(found), file)
            }
            Err(Failure::Malformed(file)) => (None, file),
            Err(Failure::Missing { why, help }) => {
                let message = format!("cannot resolve `{text}`: {why}");
                errors.push(Diagnostic::new(reference.span, message, help));
                return None;
            }
        };
        errors.append(&mut self.files[file as usize].untold);
        found
    }

    /// Like [`Documents::resolve`], for a reference that no hook may reach, so that a failure is no error.
    pub fn peek(&mut self, reference: &'a Json) -> Option<Definition<'a>> {
        self.follow(reference, reference.as_str()?, false).ok()
    }

    fn follow(
        &mut self,
        reference: &'a Json,
        text: &'a str,
        suggests: bool,
    ) -> Result<Definition<'a>, Failure> {
        let (target, fragment) = text.split_once('#').unwrap_or((text, ""));
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let (root, base) = self.surroundings(reference)?;
        if target.is_empty() {
            // Tools that embed a schema with its `$id` often leave its pointers relative to the file.
            let in_file = |failure| match fragment.is_empty() {
                true => Err(failure),
                false => self.locate(root, &fragment, false).map_err(|_| failure),
            };
            return self.locate(base, &fragment, suggests).or_else(in_file);
        }
        let key = (address(base), target);
        let resource = match self.resources.get(&key) {
            Some(resource) => resource,
            None => self.resource(reference, target)?,
        };
        self.resources.insert(key, resource);
        self.locate(resource, &fragment, suggests)
    }

    /// The root of a reference's file, and the resource that it is relative to.
    fn surroundings(&self, reference: &Json) -> Result<(&'a Json, &'a Json), Failure> {
        let root = self.root_of(reference.span.file)?;
        Ok((root, self.identifiers.base_of(reference).unwrap_or(root)))
    }

    fn root_of(&self, file: u32) -> Result<&'a Json, Failure> {
        self.files[file as usize]
            .root
            .ok_or(Failure::Malformed(file))
    }

    /// The resource that `target` names: one in the same file, else a file, else one in another file.
    fn resource(&mut self, reference: &'a Json, target: &str) -> Result<&'a Json, Failure> {
        let (_, base) = self.surroundings(reference)?;
        let uri = self.identifiers.resolve(base, target);
        let uri = uri.as_ref().map_or(target, |uri| uri.as_str());
        for id in [uri, target] {
            let all = self.identifiers.with_id(id).iter().copied();
            let here = Vec::from_iter(all.filter(|it| it.span.file == reference.span.file));
            if !here.is_empty() {
                return one_of_copies(&here, base);
            }
        }
        let failure = match self.open_target(reference, target) {
            Ok(file) => return self.root_of(file),
            Err(failure) => failure,
        };
        // Which files have been read so far must not decide whether an `$id` is found.
        while let Some(other) = self.identifiers.outward.pop() {
            let text = other.as_str().unwrap_or_default();
            let _ = self.open_target(other, text.split('#').next().unwrap_or_default());
        }
        match self.identifiers.with_id(uri) {
            [] => Err(failure),
            copies => one_of_copies(copies, base),
        }
    }

    /// Reads the file that `target` names, by its URI or as a path from the reference's own file.
    fn open_target(&mut self, reference: &Json, target: &str) -> Result<u32, Failure> {
        let (root, base) = self.surroundings(reference)?;
        let first_part = target.split('/').next().unwrap_or_default();
        let is_path = !target.starts_with("//") && !first_part.contains(':');
        let as_path = is_path.then(|| percent_decode_str(target).decode_utf8_lossy().into_owned());
        let uri = self.identifiers.resolve(base, target);
        let by_uri = uri.and_then(|uri| self.identifiers.way_to(root, &uri));
        let ways = match std::ptr::eq(root, base) {
            true => [as_path, by_uri],
            false => [by_uri, as_path],
        };
        let folder = self
            .sources
            .get(reference.span.file)
            .path
            .with_file_name("");
        let help = match is_path {
            true => "the path is relative to the file that holds the `$ref`",
            false => "hookgen never fetches a schema, so save it there",
        };
        let mut failure = None;
        for path in ways
            .into_iter()
            .flatten()
            .map(|way| normalize(&folder.join(way)))
        {
            match self.open(&path) {
                Ok(file) => return Ok(file),
                Err(cause) => failure.get_or_insert(missing(
                    format!("cannot read {}: {cause}", path.display()),
                    help,
                )),
            };
        }
        let help = "save that schema beside this file and refer to it by a relative path";
        Err(failure.unwrap_or_else(|| missing("hookgen never fetches a schema", help)))
    }

    fn locate(
        &self,
        resource: &'a Json,
        fragment: &str,
        suggests: bool,
    ) -> Result<Definition<'a>, Failure> {
        let named = |node, name| Definition {
            node,
            name,
            place: None,
        };
        if fragment.is_empty() {
            let path = &self.sources.get(resource.span.file).path;
            let is_file = std::ptr::eq(self.root_of(resource.span.file)?, resource);
            let id = id_of(resource).filter(|_| !is_file);
            return Ok(named(resource, stem(id.map_or(path.as_path(), Path::new))));
        }
        let Some(pointer) = fragment.strip_prefix('/') else {
            let node = self.identifiers.anchor(resource, fragment).ok_or_else(|| {
                missing(
                    "there is no such `$anchor`",
                    "a pointer starts with a slash: `#/$defs/Name`",
                )
            })?;
            return Ok(named(node, fragment.to_owned()));
        };
        let mut found = named(resource, String::new());
        let mut way: Vec<String> = Vec::new();
        for token in pointer.split('/') {
            let key = token.replace("~1", "/").replace("~0", "~");
            let parent = found.node;
            let item = || parent.items().get(key.parse::<usize>().ok()?);
            found.node = parent.get(&key).or_else(item).ok_or_else(|| {
                // Only for the errors that are shown, or many bad references take quadratic time.
                let members = parent.members().iter().take_while(|_| suggests);
                let help = closest(&key, members.map(|member| member.key.as_str()))
                    .map_or("define it, or correct the pointer".to_owned(), |near| {
                        format!("did you mean `{near}`?")
                    });
                missing(format!("there is no `{key}`"), help)
            })?;
            let is_part = parent.is_array() || matches!(key.as_str(), "items" | "input" | "output");
            found.name = if is_part && !std::ptr::eq(parent, resource) {
                format!("{} {key}", found.name)
            } else {
                key.clone()
            };
            way.push(key);
        }
        found.place = place(&way);
        Ok(found)
    }
}

/// The words that say where a pointer with these keys leads, unless it leads to a definition.
fn place(keys: &[String]) -> Option<String> {
    let holds_definitions = |key: &String| matches!(&**key, "$defs" | "definitions" | "schemas");
    let container = keys[..keys.len() - 1].iter().rposition(holds_definitions);
    let (last, before) = keys[container.map_or(0, |at| at + 1)..].split_last()?;
    let is_syntax =
        |key: &str| matches!(key, "properties" | "x-hooks" | "allOf" | "anyOf" | "oneOf");
    let words = before.iter().filter(|key| !is_syntax(key)).chain([last]);
    (!before.is_empty()).then(|| Vec::from_iter(words.map(String::as_str)).join(" "))
}

/// One of the schemas that share an `$id`. TypeBox embeds a schema again wherever it is used.
fn one_of_copies<'a>(copies: &[&'a Json], base: &'a Json) -> Result<&'a Json, Failure> {
    const WORDS: &[&str] = &["description", "title", "default", "examples", "deprecated"];
    let meaning = |schema: &'a Json| {
        let members = schema
            .members()
            .iter()
            .filter(|it| !WORDS.contains(&&*it.key));
        members.map(|member| (&member.key, literal(&member.value)))
    };
    if copies[1..]
        .iter()
        .all(|copy| meaning(copy).eq(meaning(copies[0])))
    {
        return Ok(copies[0]);
    }
    let around = copies.iter().find(|copy| std::ptr::eq(**copy, base));
    around
        .copied()
        .ok_or_else(|| missing("different schemas have this `$id`", "give each its own"))
}

/// The `$id` of a schema, or the `id` of draft-04.
pub fn id_of(schema: &Json) -> Option<&str> {
    schema.get("$id").or(schema.get("id"))?.as_str()
}

/// A file's name without `.json`, `.yaml` or `.yml`, and without `.schema` before that.
pub fn stem(path: &Path) -> String {
    let name = if yaml::is_yaml(path) {
        path.file_stem()
    } else {
        path.file_name()
    };
    let name = name.unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".json")
        .trim_end_matches(".schema")
        .to_owned()
}
