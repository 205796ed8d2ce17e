//! TypeScript's `import` and `export` statements.

use crate::reader::facts::{Import, Imported};
use crate::reader::read::tree::{Node, unquote};

pub fn read(statement: Node<'_>) -> Vec<Import> {
    let exported = statement.kind() == "export_statement";
    let module = unquote(statement.field_text("source"));
    let import = |item, alias: &str| Import {
        module: module.to_owned(),
        item,
        alias: alias.to_owned(),
        exported,
        extent: statement.extent(),
    };
    let named = |name: &str| Imported::Named(unquote(name).to_owned());
    if exported && statement.has_token("default") {
        let name = statement
            .field("declaration")
            .map_or(statement.field_text("value"), |it| it.field_text("name"));
        return vec![import(named(name), "default")];
    }
    if statement.field("declaration").is_some() {
        return Vec::new();
    }
    let mut found = Vec::from_iter(
        (exported && statement.has_token("*")).then(|| import(Imported::Everything, "")),
    );
    for part in statement.flatten(&[
        "import_statement",
        "export_statement",
        "import_clause",
        "named_imports",
        "export_clause",
    ]) {
        match part.kind() {
            "identifier" => found.push(import(named("default"), part.text())),
            "namespace_import" | "namespace_export" => {
                found.extend(part.first().map(|it| import(Imported::Module, it.text())))
            }
            "import_specifier" | "export_specifier" => found.extend(
                part.last()
                    .map(|alias| import(named(part.field_text("name")), alias.text())),
            ),
            _ => {}
        }
    }
    found
}
