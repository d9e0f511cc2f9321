//! Damaged texts, other texts, and the limits.

use std::io::{self, Read, Write};

use flate2::{Compression, write::GzEncoder};
use zife::format::WriteError;
use zife::{BigInt, Document, Format, Overrides, Pattern};

use crate::{formats_of_any_pattern, overrides, parse};

#[test]
fn a_refusal_gives_the_line_the_column_and_the_cause() {
    for (text, place, words) in [
        ("", "1:1", "empty"),
        ("hello world", "1:1", "does not start a pattern"),
        ("\n<!DOCTYPE html>", "2:1", "web page"),
        ("Look at this:\nx = 3, y = 1\n3o!", "1:1", "above the RLE header"),
        ("x = 3, y = 3\r\nbo$2bo$3?!", "2:9", "'?'"),
        ("x = 3, y = 3\nbo$2bo$3", "2:8", "truncated"),
        ("x = 3, y = 3\nbo$2bo$\n", "2:8", "truncated"),
        ("x = 3, y = z\n3o!", "1:12", "header"),
        ("x = 3, y = 1\n0o!", "2:1", "count of 0"),
        ("x = 3, y = 1, rule = B39/S23\n3o!", "1:24", "rule"),
        ("x = 3, y = 1, rule = WireWorld\n3A!", "1:22", "rule"),
        ("x = 3, y = 1\nA.B!", "2:3", "only states 0 and 1"),
        ("x = 3, y = 1, rule = B3/S23:T3,3\no$2o$$o!", "2:7", "outside the grid"),
        ("x = 1, y = 1, rule = B03/S23:P3,3\no!", "1:22", "--grid"),
        ("#CXRLE Pos=1,b\no!", "1:14", "coordinate"),
        ("x = 1, y = 1\n1000000000000000000o!", "2:1", "limit"),
        ("x = 1, y = 1\n99999999999999999999999bo!", "2:1", "2^60"),
        ("!\n.O\n.?", "3:2", "'?'"),
        ("*\n *\n***", "2:1", "indent"),
        ("#Life 1.06\n1 2\n3", "3:1", "not a place"),
        ("[M2]\n4 1 0 0 0", "2:3", "before it is given"),
        ("[M2]\n*$\n5 1 0 0 0", "3:3", "level"),
        ("[M2]\n*$\n.*$", "3:4", "truncated"),
        ("[M2]\n.........*$", "2:9", "leaf"),
        ("[M2]\n1000000 0 0 0 0", "2:1", "level"),
        ("[M2]\n1 0 1 2 0", "2:7", "only states"),
        ("xs5_33", "1:1", "promises 5"),
        ("0 1 0\n0 1\n0 1 0", "2:1", "row 2"),
        ("[[0,1],[2,0]]", "1:9", "only states"),
        ("[[0,1],[1,0]", "1:13", "truncated"),
        ("[[[0]]]", "1:3", "list of rows"),
        ("[[0 1 ... 1 0]]", "1:7", "NumPy"),
        ("0,1,0\n1,,1", "2:3", "empty"),
        (",,\n,1,\n,1,\n,1,\n,,", "2:1", "blank cells"),
        (".b.\n.B.\n.B.", "1:1", ".b."),
        ("#Life 1.06\n0 0\n\n#Life 1.06\n1 1", "4:1", "second pattern"),
        ("#Life 1.05\n*\n\n#Life 1.05\n*", "4:1", "second pattern"),
        ("[M2]\n*$\n[M2]\n*$", "3:1", "second pattern"),
        ("!Name: a\nOO\n!Name: b\nOOO", "3:1", "second pattern"),
        ("###\n#.#\n...", "1:1", "'O' or '*' if alive"),
        (".X.\n..X\nXXX", "1:1", "'O' or '*' if alive"),
        ("!\nO0O", "2:2", "'0'"),
        ("!\nOOO\n12", "3:1", "'1'"),
        ("x = 3, y = 3\nBO$2BO$3O!", "2:1", "lower case"),
        ("[\"001\",\"000\"]", "1:2", "001"),
        ("NaN,0\n1,1", "1:1", "'NaN'"),
        ("0,0\n#DIV/0!,1\n1,1", "2:1", "'#DIV/0!'"),
        ("o,1,0\n1,1,1", "1:1", "'o'"),
        ("01\n10\n\n11\n00", "4:1", "second matrix"),
        ("3 2\nB.\n.B", "1:1", "promises 3 rows"),
    ] {
        let error = Document::parse(text, &Overrides::default()).expect_err(text).to_string();
        assert!(error.starts_with(&format!("<text>:{place}: ")), "{text}\n{error}");
        assert!(error.contains(words), "{text}\n{error}");
    }
}

#[test]
fn several_patterns_are_not_taken_for_one() {
    let glider = parse("bo$2bo$3o!");
    for format in Format::ALL {
        let text = glider.to_text(format).unwrap();
        let twice = [&text, format.separator(), &text].concat();
        assert!(Document::parse(&twice, &Overrides::default()).is_err(), "{format}");
    }
}

#[test]
fn a_column_of_high_states_is_not_taken_for_digits() {
    let error = Document::parse("10\n11", &overrides("B2/S/C12", "box")).unwrap_err();
    assert!(error.to_string().contains("one cell or several"), "{error}");
}

#[test]
fn a_near_miss_gets_a_suggestion() {
    let error = Document::open("glidr", &Overrides::default()).unwrap_err();
    assert!(error.to_string().ends_with("did you mean 'glider'?"), "{error}");
}

#[test]
fn endless_and_damaged_streams_are_refused() {
    let overrides = Overrides { max_memory: Some(1), ..Overrides::default() };
    let error = |stream: &mut dyn Read| Document::read("in", stream, &overrides).unwrap_err();
    assert!(error(&mut io::repeat(b'o')).to_string().contains("limit"));

    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&[b'o'; 1 << 20]).unwrap();
    let member = encoder.finish().unwrap();
    assert!(error(&mut &member.repeat(70)[..]).to_string().contains("limit"));
    assert!(error(&mut &member[..100]).to_string().contains("truncated"));
}

#[test]
fn what_a_format_cannot_hold_is_refused_before_anything_is_written() {
    let refusal = |document: &Document, format| {
        let mut written = Vec::new();
        let error = document.write(format, &mut written).unwrap_err();
        assert!(written.is_empty());
        error
    };
    let three_states = parse("x = 2, y = 1, rule = B2/S/C3\nAB!");
    for format in [Format::Cells, Format::Life105, Format::Life106, Format::Board] {
        assert!(matches!(refusal(&three_states, format), WriteError::State { state: 2, .. }));
    }
    let mut pattern = Pattern::from_cells([(0, 0, 1)]);
    pattern.set_cell(BigInt::from(1) << 60, 0, 1);
    let full: String =
        (4..40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    for document in
        [Document { pattern, ..Document::default() }, parse(&format!("[M2]\n*$\n{full}"))]
    {
        for format in formats_of_any_pattern().filter(|&format| format != Format::Macrocell) {
            assert!(refusal(&document, format).to_string().contains("macrocell"));
        }
    }
}
