//! Checks a hand-written SDK.
//!
//! Only the files that name a hook are parsed, into outlines that are alike in every language.
//! From these the checker learns how the SDK names its types (`families`), where users register
//! handlers (`slots`), and which tables and guards list every hook (`lists`, `tables`). Each hook
//! is then held to what the SDK does for the others (`parts`), and each payload type to the schema
//! (`fields`). Where that needs another file, such as the one with a base type, it is parsed too
//! and the survey is done again.

mod exports;
mod families;
mod fields;
mod files;
mod index;
mod lists;
mod names;
mod outline;
mod parts;
mod payloads;
mod renames;
mod slots;
mod survey;
mod tables;
mod unknown;

use std::collections::HashSet;

use aho_corasick::AhoCorasick;

use self::exports::Exports;
use self::files::File;
use self::index::Wants;
pub use self::names::Names;
use self::survey::Survey;
use super::finding::{Finding, Rule, Sdk};
use super::syntax::FileKind;
use crate::config::check::HandWritten;
use crate::schema::model::Model;
use crate::text::diagnostic::{Error, Result, suggest};
use crate::text::lang::Lang;

/// How often the survey may ask for more files, which is how many files deep inheritance goes.
const MAX_ROUNDS: usize = 16;

pub fn check(model: &Model, sdk: &HandWritten) -> Result<(Sdk, Vec<Finding>)> {
    let lang = sdk.lang;
    let wires: Vec<String> = model.hooks.iter().map(|hook| hook.wire.clone()).collect();
    if let Some(name) = sdk
        .hook_names
        .keys()
        .find(|name| model.hook(name).is_none())
    {
        let help = suggest(name, &Vec::from_iter(wires.iter().map(String::as_str)));
        return Err(Error::new(format!(
            "`hook-names` of the {lang} SDK has the unknown hook `{name}`; {help}"
        )));
    }
    let names = Names::new(wires, &sdk.hook_names);
    let mut files = files::read(lang, &sdk.path, &sdk.exclude)?;
    files::parse(&mut files, lang, |file| {
        is_written(file)
            && (names.occur_in(&file.text) || names.occur_in(&file.relative.to_string_lossy()))
    });

    let mut survey = Survey::take(model, sdk, &names, &files);
    for _ in 0..MAX_ROUNDS {
        if !supply(&survey.wants, &mut files, lang, &names) {
            break;
        }
        survey = Survey::take(model, sdk, &names, &files);
    }
    let Survey {
        mut findings,
        parts,
        payload_types,
        ..
    } = survey;

    let exports = Exports::follow(sdk, &mut files, &payload_types);
    findings.extend(
        payload_types
            .chunk_by(|a, b| a.hook == b.hook)
            .filter_map(|types| exports.check(types)),
    );
    for file in files.iter().filter(|file| is_written(file)) {
        if let Some(line) = file.outline.error.filter(|_| names.occur_in(&file.text)) {
            let message =
                "this file mentions a hook and parsed only in part, so findings may be wrong";
            findings.push(Finding::new(
                Rule::UnparsedSource,
                None,
                file.place(line),
                message.to_owned(),
            ));
        }
    }
    Ok((
        Sdk {
            lang,
            path: sdk.path.clone(),
            generated: false,
            parts,
        },
        findings,
    ))
}

fn is_written(file: &File) -> bool {
    !file.generated && file.kind != FileKind::Compiled
}

/// Parses the files that may hold what the survey wants. Returns whether there were any.
fn supply(wants: &Wants, files: &mut [File], lang: Lang, names: &Names) -> bool {
    let types = AhoCorasick::new(&wants.types)
        .ok()
        .filter(|_| !wants.types.is_empty());
    let declares = |file: &File| {
        let mut found = types
            .iter()
            .flat_map(|types| types.find_overlapping_iter(&file.text));
        found.any(|found| may_declare(&file.text[..found.start()], &file.text[found.end()..]))
    };
    let renames = |file: &File| {
        const MINIFIED_LINE: usize = 500;
        let text = &file.text;
        if wants.renames.is_empty()
            || !(text.contains("hook") || text.contains("Hook"))
            || text.len() > MINIFIED_LINE * text.lines().count()
        {
            return false;
        }
        let words: HashSet<&str> = text
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .collect();
        let converts = ["amel", "nake"].iter().any(|case| text.contains(case));
        wants.renames.iter().any(|(wire, name)| {
            (converts && names::key(wire) == names::key(name))
                || (words.contains(name.as_str()) && text.contains(wire))
        })
    };
    files::parse(files, lang, |file| match (file.kind, file.generated) {
        (FileKind::Compiled, generated) => !generated && renames(file),
        (_, true) => declares(file) || (wants.generated && names.occur_in(&file.text)),
        (_, false) => declares(file) || renames(file),
    })
}

/// Whether a name between these two texts may be that of a type being declared.
fn may_declare(before: &str, after: &str) -> bool {
    const KEYWORDS: &[&str] = &[
        "class ",
        "struct ",
        "interface ",
        "type ",
        "record ",
        "enum ",
    ];
    let starts_line = before.trim_end_matches([' ', '\t']).ends_with('\n') || before.is_empty();
    let defined = [" = ", " struct", ": TypeAlias"]
        .iter()
        .any(|mark| after.starts_with(mark));
    !after.starts_with(|next: char| next.is_alphanumeric() || next == '_')
        && (KEYWORDS.iter().any(|keyword| before.ends_with(keyword)) || (starts_line && defined))
}
