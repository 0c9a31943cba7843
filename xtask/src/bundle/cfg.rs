//! Conditions as a bundle sees them: no features and no tests, but any target.

use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, MetaList, Token};

/// Whether the condition of a `cfg` or `cfg_attr` holds. `None` if that is up to the compiler.
pub fn holds(attribute: &Attribute) -> Option<bool> {
    evaluate(arguments(attribute.meta.require_list().ok()?)?.first()?)
}

fn evaluate(condition: &Meta) -> Option<bool> {
    let name = condition.path().get_ident()?.to_string();
    let Meta::List(list) = condition else {
        return matches!(name.as_str(), "feature" | "test" | "doc" | "doctest").then_some(false);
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

fn arguments(list: &MetaList) -> Option<Punctuated<Meta, Token![,]>> {
    list.parse_args_with(Punctuated::parse_terminated).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_features_and_tests_are_decided() {
        for (condition, expected) in [
            (r#"not(feature = "a")"#, Some(true)),
            ("all(unix, test)", Some(false)),
            ("any(unix, test)", None),
            ("any(test, doc)", Some(false)),
            ("not(unix)", None),
        ] {
            assert_eq!(evaluate(&syn::parse_str(condition).unwrap()), expected, "{condition}");
        }
    }
}
