//! Reading a file that may be damaged: every read is checked.

use std::ops::Range;

use thiserror::Error;

/// What is wrong with a file. Each reads as the rest of a sentence that starts with the file's name.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Damage {
    #[error("is cut short, or its header is damaged")]
    CutShort,
    #[error("is not a Syzygy table")]
    NotATable,
    #[error("has a damaged header")]
    Header,
    #[error("is damaged: its checksum is wrong")]
    Checksum,
}

/// The `N` bytes at `offset`, if there are that many.
pub fn array_at<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

/// Reads a header from start to end. Numbers are little-endian.
pub struct Cursor<'a> {
    file: &'a [u8],
    offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self { file, offset: 0 }
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Damage> {
        let bytes = array_at(self.file, self.offset).ok_or(Damage::CutShort)?;
        self.offset += N;
        Ok(bytes)
    }

    pub fn u8(&mut self) -> Result<u8, Damage> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Damage> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Damage> {
        self.array().map(u32::from_le_bytes)
    }

    /// Steps over `length` bytes without touching them, and returns where they lie in the file.
    pub fn section(&mut self, length: u64) -> Result<Range<usize>, Damage> {
        if length > self.remaining() as u64 {
            return Err(Damage::CutShort);
        }
        let start = self.offset;
        self.offset += length as usize;
        Ok(start..self.offset)
    }

    pub fn align(&mut self, alignment: usize) {
        self.offset = self.offset.next_multiple_of(alignment);
    }

    pub fn remaining(&self) -> usize {
        self.file.len().saturating_sub(self.offset)
    }
}
