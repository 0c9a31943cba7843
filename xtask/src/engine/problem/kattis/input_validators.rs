//! Finds a package's input validators, the programs that say whether an input is legal.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use crate::engine::problem::data::Validator;
use crate::engine::problem::yaml::Value;
use crate::support::files;

const FOLDERS: [&str; 2] = ["input_validators", "input_format_validators"];
/// The exit status for a legal input.
const ACCEPTS: i32 = 42;

/// They have no arguments yet.
pub fn find(package: &Path) -> Result<Vec<Validator>> {
    let mut validators = Vec::new();
    for folder in FOLDERS.map(|name| package.join(name)) {
        if !folder.is_dir() {
            continue;
        }
        for path in files::children(&folder)? {
            validators.push(Validator { path, accepts: ACCEPTS, args: BTreeMap::new() });
        }
    }
    Ok(validators)
}

/// Arguments are for all input validators, or for each by its name.
pub fn args_for(validator: &Path, args: &Value) -> Result<Vec<String>> {
    if !args.is_map() {
        return args.words();
    }
    let name = validator.file_name().unwrap_or_default().to_string_lossy();
    let stem = validator.file_stem().unwrap_or_default().to_string_lossy();
    match args.get("name").text()? {
        Some(named) if named == name || named == stem => args.get("flags").words(),
        _ => args.any_of(&[&name, &stem]).words(),
    }
}
