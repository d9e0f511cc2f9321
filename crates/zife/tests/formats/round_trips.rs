//! What is written reads back the same.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use zife::format::Notes;
use zife::{BigInt, Document, Format, Overrides, Pattern, Settings};

use crate::{corner, formats_of_any_pattern, overrides, parse, picture};

/// Rows of runs, short and long, with states below `states`, somewhere near the origin.
fn patterns(states: u8) -> impl Strategy<Value = Pattern> {
    let length = prop_oneof![12 => 1..3i64, 4 => 1..12i64, 1 => 1..140i64];
    let run = (prop_oneof![Just(0), 1..states], length);
    let rows = prop::collection::vec((1..30i64, prop::collection::vec(run, 0..90)), 1..6);
    (rows, -70..70i64, -70..70i64).prop_map(|(rows, left, mut y)| {
        let mut cells = vec![(left, y, 1)];
        for (gap, runs) in rows {
            y += gap;
            let states =
                runs.into_iter().flat_map(|(state, length)| (0..length).map(move |_| state));
            cells.extend(states.zip(left..).map(|(state, x)| (x, y, state)));
        }
        Pattern::from_cells(cells)
    })
}

fn document(pattern: Pattern, states: u8) -> Document {
    let rule = format!("B3/S23/C{states}").parse().unwrap();
    Document { pattern, settings: Settings { rule, ..Settings::default() }, ..Document::default() }
}

fn numbers(document: &Document) -> String {
    document.to_text(Format::Csv).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn two_states_in_every_format(pattern in patterns(2)) {
        let original = document(pattern, 2);
        for format in formats_of_any_pattern() {
            let copy = parse(&original.to_text(format).unwrap());
            prop_assert_eq!(picture(&copy), picture(&original), "{}", format);
            if !format.is_matrix() && format != Format::Cells {
                prop_assert_eq!(corner(&copy), corner(&original), "{}", format);
            }
        }
    }

    #[test]
    fn many_states((states, pattern) in prop_oneof![3..30u8, Just(255)].prop_flat_map(|n| (Just(n), patterns(n)))) {
        let original = document(pattern, states);
        let overrides = overrides(&original.settings.rule.to_string(), "plane");
        for format in [Format::Rle, Format::Macrocell, Format::Json] {
            let text = original.to_text(format).unwrap();
            let copy = Document::parse(&text, &overrides).unwrap();
            prop_assert_eq!(numbers(&copy), numbers(&original), "{}", format);
            prop_assert!(format != Format::Rle || text.lines().all(|line| line.len() <= 70));
        }
    }

    #[test]
    fn a_tree_moves_by_any_distance(pattern in patterns(4), x: i128, y: i16, shift in 0..200u32) {
        let tree = parse(&document(pattern, 4).to_text(Format::Macrocell).unwrap()).pattern;
        let original = document(tree.translated(BigInt::from(x) << shift, y), 4);
        for format in [Format::Macrocell, Format::Rle] {
            let copy = parse(&original.to_text(format).unwrap());
            prop_assert_eq!(copy.pattern.bounds(), original.pattern.bounds());
            prop_assert_eq!(numbers(&copy), numbers(&original));
        }
    }

    #[test]
    fn notes_cannot_leave_their_lines(text in "(XRLE Pos=9,9|ZIFE Seed=5|#R B2/S|3o!|OO|@!|[\r\n\x1b\u{85}\u{2028} ])*") {
        let notes = Notes { name: Some(text.clone()), author: Some(text.clone()), comments: vec![text] };
        let original = Document { notes, ..parse("bo$2bo$3o!") };
        for format in formats_of_any_pattern().filter(|format| !format.is_matrix()) {
            let written = original.to_text(format).unwrap();
            let copy = parse(&written);
            prop_assert_eq!(copy.pattern.bounds(), original.pattern.bounds());
            prop_assert_eq!(&copy.settings, &original.settings);
            let breaks = ['\r', '\x1b', '\u{85}', '\u{2028}'];
            prop_assert!(!written.contains(breaks));
        }
    }

    #[test]
    fn a_cut_file_is_refused(pattern in patterns(2), cut in 0.0..1.0f64) {
        let text = document(pattern, 2).to_text(Format::Rle).unwrap();
        let (body, last_row) = (text.find("B3/S23").unwrap() + 6, text.rfind('$').unwrap_or(0));
        if last_row > body {
            let kept = body + ((last_row - body) as f64 * cut) as usize;
            prop_assert!(Document::parse(&text[..kept], &Overrides::default()).is_err());
        }
    }
}

#[test]
fn only_what_repeats_has_an_apgcode() {
    assert_eq!(parse("bo$2bo$3o!").to_text(Format::Apgcode).unwrap(), "xq4_153\n");
    assert!(parse("2o!").to_text(Format::Apgcode).is_err());
}

#[test]
fn the_empty_pattern_in_every_format() {
    for format in Format::ALL {
        let copy = parse(&Document::default().to_text(format).unwrap());
        assert_eq!(copy.pattern.bounds(), None, "{format}");
    }
}

#[test]
fn a_saved_run_goes_on_as_the_unbroken_one() {
    for (rule, grid, order) in [
        ("B3/S23", "torus", "alpha=0.3"),
        ("B36/S23:K21*,14", "none", "shuffle"),
        ("345/2/4", "box:30x17", "zigzag"),
        ("B03/S23", "box", "sync"),
        ("B0123478/S01234678", "torus", "sync"),
        ("LifeHistory:T21+3,14", "none", "sync"),
    ] {
        let asked = Overrides { order: order.parse().ok(), seed: Some(7), ..overrides(rule, grid) };
        let mut universe = Document::built_in("soup:21x14", &asked).unwrap().to_universe().unwrap();
        universe.advance(5u8).unwrap();
        let comments = vec!["first".into(), String::new(), "  indented".into()];
        let notes = Notes { name: Some("Soup".into()), author: Some("Chance".into()), comments };
        let saved = Document::of(&universe, notes, Format::Rle);
        universe.advance(4u8).unwrap();
        for format in [Format::Rle, Format::Macrocell] {
            let copy = parse(&saved.to_text(format).unwrap());
            assert_eq!((&copy.settings, &copy.notes), (&saved.settings, &saved.notes));
            let mut resumed = copy.to_universe().unwrap();
            resumed.advance(4u8).unwrap();
            let cells = |universe| numbers(&Document::of(universe, Notes::default(), format));
            assert_eq!(cells(&resumed), cells(&universe), "{rule} {format}");
        }
    }
}
