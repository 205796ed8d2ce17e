//! Wire names that code gives to fields: a type's own codec, and the functions that every payload
//! passes through on its way to a handler.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::initializers::{computed_arguments, keyed_entries, messages_to_send};
use super::routines::{Routine, Routines};
use crate::reader::facts::{Atom, Extent, Operand, Wire};
use crate::reader::file::{Author, File, Span};
use crate::reader::names::{HOOK_WORDS, has_word, key};
use crate::reader::read::FileKind;
use crate::reader::resolve::{Decl, Program, Scope, Symbol};
use crate::reader::surface::{Field, Payload, Source};
use crate::schema::model::Direction;
use crate::text::lang::Lang;
use crate::text::naming::words;

const READING_WORDS: &[&str] = &[
    "unmarshal",
    "deserialize",
    "decode",
    "parse",
    "from",
    "read",
];
const WRITING_WORDS: &[&str] = &["marshal", "serialize", "encode", "to", "write"];
const FORMAT_WORDS: &[&str] = &["json", "dict", "map", "wire", "value", "object", "raw"];
/// What the standard libraries call the process's environment, or the function that reads it.
const ENVIRONMENT: &[&str] = &["environ", "getenv", "GetEnvironmentVariable"];

/// How many calls away from the dispatcher a function may be that renames keys.
const MAX_CALLS: usize = 2;
/// A file whose lines are longer than this on average is minified, and its names mean nothing.
const MINIFIED_LINE_BYTES: usize = 500;

/// What some code does with keys.
#[derive(Default)]
pub struct Codec {
    /// The name of the method that makes it a codec.
    name: Option<String>,
    strings: BTreeSet<String>,
    /// From one key or member to another.
    renames: Vec<(String, String)>,
    /// The indexes of the `renames` that stand in a message to send, and so say nothing of an input.
    sent: HashSet<usize>,
    /// Each string, with the [`key`] of each name and string on its line.
    neighbours: Vec<(String, Vec<String>)>,
}

/// The code that all payloads pass through.
#[derive(Default)]
pub struct Normalisers<'a> {
    code: Codec,
    pub spans: Vec<Span<'a>>,
    /// Whether it calls something that changes the case of every key.
    pub converts_case: bool,
    /// Whether it takes the underscore off the end of every key.
    trims_underscores: bool,
    /// Whether it renames keys in a function whose name says that it handles raw payloads.
    decodes: bool,
    /// By the [`key`] of a type's name, the code outside it that is its codec, and the one direction
    /// that this code serves.
    detached: HashMap<String, Vec<(Span<'a>, Option<Direction>)>>,
}

/// The direction in which a function of this name encodes, if it does.
fn direction_of(name: &str) -> Option<Direction> {
    let words = words(name);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let is_plain_verb = matches!(words[0].as_str(), "from" | "to") && !has(FORMAT_WORDS);
    match (has(READING_WORDS), has(WRITING_WORDS)) {
        _ if is_plain_verb => None,
        (true, _) => Some(Direction::Input),
        (_, true) => Some(Direction::Output),
        _ => None,
    }
}

