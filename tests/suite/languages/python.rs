//! The Python package under its linters, in its consumers' hands and through pip.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use hookgen::internal::languages::LangExt;
use hookgen::internal::languages::Target;
use hookgen::internal::text::lang::Lang;
use hookgen::internal::text::process;
use serde_json::json;

use crate::support::{self, read, run, scratch, write};

/// Makes the package fire `responseSent` before the write, and drop `additionalContext`.
pub const SABOTAGE: &[(&str, &str)] = &[
    (
        "        await _call(write, reply)\n        await reply.mark_sent()\n",
        "        await reply.mark_sent()\n        await _call(write, reply)\n",
    ),
    ("self.additional_context,", "None,"),
];

const LINTERS: [&str; 2] = ["mypy==2.5.0", "ruff==0.17.8"];

/// Rules on top of ruff's defaults. Those left out judge the schema's own names and words.
const RULES: &str = "A,ANN,ARG,ASYNC,B,BLE,C4,DTZ,E,F,FA,FLY,FURB,G,I,ISC,LOG,N,PERF,PGH,PIE,PLE,\
    PLW,PTH,PYI,Q,RET,RSE,RUF,SIM,SLF,SLOT,T10,UP,W";
const EXCEPTIONS: &str = "E501,E741,E742,RUF001,RUF002";

const EXAMPLE: &str = "tests/consumers/python/example.py";
const GUARANTEES: &str = "tests/consumers/python/guarantees.py";
const HANDLERS: &str = "tests/consumers/python/handlers.py";

/// Holds a generated package, or any folder of Python, to mypy and ruff.
pub fn lint(package: &Path) {
    let ruff = |task: &str| {
        let mut command = linter("ruff", package);
        command.args([task, "--no-cache", "--target-version", "py311"]);
        command
    };
    run(ruff("format").arg("--diff"));
    run(&mut ruff("check"));
    run(ruff("check").args(["--extend-select", RULES, "--ignore", EXCEPTIONS]));
    mypy(package, None).unwrap_or_else(|report| panic!("{report}"));
}

/// Type-checks `dir`, which may use the packages installed in `site`.
pub fn mypy(dir: &Path, site: Option<&Path>) -> Result<String, String> {
    let cache = scratch();
    let mut command = linter("mypy", dir);
    command
        .args(["--strict", "--warn-unreachable", "--python-version=3.11"])
        .args(["--enable-error-code=deprecated", "--cache-dir"])
        .arg(cache.path())
        .arg(".")
        .envs(site.map(|site| ("PYTHONPATH", site)));
    process::run(&mut command)
}

fn linter(name: &str, dir: &Path) -> Command {
    let home = support::tools(&LINTERS.join("-").replace("==", "-"), |home| {
        run(python("python".parse().unwrap())
            .args(["-m", "venv"])
            .arg(home));
        run(Command::new(script(home, "pip"))
            .args(["install", "--no-compile"])
            .args(LINTERS));
    });
    let mut command = Command::new(script(&home, name));
    command.current_dir(dir);
    command
}

fn python(lang: Lang) -> Command {
    Command::new(lang.toolchain().tools()[0])
}

fn script(venv: &Path, name: &str) -> PathBuf {
    venv.join(if cfg!(windows) { "Scripts" } else { "bin" })
        .join(name)
}

#[test]
fn the_package_and_our_programs_lint_clean() {
    let Some(lang) = support::toolchain("python") else {
        return;
    };
    let dir = scratch();
    let driver = lang
        .toolchain()
        .test_program(&support::canonical(), &support::target(lang));
    write(dir.path(), support::package(lang));
    write(
        dir.path(),
        [
            ("example.py", read(EXAMPLE)),
            ("guarantees.py", read(GUARANTEES)),
            ("handlers.py", read(HANDLERS)),
            ("bench.py", read("xtask/bench/dispatch/python/main.py")),
            ("driver.py", driver),
        ],
    );
    lint(dir.path());
}

#[test]
fn the_guard_of_hookrun_s_tests_lints_clean() {
    let Some(_) = support::toolchain("python") else {
        return;
    };
    let fixtures = support::root().join("runner/tests/fixtures");
    run(linter("ruff", &fixtures).args(["check", "--no-cache"]));
}

#[test]
fn the_example_and_the_guarantees_hold() {
    let Some(lang) = support::toolchain("python") else {
        return;
    };
    for program in [EXAMPLE, GUARANTEES] {
        run(&mut support::consumer(lang, program).command());
    }
    super::run_handlers_program(&mut support::consumer(lang, HANDLERS).command());
}

