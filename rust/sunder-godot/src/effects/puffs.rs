//! Soft sprites, moved here rather than by particle nodes, so that all renderers draw them alike.

use std::collections::VecDeque;

use glam::Vec3;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{QuadMesh, Shader, ShaderMaterial};
use godot::prelude::*;
use sunder_core::space::Aabb;

use super::Instances;

/// Each costs the fill rate of a large transparent quad. The oldest make room.
pub const MOST_PUFFS: usize = 1024;
/// How quickly air takes a puff's own speed, in 1/s.
const DRAG: f32 = 3.0;

#[derive(Default)]
pub struct Puff {
    pub position: Vec3,
    pub velocity: Vec3,
    /// The upward speed that it tends to.
    pub rise: f32,
    pub size: f32,
    /// The share by which it grows over its life.
    pub growth: f32,
    /// The share by which it is taller than wide.
    pub stretch: f32,
    pub color: Color,
    /// Unseen until it is above zero.
    pub age: f32,
    pub lifetime: f32,
    pub seed: f32,
}

pub struct Puffs {
    shader: &'static str,
    render_priority: i32,
    puffs: VecDeque<Puff>,
    instances: Option<Instances>,
}

impl Puffs {
    pub fn new(shader: &'static str, render_priority: i32) -> Self {
        Self { shader, render_priority, puffs: VecDeque::new(), instances: None }
    }

    pub fn count(&self) -> usize {
        self.puffs.len()
    }

    pub fn is_idle(&self) -> bool {
        self.puffs.is_empty() && self.instances.as_ref().is_none_or(|instances| instances.shown() == 0)
    }

    pub fn is_ready(&self) -> bool {
        self.instances.is_some()
    }

    pub fn get_ready(&mut self, parent: &mut Gd<Node>) {
        self.instances.get_or_insert_with(|| {
            let (mut shader, mut material) = (Shader::new_gd(), ShaderMaterial::new_gd());
            shader.set_code(&[self.shader, include_str!("puff.gdshaderinc")].concat());
            material.set_shader(&shader);
            material.set_render_priority(self.render_priority);
            Instances::new(parent, QuadMesh::new_gd().upcast(), material.upcast(), ShadowCastingSetting::OFF)
        });
    }

    pub fn clear(&mut self) {
        self.puffs.clear();
    }

    pub fn add(&mut self, puff: Puff) {
        if self.puffs.len() == MOST_PUFFS {
            self.puffs.pop_front();
        }
        self.puffs.push_back(puff);
    }

    pub fn step(&mut self, parent: &mut Gd<Node>, seconds: f32) {
        if self.is_idle() {
            return;
        }
        self.puffs.retain_mut(|puff| {
            puff.velocity = puff.velocity.lerp(Vec3::Y * puff.rise, (DRAG * seconds).min(1.0));
            puff.position += puff.velocity * seconds;
            puff.age += seconds;
            puff.age < puff.lifetime
        });
        self.get_ready(parent);
        let Some(instances) = &mut self.instances else { return };
        instances.show(self.puffs.len(), |buffer| {
            let mut bounds = Aabb::default();
            for (instance, puff) in buffer.iter_mut().zip(&self.puffs) {
                let (life, Vec3 { x, y, z }, Color { r, g, b, a }) =
                    (puff.age.max(0.0) / puff.lifetime, puff.position, puff.color);
                let size = puff.size * (1.0 + puff.growth * life.sqrt());
                // The shader turns the quad to the camera, so the basis is free to carry these.
                let (life, seed) = (1.0 + life, 1.0 + puff.seed);
                *instance = [size, puff.stretch, 0.0, x, 0.0, life, 0.0, y, 0.0, 0.0, seed, z, r, g, b, a];
                bounds = bounds.union(Aabb::around(puff.position, Vec3::splat(size * (1.0 + puff.stretch))));
            }
            bounds
        });
    }
}
