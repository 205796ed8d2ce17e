//! `hookrun install`.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

const SETTINGS: &str = ".claude/settings.json";
const COMMAND: &str = r#"hookrun run --rules "$CLAUDE_PROJECT_DIR/rules.json""#;

/// A project in which hookrun is on `PATH`.
fn project(rules: impl ToString) -> Project {
    let mut project = Project::new(rules);
    let folder = Path::new(HOOKRUN).parent().unwrap();
    project.env.push(("PATH", folder.display().to_string()));
    project
}

fn install(project: &Project) -> Exit {
    project.hookrun("install --rules rules.json")
}

fn hooks(project: &Project) -> Value {
    let text = project.read(SETTINGS);
    serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}')).unwrap()["hooks"].take()
}

fn group(command: &str) -> Value {
    json!({"hooks": [{"type": "command", "command": command}]})
}

#[test]
fn the_breaker_gets_the_example_settings_and_a_second_run_changes_nothing() {
    let project = project("");
    project.write(".claude/rules.json", read("examples/circuit-breaker.json"));
    let run = |command: &str| project.hookrun(&format!("{command} --rules .claude/rules.json"));
    assert_has(run("install").succeeded(), &["registered PostToolBatch, "]);
    let example: Value = serde_json::from_str(&read("examples/settings.json")).unwrap();
    assert_eq!(hooks(&project), example["hooks"]);
    let first = project.read(SETTINGS);
    assert_has(run("install").succeeded(), &["up to date"]);
    assert_eq!(project.read(SETTINGS), first);
    run("check").succeeded();
}

#[test]
fn fail_closed_is_registered_when_a_rule_can_deny() {
    let specific = |specific: Value| json!({"hookSpecificOutput": specific});
    let request = |behavior: &str| {
        specific(json!({"hookEventName": "PermissionRequest", "decision": {"behavior": behavior}}))
    };
    for (event, output, closed) in [
        ("PreToolUse", permission("deny", ""), true),
        ("PreToolUse", permission("ask", ""), true),
        ("PreToolUse", permission("${toolInput.x}", ""), true),
        ("PreToolUse", json!("${toolInput}"), true),
        ("PreToolUse", json!({"continue": false}), true),
        ("PermissionRequest", request("deny"), true),
        ("PermissionRequest", request("allow"), false),
        ("PreToolUse", permission("allow", "deny ${toolName}"), false),
        ("Stop", json!({"decision": "block"}), false),
    ] {
        let project = project(json!({"hooks": [responding("r", event, output.clone())]}));
        // A bare halt draws a warning, since it lets the tool run first.
        assert_eq!(install(&project).status, 0, "{output}");
        let flag = if closed { " --fail-closed" } else { "" };
        let expected = json!({event: [group(&format!("{COMMAND}{flag}"))]});
        assert_eq!(hooks(&project), expected, "{output}");
    }
}

