//! Chooses the crates of a bundle: the solution, and each library that it names, directly or not.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{ensure, Context, Result};

use super::inline::{inline, Docs};
use super::references::References;
use crate::commands::contest_file;
use crate::commands::workspace::{Package, Workspace};
use crate::support::text;

pub struct Crate {
    pub text: String,
    pub references: References,
    /// From each name by which it knows a library, to that library's own name.
    pub libraries: BTreeMap<String, String>,
}

pub struct Library {
    pub name: String,
    pub code: Crate,
    /// Whether it is of the problem's own package, and so a part of the solution.
    pub is_own: bool,
    /// The condition under which each of its users needs it, such as `unix`. `None` for always.
    pub conditions: Vec<Option<String>>,
}

/// The solution of `problem`, and its libraries.
pub fn gather(problem: &str, workspace: &Workspace) -> Result<(Crate, Vec<Library>)> {
    let package = workspace.package_of(problem)?;
    let mut gatherer = Gatherer { workspace, libraries: Vec::new() };
    let binary_root = &package.binaries[problem];
    let file = contest_file::beside(binary_root)?.unwrap_or_else(|| binary_root.clone());
    let mut solution = gatherer.load(&file, package, Docs::Keep)?;
    if let Some((name, root)) = &package.library {
        if solution.references.names().contains(name.as_str()) {
            solution.libraries.insert(name.clone(), name.clone());
            let code = gatherer.load(root, package, Docs::Keep)?;
            let own = Library { name: name.clone(), code, is_own: true, conditions: vec![None] };
            gatherer.libraries.push(own);
        }
    }
    Ok((solution, gatherer.libraries))
}

struct Gatherer<'a> {
    workspace: &'a Workspace,
    libraries: Vec<Library>,
}

impl Gatherer<'_> {
    /// Reads one crate of `package`, and adds the dependencies that its text names.
    fn load(&mut self, root: &Path, package: &Package, docs: Docs) -> Result<Crate> {
        let text = inline(root, docs)?;
        let references = References::find(&text)
            .with_context(|| format!("cannot bundle {}", text::path(root)))?;
        let names = references.names();
        let mut libraries = BTreeMap::new();
        for need in &package.needs {
            let is_meant = |other: &&Package| need.is_local && other.name == need.package;
            let member = self.workspace.packages.iter().find(is_meant);
            let library = member.and_then(|member| member.library.as_ref());
            let usual_name = library.map_or(need.package.replace('-', "_"), |it| it.0.clone());
            let name_in_code = need.rename.clone().unwrap_or(usual_name);
            if !names.contains(name_in_code.as_str()) {
                continue;
            }
            let (Some(member), Some((name, library_root))) = (member, library) else {
                // Code for one platform is no obstacle on the others.
                ensure!(
                    need.target.is_some(),
                    "{} uses {}, but a bundle can hold only libraries of this workspace; \
                     put that code under #[cfg(not(bundle))]",
                    text::path(root),
                    need.package
                );
                continue;
            };
            libraries.insert(name_in_code, name.clone());
            let condition = need.target.as_ref().and_then(|target| condition_of(target));
            if let Some(known) = self.libraries.iter_mut().find(|known| known.name == *name) {
                known.conditions.push(condition);
            } else {
                let code = self.load(library_root, member, Docs::Drop)?;
                let (name, conditions) = (name.clone(), vec![condition]);
                self.libraries.push(Library { name, code, is_own: false, conditions });
            }
        }
        Ok(Crate { text, references, libraries })
    }
}

/// `unix` for `cfg(unix)`. A target's full name is no condition that source can state.
fn condition_of(target: &str) -> Option<String> {
    Some(target.strip_prefix("cfg(")?.strip_suffix(')')?.into())
}
