//! Python's `import` statements.

use crate::reader::facts::{Import, Imported};
use crate::reader::read::tree::Node;

pub fn read(statement: Node<'_>) -> Vec<Import> {
    let from = statement.field("module_name").map(Node::text);
    let import = |module: &str, item, alias: &str| Import {
        module: module.to_owned(),
        item,
        alias: alias.to_owned(),
        exported: true,
        extent: statement.extent(),
    };
    let of_name = |node: Node<'_>| {
        let (name, alias) = (
            node.field("name").unwrap_or(node).text(),
            node.field("alias").map(Node::text),
        );
        // `import a.b` binds only `a`.
        let top = name.split('.').next().unwrap_or(name);
        match (from, alias) {
            (Some(module), _) => import(
                module,
                Imported::Named(name.to_owned()),
                alias.unwrap_or(name),
            ),
            (None, Some(alias)) => import(name, Imported::Module, alias),
            (None, None) => import(top, Imported::Module, top),
        }
    };
    let everything = statement
        .child("wildcard_import")
        .and(from)
        .map(|module| import(module, Imported::Everything, ""));
    statement
        .fields("name")
        .into_iter()
        .map(of_name)
        .chain(everything)
        .collect()
}
