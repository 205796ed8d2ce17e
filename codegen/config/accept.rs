//! Deliberate breaks, as `hookgen.toml` records them.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::problem;
use crate::text::diagnostic::Diagnostic;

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
    pub change: String,
    pub reason: String,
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
