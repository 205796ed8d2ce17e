//! The files of a schema, and what a `$ref` points to.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use typed_arena::Arena;

use crate::text::diagnostic::{Diagnostic, MAX_SHOWN, closest};
use crate::text::json::Json;
use crate::text::paths::normalize;
use crate::text::source::Sources;
use crate::text::yaml;

/// Gives the text of a schema file.
pub type Read<'a> = &'a dyn Fn(&Path) -> io::Result<String>;

/// A schema that a `$ref` points to.
#[derive(Clone)]
pub struct Definition<'a> {
    pub node: &'a Json,
    /// Its key, its anchor or its file's name.
    pub name: String,
}

pub struct Documents<'a> {
    arena: &'a Arena<Json>,
    read: Read<'a>,
    pub sources: Sources,
    /// The root of each file that was read; none where it is not JSON.
    roots: HashMap<PathBuf, Option<&'a Json>>,
    identifiers: HashMap<u32, Identifiers<'a>>,
}

/// The `$id`s and anchors of one file.
#[derive(Default)]
struct Identifiers<'a> {
    by_id: HashMap<&'a str, Vec<&'a Json>>,
    /// Anchors by the start of the resource that holds them.
    anchors: HashMap<(u32, &'a str), &'a Json>,
    /// The resource around each `$ref`, by the start of the reference's text.
    bases: HashMap<u32, &'a Json>,
}

impl<'a> Documents<'a> {
    pub fn new(arena: &'a Arena<Json>, read: Read<'a>) -> Self {
        Self {
            arena,
            read,
            sources: Sources::default(),
            roots: HashMap::new(),
            identifiers: HashMap::new(),
        }
    }

