//! The values in a chunk, read without trusting a length and without allocating.

use glam::IVec3;

use super::error::{VoxError, printable};

pub(super) struct Fields<'a> {
    chunk: [u8; 4],
    rest: &'a [u8],
}

/// The entries of a dictionary that loading uses. Names need not be UTF-8, so all stay bytes.
#[derive(Default)]
pub(super) struct Attributes<'a> {
    pub name: &'a [u8],
    pub hidden: bool,
    pub frame: u32,
    pub rotation: Option<&'a [u8]>,
    pub translation: Option<&'a [u8]>,
}

impl<'a> Fields<'a> {
    pub fn new(chunk: [u8; 4], content: &'a [u8]) -> Self {
        Self { chunk, rest: content }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[cold]
    fn overrun(&self, field: &'static str) -> VoxError {
        VoxError::FieldOverrun { chunk: printable(&self.chunk), field }
    }

    pub fn int(&mut self, field: &'static str) -> Result<i32, VoxError> {
        let (&word, rest) = self.rest.split_first_chunk().ok_or_else(|| self.overrun(field))?;
        self.rest = rest;
        Ok(i32::from_le_bytes(word))
    }

    pub fn float(&mut self, field: &'static str) -> Result<f32, VoxError> {
        Ok(f32::from_bits(self.int(field)?.cast_unsigned()))
    }

    pub fn count(&mut self, field: &'static str) -> Result<usize, VoxError> {
        Ok(self.int(field)?.cast_unsigned() as usize)
    }

    pub fn size(&mut self) -> Result<IVec3, VoxError> {
        Ok(IVec3::new(self.int("size")?, self.int("size")?, self.int("size")?))
    }

    /// A count, then that many items of `N` bytes.
    pub fn list<const N: usize>(&mut self, field: &'static str) -> Result<&'a [[u8; N]], VoxError> {
        let count = self.count(field)?;
        let items = self.rest.as_chunks().0.get(..count).ok_or_else(|| self.overrun(field))?;
        self.rest = &self.rest[count * N..];
        Ok(items)
    }

    pub fn text(&mut self) -> Result<&'a [u8], VoxError> {
        Ok(self.list::<1>("text")?.as_flattened())
    }

    pub fn attributes(&mut self) -> Result<Attributes<'a>, VoxError> {
        let mut found = Attributes::default();
        for _ in 0..self.count("attributes")? {
            match (self.text()?, self.text()?) {
                (b"_name", value) => found.name = value,
                (b"_hidden", value) => found.hidden = value == b"1",
                (b"_f", value) => found.frame = integers(value).map_or(0, |[frame]| frame.max(0) as u32),
                (b"_r", value) => found.rotation = Some(value),
                (b"_t", value) => found.translation = Some(value),
                _ => {}
            }
        }
        Ok(found)
    }
}

/// Exactly `N` numbers in decimal, with spaces between.
pub(super) fn integers<const N: usize>(text: &[u8]) -> Option<[i32; N]> {
    let mut words = str::from_utf8(text).ok()?.split_ascii_whitespace();
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    words.next().is_none().then_some(numbers)
}
