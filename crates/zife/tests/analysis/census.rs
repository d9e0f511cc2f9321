//! A census is what `identify` finds in each soup, however it is cut into parts.

use std::collections::BTreeMap;
use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::{ControlFlow, Range};

use zife::analysis::{AnalysisError, Budget, Census, Kind, census, identify, shard};
use zife::{Document, Instructions, Overrides, Settings};

use crate::go_on;

fn searched(rule: &str, soups: Range<u64>) -> Census {
    let settings = Settings { rule: rule.parse().unwrap(), ..Settings::default() };
    census(&settings, "test", soups, &mut go_on).unwrap()
}

#[test]
fn it_counts_what_identify_finds_in_each_soup() {
    let rules =
        [("life", 60), ("B36/S125", 25), ("B3/S2-i34q", 25), ("daynight", 25), ("B2/S34H", 10)];
    for (rule, soups) in rules.into_iter().chain([("R2,C2,S5-8,B7-8,NM", 5)]) {
        let census = searched(rule, 0..soups);
        let overrides = Overrides { rule: Some(rule.parse().unwrap()), ..Overrides::default() };
        let mut counts = BTreeMap::new();
        for index in 0..soups {
            let soup = Document::open(census.input(index), &overrides).unwrap();
            let identity = identify(&soup.to_universe().unwrap(), Budget::default()).unwrap();
            assert!(matches!(identity.kind, Kind::Settles | Kind::Dies), "{rule} {index}");
            for (code, count) in identity.objects {
                let (all, samples): &mut (u64, Vec<u64>) = counts.entry(code).or_default();
                *all += count;
                samples.extend(Some(index).filter(|_| samples.len() < 10));
            }
        }
        let found = census.objects.into_iter().map(|it| (it.apgcode, (it.count, it.samples)));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), counts, "{rule}");
    }
}

#[test]
fn parts_threads_and_instructions_change_nothing() {
    let whole = searched("life", 0..500);
    let sets: Vec<_> = Instructions::available().collect();
    let part = |part: u64| {
        let (threads, instructions) =
            (NonZeroUsize::new(1 + part as usize), sets[part as usize % sets.len()]);
        let settings = Settings { threads, instructions, ..Settings::default() };
        census(&settings, "test", shard(0..500, part, NonZeroU64::new(3).unwrap()), &mut go_on)
    };
    assert_eq!(Census::merge([2, 0, 1].map(|number| part(number).unwrap())), Ok(whole));
}

#[test]
fn parts_that_overlap_or_differ_are_refused() {
    let first = searched("life", 0..5);
    for (other, error) in [
        (searched("life", 4..6), AnalysisError::Overlap(4)),
        (searched("highlife", 5..6), AnalysisError::Mismatch("rule")),
        (
            Census { seed: "other".into(), ..searched("life", 5..6) },
            AnalysisError::Mismatch("seed"),
        ),
    ] {
        assert_eq!(Census::merge([first.clone(), other]), Err(error));
    }
}

#[test]
fn a_stopped_search_is_exact_for_the_soups_that_it_names() {
    let stop =
        &mut |done| if done < 40 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let stopped = census(&Settings::default(), "test", 0..u64::MAX, stop).unwrap();
    assert!(stopped.soups() >= 40);
    let again = stopped.ranges.iter().map(|range| searched("life", range.clone()));
    assert_eq!(Census::merge(again), Ok(stopped.clone()));
}

#[test]
fn explosions_are_capped_and_other_rules_are_refused() {
    let objects = searched("seeds", 0..3).objects;
    assert_eq!(
        (objects.len(), objects[0].apgcode.as_str(), objects[0].count),
        (1, "zz_EXPLOSIVE", 3)
    );
    for rule in ["B03/S23", "B2/S/C3", "LifeHistory"] {
        let settings = Settings { rule: rule.parse().unwrap(), ..Settings::default() };
        assert_eq!(census(&settings, "", 0..1, &mut go_on), Err(AnalysisError::CensusModel));
    }
}
