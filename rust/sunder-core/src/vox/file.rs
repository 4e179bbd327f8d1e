//! One pass over a file's chunks, which checks them and notes where things are.

use super::error::{VoxError, printable};
use super::fields::Fields;
use super::finish;
use super::limits::{MAX_FILE_BYTES, MAX_RECORDS};
use super::node::Node;
use super::part::Part;
use crate::model::{Finish, Finishes, Palette, default_palette, overlaid_default_palette};
use crate::{Map, Set};

const KNOWN_VERSIONS: [i32; 2] = [150, 200];

pub(super) struct File<'a> {
    /// What the format calls models.
    pub parts: Vec<Part<'a>>,
    pub nodes: Map<i32, Node<'a>>,
    pub hidden_layers: Set<i32>,
    pub palette: Palette,
    pub finishes: Finishes,
}

struct ChunkHeader {
    id: [u8; 4],
    content_bytes: usize,
    /// The content and the children.
    total_bytes: u64,
}

impl ChunkHeader {
    fn split(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (&header, rest) = bytes.split_first_chunk::<12>()?;
        let [id, content, children]: [[u8; 4]; 3] = bytemuck::cast(header);
        let [content, children] = [content, children].map(u32::from_le_bytes);
        let total_bytes = u64::from(content) + u64::from(children);
        Some((Self { id, content_bytes: content as usize, total_bytes }, rest))
    }
}

impl<'a> File<'a> {
    /// Its nodes are as they are in one frame.
    pub fn read(bytes: &'a [u8], frame: u32, warnings: &mut Vec<String>) -> Result<Self, VoxError> {
        let mut chunks = main_children(bytes, warnings)?;
        let mut file = Self {
            parts: Vec::new(),
            nodes: Map::default(),
            hidden_layers: Set::default(),
            palette: default_palette(),
            finishes: Finishes::MATTE,
        };
        let (mut size, mut colors, mut finishes, mut unreadable) = (None, None, [Finish::MATTE; 256], 0);
        while !chunks.is_empty() {
            let (id, content) = take_chunk(&mut chunks).map_err(VoxError::ChunkOverrun)?;
            let mut fields = Fields::new(id, content);
            let number = file.parts.len();
            match &id {
                b"SIZE" => size = Some(fields.size()?),
                b"XYZI" => {
                    file.parts.push(Part::listed(number, size.ok_or(VoxError::NoSize(number))?, fields)?)
                }
                b"TDCZ" => file.parts.push(Part::compressed(number, fields)?),
                b"RGBA" => colors = Some(content.as_chunks().0),
                b"nTRN" => file.add_node(Node::transform(fields, frame)?)?,
                b"nGRP" => file.add_node(Node::group(fields)?)?,
                b"nSHP" => file.add_node(Node::shape(fields, frame)?)?,
                b"LAYR" => file.add_layer(fields)?,
                b"MATL" | b"MATT" => {
                    match if &id == b"MATL" { finish::read(fields) } else { finish::read_old(fields) } {
                        Ok((index @ 1..=255, finish)) => finishes[index as usize] = finish,
                        Ok(_) => {}
                        Err(_) => unreadable += 1u32,
                    }
                }
                _ => continue,
            }
            if file.parts.len() + file.nodes.len() + file.hidden_layers.len() > MAX_RECORDS {
                return Err(VoxError::TooManyRecords);
            }
        }
        if file.parts.is_empty() {
            return Err(VoxError::NoModels);
        }
        if let Some(colors) = colors {
            file.palette = overlaid_default_palette(colors);
            if colors.len() < 255 {
                warnings.push(format!("the palette has {} colors; the rest are the defaults", colors.len()));
            }
        }
        (0..=255).zip(finishes).for_each(|(index, finish)| file.finishes.set(index, finish));
        if unreadable > 0 {
            warnings.push(format!("materials that are cut short were taken as matte: {unreadable}"));
        }
        Ok(file)
    }

    fn add_node(&mut self, node: Node<'a>) -> Result<(), VoxError> {
        self.nodes.insert(node.id, node).map_or(Ok(()), |other| Err(VoxError::DuplicateNode(other.id)))
    }

    fn add_layer(&mut self, mut fields: Fields) -> Result<(), VoxError> {
        let id = fields.int("id")?;
        // Nodes on no layer name layer -1.
        if fields.attributes()?.hidden && id >= 0 {
            self.hidden_layers.insert(id);
        }
        Ok(())
    }
}

/// The next chunk's id and content; its children are skipped. An error holds the name of the chunk.
#[inline]
fn take_chunk<'a>(chunks: &mut &'a [u8]) -> Result<([u8; 4], &'a [u8]), String> {
    let (header, rest) = ChunkHeader::split(chunks).ok_or("last")?;
    if header.total_bytes > rest.len() as u64 {
        return Err(printable(&header.id));
    }
    *chunks = &rest[header.total_bytes as usize..];
    Ok((header.id, &rest[..header.content_bytes]))
}

fn main_children<'a>(bytes: &'a [u8], warnings: &mut Vec<String>) -> Result<&'a [u8], VoxError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(VoxError::FileTooLarge);
    }
    let cut_in_header = || VoxError::CutShort("its header".into());
    let rest = bytes.strip_prefix(b"VOX ").ok_or_else(|| identify_other_format(bytes))?;
    let (&version, rest) = rest.split_first_chunk().ok_or_else(cut_in_header)?;
    let (main, rest) = ChunkHeader::split(rest).ok_or_else(cut_in_header)?;
    if &main.id != b"MAIN" {
        return Err(VoxError::NoMain(printable(&main.id)));
    }
    if main.total_bytes > rest.len() as u64 {
        let mut chunks = rest.get(main.content_bytes..).unwrap_or_default();
        loop {
            take_chunk(&mut chunks).map_err(|name| VoxError::CutShort(format!("its {name} chunk")))?;
        }
    }
    let version = i32::from_le_bytes(version);
    if !KNOWN_VERSIONS.contains(&version) {
        warnings.push(format!("the file has the unknown version {version}; it was read like version 200"));
    }
    Ok(&rest[main.content_bytes..main.total_bytes as usize])
}

fn identify_other_format(bytes: &[u8]) -> VoxError {
    // Voxlap has no signature: only three sides, a byte for each cell, and 256 RGB colors.
    let voxlap_length = Fields::new([0; 4], bytes)
        .size()
        .ok()
        .filter(|size| size.min_element() > 0)
        .map(|size| size.to_array().map(i128::from).iter().product::<i128>() + 12 + 768);
    if bytes.is_empty() {
        VoxError::Empty
    } else if bytes.starts_with(b"version https://git-lfs") {
        VoxError::GitLfsPointer
    } else if voxlap_length == Some(bytes.len() as i128) {
        VoxError::Voxlap
    } else {
        VoxError::NotVox
    }
}
