//! The Java package, as javac, Maven and a user's program see it.

use std::path::{Path, PathBuf};
use std::process::Command;

use hookgen::internal::languages::LangExt;
use hookgen::internal::languages::Target;
use hookgen::internal::text::process;
use serde_json::{Map, json};

use crate::support::{self, run};

/// Makes the package fire `responseSent` before the write, and drop `additionalContext`.
pub const SABOTAGE: &[(&str, &str)] = &[
    (
        "write(writer, reply).thenCompose(written -> reply.markSent())",
        "reply.markSent().thenCompose(sent -> write(writer, reply)).thenRun(() -> {})",
    ),
    (
        "if (has(property)) {",
        "if (has(property) && !property.key.equals(\"additionalContext\")) {",
    ),
];

const EXAMPLE: &str = "tests/consumers/java/example.java";
const GUARANTEES: &str = "tests/consumers/java/guarantees.java";
const HANDLERS: &str = "tests/consumers/java/handlers.java";
const BENCH: &str = "xtask/bench/dispatch/java/main.java";

/// The oldest Jackson that the manual promises. Test programs build with the pom's.
const OLDEST_JACKSON: &str = "2.18.10";

/// Compiles every source under `package` with all of javac's warnings and doclint's as errors.
pub fn lint(package: &Path) {
    checked_classes(package);
}

fn checked_classes(package: &Path) -> tempfile::TempDir {
    let classes = support::scratch();
    run(javac(&jackson(), classes.path())
        .arg("-Xdoclint:all/protected")
        .args(files(package, "java")));
    classes
}

fn maven(dir: &Path) -> Command {
    let mut command = Command::new(which::which("mvn").unwrap());
    command.current_dir(dir).args(["--batch-mode", "--quiet"]);
    command.env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    command
}

fn jackson() -> Vec<PathBuf> {
    let dir = support::tools(&format!("jackson-{OLDEST_JACKSON}"), |dir| {
        let pom = format!(
            "<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId>\
             <artifactId>test</artifactId><version>0</version><dependencies><dependency>\
             <groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId>\
             <version>{OLDEST_JACKSON}</version></dependency></dependencies></project>"
        );
        support::write(dir, [("pom.xml", pom)]);
        run(maven(dir)
            .arg("org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"));
    });
    files(&dir, "jar")
}

fn javac(class_path: &[PathBuf], classes: &Path) -> Command {
    let mut command = Command::new("javac");
    command
        .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"])
        .args(["--release", "17", "-encoding", "US-ASCII"])
        .args(["-Xlint:all", "-Werror", "-cp"])
        .arg(std::env::join_paths(class_path).unwrap())
        .arg("-d")
        .arg(classes);
    command
}

fn files(dir: &Path, extension: &str) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(dir)
        .standard_filters(false)
        .build();
    let found: Vec<PathBuf> = walk
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect();
    assert!(!found.is_empty(), "no .{extension} in {}", dir.display());
    found
}

/// Compiles a one-file program, and gives the command that runs it.
fn compile(class_path: &[PathBuf], dir: &Path, source: &str) -> Result<Command, String> {
    support::write(dir, [("Main.java", source)]);
    process::run(javac(class_path, dir).arg(dir.join("Main.java")))?;
    Ok(start(&[class_path, &[dir.to_owned()]].concat(), "Main"))
}

fn start(class_path: &[PathBuf], class: &str) -> Command {
    let mut command = Command::new("java");
    command.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]);
    command.arg(std::env::join_paths(class_path).unwrap());
    command.arg(class);
    command
}

#[test]
fn the_committed_package_lints_clean() {
    if support::toolchain("java").is_some() {
        lint(&support::root().join("generated/java"));
    }
}

/// One test, so that the package compiles once.
#[test]
fn programs_lint_clean_and_run_on_the_jar_that_maven_packs() {
    let Some(java) = support::toolchain("java") else {
        return;
    };
    let scratch = support::scratch();
    let dir = scratch.path();
    support::write(dir, support::package(java));
    run(maven(dir).arg("package"));
    let class_path = [files(&dir.join("target"), "jar"), jackson()].concat();
    let compile = |name: &str, source: &str| compile(&class_path, &dir.join(name), source);

    for (name, path) in [("example", EXAMPLE), ("guarantees", GUARANTEES)] {
        let output = run(&mut compile(name, &support::read(path)).unwrap());
        assert_eq!(output.trim(), "ok", "{path}");
    }
    super::run_handlers_program(&mut compile("handlers", &support::read(HANDLERS)).unwrap());
    compile("bench", &support::read(BENCH)).unwrap();

    let misspelt = support::read(EXAMPLE).replace("PermissionDecision.DENY", "\"Deny\"");
    let message = compile("misspelt", &misspelt).unwrap_err();
    assert!(
        message.contains("permissionDecision(\"Deny\")"),
        "{message}"
    );
}

