//! Macrocell.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| zife_fuzz::read_and_write(b"[M2]\n", bytes));
