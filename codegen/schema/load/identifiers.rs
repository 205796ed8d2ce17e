//! The `$id`s and anchors of the files that have been read, and the URIs that they stand for.

use std::path::Path;

use fluent_uri::{Uri, UriRef};
use foldhash::HashMap;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::address;
use crate::text::json::Json;

/// What people write in a reference although no URI may hold it.
const NOT_IN_URIS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// A resource is a file's root or a schema with an `$id`. Schemas are keyed by their [`address`].
#[derive(Default)]
pub struct Identifiers<'a> {
    uris: HashMap<usize, Uri<String>>,
    /// The schemas that have an `$id`, by the URI that it resolves to and by its own text.
    by_id: HashMap<String, Vec<&'a Json>>,
    /// Anchors by the resource that holds them.
    anchors: HashMap<(usize, &'a str), &'a Json>,
    /// The resource around each reference that lies in one other than its file's root.
    bases: HashMap<usize, &'a Json>,
    /// The `$defs` or the like in which each schema with a `discriminator` stands.
    containers: HashMap<usize, &'a Json>,
    /// The references that may lead to another file.
    pub outward: Vec<&'a Json>,
}

/// What holds at one place in a file.
#[derive(Clone, Copy)]
struct Scope<'a> {
    root: &'a Json,
    resource: &'a Json,
    /// Whether `id` is what later drafts call `$id`.
    is_draft_04: bool,
    /// Whether a `$ref` passes over the `$id` beside it, as it does up to draft-07.
    skips_own_id: bool,
}

impl<'a> Identifiers<'a> {
    pub fn add_file(&mut self, path: &Path, root: &'a Json) {
        let path = std::path::absolute(path).unwrap_or_default();
        let path = path.to_string_lossy().replace('\\', "/");
        let path = path
            .replace('%', "%25")
            .replace('#', "%23")
            .replace('?', "%3F");
        let uri = Uri::parse(format!("file:///{}", encoded(path.trim_start_matches('/'))));
        self.uris
            .extend(uri.map(|uri| (address(root), uri.normalize())));
        let scope = Scope {
            root,
            resource: root,
            is_draft_04: false,
            skips_own_id: false,
        };
        self.index(root, root, scope);
    }

    fn index(&mut self, schema: &'a Json, container: &'a Json, mut scope: Scope<'a>) {
        let text = |key| schema.get(key).and_then(Json::as_str);
        if let Some(dialect) = text("$schema") {
            scope.is_draft_04 = dialect.contains("draft-04");
            scope.skips_own_id = dialect.contains("draft-0");
        }
        let outer = scope;
        // Outside draft-04 an `id` can still be referred to, but it starts no resource.
        let id = text("$id").or(text("id"));
        if let Some(id) = id.filter(|id| !id.starts_with('#')) {
            let id = id.trim_end_matches('#');
            let uri = self.resolve(scope.resource, id);
            let resolved = uri.as_ref().map(Uri::as_str).filter(|uri| *uri != id);
            for key in resolved.into_iter().chain([id]) {
                self.by_id.entry(key.to_owned()).or_default().push(schema);
            }
            if text("$id").is_some() || scope.is_draft_04 {
                self.uris.extend(uri.map(|uri| (address(schema), uri)));
                scope.resource = schema;
            }
        }
        let old_anchor = id.and_then(|id| id.strip_prefix('#'));
        for anchor in [text("$anchor"), text("$dynamicAnchor"), old_anchor]
            .into_iter()
            .flatten()
        {
            self.anchors
                .insert((address(scope.resource), anchor), schema);
        }
        for item in schema.items() {
            self.index(item, schema, scope);
        }
        for member in schema.members() {
            let value = &member.value;
            match member.key.as_str() {
                // Tools that embed a whole file mean its pointers to stay within it.
                "$ref"
                    if scope.skips_own_id
                        && text("$ref").is_some_and(|it| !it.starts_with('#')) =>
                {
                    self.add_reference(value, outer);
                }
                "$ref" => self.add_reference(value, scope),
                "const" | "enum" | "default" | "examples" | "onError" => {}
                "discriminator" if value.get("propertyName").is_some() => {
                    self.containers.insert(address(schema), container);
                    for entry in value.get("mapping").map_or(&[][..], Json::members) {
                        self.add_reference(&entry.value, scope);
                    }
                }
                "properties" | "patternProperties" | "dependentSchemas" | "$defs"
                | "definitions" | "schemas" | "x-hooks" => {
                    for named in value.members() {
                        self.index(&named.value, value, scope);
                    }
                }
                _ => self.index(value, schema, scope),
            }
        }
    }

    fn add_reference(&mut self, reference: &'a Json, scope: Scope<'a>) {
        if !std::ptr::eq(scope.resource, scope.root) {
            self.bases.insert(address(reference), scope.resource);
        }
        if reference
            .as_str()
            .is_some_and(|text| !text.starts_with('#'))
        {
            self.outward.push(reference);
        }
    }

    /// The embedded resource that a reference lies in.
    pub fn base_of(&self, reference: &Json) -> Option<&'a Json> {
        self.bases.get(&address(reference)).copied()
    }

    pub fn anchor(&self, resource: &Json, name: &str) -> Option<&'a Json> {
        self.anchors.get(&(address(resource), name)).copied()
    }

    pub fn container_of(&self, schema: &Json) -> Option<&'a Json> {
        self.containers.get(&address(schema)).copied()
    }

    /// The URI that `text`, a reference without its fragment, stands for in `resource`.
    pub fn resolve(&self, resource: &Json, text: &str) -> Option<Uri<String>> {
        let base = self.uris.get(&address(resource))?.strip_fragment();
        let resolved = UriRef::parse(encoded(text)).ok()?.resolve_against(&base);
        Some(resolved.ok()?.normalize())
    }

    /// The schemas whose `$id` is `id`, or resolves to it.
    pub fn with_id(&self, id: &str) -> &[&'a Json] {
        self.by_id.get(id).map_or(&[], Vec::as_slice)
    }

    /// The way from the folder of the file `root` to `target`, if files lie as their URIs do.
    pub fn way_to(&self, root: &Json, target: &Uri<String>) -> Option<String> {
        let own = self.uris.get(&address(root))?;
        let site = |uri: &Uri<String>| Some(format!("{}:{}", uri.scheme(), uri.authority()?));
        if site(own)? != site(target)? {
            return None;
        }
        let from = own.path().as_str().rsplit_once('/').unwrap_or_default().0;
        let (from, to) = (from.split('/'), target.path().as_str().split('/'));
        let shared = from
            .clone()
            .zip(to.clone())
            .take_while(|(a, b)| a == b)
            .count();
        let way = from.skip(shared).map(|_| "..").chain(to.skip(shared));
        let way = Vec::from_iter(way).join("/");
        Some(percent_decode_str(&way).decode_utf8_lossy().into_owned())
    }
}

fn encoded(text: &str) -> String {
    utf8_percent_encode(text, NOT_IN_URIS).to_string()
}