#[test]
fn sources_of_a_command_schema_work_beside_hand_written_classes() {
    let Some(java) = support::toolchain("java") else {
        return;
    };
    let payload = json!({"type": "object", "properties": {"text": {"type": "string"}}});
    let model = support::model(&json!({
        "x-protocol": {"envelope": "command", "discriminator": "event"},
        "x-hooks": {"echo": {"input": payload, "output": payload, "onError": {"text": "failed"}}}
    }));
    let target = Target {
        namespace: "org.example.sdk".to_owned(),
        type_name: "{Hook}Hook{Direction}".to_owned(),
        sources_only: true,
        ..support::target(java)
    };
    let dir = support::scratch();
    support::write(dir.path(), java.emitter().emit(&model, &target));
    let own = [
        (
            "package-info.java",
            "/** An SDK. */ package org.example.sdk;",
        ),
        (
            "Optional.java",
            "package org.example.sdk; class Optional {}",
        ),
        ("Client.java", CLIENT),
    ];
    assert!(own.iter().all(|(name, _)| !dir.path().join(name).exists()));
    support::write(dir.path(), own);
    for class in ["Boolean", "Exception", "Math", "Runnable", "Thread", "Void"] {
        let source = format!("package org.example.sdk; class {class} {{}}");
        support::write(dir.path(), [(format!("{class}.java"), source)]);
    }
    let classes = checked_classes(dir.path());
    let class_path = [vec![classes.path().to_owned()], jackson()].concat();
    let answers = run(&mut start(&class_path, "org.example.sdk.Client"));
    assert_eq!(
        Vec::from_iter(answers.lines()),
        [r#"{"text":"\uD83D"}"#, r#"{"text":"failed"}"#]
    );
}

/// Answers an event with halves of surrogate pairs, and one that is too deep to decode.
const CLIENT: &str = r#"package org.example.sdk;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;

class Client {
  public static void main(String[] args) {
    answer("\"\\ud83d\": 1, \"text\": \"\\ud83d\"");
    answer("\"deep\": " + "[".repeat(100_000) + "]".repeat(100_000));
  }

  static void answer(String properties) {
    byte[] event = ("{" + properties + ", \"event\": \"echo\"}").getBytes(StandardCharsets.UTF_8);
    HookDispatcher.builder()
        .onEcho((EchoHookInput input) -> CompletableFuture.completedFuture(
            EchoHookOutput.builder().text(input.text().orElseThrow()).build()))
        .build()
        .run(new ByteArrayInputStream(event), System.out, System.err);
  }
}
"#;

#[test]
fn java_s_own_names_and_limits_do_not_get_in_the_way() {
    let Some(java) = support::toolchain("java") else {
        return;
    };
    let text = "*/ \\u000a \\\\u0022 \\é {@link x} <b> & \"\"\" \0 🫨\n\n@deprecated";
    let classes = "Builder Con Deprecated Exception GoHandler HookJson IllegalStateException \
                   JsonNode List Long Map Object Optional Override String System Values Void";
    let methods = "build builder class clone getClass hashCode java removeAdditionalProperty \
                   toJson toString values wait";
    let mut defs = Map::new();
    let mut properties = Map::new();
    for class in classes.split(' ') {
        defs.insert(
            class.to_owned(),
            json!({"type": "object", "properties": {"count": {"type": "integer"}}}),
        );
        properties.insert(
            format!("a{class}"),
            json!({"$ref": format!("#/$defs/{class}")}),
        );
    }
    let many = (0..500).map(|index| format!("field{index}"));
    for name in methods
        .split(' ')
        .chain([text])
        .map(String::from)
        .chain(many)
    {
        properties.insert(
            name,
            json!({"type": "string", "description": text, "deprecated": true}),
        );
    }
    let mut hooks = Map::new();
    for index in 0..1000 {
        let payload = json!({"$ref": "#/$defs/GoHandler"});
        hooks.insert(
            format!("hook{index}"),
            json!({"input": payload, "output": payload}),
        );
    }
    hooks.insert(
        "go".to_owned(),
        json!({
            "deprecated": true,
            "input": {"$ref": "#/$defs/GoHandler"},
            "output": {"type": "object", "properties": properties},
            "onError": {"class": "é".repeat(40_000)},
        }),
    );
    let model = support::model(&json!({"description": text, "x-hooks": hooks, "$defs": defs}));
    let dir = support::scratch();
    support::write(
        dir.path(),
        java.emitter().emit(&model, &support::target(java)),
    );
    lint(dir.path());
}
