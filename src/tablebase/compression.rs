//! A compressed list of values, any one of which can be read without the others.
//!
//! A symbol stands for one value or for a pair of symbols. Symbols are written as canonical Huffman codes, in blocks
//! of equal size. A sparse index says in which block to start looking.

use std::ops::Range;
use std::sync::OnceLock;

use super::bytes::{Cursor, Damage, array_at};

const LONGEST_CODE: u8 = 32;
const MOST_VALUES_PER_SYMBOL: u16 = 256;
const SPARSE_ENTRY_BYTES: usize = 6;
const SYMBOL_BYTES: usize = 3;
/// In place of a pair's second half, this marks a symbol that is one value.
const NO_SYMBOL: usize = 0xfff;
pub const BLOCK_ALIGNMENT: usize = 64;

/// The ranges are places in the table's file.
pub struct Compressed {
    block_bytes: usize,
    block_count: u64,
    /// Entries that pad the list of block lengths.
    spare_lengths: u64,
    /// Values from one entry of the sparse index to the next.
    span: u64,
    /// Shortest first.
    code_groups: Vec<CodeGroup>,
    symbols: Range<usize>,
    /// How many values each symbol stands for, worked out at the first probe. `None` if the pairs make no sense.
    symbol_sizes: OnceLock<Option<Vec<u16>>>,
    sparse_index: Range<usize>,
    block_lengths: Range<usize>,
    blocks: Range<usize>,
}

/// The codes of one length. They are consecutive numbers, and so are their symbols.
struct CodeGroup {
    bits: u32,
    lowest_code: u64,
    lowest_symbol: usize,
}

enum Symbol {
    Value(usize),
    Pair(usize, usize),
}

/// Where a value is: in which block, and after how many others.
struct Place {
    block: usize,
    offset: i64,
}

// A file has the headers of all its lists, then their sparse indexes, their block lengths and their blocks.
impl Compressed {
    pub fn read_header(cursor: &mut Cursor) -> Result<Self, Damage> {
        let [block_bits, span_bits, spare_lengths] = cursor.array()?;
        let block_count = cursor.u32()?.into();
        if block_bits > 24 || !(1..=48).contains(&span_bits) {
            return Err(Damage::Header);
        }
        let code_groups = read_code_groups(cursor)?;
        let symbol_count = u64::from(cursor.u16()?);
        let symbols = cursor.section(symbol_count * SYMBOL_BYTES as u64)?;
        cursor.section(symbol_count % 2)?;
        Ok(Self {
            block_bytes: 1 << block_bits,
            block_count,
            spare_lengths: spare_lengths.into(),
            span: 1 << span_bits,
            code_groups,
            symbols,
            symbol_sizes: OnceLock::new(),
            sparse_index: 0..0,
            block_lengths: 0..0,
            blocks: 0..0,
        })
    }

    pub fn locate_sparse_index(&mut self, cursor: &mut Cursor, value_count: u64) -> Result<(), Damage> {
        self.sparse_index = cursor.section(value_count.div_ceil(self.span) * SPARSE_ENTRY_BYTES as u64)?;
        Ok(())
    }

    pub fn locate_block_lengths(&mut self, cursor: &mut Cursor) -> Result<(), Damage> {
        self.block_lengths = cursor.section(2 * (self.block_count + self.spare_lengths))?;
        Ok(())
    }

    pub fn locate_blocks(&mut self, cursor: &mut Cursor) -> Result<(), Damage> {
        cursor.align(BLOCK_ALIGNMENT);
        self.blocks = cursor.section(self.block_count * self.block_bytes as u64)?;
        Ok(())
    }

    /// `None` if the file is damaged.
    pub fn value(&self, file: &[u8], index: u64) -> Option<usize> {
        let symbols = file.get(self.symbols.clone())?;
        let sizes = self.symbol_sizes.get_or_init(|| symbol_sizes(symbols)).as_ref()?;
        let size = |symbol: usize| sizes.get(symbol).map(|&size| i64::from(size));
        let Place { block, mut offset } = self.find(file, index)?;

        let mut codes = self.decode_block(file, block);
        let mut symbol = codes.next()?;
        while offset >= size(symbol)? {
            offset -= size(symbol)?;
            symbol = codes.next()?;
        }
        loop {
            match read_symbol(symbols, symbol)? {
                Symbol::Value(value) => return Some(value),
                Symbol::Pair(first, _) if offset < size(first)? => symbol = first,
                Symbol::Pair(first, second) => {
                    offset -= size(first)?;
                    symbol = second;
                }
            }
        }
    }

