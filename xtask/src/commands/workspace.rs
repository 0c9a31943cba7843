//! Asks cargo about the workspace's packages, and has it build their binaries.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{ensure, Context, Result};
use serde_json::Value;

use crate::support::{files, text};

/// The folder that holds a workspace's cases.
const DATA: &str = "judge-data";

#[derive(Clone)]
pub struct Workspace {
    pub root: PathBuf,
    /// Where tasks keep their own files, below cargo's target folder.
    pub scratch: PathBuf,
    /// Every package but `xtask`.
    pub packages: Vec<Package>,
}

#[derive(Clone)]
pub struct Package {
    pub name: String,
    pub edition: String,
    /// Each binary's name and root file.
    pub binaries: BTreeMap<String, PathBuf>,
    /// The library's name in code, and its root file.
    pub library: Option<(String, PathBuf)>,
    /// The packages that it cannot be built without, on one platform or on all.
    pub needs: Vec<Dependency>,
}

#[derive(Clone)]
pub struct Dependency {
    pub package: String,
    /// The name in code, where the manifest gives it another than its library's.
    pub rename: Option<String>,
    /// The platforms that need it, such as `cfg(unix)`. `None` for all.
    pub target: Option<String>,
    /// Whether it lies in a folder, and not in a registry or a git repository.
    pub is_local: bool,
}

/// What one call of `cargo build` has made.
pub struct CargoBuild {
    pub profile: Profile,
    /// Each problem's binary.
    pub binaries: BTreeMap<String, PathBuf>,
    /// The compiled form of each library, by the library's root file.
    pub libraries: BTreeMap<PathBuf, PathBuf>,
}

impl Workspace {
    /// The Cargo workspace around the current folder, if that has a `judge-data` folder.
    pub fn around_here() -> Result<Option<Self>> {
        let here = env::current_dir().unwrap_or_default();
        // Looking for the two names first spares all other folders a call of cargo.
        let has_both = |it: &&Path| it.join("Cargo.toml").is_file() && it.join(DATA).is_dir();
        let Some(folder) = here.ancestors().find(has_both) else { return Ok(None) };
        let workspace = Self::at(folder)
            .with_context(|| format!("cannot read the workspace in {}", folder.display()))?;
        Ok(Some(workspace).filter(|workspace| workspace.data().is_dir()))
    }

    fn at(folder: &Path) -> Result<Self> {
        let output =
            stdout_of(cargo("metadata", folder).args(["--no-deps", "--format-version=1"]))?;
        let metadata: Value = serde_json::from_str(&output)?;
        let packages = items(&metadata["packages"]).map(Package::from_json);
        Ok(Self {
            root: string(&metadata["workspace_root"]).into(),
            scratch: Path::new(string(&metadata["target_directory"])).join("xtask"),
            packages: packages.filter(|package| package.name != env!("CARGO_PKG_NAME")).collect(),
        })
    }

    pub fn data(&self) -> PathBuf {
        self.root.join(DATA)
    }

    /// The package that has the binary `problem`.
    pub fn package_of(&self, problem: &str) -> Result<&Package> {
        let package = self.packages.iter().find(|package| package.binaries.contains_key(problem));
        package.with_context(|| self.no_such_binary(problem))
    }

    pub fn binary_names(&self) -> Vec<String> {
        self.packages.iter().flat_map(|package| package.binaries.keys().cloned()).collect()
    }

    /// The complaint about a `name` that no binary has.
    pub fn no_such_binary(&self, name: &str) -> String {
        let names = self.binary_names().join(", ");
        format!("'{name}' names no binary of the workspace, which has {names}")
    }

    /// The workspace's libraries that `package` may use, each with its name there and its root file.
    pub fn libraries_for<'a>(&'a self, package: &'a Package) -> Vec<(&'a String, &'a PathBuf)> {
        let mut libraries =
            Vec::from_iter(package.library.as_ref().map(|(name, root)| (name, root)));
        for need in package.needs.iter().filter(|need| need.is_local) {
            let member = self.packages.iter().find(|member| member.name == need.package);
            if let Some((name, root)) = member.and_then(|member| member.library.as_ref()) {
                libraries.push((need.rename.as_ref().unwrap_or(name), root));
            }
        }
        libraries
    }

    /// Builds the binaries of `problems` in one go. A binary that does not compile is left out,
    /// after cargo has shown why. It is an error if none compiles.
    pub fn build<'a>(
        &self,
        profile: Profile,
        problems: impl IntoIterator<Item = &'a str>,
    ) -> Result<CargoBuild> {
        let mut build =
            CargoBuild { profile, binaries: BTreeMap::new(), libraries: BTreeMap::new() };
        let mut command = cargo("build", &self.root);
        command.args(profile.flags());
        command.args(["--keep-going", "--message-format=json-render-diagnostics"]);
        if !std::io::IsTerminal::is_terminal(&std::io::stderr()) {
            command.arg("--quiet");
        }
        let mut wanted = Vec::new();
        for problem in problems {
            command.args(["--package", &self.package_of(problem)?.name, "--bin", problem]);
            wanted.push(problem);
        }
        if wanted.is_empty() {
            return Ok(build);
        }
        let output = command.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            let message: Value = serde_json::from_str(line).unwrap_or_default();
            let name = string(&message["target"]["name"]);
            if let Some(path) = message["executable"].as_str().filter(|_| wanted.contains(&name)) {
                build.binaries.insert(name.into(), path.into());
            }
            let library = items(&message["filenames"]).map(string).find(|it| it.ends_with(".rlib"));
            if let Some(path) = library {
                build.libraries.insert(string(&message["target"]["src_path"]).into(), path.into());
            }
        }
        ensure!(!build.binaries.is_empty(), "the build failed: cargo ended with {}", output.status);
        Ok(build)
    }
}

