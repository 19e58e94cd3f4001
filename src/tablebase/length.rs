//! The length that a table's header promises. The prober maps a file unchecked, and would read past a cut one's end.

use std::io::{self, ErrorKind, Read};

const WDL_MAGIC: [u8; 4] = [0x71, 0xe8, 0x23, 0x5d];
const DTZ_MAGIC: [u8; 4] = [0xd7, 0x66, 0x0c, 0xa5];
const BLOCK_ALIGNMENT: u64 = 64;
const CHECKSUM_BYTES: u64 = 16;
/// Placings of the first two pieces or the first three, up to symmetry.
const TWO_KINGS: u64 = 462;
const THREE_PIECES: u64 = 31_332;

const HAS_TWO_SIDES: u8 = 1;
const IS_MAPPED: u8 = 2;
const HAS_WIDE_MAPS: u8 = 16;
const IS_CONSTANT: u8 = 128;

/// One side to move, with the leading pawn on one file.
#[derive(Default)]
struct Part {
    flags: u8,
    index_bytes: u64,
    block_bytes: u64,
}

/// `material` is a name such as `KRvKP`, of at most seven pieces.
pub fn promised(file: impl Read, material: &str, is_dtz: bool) -> io::Result<u64> {
    let header = &mut Header { file, offset: 0 };
    let [magic @ .., flags] = header.bytes::<5>()?;
    if magic != if is_dtz { DTZ_MAGIC } else { WDL_MAGIC } {
        return Err(ErrorKind::InvalidData.into());
    }
    let sides = if !is_dtz && flags & HAS_TWO_SIDES != 0 { 2 } else { 1 };
    let pawn_groups = material.split('v').filter(|army| army.contains('P')).count();

    let mut positions = Vec::new();
    for pawn_file in 0..if pawn_groups > 0 { 4 } else { 1 } {
        header.skip(pawn_groups.max(1) as u64)?;
        let codes = (1..material.len()).map(|_| header.bytes().map(|[code]| code)).collect::<io::Result<Vec<_>>>()?;
        for side in 0..sides {
            let pieces: Vec<u8> = codes.iter().map(|code| code >> (4 * side) & 15).collect();
            positions.push(count_positions(&pieces, pawn_groups, pawn_file));
        }
    }
    header.align()?;
    let parts = positions.into_iter().map(|positions| header.part(positions)).collect::<io::Result<Vec<_>>>()?;
    for part in parts.iter().filter(|part| is_dtz && part.flags & IS_MAPPED != 0) {
        header.skip_maps(part.flags & HAS_WIDE_MAPS != 0)?;
    }
    let indexes_end = header.offset.next_multiple_of(2) + parts.iter().map(|part| part.index_bytes).sum::<u64>();
    let end = parts.iter().fold(indexes_end, |end, part| end.next_multiple_of(BLOCK_ALIGNMENT) + part.block_bytes);
    Ok(end.next_multiple_of(BLOCK_ALIGNMENT) + CHECKSUM_BYTES)
}

/// The leading pieces are placed together. Each further run of like pieces goes on the squares that are left.
fn count_positions(pieces: &[u8], pawn_groups: usize, pawn_file: u64) -> u64 {
    let runs = |pieces: &[u8]| pieces.chunk_by(|a, b| a == b).map(|run| run.len() as u64).collect::<Vec<_>>();
    let unique = pieces.iter().filter(|&piece| pieces.iter().filter(|&other| other == piece).count() == 1).count();
    let (mut placed, mut count) = match (pawn_groups, runs(pieces)[0]) {
        (0, _) if unique == 2 => (2, TWO_KINGS),
        (0, _) => (3, THREE_PIECES),
        (_, pawns) => (pawns, (0..6).map(|rank| choose(47 - 12 * pawn_file - 2 * rank, pawns - 1)).sum()),
    };
    for (index, run) in runs(&pieces[placed as usize..]).into_iter().enumerate() {
        let squares = if index == 0 && pawn_groups == 2 { 48 } else { 64 };
        (count, placed) = (count * choose(squares - placed, run), placed + run);
    }
    count
}

fn choose(from: u64, chosen: u64) -> u64 {
    (0..chosen).fold(1, |ways, step| ways * from.saturating_sub(step) / (step + 1))
}

struct Header<R> {
    file: R,
    offset: u64,
}

impl<R: Read> Header<R> {
    fn part(&mut self, positions: u64) -> io::Result<Part> {
        let [flags, block_bits] = self.bytes()?;
        if flags & IS_CONSTANT != 0 {
            return Ok(Part { flags, ..Part::default() });
        }
        let [index_bits, spare_blocks, blocks @ .., longest_code, shortest_code] = self.bytes::<8>()?;
        if block_bits > 24 || index_bits > 48 || shortest_code > longest_code {
            return Err(ErrorKind::InvalidData.into());
        }
        self.skip(2 * (u64::from(longest_code - shortest_code) + 1))?;
        let symbols = u64::from(u16::from_le_bytes(self.bytes()?));
        self.skip((3 * symbols).next_multiple_of(2))?;
        let blocks = u64::from(u32::from_le_bytes(blocks));
        let index_bytes = 6 * positions.div_ceil(1 << index_bits) + 2 * (blocks + u64::from(spare_blocks));
        Ok(Part { flags, index_bytes, block_bytes: blocks << block_bits })
    }

    /// Four lists, each after its length.
    fn skip_maps(&mut self, are_wide: bool) -> io::Result<()> {
        (0..4).try_for_each(|_| {
            let bytes = match are_wide {
                true => 2 * u64::from(u16::from_le_bytes(self.align().and_then(|()| self.bytes())?)),
                false => u8::from_le_bytes(self.bytes()?).into(),
            };
            self.skip(bytes)
        })
    }

    fn bytes<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.offset += N as u64;
        self.file.read_exact(&mut bytes).map(|()| bytes)
    }

    fn skip(&mut self, bytes: u64) -> io::Result<()> {
        self.offset += bytes;
        io::copy(&mut self.file.by_ref().take(bytes), &mut io::sink()).map(drop)
    }

    fn align(&mut self) -> io::Result<()> {
        self.skip(self.offset % 2)
    }
}

/// A WDL table without pawns, of one side to move and one block of 64 bytes. It is 144 bytes long.
#[cfg(test)]
pub fn sample(pieces: u8) -> Vec<u8> {
    let mut bytes = [&WDL_MAGIC[..], &[0, 0], &(1..=pieces).collect::<Vec<_>>()].concat();
    bytes.resize(bytes.len().next_multiple_of(2), 0);
    bytes.extend([0, 6, 40, 0, 1, 0, 0, 0, 1, 1]);
    bytes.resize(144, 0);
    bytes
}

#[test]
fn positions_are_counted_by_runs_of_like_pieces() {
    assert_eq!(count_positions(&[6, 14, 4, 12], 0, 0), 31_332 * 61);
    assert_eq!(count_positions(&[6, 14, 2, 2], 0, 0), 462 * (62 * 61 / 2));
    assert_eq!(count_positions(&[1, 9, 6, 14], 2, 3), 6 * 47 * 62 * 61);
    assert_eq!(count_positions(&[1, 1, 6, 14], 1, 3), (11 + 9 + 7 + 5 + 3 + 1) * 62 * 61);
}
