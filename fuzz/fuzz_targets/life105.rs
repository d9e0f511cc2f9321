//! Life 1.05.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| zife_fuzz::read_and_write(b"#Life 1.05\n", bytes));
