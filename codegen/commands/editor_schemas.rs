//! JSON Schemas of hookgen's own formats, for editors and for programs that read its reports.

use schemars::{JsonSchema, schema_for};

use crate::commands::check;
use crate::commands::diff;
use crate::commands::test;
use crate::config;

/// The name and the text of each.
pub fn all() -> Vec<(&'static str, String)> {
    vec![
        ("check-report.schema.json", text::<check::JsonReport<'_>>()),
        ("diff-report.schema.json", text::<diff::DiffReport>()),
        ("hookgen.toml.schema.json", text::<config::File>()),
        ("test-report.schema.json", text::<test::TestReport>()),
    ]
}

fn text<T: JsonSchema>() -> String {
    format!("{:#}\n", serde_json::json!(schema_for!(T)))
}
