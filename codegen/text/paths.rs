//! Paths, and places in files as reports show them.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Place {
    /// With `/` between folders, and from the working directory unless it was given as absolute.
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

impl Place {
    pub fn new(path: &Path, line: Option<usize>) -> Self {
        let path = path
            .strip_prefix(".")
            .ok()
            .filter(|rest| *rest != Path::new(""))
            .unwrap_or(path);
        let file = path
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        Self { file, line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// `path` without `.` and with `..` folded in, as the parts of a URI are.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}
