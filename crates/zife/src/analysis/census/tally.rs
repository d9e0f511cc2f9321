//! What a census counted, in a form whose parts add up exactly.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::Rule;
use crate::analysis::{AnalysisError, common_name};

/// The most sample soups that are kept for an object.
pub(super) const SAMPLES: usize = 10;

/// The codes for soups that were given up on, which are apgsearch's.
pub(super) const EXPLODES: &str = "zz_EXPLOSIVE";
pub(super) const NEVER_SETTLES: &str = "PATHOLOGICAL";
/// With a period after it.
pub(super) const GROWS: &str = "yl";

/// What some soups left behind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    /// The rule that they ran under.
    pub rule: Rule,
    /// The text that they were made from.
    pub seed: String,
    /// Their indices, in order.
    pub ranges: Vec<Range<u64>>,
    /// Commonest first, and then by apgcode.
    pub objects: Vec<Tally>,
}

/// How often one object came up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The object. For a soup that did not settle it is `yl` and the period of its growth,
    /// `zz_EXPLOSIVE` or `PATHOLOGICAL`.
    pub apgcode: String,
    /// How many there were.
    pub count: u64,
    /// The lowest indices of soups that leave it: at most ten.
    pub samples: Vec<u64>,
}

impl Tally {
    /// The object's common name, or what an unsettled soup did.
    pub fn name(&self) -> Option<&'static str> {
        match self.apgcode.as_str() {
            EXPLODES => Some("soup that explodes"),
            NEVER_SETTLES => Some("soup that did not settle"),
            code if code.starts_with(GROWS) => Some("soup that grows periodically"),
            code => common_name(code),
        }
    }

    #[inline]
    pub(super) fn add(&mut self, soup: u64) {
        self.count += 1;
        if self.samples.get(SAMPLES - 1).is_none_or(|&last| soup < last)
            && let Err(place) = self.samples.binary_search(&soup)
        {
            self.samples.insert(place, soup);
            self.samples.truncate(SAMPLES);
        }
    }
}

impl Census {
    /// How many soups were counted.
    pub fn soups(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// What to give as an input for the soup with this index.
    pub fn input(&self, index: u64) -> String {
        format!("census:{}:{index}", self.seed)
    }

    /// Joins parts, in any order, to give what one search of all their soups would have.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Result<Self, AnalysisError> {
        let mut parts = parts.into_iter();
        let mut whole = parts.next().ok_or(AnalysisError::NoParts)?;
        for part in parts {
            if part.rule != whole.rule {
                return Err(AnalysisError::Mismatch("rule"));
            } else if part.seed != whole.seed {
                return Err(AnalysisError::Mismatch("seed"));
            }
            whole.ranges.extend(part.ranges);
            whole.objects.extend(part.objects);
        }
        Ok(Self { ranges: joined(whole.ranges)?, objects: summed(whole.objects), ..whole })
    }
}

fn joined(mut ranges: Vec<Range<u64>>) -> Result<Vec<Range<u64>>, AnalysisError> {
    ranges.sort_by_key(|range| range.start);
    let mut joined: Vec<Range<u64>> = Vec::new();
    for range in ranges.into_iter().filter(|range| !range.is_empty()) {
        match joined.last_mut() {
            Some(last) if range.start < last.end => {
                return Err(AnalysisError::Overlap(range.start));
            }
            Some(last) if range.start == last.end => last.end = range.end,
            _ => joined.push(range),
        }
    }
    Ok(joined)
}

fn summed(tallies: Vec<Tally>) -> Vec<Tally> {
    let mut sums: BTreeMap<String, (u64, Vec<u64>)> = BTreeMap::new();
    for tally in tallies.into_iter().filter(|tally| tally.count > 0) {
        let (count, samples) = sums.entry(tally.apgcode).or_default();
        *count = count.saturating_add(tally.count);
        samples.extend(tally.samples);
        samples.sort_unstable();
        samples.truncate(SAMPLES);
    }
    let tally = |(apgcode, (count, samples))| Tally { apgcode, count, samples };
    let mut tallies: Vec<_> = sums.into_iter().map(tally).collect();
    tallies.sort_by_key(|tally| Reverse(tally.count));
    tallies
}
