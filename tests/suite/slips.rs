//! Slips that people make in a schema's syntax. The message must name the cause and its line.

use crate::support::{hookgen, scratch, write};

#[test]
fn the_cause_and_its_line_are_named() {
    let conflict = "<<<<<<< HEAD\n  a: 1\n=======\n  a: 2\n>>>>>>> other\n";
    for (name, text, line, cause) in [
        (
            "a.yaml",
            format!("x-hooks:\n  b: {{}}\n{conflict}"),
            3,
            "merge conflict",
        ),
        ("a.json", format!("{{\r\n{conflict}}}"), 2, "merge conflict"),
        (
            "a.yaml",
            "x-hooks:\n  a:\n    input:\n      $ref: #/$defs/A\n".to_owned(),
            4,
            "`#` starts a comment",
        ),
        (
            "a.yaml",
            "x-hooks:\n  a: *b\n".to_owned(),
            2,
            "needs an `&name`",
        ),
        (
            "a.yaml",
            "title: a\ntype:\u{a0}object\nx-hooks: {}\n".to_owned(),
            3,
            "no-break space",
        ),
    ] {
        let dir = scratch();
        write(dir.path(), [(name, &text)]);
        let ran = hookgen(dir.path(), &["gen", "--schema", name, "--out", "out"]);
        let is_named =
            ran.stderr.contains(&format!("{name}:{line}:")) && ran.stderr.contains(cause);
        assert!(ran.status == 2 && is_named, "{text}\n{}", ran.stderr);
    }
}

#[test]
fn a_property_that_is_indented_too_little_is_named() {
    let text = "x-hooks:\n  a:\n    input:\n      type: object\n      properties:\n        b: {type: string}\n      cwd:\n        type: string\n      example: {type: string}\n";
    let dir = scratch();
    write(dir.path(), [("a.yaml", text)]);
    let ran = hookgen(dir.path(), &["gen", "--schema", "a.yaml", "--out", "out"]);
    let is_named = ran.stderr.contains("a.yaml:7:") && ran.stderr.contains("into `properties`");
    assert!(ran.status == 0 && is_named, "{ran:?}");
    assert!(!ran.stderr.contains("`example`"), "{ran:?}");
}
