//! Imports what new code needs, and takes from a new file what it does not.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use foldhash::HashSet;

use super::edits::{Edit, Edits, Insertion, Piece};
use super::order::sorted_slot;
use super::outline::{List, line_end, line_start};
use crate::reader::facts::{Import, Imported};
use crate::reader::file::File;
use crate::text::lang::Lang;

/// A module, and the name to take from it. In Go and C# the name is empty.
pub type Need = (String, String);

#[derive(Default)]
pub struct Needs<'t> {
    by_file: BTreeMap<&'t Path, (&'t File, BTreeSet<Need>)>,
}

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_')
        .filter(|it| !it.is_empty())
}

pub fn is_imported(file: &File, name: &str) -> bool {
    file.imports_of(name).next().is_some()
}

fn need_of(import: &Import) -> Need {
    let name = if let Imported::Named(name) = &import.item {
        name
    } else {
        ""
    };
    (import.module.clone(), name.to_owned())
}

/// What `target` must import for `text`, which comes from `source`. None if that cannot be written.
pub fn carried(text: &str, source: &File, target: &File) -> Option<Vec<Need>> {
    if source.is(target) {
        return Some(Vec::new());
    }
    let (lang, used) = (target.lang, HashSet::<&str>::from_iter(identifiers(text)));
    let is_known =
        |name: &str| is_imported(target, name) || target.types_named(name).next().is_some();
    let shares_scope =
        matches!(lang, Lang::Go | Lang::Java | Lang::Dotnet) && source.folder() == target.folder();
    if !shares_scope
        && used
            .iter()
            .any(|it| source.types_named(it).next().is_some() && !is_known(it))
    {
        return None;
    }
    // What a C# file names already is in its scope.
    let is_in_scope = |name: &str| {
        let lines = target.text.lines().filter(|it| it.contains(name));
        let code = lines.map(|it| it.split("//").next().unwrap_or_default());
        code.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it)))
            .any(|it| it.split('.').next() == Some(name))
    };
    let code = text.lines().filter(|it| !it.trim_start().starts_with("//"));
    let is_json =
        |name: &str| name.contains("Json") || matches!(name, "JObject" | "JToken" | "JArray");
    let is_collection = |name: &str| {
        ["List", "Dictionary", "Set", "Collection", "Enumerable"]
            .iter()
            .any(|it| name.ends_with(it))
    };
    let lacks = |is_kind: &dyn Fn(&str) -> bool| {
        (code.clone().flat_map(identifiers)).any(|it| is_kind(it) && !is_in_scope(it))
    };
    let imports = source.facts().imports.iter();
    let wanted = imports.filter(|it| match lang {
        Lang::Dotnet if it.module.starts_with("System.Collections") => lacks(&is_collection),
        Lang::Dotnet => it.module.contains("Json") && lacks(&is_json),
        _ => used.contains(it.alias.as_str()) && !is_known(&it.alias),
    });
    let is_portable = |it: &Import| match (&it.item, lang) {
        (_, Lang::Go | Lang::Dotnet) => true,
        (Imported::Named(name), _) => {
            *name == it.alias
                && lang != Lang::Node
                && !it.module.starts_with(['.'])
                && !it.module.starts_with("super")
                && !it.module.starts_with("self")
        }
        _ => false,
    };
    wanted
        .map(|it| is_portable(it).then(|| need_of(it)))
        .collect()
}

impl<'t> Needs<'t> {
    pub fn add(&mut self, file: &'t File, needs: impl IntoIterator<Item = Need>) {
        let is_met = |(module, name): &Need| {
            file.facts().imports.iter().any(|it| match it.item {
                Imported::Everything => it.module == *module,
                _ if name.is_empty() => it.module == *module,
                _ => it.alias == *name,
            })
        };
        for need in needs.into_iter().filter(|it| !is_met(it)) {
            self.by_file
                .entry(&file.relative)
                .or_insert_with(|| (file, BTreeSet::new()))
                .1
                .insert(need);
        }
    }

    pub fn write(self, edits: &mut Edits<'t>) {
        for (file, needs) in self.by_file.into_values() {
            let top = Rc::new(List::of(file, file.root()));
            for need in needs {
                write(&top, &need, edits);
            }
        }
    }
}

