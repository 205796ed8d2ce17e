//! The npm packages that the tests run, installed on first use.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use hookgen::internal::text::process;

use crate::support::file;

/// The folder that has `board-server` and `mcp-server-memory`.
pub static SERVERS: LazyLock<PathBuf> = LazyLock::new(|| {
    let packages = [
        "@modelcontextprotocol/server-memory@2026.8.31",
        "@modelcontextprotocol/sdk@1.32.3",
    ];
    let tools = install("mcp", &packages);
    let server = "board-server.mjs";
    fs::copy(file("tests/fixtures").join(server), tools.join(server)).unwrap();
    let bin = tools.join("node_modules/.bin");
    let launcher = bin.join("board-server");
    let script = "#!/bin/sh\nexec node \"$(dirname \"$0\")/../../board-server.mjs\" \"$@\"\n";
    fs::write(&launcher, script).unwrap();
    fs::set_permissions(launcher, fs::Permissions::from_mode(0o755)).unwrap();
    bin
});

/// Installs packages into a folder under `target/`, and gives that folder.
pub fn install(name: &str, packages: &[&str]) -> PathBuf {
    let tools = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tools");
    let tools = tools.join(name);
    let stamp = tools.join("installed");
    if fs::read_to_string(&stamp).ok() != Some(packages.join(" ")) {
        fs::create_dir_all(&tools).unwrap();
        let mut npm = Command::new("npm");
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund"]);
        process::run(npm.arg("--prefix").arg(&tools).args(packages))
            .expect("these tests need Node and npm");
        fs::write(stamp, packages.join(" ")).unwrap();
    }
    tools
}
