//! YAML 1.2 as [`Json`], with positions.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use saphyr::Scalar;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};
use serde_json::Number;

use crate::text::diagnostic::Diagnostic;
use crate::text::json::{self, Data, Json, MAX_DEPTH, Member};
use crate::text::source::{Sources, Span};

/// How many bytes of values the anchors and aliases of a file may copy. Aliases of aliases can
/// turn a few lines into gigabytes.
const MAX_COPIED_BYTES: usize = 64 << 20;

pub fn is_yaml(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
}

/// Parses one of `sources` as YAML if its name says so, and else as JSON. Errors are told as
/// [`json::parse`] tells them.
pub fn parse_or_json(sources: &Sources, file: u32, errors: &mut Vec<Diagnostic>) -> Option<Json> {
    let source = sources.get(file);
    if !is_yaml(&source.path) {
        return json::parse(sources, file, errors);
    }
    let starts = source.text.char_indices().map(|(at, _)| at);
    let mut reader = Reader {
        parser: Parser::new_from_str(&source.text),
        text: &source.text,
        file,
        offsets: Vec::from_iter(starts.chain([source.text.len()]).map(|at| at as u32)),
        anchors: HashMap::default(),
        copied_bytes: 0,
        errors,
    };
    let root = reader.document();
    root.map_err(|error| errors.push(json::conflict(sources, file).unwrap_or(error)))
        .ok()
}

struct Reader<'t> {
    parser: Parser<'t, StrInput<'t>>,
    text: &'t str,
    file: u32,
    /// The byte at which each character starts, since the parser counts characters.
    offsets: Vec<u32>,
    anchors: HashMap<usize, Json>,
    copied_bytes: usize,
    errors: &'t mut Vec<Diagnostic>,
}

