//! Rules that people know by name.

const NAMED: [(&str, &str); 55] = [
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conways-life", "B3/S23"),
    ("game-of-life", "B3/S23"),
    ("2x2", "B36/S125"),
    ("34-life", "B34/S34"),
    ("amoeba", "B357/S1358"),
    ("anneal", "B4678/S35678"),
    ("antilife", "B0123478/S01234678"),
    ("assimilation", "B345/S4567"),
    ("coagulations", "B378/S235678"),
    ("coral", "B3/S45678"),
    ("daynight", "B3678/S34678"),
    ("day-and-night", "B3678/S34678"),
    ("diamoeba", "B35678/S5678"),
    ("dotlife", "B3/S023"),
    ("drylife", "B37/S23"),
    ("flock", "B3/S12"),
    ("fredkin", "B1357/S02468"),
    ("gnarl", "B1/S1"),
    ("highlife", "B36/S23"),
    ("honeylife", "B38/S238"),
    ("just-friends", "B2-a/S12"),
    ("life-without-death", "B3/S012345678"),
    ("live-free-or-die", "B2/S0"),
    ("longlife", "B345/S5"),
    ("maze", "B3/S12345"),
    ("mazectric", "B3/S1234"),
    ("morley", "B368/S245"),
    ("move", "B368/S245"),
    ("pedestrian-life", "B38/S23"),
    ("replicator", "B1357/S1357"),
    ("seeds", "B2/S"),
    ("serviettes", "B234/S"),
    ("stains", "B3678/S235678"),
    ("tlife", "B3/S2-i34q"),
    ("vote", "B5678/S45678"),
    ("walled-cities", "B45678/S2345"),
    ("banners", "2367/3457/5"),
    ("bloomerang", "234/34678/24"),
    ("brians-brain", "/2/3"),
    ("caterpillars", "124567/378/4"),
    ("fireworks", "2/13/21"),
    ("frogs", "12/34/3"),
    ("lava", "12345/45678/8"),
    ("star-wars", "345/2/4"),
    ("sticks", "3456/2/6"),
    ("transers", "345/26/5"),
    ("bosco", "R5,C2,S33-57,B34-45"),
    ("boscos-rule", "R5,C2,S33-57,B34-45"),
    ("bugs", "R5,C2,S33-57,B34-45"),
    ("bugsmovie", "R10,C2,S122-211,B123-170"),
    ("globe", "R8,C2,S163-223,B74-252"),
    ("majority", "R4,C2,S40-80,B41-80"),
    ("waffle", "R7,C2,S99-199,B75-170"),
];

/// A name without its case, spaces and punctuation: `Brian's Brain` is `brians-brain`.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|sign| !" -_&'’".contains(*sign)).map(|sign| sign.to_ascii_lowercase())
}

/// The rule string that a name stands for.
pub(super) fn spelling(name: &str) -> Option<&'static str> {
    NAMED.iter().find(|(known, _)| letters(known).eq(letters(name))).map(|&(_, rule)| rule)
}

/// The name that a mistyped one is closest to, if it is close.
pub(super) fn closest(name: &str) -> Option<&'static str> {
    let name: String = letters(name).take(30).collect();
    let distance = |known| strsim::osa_distance(&letters(known).collect::<String>(), &name);
    let (distance, known) = NAMED.iter().map(|&(known, _)| (distance(known), known)).min()?;
    (distance <= name.len() / 4).then_some(known)
}

#[test]
fn every_name_stands_for_a_rule_as_it_prints() {
    for (name, rule) in NAMED {
        assert_eq!(name.parse::<crate::Rule>().unwrap().to_string(), rule);
    }
}
