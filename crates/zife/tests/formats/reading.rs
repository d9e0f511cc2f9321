//! Texts as people really have them.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use zife::format::names;
use zife::{Document, Format, Grid, Overrides};

use crate::{corner, overrides, parse, picture};

const GLIDER: &str = "010/001/111";

const GLIDERS: &[(&str, Format)] = &[
    ("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!", Format::Rle),
    ("  #C indented\n  X=3,Y=3\n  bo$2b\n  o$3\no! 5o$", Format::Rle),
    ("x = 3, y = 3, rule = 23/3 bo$2bo$3o!", Format::Rle),
    ("x = 1, y = 3\nbx$\n#C in 2\n2bo$3o", Format::Rle),
    ("x = 3,\ny = 3,\nrule =\nB3/S23\nbo$2bo$3o!", Format::Rle),
    (".A$2.A$3A!", Format::Rle),
    ("```rle\nbo$2bo$3o!\n```", Format::Rle),
    ("Code: Select all\nx = 3, y = 3\nbo$2bo$3o!", Format::Rle),
    ("! dblife\n1k28h@!\n.O\n2.O\n3O", Format::Rle),
    ("xq4_456", Format::Rle),
    ("!Name: glider\n.O\n..O\nOOO", Format::Cells),
    (".*.\n\t..*\n\t***", Format::Cells),
    ("#Life 1.05\n#N\n#P\n.*\n\n..*\n#P 0 2\n***", Format::Life105),
    ("#Life 1.06\n0 -1\n#D odd\n 1  0 \n-1 1\n0 1\n1 1\n1 1", Format::Life106),
    ("[M2] (golly)\n.*$..*$***$\n4 0 0 0 1", Format::Macrocell),
    ("[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4", Format::Macrocell),
    ("0 1 0\n0  0 1 \n1 1 1", Format::Matrix),
    ("3 3\n0 1 0\n0 0 1\n1 1 1", Format::Matrix),
    ("# saved\n0.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1. 1. 1.", Format::Matrix),
    ("My first board,,\n,,\na,b,c\n0,1,0\n,,\n\"0\",\"0\",\"1\"\n1,1,1,\n,,", Format::Csv),
    (",FALSE,TRUE,FALSE\n,FALSE,FALSE,TRUE\n,TRUE,TRUE,TRUE", Format::Csv),
    ("sep=;\n0,0;1,0;0\n0;0;1\n1;1;1", Format::Semicolons),
    ("0\t1\t0\n0\t0\t1\n1\t1\t1", Format::Tsv),
    ("010\n\n001\n\n111", Format::Digits),
    ("[\n [0, 1, 0],\n [false, false, true],\n [1, 1, 1],\n]", Format::Json),
    ("x = np.array([[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]], dtype=uint8)", Format::Json),
    ("[[0. 1.\n  0.]\n [0. 0. 1.]\n [1. 1. 1.]]", Format::Numpy),
    (".B.\n..B\nBBB", Format::Board),
    ("3 3\n.B.\n..B\nBBB", Format::SizedBoard),
];

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_spelling_of_a_glider_however_it_is_saved() {
    for &(text, format) in GLIDERS {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let line_ends = ["\n", "\r\n", "\r", "\r\r\n"].map(|end| text.replace('\n', end) + end);
        let others = [format!("\u{feff}\n{text}\n\n").into(), utf16, gzipped(text.as_bytes())];
        for bytes in line_ends.map(String::into_bytes).into_iter().chain(others) {
            let document = Document::read("test", &bytes[..], &Overrides::default());
            let document = document.unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!((picture(&document).as_str(), document.format), (GLIDER, format), "{text}");
        }
    }
}

#[test]
fn notes_survive_stray_bytes() {
    let bytes = b"#N Gl\xe9der\n#O Guy\n#C one\nx = 1, y = 1\no!\ntwo";
    let notes = Document::read("test", &bytes[..], &Overrides::default()).unwrap().notes;
    assert_eq!(
        (notes.name.unwrap(), notes.author.unwrap()),
        ("Gl\u{fffd}der".into(), "Guy".into())
    );
    assert_eq!(notes.comments, ["one", "two"]);
}

