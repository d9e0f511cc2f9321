//! Choosing one of a few values by its printed name.

use std::fmt::Display;

/// A name that is none of the choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {kind} '{}'; choose from {choices}", name.escape_debug())]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    choices: String,
}

/// The choice that prints as `name`, in any letter case.
pub(crate) fn choose<T: Copy + Display>(
    kind: &'static str,
    choices: &[T],
    name: &str,
) -> Result<T, UnknownName> {
    let names: Vec<String> = choices.iter().map(T::to_string).collect();
    match names.iter().position(|choice| choice.eq_ignore_ascii_case(name.trim())) {
        Some(index) => Ok(choices[index]),
        None => Err(UnknownName { kind, name: name.into(), choices: names.join(", ") }),
    }
}
