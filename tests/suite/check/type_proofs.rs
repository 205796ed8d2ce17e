//! For a table of declarations in each language, the real decoder or type checker agrees with
//! `field-type` on whether a field takes what its schema allows.

use hookgen::internal::text::lang::Lang;
use serde_json::{Value, json};

use super::Project;
use crate::languages::python::mypy;
use crate::sdks::build_with_sdk;
use crate::support::{run, scratch, toolchain};

/// The schema of the property `value`, whether it is required, and the input that is hardest to take.
fn property(kind: &str) -> (Value, bool, Value) {
    let (schema, hardest) = match kind.trim_end_matches('?') {
        "string" => (json!({"type": "string"}), json!("text")),
        "integer" => (json!({"type": "integer"}), json!(7)),
        "number" => (json!({"type": "number"}), json!(1.5)),
        "enum" => (json!({"enum": ["a", "b", "c"]}), json!("c")),
        "nullable" => (json!({"type": ["integer", "null"]}), json!(null)),
        "list" => (
            json!({"type": "array", "items": {"type": "string"}}),
            json!(["text"]),
        ),
        _ => (
            json!({"anyOf": [{"type": "string"}, {"type": "object"}]}),
            json!({"key": 1}),
        ),
    };
    let is_required = !kind.ends_with('?');
    (
        schema,
        is_required,
        if is_required {
            json!({"value": hardest})
        } else {
            json!({})
        },
    )
}

/// `declaration` has `%` for a type's name and `~` for a row's field. Returns the SDK, and for each
/// row whether `field-type` faults it.
fn verdicts(
    id: &str,
    file: &str,
    head: &str,
    declaration: &str,
    rows: &[(&str, &str)],
) -> (Project, Vec<bool>) {
    let project = Project(scratch());
    let hook = |(at, (kind, _)): (usize, &(&str, &str))| {
        let (schema, is_required, _) = property(kind);
        let required = Vec::from_iter(is_required.then_some("value"));
        (
            format!("row{at}"),
            json!({"input": {"type": "object", "properties": {"value": schema}, "required": required}}),
        )
    };
    project.write(
        "schema.json",
        json!({"x-hooks": Value::from_iter(rows.iter().enumerate().map(hook))}).to_string(),
    );
    let types = rows.iter().enumerate().map(|(at, (_, field))| {
        declaration
            .replace('%', &format!("Row{at}Input"))
            .replace('~', field)
    });
    project.write(
        &format!("sdk/{file}"),
        format!("{head}\n{}", String::from_iter(types)),
    );
    project.write(
        "hookgen.toml",
        format!("schema = 'schema.json'\n[[sdk]]\nlang = '{id}'\npath = 'sdk'\nwire = true\n"),
    );
    let found = project.findings("--warn field-type");
    assert!(
        found.iter().all(|it| it.starts_with("field-type")),
        "{found:?}"
    );
    let faults = Vec::from_iter(
        (0..rows.len()).map(|at| found.contains(&format!("field-type row{at} value"))),
    );
    assert!(faults.contains(&true) && faults.contains(&false));
    (project, faults)
}

/// A line for each row, with `%` for its type and `~` for its hardest input.
fn each(rows: &[(&str, &str)], line: &str, spell: fn(Value) -> String) -> Vec<String> {
    let row = |(at, (kind, _)): (usize, &(&str, &str))| {
        line.replace('%', &format!("Row{at}Input"))
            .replace('~', &spell(property(kind).2))
    };
    rows.iter().enumerate().map(row).collect()
}

