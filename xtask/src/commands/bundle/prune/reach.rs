//! Follows names from the solution into its libraries.
//!
//! The solution is kept, then each part that kept code may mean, until nothing is added. This knows
//! no types, so in doubt a part stays: a call of any `.get()` keeps the `get` of every type that is
//! kept. No name can therefore come to mean something else.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use anyhow::Result;

use super::parts;
use super::parts::{Part, Role};
use crate::commands::bundle::tokens;
use crate::commands::bundle::tokens::{places, Kind, Place, Token};

/// What `solution` may need of `libraries`, given that the bytes in `unused` are not needed. Those
/// count from the start of the solution.
pub fn reachable(solution: &str, libraries: &str, unused: &[Range<usize>]) -> Result<String> {
    let source = format!("{solution}{libraries}");
    let parts = parts::split(&syn::parse_str(&source)?);
    let mut reach = Reach::new(&source, &parts)?;
    for (index, part) in parts.iter().enumerate() {
        if part.bytes.start < solution.len() {
            reach.keep(index);
        }
    }
    reach.spread(unused);

    let left_out = parts.iter().zip(reach.is_kept).filter(|(_, is_kept)| !is_kept);
    let cuts = left_out.map(|(part, _)| tokens::cut(&source, part.bytes.clone()));
    Ok(tokens::apply(&source, cuts.collect()).split_off(solution.len()))
}

struct Reach<'a> {
    parts: &'a [Part],
    is_kept: Vec<bool>,
    /// For each part, the names in its own code.
    mentions: Vec<Mentions>,
    /// For each name, how kept code mentions it, and in which module.
    mentioned: HashMap<String, Vec<(Form, &'a [String])>>,
    modules_with_globs: HashSet<&'a [String]>,
    disguises: Disguises,
}

impl<'a> Reach<'a> {
    fn new(source: &str, parts: &'a [Part]) -> Result<Self> {
        let mut disguises = Disguises::default();
        disguises.add(&tokens::lex(source)?);
        let (mut mentions, mut modules_with_globs) = (Vec::new(), HashSet::new());
        for part in parts {
            let code = &source[part.own_bytes.clone()];
            let found = match &part.role {
                Role::Member { owner, .. } => {
                    Mentions::find(&tokens::lex(code)?, owner.as_deref(), &disguises)
                }
                // A piece of a `use` has lost its keyword.
                _ if is_in_use_tree(part, parts) => {
                    Mentions::find(&tokens::lex(&format!("use {code}"))?, None, &disguises)
                }
                _ => Mentions::find(&tokens::lex(code)?, None, &disguises),
            };
            if found.has_glob {
                modules_with_globs.insert(part.module.as_slice());
            }
            mentions.push(found);
        }
        let (is_kept, mentioned) = (vec![false; parts.len()], HashMap::new());
        Ok(Self { parts, is_kept, mentions, mentioned, modules_with_globs, disguises })
    }

    /// Keeps a part, and those around it.
    fn keep(&mut self, index: usize) {
        if std::mem::replace(&mut self.is_kept[index], true) {
            return;
        }
        let part = &self.parts[index];
        for mention in self.mentions[index].all.drain(..) {
            self.mentioned.entry(mention.name).or_default().push((mention.form, &part.module));
        }
        if let Some(parent) = part.parent {
            self.keep(parent);
        }
    }

