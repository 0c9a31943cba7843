//! The values of a YAML file, with errors that name the file and the key.
//!
//! DMOJ and problemtools read their files with PyYAML, so real packages use what that allows: merge
//! keys (`<<: *anchor`), repeated keys, and numbers such as `50_000_000`.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;
use std::slice;

use anyhow::{anyhow, Error, Result};
use libyaml_safer::{Document, Mark, NodeData, NodePair, Parser, ScalarStyle};

use crate::support::{files, text};

#[derive(Clone)]
pub struct Value {
    node: Node,
    /// The file, and the keys that lead here.
    place: String,
}

#[derive(Clone)]
enum Node {
    Unset,
    Text(String),
    List(Rc<[Node]>),
    Map(Rc<[(String, Node)]>),
}

impl Value {
    /// A file that is missing counts as empty. `constants` are replaced first.
    pub fn load(path: &Path, constants: &[(String, String)]) -> Result<Self> {
        let place = text::path(path);
        if !path.exists() {
            return Ok(Self { node: Node::Unset, place });
        }
        let mut source = files::read_text(path)?;
        for (from, to) in constants {
            source = source.replace(from, to);
        }
        let node = parse(&source).map_err(|SyntaxError { at, why }| match at {
            Some(at) => anyhow!("{place}:{}:{}: {why}", at.line + 1, at.column + 1),
            None => anyhow!("{place}: {why}"),
        })?;
        let value = Self { node, place };
        // This fails unless the file holds keys and values.
        value.entries()?;
        Ok(value)
    }

    pub fn get(&self, key: &str) -> Self {
        let entry = match &self.node {
            Node::Map(entries) => entries.iter().find(|(own, _)| own == key),
            _ => None,
        };
        self.inner(key, entry.map_or(&Node::Unset, |(_, node)| node))
    }

    fn inner(&self, key: &str, node: &Node) -> Self {
        Self { node: node.clone(), place: format!("{}: {key}", self.place) }
    }

    /// The first of `keys` that is set, or else the last. The drafts of the format renamed some.
    pub fn any_of(&self, keys: &[&str]) -> Self {
        let mut value = self.get(keys[0]);
        for key in &keys[1..] {
            value = value.or(self.get(key));
        }
        value
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_set() {
            self
        } else {
            other
        }
    }

    pub fn is_set(&self) -> bool {
        !matches!(self.node, Node::Unset)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.node, Node::Map(_))
    }

    /// Puts the file and the key of this value before `remark`.
    pub fn note(&self, remark: &str) -> String {
        format!("{}: {remark}", self.place)
    }

    pub fn error(&self, why: &str) -> Error {
        anyhow!(self.note(why))
    }

    pub fn entries(&self) -> Result<Vec<(String, Self)>> {
        match &self.node {
            Node::Unset => Ok(Vec::new()),
            Node::Map(entries) => {
                Ok(entries.iter().map(|(key, node)| (key.clone(), self.inner(key, node))).collect())
            }
            _ => Err(self.error("expected keys and values")),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.node, Node::List(_))
    }

    /// The members of a list. In messages, they count from 1.
    pub fn items(&self) -> Result<Vec<Self>> {
        let item = |(node, number)| self.inner(&format!("item {number}"), node);
        match &self.node {
            Node::Unset => Ok(Vec::new()),
            Node::List(nodes) => Ok(nodes.iter().zip(1..).map(item).collect()),
            _ => Err(self.error("expected a list")),
        }
    }

    /// A word or a number.
    pub fn text(&self) -> Result<Option<String>> {
        match &self.node {
            Node::Unset => Ok(None),
            Node::Text(text) => Ok(Some(text.clone())),
            _ => Err(self.error("expected a word or a number")),
        }
    }

    pub fn is(&self, word: &str) -> Result<bool> {
        Ok(self.text()?.is_some_and(|text| text == word))
    }

    pub fn parse<T>(&self, parse: impl Fn(&str) -> Result<T, &'static str>) -> Result<Option<T>> {
        let Some(text) = self.text()? else { return Ok(None) };
        parse(&text).map(Some).map_err(|why| self.error(why))
    }

    /// A list, or the words of a text.
    pub fn words(&self) -> Result<Vec<String>> {
        if let Node::List(nodes) = &self.node {
            let word = |node: &Node| match node {
                Node::Text(word) => Ok(word.clone()),
                _ => Err(self.error("expected a list of words")),
            };
            return nodes.iter().map(word).collect();
        }
        let text = self.text()?.unwrap_or_default();
        Ok(text.split_whitespace().map(String::from).collect())
    }
}