/// Runs `main`, in which `~` stands for one `attempt` for each row. Each prints whether it failed.
fn assert_decoder_agrees(
    id: &str,
    (project, faults): (Project, Vec<bool>),
    rows: &[(&str, &str)],
    main: &str,
    attempt: &str,
) {
    let Some(lang) = toolchain(id) else { return };
    let attempts = each(rows, attempt, |input| {
        Value::from(input.to_string()).to_string()
    });
    let printed = run(&mut build_with_sdk(
        lang,
        project.dir(),
        main.replace('~', &attempts.concat()),
    ));
    let failed = printed.lines().map(|it| it.eq_ignore_ascii_case("true"));
    assert_eq!(
        Vec::from_iter(rows.iter().zip(failed)),
        Vec::from_iter(rows.iter().zip(faults))
    );
}

#[test]
fn rust() {
    let rows = [
        ("string", "String"),
        ("string", "i64"),
        ("integer", "f64"),
        ("number", "i64"),
        ("enum", "String"),
        ("enum", "Two"),
        ("nullable", "i64"),
        ("nullable", "Option<i64>"),
        ("list", "Vec<String>"),
        ("list", "Vec<bool>"),
        ("union", "String"),
        ("union", "serde_json::Value"),
        ("string?", "String"),
        ("string?", "Option<String>"),
    ];
    let head =
        "#[derive(serde::Deserialize)] #[serde(rename_all = \"lowercase\")] pub enum Two { A, B }";
    let found = verdicts(
        "rust",
        "types.rs",
        head,
        "#[derive(serde::Deserialize)] pub struct % { pub value: ~ }\n",
        &rows,
    );
    let main = "#[allow(dead_code)] #[path = \"../sdk/types.rs\"] mod types;\nfn main() { ~ }";
    assert_decoder_agrees(
        "rust",
        found,
        &rows,
        main,
        "println!(\"{}\", serde_json::from_str::<types::%>(~).is_err());\n",
    );
}

#[test]
fn go() {
    let rows = [
        ("string", "string"),
        ("string", "int"),
        ("integer", "float64"),
        ("number", "int64"),
        ("enum", "Two"),
        ("nullable", "int"),
        ("list", "[]string"),
        ("list", "[]bool"),
        ("union", "string"),
        ("union", "any"),
        ("string?", "string"),
    ];
    let head = "package sdk\ntype Two string\nconst (\nTwoA Two = \"a\"\nTwoB Two = \"b\"\n)";
    let found = verdicts(
        "go",
        "types.go",
        head,
        "type % struct {\nValue ~ `json:\"value\"`\n}\n",
        &rows,
    );
    let main = "package main\nimport (\n\"encoding/json\"\n\"fmt\"\n\"hookgen.test/program/sdk\"\n)\nfunc main() {\n~}\n";
    assert_decoder_agrees(
        "go",
        found,
        &rows,
        main,
        "fmt.Println(json.Unmarshal([]byte(~), &sdk.%{}) != nil)\n",
    );
}

#[test]
fn dotnet() {
    let rows = [
        ("string", "string?"),
        ("string", "int"),
        ("integer", "double"),
        ("number", "long"),
        ("enum", "string?"),
        ("enum", "Two"),
        ("nullable", "int"),
        ("nullable", "int?"),
        ("list", "List<string>?"),
        ("list", "List<bool>?"),
        ("union", "string?"),
        ("union", "JsonElement"),
        ("string?", "string?"),
        ("string?", "required string"),
    ];
    let head = "using System.Text.Json;\nusing System.Text.Json.Serialization;\n[JsonConverter(typeof(JsonStringEnumConverter))] public enum Two { A, B }";
    let found = verdicts(
        "dotnet",
        "Types.cs",
        head,
        "public class % { [JsonPropertyName(\"value\")] public ~ Value { get; set; } }\n",
        &rows,
    );
    let main = "using System.Text.Json;\n~static bool Fails<T>(string text) { try { JsonSerializer.Deserialize<T>(text); return false; } catch (JsonException) { return true; } }";
    assert_decoder_agrees(
        "dotnet",
        found,
        &rows,
        main,
        "Console.WriteLine(Fails<%>(~));\n",
    );
}

