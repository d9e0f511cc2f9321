//! Classic patterns of Life, by name.

/// A classic pattern.
#[derive(Clone, Copy, Debug)]
pub struct Named {
    /// What to give as an input.
    pub name: &'static str,
    /// What it does.
    pub description: &'static str,
    size: (u8, u8),
    runs: &'static str,
}

const fn named(
    name: &'static str,
    description: &'static str,
    size: (u8, u8),
    runs: &'static str,
) -> Named {
    Named { name, description, size, runs }
}

/// Every built-in pattern.
pub const ALL: &[Named] = &[
    named("block", "still life", (2, 2), "2o$2o"),
    named("beehive", "still life", (4, 3), "b2o$o2bo$b2o"),
    named("loaf", "still life", (4, 4), "b2o$o2bo$bobo$2bo"),
    named("boat", "still life", (3, 3), "2o$obo$bo"),
    named("tub", "still life", (3, 3), "bo$obo$bo"),
    named("eater", "still life that swallows gliders", (4, 4), "2o$obo$2bo$2b2o"),
    named("blinker", "oscillator, period 2", (3, 1), "3o"),
    named("toad", "oscillator, period 2", (4, 2), "b3o$3o"),
    named("beacon", "oscillator, period 2", (4, 4), "2o$o$3bo$2b2o"),
    named(
        "pulsar",
        "oscillator, period 3",
        (13, 13),
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$\
         2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o",
    ),
    named("figure-eight", "oscillator, period 8", (6, 6), "3o$3o$3o$3b3o$3b3o$3b3o"),
    named("pentadecathlon", "oscillator, period 15", (10, 3), "2bo4bo$2ob4ob2o$2bo4bo"),
    named("glider", "spaceship, c/4 diagonal", (3, 3), "bo$2bo$3o"),
    named("lwss", "lightweight spaceship, c/2", (5, 4), "bo2bo$o$o3bo$4o"),
    named("mwss", "middleweight spaceship, c/2", (6, 5), "3bo$bo3bo$o$o4bo$5o"),
    named("hwss", "heavyweight spaceship, c/2", (7, 5), "3b2o$bo4bo$o$o5bo$6o"),
    named(
        "copperhead",
        "spaceship, c/10",
        (8, 12),
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o",
    ),
    named("r-pentomino", "settles at generation 1,103", (3, 3), "b2o$2o$bo"),
    named("pi-heptomino", "settles at generation 173", (3, 3), "3o$obo$obo"),
    named("diehard", "dies at generation 130", (8, 3), "6bo$2o$bo3b3o"),
    named("acorn", "settles at generation 5,206", (7, 3), "bo$3bo$2o2b3o"),
    named("rabbits", "settles at generation 17,331", (7, 3), "o3b3o$3o2bo$bo"),
    named(
        "gosper-gun",
        "fires a glider every 30 generations",
        (36, 9),
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
         2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o",
    ),
    named("infinite-growth", "grows without end from 5×5", (5, 5), "3obo$o$3b2o$b2obo$obobo"),
];

/// A name without its letter case and punctuation.
fn key(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "").replace("glidergun", "gun")
}

/// The RLE of a built-in pattern.
pub(super) fn text_of(name: &str) -> Option<String> {
    let wanted = key(name);
    let Named { name, size: (width, height), runs, .. } =
        ALL.iter().find(|named| key(named.name) == wanted)?;
    Some(format!("#N {name}\nx = {width}, y = {height}\n{runs}!"))
}

/// The built-in name that `name` may be a slip for.
pub(super) fn nearest(name: &str) -> Option<&'static str> {
    let wanted = key(name);
    let likeness = |named: &Named| match key(named.name) {
        key if wanted.len() >= 3 && key.contains(&wanted) => 0.9,
        key => strsim::normalized_damerau_levenshtein(&key, &wanted),
    };
    let best = ALL.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)))?;
    (likeness(best) >= 0.6).then_some(best.name)
}
