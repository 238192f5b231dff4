//! A sequence of values that takes no more room than its text.

/// Each value is its distance from the middle of ASCII, seven bits to a byte.
#[derive(Clone, Default)]
pub struct PackedValues(Vec<u8>);

const MIDDLE: i64 = 64;

impl PackedValues {
    pub fn push(&mut self, value: i64) {
        let distance = value.wrapping_sub(MIDDLE);
        let mut bits = ((distance << 1) ^ (distance >> 63)) as u64;
        while bits > 0x7f {
            self.0.push(bits as u8 | 0x80);
            bits >>= 7;
        }
        self.0.push(bits as u8);
    }

    pub fn iter(&self) -> impl Iterator<Item = i64> {
        self.0.split_inclusive(|byte| *byte <= 0x7f).map(|bytes| {
            let bits = bytes.iter().rfold(0, |bits, byte| bits << 7 | u64::from(byte & 0x7f));
            ((bits >> 1) as i64 ^ -((bits & 1) as i64)).wrapping_add(MIDDLE)
        })
    }
}
