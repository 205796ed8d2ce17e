//! What the package registries demand of a manifest.

use spdx::{Expression, ParseMode};

use super::Target;
use crate::text::lang::Lang;

/// Who maintains a package and where it lives. Maven Central demands all of it.
#[derive(Debug, Clone, Default)]
pub struct About {
    pub homepage: Option<String>,
    /// The web address of a git repository.
    pub repository: Option<String>,
    pub authors: Vec<Author>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Author {
    pub name: String,
    pub email: Option<String>,
}

impl Author {
    /// Reads `Name` or `Name <email>`.
    pub fn parse(text: &str) -> Option<Self> {
        let (name, email) = match text.trim().split_once('<') {
            Some((name, rest)) => (name.trim(), Some(rest.strip_suffix('>')?)),
            None => (text.trim(), None),
        };
        let is_address = |email: &str| {
            let is_part = |part: &str| {
                !part.is_empty()
                    && part
                        .chars()
                        .all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c))
            };
            email
                .split_once('@')
                .is_some_and(|(user, host)| is_part(user) && is_part(host))
        };
        let is_name = !name.is_empty() && !name.contains(char::is_control);
        (is_name && email.is_none_or(is_address)).then(|| Self {
            name: name.to_owned(),
            email: email.map(str::to_owned),
        })
    }
}

impl std::fmt::Display for Author {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        self.email
            .iter()
            .try_for_each(|email| write!(f, " <{email}>"))
    }
}

/// `license` with the case and the hyphens that SPDX uses: `apache 2.0 or mit` is
/// `Apache-2.0 OR MIT`. Text that is no SPDX expression even then is returned as it is.
pub fn spdx_spelling(license: &str) -> String {
    let is_operator = |word: &str| ["AND", "OR", "WITH", "(", ")"].contains(&&*word.to_uppercase());
    let spaced = license.replace('(', " ( ").replace(')', " ) ");
    let words = Vec::from_iter(spaced.split_whitespace());
    let spell = |words: &[&str]| {
        let id = words.join("-");
        let licenses = spdx::identifiers::LICENSES.iter().map(|it| it.name);
        let exceptions = spdx::identifiers::EXCEPTIONS.iter().map(|it| it.name);
        let mut known = licenses.chain(exceptions).chain(["AND", "OR", "WITH"]);
        let found = known.find(|known| known.eq_ignore_ascii_case(&id));
        found.map_or_else(|| words.join(" "), str::to_owned)
    };
    let terms = words.chunk_by(|a, b| !is_operator(a) && !is_operator(b));
    let spelled = Vec::from_iter(terms.map(spell)).join(" ");
    let spelled = spelled.replace("( ", "(").replace(" )", ")");
    if is_spdx(&spelled, true) {
        spelled
    } else {
        license.to_owned()
    }
}

fn is_spdx(license: &str, allow_deprecated: bool) -> bool {
    let mode = ParseMode {
        allow_deprecated,
        allow_postfix_plus_on_gpl: allow_deprecated,
        ..ParseMode::STRICT
    };
    Expression::parse_mode(license, mode).is_ok()
}

impl Target {
    /// The licence, unless it would keep the language's package from being built or published.
    pub fn license_for(&self, lang: Lang) -> Option<&str> {
        self.license.as_deref().filter(|license| match lang {
            Lang::Rust | Lang::Python => is_spdx(license, true),
            Lang::Dotnet => is_spdx(license, false),
            Lang::Node | Lang::Go | Lang::Java => true,
        })
    }

    /// The version as PyPI takes it. PEP 440 has no place for build metadata, and no pre-release
    /// labels but its own, so any other label makes a development release.
    pub fn python_version(&self) -> String {
        let (release, label, number) = version_parts(&self.version);
        match &*label.to_ascii_lowercase() {
            "" if number.is_none() => release.to_owned(),
            "a" | "alpha" => format!("{release}a{}", number.unwrap_or(0)),
            "b" | "beta" => format!("{release}b{}", number.unwrap_or(0)),
            "rc" | "pre" | "preview" => format!("{release}rc{}", number.unwrap_or(0)),
            _ => format!("{release}.dev{}", number.unwrap_or(0)),
        }
    }

    /// What would go wrong when this package is published, each with a way out.
    pub fn publishing_warnings(&self, lang: Lang) -> Vec<String> {
        if self.sources_only {
            return Vec::new();
        }
        let license = self
            .license
            .as_ref()
            .filter(|_| self.license_for(lang).is_none());
        let license = license.map(|license| {
            format!(
                "the {lang} manifest has no licence, because `{license}` is no current SPDX expression\n\
                 help: write one such as `MIT OR Apache-2.0`, or `LicenseRef-Acme` for your own terms"
            )
        });
        let own = match lang {
            Lang::Python => self.ambiguous_python_version(),
            Lang::Go => self.wrong_go_suffix(),
            _ => None,
        };
        license.into_iter().chain(own).collect()
    }

