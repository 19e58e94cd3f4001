//! Rows of hidden values or weights, whose width is a constant of the build or comes from the network's file.

use super::format::WIDTH_STEP;

/// A piece of a row: a whole number of aligned vectors on any processor.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Block(pub [i16; WIDTH_STEP]);

impl Block {
    pub const ZERO: Self = Self([0; WIDTH_STEP]);
}

/// How many hidden units each side has.
pub trait Width: Copy + Send + Sync + 'static {
    /// Fails if a network of so many units does not fit this type.
    fn new(units: usize) -> Result<Self, String>;

    fn blocks(self) -> usize;
}

/// Known to the compiler, which unrolls every loop over a row.
#[derive(Clone, Copy)]
pub struct FixedWidth<const UNITS: usize>;

impl<const UNITS: usize> Width for FixedWidth<UNITS> {
    fn new(units: usize) -> Result<Self, String> {
        if units != UNITS {
            return Err(format!(
                "the network has width {units} and this build has {UNITS}; a width needs a rebuild, with EVALFILE set to the file"
            ));
        }
        Ok(Self)
    }

    #[inline(always)]
    fn blocks(self) -> usize {
        UNITS / WIDTH_STEP
    }
}

/// Whatever the file has, so that one compiled search plays networks of every width.
#[derive(Clone, Copy)]
pub struct AnyWidth {
    blocks: u8,
}

impl Width for AnyWidth {
    fn new(units: usize) -> Result<Self, String> {
        let blocks = u8::try_from(units / WIDTH_STEP).map_err(|_| format!("a network cannot be {units} wide"))?;
        Ok(Self { blocks })
    }

    #[inline(always)]
    fn blocks(self) -> usize {
        self.blocks.into()
    }
}

/// Rows of one width, end to end.
#[derive(Clone)]
pub struct Rows<W> {
    width: W,
    blocks: Box<[Block]>,
}

impl<W: Width> Rows<W> {
    pub fn zeroed(width: W, rows: usize) -> Self {
        Self { width, blocks: vec![Block::ZERO; rows * width.blocks()].into() }
    }

    pub fn from_values(width: W, values: &[i16]) -> Self {
        Self { width, blocks: values.as_chunks().0.iter().copied().map(Block).collect() }
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[Block] {
        let length = self.width.blocks();
        &self.blocks[index * length..index * length + length]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [Block] {
        let length = self.width.blocks();
        &mut self.blocks[index * length..index * length + length]
    }

    /// A row to read, and the next one to write.
    #[inline(always)]
    pub fn row_and_next(&mut self, index: usize) -> (&[Block], &mut [Block]) {
        let length = self.width.blocks();
        let (row, next) = self.blocks[index * length..index * length + 2 * length].split_at_mut(length);
        (row, next)
    }
}
