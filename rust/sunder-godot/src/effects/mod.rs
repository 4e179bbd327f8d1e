//! Dust, smoke, flames and sound. Nothing here changes a voxel.

pub mod flat_chips;
mod instances;
mod puffs;
mod scenes;
pub mod synth;
mod voices;

use fastrand::Rng;
use glam::Vec3;
use godot::classes::AudioStream;
use godot::prelude::*;
use sunder_core::scene::{EffectKind, Plume};
use sunder_core::space::random_direction;

pub use instances::{Instances, fit_buffer};

use crate::figure::assets;
use crate::resources::DestructibleMaterial;
use puffs::{Puff, Puffs};
use synth::Timbre;

/// Puffs a second from each plume.
const FLAME_RATE: f32 = 9.0;
const SMOKE_RATE: f32 = 1.2;
/// A large fire thins out rather than fill the list, where puffs would vanish in mid-life and push
/// out those of hits.
const MOST_PUFFS_OF_FIRE: f32 = 0.7 * puffs::MOST_PUFFS as f32;
const SOOT: Color = Color::from_rgb(0.24, 0.23, 0.22);

pub struct Cue {
    /// Otherwise it is only heard.
    pub is_seen: bool,
    pub kind: EffectKind,
    pub position: Vec3,
    /// Meters across.
    pub size: f32,
    pub color: Color,
    pub material: Option<Gd<DestructibleMaterial>>,
}

/// The user's own scenes, each in place of one of ours.
#[derive(Default)]
pub struct Replacements {
    pub dust: Option<Gd<PackedScene>>,
    pub smoke: Option<Gd<PackedScene>>,
    pub flame: Option<Gd<PackedScene>>,
    pub chips: Option<Gd<PackedScene>>,
}

pub struct EffectSettings {
    pub dust: f32,
    pub smoke: f32,
    pub flames: f32,
    pub replacements: Replacements,
    pub volume: f32,
    pub max_voices: usize,
    pub bus: StringName,
}

pub struct Stage {
    clouds: Puffs,
    flames: Puffs,
    scenes: scenes::Scenes,
    voices: voices::Voices,
    random: Rng,
    /// The built-in sounds that may not have been made yet.
    unmade_sounds: Vec<(Timbre, EffectKind)>,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            clouds: Puffs::new(include_str!("cloud.gdshader"), 0),
            flames: Puffs::new(include_str!("flame.gdshader"), 1),
            scenes: Default::default(),
            voices: Default::default(),
            random: Rng::with_seed(0),
            unmade_sounds: synth::all_sounds().rev().collect(),
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Dust,
    Smoke,
    Flame,
    Fireball,
    Spark,
}

impl Kind {
    /// The mean puff of a plume that is `spread` meters across.
    fn puff(self, spread: f32, color: Color) -> Puff {
        let size = spread.sqrt().min(spread * 2.0);
        let (cloud, flame) = (
            Puff { size, color: color.with_alpha(0.3), ..Puff::default() },
            Puff { size, color, ..Puff::default() },
        );
        match self {
            Self::Dust => {
                // A small hit is seen from near, where thick dust would hide what it did.
                let color = color.with_alpha((0.07 + 0.06 * spread).min(0.26));
                Puff { lifetime: 1.2 + 0.7 * spread, rise: 0.15, growth: 1.6, color, ..cloud }
            }
            // Smoke follows the fire that it comes from.
            Self::Smoke => Puff { lifetime: 4.0, rise: 1.5, growth: 2.2, age: -0.25, ..cloud },
            Self::Flame => Puff { lifetime: 0.8, rise: 1.7, stretch: 0.6, growth: 0.2, ..flame },
            Self::Fireball => Puff { lifetime: 0.7, rise: 2.5, growth: 1.3, size: 0.8 * size, ..flame },
            Self::Spark => Puff { lifetime: 1.1, rise: -2.5, growth: -0.5, size: 0.07 * size, ..flame },
        }
    }
}

impl Stage {
    pub fn is_idle(&self) -> bool {
        self.clouds.is_idle() && self.flames.is_idle() && self.scenes.is_idle() && self.voices.count() == 0
    }

    pub fn is_ready(&self) -> bool {
        self.unmade_sounds.is_empty()
    }

    /// Makes one of the things that effects need. Each takes a good part of a frame's budget.
    pub fn get_readier(&mut self, parent: &mut Gd<Node>) {
        match [&mut self.clouds, &mut self.flames].into_iter().find(|puffs| !puffs.is_ready()) {
            Some(puffs) => puffs.get_ready(parent),
            None => _ = self.unmade_sounds.pop().map(|(timbre, kind)| assets::sound(timbre, kind)),
        }
    }

