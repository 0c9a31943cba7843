//! Works out the `#[cfg(...)]` conditions for a bundle. `bundle` is true, and features and `test`
//! are false. A condition on the target is left to the compiler.

use syn::punctuated::Punctuated;
use syn::token::Comma;
use syn::{Attribute, Meta, MetaList};

use super::edit::Edit;
use super::tokens::{places, Token};

/// Whether the condition of a `cfg` or `cfg_attr` holds. `None` if that is up to the compiler.
pub fn holds(attribute: &Attribute) -> Option<bool> {
    evaluate(arguments(attribute.meta.require_list().ok()?)?.first()?)
}

/// Writes `all()`, which always holds, for `bundle` in the conditions that are left to the compiler.
/// Those are the undecided ones, those of `cfg!`, and those inside macros.
pub fn spell_out_bundle(tokens: &[Token], edits: &mut Vec<Edit>) {
    for place in places(tokens) {
        let inner = &place.token().inner;
        match (place.before(2), place.before(1)) {
            ("", "cfg" | "cfg_attr") | ("cfg", "!") => {
                let condition = inner.split(|token| token.text == ",").next();
                spell_out_in(condition.unwrap_or_default(), edits);
            }
            _ => spell_out_bundle(inner, edits),
        }
    }
}

fn spell_out_in(condition: &[Token], edits: &mut Vec<Edit>) {
    for token in condition {
        if token.text == "bundle" {
            edits.push((token.bytes.clone(), "all()".into()));
        }
        spell_out_in(&token.inner, edits);
    }
}

fn evaluate(condition: &Meta) -> Option<bool> {
    let name = condition.path().get_ident()?.to_string();
    let Meta::List(list) = condition else {
        return match name.as_str() {
            "bundle" => Some(true),
            "feature" | "test" | "doc" | "doctest" => Some(false),
            _ => None,
        };
    };
    let values: Vec<_> = arguments(list)?.iter().map(evaluate).collect();
    // The value that decides the whole, where one part has it.
    let decisive = match name.as_str() {
        "not" => return values.first()?.map(|value| !value),
        "any" => true,
        "all" => false,
        _ => return None,
    };
    if values.contains(&Some(decisive)) {
        Some(decisive)
    } else {
        (!values.contains(&None)).then_some(!decisive)
    }
}

fn arguments(list: &MetaList) -> Option<Punctuated<Meta, Comma>> {
    list.parse_args_with(Punctuated::parse_terminated).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bundle_features_and_tests_are_decided() {
        for (condition, expected) in [
            (r#"not(feature = "a")"#, Some(true)),
            ("all(unix, test)", Some(false)),
            ("any(unix, test)", None),
            ("any(test, doc)", Some(false)),
            ("not(unix)", None),
            ("any(unix, bundle)", Some(true)),
        ] {
            assert_eq!(evaluate(&syn::parse_str(condition).unwrap()), expected, "{condition}");
        }
    }
}
