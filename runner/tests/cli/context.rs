//! `lastResultOf` and `extract`.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use serde_json::{Value, json};

use crate::support::*;

fn showing(value: &str, extract: Value) -> Project {
    let rule = json!({"name": "r", "stop": {"type": "respond", "output": {"value": value}}});
    Project::new(json!({"extract": {"task": extract}, "hooks": [rule]}))
}

fn shown(project: &Project) -> Value {
    project.run(&stop()).answer()["value"].take()
}

fn line(kind: &str, content: Value) -> String {
    format!(
        "{}\n",
        json!({"type": kind, "message": {"content": content}})
    )
}

#[test]
fn last_result_of_unwraps_each_form_of_response() {
    let project = showing("${lastResultOf('claim')}", json!({"pattern": "x"}));
    assert_eq!(shown(&project), json!(null));
    let blocks = |text: &str| json!([{"type": "text", "text": text}]);
    let own = json!({"content": blocks("1"), "totalTokens": 5});
    for (response, value) in [
        (json!({"id": 1}), json!({"id": 1})),
        (json!(r#"{"id": 2}"#), json!({"id": 2})),
        (blocks(r#"{"id": 3}"#), json!({"id": 3})),
        (
            json!({"content": blocks("plain"), "isError": false}),
            json!("plain"),
        ),
        (
            json!({"content": blocks("4"), "structuredContent": {"id": 5}}),
            json!({"id": 5}),
        ),
        (
            json!([{"type": "note", "text": "6"}]),
            json!([{"type": "note", "text": "6"}]),
        ),
        (json!({"content": "7"}), json!({"content": "7"})),
        (json!({}), json!({})),
        (own.clone(), own),
    ] {
        project
            .run(&tool_result("mcp__board__claim", response))
            .silent();
        assert_eq!(shown(&project), value);
    }
}

#[test]
fn last_result_of_takes_the_newest_call_of_that_tool_in_this_session() {
    let project = showing(
        "${[lastResultOf('claim'), lastResultOf('mcp__b__claim')]}",
        json!({"pattern": "x"}),
    );
    let tools = [
        "mcp__a__claim",
        "claim",
        "mcp__b__claim",
        "mcp__a__claim",
        "mcp__a__unclaim",
        "x__claim",
    ];
    for (index, tool) in tools.iter().enumerate() {
        project.run(&tool_result(tool, json!(index))).silent();
    }
    project
        .run(&with(
            tool_result("claim", json!(9)),
            json!({"session_id": "other"}),
        ))
        .silent();
    project
        .run(&tool_event("PostToolUseFailure", "claim"))
        .silent();
    assert_eq!(shown(&project), json!([3, 2]));
}

#[test]
fn extract_finds_the_newest_match_in_what_was_said() {
    let project = showing(
        "${[task, task()]}",
        json!({"pattern": "(T|BUG)-\\d+", "messages": 2}),
    );
    assert_eq!(shown(&project), json!([null, null]));
    let mut transcript = String::from("\u{feff}");
    for (more, expected) in [
        (
            line("user", json!("T-1, or rather T-2")).replace('\n', "\r\n"),
            json!("T-2"),
        ),
        (
            line(
                "assistant",
                json!([{"type": "tool_use", "input": {"id": "T-3"}}]),
            ),
            json!("T-2"),
        ),
        (
            line(
                "user",
                json!([{"type": "tool_result", "content": "T-4 ".repeat(50_000)}]),
            ),
            json!("T-2"),
        ),
        (line("summary", json!("T-5")) + "\nnot JSON\n", json!("T-2")),
        (
            line(
                "assistant",
                json!([{"type": "text", "text": "é".repeat(70_000) + "BUG-6"}]),
            ),
            json!("BUG-6"),
        ),
        (line("user", json!("go on")), json!("BUG-6")),
        (line("user", json!("go on")), json!(null)),
        (
            line("user", json!("T-7")) + r#"{"type":"user","message":{"content":"T-8"#,
            json!("T-7"),
        ),
    ] {
        transcript += &more;
        project.write("transcript.jsonl", &transcript);
        assert_eq!(shown(&project), json!([expected, expected]));
    }
}

#[test]
fn extract_passes_over_what_the_agent_wrote_in_the_user_s_place() {
    let project = showing("${task}", json!({"pattern": "T-\\d+", "messages": 1}));
    let marked = |mark: Value| {
        let entry = json!({"type": "user", "message": {"content": "T-2"}});
        format!("{}\n", with(entry, mark))
    };
    let lines = [
        line("user", json!("T-1")),
        marked(json!({"isMeta": true})),
        marked(json!({"isCompactSummary": true})),
        marked(json!({"promptSource": "system"})),
        line("user", json!("<task-notification>T-3")),
    ];
    project.write("transcript.jsonl", lines.concat());
    assert_eq!(shown(&project), json!("T-1"));
}

#[test]
fn a_transcript_is_read_from_its_end() {
    let project = showing("${task}", json!({"pattern": "task (?<value>\\d+)"}));
    let mut file = File::create(project.path("transcript.jsonl")).unwrap();
    file.write_all(line("user", json!("task 1")).as_bytes())
        .unwrap();
    // A hole, where the file system has them.
    file.seek(SeekFrom::Start(1 << 30)).unwrap();
    file.write_all(b"\n").unwrap();
    assert_eq!(shown(&project), json!(null));
    file.write_all(line("user", json!("task 2")).trim_end().as_bytes())
        .unwrap();
    assert_eq!(shown(&project), json!("2"));
    project
        .run(&event("Stop", json!({"transcript_path": "."})))
        .failed(&["transcript", "not a regular file"]);
}
