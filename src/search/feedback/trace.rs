//! What an instrumented program says of one run.
//!
//! It prints this among its output, in little-endian numbers: [`MARK`]; the work as a `u64`; as
//! `u32`s whether it was cut, the numbers of edges and of comparisons, and a zero; each edge as the
//! `u32`s `id, count`; each comparison as the `u32`s `site, orders` and four `i64` operands.

const MARK: &[u8; 16] = b"\x1edissent-trace:\0";

pub struct Trace {
    /// Basic blocks entered, or branches in Python.
    pub work: u64,
    /// Whether it was stopped at the work that it was allowed.
    pub is_cut: bool,
    /// Each edge's id, and how often it was taken.
    pub edges: Vec<[u32; 2]>,
    pub comparisons: Vec<Compared>,
}

/// All the comparisons made at one place in the code.
pub struct Compared {
    pub site: u32,
    /// A bit each for less, equal and greater.
    pub orders: u32,
    /// The operands that were nearest without being equal, and the last ones.
    pub nearest: [i64; 2],
    pub last: [i64; 2],
}

impl Compared {
    pub const EQUAL: u32 = 2;
}

struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (field, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*field)
    }

    fn small(&mut self) -> Option<[u32; 2]> {
        Some([self.take()?, self.take()?].map(u32::from_le_bytes))
    }

    fn large(&mut self) -> Option<[i64; 2]> {
        Some([self.take()?, self.take()?].map(i64::from_le_bytes))
    }
}

impl Trace {
    pub fn find(output: &[u8]) -> Option<Self> {
        let start = output.windows(MARK.len()).position(|window| window == MARK)?;
        let fields = &mut Fields(&output[start + MARK.len()..]);
        let work = u64::from_le_bytes(fields.take()?);
        let ([is_cut, edges], [comparisons, _]) = (fields.small()?, fields.small()?);
        let edges = (0..edges).map(|_| fields.small()).collect::<Option<_>>()?;
        let comparisons = (0..comparisons).map(|_| {
            let [site, orders] = fields.small()?;
            Some(Compared { site, orders, nearest: fields.large()?, last: fields.large()? })
        });
        Some(Self {
            work,
            is_cut: is_cut != 0,
            edges,
            comparisons: comparisons.collect::<Option<_>>()?,
        })
    }
}
