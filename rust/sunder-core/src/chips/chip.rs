//! The flight of one chip.

use glam::{Vec2, Vec3};
use wide::f32x4;

use super::obstacle::{Obstacle, lanes, vector};

const BOUNCE: f32 = 0.3;
const GRIP: f32 = 0.6;
const REST_SPEED: f32 = 0.5;

/// The three rows of a unit cube's transform, and its sRGB color.
pub type Instance = [f32; 16];

#[derive(Clone, Copy)]
pub struct Chip {
    pub position: f32x4,
    pub velocity: f32x4,
    pub axis: Vec3,
    /// The cosine and sine of its turn about that.
    pub turn: Vec2,
    pub spin: f32,
    pub color: [u8; 4],
    pub size: f32,
    pub is_resting: bool,
}

impl Chip {
    /// `fall` is the velocity that gravity adds in this step.
    #[inline(always)]
    pub fn step(&mut self, seconds: f32, fall: f32x4, floor: f32, obstacles: &[Obstacle]) {
        self.velocity += fall;
        let next = self.position + self.velocity * seconds;
        // Testing the underside lets a chip lie on a surface rather than in it.
        let down = lanes(Vec3::NEG_Y * 0.5) * self.size;
        let (from, to) = (self.position + down, next + down);
        let floor_normal = (vector(to).y < floor && vector(self.velocity).y < 0.0).then_some(Vec3::Y);
        match floor_normal.or_else(|| obstacles.iter().find_map(|obstacle| obstacle.blocks(from, to))) {
            None => self.position = next,
            Some(normal) => {
                let across = normal * vector(self.velocity).dot(normal);
                let velocity = (vector(self.velocity) - across) * GRIP - across * BOUNCE;
                self.velocity = lanes(velocity);
                self.spin *= GRIP;
                self.is_resting = normal.y > 0.5 && velocity.length_squared() < REST_SPEED * REST_SPEED;
            }
        }
        self.turn = (self.turn + self.turn.perp() * (self.spin * seconds)).normalize();
    }

    /// At a share of its size.
    #[inline(always)]
    pub fn instance(&self, share: f32) -> Instance {
        let (axis, place, size) = (self.axis, vector(self.position), self.size * share);
        let (keep, across, along) =
            (self.turn.x * size, axis * (self.turn.y * size), axis * (size - self.turn.x * size));
        bytemuck::cast([
            (along * axis.x + Vec3::new(keep, -across.z, across.y)).extend(place.x).to_array(),
            (along * axis.y + Vec3::new(across.z, keep, -across.x)).extend(place.y).to_array(),
            (along * axis.z + Vec3::new(-across.y, across.x, keep)).extend(place.z).to_array(),
            (f32x4::from_array(self.color.map(f32::from)) * (1.0 / 255.0)).to_array(),
        ])
    }
}