impl Package {
    /// The Rust files in and below the folders of the library's and the `binary`'s root files.
    pub fn sources_of(&self, binary: &str) -> Vec<PathBuf> {
        let library = self.library.as_ref().map(|(_, root)| root);
        let roots = self.binaries.get(binary).into_iter().chain(library);
        let mut sources = Vec::new();
        for folder in roots.filter_map(|root| root.parent()) {
            sources.extend(files::below(folder).unwrap_or_default());
        }
        sources.retain(|file| file.extension().is_some_and(|extension| extension == "rs"));
        sources.sort();
        sources.dedup();
        sources
    }

    fn from_json(package: &Value) -> Self {
        let targets = |kinds: &'static [&str]| {
            items(&package["targets"])
                .filter(|target| items(&target["kind"]).any(|kind| kinds.contains(&string(kind))))
                .map(|target| (string(&target["name"]).into(), string(&target["src_path"]).into()))
        };
        let needs = items(&package["dependencies"])
            .filter(|it| it["kind"].is_null() && it["optional"] == false);
        Self {
            name: string(&package["name"]).into(),
            edition: string(&package["edition"]).into(),
            binaries: targets(&["bin"]).collect(),
            library: targets(&["lib", "rlib", "dylib"]).next(),
            needs: needs.map(Dependency::from_json).collect(),
        }
    }
}

impl Dependency {
    fn from_json(dependency: &Value) -> Self {
        Self {
            package: string(&dependency["name"]).into(),
            rename: dependency["rename"].as_str().map(|name| name.replace('-', "_")),
            target: dependency["target"].as_str().map(String::from),
            is_local: dependency["source"].is_null(),
        }
    }
}

/// A cargo command on the package or workspace in `folder`. It runs where the user is, since a
/// relative `CARGO_TARGET_DIR` counts from there.
pub fn cargo(verb: &str, folder: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(verb).arg("--manifest-path").arg(folder.join("Cargo.toml"));
    command
}

/// The compiler that cargo would use.
pub fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}

/// Runs a tool, and lets its own messages through.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let tool = Path::new(command.get_program())
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {tool}"))?;
    ensure!(output.status.success(), "{tool} ended with {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The two ways in which cargo builds a solution of the workspace.
#[derive(Clone, Copy)]
pub enum Profile {
    Release,
    /// It is as `Release`, but it has Rust's checks on, and line numbers for a backtrace.
    Checked,
}

impl Profile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Release => "release",
            Self::Checked => "checked",
        }
    }

    /// The flags with which rustc builds one file against the libraries of this profile.
    pub fn rustc_flags(self) -> Vec<&'static str> {
        let own: &[_] = match self {
            Self::Release => &["-Cpanic=abort", "-Cstrip=debuginfo"],
            Self::Checked => {
                &["-Coverflow-checks", "-Cdebug-assertions", "-Cdebuginfo=line-tables-only"]
            }
        };
        [&["-Copt-level=3", "-Ccodegen-units=1"], own].concat()
    }

    /// The checked profile is given here in full, so that no workspace has to define it.
    pub fn flags(self) -> Vec<String> {
        const CHECKED: [&str; 7] = [
            "inherits='release'",
            "overflow-checks=true",
            "debug-assertions=true",
            "debug='line-tables-only'",
            "strip=false",
            "lto=false",
            // Older versions of Rust print no backtrace if a panic aborts.
            "panic='unwind'",
        ];
        match self {
            // With LTO, a library would hold no machine code for `contest.rs` to link with.
            Self::Release => vec!["--release".into(), "--config=profile.release.lto=false".into()],
            Self::Checked => {
                let settings = CHECKED.map(|it| format!("--config=profile.judge-debug.{it}"));
                [&["--profile=judge-debug".into()], &settings[..]].concat()
            }
        }
    }
}

/// Names that Rust or cargo's target folder already uses.
const RESERVED: &str = "alloc build core deps examples gen incremental proc_macro std test";

/// Fails unless `name` is free for a new problem's crate.
pub fn check_crate_name(name: &str, workspace: &Workspace) -> Result<()> {
    let in_code = name.replace('-', "_");
    let is_word = |word: &str| {
        !word.is_empty()
            && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    let is_well_formed =
        in_code.split('_').all(is_word) && name.starts_with(|c: char| c.is_ascii_lowercase());
    ensure!(
        is_well_formed,
        "'{name}' cannot name a problem; expected lower-case \
         words joined by hyphens, such as two-sum"
    );
    let folder = workspace.root.join("crates").join(name);
    ensure!(folder.symlink_metadata().is_err(), "{} already exists", text::path(&folder));
    let cases = workspace.data().join(name);
    let is_in_the_way = cases.symlink_metadata().is_ok() && !cases.is_dir();
    ensure!(!is_in_the_way, "{} already exists, and is no folder", text::path(&cases));
    // A workspace that has never been built has no lock file.
    let lock =
        files::read_text(&workspace.root.join("Cargo.lock")).unwrap_or_default().replace('-', "_");
    let is_taken = syn::parse_str::<syn::Ident>(&in_code).is_err()
        || RESERVED.split(' ').any(|reserved| reserved == in_code)
        || lock.contains(&format!("name = \"{in_code}\"\n"))
        || workspace.package_of(name).is_ok();
    ensure!(!is_taken, "'{name}' is taken, by Rust or by a crate that the workspace uses");
    Ok(())
}
