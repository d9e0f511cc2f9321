//! Cellular automata cell by cell.