struct SyntaxError {
    at: Option<Mark>,
    why: &'static str,
}

fn parse(source: &str) -> Result<Node, SyntaxError> {
    // The parser panics on a tag that runs into a comma, as in `[!a, b]`. No value may start with
    // `@`, so a trial with that in place of `!` turns just those tags into syntax errors.
    let defused =
        |word: &str| if word.contains(',') { word.replace('!', "@") } else { word.into() };
    load_document(&source.split_inclusive([' ', '\n']).map(defused).collect::<String>())?;
    let document = load_document(source)?;
    if document.nodes.is_empty() {
        return Ok(Node::Unset);
    }
    Expander { document: &document, values: 0 }.node(1, 0)
}

fn load_document(source: &str) -> Result<Document, SyntaxError> {
    // The parser also panics on some files whose last line has no end.
    let source = format!("{source}\n");
    let mut parser = Parser::new();
    parser.set_input(source.as_bytes());
    Document::load(&mut parser)
        .map_err(|error| SyntaxError { at: error.problem_mark(), why: error.problem() })
}

/// Copies a document into a tree, in which each alias is replaced by what it stands for.
struct Expander<'a> {
    document: &'a Document,
    /// How many values the tree has so far.
    values: usize,
}

impl<'a> Expander<'a> {
    /// A few lines of aliases could otherwise take all memory, or stand for themselves.
    const DEEPEST: usize = 50;
    const MOST_VALUES: usize = 100_000;

    fn node(&mut self, number: i32, depth: usize) -> Result<Node, SyntaxError> {
        self.values += 1;
        if depth > Self::DEEPEST || self.values > Self::MOST_VALUES {
            return Err(self.error(number, "it nests too deep, or its aliases expand too far"));
        }
        Ok(match &self.parsed(number).data {
            NodeData::NoNode => Node::Unset,
            NodeData::Scalar { value, style: ScalarStyle::Plain } => unquoted(value),
            NodeData::Scalar { value, .. } => Node::Text(value.clone()),
            NodeData::Sequence { items, .. } => {
                let nodes = items.iter().map(|&item| self.node(item, depth + 1));
                Node::List(nodes.collect::<Result<_, _>>()?)
            }
            NodeData::Mapping { pairs, .. } => self.map(pairs, depth)?,
        })
    }

    /// Of two equal keys, the later one counts. A map's own keys override those that it merges in,
    /// and of several merged maps, the first one counts.
    fn map(&mut self, pairs: &[NodePair], depth: usize) -> Result<Node, SyntaxError> {
        let (mut merged, mut own) = (Vec::new(), Vec::new());
        for pair in pairs {
            let NodeData::Scalar { value: key, .. } = &self.parsed(pair.key).data else {
                return Err(self.error(pair.key, "expected a word as the key"));
            };
            let node = self.node(pair.value, depth + 1)?;
            if key != "<<" {
                own.push((key.clone(), node));
                continue;
            }
            let maps = if let Node::List(maps) = &node { maps } else { slice::from_ref(&node) };
            for map in maps.iter().rev() {
                let Node::Map(entries) = map else {
                    return Err(self.error(pair.key, "expected keys and values to merge"));
                };
                merged.extend_from_slice(entries);
            }
        }
        let mut entries: Vec<_> = merged.into_iter().chain(own).rev().collect();
        let mut seen = HashSet::new();
        entries.retain(|(key, _)| seen.insert(key.clone()));
        Ok(Node::Map(entries.into_iter().rev().collect()))
    }

    /// The parser numbers its nodes from 1.
    fn parsed(&self, number: i32) -> &'a libyaml_safer::Node {
        &self.document.nodes[number as usize - 1]
    }

    fn error(&self, number: i32, why: &'static str) -> SyntaxError {
        SyntaxError { at: Some(self.parsed(number).start_mark), why }
    }
}

/// Gives the special words and the numbers of YAML the spelling that Rust parses.
fn unquoted(word: &str) -> Node {
    let digits = word.replace('_', "");
    let is_decimal = word.starts_with(|first: char| first.is_ascii_digit())
        && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let hexadecimal = digits.strip_prefix("0x").and_then(|rest| u64::from_str_radix(rest, 16).ok());
    match word {
        "" | "~" | "null" | "Null" | "NULL" => Node::Unset,
        "True" | "TRUE" | "False" | "FALSE" => Node::Text(word.to_ascii_lowercase()),
        _ if is_decimal => Node::Text(digits),
        _ => Node::Text(hexadecimal.map_or(word.into(), |number| number.to_string())),
    }
}
