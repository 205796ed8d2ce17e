//! The Go package.

use std::fs;
use std::path::Path;
use std::process::Command;

use hookgen::internal::languages::LangExt;
use hookgen::internal::languages::{Files, Target};
use hookgen::internal::text::lang::{Lang, MARKER};
use serde_json::{Value, json};

use crate::support::{self, read, run, scratch, toolchain, write};

const STATICCHECK: &str = "v0.7.0";
const EXAMPLE: &str = "tests/consumers/go/example.go";
const GUARANTEES: &str = "tests/consumers/go/guarantees.go";
const HANDLERS: &str = "tests/consumers/go/handlers.go";
const RPC_LIBRARY: &str = "tests/consumers/go/jsonrpc2.go";
const LIBRARIES: [&str; 2] = [
    "github.com/sourcegraph/jsonrpc2@v0.2.1",
    "github.com/google/go-cmp@v0.7.0",
];
const BENCHMARK: &str = "xtask/bench/dispatch/go/main.go";

pub const SABOTAGE: &[(&str, &str)] = &[
    (
        "reply := d.Dispatch(ctx, params)\n",
        "reply := d.Dispatch(ctx, params)\n\treply.MarkSent(ctx)\n",
    ),
    (
        "if f.optional && value.IsZero() {",
        "if f.optional && value.IsZero() || f.name == \"additionalContext\" {",
    ),
];

fn go(dir: &Path) -> Command {
    let mut command = Command::new("go");
    command.current_dir(dir).env_remove("GOWORK");
    command
}

/// Holds a package to gofmt, go vet and staticcheck.
pub fn lint(package: &Path) {
    let paths = ignore::Walk::new(package).map(|entry| entry.unwrap().into_path());
    let files = paths.filter(|path| path.is_file()).map(|path| {
        let name = path.strip_prefix(package).unwrap().display().to_string();
        (name, fs::read_to_string(path).unwrap())
    });
    lint_module(files.collect(), &[]);
}

fn lint_module(files: Files, libraries: &[&str]) {
    let tools = support::tools(&format!("staticcheck-{STATICCHECK}"), |dir| {
        let package = format!("honnef.co/go/tools/cmd/staticcheck@{STATICCHECK}");
        run(go(dir).args(["install", &package]).env("GOBIN", dir));
    });
    // Both linters skip some checks in files that are marked as generated.
    let unmark = |(path, text): (String, String)| (path, text.replace(MARKER, "Unmarked."));
    let scratch = scratch();
    let dir = scratch.path();
    write(dir, files.into_iter().map(unmark));
    if !libraries.is_empty() {
        run(go(dir).arg("get").args(libraries));
    }
    let goroot = run(go(dir).args(["env", "GOROOT"]));
    let gofmt = Path::new(goroot.trim()).join("bin/gofmt");
    assert_eq!(run(Command::new(gofmt).arg("-d").arg(dir)), "");
    run(go(dir).args(["vet", "./..."]));
    let mut staticcheck = Command::new(tools.join("staticcheck"));
    run(staticcheck.arg("./...").current_dir(dir));
}

fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

/// In one module, so that each linter starts once.
#[test]
fn the_package_its_programs_and_odd_packages_lint_clean() {
    let Some(lang) = toolchain("go") else { return };
    let mut files = support::package(lang);
    let test_program = lang
        .toolchain()
        .test_program(&support::canonical(), &support::target(lang));
    let programs = [
        read(EXAMPLE),
        read(GUARANTEES),
        read(HANDLERS),
        read(RPC_LIBRARY),
        read(BENCHMARK),
        test_program,
    ];
    for (index, program) in programs.into_iter().enumerate() {
        files.push((format!("program{index}/main.go"), program));
    }
    files.extend(odd_packages(lang));
    lint_module(files, &LIBRARIES);
}

