//! The voxels of one of a file's models, in either encoding.

use std::io::{BufReader, Read};

use flate2::bufread::ZlibDecoder;
use glam::IVec3;

use super::error::VoxError;
use super::fields::Fields;
use crate::voxels::{CHUNK, MAX_EXTENT};

#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    /// Its place among the file's models.
    pub number: usize,
    pub size: IVec3,
    pub encoding: Encoding<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Encoding<'a> {
    /// XYZI: x, y, z and a palette index for each voxel. `dot_vox` would make index 0 into 1.
    Listed(&'a [[u8; 4]]),
    /// Teardown's TDCZ: a zlib stream of a palette index for each cell.
    Compressed(&'a [u8]),
}

/// Counts of listed voxels that cannot be kept.
#[derive(Default)]
pub(super) struct Dropped {
    pub outside: u64,
    pub colorless: u64,
}

impl<'a> Part<'a> {
    pub fn listed(number: usize, size: IVec3, mut fields: Fields<'a>) -> Result<Self, VoxError> {
        Self::checked(number, size, Encoding::Listed(fields.list("count of voxels")?))
    }

    pub fn compressed(number: usize, mut fields: Fields<'a>) -> Result<Self, VoxError> {
        Self::checked(number, fields.size()?, Encoding::Compressed(fields.rest()))
    }

    fn checked(number: usize, size: IVec3, encoding: Encoding<'a>) -> Result<Self, VoxError> {
        let shortest = if matches!(encoding, Encoding::Listed([])) { 0 } else { 1 };
        if size.min_element() < shortest || size.max_element() > MAX_EXTENT {
            return Err(VoxError::BadSize { model: number, size });
        }
        Ok(Self { number, size, encoding })
    }

    /// Passes on runs along x, by first cell and palette indices. A run is one cell or a row of a chunk,
    /// and has a voxel. Where a cell comes twice, the later one counts.
    #[inline]
    pub fn for_each_run(&self, mut visit: impl FnMut(IVec3, &[u8])) -> Result<Dropped, VoxError> {
        let mut dropped = Dropped::default();
        match self.encoding {
            Encoding::Listed(voxels) => {
                for &[x, y, z, index] in voxels {
                    let cell = IVec3::new(x.into(), y.into(), z.into());
                    if !cell.cmplt(self.size).all() {
                        dropped.outside += 1;
                    } else if index == 0 {
                        dropped.colorless += 1;
                    } else {
                        visit(cell, &[index]);
                    }
                }
            }
            Encoding::Compressed(stream) => {
                inflate_runs(stream, self.size, visit).ok_or(VoxError::BadCompression(self.number))?;
            }
        }
        Ok(dropped)
    }
}

fn inflate_runs(stream: &[u8], size: IVec3, mut visit: impl FnMut(IVec3, &[u8])) -> Option<()> {
    // Teardown leaves its streams without an end, so exactly the cells are read and no more.
    let cell_count = size.as_u64vec3().element_product();
    let mut cells =
        BufReader::with_capacity(cell_count.min(1 << 16) as usize, ZlibDecoder::new(stream).take(cell_count));
    let width = size.x as usize;
    let mut row = vec![[0; CHUNK as usize]; width.div_ceil(CHUNK as usize)];
    for z in 0..size.z {
        for y in 0..size.y {
            cells.read_exact(&mut row.as_flattened_mut()[..width]).ok()?;
            for (x, run) in (0..).step_by(CHUNK as usize).zip(&row).filter(|(_, run)| **run != [0; _]) {
                visit(IVec3::new(x, y, z), run);
            }
        }
    }
    Some(())
}