impl Codec {
    /// A type's marshal methods, its constants and computed properties, and the functions that are
    /// named after it, such as `readOpenedInput`.
    pub fn of<'a>(
        program: &'a Program,
        normalisers: &Normalisers<'a>,
        decl: Decl<'a>,
        direction: Direction,
    ) -> Self {
        let mut codec = Self::default();
        let after = |file: &'a File, at: Extent, extent: Extent| {
            file.span(Extent {
                start: at.end.min(extent.end),
                ..extent
            })
        };
        for (scope, method) in program.methods(decl) {
            if !method.is_constructor && direction_of(&method.name) == Some(direction) {
                codec.name = Some(method.name.clone());
                codec.add(program, after(scope.file, method.at, method.extent), scope);
            }
        }
        for constant in decl
            .ty
            .constants
            .iter()
            .filter(|it| decl.file.span(it.extent).text().contains('('))
        {
            codec.add(program, decl.file.span(constant.extent), decl.scope());
        }
        for (span, used_for) in normalisers
            .detached
            .get(&key(decl.name()))
            .into_iter()
            .flatten()
        {
            if used_for.is_none_or(|it| it == direction) && span.file.author == decl.file.author {
                codec.add(program, *span, Scope::of(span.file));
            }
        }
        let unnamed = decl.ty.fields.iter().filter(|it| {
            !matches!(it.read_as, Wire::Named(_)) && !matches!(it.written_as, Wire::Named(_))
        });
        let getters = unnamed
            .map(|it| after(decl.file, it.at, it.extent))
            .filter(|body| program.lang != Lang::Java && body.text().contains("return "));
        let getters = Vec::from_iter(getters);
        if !getters.is_empty() {
            let others = codec.other_sources(decl);
            for body in getters {
                if !body
                    .atoms()
                    .any(|(atom, it)| !atom.is_string && others.contains(it))
                {
                    codec.add(program, body, decl.scope());
                }
            }
        }
        codec
    }

    /// The names through which a getter reads keys that are not the payload's own: the environment,
    /// and each field that holds one property, as in `self.tool_input.get("path")`.
    fn other_sources<'a>(&self, decl: Decl<'a>) -> HashSet<&'a str> {
        let is_serialized = decl.ty.serialization.library.is_some();
        let properties = decl.ty.fields.iter().filter(|it| {
            it.public
                && it.read_as != Wire::Skipped
                && (is_serialized || self.strings.contains(&it.name))
        });
        let names = properties.map(|it| it.name.as_str());
        names.chain(ENVIRONMENT.iter().copied()).collect()
    }

    fn add<'a>(&mut self, program: &'a Program, span: Span<'a>, scope: Scope<'a>) {
        let file = span.file;
        let atoms: Vec<_> = span.atoms().collect();
        for line in atoms.chunk_by(|(a, _), (b, _)| {
            !file.text[a.extent.end as usize..(b.extent.start.max(a.extent.end)) as usize]
                .contains('\n')
        }) {
            for (at, (atom, text)) in line.iter().enumerate() {
                let is_constant = || {
                    text.len() > 1
                        && !text.contains(char::is_lowercase)
                        && scope
                            .within
                            .is_some_and(|ty| ty.constants.iter().any(|it| it.name == *text))
                };
                let string = match atom.is_string {
                    true => Some((*text).to_owned()),
                    false if is_constant() => {
                        program.text_of(&Operand::Name(vec![(*text).to_owned()]), scope)
                    }
                    false => {
                        qualified_name(file, line, at).and_then(|it| program.text_of(&it, scope))
                    }
                };
                const MAX_NEIGHBOURS: usize = 16;
                if let Some(string) = string {
                    self.neighbours.push((
                        string.clone(),
                        line.iter()
                            .take(MAX_NEIGHBOURS)
                            .map(|(_, it)| key(it))
                            .collect(),
                    ));
                    self.strings.insert(string);
                }
            }
        }
        let renames = &file.facts().code.renames;
        let first = renames.partition_point(|it| it.extent.start < span.extent.start);
        let text = |operand: &Operand| match operand {
            Operand::Text(text) => text.clone(),
            Operand::Name(path) => path.last().cloned().unwrap_or_default(),
        };
        let inside = renames[first..]
            .iter()
            .take_while(|it| it.extent.start < span.extent.end);
        let messages = messages_to_send(span);
        for rename in inside {
            if messages.iter().any(|it| it.contains(rename.extent)) {
                self.sent.insert(self.renames.len());
            }
            self.renames.push((text(&rename.from), text(&rename.to)));
        }
    }

    /// The renames that may concern a payload of this direction.
    fn renames_for(&self, direction: Direction) -> impl Iterator<Item = &(String, String)> {
        (self.renames.iter().enumerate())
            .filter(move |(at, _)| direction == Direction::Output || !self.sent.contains(at))
            .map(|(_, it)| it)
    }

    /// For each member or key, the keys on the wire that it is renamed from or to.
    fn renamed(&self, direction: Direction) -> HashMap<&str, Vec<&str>> {
        let mut renamed: HashMap<&str, Vec<&str>> = HashMap::default();
        for (from, to) in self.renames_for(direction) {
            let (wire, member) = if direction == Direction::Input {
                (from, to)
            } else {
                (to, from)
            };
            renamed.entry(member).or_default().push(wire);
        }
        renamed
    }

    /// Gives each field the key that this codec uses for it, and the payload those that are left.
    pub fn apply(self, payload: &mut Payload<'_>, direction: Direction) {
        if self.strings.is_empty() {
            payload.codec = payload.codec.take().or(self.name);
            return;
        }
        let renamed = self.renamed(direction);
        let mut by_key: HashMap<String, &String> =
            self.strings.iter().map(|it| (key(it), it)).collect();
        let mut by_neighbour: HashMap<&str, &String> = HashMap::default();
        for (string, keys) in &self.neighbours {
            for key in keys {
                by_neighbour
                    .entry(key.strip_suffix("property").unwrap_or(key))
                    .or_insert(string);
            }
        }
        let mut unused: BTreeSet<&String> = self.strings.iter().collect();
        for field in &mut payload.fields {
            let own = key(&field.name);
            let by_rename = renamed
                .get(field.name.as_str())
                .into_iter()
                .flatten()
                .find_map(|it| self.strings.get(*it));
            // In `optional("cwd", string, "folder")`, the member's own name is a string too.
            let beside = by_neighbour.get(own.as_str()).copied();
            let by_name = by_key
                .remove(&own)
                .filter(|it| **it != field.name || beside.is_none());
            let is_written_out = matches!(field.source, Source::Declared(_, it) if matches!(it.read_as, Wire::Named(_)));
            if let Some(wire) = by_rename.or(by_name).or(beside.filter(|_| !is_written_out)) {
                unused.remove(wire);
                unused.remove(&field.name);
                give(field, wire);
            }
        }
        payload.other_keys.extend(unused.into_iter().cloned());
        payload.codec = payload.codec.take().or(self.name);
    }
}

