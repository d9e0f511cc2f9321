//! What must hold for any input: no panic, and whatever is read can be written and read back.

use zife::{Document, Format, Overrides};

/// A low limit, so that a short text cannot spend the fuzzer's time filling memory.
pub fn overrides() -> Overrides {
    Overrides { max_memory: Some(1), ..Overrides::default() }
}

/// Reads `bytes` under a heading that leads to one format's reader.
pub fn read_and_write(heading: &[u8], bytes: &[u8]) {
    let text = [heading, bytes].concat();
    let Ok(document) = Document::read("fuzz", &text[..], &overrides()) else { return };
    let (population, bounds) = (document.pattern.population(), document.pattern.bounds());
    let area = bounds.as_ref().map(|bounds| &bounds.width * &bounds.height).unwrap_or_default();
    let grid = document.settings.grid;
    let grid_is_small = grid.width().max(grid.height()).is_none_or(|side| side <= 100);
    if population > 10_000u32.into() || !grid_is_small && document.settings.rule.has_b0() {
        return;
    }
    let is_small = area <= 10_000u32.into() && grid_is_small;
    // The input picks a third format, which keeps each attempt quick.
    let other = Format::ALL[bytes.len() % Format::ALL.len()];
    let other = (is_small && other != Format::Apgcode).then_some(other);
    for format in [Format::Rle, Format::Macrocell].into_iter().chain(other) {
        let Ok(text) = document.to_text(format) else { continue };
        if format.holds_settings() {
            let copy = Document::parse(&text, &overrides()).expect("our own text reads");
            assert_eq!(
                (copy.pattern.population(), copy.pattern.bounds()),
                (population.clone(), bounds.clone())
            );
            assert_eq!(copy.settings, document.settings);
        } else if document.settings.rule.states() == 2 {
            let copy = Document::parse(&text, &overrides()).expect("our own text reads");
            assert_eq!(copy.pattern.population(), population);
        }
    }
}
