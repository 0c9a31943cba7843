//! The names that a piece of code mentions, each with what its neighbours say about its meaning.

use std::collections::BTreeSet;

use crate::commands::bundle::tokens::{places, Kind, Place, Token};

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
    pub aliases: BTreeSet<String>,
    pub macros: BTreeSet<String>,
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
