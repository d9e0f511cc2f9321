//! Life 1.06.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| zife_fuzz::read_and_write(b"#Life 1.06\n", bytes));