/// The name such as `Keys.Room` that ends with the atom at `end`, in C# or Java.
fn qualified_name(file: &File, atoms: &[(&Atom, &str)], end: usize) -> Option<Operand> {
    let is_joined = |at: usize| {
        let ((left, name), (right, _)) = (atoms[at], atoms[at + 1]);
        let between = file
            .text
            .get(left.extent.end as usize..right.extent.start as usize);
        between == Some(".") && name.starts_with(char::is_uppercase)
    };
    if !matches!(file.lang, Lang::Dotnet | Lang::Java) || (end + 1 < atoms.len() && is_joined(end))
    {
        return None;
    }
    let start = (0..end).rev().take_while(|at| is_joined(*at)).last()?;
    let names = atoms[start..=end].iter().map(|(_, it)| (*it).to_owned());
    Some(Operand::Name(names.collect()))
}

fn give(field: &mut Field<'_>, wire: &str) {
    field.wire_names.retain(|it| it != wire);
    field.wire_names.insert(0, wire.to_owned());
    field.is_mapped_by_code = true;
}

impl<'a> Normalisers<'a> {
    /// Gathers the `dispatchers`, what they call, and the functions in use that have `hook` in their name.
    pub fn find(program: &'a Program, files: &[&'a File], dispatchers: Vec<Routine<'a>>) -> Self {
        static HOOK_FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)(?:function|def|const|async) \w*[hH]ook")
                .expect("the pattern is valid")
        });
        let mut normalisers = Self::default();
        for file in files {
            for (name, extent, direction) in detached_in(file) {
                normalisers
                    .detached
                    .entry(name)
                    .or_default()
                    .push((file.span(extent), direction));
            }
        }
        for routine in &dispatchers {
            for (name, extent, direction) in filled_in(routine) {
                let spans = normalisers.detached.entry(name).or_default();
                spans.push((routine.span.file.span(extent), direction));
            }
        }
        let mut level = dispatchers;
        if matches!(program.lang, Lang::Node | Lang::Python) {
            let is_minified =
                |file: &File| file.text.len() > MINIFIED_LINE_BYTES * file.line(u32::MAX);
            let files = program.parse_where(|file| {
                file.author == Author::Person
                    && file.kind != FileKind::Declarations
                    && HOOK_FUNCTION.is_match(&file.text)
                    && !is_minified(file)
            });
            for file in &files {
                let is_used = |it: &Routine| {
                    let uses = |file: &&File| {
                        file.facts()
                            .code
                            .atoms
                            .iter()
                            .filter(|atom| file.slice(atom.extent) == it.name)
                            .count()
                    };
                    files
                        .iter()
                        .filter(|file| file.text.contains(it.name))
                        .map(uses)
                        .sum::<usize>()
                        > 1
                };
                let has_renames = |it: &Routine| {
                    file.facts()
                        .code
                        .renames
                        .iter()
                        .any(|rename| it.span.extent.contains(rename.extent))
                };
                level.extend(
                    Routines::of(file).iter().filter(|it| {
                        has_word(it.name, HOOK_WORDS) && has_renames(it) && is_used(it)
                    }),
                );
            }
        }
        let mut seen = HashSet::default();
        for calls in 0..=MAX_CALLS {
            level.retain(|it| seen.insert(it.span.order()));
            for routine in std::mem::take(&mut level) {
                let known = normalisers.code.renames.len();
                normalisers.spans.push(routine.span);
                normalisers
                    .code
                    .add(program, routine.span, Scope::of(routine.span.file));
                normalisers.decodes |= normalisers.code.renames.len() > known
                    && has_word(
                        routine.name,
                        &["wire", "input", "json", "deserialize", "decode"],
                    );
                let names: HashSet<&str> = routine
                    .span
                    .atoms()
                    .filter(|(atom, _)| !atom.is_string)
                    .map(|(_, it)| it)
                    .collect();
                normalisers.converts_case |= names
                    .iter()
                    .any(|it| has_word(it, &["camel", "camelize", "snake", "decamelize"]));
                normalisers.trims_underscores |= normalisers.code.strings.contains("_")
                    && ["rstrip", "removesuffix"]
                        .iter()
                        .any(|it| names.contains(it));
                if calls < MAX_CALLS && matches!(program.lang, Lang::Node | Lang::Python) {
                    level.extend(called(program, routine.span.file, &names));
                }
            }
        }
        normalisers
    }

    /// Whether the code renames anything to one of these members.
    pub fn renames_to(&self, mut members: impl Iterator<Item = impl AsRef<str>>) -> bool {
        let renamed = self.code.renamed(Direction::Input);
        // Any code passes values on. Elsewhere, only a change of spelling shows that they came from a wire.
        members.any(|it| {
            renamed.get(it.as_ref()).is_some_and(|wires| {
                wires.iter().any(|wire| {
                    (self.decodes || key(wire) == key(it.as_ref()))
                        && !wire.starts_with('_')
                        && !it.as_ref().starts_with('_')
                })
            })
        })
    }

    pub fn apply(&self, payload: &mut Payload<'_>, direction: Direction) {
        if !matches!(payload.at.file.lang, Lang::Node | Lang::Python) {
            return;
        }
        let code = &self.code;
        for field in &mut payload.fields {
            let is_member = |name: &String| *name == field.name || field.wire_names.contains(name);
            let renamed = code
                .renames_for(direction)
                .filter_map(|(from, to)| match direction {
                    Direction::Input => is_member(to).then_some(from),
                    Direction::Output => is_member(from).then_some(to),
                });
            // As in `if key == "async_": out["async"] = value`.
            let alike = code.strings.iter().filter(|it| {
                code.strings.contains(&field.name)
                    && **it != field.name
                    && key(it) == key(&field.name)
            });
            let wires: Vec<&String> = renamed.chain(alike).collect();
            wires.into_iter().for_each(|wire| give(field, wire));
            // As in `key.rstrip("_")`, for a name that would otherwise be a keyword.
            if let Some(wire) = field.name.strip_suffix('_').map(str::to_owned)
                && !field.is_mapped_by_code
                && self.trims_underscores
            {
                give(field, &wire);
            }
        }
    }
}

