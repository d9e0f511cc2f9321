//! Counts, sizes and times as people type them.

use std::num::NonZeroU64;
use std::time::Duration;

use num_traits::ToPrimitive;
use zife::BigUint;

/// A count has at most this many bits, which macrocell can still save.
const MAX_BITS: u64 = 16_000;

/// Reads `1000`, `1,000`, `1_000`, `1e3`, `2.5e6` or `2^40`.
pub fn count(text: &str) -> Result<BigUint, String> {
    let malformed = || "give a whole number from 0, such as 1000, 1,000, 1e3 or 2^40".to_string();
    let too_large = || format!("the limit is 2^{MAX_BITS}");
    let whole = |text: &str| grouped_digits(text.trim()).ok_or_else(malformed);
    let power = |base: BigUint, exponent: BigUint| {
        let fits =
            |&exponent: &u32| base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_BITS;
        exponent.to_u32().filter(fits).map(|exponent| base.pow(exponent)).ok_or_else(too_large)
    };
    let text = text.replace("**", "^");
    let number = if let Some((base, exponent)) = text.split_once('^') {
        power(whole(base)?, whole(exponent)?)?
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let scaled = whole(&format!("{units}{decimals}"))? * power(10u8.into(), whole(exponent)?)?;
        let divisor = power(10u8.into(), decimals.len().into())?;
        (&scaled % &divisor == BigUint::ZERO).then(|| scaled / divisor).ok_or_else(malformed)?
    } else {
        whole(&text)?
    };
    if number.bits() > MAX_BITS + 1 { Err(too_large()) } else { Ok(number) }
}

/// A comma must have three digits after it, since `1,5` may mean one and a half.
fn grouped_digits(text: &str) -> Option<BigUint> {
    let grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    text.replace(',', "").parse().ok().filter(|_| grouped)
}

/// A [`count`] of 1 or more.
pub fn positive_count(text: &str) -> Result<BigUint, String> {
    Some(count(text)?).filter(|count| count.bits() > 0).ok_or("give 1 or more".into())
}

/// A [`count`] that fits 64 bits.
pub fn small_count(text: &str) -> Result<u64, String> {
    count(text)?.to_u64().ok_or("give a number below 2^64".into())
}

/// A [`small_count`] of 1 or more.
pub fn small_positive_count(text: &str) -> Result<NonZeroU64, String> {
    NonZeroU64::new(small_count(text)?).ok_or("give 1 or more".into())
}

/// Reads `500M`, `500MB`, `1.5GiB` or a number of bytes.
pub fn bytes(text: &str) -> Result<u64, String> {
    let bytes = with_unit(text, |unit| {
        let unit = unit.trim_end_matches('b');
        let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1000f64), |unit| (unit, 1024.0));
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix)?;
        Some(base.powi(power as i32))
    });
    bytes.map(|bytes| bytes as u64).ok_or("give a size such as 500MB or 2GiB".into())
}

/// Reads `250ms`, `30s`, `10m`, `1.5h`, `2d` or a number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = with_unit(text, |unit| match unit {
        "ms" => Some(0.001),
        "" | "s" | "sec" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        "d" => Some(86400.0),
        _ => None,
    });
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("give a time such as 30s, 10m or 1.5h".into())
}

/// A number above 0, times the scale of the lower-case unit after it.
fn with_unit(text: &str, scale: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let number: f64 = number.trim().parse().ok()?;
    Some(number * scale(unit)?).filter(|&value| value > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_in_every_spelling() {
        for text in ["1000", "1,000", "1_000", "1e3", "1E+3", "0.1e4", "10^3", "10**3", " 1000 "] {
            assert_eq!(count(text), Ok(1000u32.into()), "{text}");
        }
        assert_eq!(count("10^100").unwrap().to_string(), format!("1{}", "0".repeat(100)));
        for text in ["", "ten", "-1", "1,5", "1.000", "1.55e1", "2^", "2^2^2", "9^999999999"] {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_and_times() {
        assert_eq!(bytes("500M"), Ok(500_000_000));
        assert_eq!(bytes("1.5 GiB"), Ok(3 << 29));
        assert_eq!(duration("1.5m"), Ok(Duration::from_secs(90)));
        assert_eq!(duration("0.25"), Ok(Duration::from_millis(250)));
        assert!(bytes("0").is_err() && bytes("1X").is_err() && duration("-1s").is_err());
    }
}