    fn ambiguous_python_version(&self) -> Option<String> {
        let (_, label, _) = version_parts(&self.version);
        let is_one_word = label.bytes().all(|byte| byte.is_ascii_alphabetic());
        (!is_one_word || self.version.contains('+')).then(|| {
            format!(
                "PyPI cannot hold all of the version `{}`, so the Python package has `{}`\n\
                 help: set a `version` with one label and one number under [generate.python]",
                self.version,
                self.python_version()
            )
        })
    }

    /// Go's tools refuse a version whose major number is not the one that ends the module path.
    fn wrong_go_suffix(&self) -> Option<String> {
        let major = self.version.split('.').next()?;
        let is_gopkg = self.package.starts_with("gopkg.in/");
        let separator = if is_gopkg { ".v" } else { "/v" };
        let is_number = |text: &str| text.parse::<u64>().is_ok();
        let split = self.package.rsplit_once(separator);
        let stem = split.filter(|(_, number)| is_number(number));
        let stem = stem.map_or(self.package.as_str(), |(stem, _)| stem);
        let wanted = match major {
            "0" | "1" if !is_gopkg => stem.to_owned(),
            _ => format!("{stem}{separator}{major}"),
        };
        (wanted != self.package).then(|| {
            format!(
                "Go refuses version {} of the module `{}`\n\
                 help: write package = \"{wanted}\" under [generate.go], or set its `version` there",
                self.version, self.package
            )
        })
    }
}

/// Splits `1.2.3-beta.4+build` into `1.2.3`, `beta` and 4.
fn version_parts(version: &str) -> (&str, &str, Option<u64>) {
    let version = version.split('+').next().unwrap_or_default();
    let (release, pre) = version.split_once('-').unwrap_or((version, ""));
    let label = pre.trim_end_matches(|c: char| c.is_ascii_digit());
    match pre[label.len()..].parse() {
        Ok(number) => (release, label.trim_end_matches(['.', '-']), Some(number)),
        Err(_) => (release, pre, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::LangExt;

    fn target(package: &str, version: &str) -> Target {
        Target {
            package: package.to_owned(),
            version: version.to_owned(),
            ..Lang::Go.target("hooks")
        }
    }

    #[test]
    fn semantic_versions_become_ones_that_pypi_takes() {
        for (semantic, python, is_told) in [
            ("1.2.3", "1.2.3", false),
            ("1.2.3-beta.4", "1.2.3b4", false),
            ("1.2.3-RC1", "1.2.3rc1", false),
            ("1.2.3-nightly.7", "1.2.3.dev7", false),
            ("1.2.3-SNAPSHOT", "1.2.3.dev0", false),
            ("1.2.3-1", "1.2.3.dev1", false),
            ("1.2.3-rc1+build-5", "1.2.3rc1", true),
            ("1.2.3-nightly.20250101.2", "1.2.3.dev2", true),
        ] {
            let target = target("hooks", semantic);
            assert_eq!(target.python_version(), python);
            assert_eq!(
                target.publishing_warnings(Lang::Python).len(),
                usize::from(is_told),
                "{semantic}"
            );
        }
    }

    #[test]
    fn a_go_module_path_ends_in_its_major_version() {
        for (module, version, wanted) in [
            ("a.com/vault", "1.0.0", None),
            ("a.com/b/v2", "2.0.0-rc.1", None),
            ("gopkg.in/b.v1", "1.0.0", None),
            ("a.com/vault", "2.0.0", Some("a.com/vault/v2")),
            ("a.com/b/v2", "10.0.0", Some("a.com/b/v10")),
            ("a.com/b/v2", "0.1.0", Some("a.com/b")),
        ] {
            let warning = target(module, version).wrong_go_suffix();
            assert_eq!(warning.as_ref().and_then(|it| it.split('"').nth(1)), wanted);
        }
    }

    #[test]
    fn only_the_spelling_of_a_licence_is_mended() {
        for (written, spelled) in [
            ("Apache 2.0", "Apache-2.0"),
            (
                "(mit or bsd 3 clause) and Zlib",
                "(MIT OR BSD-3-Clause) AND Zlib",
            ),
            (
                "GPL-2.0-or-later with classpath exception 2.0",
                "GPL-2.0-or-later WITH Classpath-exception-2.0",
            ),
            ("LicenseRef-Acme", "LicenseRef-Acme"),
            ("BSD", "BSD"),
            ("UNLICENSED", "UNLICENSED"),
        ] {
            assert_eq!(spdx_spelling(written), spelled);
        }
        assert!(is_spdx("GPL-3.0", true) && !is_spdx("GPL-3.0", false) && !is_spdx("BSD", true));
    }
}