#[test]
fn pip_installs_a_typed_package_in_which_a_misspelt_enum_value_is_an_error() {
    let Some(lang) = support::toolchain("python") else {
        return;
    };
    let (package, site, user) = (scratch(), scratch(), scratch());
    let target = Target {
        version: "1.2.3-beta.4".to_owned(),
        license: Some("MIT OR Apache-2.0".to_owned()),
        ..support::target(lang)
    };
    write(
        package.path(),
        lang.emitter().emit(&support::canonical(), &target),
    );
    run(linter("pip", package.path())
        .args(["install", ".", "--target"])
        .arg(site.path()));
    assert!(site.path().join("copilot_hooks-1.2.3b4.dist-info").is_dir());
    run(python(lang)
        .arg(support::root().join(EXAMPLE))
        .env("PYTHONPATH", site.path()));

    let program = "\
from copilot_hooks import Hooks, PermissionDecision, PreToolUseOutput, SessionEndOutput
PreToolUseOutput(permission_decision=PermissionDecision.DENY)
PreToolUseOutput(permission_decision=PermissionDecision.unknown('later'))
PreToolUseOutput(permission_decision='Deny')
PreToolUseOutput(permission_decision=PermissionDecision.DENIED)
Hooks().on_pre_tool_use(lambda call, context: SessionEndOutput())
Hooks().on_pre_tool_use(lambda call, context: PreToolUseOutput())
";
    write(user.path(), [("user.py", program)]);
    let report = mypy(user.path(), Some(site.path())).unwrap_err();
    let refused = |line: &u32| report.contains(&format!("user.py:{line}: error"));
    assert_eq!(
        (1..=7).filter(refused).collect::<Vec<_>>(),
        [4, 5, 6],
        "{report}"
    );
}

/// The schema names its types and fields after what the package's own code uses.
#[test]
fn sources_only_output_is_a_subpackage_beside_hand_written_code() {
    let Some(lang) = support::toolchain("python") else {
        return;
    };
    let def = |name: &str| json!({"$ref": format!("#/$defs/{name}")});
    let branch = |key: &str| {
        json!({"type": "object", "required": [key],
            "properties": {"child": def("Self"), key: {"type": "integer"}}})
    };
    let long = "a name that goes on and on ".repeat(3);
    let model = support::model(&json!({
        "x-protocol": {"envelope": "command", "discriminator": "event"},
        "x-hooks": {"old": {"deprecated": true, "input": def("Known"), "output": def("Known")}},
        "$defs": {
            "Known": {"type": "object", "description": "Ends in \"\"\" or \"", "properties": {
                "classmethod": def("Warning"),
                "datetime": {"type": "number", "format": "unix-millis"},
                "dict": {"type": "object", "additionalProperties": {"type": "string"}},
                "field": {"enum": ["a", long]},
                "object": def("Self"),
                "self": {"type": "null"},
                "str": {"type": "string"},
                long.as_str(): {"type": "boolean"},
            }},
            "Warning": {"type": "object", "required": ["mro"], "properties": {
                "mro": {"type": "string", "deprecated": true},
                "self": {"type": "string", "deprecated": true},
            }},
            "Self": {"anyOf": [branch("left"), branch("right"), {"type": "array", "items": def("Self")}]},
        },
    }));
    let target = Target {
        sources_only: true,
        ..support::target(lang)
    };
    // Each level fits only the second variant, so plain backtracking would never finish.
    let main = r#"import copy
import dataclasses
import warnings

from .hooks import Hooks, Known, WarningType, decode_self, encode_self

tree: object = []
for _ in range(100):
    tree = {"child": tree, "right": 1}
assert encode_self(decode_self(tree)) == tree

payload = {"datetime": 5, "dict": {"k": "v"}, "object": [[]], "self": None, "str": ""}
assert Known.from_dict(payload).to_dict() == payload

# Warnings are errors here, and none of this names a field that it could do without.
old = copy.deepcopy(dataclasses.replace(WarningType.from_dict({"mro": "m"})))
assert old == WarningType(mro_="m")
assert old.to_dict() == {"mro": "m"}
assert "mro_='m'" in repr(old)

with warnings.catch_warnings(record=True, action="always") as caught:
    Hooks().on_old(lambda event: event)  # type: ignore[deprecated]
    old.mro_ = WarningType(mro_="m", self="s").self or ""
assert old.to_dict() == {"mro": "s"}
assert {(it.category, it.filename) for it in caught} == {(DeprecationWarning, __file__)}
assert [str(it.message) for it in caught] == [
    "The old hook is deprecated.",
    "WarningType.self is deprecated.",
    "WarningType.self is deprecated.",
    "WarningType.mro_ is deprecated.",
]
"#;
    let dir = scratch();
    let host = dir.path().join("acme");
    write(&host, [("__init__.py", ""), ("__main__.py", main)]);
    write(&host.join("hooks"), lang.emitter().emit(&model, &target));
    run(python(lang)
        .args(["-W", "error", "-m", "acme"])
        .current_dir(dir.path()));
    lint(dir.path());
}

