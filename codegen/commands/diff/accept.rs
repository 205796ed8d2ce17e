//! Matches the breaks that `hookgen.toml` accepts with the changes.

use foldhash::{HashMap, HashSet};

use super::change::Change;
use crate::config::Acceptance;

/// Marks the accepted breaks. Returns a warning for each entry that accepts none.
pub fn apply(accepted: &[Acceptance], changes: &mut [Change]) -> Vec<String> {
    let reasons: HashMap<&str, &String> = accepted
        .iter()
        .map(|entry| (entry.change.as_str(), &entry.reason))
        .collect();
    let mut used = HashSet::default();
    for change in changes.iter_mut().filter(|change| change.breaks()) {
        if let Some((id, reason)) = reasons.get_key_value(change.id.as_str()) {
            change.accepted = Some((*reason).clone());
            used.insert(*id);
        }
    }
    accepted
        .iter()
        .filter(|entry| !used.contains(entry.change.as_str()))
        .map(|Acceptance { change, .. }| {
            format!(
                "warning: no breaking change is {change:?}; remove its [[accept]] once it is merged"
            )
        })
        .collect()
}