/// The functions and constants of `file`, and of the files that it imports, that have these names.
fn called<'a>(program: &'a Program, file: &'a File, names: &HashSet<&str>) -> Vec<Routine<'a>> {
    let imports = file.facts().imports.iter().filter(|it| {
        names.contains(it.alias.as_str())
            && it.alias.starts_with(|first: char| !first.is_uppercase())
    });
    let imported = imports.filter_map(|import| match program.imported_module(file, import) {
        Symbol::Module(file, _) if file.author == Author::Person => Some(file),
        _ => None,
    });
    let named = |file: &'a File| {
        Vec::from_iter(
            Routines::of(file)
                .iter()
                .filter(|it| names.contains(it.name)),
        )
    };
    std::iter::once(file)
        .chain(imported)
        .flat_map(named)
        .collect()
}

/// By the [`key`] of a type's name, the code in a routine that fills its members from keys. Node and
/// Python need none of it, since there a rename holds for every payload.
fn filled_in(routine: &Routine<'_>) -> Vec<(String, Extent, Option<Direction>)> {
    if matches!(routine.span.file.lang, Lang::Node | Lang::Python) {
        return Vec::new();
    }
    let entries = keyed_entries(routine.span)
        .into_iter()
        .chain(computed_arguments(routine.span));
    Vec::from_iter(entries.map(|(ty, extent)| (key(ty), extent, Some(Direction::Input))))
}

