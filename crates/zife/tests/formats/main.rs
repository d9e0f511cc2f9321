//! Reading and writing patterns.

mod reading;
mod refusals;
mod round_trips;

use zife::{Document, Format, Overrides};

fn formats_of_any_pattern() -> impl Iterator<Item = Format> {
    Format::ALL.into_iter().filter(|&format| format != Format::Apgcode)
}

fn parse(text: &str) -> Document {
    Document::parse(text, &Overrides::default()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The rows of a pattern within its bounds, with a `/` between them.
fn picture(document: &Document) -> String {
    let on_plane = Document { pattern: document.pattern.clone(), ..Document::default() };
    on_plane.to_text(Format::Digits).unwrap().trim_end().replace('\n', "/")
}

/// The top left of a pattern's bounds.
fn corner(document: &Document) -> (i64, i64) {
    let bounds = document.pattern.bounds().unwrap();
    (bounds.x.try_into().unwrap(), bounds.y.try_into().unwrap())
}

fn overrides(rule: &str, grid: &str) -> Overrides {
    Overrides { rule: rule.parse().ok(), grid: grid.parse().ok(), ..Overrides::default() }
}
