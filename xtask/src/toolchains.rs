//! Provides the toolchains that are not on `PATH`, from conda-forge into `target/`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use hookgen::internal::languages::program::missing_tools;
use hookgen::internal::text::lang::Lang;

use crate::Result;
use crate::root;

/// How conda-forge ships a language's toolchain.
struct Recipe {
    lang: &'static str,
    packages: &'static [&'static str],
    /// A variable that must name the toolchain's home, and that folder within the installation.
    home: Option<(&'static str, &'static str)>,
}

const RECIPES: &[Recipe] = &[
    Recipe {
        lang: "node",
        packages: &["nodejs=20"],
        home: None,
    },
    Recipe {
        lang: "python",
        packages: &["python=3.11", "pip"],
        home: None,
    },
    Recipe {
        lang: "go",
        packages: &["go-nocgo"],
        home: None,
    },
    Recipe {
        lang: "dotnet",
        packages: &["dotnet-sdk=8"],
        home: Some(("DOTNET_ROOT", "lib/dotnet")),
    },
    Recipe {
        lang: "java",
        packages: &["openjdk=17", "maven"],
        home: Some(("JAVA_HOME", "lib/jvm")),
    },
];

pub struct Toolchains {
    /// The variables under which a child process finds them all.
    pub env: Vec<(&'static str, OsString)>,
    pub missing: Vec<Lang>,
}

pub fn provide() -> Result<Toolchains> {
    let mut path: Vec<PathBuf> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let mut toolchains = Toolchains {
        env: Vec::new(),
        missing: Vec::new(),
    };
    for lang in Lang::all().filter(|lang| !missing_tools(*lang).is_empty()) {
        let prefix = root().join("target/toolchains").join(lang.id());
        let Some(recipe) = RECIPES
            .iter()
            .find(|recipe| recipe.lang == lang.id() && install(recipe, &prefix))
        else {
            eprintln!(
                "*** SKIPPING {}: not on PATH: {}",
                lang.title(),
                missing_tools(lang).join(", ")
            );
            toolchains.missing.push(lang);
            continue;
        };
        // After the user's own folders, so that a package's dependencies hide none of their tools.
        path.extend(recipe.home.map(|(_, folder)| prefix.join(folder)));
        path.push(prefix.join("bin"));
        toolchains.env.extend(
            recipe
                .home
                .map(|(name, folder)| (name, prefix.join(folder).into())),
        );
    }
    toolchains.env.push(("PATH", std::env::join_paths(path)?));
    Ok(toolchains)
}

fn install(recipe: &Recipe, prefix: &Path) -> bool {
    let stamp = prefix.join(".installed");
    stamp.exists()
        || ["micromamba", "conda"].iter().any(|installer| {
            let _ = std::fs::remove_dir_all(prefix);
            eprintln!(
                "Installing {} into {} with {installer}, if that is present",
                recipe.packages.join(" "),
                prefix.display()
            );
            let mut command = Command::new(installer);
            command.args([
                "create",
                "--yes",
                "--quiet",
                "--override-channels",
                "--channel",
                "conda-forge",
                "--prefix",
            ]);
            command
                .arg(prefix)
                .args(recipe.packages)
                .status()
                .is_ok_and(|status| status.success())
                && std::fs::write(&stamp, "").is_ok()
        })
}
