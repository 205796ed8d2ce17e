//! The project's folder. A hook runs wherever the agent has changed to, which may be elsewhere.

use std::env;
use std::path::{self, Path, PathBuf};

use hookgen::internal::text::paths;

/// The variable in which Claude Code gives its hooks the project's folder.
pub const VARIABLE: &str = "CLAUDE_PROJECT_DIR";

/// The folders in which agents keep a project's settings.
const AGENT_FOLDERS: [&str; 3] = [".claude", ".codex", ".gemini"];

/// The project that the rules apply to: the one that the agent names, else the one that holds the
/// rules file, else the working directory.
pub fn of_rules(rules: &Path) -> PathBuf {
    match env::var_os(VARIABLE).filter(|folder| !folder.is_empty()) {
        Some(folder) => absolute(Path::new(&folder)),
        None => holding(rules).unwrap_or_else(|| absolute(Path::new("."))),
    }
}

/// `/work/app` for `/work/app/.claude/rules.json`. What lies in `~/.claude` belongs to no one
/// project.
pub fn holding(file: &Path) -> Option<PathBuf> {
    let file = absolute(file);
    let is_agent_folder = |folder: &&Path| AGENT_FOLDERS.iter().any(|name| folder.ends_with(name));
    let project = file.ancestors().find(is_agent_folder)?.parent()?;
    let is_home = dirs::home_dir().is_some_and(|home| is_same(&home, project));
    (!is_home).then(|| project.to_owned())
}

pub fn absolute(path: &Path) -> PathBuf {
    paths::normalize(&path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// Whether two paths lead to one file or folder that exists.
pub fn is_same(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
