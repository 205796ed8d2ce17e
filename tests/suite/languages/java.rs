//! The Java package, as javac, Maven and a user's program see it.

use std::path::{Path, PathBuf};
use std::process::Command;

use hookgen::internal::lang::{Lang, Target};
use hookgen::internal::testing;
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

/// The oldest Jackson that the manual promises. Test programs build with the pom's.
const OLDEST_JACKSON: &str = "2.18.10";

/// Compiles every source under `package` with all of javac's warnings and doclint's as errors.
pub fn lint(package: &Path) {
    let classes = support::scratch();
    run(javac(&jackson(), classes.path())
        .arg("-Xdoclint:all/protected")
        .args(files(package, "java")));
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

/// Compiles a program against the classes that the example was built with.
fn compile(java: Lang, source: &str) -> Result<String, String> {
    let mut class_path = jackson();
    class_path.push(
        support::consumer(java, EXAMPLE)
            .workspace
            .dir
            .join("classes"),
    );
    let dir = support::scratch();
    support::write(dir.path(), [("Main.java", source)]);
    testing::run(javac(&class_path, dir.path()).arg(dir.path().join("Main.java")))
}

#[test]
fn the_committed_package_and_the_benchmark_lint_clean() {
    let Some(java) = support::toolchain("java") else {
        return;
    };
    lint(&support::root().join("generated/java"));
    compile(java, &support::read("xtask/bench/dispatch/java/main.java")).unwrap();
}

#[test]
fn the_example_and_the_guarantees_hold() {
    let Some(java) = support::toolchain("java") else {
        return;
    };
    for path in [EXAMPLE, "tests/consumers/java/guarantees.java"] {
        let output = run(&mut support::consumer(java, path).command());
        assert_eq!(output.trim(), "ok", "{path}");
    }
}

#[test]
fn a_misspelt_enum_value_does_not_compile() {
    let Some(java) = support::toolchain("java") else {
        return;
    };
    let source = support::read(EXAMPLE).replace("PermissionDecision.DENY", "\"Deny\"");
    let message = compile(java, &source).unwrap_err();
    assert!(
        message.contains("permissionDecision(\"Deny\")"),
        "{message}"
    );
}

#[test]
fn maven_packs_a_jar_that_runs_the_example() {
    let Some(java) = support::toolchain("java") else {
        return;
    };
    let dir = support::scratch();
    support::write(dir.path(), support::package(java));
    support::write(dir.path(), [("Main.java", support::read(EXAMPLE))]);
    run(maven(dir.path()).arg("package"));
    let class_path = [files(&dir.path().join("target"), "jar"), jackson()].concat();
    let output = run(Command::new("java")
        .arg("-cp")
        .arg(std::env::join_paths(class_path).unwrap())
        .arg(dir.path().join("Main.java")));
    assert_eq!(output.trim(), "ok");
}

#[test]
fn sources_only_output_compiles_beside_hand_written_classes() {
    let Some(java) = support::toolchain("java") else {
        return;
    };
    let target = Target {
        namespace: "org.example.sdk".to_owned(),
        type_name: "{Hook}Hook{Direction}".to_owned(),
        sources_only: true,
        ..support::target(java)
    };
    let dir = support::scratch();
    support::write(dir.path(), java.emit(&support::canonical(), &target));
    let own = [
        (
            "package-info.java",
            "/** An SDK. */ package org.example.sdk;",
        ),
        (
            "Optional.java",
            "package org.example.sdk; class Optional {}",
        ),
        (
            "Client.java",
            "package org.example.sdk; class Client {
               HookDispatcher hooks = HookDispatcher.builder()
                   .onPreToolUse((PreToolUseHookInput input, HookContext context) -> null)
                   .build();
             }",
        ),
    ];
    assert!(own.iter().all(|(name, _)| !dir.path().join(name).exists()));
    support::write(dir.path(), own);
    lint(dir.path());
}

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
    support::write(dir.path(), java.emit(&model, &support::target(java)));
    lint(dir.path());
}
