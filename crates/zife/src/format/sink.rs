//! Where writers put text: a buffer that takes short pieces without a branch on their length.

use std::io::{self, Write};

/// The text that is handed on at a time. It stays in the cache, and fills a pipe.
const FULL: usize = 64 << 10;

/// What may be added between two calls of [`Sink::drain_if_full`].
pub(super) const SLACK: usize = 4096;

/// A short text in an array of a fixed size.
#[derive(Clone, Copy)]
pub(super) struct Piece<const SIZE: usize> {
    bytes: [u8; SIZE],
    length: u8,
}

impl<const SIZE: usize> Piece<SIZE> {
    pub(super) const EMPTY: Self = Self { bytes: [0; SIZE], length: 0 };

    pub(super) const fn push(&mut self, byte: u8) {
        self.bytes[self.length as usize] = byte;
        self.length += 1;
    }
}

pub(super) struct Sink<'a> {
    buffer: Box<[u8; FULL + SLACK]>,
    length: usize,
    output: &'a mut dyn Write,
}

impl<'a> Sink<'a> {
    pub(super) fn new(output: &'a mut dyn Write) -> Self {
        let buffer = vec![0; FULL + SLACK].try_into().expect("the lengths are equal");
        Self { buffer, length: 0, output }
    }

    /// The next `count` bytes of the text, to be filled in.
    #[inline(always)]
    pub(super) fn claim(&mut self, count: usize) -> &mut [u8] {
        self.length += count;
        &mut self.buffer[self.length - count..self.length]
    }

    /// Takes back the last `count` bytes.
    #[inline(always)]
    pub(super) fn retract(&mut self, count: usize) {
        self.length -= count;
    }

    #[inline(always)]
    pub(super) fn piece<const SIZE: usize>(&mut self, piece: &Piece<SIZE>) {
        self.claim(SIZE).copy_from_slice(&piece.bytes);
        self.retract(SIZE - usize::from(piece.length));
    }

    #[inline(always)]
    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.claim(bytes.len()).copy_from_slice(bytes);
    }

    #[inline]
    pub(super) fn number(&mut self, number: impl itoa::Integer) {
        self.bytes(itoa::Buffer::new().format(number).as_bytes());
    }

    #[inline(always)]
    pub(super) fn drain_if_full(&mut self) -> io::Result<()> {
        if self.length >= FULL { self.drain() } else { Ok(()) }
    }

    pub(super) fn drain(&mut self) -> io::Result<()> {
        self.output.write_all(&self.buffer[..std::mem::take(&mut self.length)])
    }
}