#[test]
fn java() {
    let rows = [
        ("string", "String"),
        ("string", "int"),
        ("integer", "double"),
        ("enum", "String"),
        ("enum", "Two"),
        ("nullable", "Long"),
        ("list", "java.util.List<String>"),
        ("list", "java.util.List<Integer>"),
        ("union", "String"),
        ("union", "Object"),
        ("string?", "String"),
    ];
    let head = "import com.fasterxml.jackson.annotation.JsonProperty;\npublic interface Types {\nenum Two { @JsonProperty(\"a\") A, @JsonProperty(\"b\") B }";
    let mut declarations = rows.map(|(kind, ty)| (kind, format!("{ty} value) {{}}")));
    declarations[rows.len() - 1].1.push('}');
    let rows = Vec::from_iter(declarations.iter().map(|(kind, it)| (*kind, it.as_str())));
    let found = verdicts(
        "java",
        "Types.java",
        head,
        "record %(@JsonProperty(\"value\") ~\n",
        &rows,
    );
    let main = "public class Main { public static void main(String[] args) { ~ }
        static boolean fails(String text, Class<?> type) {
            try { new com.fasterxml.jackson.databind.ObjectMapper().readValue(text, type); return false; } catch (java.io.IOException refused) { return true; } } }";
    assert_decoder_agrees(
        "java",
        found,
        &rows,
        main,
        "System.out.println(fails(~, Types.%.class));\n",
    );
}

/// The build fails on an error that is not expected, and on an expected one that is not there.
#[test]
fn node() {
    let rows = [
        ("string", ": string"),
        ("string", ": number"),
        ("enum", ": string"),
        ("enum", ": 'a' | 'b'"),
        ("enum", ": 'a' | 'b' | 'c'"),
        ("nullable", ": number"),
        ("nullable", ": number | null"),
        ("list", ": string[]"),
        ("list", ": boolean[]"),
        ("union", ": string"),
        ("union", ": unknown"),
        ("string?", ": string"),
        ("string?", "?: string"),
    ];
    let (project, faults) = verdicts(
        "node",
        "types.ts",
        "",
        "export interface % { value~ }\n",
        &rows,
    );
    let lines = each(&rows, "export const a%: types.% = ~;\n", |input| {
        input.to_string()
    })
    .into_iter()
    .zip(faults);
    let main = String::from_iter(lines.map(|(line, fails)| {
        if fails {
            format!("// @ts-expect-error\n{line}")
        } else {
            line
        }
    }));
    if let Some(lang) = toolchain("node") {
        run(&mut build_with_sdk(
            lang,
            project.dir(),
            format!("import type * as types from './sdk/types.js';\n{main}"),
        ));
    }
}

#[test]
fn python() {
    let rows = [
        ("string", "str"),
        ("string", "int"),
        ("integer", "float"),
        ("number", "int"),
        ("enum", "str"),
        ("enum", "Literal['a', 'b']"),
        ("nullable", "int"),
        ("nullable", "int | None"),
        ("list", "list[str]"),
        ("list", "list[bool]"),
        ("union", "str"),
        ("union", "Any"),
        ("string?", "str"),
        ("string?", "NotRequired[str]"),
    ];
    let head = "from typing import Any, Literal, NotRequired, TypedDict";
    let (project, faults) = verdicts(
        "python",
        "hooks.py",
        head,
        "class %(TypedDict):\n    value: ~\n",
        &rows,
    );
    if toolchain("python") == Some(Lang::Python) {
        let lines = each(&rows, "a%: hooks.% = ~\n", |input| {
            input.to_string().replace("null", "None")
        });
        project.write("sdk/use.py", format!("import hooks\n{}", lines.concat()));
        let report = mypy(&project.dir().join("sdk"), None).unwrap_err();
        let failed = (2..).map(|line| report.contains(&format!("use.py:{line}: error")));
        assert_eq!(
            Vec::from_iter(rows.iter().zip(failed)),
            Vec::from_iter(rows.iter().zip(faults))
        );
    }
}
