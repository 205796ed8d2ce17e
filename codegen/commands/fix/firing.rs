//! Tells an SDK that fires its hooks from one that only declares or decodes them.

use std::collections::BTreeSet;

use crate::reader::facts::Extent;
use crate::reader::file::{Author, File};
use crate::reader::read::FileKind;
use crate::reader::read::tree::Node;
use crate::reader::styles::Lead;
use crate::reader::surface::Surface;

/// The first word of a function such as `emitStop`.
const FIRING_VERBS: &[&str] = &[
    "dispatch", "emit", "fire", "notify", "publish", "raise", "trigger",
];

/// What code does with a name.
enum Use {
    /// It makes a value of that type.
    Builds,
    /// It calls the name, or a function of it.
    Calls,
    /// It passes the name on, as an argument or in an object.
    Passes,
}

/// Whether the SDK has handlers that something must call, builds a payload, or hands the names of
/// several hooks to other code, as in `emit("stop")`. One name may be a hook's by chance.
pub fn may_fire(surface: &Surface<'_>) -> bool {
    let mut members = surface.hooks.values().filter_map(|it| it.member.as_ref());
    if members.any(|it| matches!(it.lead, Lead::Handler(_) | Lead::Method(_))) {
        return true;
    }
    let mut named = BTreeSet::new();
    let files = surface.choice.files.iter();
    for file in files.filter(|it| it.author == Author::Person && it.kind == FileKind::Source) {
        for atom in &file.facts().code.atoms {
            let text = file.slice(atom.extent);
            let by_wire = surface
                .names
                .by_wire(text)
                .map(|it| (it, Default::default()));
            let Some((hook, affix)) = by_wire.or_else(|| surface.names.find(text)) else {
                continue;
            };
            let input = surface.hooks.get(&hook).and_then(|it| it.input.known());
            let is_payload = input.is_some_and(|it| it.name == text);
            let is_bare = match atom.is_string {
                true => affix.is_empty(),
                false => {
                    text.starts_with(char::is_uppercase)
                        && affix.has_only_role_words()
                        && affix.direction().is_none()
                }
            };
            let is_trigger =
                matches!(&affix.before[..], [verb] if FIRING_VERBS.contains(&verb.as_str()));
            if !is_payload && !is_bare && !is_trigger {
                continue;
            }
            match use_of(file, atom.extent) {
                Some(Use::Builds | Use::Calls) if is_payload => return true,
                Some(Use::Calls) if is_trigger => _ = named.insert(hook),
                Some(Use::Passes) if is_bare => _ = named.insert(hook),
                _ => {}
            }
            if named.len() > 1 {
                return true;
            }
        }
    }
    false
}

fn use_of(file: &File, name: Extent) -> Option<Use> {
    /// Nodes that only quote or qualify a name.
    const WRAPPERS: &[&str] = &[
        "string",
        "scoped_",
        "qualified_",
        "generic_",
        "selector_",
        "member_",
        "field_access",
    ];
    let is_wrapper = |it: &Node| {
        let is_path = it.kind() == "attribute" && it.field("object").is_some();
        is_path
            || matches!(it.kind(), "argument" | "literal_element")
            || WRAPPERS.iter().any(|kind| it.kind().contains(kind))
    };
    let inner = |it: &Node<'_>| it.extent().contains(name);
    let path = std::iter::successors(Some(file.root()), |it| {
        it.children().into_iter().find(inner)
    });
    let node = path
        .filter(|it| it.extent() != name && !is_wrapper(it))
        .last()?;
    let is_value = node
        .field("value")
        .is_some_and(|it| it.extent().contains(name));
    match node.kind() {
        // An empty one is there to be decoded into.
        "composite_literal" => node.field("body")?.first().map(|_| Use::Builds),
        "struct_expression" | "object_creation_expression" | "new_expression" => Some(Use::Builds),
        "call" | "call_expression" | "method_invocation" | "invocation_expression" => {
            Some(Use::Calls)
        }
        "arguments" | "argument_list" => Some(Use::Passes),
        "pair" | "keyed_element" | "keyword_argument" | "field_initializer" if is_value => {
            Some(Use::Passes)
        }
        _ => None,
    }
}