/// By the [`key`] of a type's name: functions such as `readOpened`, a constant with the type's own
/// name, and a Rust macro call that starts with that name.
fn detached_in(file: &File) -> Vec<(String, Extent, Option<Direction>)> {
    let facts = file.facts();
    let mut found = Vec::new();
    for routine in Routines::of(file).iter() {
        if let Some(direction) = direction_of(routine.name) {
            let is_verb = |word: &String| {
                [READING_WORDS, WRITING_WORDS, &["json", "dict", "wire"]]
                    .iter()
                    .any(|it| it.contains(&word.as_str()))
            };
            let words = words(routine.name);
            let core = &words[words.iter().take_while(|it| is_verb(it)).count()..];
            let core = &core[..core.len() - core.iter().rev().take_while(|it| is_verb(it)).count()];
            found.push((core.concat(), routine.span.extent, Some(direction)));
            if direction == Direction::Input {
                found.extend(filled_in(&routine));
            }
        }
    }
    let twins = facts
        .constants
        .iter()
        .filter(|it| file.types_named(&it.name).next().is_some());
    found.extend(twins.map(|it| {
        (
            key(&it.name),
            Extent {
                start: it.at.end,
                ..it.extent
            },
            None,
        )
    }));
    if file.lang == Lang::Rust {
        static MACRO_CALL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^[a-z_:]+! ?\{[ \r\n]*([A-Za-z0-9_]+) \{(?s:.*?)\n\}")
                .expect("the pattern is valid")
        });
        let calls = MACRO_CALL.captures_iter(&file.text);
        found.extend(calls.map(|it| {
            (
                key(&it[1]),
                Extent {
                    start: it.get_match().start() as u32,
                    end: it.get_match().end() as u32,
                },
                None,
            )
        }));
    }
    found
}
