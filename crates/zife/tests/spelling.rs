//! Rules, grids and orders as text.

use proptest::prelude::*;
use zife::{Grid, GridChoice, Order, Rule, RuleAndGrid};

const LIFE_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn every_spelling_prints_as_gollys() {
    let padded_map = format!("{LIFE_MAP}==/3");
    let spellings: &[(&str, &[&str])] = &[
        ("B3/S23", &["23/3", "S23/B3", "b3s23", "B3_S23", " B3 / S32 ", "B3/23", "Life", "23/3/2"]),
        ("B3/S23", &[LIFE_MAP, "R1,C0,M0,S2..3,B3..3,NM", "1,3,3,3,4", "B3/S2-3", "B3/S23:T0"]),
        ("B234/S", &["B234", "/234"]),
        ("B/S", &["/", "B/SV", "bs"]),
        ("B13/S012V", &["012/13v", "R1,C2,S0-2,B1,3,NN"]),
        ("B2/S34H", &["b2s34h", "R1,C2,S3-4,B2,NH"]),
        ("B2-a/S12", &["B2cekin/S12", "B2-A/S1ce2"]),
        ("B4aceikny/S", &["B4-qjrtwz/S"]),
        ("B3/S", &["B2-aceikn3/S"]),
        ("B3678/S34678", &["Day & Night"]),
        ("345/2/4", &["B2/S345/C4", "B2/S345/4", "g4b2s345", "StarWars"]),
        ("34/2/5H", &["B2/S34H/C5", "g5b2s34h"]),
        ("23/3/3", &[&padded_map]),
        ("/2/3", &["Brian's Brain"]),
        ("MAPAAD//w", &["MAPAAD//w==", "mapAAD//w/2"]),
        ("MAP/AD//w/12", &[]),
        (
            "R5,C2,S33-57,B34-45",
            &["R5,C0,M1,S34..58,B34..45,NM", "r5b34t45s34t58", "5,34,45,34,58"],
        ),
        ("R2,C3,S2-4,6,B,N+", &[]),
        ("R2,C2,S6-9,12,B7-8,11", &["R2, C1, B11, 7, 8, S12, 6-8, 7-9"]),
        ("R5,C4,S33-57,B34-45", &["g4r5b34t45s34t58"]),
        ("LifeHistory", &["B3/S23History", "lifehistory"]),
        ("B36/S23History", &["HighLifeHistory"]),
        ("B3/S23:T30,30", &["B3/S23:t30", "B3/S23:T30+60,30"]),
        ("B3/S23:T30,20-2", &["B3/S23:T30,20-22"]),
        ("B3/S23:K30,20*", &["B3/S23:K30,20"]),
        ("B3/S23:K30*+1,20", &["B3/S23:K30*+3,20"]),
        ("B3/S23:K31*,20", &["B3/S23:K31*+1,20"]),
        ("R2,C2,S1,B2:P0,2000000000", &[]),
        ("LifeHistory:S30", &["LifeHistory:S30,30"]),
    ];
    for &(printed, others) in spellings {
        for spelling in others.iter().chain([&printed]) {
            assert_eq!(spelling.parse::<RuleAndGrid>().unwrap().to_string(), printed, "{spelling}");
        }
    }
}

#[test]
fn a_wrong_rule_is_marked_and_explained() {
    // `|` stands before the offending character.
    let cases = [
        ("B|9/S23", "8 neighbours"),
        ("B3/|B23", "B3/S23"),
        ("23|", "B3/S23"),
        ("|", "B3/S23"),
        ("B1|a/S", "letters ce"),
        ("B3/S2-|4", "range"),
        ("B2S345|C4", "number of states"),
        ("B|5/S2V", "4 neighbours"),
        ("B2|o/S2mH", "hexagonal"),
        ("B4/S34|L", "triangular"),
        ("345/2/|257", "2 to 256"),
        ("MAPAAAA|", "not 4"),
        ("R|501,C2,S1,B1", "1 to 500"),
        ("R2,C2,S1-|26,B1", "24 neighbours"),
        ("R2,C2,S5-|4,B1", "lower count first"),
        ("R2,C2,S1,B1,N|X", "saltire"),
        ("R2,C2,S1|", "looks like"),
        ("|WireWorld", "rule tables"),
        ("|hihglife", "'highlife'"),
        ("|LifeSuper", "Super"),
        ("|W110", "Wolfram"),
        ("|/2/3History", "two-state"),
        ("B3/S23:|Q30", "P, T, K, C or S"),
        ("B3/S23:T|2000000001", "2000000000"),
        ("B3/S23:K|0,20", "from 1"),
        ("B3/S23:S30,|20", "square"),
        ("B3/S23:T30+1,|20+1", "one side"),
        ("B3/S23:T|30+1,0", "unbounded"),
        ("B3/S23:P30|*,20", "Klein"),
    ];
    for (marked, words) in cases {
        let error = marked.replace('|', "").parse::<RuleAndGrid>().unwrap_err();
        assert_eq!(Some(error.offset()), marked.find('|'), "{error}");
        assert!(error.problem().contains(words), "{error}");
    }
    let message = "B9/S23".parse::<Rule>().unwrap_err().to_string();
    assert_eq!(message, "unexpected '9'; a cell has 8 neighbours\n    B9/S23\n     ^");
}

