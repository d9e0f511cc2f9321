//! What people call the common objects of Life.

const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs7_3lo", "long snake"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs8_32qk", "hook with tail"),
    ("xs8_rr", "bi-block"),
    ("xs9_31ego", "integral sign"),
    ("xs9_25ako", "very long boat"),
    ("xs9_4aar", "hat"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs10_35ako", "very long ship"),
    ("xs10_g8ka52z01", "very long barge"),
    ("xs10_69ar", "loop"),
    ("xs10_32qr", "block on table"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs10_4al96", "loaf siamese barge"),
    ("xs11_g8o652z11", "boat tie ship"),
    ("xs11_g0s453z11", "elevener"),
    ("xs11_ggm952z1", "trans-loaf with tail"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs12_raar", "table on table"),
    ("xs12_4alla4", "honeycomb"),
    ("xs13_2ege1e8", "sesquihat"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs14_j1u066z11", "block and dock"),
    ("xs14_6970796", "cis-mirrored bun"),
    ("xs14_39e0e93", "bookends"),
    ("xs14_1no3tg", "sidewalk"),
    ("xs15_354cgc453", "moose antlers"),
    ("xs16_g88m996z1221", "bipond"),
    ("xs16_j1u0696z11", "beehive and dock"),
    ("xs16_69egmiczx1", "scorpion"),
    ("xs17_2ege1ege2", "twin hat"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xs20_g8861688gz01168611", "small lake"),
    ("xs24_y1696z2552wgw2552zy1343", "honey farm"),
    ("xs28_g88m952g8gz1218kid221", "bakery"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_31ago", "bipole"),
    ("xp2_0g0k053z32", "quadpole"),
    ("xp2_rhewehr", "spark coil"),
    ("xp2_g8gid1e8z1226", "great on-off"),
    ("xp2_s01110szw222", "traffic light"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp4_37bkic", "mold"),
    ("xp4_hv4a4vh", "monogram"),
    ("xp5_3pmwmp3zx11", "fumarole"),
    ("xp5_idiidiz01w1", "octagon 2"),
    ("xp6_ccb7w66z066", "unix"),
    ("xp8_4b23021eaz57840c4d2", "Kok's galaxy"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq3_mhqkzarahh0heezdhb5", "dart"),
    ("xq3_3u0228mc53bgzof0882d6koq1", "turtle"),
    ("xq7_3nw17862z6952", "loafer"),
    ("xq10_o5995ozes88sezw33", "copperhead"),
    ("xq12_fh1i0i1hfzw8sms8zxfjf", "Schick engine"),
    ("xq16_gcbgzvgg826frc", "Coe ship"),
];

/// The name that the object with this apgcode has in Life, if it is a well-known one.
pub fn common_name(apgcode: &str) -> Option<&'static str> {
    NAMES.iter().find(|&&(code, _)| code == apgcode).map(|&(_, name)| name)
}

#[cfg(test)]
mod tests {
    use crate::analysis::{Budget, identify};
    use crate::{Document, Overrides};

    #[test]
    fn every_named_code_is_the_code_of_what_it_spells() {
        for &(code, name) in super::NAMES {
            let document = Document::built_in(code, &Overrides::default()).unwrap();
            let identity = identify(&document.to_universe().unwrap(), Budget::default()).unwrap();
            assert_eq!(identity.apgcode.as_deref(), Some(code), "{name}");
        }
    }
}
