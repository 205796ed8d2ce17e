//! The names of a grammar's nodes and fields. tree-sitter looks them up slowly, as C strings.

use std::sync::{LazyLock, OnceLock};

use super::syntax;
use crate::text::lang::Lang;

pub struct Vocabulary {
    /// Both lists are indexed by tree-sitter's ids.
    kinds: Vec<String>,
    fields: Vec<String>,
}

impl Vocabulary {
    pub fn of(lang: Lang) -> &'static Self {
        static ALL: LazyLock<Vec<OnceLock<Vocabulary>>> =
            LazyLock::new(|| Lang::all().map(|_| OnceLock::new()).collect());
        ALL[lang as usize].get_or_init(|| {
            let grammar = syntax(lang).grammar();
            let owned = |name: Option<&str>| name.unwrap_or_default().to_owned();
            let kinds = 0..grammar.node_kind_count() as u16;
            let fields = 0..=grammar.field_count() as u16;
            Self {
                kinds: kinds
                    .map(|id| owned(grammar.node_kind_for_id(id)))
                    .collect(),
                fields: fields
                    .map(|id| owned(grammar.field_name_for_id(id)))
                    .collect(),
            }
        })
    }

    pub fn kind<'a>(&'a self, node: tree_sitter::Node<'a>) -> &'a str {
        // The id of an error node lies past the grammar's own.
        let known = self.kinds.get(usize::from(node.kind_id()));
        known.map_or_else(|| node.kind(), String::as_str)
    }

    pub fn field_id(&self, name: &str) -> Option<u16> {
        Some(self.fields.iter().position(|it| it == name)? as u16)
    }
}
