//! The solids and sheets that a mesh consists of.

use glam::{DVec3, IVec3};

use super::holes;
use super::mesh::{Corners, Mesh, area_vector, bounds, first_cell_after};
use super::patches::{self, Patch, cancel_opposites, is_collapsed};
use crate::sets::DisjointSets;
use crate::voxels::CellBox;

pub struct Part {
    pub triangles: Vec<u32>,
    /// The triangles wound alike, with lids on the holes. Empty for a sheet.
    pub hull: Vec<Corners>,
    pub min: DVec3,
    pub max: DVec3,
    /// Its sign tells the winding.
    pub volume: f64,
    area: f64,
    /// About how many cells the surface touches.
    pub shell_cells: f64,
    pub is_cavity: bool,
}

impl Part {
    fn new(mesh: &Mesh, patch: &Patch) -> Self {
        let wound = |&(triangle, is_flipped): &(u32, bool)| {
            let [a, b, c] = mesh.corners(triangle);
            if is_flipped { [a, c, b] } else { [a, b, c] }
        };
        let mut hull: Vec<_> = patch.triangles.iter().map(wound).collect();
        let (min, max) = bounds(hull.as_flattened().iter().copied());
        let (area, shell_cells) = hull.iter().map(area_vector).fold((0.0, 0.0), |(area, cells), vector| {
            (area + vector.length(), cells + vector.abs().element_sum())
        });
        match holes::lids(mesh, &patch.rim, area) {
            Some(lids) => hull.extend(lids),
            None => hull = Vec::new(),
        }
        let volume = hull.iter().map(|corners| (corners[0] - min).dot(area_vector(corners)) / 3.0).sum();
        let triangles = patch.triangles.iter().map(|&(triangle, _)| triangle).collect();
        Self { triangles, hull, min, max, volume, area, shell_cells, is_cavity: false }
    }

    pub fn is_closed(&self) -> bool {
        !self.hull.is_empty()
    }

    /// What the part adds to the count of solids around a point inside it.
    pub fn weight(&self) -> i32 {
        if self.is_cavity { -1 } else { 1 }
    }

    /// Whether it is less than a cell thick on average, as every sheet is.
    pub fn is_thin(&self) -> bool {
        !self.is_cavity && 2.0 * self.volume.abs() <= self.area
    }

    /// The cells whose centers are within its bounds, or the middle layer where there are none.
    /// A shell is pressed into them, so a pane across the border of two layers fills only one.
    pub fn cells(&self, size: IVec3) -> CellBox {
        let [min, max] = [self.min, self.max].map(|end| IVec3::from(end.to_array().map(first_cell_after)));
        let min = IVec3::select(min.cmplt(max), min, ((self.min + self.max) / 2.0).as_ivec3()).min(size - 1);
        CellBox::new(min, max.clamp(min + 1, size))
    }
}

pub fn find(mesh: &Mesh) -> Vec<Part> {
    let mut has_face = vec![false; mesh.points.len()];
    let faces = mesh.triangles.iter().filter(|points| !is_collapsed(**points));
    faces.flatten().for_each(|&point| has_face[point as usize] = true);

    let (mut parts, mut open) = (Vec::new(), Vec::new());
    for patch in patches::find(mesh) {
        let first = mesh.triangles[patch.triangles[0].0 as usize];
        if !is_collapsed(first) && patch.rim.is_empty() {
            parts.push(Part::new(mesh, &patch));
        } else if !is_collapsed(first) || first.iter().any(|&point| !has_face[point as usize]) {
            open.push(patch);
        }
    }
    // Open patches may close each other: at T-junctions, and where solids share a face.
    for group in touching_groups(mesh, open) {
        let whole = Part::new(mesh, &united(&group));
        if !whole.is_closed() && group.len() > 1 {
            let (solids, sheets): (Vec<_>, Vec<_>) = group.into_iter().partition(|patch| {
                !is_collapsed(mesh.triangles[patch.triangles[0].0 as usize])
                    && Part::new(mesh, patch).is_closed()
            });
            parts.extend(solids.iter().map(|patch| Part::new(mesh, patch)));
            parts.extend((!sheets.is_empty()).then(|| Part::new(mesh, &united(&sheets))));
        } else {
            parts.push(whole);
        }
    }
    parts
}

fn united(patches: &[Patch]) -> Patch {
    let mut rim = patches.iter().flat_map(|patch| &patch.rim).copied().collect();
    cancel_opposites(&mut rim);
    Patch { triangles: patches.iter().flat_map(|patch| &patch.triangles).copied().collect(), rim }
}

fn touching_groups(mesh: &Mesh, patches: Vec<Patch>) -> Vec<Vec<Patch>> {
    let (mut sets, mut patch_at) = (DisjointSets::new(patches.len()), vec![None; mesh.points.len()]);
    for (number, patch) in (0..).zip(&patches) {
        for point in patch.triangles.iter().flat_map(|&(triangle, _)| mesh.triangles[triangle as usize]) {
            sets.join(number, *patch_at[point as usize].get_or_insert(number));
        }
    }
    let (labels, count) = sets.labels();
    let mut groups = vec![Vec::new(); count];
    patches.into_iter().zip(labels).for_each(|(patch, label)| groups[label as usize].push(patch));
    groups
}