impl<'t> Reader<'t> {
    fn document(&mut self) -> Result<Json, Diagnostic> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::DocumentStart(_), span) if root.is_some() => {
                    return Err(invalid(span, "a second document", "keep one in each file"));
                }
                (Event::DocumentStart(_), _) => {
                    let first = self.next()?;
                    root = Some(self.value(first, 0)?);
                }
                (Event::StreamEnd, _) => break,
                _ => {}
            }
        }
        let start = Span::new(self.file, 0..0);
        root.ok_or_else(|| Diagnostic::new(start, "the file is empty", "it must hold YAML"))
    }

    /// The value that starts with the event `first`, inside `depth` sequences and mappings.
    fn value(&mut self, first: (Event<'t>, Span), depth: usize) -> Result<Json, Diagnostic> {
        let (event, mut span) = first;
        let (data, anchor) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if depth == MAX_DEPTH => {
                return Err(json::too_deep(span));
            }
            Event::SequenceStart(anchor, _) => (self.sequence(&mut span, depth + 1)?, anchor),
            Event::MappingStart(anchor, _) => (self.mapping(&mut span, depth + 1)?, anchor),
            Event::Scalar(text, style, anchor, tag) => {
                let scalar = Scalar::parse_from_cow_and_metadata(text, style, tag.as_ref());
                let help = "write a string, a finite number, a boolean or null";
                let data = scalar.and_then(data_of);
                (
                    data.ok_or_else(|| invalid(span, "JSON has no such value", help))?,
                    anchor,
                )
            }
            Event::Alias(anchor) if self.anchors.contains_key(&anchor) => {
                self.count_copy(measure(&self.anchors[&anchor]), span, depth)?;
                (self.anchors[&anchor].data.clone(), 0)
            }
            _ => {
                return Err(invalid(
                    span,
                    "an alias inside its own anchor",
                    "use `$ref`",
                ));
            }
        };
        let value = Json { data, span };
        if anchor != 0 {
            self.count_copy(measure(&value), span, depth)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    /// Reads the items, and extends `span` over them.
    fn sequence(&mut self, span: &mut Span, depth: usize) -> Result<Data, Diagnostic> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Data::Array(items)),
                first => items.push(self.value(first, depth)?),
            }
            span.end = span.end.max(items[items.len() - 1].span.end);
        }
    }

    /// Reads the members, and extends `span` over them.
    fn mapping(&mut self, span: &mut Span, depth: usize) -> Result<Data, Diagnostic> {
        let (mut members, mut merged) = (Vec::new(), Vec::new());
        loop {
            // A key is taken as written, so `200:` and `true:` are the keys "200" and "true".
            let (key, style, key_span) = match self.next()? {
                (Event::MappingEnd, _) => break,
                (Event::Scalar(key, style, ..), span) => (key.into_owned(), style, span),
                (_, span) => return Err(invalid(span, "a key that is no text", "write it out")),
            };
            let first = self.next()?;
            let rest = self.text[key_span.end as usize..].trim_start_matches([':', ' ']);
            if key == "$ref" && rest.starts_with("#/") {
                let why = "`#` starts a comment, so this `$ref` is empty";
                return Err(invalid(key_span, why, "put the reference in quotes"));
            }
            let mut value = self.value(first, depth)?;
            value.span.end = value.span.end.max(key_span.end);
            span.end = span.end.max(value.span.end);
            if key != "<<" || style != ScalarStyle::Plain {
                members.push(Member {
                    key,
                    key_span,
                    value,
                });
                continue;
            }
            let bases = if value.is_array() {
                value.items()
            } else {
                std::slice::from_ref(&value)
            };
            if !bases.iter().all(Json::is_object) {
                return Err(invalid(
                    value.span,
                    "`<<` merges only mappings",
                    "write `<<: *name`",
                ));
            }
            merged.extend(bases.iter().flat_map(Json::members).cloned());
        }
        if !merged.is_empty() {
            let mut keys: HashSet<String> = members.iter().map(|it| it.key.clone()).collect();
            members.extend(merged.into_iter().filter(|it| keys.insert(it.key.clone())));
        }
        Ok(Data::object(members, self.errors))
    }

    fn count_copy(&mut self, size: Size, span: Span, depth: usize) -> Result<(), Diagnostic> {
        self.copied_bytes += size.bytes;
        if depth + size.depth > MAX_DEPTH {
            Err(json::too_deep(span))
        } else if self.copied_bytes > MAX_COPIED_BYTES {
            let message = format!(
                "aliases copy more than the limit of {} MiB",
                MAX_COPIED_BYTES >> 20
            );
            Err(Diagnostic::new(span, message, "share a schema with `$ref`"))
        } else {
            Ok(())
        }
    }

    fn next(&mut self) -> Result<(Event<'t>, Span), Diagnostic> {
        let offset = |index: usize| self.offsets[index.min(self.offsets.len() - 1)] as usize;
        let span = |start, end| Span::new(self.file, offset(start)..offset(end).max(offset(start)));
        match self.parser.next_event() {
            None => Ok((Event::StreamEnd, span(0, 0))),
            Some(Ok((event, at))) => Ok((event, span(at.start.index(), at.end.index()))),
            Some(Err(error)) => {
                let at = error.marker().index();
                let line = error.marker().line();
                let mut near = self.text.lines().take(line).skip(line.saturating_sub(2));
                let help = if error.info().contains("unknown anchor") {
                    "`*name` needs an `&name` above it"
                } else if near.any(|it| it.contains('\u{a0}')) {
                    "this line or the one above has a no-break space; type a plain space instead"
                } else {
                    "indent with spaces, and put text that holds `: ` or `#` in quotes"
                };
                Err(invalid(span(at, at + 1), error.info(), help))
            }
        }
    }
}

fn data_of(scalar: Scalar<'_>) -> Option<Data> {
    Some(match scalar {
        Scalar::Null => Data::Null,
        Scalar::Boolean(value) => Data::Bool(value),
        Scalar::Integer(value) => Data::Number(value.into()),
        Scalar::FloatingPoint(value) => Data::Number(Number::from_f64(value.into_inner())?),
        Scalar::String(text) => Data::String(text.into_owned()),
    })
}

fn invalid(span: Span, why: &str, help: &str) -> Diagnostic {
    Diagnostic::new(span, format!("invalid YAML: {why}"), help)
}

/// The memory that a value takes, and how deep it nests.
struct Size {
    bytes: usize,
    depth: usize,
}

fn measure(value: &Json) -> Size {
    let keys = value.members().iter().map(|member| member.key.len());
    let mut size = Size {
        bytes: size_of::<Member>() + value.as_str().map_or(0, str::len) + keys.sum::<usize>(),
        depth: usize::from(value.is_array() || value.is_object()),
    };
    let members = value.members().iter().map(|member| &member.value);
    for inner in members.chain(value.items()).map(measure) {
        size.bytes += inner.bytes;
        size.depth = size.depth.max(inner.depth + 1);
    }
    size
}
