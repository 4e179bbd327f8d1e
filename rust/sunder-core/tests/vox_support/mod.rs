//! Builds `.vox` files byte by byte, and loads them under a watch on memory.
#![allow(dead_code, reason = "each test program uses a part")]

use std::io::{Write, stderr};
use std::path::PathBuf;
use std::time::Instant;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use sunder_core::vox::{self, Loaded, VoxError};

pub type Bytes = Vec<u8>;
pub type Pairs<'a> = &'a [(&'a str, &'a str)];

#[expect(clippy::explicit_write, reason = "`eprintln!` is hidden when a test passes")]
pub fn corpus(test: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("SUNDER_VOX_DIR").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        writeln!(stderr(), "skipped {test}: SUNDER_VOX_DIR is not set").unwrap();
    }
    folder.map(PathBuf::from)
}

pub fn ints(values: &[i32]) -> Bytes {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn text(bytes: &[u8]) -> Bytes {
    [&ints(&[bytes.len() as i32]), bytes].concat()
}

pub fn dict(pairs: Pairs) -> Bytes {
    let texts = pairs.iter().flat_map(|(key, value)| [text(key.as_bytes()), text(value.as_bytes())]);
    ints(&[pairs.len() as i32]).into_iter().chain(texts.flatten()).collect()
}

pub fn parent_chunk(id: &str, content: &[u8], children: &[u8]) -> Bytes {
    [id.as_bytes(), &ints(&[content.len() as i32, children.len() as i32]), content, children].concat()
}

pub fn chunk(id: &str, fields: &[Bytes]) -> Bytes {
    parent_chunk(id, &fields.concat(), &[])
}

pub fn file(chunks: &[Bytes]) -> Bytes {
    [b"VOX ".to_vec(), ints(&[200]), parent_chunk("MAIN", &[], &chunks.concat())].concat()
}

pub fn part(size: [i32; 3], voxels: &[[u8; 4]]) -> Bytes {
    [chunk("SIZE", &[ints(&size)]), chunk("XYZI", &[ints(&[voxels.len() as i32]), voxels.concat()])].concat()
}

pub fn dot(index: u8) -> Bytes {
    part([1; 3], &[[0, 0, 0, index]])
}

/// The stream is flushed but not ended, as Teardown leaves it.
pub fn compressed_part(size: [i32; 3], cells: &[u8]) -> Bytes {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(cells).unwrap();
    encoder.flush().unwrap();
    [chunk("SIZE", &[ints(&size)]), chunk("TDCZ", &[ints(&size), encoder.get_ref().clone()])].concat()
}

pub fn keyed_transform(id: i32, child: i32, layer: i32, own: Pairs, frames: &[Pairs]) -> Bytes {
    let keys = frames.iter().flat_map(|frame| dict(frame)).collect();
    chunk("nTRN", &[ints(&[id]), dict(own), ints(&[child, -1, layer, frames.len() as i32]), keys])
}

pub fn transform(id: i32, child: i32, frame: Pairs) -> Bytes {
    keyed_transform(id, child, -1, &[], &[frame])
}

pub fn group(id: i32, children: &[i32]) -> Bytes {
    chunk("nGRP", &[ints(&[id, 0, children.len() as i32]), ints(children)])
}

pub fn shape(id: i32, model: i32) -> Bytes {
    chunk("nSHP", &[ints(&[id, 0, 1, model, 0])])
}

/// A whole graph: an instance for each model number and translation.
pub fn instances(placed: &[(i32, [i32; 3])]) -> Bytes {
    let ids: Vec<_> = (1..=placed.len() as i32).map(|number| 2 * number).collect();
    let nodes = ids.iter().zip(placed).flat_map(|(&id, (model, [x, y, z]))| {
        [transform(id, id + 1, &[("_t", &format!("{x} {y} {z}"))]), shape(id + 1, *model)]
    });
    [transform(0, 1, &[]), group(1, &ids)].into_iter().chain(nodes).collect::<Vec<_>>().concat()
}

/// A whole graph: model 0, `count` times in one place.
pub fn repeated(count: usize) -> Bytes {
    [group(0, &vec![1; count]), shape(1, 0)].concat()
}

/// The time shows with `--nocapture`.
pub fn load_within_200_mb(bytes: &[u8]) -> Result<Loaded, VoxError> {
    let (mut result, start) = (None, Instant::now());
    let peak = allocation_counter::measure(|| result = Some(vox::load(bytes))).bytes_max;
    let result = result.unwrap();
    let outcome = result.as_ref().map_or_else(ToString::to_string, |loaded| loaded.model.size.to_string());
    println!("{:8.2} ms {:6.1} MB  {outcome}", start.elapsed().as_secs_f64() * 1e3, peak as f64 / 1e6);
    assert!(peak < 200_000_000, "took {peak} bytes");
    result
}

#[track_caller]
pub fn assert_refused(bytes: &[u8], cause: &str) {
    let message = load_within_200_mb(bytes).map(|loaded| loaded.model.size).unwrap_err().to_string();
    assert!(message.contains(cause), "\"{message}\" does not say \"{cause}\"");
}

/// Changes, drops or cuts off a few bytes.
pub fn mutated(bytes: &[u8], random: &mut fastrand::Rng) -> Bytes {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        match random.u8(..20) {
            0 => bytes.truncate(at + 1),
            1 if at > 0 => drop(bytes.remove(at)),
            2..8 => bytes[at] ^= 1 << random.u8(..8),
            8..12 => bytes[at] = random.u8(..),
            _ => bytes[at] = random.choice([0, 1, 2, 3, 127, 128, 255, b'-', b'9']).unwrap(),
        }
    }
    bytes
}