fn write<'t>(top: &Rc<List<'t>>, (module, name): &Need, edits: &mut Edits<'t>) {
    let file = top.file;
    let is_import = |kind: &str| {
        kind.contains("import") || kind == "use_declaration" || kind == "using_directive"
    };
    let lines =
        Vec::from_iter((0..top.items.len()).filter(|it| is_import(top.items[*it].node().kind())));
    let statement = |index: &usize| top.items[*index].node();
    let shared = match file.lang {
        Lang::Python => lines
            .iter()
            .map(statement)
            .find(|it| it.field_text("module_name") == module)
            .map(|it| (it, name.clone())),
        Lang::Go => lines
            .iter()
            .find_map(|it| statement(it).child("import_spec_list"))
            .map(|it| (it, format!("\"{module}\""))),
        _ => None,
    };
    if let Some((node, text)) = shared {
        let list = Rc::new(List::of(file, node));
        let first = usize::from(file.lang == Lang::Python);
        // As isort has them, constants such as `TYPE_CHECKING` come first.
        let order = |name: &str| (name.contains(char::is_lowercase), name.to_owned());
        let later =
            (first..list.items.len()).find(|it| order(list.text(&list.items[*it])) > order(&text));
        let slot = later.map_or(
            list.items
                .len()
                .checked_sub(1)
                .map_or(Insertion::Only, Insertion::After),
            Insertion::Before,
        );
        return edits.add(&list, slot, Piece { text, breaks: 1 });
    }
    let text = match file.lang {
        Lang::Rust => format!("use {module}::{name};"),
        Lang::Python => format!("from {module} import {name}"),
        Lang::Go => format!("import \"{module}\""),
        Lang::Dotnet => format!("using {module};"),
        Lang::Java => format!("import {module}.{name};"),
        Lang::Node => format!("import type {{ {name} }} from \"{module}\";"),
    };
    let is_heading = |index: &usize| {
        let node = statement(index);
        node.kind().starts_with("package")
            || node.kind() == "inner_attribute_item"
            || node.text().starts_with(['"', '\''])
    };
    let (slot, breaks) = match (
        lines.last(),
        (0..top.items.len()).take_while(is_heading).last(),
    ) {
        (Some(last), _) => (
            sorted_slot(top, &top.items[*last], &text)
                .or_else(|| among_few(top, &lines, &text))
                .unwrap_or(Insertion::After(*last)),
            1,
        ),
        (None, Some(heading)) => (Insertion::After(heading), 2),
        (None, None) => (Insertion::Before(0), 2),
    };
    edits.add(top, slot, Piece { text, breaks });
}

/// Before the first later import, where there are too few to show an order.
fn among_few(top: &List<'_>, lines: &[usize], text: &str) -> Option<Insertion> {
    let is_later =
        |it: &&usize| top.text(&top.items[**it]).trim_end_matches(';') > text.trim_end_matches(';');
    let later = lines
        .iter()
        .find(is_later)
        .filter(|_| lines.len() < 3 && top.file.lang != Lang::Python)?;
    Some(Insertion::Before(*later))
}

/// Removes each import that has a line to itself, and whose name the file does not use.
pub fn unused(file: &File) -> Vec<Edit> {
    let (text, facts) = (&file.text, file.facts());
    let last = facts
        .imports
        .iter()
        .map(|it| it.extent.end as usize)
        .max()
        .unwrap_or(0);
    let used: HashSet<&str> = identifiers(&text[last..]).collect();
    let line = |it: &Import| {
        line_start(text, it.extent.start as usize)..line_end(text, it.extent.start as usize)
    };
    let is_unused = |it: &&Import| {
        let is_alone = facts
            .imports
            .iter()
            .filter(|other| line(other) == line(it))
            .count()
            == 1
            && line(it).end >= it.extent.end as usize;
        is_alone
            && !it.alias.is_empty()
            && !used.contains(it.alias.as_str())
            && it.module != "__future__"
            && file.lang != Lang::Rust
    };
    let with_break = |line: Range<usize>| {
        line.start
            ..text[line.end..]
                .find('\n')
                .map_or(line.end, |it| line.end + it + 1)
    };
    let lines = Vec::from_iter(
        facts
            .imports
            .iter()
            .filter(is_unused)
            .map(|it| with_break(line(it))),
    );
    let removal = |run: &[Range<usize>]| {
        let (start, end) = (run[0].start, run[run.len() - 1].end);
        // A whole paragraph of imports takes one of the blank lines around it along.
        let is_paragraph = text[..start].trim_end_matches(['\r', '\n']).len() + 2 <= start
            && !text[..start].ends_with(";\r\n")
            && line_end(text, end) == end;
        (
            start..if is_paragraph {
                with_break(end..end).end
            } else {
                end
            },
            String::new(),
        )
    };
    lines
        .chunk_by(|a, b| a.end == b.start)
        .map(removal)
        .collect()
}

/// Whether a file imports from a module whose name starts so, or imports this name.
pub fn has(file: &File, name: &str) -> bool {
    file.facts()
        .imports
        .iter()
        .any(|it| it.module.starts_with(name) || it.alias == name)
}