    fn spread(&mut self, unused: &[Range<usize>]) {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (index, part) in self.parts.iter().enumerate() {
                if !self.is_kept[index] && !is_among(part, unused) && self.is_needed(part) {
                    self.keep(index);
                    has_grown = true;
                }
            }
        }
    }

    fn is_needed(&self, part: &Part) -> bool {
        match &part.role {
            Role::Item(name) | Role::Type(name) => self.is_named(name, part),
            Role::Macro(name) => self.mentioned.contains_key(name),
            Role::Trait { name, members } => {
                let is_used =
                    |member: &String| self.forms(member, part).any(|(form, _)| *form != Form::Bare);
                self.is_named(name, part) || members.iter().any(is_used)
            }
            Role::Member { name, owner, takes_self } => {
                let is_meant = |(form, _): &(Form, _)| match form {
                    Form::Bare | Form::Imported => false,
                    Form::Method => *takes_self,
                    Form::Qualified(qualifier) => self.may_be_the_same(qualifier, owner),
                    Form::Loose => true,
                };
                !owner.iter().any(|owner| self.is_left_out(owner, &part.module))
                    && self.forms(name, part).any(is_meant)
            }
            // Operators, `?` and `{}` call an impl without naming it.
            Role::TraitImpl(names) => !names.iter().any(|it| self.is_left_out(it, &part.module)),
            Role::Import { name, path } => {
                self.is_named(name, part)
                    || (self.is_module_kept(part) && self.may_be_a_needed_trait(path))
            }
            Role::Glob => self.is_module_kept(part),
            Role::Holder => false,
            Role::Unnamed => true,
        }
    }

    /// The mentions of `name` that stand where `part` can be seen.
    fn forms<'b>(
        &'b self,
        name: &str,
        part: &'b Part,
    ) -> impl Iterator<Item = &'b (Form, &'a [String])> {
        self.mentioned.get(name).into_iter().flatten().filter(|(form, module)| {
            !part.is_private || *form == Form::Loose || module.starts_with(&part.module)
        })
    }

    /// Whether kept code may mean `part`, which gives its module the name `name`.
    fn is_named(&self, name: &str, part: &Part) -> bool {
        self.forms(name, part).any(|(form, module)| match form {
            Form::Bare => *module == part.module || self.modules_with_globs.contains(module),
            Form::Method => false,
            Form::Qualified(_) | Form::Imported | Form::Loose => true,
        })
    }

    fn may_be_the_same(&self, one_type: &Option<String>, other_type: &Option<String>) -> bool {
        let is_unknown =
            |name: &Option<String>| name.iter().all(|name| self.disguises.aliases.contains(name));
        one_type == other_type || is_unknown(one_type) || is_unknown(other_type)
    }

    /// Whether `name` in `module` surely means a type or a trait of the bundle that is not kept.
    fn is_left_out(&self, name: &str, module: &[String]) -> bool {
        let brings_it_in = |part: &Part| match &part.role {
            Role::Type(own) | Role::Trait { name: own, .. } => own == name,
            Role::Import { name: own, path } => own == name && self.is_in_the_bundle(path),
            _ => false,
        };
        !self.disguises.aliases.contains(name)
            && self.parts.iter().any(|part| part.module == module && brings_it_in(part))
            && self.definitions(name).next().is_some()
            && self.definitions(name).all(|index| !self.is_kept[index])
    }

    /// A trait is imported for its methods, so its own name may never be mentioned.
    fn may_be_a_needed_trait(&self, path: &[String]) -> bool {
        let name = &path[path.len() - 1];
        let is_known = self.is_in_the_bundle(path)
            && !self.disguises.aliases.contains(name)
            && self.parts.iter().any(|part| defined_name(part) == Some(name));
        let is_kept_trait = |index: usize| {
            self.is_kept[index] && matches!(self.parts[index].role, Role::Trait { .. })
        };
        if is_known {
            self.definitions(name).any(is_kept_trait)
        } else {
            name.starts_with(char::is_uppercase)
        }
    }

    /// The indices of the types and traits called `name`.
    fn definitions<'b>(&'b self, name: &'b str) -> impl Iterator<Item = usize> + 'b {
        (0..self.parts.len()).filter(move |&index| match &self.parts[index].role {
            Role::Type(own) | Role::Trait { name: own, .. } => own == name,
            _ => false,
        })
    }

    fn is_in_the_bundle(&self, path: &[String]) -> bool {
        matches!(path[0].as_str(), "crate" | "self" | "super")
            || self.parts.iter().any(|part| part.module.last() == Some(&path[0]))
    }

    fn is_module_kept(&self, part: &Part) -> bool {
        match part.parent {
            Some(parent) if matches!(self.parts[parent].role, Role::Holder) => {
                self.is_module_kept(&self.parts[parent])
            }
            Some(module) => self.is_kept[module],
            None => true,
        }
    }
}

fn is_among(part: &Part, unused: &[Range<usize>]) -> bool {
    let is_covered =
        |own: &Range<usize>| unused.iter().any(|it| it.start <= own.start && own.end <= it.end);
    part.lint_bytes.as_ref().is_some_and(is_covered)
}

fn defined_name(part: &Part) -> Option<&String> {
    match &part.role {
        Role::Item(name) | Role::Type(name) | Role::Trait { name, .. } => Some(name),
        _ => None,
    }
}