    /// An entry of the sparse index places the middle value of its span. The walk from there is short.
    fn find(&self, file: &[u8], index: u64) -> Option<Place> {
        let sparse_index = file.get(self.sparse_index.clone())?;
        let entry = (index / self.span) as usize * SPARSE_ENTRY_BYTES;
        let mut block = u32::from_le_bytes(array_at(sparse_index, entry)?) as usize;
        let middle = u16::from_le_bytes(array_at(sparse_index, entry + 4)?);
        let mut offset = i64::from(middle) + (index % self.span) as i64 - (self.span / 2) as i64;

        let lengths = file.get(self.block_lengths.clone())?;
        let values_in = |block: usize| Some(i64::from(u16::from_le_bytes(array_at(lengths, 2 * block)?)) + 1);
        while offset < 0 {
            block = block.checked_sub(1)?;
            offset += values_in(block)?;
        }
        while offset >= values_in(block)? {
            offset -= values_in(block)?;
            block += 1;
        }
        ((block as u64) < self.block_count).then_some(Place { block, offset })
    }

    /// The symbols of a block, in order.
    fn decode_block(&self, file: &[u8], block: usize) -> impl Iterator<Item = usize> {
        let start = self.blocks.start + block * self.block_bytes;
        let mut bits_read = 0;
        std::iter::from_fn(move || {
            if bits_read >= 8 * self.block_bytes {
                return None;
            }
            let ahead = u64::from_be_bytes(array_at(file, start + bits_read / 8)?) << (bits_read % 8);
            let code_in = |group: &CodeGroup| ahead >> (64 - group.bits);
            let group = self.code_groups.iter().find(|group| code_in(group) >= group.lowest_code)?;
            bits_read += group.bits as usize;
            Some(group.lowest_symbol + (code_in(group) - group.lowest_code) as usize)
        })
    }
}

fn read_code_groups(cursor: &mut Cursor) -> Result<Vec<CodeGroup>, Damage> {
    let [longest, shortest] = cursor.array()?;
    if shortest == 0 || shortest > longest || longest > LONGEST_CODE {
        return Err(Damage::Header);
    }
    let mut groups = Vec::new();
    for bits in shortest..=longest {
        groups.push(CodeGroup { bits: bits.into(), lowest_code: 0, lowest_symbol: cursor.u16()?.into() });
    }
    // The longest codes start at zero. Each shorter group starts where the longer one ends, less a bit.
    for longer in (1..groups.len()).rev() {
        let count = groups[longer - 1].lowest_symbol.checked_sub(groups[longer].lowest_symbol).ok_or(Damage::Header)?;
        groups[longer - 1].lowest_code = (groups[longer].lowest_code + count as u64) / 2;
    }
    Ok(groups)
}

/// Three bytes hold two numbers of twelve bits.
fn read_symbol(symbols: &[u8], symbol: usize) -> Option<Symbol> {
    let [low, middle, high] = array_at(symbols, symbol * SYMBOL_BYTES)?.map(usize::from);
    let first = low | (middle & 15) << 8;
    let second = middle >> 4 | high << 4;
    Some(if second == NO_SYMBOL { Symbol::Value(first) } else { Symbol::Pair(first, second) })
}

fn symbol_sizes(symbols: &[u8]) -> Option<Vec<u16>> {
    let mut sizes = vec![0; symbols.len() / SYMBOL_BYTES];
    for symbol in 0..sizes.len() {
        measure(symbols, symbol, 0, &mut sizes)?;
    }
    Some(sizes)
}

/// The limit on depth ends the descent into a symbol that contains itself.
fn measure(symbols: &[u8], symbol: usize, depth: u16, sizes: &mut [u16]) -> Option<u16> {
    if *sizes.get(symbol)? == 0 {
        sizes[symbol] = match read_symbol(symbols, symbol)? {
            Symbol::Value(_) => 1,
            Symbol::Pair(..) if depth == MOST_VALUES_PER_SYMBOL => return None,
            Symbol::Pair(first, second) => {
                measure(symbols, first, depth + 1, sizes)? + measure(symbols, second, depth + 1, sizes)?
            }
        };
    }
    Some(sizes[symbol]).filter(|&size| size <= MOST_VALUES_PER_SYMBOL)
}