/// The packages of sparse schemas and of one with random descriptions, each in its own folder.
fn odd_packages(lang: Lang) -> Files {
    let pieces: Vec<&str> = "`|``|```|''|'| |  |\n|\n\n|\n\n|\t|# |- |1. |+build x|go:build x|\
        //go:generate x|[a]: http://b|Title Case|É|\u{a0}|\u{feff}|{|}|\\|Deprecated: x|*/|."
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(7);
    let mut described = |mut schema: Value| {
        let text: String = (0..12).map(|_| *random.choice(&pieces).unwrap()).collect();
        schema["description"] = text.into();
        schema
    };
    let hooks: serde_json::Map<String, Value> = (0..150)
        .map(|index| {
            let input = object(json!({"a`,\"": described(json!({"type": "string"}))}));
            let hook = json!({"input": described(input), "deprecated": index % 2 == 0});
            (format!("hook{index}"), described(hook))
        })
        .collect();
    let empty = object(json!({}));
    let command = json!({"envelope": "command", "discriminator": "event"});
    let schemas = [
        json!({"description": "+build x\n\ngo:build y\n\nA Heading\n\nText", "x-hooks": hooks}),
        json!({"x-hooks": {"a": {"input": empty, "origin": "sdk"}}}),
        json!({"x-hooks": {"a": {"input": empty, "output": empty}}}),
        json!({"x-protocol": command, "x-hooks": {"a": {"input": empty}}}),
        json!({"x-protocol": command, "x-hooks": {"a": {"input": empty, "output": empty}}}),
    ];
    let mut files = Files::new();
    for (index, schema) in schemas.iter().enumerate() {
        let package = lang
            .emitter()
            .emit(&support::model(schema), &support::target(lang));
        let sources = package.into_iter().filter(|(path, _)| path != "go.mod");
        files.extend(sources.map(|(path, text)| (format!("p{index}/{path}"), text)));
    }
    files
}

#[test]
fn the_guarantees_hold_under_the_race_detector() {
    let Some(lang) = toolchain("go") else { return };
    let module = scratch();
    write(module.path(), support::package(lang));
    run(go(module.path()).arg("get").args(LIBRARIES));
    let start = |path: &str| {
        write(module.path(), [("program/main.go", read(path))]);
        let mut command = go(module.path());
        command.args(["run", "-race", "-buildvcs=false", "./program"]);
        command
    };
    assert_eq!(run(&mut start(GUARANTEES)), "ok\n");
    assert_eq!(run(&mut start(RPC_LIBRARY)), "ok\n");
    super::run_handlers_program(&mut start(HANDLERS));
}

#[test]
fn the_example_runs_on_the_published_module() {
    let Some(lang) = toolchain("go") else { return };
    let Target {
        package, version, ..
    } = support::target(lang);
    let scratch = scratch();
    let [source, proxy, app] = ["source", "proxy", "app"].map(|name| scratch.path().join(name));

    // A module proxy is a folder with an archive and two small files for each version.
    write(&source, support::package(lang));
    let versions = proxy.join(&package).join("@v");
    let manifest = fs::read_to_string(source.join("go.mod")).unwrap();
    let info = json!({"Version": format!("v{version}")}).to_string();
    let named = |extension: &str| format!("v{version}.{extension}");
    write(&versions, [(named("mod"), manifest), (named("info"), info)]);
    let git = |args: &[&str]| run(Command::new("git").args(args).current_dir(&source));
    git(&["init", "--quiet"]);
    git(&["add", "."]);
    let tree = git(&["write-tree"]);
    let prefix = format!("--prefix={package}@v{version}/");
    let archive = format!("--output={}", versions.join(named("zip")).display());
    git(&["archive", &prefix, &archive, tree.trim()]);

    write(&app, [("main.go", read(EXAMPLE))]);
    let user = |args: &[&str]| {
        run(go(&app)
            .args(args)
            .env("GOPROXY", format!("file://{}", proxy.display()))
            .env("GOSUMDB", "off")
            .env("GOMODCACHE", scratch.path().join("modules"))
            .env("GOFLAGS", "-modcacherw"))
    };
    user(&["mod", "init", "example.com/app"]);
    user(&["get", &format!("{package}@v{version}")]);
    assert_eq!(user(&["run", "."]), "ok\n");
}

