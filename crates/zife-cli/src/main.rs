//! The `zife` command.

fn main() {}
