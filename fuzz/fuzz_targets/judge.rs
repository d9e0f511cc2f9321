//! The input of `zife judge`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = zife::format::judge::read("fuzz", bytes, &zife_fuzz::overrides());
});
