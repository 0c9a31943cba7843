//! The elements of `problem.xml`, with errors that say where.

use std::path::{Component, Path, PathBuf};

use anyhow::{anyhow, ensure, Error, Result};
use roxmltree::{Document, Node};

use crate::support::text;

pub const FILE_NAME: &str = "problem.xml";

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    /// The package's.
    folder: &'a Path,
}

impl<'a> Element<'a> {
    pub fn root(document: &'a Document, folder: &'a Path) -> Self {
        Self { node: document.root_element(), folder }
    }

    pub fn children(self, tag: &str) -> Vec<Self> {
        let nodes = self.node.children().filter(|node| node.has_tag_name(tag));
        nodes.map(|node| Self { node, ..self }).collect()
    }

    pub fn optional_child(self, tag: &str) -> Option<Self> {
        self.children(tag).first().copied()
    }

    /// The first element of this name, at any depth.
    pub fn descendant(self, tag: &str) -> Option<Self> {
        let node = self.node.descendants().find(|node| node.has_tag_name(tag))?;
        Some(Self { node, ..self })
    }

    pub fn child(self, tag: &str) -> Result<Self> {
        self.optional_child(tag).ok_or_else(|| self.error(&format!("has no <{tag}>")))
    }

    /// The elements `item` in its children `list`.
    pub fn listed(self, list: &str, item: &str) -> Vec<Self> {
        self.children(list).into_iter().flat_map(|list| list.children(item)).collect()
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// Its number, divided by `unit` and then read by `parse`.
    pub fn number<T, E>(self, unit: f64, parse: fn(&str) -> Result<T, E>) -> Result<T> {
        let unusable = || self.error("holds no usable number");
        let number: f64 = self.text().parse().map_err(|_| unusable())?;
        parse(&(number / unit).to_string()).map_err(|_| unusable())
    }

    /// A `path` that it names, which must not lead out of the package.
    pub fn path_within(self, path: &str) -> Result<PathBuf> {
        let is_within = Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
        ensure!(is_within && !path.is_empty(), self.error("names no file within the package"));
        Ok(path.into())
    }

    /// The file of the program that it describes.
    pub fn source(self) -> Result<PathBuf> {
        let source = self.child("source")?;
        let path = source.path_within(source.attribute("path").unwrap_or_default())?;
        Ok(self.folder.join(path))
    }

    pub fn error(self, why: &str) -> Error {
        let file = text::path(&self.folder.join(FILE_NAME));
        let at = self.node.document().text_pos_at(self.node.range().start);
        anyhow!("{file}:{at}: <{}> {why}", self.node.tag_name().name())
    }
}