#[test]
fn the_rest_of_the_file_stays_byte_for_byte() {
    let before = "\u{feff}{\r\n\t\"zeta\": [1.50,   \"\\u00e9é\"],\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\"hooks\": [{\"command\": \"say done\"}]}\r\n\t\t]\r\n\t},\r\n\t\"alpha\": {}\r\n}";
    let rule = with(counter("r"), json!({"if": "lastResultOf('claim')"}));
    let project = project(json!({"hooks": [rule]}));
    project.write(SETTINGS, before);
    install(&project).succeeded();
    let theirs = json!({"hooks": [{"command": "say done"}]});
    assert_eq!(
        hooks(&project),
        json!({"Stop": [theirs, group(COMMAND)], "PostToolUse": [group(COMMAND)]})
    );
    assert!(!project.read(SETTINGS).replace("\r\n", "").contains('\n'));

    project.write("rules.json", r#"{"hooks": []}"#);
    assert_has(
        install(&project).succeeded(),
        &["unregistered PostToolUse and Stop"],
    );
    assert_eq!(project.read(SETTINGS), before);
}

#[test]
fn hooks_written_by_hand_keep_their_options() {
    let project = project(read("examples/session-flag.json"));
    project.write("other.json", "");
    let own =
        json!({"command": "hookrun run --rules rules.json --state s.db || true", "timeout": 5});
    let other = json!({"command": "hookrun run --rules other.json"});
    let before = json!({
        "PreToolUse": [{"matcher": "Edit", "hooks": [own]}],
        "Stop": [{"hooks": [own, other, own]}, {"hooks": [own, own]}],
    });
    project.write(SETTINGS, json!({"hooks": before}).to_string());
    assert_has(&install(&project).stderr, &["keeps its matcher `Edit`"]);
    let closed = "hookrun run --fail-closed --rules rules.json --state s.db || true";
    let expected = json!({
        "PreToolUse": [{"matcher": "Edit", "hooks": [{"command": closed, "timeout": 5}]}],
        "Stop": [{"hooks": [other]}],
        "UserPromptSubmit": [group(closed)],
    });
    assert_eq!(hooks(&project), expected);

    let direct = |args: &[&str]| json!([{"hooks": [{"type": "command", "command": "hookrun", "args": args}]}]);
    let args = ["run", "--rules", "rules.json", "--fail-closed"];
    let before = json!({"hooks": {"PreToolUse": direct(&args[..3])}});
    project.write(SETTINGS, before.to_string());
    install(&project).succeeded();
    let expected = json!({"PreToolUse": direct(&args), "UserPromptSubmit": direct(&args)});
    assert_eq!(hooks(&project), expected);
}

#[test]
fn bad_rules_or_settings_change_nothing() {
    let project = project(json!({"hooks": [counter("r")]}));
    for (settings, cause) in [
        ("{\n\"a\": 1,\n}", "settings.json:2:"),
        ("[]", "expected an object"),
        (r#"{"hooks": []}"#, "expected an object"),
        (r#"{"hooks": {"Stop": {}}}"#, "expected a list"),
        (r#"{"hooks": {}, "hooks": {}}"#, "duplicate key"),
    ] {
        project.write(SETTINGS, settings);
        install(&project).failed(&[cause]);
        assert_eq!(project.read(SETTINGS), settings);
    }
    project.write(SETTINGS, "");
    let misspelt = with(counter("r"), json!({"if": "toolNmae"}));
    project.write("rules.json", json!({"hooks": [misspelt]}).to_string());
    install(&project).failed(&["toolNmae"]);
    assert_eq!(project.read(SETTINGS), "");
}

#[test]
fn the_user_s_own_settings_get_the_whole_path() {
    let project = project(json!({"hooks": [counter("r")]}));
    let install = "install --rules rules.json --settings home/.claude/settings.json";
    project.hookrun(install).succeeded();
    assert!(!project.has(SETTINGS));
    let settings = project.read("home/.claude/settings.json");
    assert!(settings.contains("/rules.json") && !settings.contains("CLAUDE_PROJECT_DIR"));
}

#[cfg(unix)]
#[test]
fn the_command_works_off_path_and_with_any_file_name_and_a_link_stays() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut project = Project::new("");
    project.env.push(("PATH", "/nowhere".to_owned()));
    let name = ".claude/é \"$(echo x)`echo y`\\'.json";
    let block = json!({"decision": "block"});
    let rules = json!({"hooks": [responding("r", "Stop", block.clone())]});
    project.write(name, rules.to_string());
    project.write("shared.json", "{}");
    let shared = project.path("shared.json");
    fs::set_permissions(&shared, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&shared, project.path(SETTINGS)).unwrap();
    let install = || {
        let child = project
            .command(HOOKRUN)
            .args(["install", "--rules", name])
            .spawn();
        Exit::of(child.unwrap())
    };
    assert_has(&install().stderr, &["not on PATH"]);
    assert_has(install().succeeded(), &["up to date"]);
    assert!(project.path(SETTINGS).is_symlink());
    assert_eq!(
        fs::metadata(shared).unwrap().permissions().mode() & 0o777,
        0o640
    );

    let hooks = hooks(&project);
    let mut shell = project.command("/bin/sh");
    shell
        .args([
            "-c",
            hooks["Stop"][0]["hooks"][0]["command"].as_str().unwrap(),
        ])
        .env("CLAUDE_PROJECT_DIR", project.path(""))
        .current_dir(project.path("home"));
    assert_eq!(
        Exit::of(send(shell.spawn().unwrap(), &stop())).answer(),
        block
    );
}

#[cfg(unix)]
#[test]
fn a_hookrun_of_npm_or_a_python_environment_is_named_by_its_path() {
    for folder in ["node_modules/.bin", ".venv/bin"] {
        let mut project = Project::of_rules(&[counter("r")]);
        project.write(".venv/pyvenv.cfg", "");
        let bin = project.path("").canonicalize().unwrap().join(folder);
        std::fs::create_dir_all(&bin).unwrap();
        std::os::unix::fs::symlink(HOOKRUN, bin.join("hookrun")).unwrap();
        project.env.push(("PATH", bin.display().to_string()));
        install(&project).succeeded();
        let program = format!("\"$CLAUDE_PROJECT_DIR/{folder}/hookrun\"");
        let command = COMMAND.replace("hookrun", &program);
        assert_eq!(hooks(&project), json!({"Stop": [group(&command)]}));
        assert_has(install(&project).succeeded(), &["up to date"]);
    }
}
