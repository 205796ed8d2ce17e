//! Deliberate breaks, as `hookgen.toml` records them.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::change::Change;
use crate::cli::tell;
use crate::config::problem;
use crate::diagnostic::Diagnostic;

/// One deliberate break and its cause.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AcceptFile {
    /// The id that `hookgen diff` prints for the change.
    change: String,
    /// Why the break is worth it. The report shows it.
    #[schemars(with = "String")]
    reason: Spanned<String>,
}

#[derive(Debug)]
pub struct Acceptance {
    change: String,
    reason: String,
}

impl AcceptFile {
    pub fn resolve(&self, errors: &mut Vec<Diagnostic>) -> Acceptance {
        let reason = self.reason.get_ref().trim();
        if reason.is_empty() {
            errors.push(problem(
                self.reason.span(),
                "an accepted break needs a reason",
                "say why it is worth it",
            ));
        }
        Acceptance {
            change: self.change.clone(),
            reason: reason.to_owned(),
        }
    }
}

/// Marks the accepted breaks, and warns of each entry that accepts none.
pub fn apply(accepted: &[Acceptance], changes: &mut [Change]) {
    let reasons: HashMap<&str, &String> = accepted
        .iter()
        .map(|entry| (entry.change.as_str(), &entry.reason))
        .collect();
    let mut used = HashSet::new();
    for change in changes.iter_mut().filter(|change| change.breaks()) {
        if let Some((id, reason)) = reasons.get_key_value(change.id.as_str()) {
            change.accepted = Some((*reason).clone());
            used.insert(*id);
        }
    }
    for Acceptance { change, .. } in accepted {
        if !used.contains(change.as_str()) {
            tell(format_args!(
                "warning: no breaking change is {change:?}; remove its [[accept]] once it is merged"
            ));
        }
    }
}
