//! Any bytes: detection, encodings, gzip, and matrices and boards in lines.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| zife_fuzz::read_and_write(b"", bytes));