    /// The root of a file, which is read once. There is none after a syntax error.
    pub fn open(
        &mut self,
        path: &Path,
        errors: &mut Vec<Diagnostic>,
    ) -> io::Result<Option<&'a Json>> {
        let key = normalize(path);
        if let Some(root) = self.roots.get(&key) {
            return Ok(*root);
        }
        let file = self.sources.add(path, (self.read)(path)?);
        let root =
            yaml::parse_or_json(&self.sources, file, errors).map(|root| &*self.arena.alloc(root));
        if let Some(root) = root {
            self.identifiers.entry(file).or_default().index(root, root);
        }
        self.roots.insert(key, root);
        Ok(root)
    }

    /// What the value of a `$ref` points to. A failure is added to `errors`.
    pub fn resolve(
        &mut self,
        reference: &'a Json,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<Definition<'a>> {
        let text = reference.as_str()?;
        let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let found = self
            .resource(reference, address, errors)
            .and_then(|resource| match resource {
                Some(resource) => self
                    .locate(resource, &fragment, errors.len() < MAX_SHOWN)
                    .map(Some),
                None => Ok(None),
            });
        found.unwrap_or_else(|(why, help)| {
            errors.push(Diagnostic::new(
                reference.span,
                format!("cannot resolve `{text}`: {why}"),
                help,
            ));
            None
        })
    }

    /// The file or embedded resource that the part of a reference before `#` names.
    fn resource(
        &mut self,
        reference: &'a Json,
        address: &str,
        errors: &mut Vec<Diagnostic>,
    ) -> Result<Option<&'a Json>, (String, String)> {
        let here = &self.sources.get(reference.span.file).path;
        let identifiers = &self.identifiers[&reference.span.file];
        let base = identifiers.bases.get(&reference.span.start).copied();
        let base = base.or(self.roots[&normalize(here)]);
        if address.is_empty() {
            return Ok(base);
        }
        if let Some([resource]) = identifiers.by_id.get(address).map(Vec::as_slice) {
            return Ok(Some(resource));
        }
        // An address beside the file's own `$id` is the file of that name beside this one.
        let id = base
            .and_then(|base| base.get("$id")?.as_str())
            .unwrap_or_default();
        let folder = id.rfind('/').map_or("", |slash| &id[..=slash]);
        let address = address
            .strip_prefix(folder)
            .filter(|_| folder.contains("://"))
            .unwrap_or(address);
        if address.starts_with("//")
            || address
                .split('/')
                .next()
                .is_some_and(|first| first.contains(':'))
        {
            let help = "save that schema beside this file and refer to it by a relative path";
            return Err(("hookgen never fetches a schema".to_owned(), help.to_owned()));
        }
        let relative = percent_decode_str(address).decode_utf8_lossy();
        let path = normalize(&here.with_file_name("").join(&*relative));
        self.open(&path, errors).map_err(|cause| {
            let help = "the path is relative to the file that holds the `$ref`";
            (
                format!("cannot read {}: {cause}", path.display()),
                help.to_owned(),
            )
        })
    }

    fn locate(
        &self,
        resource: &'a Json,
        fragment: &str,
        suggests: bool,
    ) -> Result<Definition<'a>, (String, String)> {
        if fragment.is_empty() {
            let path = &self.sources.get(resource.span.file).path;
            let is_file =
                self.roots[&normalize(path)].is_some_and(|root| std::ptr::eq(root, resource));
            let id = resource
                .get("$id")
                .and_then(Json::as_str)
                .filter(|_| !is_file);
            return Ok(Definition {
                node: resource,
                name: stem(id.map_or(path.as_path(), Path::new)),
            });
        }
        let Some(pointer) = fragment.strip_prefix('/') else {
            let anchor = self.identifiers[&resource.span.file]
                .anchors
                .get(&(resource.span.start, fragment));
            return anchor
                .map(|node| Definition {
                    node,
                    name: fragment.to_owned(),
                })
                .ok_or_else(|| {
                    (
                        "there is no such `$anchor`".to_owned(),
                        "a pointer starts with a slash: `#/$defs/Name`".to_owned(),
                    )
                });
        };
        let mut found = Definition {
            node: resource,
            name: String::new(),
        };
        for token in pointer.split('/') {
            let key = token.replace("~1", "/").replace("~0", "~");
            let parent = found.node;
            let item = || parent.items().get(key.parse::<usize>().ok()?);
            found.node = parent.get(&key).or_else(item).ok_or_else(|| {
                // Only for the errors that are shown, or many bad references take quadratic time.
                let keys = parent
                    .members()
                    .iter()
                    .take_while(|_| suggests)
                    .map(|member| member.key.as_str());
                let help = closest(&key, keys)
                    .map_or("define it, or correct the pointer".to_owned(), |near| {
                        format!("did you mean `{near}`?")
                    });
                (format!("there is no `{key}`"), help)
            })?;
            let is_part = parent.is_array() || matches!(key.as_str(), "items" | "input" | "output");
            found.name = if is_part && parent.span != resource.span {
                format!("{} {key}", found.name)
            } else {
                key
            };
        }
        Ok(found)
    }
}

impl<'a> Identifiers<'a> {
    fn index(&mut self, schema: &'a Json, mut resource: &'a Json) {
        let text = |key| schema.get(key).and_then(Json::as_str);
        if let Some(id) = text("$id").filter(|id| !id.starts_with('#')) {
            resource = schema;
            self.by_id
                .entry(id.trim_end_matches('#'))
                .or_default()
                .push(schema);
        }
        let draft_07_anchor = text("$id").and_then(|id| id.strip_prefix('#'));
        for anchor in [text("$anchor"), text("$dynamicAnchor"), draft_07_anchor]
            .into_iter()
            .flatten()
        {
            self.anchors.insert((resource.span.start, anchor), schema);
        }
        for item in schema.items() {
            self.index(item, resource);
        }
        for member in schema.members() {
            match member.key.as_str() {
                "$ref" => drop(self.bases.insert(member.value.span.start, resource)),
                "const" | "enum" | "default" | "examples" | "onError" => {}
                "properties" | "$defs" | "definitions" | "x-hooks" => {
                    member
                        .value
                        .members()
                        .iter()
                        .for_each(|named| self.index(&named.value, resource));
                }
                _ => self.index(&member.value, resource),
            }
        }
    }
}

/// A file's name without `.json` or `.schema.json`.
pub fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".json")
        .trim_end_matches(".schema")
        .to_owned()
}