#[test]
fn patterns_lie_where_golly_puts_them() {
    for (text, place) in [
        ("#P 5 5\n#R 6 6\nx = 3, y = 1\n3o!", (0, 0)),
        ("#CXRLE Pos=-5,7 Gen=3\nx = 3, y = 1\n3o!", (-5, 7)),
        ("x = 5, y = 3, rule = B3/S23:T10,8\n3o!", (-2, -1)),
        ("x = 5, y = 3, rule = B3/S23:T0,8\n3o!", (-2, -1)),
        ("#r B3/S23:T0,8\n3o!", (0, -4)),
        ("#r B3/S23:T10,8\n3o!", (-5, -4)),
        ("[M2]\n*$\n4 0 0 0 1", (0, 1)),
        ("[[1,0,0,0],[0,0,0,0],[0,0,0,0]]", (-2, -1)),
    ] {
        assert_eq!(corner(&parse(text)), place, "{text}");
    }
}

#[test]
fn a_matrix_is_centred_along_a_tube_too() {
    let text = "[[1,0,0,0],[0,0,0,0]]";
    assert_eq!(corner(&Document::parse(text, &overrides("life", "torus:0x8")).unwrap()), (-2, -1));
}

#[test]
fn a_grid_with_no_size_takes_the_files_or_the_inputs() {
    let grid = |text, rule| Document::parse(text, &overrides(rule, "torus")).unwrap().settings.grid;
    assert_eq!(grid("x = 5, y = 4\n3o!", "none"), Grid::torus(5, 4));
    assert_eq!(grid("x = 1, y = 1\n3o!", "none"), Grid::torus(3, 1));
    assert_eq!(grid("#Life 1.06\n100 7\n104 8", "none"), Grid::torus(5, 2));
    assert_eq!(grid("x = 3, y = 1, rule = WireWorld:P9,8\n3o!", "life"), Grid::torus(9, 8));
}

#[test]
fn a_bounded_b0_file_holds_the_difference_from_the_background() {
    let flashing = |generation| format!("#CXRLE Gen={generation}\nx=3,y=1,rule=B0/S:T3,1\nbob!");
    assert_eq!(picture(&parse(&flashing(2))), "1");
    assert_eq!(picture(&parse(&flashing(3))), "101");
    assert_eq!(picture(&parse("x=3,y=1,rule=B0/S8:T3,1\nbob!")), "101");
}

#[test]
fn built_in_patterns_do_what_their_descriptions_say() {
    for named in names::ALL {
        let document = Document::built_in(&named.name.to_uppercase(), &Overrides::default());
        let mut document = document.unwrap();
        let period = match named.description.rsplit([' ', '/']).next().unwrap().parse::<u32>() {
            _ if named.description.starts_with("still life") => 1,
            Ok(period) if named.description.contains("period") => period,
            _ if named.description.contains("spaceship") => 20,
            _ => continue,
        };
        let first = picture(&document);
        document.settings.grid = Grid::torus(60, 60);
        let mut universe = document.to_universe().unwrap();
        universe.advance(period).unwrap();
        document.pattern = universe.pattern();
        assert_eq!(picture(&document), first, "{}", named.name);
    }
}

#[test]
fn a_census_soup_is_the_hash_of_its_seed_and_index() {
    // The SHA-256 of "abc0" starts 56 ab.
    let soup = Document::built_in("census:abc:0", &Overrides::default()).unwrap();
    assert_eq!(soup.pattern.window(0, 0, 16, 16).row(0, 0), [0x56ab]);
}

#[test]
fn arrays_that_numpy_saved() {
    let read = |kind: &str, fortran: &str, data: Vec<u8>| {
        let header =
            format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': (2, 3), }}\n");
        let bytes =
            [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), &data].concat();
        Document::read("array", &bytes[..], &Overrides::default()).map(|array| picture(&array))
    };
    let cells = [1u8, 1, 0, 0, 0, 1];
    let floats = cells.iter().flat_map(|&cell| f64::from(cell).to_le_bytes()).collect();
    let big_endian = cells.iter().flat_map(|&cell| [0, cell]).collect();
    assert_eq!(read("|b1", "False", cells.into()).unwrap(), "110/001");
    assert_eq!(read("<f8", "False", floats).unwrap(), "110/001");
    assert_eq!(read(">i2", "True", big_endian).unwrap(), "100/101");
    assert!(read("|u1", "False", cells[1..].into()).is_err());
    assert!(read("|i1", "False", vec![255; 6]).is_err());
}