#[test]
fn a_command_hook_answers_whatever_its_script_makes_of_the_standard_streams() {
    let Some(lang) = support::toolchain("python") else {
        return;
    };
    let payload = json!({"type": "object", "properties": {"text": {"type": "string"}}});
    let model = support::model(&json!({
        "x-protocol": {"envelope": "command", "discriminator": "event"},
        "x-hooks": {"echo": {"input": payload, "output": payload, "onError": {"text": "failed"}}}
    }));
    let target = Target {
        sources_only: true,
        ..support::target(lang)
    };
    let script = r#"import atexit, codecs, io, os, sys
from hooks import Hooks

class Forward:
    def __init__(self, stream):
        self.write, self.flush = stream.write, stream.flush

def echo(event):
    print("noise")
    os.write(1, b"noise")
    raise ValueError("broken")

writer = codecs.getwriter("utf-8")
exec(sys.argv[1])
atexit.register(print, "late")
hooks = Hooks()
hooks.on_echo(echo)
hooks.main()
"#;
    let dir = scratch();
    let dir = dir.path();
    write(&dir.join("hooks"), lang.emitter().emit(&model, &target));
    write(dir, [("main.py", script), ("event", r#"{"event":"echo"}"#)]);
    for (setup, is_logged_to_stderr) in [
        ("sys.stderr = writer(sys.stderr.buffer)", true),
        ("sys.stdout = writer(sys.stdout.detach())", true),
        (
            "sys.stdin = codecs.getreader('utf-8')(sys.stdin.buffer)",
            true,
        ),
        ("sys.stdin = io.StringIO(sys.stdin.read())", true),
        ("sys.stdout = sys.stderr", true),
        ("sys.stderr = sys.stdout", true),
        ("sys.stdout = Forward(sys.stdout)", true),
        ("sys.stderr = Forward(sys.stderr)", true),
        ("sys.stderr = io.StringIO()", false),
        ("sys.stderr = open('log', 'w')", false),
        ("sys.stdout = sys.stderr = open('both', 'w')", false),
        (
            "sys.stdout, sys.stderr = open('twice', 'a'), open('twice', 'a')",
            false,
        ),
    ] {
        let output = python(lang)
            .args(["main.py", setup])
            .current_dir(dir)
            .stdin(File::open(dir.join("event")).unwrap())
            .output()
            .unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{setup}: {stderr}");
        assert_eq!(stdout.trim(), r#"{"text":"failed"}"#, "{setup}");
        assert_eq!(stderr.contains("broken"), is_logged_to_stderr, "{setup}");
    }
    for name in ["log", "both", "twice"] {
        let log = fs::read_to_string(dir.join(name)).unwrap();
        assert!(log.contains("broken") && log.contains("late"), "{log}");
    }

    // Without an output, stdout is given back, and stderr does not follow it.
    let output = python(lang)
        .arg("main.py")
        .arg("atexit.register(lambda: print('logged', file=sys.stderr)); echo = print")
        .current_dir(dir)
        .stdin(File::open(dir.join("event")).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success());
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), "late");
    assert!(String::from_utf8_lossy(&output.stderr).contains("logged"));
}

#[test]
fn read_as_picks_a_variant_s_subclass_by_its_tag() {
    let Some(lang) = support::toolchain("python") else {
        return;
    };
    let variant = |tag: &str| {
        let properties = json!({"type": {"const": tag}, "text": {"type": "string"}});
        json!({"type": "object", "properties": properties, "required": ["type"]})
    };
    let block = json!({"oneOf": [{"$ref": "#/$defs/Text"}, {"$ref": "#/$defs/Image"}]});
    let model = support::model(&json!({
        "x-hooks": {"show": {"input": {"type": "object", "properties": {"block": block}}}},
        "$defs": {"Text": variant("text"), "Image": variant("image")}
    }));
    let target = Target {
        sources_only: true,
        ..support::target(lang)
    };
    let script = r#"from dataclasses import dataclass
from hooks import Image, Text, read_as

@dataclass(kw_only=True)
class Ranked(Text):
    rank: int = 0

@dataclass
class Page:
    blocks: list[Ranked | Image]

page = read_as(Page, {"blocks": [{"type": "image"}, {"type": "text", "rank": 2}]})
assert list(map(type, page.blocks)) == [Image, Ranked], page
assert page.blocks[1].rank == 2
"#;
    let dir = scratch();
    let dir = dir.path();
    write(&dir.join("hooks"), lang.emitter().emit(&model, &target));
    run(python(lang).args(["-c", script]).current_dir(dir));
}
