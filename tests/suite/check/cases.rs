//! The small SDKs in `tests/sdk-cases`, each of one kind of code.

use std::fs;

use serde_json::Value;

use super::json;
use crate::support::{assert_snapshot, hookgen, read, root};

#[test]
fn each_case_is_read_as_its_snapshot_says_and_has_exactly_its_findings() {
    let folders = fs::read_dir(root().join("tests/sdk-cases"))
        .unwrap()
        .map(|it| it.unwrap().path());
    let folders = Vec::from_iter(folders.filter(|it| it.is_dir()));
    assert!(folders.len() >= 100);
    for folder in folders {
        let path = format!("tests/sdk-cases/{}", folder.file_name().unwrap().display());
        let case: Value = serde_json::from_str(&read(&format!("{path}/case.json"))).unwrap();
        let sdk = format!("--sdk={}=sdk", case["lang"].as_str().unwrap());
        let check = |flag| hookgen(&folder, &["check", "--schema=schema.json", &sdk, flag]);
        let line = |finding: &Value| {
            let names = Vec::from_iter(
                [&finding["hook"], &finding["field"]]
                    .into_iter()
                    .filter_map(Value::as_str),
            );
            Value::from(format!(
                "{} {}",
                finding["rule"].as_str().unwrap(),
                names.join(".")
            ))
        };
        let mut found = Vec::from_iter(
            json(&check("--format=json"))["findings"]
                .as_array()
                .unwrap()
                .iter()
                .map(line),
        );
        let mut expected = case["findings"].as_array().unwrap().clone();
        for list in [&mut found, &mut expected] {
            list.sort_by_key(Value::to_string);
        }
        assert_eq!(found, expected, "{path}");
        assert_snapshot(&format!("{path}/report.txt"), &check("--explain").stdout);
    }
}
