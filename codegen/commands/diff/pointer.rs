//! From positions in a schema's files to JSON Pointers.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::text::json::Json;
use crate::text::source::{Sources, Span};
use crate::text::yaml;

/// The pointer of each of `spans`, which are those of values or of keys. Each file is walked once.
pub fn pointers(sources: &Sources, spans: BTreeSet<Span>) -> HashMap<Span, String> {
    let mut walk = Walk {
        wanted: &spans,
        path: String::new(),
        found: HashMap::default(),
    };
    for file in BTreeSet::from_iter(spans.iter().map(|span| span.file)) {
        if let Some(root) = yaml::parse_or_json(sources, file, &mut Vec::new()) {
            walk.visit(&root, root.span);
        }
    }
    walk.found
}

struct Walk<'a> {
    wanted: &'a BTreeSet<Span>,
    path: String,
    found: HashMap<Span, String>,
}

impl Walk<'_> {
    fn visit(&mut self, value: &Json, key: Span) {
        for span in [key, value.span] {
            if self.wanted.contains(&span) {
                // A YAML alias repeats positions.
                self.found.entry(span).or_insert_with(|| self.path.clone());
            }
        }
        for member in value.members() {
            let token = || member.key.replace('~', "~0").replace('/', "~1");
            self.enter(&member.value, member.key_span, token);
        }
        for (index, item) in value.items().iter().enumerate() {
            self.enter(item, item.span, || index.to_string());
        }
    }

    fn enter(&mut self, value: &Json, key: Span, token: impl Fn() -> String) {
        let at = |start| Span {
            file: key.file,
            start,
            end: 0,
        };
        let mut inside = self
            .wanted
            .range(at(key.start)..at(value.span.end.max(key.start)));
        if inside.next().is_some() {
            let length = self.path.len();
            self.path.extend(["/", &token()]);
            self.visit(value, key);
            self.path.truncate(length);
        }
    }
}