    pub fn clear(&mut self) {
        self.clouds.clear();
        self.flames.clear();
        self.scenes.step(f32::MAX);
    }

    pub fn puff_count(&self) -> usize {
        self.clouds.count() + self.flames.count()
    }

    pub fn voice_count(&self) -> usize {
        self.voices.count()
    }

    pub fn play(
        &mut self,
        parent: &mut Gd<Node>,
        cue: &Cue,
        sound: &Gd<AudioStream>,
        settings: &EffectSettings,
    ) {
        self.voices.play(parent, sound, cue, settings, &mut self.random);
        if !cue.is_seen {
            return;
        }
        let (place, size) =
            (Plume { position: cue.position, size: cue.size.clamp(0.3, 8.0) }, cue.size.clamp(0.3, 8.0));
        let count = 2.0 + 3.0 * size.sqrt();
        match cue.kind {
            EffectKind::Explosion => {
                self.emit(parent, Kind::Fireball, place, (2.0 * count, 0.75), Color::WHITE, settings);
                self.emit(parent, Kind::Spark, place, (4.0 * count, 2.8), Color::WHITE, settings);
                self.emit(parent, Kind::Smoke, place, (count, 0.6), SOOT, settings);
            }
            EffectKind::Break => self.emit(parent, Kind::Dust, place, (count, 1.2), cue.color, settings),
            EffectKind::Impact | EffectKind::Collapse => {
                // A cloud the size of all that falls would hide the fall.
                let place = Plume {
                    size: size.min(if cue.kind == EffectKind::Collapse { 1.0 } else { 3.0 }),
                    ..place
                };
                let count = place.size * 2.0 + 1.0;
                self.emit(parent, Kind::Dust, place, (count, 0.6), cue.color, settings)
            }
        }
        if let Some(scene) = settings.replacements.chips.as_ref().filter(|_| cue.kind == EffectKind::Break) {
            self.scenes.play(parent, scene, place, cue.color);
        }
    }

    pub fn burn(
        &mut self,
        parent: &mut Gd<Node>,
        flames: &[Plume],
        smoke: &[Plume],
        seconds: f32,
        settings: &EffectSettings,
    ) {
        for (kind, plumes, rate, color) in
            [(Kind::Flame, flames, FLAME_RATE, Color::WHITE), (Kind::Smoke, smoke, SMOKE_RATE, SOOT)]
        {
            let affordable = MOST_PUFFS_OF_FIRE / (plumes.len() as f32 * kind.puff(0.0, color).lifetime);
            for &plume in plumes {
                self.emit(parent, kind, plume, (rate.min(affordable) * seconds, 0.2), color, settings);
            }
        }
    }

    /// `count` is a mean. `burst` is how fast the puffs spread, in sizes a second.
    fn emit(
        &mut self,
        parent: &mut Gd<Node>,
        kind: Kind,
        place: Plume,
        (count, burst): (f32, f32),
        color: Color,
        settings: &EffectSettings,
    ) {
        let (amount, replacement) = match kind {
            Kind::Dust => (settings.dust, &settings.replacements.dust),
            Kind::Smoke => (settings.smoke, &settings.replacements.smoke),
            Kind::Flame | Kind::Fireball => (settings.flames, &settings.replacements.flame),
            // They belong to our fireball.
            Kind::Spark if settings.replacements.flame.is_some() => return,
            Kind::Spark => (settings.flames, &None),
        };
        let random = &mut self.random;
        let count = (count * amount.min(8.0) + random.f32()) as usize;
        if let Some(scene) = replacement {
            return (0..count.min(1)).for_each(|_| self.scenes.play(parent, scene, place, color));
        }
        let puffs =
            if matches!(kind, Kind::Dust | Kind::Smoke) { &mut self.clouds } else { &mut self.flames };
        let usual = kind.puff(place.size, color);
        for _ in 0..count {
            let outward = random_direction(random) * place.size;
            puffs.add(Puff {
                position: place.position + outward * 0.25 * random.f32(),
                velocity: outward * burst * (0.5 + random.f32()),
                size: usual.size * (0.7 + 0.6 * random.f32()),
                age: usual.age * (0.5 + random.f32()),
                lifetime: usual.lifetime * (0.6 + 0.6 * random.f32()),
                seed: random.f32(),
                ..usual
            });
        }
    }

    pub fn step(&mut self, parent: &mut Gd<Node>, seconds: f32) {
        self.clouds.step(parent, seconds);
        self.flames.step(parent, seconds);
        self.scenes.step(seconds);
        self.voices.step(seconds);
    }
}