#[test]
fn edges_join_as_in_gollys_diagrams() {
    let diagrams = [
        ("P4,3", "...... .ABCD. .EFGH. .IJKL. ......"),
        ("T4,3", "LIJKLI DABCDA HEFGHE LIJKLI DABCDA"),
        ("T4+1,3", "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB"),
        ("T4,3+1", "HIJKLA LABCDE DEFGHI HIJKLA LABCDE"),
        ("K4*,3", "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD"),
        ("K4,3*", "DIJKLA LABCDI HEFGHE DIJKLA LABCDI"),
        ("K4*+1,3", "JILKJI DABCDA HEFGHE LIJKLI BADCBA"),
        ("K3,4*+1", "FJKLD CABCA LDEFJ IGHIG FJKLD CABCA"),
        ("C4,3", "ALKJID LABCDI HEFGHE DIJKLA IDCBAL"),
        ("S3", "AADGC AABCG BDEFH CGHII GCFII"),
    ];
    for (suffix, diagram) in diagrams {
        let grid: Grid = suffix.parse().unwrap();
        let (width, height) = grid.size().unwrap();
        let name = |(x, y)| char::from(b'A' + (y * width + x) as u8);
        let row = |y| (-1..=width as i64).map(|x| grid.cell_at(x, y).map_or('.', name)).collect();
        assert_eq!((-1..=height as i64).map(row).collect::<Vec<String>>().join(" "), diagram);
        assert_eq!(grid.to_string().parse(), Ok(grid));
    }
}

#[test]
fn a_grid_without_a_size_takes_the_inputs() {
    let resolve = |text: &str, width| text.parse::<GridChoice>().unwrap().resolve(width, 20);
    assert_eq!(resolve("torus", 30), Ok(Grid::torus(30, 20)));
    assert_eq!(resolve("box:5x6", 30), Ok(Grid::boxed(5, 6)));
    assert_eq!(resolve("plane", 0), Ok(Grid::PLANE));
    assert_eq!(resolve("klein", 30).unwrap().to_string(), "klein:30x20");
    assert!(resolve("sphere", 30).unwrap_err().to_string().contains("square"));
    assert!(resolve("box", 0).is_err());
    assert!("donut".parse::<GridChoice>().unwrap_err().problem().contains("torus"));
    assert!("torus".parse::<Grid>().unwrap_err().problem().contains("size"));
}

#[test]
fn orders_read_as_they_print() {
    for name in
        "sync zigzag zigzag-rows columns rows alpha=0.25 shuffle-once shuffle uniform".split(' ')
    {
        assert_eq!(name.parse::<Order>().unwrap().to_string(), name);
    }
    assert!("spiral".parse::<Order>().unwrap_err().problem().contains("zigzag-rows"));
    for wrong in ["alpha", "alpha=", "alpha=1.5", "alpha=-0.1", "alpha=nan"] {
        assert!(wrong.parse::<Order>().unwrap_err().problem().contains("0 to 1"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_is_refused_or_survives_printing(
        text in "(B|S|/|[0-9]|[0-4]|[aceik-]|V|H|é| |g3|History|MAP|AAD//w|R2,S|,B|,N|,|:[PTKCS]4|\\*|\\+1){0,8}",
    ) {
        if let Ok(RuleAndGrid { rule, grid }) = text.parse() {
            prop_assert_eq!(rule.to_string().parse(), Ok(rule));
            prop_assert_eq!(grid.and_then(|grid| grid.to_string().parse().ok()), grid);
        }
    }
}
