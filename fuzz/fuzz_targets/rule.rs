//! Rules, grids and orders: each reads back as it prints.
#![no_main]

use std::fmt::{Debug, Display};
use std::str::FromStr;

use zife::{GridChoice, Order, RuleAndGrid};

fn round_trip<T: FromStr<Err: Display> + Display + Debug + PartialEq>(text: &str) {
    match text.parse::<T>() {
        Ok(value) => assert_eq!(value.to_string().parse().ok(), Some(value)),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    round_trip::<RuleAndGrid>(text);
    round_trip::<GridChoice>(text);
    round_trip::<Order>(text);
});
