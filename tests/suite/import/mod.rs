//! `hookgen import`, `init --adopt`, and `check` without a schema.

mod adopt;
mod generated;
mod parity;
mod schema;
mod traffic;

use std::fs;

use crate::sdks::Project;

/// The small SDKs, each with its manifest, and no schema.
fn repository() -> Project {
    let project = Project::new();
    fs::remove_file(project.dir().join("schema.json")).unwrap();
    for manifest in [
        "rust/Cargo.toml",
        "python/pyproject.toml",
        "go/go.mod",
        "dotnet/Acme.csproj",
        "java/pom.xml",
    ] {
        project.write(manifest, "");
    }
    project.write("node/package.json", "{}");
    project
}
