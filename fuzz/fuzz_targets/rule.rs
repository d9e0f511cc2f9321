//! Rules, grids and orders: each reads back as it prints.
#![no_main]

use std::fmt::Display;
use std::str::FromStr;

use zife::{GridChoice, Order, Rule, RuleAndGrid};

fn round_trip<T: FromStr<Err: Display> + Display>(text: &str) {
    match text.parse::<T>() {
        Ok(value) => {
            let printed = value.to_string();
            assert_eq!(printed.parse::<T>().ok().map(|copy| copy.to_string()), Some(printed));
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    round_trip::<RuleAndGrid>(text);
    round_trip::<GridChoice>(text);
    round_trip::<Order>(text);
    if let Ok(rule) = text.parse::<Rule>() {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
});