fn is_in_use_tree(part: &Part, parts: &[Part]) -> bool {
    let is_in_holder = part.parent.is_some_and(|parent| matches!(parts[parent].role, Role::Holder));
    is_in_holder && matches!(part.role, Role::Holder | Role::Import { .. } | Role::Glob)
}

pub struct Mention {
    pub name: String,
    pub form: Form,
}

#[derive(Clone, PartialEq)]
pub enum Form {
    /// `name`
    Bare,
    /// `value.name(...)`
    Method,
    /// `qualifier::name`. The qualifier is `None` where it is no plain name, as in `<T>::name`.
    Qualified(Option<String>),
    /// Anywhere in a `use`.
    Imported,
    /// In the definition or the arguments of a macro, which may put it anywhere in any form.
    Loose,
}

/// The names that hide what they stand for, in the whole bundle.
#[derive(Default)]
pub struct Disguises {
    /// The `B` of `use A as B` and of `type B = A`.
    pub aliases: HashSet<String>,
    pub macros: HashSet<String>,
}

impl Disguises {
    pub fn add(&mut self, tokens: &[Token]) {
        for place in places(tokens) {
            let name = place.token().text.clone();
            if matches!(place.before(1), "as" | "type") {
                self.aliases.insert(name);
            } else if place.before(2) == "macro_rules" {
                self.macros.insert(name);
            }
            self.add(&place.token().inner);
        }
    }

    /// std's macros leave their arguments as they are, but the bundle's own may not.
    fn is_macro_input(&self, place: Place) -> bool {
        let name = place.before(2);
        let is_own = self.macros.contains(name) || self.aliases.contains(name);
        place.is_macro_body() || (place.before(1) == "!" && is_own)
    }
}

/// The names that a piece of code mentions, each with what its neighbours say about its meaning.
#[derive(Default)]
pub struct Mentions {
    pub all: Vec<Mention>,
    /// Whether the code has a `use a::*`, after which a bare name may be from another module.
    pub has_glob: bool,
}

/// What surrounds a list of tokens.
#[derive(Clone, Copy)]
struct Context<'a> {
    disguises: &'a Disguises,
    self_type: Option<&'a str>,
    is_in_import: bool,
    is_in_macro: bool,
}

impl Mentions {
    /// `self_type` is the name that `Self` stands for, where that is known.
    pub fn find(tokens: &[Token], self_type: Option<&str>, disguises: &Disguises) -> Self {
        let mut found = Self::default();
        found
            .add(tokens, Context { disguises, self_type, is_in_import: false, is_in_macro: false });
        found
    }

    fn add(&mut self, tokens: &[Token], mut outer: Context) {
        for place in places(tokens) {
            let Token { kind, text, inner, .. } = place.token();
            if text == "impl" {
                outer.self_type = None;
            }
            let mut context = outer;
            context.is_in_import |= place.is_in_import();
            context.is_in_macro |= outer.disguises.is_macro_input(place);
            match kind {
                Kind::Group => self.add(inner, context),
                Kind::Symbol => self.has_glob |= context.is_in_import && text == "*",
                Kind::Word => {
                    let form = form_at(place, context);
                    self.all.extend(form.map(|form| Mention { name: text.clone(), form }));
                }
                Kind::Literal => {
                    let form = if context.is_in_macro { Form::Loose } else { Form::Bare };
                    let mention = |name: &str| Mention { name: name.into(), form: form.clone() };
                    self.all.extend(format_arguments(text).map(mention));
                }
            }
        }
    }
}

/// `None` for a field, and for a function's name where it is defined.
fn form_at(place: Place, context: Context) -> Option<Form> {
    match place.before(1) {
        _ if context.is_in_macro => Some(Form::Loose),
        _ if context.is_in_import => Some(Form::Imported),
        "fn" => None,
        "." => matches!(place.after(1), "(" | "::").then_some(Form::Method),
        "::" => {
            let word = place.token_before(2).filter(|token| token.kind == Kind::Word);
            let qualifier = match word.map(|word| word.text.as_str()) {
                Some("Self") => context.self_type,
                other => other,
            };
            Some(Form::Qualified(qualifier.map(String::from)))
        }
        _ => Some(Form::Bare),
    }
}

/// The words between braces, such as the constants in `"{NAME:0WIDTH$}"`.
fn format_arguments(literal: &str) -> impl Iterator<Item = &str> {
    let fields = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let words = fields.flat_map(|field| field.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()))
}