#[test]
fn sources_compile_beside_hand_written_files() {
    let Some(lang) = toolchain("go") else { return };
    let target = Target {
        sources_only: true,
        namespace: "sdk".to_owned(),
        ..support::target(lang)
    };
    let client = "package sdk

type (
	Session struct{}
	decoder struct{}
	route   struct{}
	session struct{}
)

var log, debug, url, encoding, decode, encode, field, min, max int

type Client struct{ hooks Dispatcher }

func (c *Client) Active() bool { return c.hooks.HasHooks() }
";
    let mut files = lang.emitter().emit(&support::canonical(), &target);
    assert!(files.iter().all(|(path, _)| path.starts_with("hookgen_")));
    files.push((
        "go.mod".into(),
        "module example.com/sdk\n\ngo 1.24\n".into(),
    ));
    files.push(("hooks.go".into(), client.into()));
    let scratch = scratch();
    write(scratch.path(), files);
    run(go(scratch.path()).arg("build"));
}

#[test]
fn a_misspelt_enum_value_does_not_compile() {
    let Some(lang) = toolchain("go") else { return };
    let main = read(EXAMPLE).replace("hooks.PermissionDecisionDeny", "\"Deny\"");
    let message = support::build(lang, &support::canonical(), main).err();
    let message = message.expect("the build fails");
    assert!(message.contains("cannot use \"Deny\""), "{message}");
}

#[test]
fn a_type_comment_starts_with_the_name_and_keeps_the_description() {
    let lang: Lang = "go".parse().unwrap();
    let described = |text: &str, properties: Value| {
        let mut schema = object(properties);
        schema["description"] = text.into();
        schema
    };
    let uses = json!({
        "a": {"$ref": "#/$defs/Limit"},
        "b": {"$ref": "#/$defs/Rule"},
        "c": {"$ref": "#/$defs/Bare"},
    });
    let model = support::model(&json!({
        "x-hooks": {"start": {"input": described("When set, it runs.", uses)}},
        "$defs": {
            "Limit": described("A value of 0 means none.", json!({"a": {}})),
            "Rule": described("Rule matches calls.", json!({"a": {}})),
            "Bare": object(json!({"a": {}})),
        },
    }));
    let files = lang.emitter().emit(&model, &support::target(lang));
    let (_, types) = files.iter().find(|it| it.0 == "hookgen_types.go").unwrap();
    for comment in [
        "// StartInput is the input of the \"start\" hook.\n//\n// When set, it runs.\ntype",
        "// Limit: A value of 0 means none.\ntype",
        "\n// Rule matches calls.\ntype",
        "// Bare is a JSON object.\ntype",
    ] {
        assert!(types.contains(comment), "{comment}\n{types}");
    }
}

#[test]
fn recursive_types_neither_hang_nor_overflow() {
    let Some(lang) = toolchain("go") else { return };
    let node = json!({"$ref": "#/$defs/Node"});
    let variant = |name: &str, last: &str| {
        let mut variant = object(json!({"a": node, "z": {"type": last}}));
        variant["x-name"] = name.into();
        variant
    };
    let model = support::model(&json!({
        "x-hooks": {"a": {"input": node}},
        "$defs": {"Node": {"anyOf": [variant("Count", "integer"), variant("Text", "string")]}},
    }));
    // At every level, the first variant fails only after it has decoded all the levels below.
    let main = r#"package main

import (
	"encoding/json"
	"fmt"
	"strings"

	hooks "example.com/copilot-hooks"
)

func main() {
	text := strings.Repeat(`{"a":`, 100) + "{}" + strings.Repeat(`,"z":""}`, 100)
	var node hooks.Node
	err := json.Unmarshal([]byte(text), &node)
	again, _ := json.Marshal(node)
	fmt.Println(err, string(again) == text)
	node.Text.A = &node
	_, err = json.Marshal(node)
	fmt.Println(strings.HasSuffix(err.Error(), "nested more than 1000 deep"))
}
"#;
    let program = support::build(lang, &model, main.to_owned()).unwrap();
    assert_eq!(run(&mut program.command()), "<nil> true\ntrue\n");
}
