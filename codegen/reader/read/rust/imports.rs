//! Rust's `use` declarations.

use crate::reader::facts::{Import, Imported};
use crate::reader::read::tree::Node;

pub fn read(declaration: Node<'_>, exported: bool) -> Vec<Import> {
    let segments = |node: Option<Node<'_>>| {
        Vec::from_iter(
            node.map_or("", Node::text)
                .split("::")
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(str::to_owned),
        )
    };
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(declaration.field("argument").map(|it| (Vec::new(), it)));
    while let Some((prefix, node)) = pending.pop() {
        let with = |rest: Option<Node<'_>>| [prefix.clone(), segments(rest)].concat();
        let (mut path, alias) = match node.kind() {
            "use_list" => {
                pending.extend(
                    node.children()
                        .into_iter()
                        .rev()
                        .map(|it| (prefix.clone(), it)),
                );
                continue;
            }
            "scoped_use_list" => {
                pending.extend(node.field("list").map(|it| (with(node.field("path")), it)));
                continue;
            }
            "use_as_clause" => (with(node.field("path")), node.field("alias")),
            _ => (with(Some(node)), None),
        };
        path.truncate(path.len() - usize::from(path.len() > 1 && path[path.len() - 1] == "self"));
        let Some(name) = path.pop() else { continue };
        let alias = alias.map_or(name.as_str(), Node::text).replace('*', "");
        let (module, item) = match name.as_str() {
            "*" => (path.join("::"), Imported::Everything),
            _ if path.is_empty() => (name, Imported::Module),
            _ => (path.join("::"), Imported::Named(name)),
        };
        found.push(Import {
            module,
            item,
            alias,
            exported,
            extent: declaration.extent(),
        });
    }
    found
}

/// An import of the inline module `scope`, with a path that starts at the file. One module deep,
/// `super::a` is the file's `self::a`.
pub fn seen_from_file(mut import: Import, scope: &[String]) -> Import {
    let climb = "super::".repeat(scope.len());
    if let Some(rest) = import
        .module
        .strip_prefix(&climb)
        .filter(|_| !scope.is_empty())
    {
        import.module = format!("self::{rest}");
    }
    import
}
