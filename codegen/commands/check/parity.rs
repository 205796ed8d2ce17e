//! `hookgen check` without a schema: the SDKs are held to what the others have.

use foldhash::HashMap;

use super::finding::{Finding, Report, Rule, Severity, Unverified, enumerate};
use crate::commands::import::Imported;

/// Tempers a report against an imported schema, which nobody has agreed to.
///
/// A hook is an error to lack only if two SDKs have it, and a field only if all the others do.
pub fn temper(report: &mut Report<'_>, imported: &Imported) {
    let subject = |it: &Finding| (it.rule, it.hook.clone(), it.path.clone());
    let mut lacking: HashMap<_, usize> = HashMap::default();
    for finding in &report.findings {
        *lacking.entry(subject(finding)).or_default() += 1;
    }
    if !imported.is_sent {
        // In process, each SDK names and types the values as suits its language.
        report.findings.retain(|it| it.field.is_none());
        report.unverified.retain(|it| it.field.is_none());
    }
    for finding in &mut report.findings {
        let has_hook = |hook: &String| {
            report
                .sdks
                .iter()
                .filter(|it| it.parts.contains_key(hook))
                .count()
        };
        let others = finding.hook.as_ref().map_or(0, has_hook);
        let is_doubtful = match finding.rule {
            Rule::MissingHook => others < 2,
            Rule::MissingField => others < 3 || lacking[&subject(finding)] > 1,
            _ => false,
        };
        // `fix` needs a schema.
        finding.fixable = false;
        if is_doubtful {
            finding.severity = Severity::Warning;
        }
    }
    report.findings.sort_by_key(|it| (it.severity, it.rule));
    let left_out = imported.left_out.iter().map(|it| format!("`{}`", it.hook));
    let doubt = match imported.is_sent {
        false => Some("fields were not compared, since these SDKs pass them in process and need not name them alike".to_owned()),
        true if imported.left_out.is_empty() => None,
        true => Some(format!("fields that only some SDKs have were not compared, in {}; `hookgen import` lists them", enumerate(left_out))),
    };
    let sdk = report.sdks.first().map(|it| it.lang);
    report.unverified.extend(doubt.map(|message| Unverified {
        sdk,
        column: Some(0),
        ..Unverified::new(None, None, None, message)
    }));
}
