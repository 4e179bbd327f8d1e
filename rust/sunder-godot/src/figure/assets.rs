//! Engine resources that all bodies share.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{AudioStream, BoxShape3D, Material, Shader, ShaderMaterial, Shape3D};
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::scene::EffectKind;

use super::Shading;
use super::alike::Alike;
use super::collider::TileBoxes;
use super::own_shapes::Owners;
use super::proxy::Slots;
use super::surface::Packer;
use crate::convert::ToEngine;
use crate::effects::synth::{self, Timbre};
use crate::resources::DestructibleMaterial;

/// Past so many box shapes, each new one drops old ones that are not in use.
const KEPT_SHAPES: usize = 3072;

/// Shared through an `Rc`, as counting references in the engine costs a call each time.
pub struct BoxShape {
    pub shape: Gd<Shape3D>,
    pub rid: Rid,
}

impl PartialEq for BoxShape {
    fn eq(&self, other: &Self) -> bool {
        self.rid == other.rid
    }
}

#[derive(Default)]
pub(super) struct Books {
    pub owners: Alike<Owners>,
    pub slots: Alike<Slots>,
    pub tiles: Alike<TileBoxes>,
}

#[derive(Default)]
struct Assets {
    /// That of opaque voxels, and that of glass.
    shaders: [Option<Gd<Shader>>; 2],
    materials: Map<(Shading, bool), Gd<Material>>,
    concrete: Option<Gd<DestructibleMaterial>>,
    /// Never changed once made: a change would rebuild every body that has the shape.
    boxes: Map<[u32; 3], Rc<BoxShape>>,
    /// Their keys, in the order in which they may go.
    box_turns: VecDeque<[u32; 3]>,
    packer: Option<Packer>,
    books: Books,
    sounds: Map<(Timbre, EffectKind), Gd<AudioStream>>,
}

thread_local! {
    static ASSETS: RefCell<Assets> = RefCell::default();
}

pub fn release() {
    ASSETS.take();
}

/// Built in, so that an export with only some resources, or an addon in another folder, still has it.
fn voxel_shader(is_glass: bool) -> Gd<Shader> {
    macro_rules! source {
        ($file:literal) => {
            include_str!(concat!("../../../../addons/sunder/shaders/", $file))
        };
    }
    let code = if is_glass { source!("glass.gdshader") } else { source!("voxel.gdshader") };
    let mut shader = Shader::new_gd();
    shader.set_code(
        &code.replace(
            "#include \"res://addons/sunder/shaders/voxel.gdshaderinc\"",
            source!("voxel.gdshaderinc"),
        ),
    );
    shader
}

pub(super) fn voxel_material(shading: Shading, is_glass: bool) -> Gd<Material> {
    ASSETS.with_borrow_mut(|Assets { shaders, materials, .. }| {
        let make = || {
            let mut material = ShaderMaterial::new_gd();
            material
                .set_shader(&*shaders[usize::from(is_glass)].get_or_insert_with(|| voxel_shader(is_glass)));
            let Shading { ambient_occlusion, color_variation } = shading;
            for (name, percent) in
                [("ambient_occlusion", ambient_occlusion), ("color_variation", color_variation)]
            {
                material.set_shader_parameter(name, &(f32::from(percent) / 100.0).to_variant());
            }
            material.upcast()
        };
        materials.entry((shading, is_glass)).or_insert_with(make).clone()
    })
}

pub fn default_material() -> Gd<Material> {
    voxel_material(Shading::DEFAULT, false)
}

/// The material of voxels that have been given none.
pub fn concrete() -> Option<Gd<DestructibleMaterial>> {
    ASSETS.with_borrow_mut(|assets| {
        assets.concrete = assets.concrete.take().or_else(|| DestructibleMaterial::preset("concrete".into()));
        assets.concrete.clone()
    })
}

pub fn sound(timbre: Timbre, kind: EffectKind) -> Gd<AudioStream> {
    ASSETS.with_borrow_mut(|assets| {
        assets.sounds.entry((timbre, kind)).or_insert_with(|| synth::sound(timbre, kind)).clone()
    })
}

pub fn box_shape(size: Vec3) -> Rc<BoxShape> {
    // Sizes that differ by rounding alone share a shape.
    let key = size.to_array().map(|side| (side.to_bits() + 16) & !31);
    let make = || {
        let mut shape = BoxShape3D::new_gd();
        shape.set_size(Vec3::from(key.map(f32::from_bits)).engine());
        Rc::new(BoxShape { rid: shape.get_rid(), shape: shape.upcast() })
    };
    ASSETS.with_borrow_mut(|assets| {
        let Assets { boxes, box_turns, .. } = assets;
        if let Some(known) = boxes.get(&key) {
            return known.clone();
        }
        // A few at a time, as freeing thousands would take a frame.
        for _ in 0..boxes.len().saturating_sub(KEPT_SHAPES).min(3) {
            let Some(old) = box_turns.pop_front() else { break };
            if Rc::strong_count(&boxes[&old]) > 1 || boxes[&old].shape.get_reference_count() > 1 {
                box_turns.push_back(old);
            } else {
                boxes.remove(&old);
            }
        }
        box_turns.push_back(key);
        boxes.entry(key).or_insert_with(make).clone()
    })
}

pub(super) fn with_packer<R>(use_it: impl FnOnce(&mut Packer) -> R) -> R {
    ASSETS.with_borrow_mut(|assets| use_it(assets.packer.get_or_insert_with(Packer::new)))
}

pub(super) fn with_books(use_them: impl FnOnce(&mut Books)) {
    ASSETS.with_borrow_mut(|assets| use_them(&mut assets.books));
}
