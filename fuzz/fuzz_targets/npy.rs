//! NumPy's binary arrays.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| zife_fuzz::read_and_write(b"\x93NUMPY", bytes));
