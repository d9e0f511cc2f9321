//! Runs the guide's Rust as a test, from a crate that is never packaged without the guide.
#![doc = include_str!("../../../docs/guide.md")]
