//! The built-in sounds: bursts of noise that ring through a few resonances of the material.

use std::f32::consts::TAU;

use fastrand::Rng;
use godot::classes::audio_stream_wav::Format;
use godot::classes::{AudioStream, AudioStreamWav};
use godot::prelude::*;
use sunder_core::fracture::Pattern;
use sunder_core::material::{Behavior, Material};
use sunder_core::scene::EffectKind;

const RATE: f32 = 22_050.0;
/// Against the lowest resonance. Uneven, as in any lump that is no instrument.
const OVERTONES: [f32; 4] = [1.0, 1.63, 2.71, 4.37];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timbre {
    Stone,
    Wood,
    Glass,
    Metal,
    Soft,
}

impl Timbre {
    pub fn of(material: &Material) -> Self {
        match material.pattern {
            _ if material.behavior != Behavior::Solid && material.behavior != Behavior::Anchored => {
                Self::Soft
            }
            Pattern::Shards => Self::Glass,
            Pattern::Splinters => Self::Wood,
            _ if material.density > 4000.0 => Self::Metal,
            _ if material.density < 1700.0 && material.pattern != Pattern::Chunks => Self::Soft,
            _ => Self::Stone,
        }
    }

    /// The lowest resonance in Hz, the seconds for which it rings, and the cutoff of the noise in Hz.
    fn voice(self) -> (f32, f32, f32) {
        match self {
            Self::Stone => (170.0, 0.012, 2400.0),
            Self::Wood => (260.0, 0.03, 1600.0),
            Self::Glass => (2100.0, 0.09, 9000.0),
            Self::Metal => (380.0, 0.3, 4000.0),
            Self::Soft => (80.0, 0.01, 700.0),
        }
    }
}

/// The likeliest first.
pub fn all_sounds() -> impl DoubleEndedIterator<Item = (Timbre, EffectKind)> {
    let kinds = [EffectKind::Break, EffectKind::Impact, EffectKind::Collapse, EffectKind::Explosion];
    let timbres = [Timbre::Stone, Timbre::Wood, Timbre::Glass, Timbre::Metal, Timbre::Soft];
    timbres.into_iter().flat_map(move |timbre| kinds.map(|kind| (timbre, kind)))
}

/// Samples between -1 and 1.
fn samples(timbre: Timbre, kind: EffectKind) -> Vec<f32> {
    // Its seconds, the knocks a second at its start, how long each lasts, and how much lower it is.
    let (length, knocks, knock_time, depth) = match kind {
        EffectKind::Break => (0.8, 70.0, 0.012, 1.0),
        EffectKind::Impact => (0.5, 12.0, 0.025, 0.55),
        EffectKind::Collapse => (1.8, 55.0, 0.03, 0.45),
        EffectKind::Explosion => (1.8, 25.0, 0.25, 0.16),
    };
    let ((pitch, ring, cutoff), mut random) = (timbre.voice(), Rng::with_seed(kind as u64));
    let (damping, knock_decay) = ((-1.0 / (ring * RATE)).exp(), (-1.0 / (knock_time * RATE)).exp());
    let (smoothing, count) = (1.0 - (-TAU * cutoff * depth / RATE).exp(), (length * RATE) as usize);
    let angles = OVERTONES.map(|overtone| (TAU * pitch * depth * overtone / RATE).min(3.0));
    let (feedback, gains) = (
        angles.map(|angle| 2.0 * damping * angle.cos()),
        angles.map(|angle| angle.sin() * (1.0 - damping).sqrt()),
    );
    let (mut knock, mut noise, mut ringing) = (1.0f32, 0.0, [[0.0f32; 2]; 4]);
    let sample = |index: usize| {
        let left = 1.0 - index as f32 / count as f32;
        knock = (knock * knock_decay).max(if random.f32() < knocks * left * left / RATE {
            random.f32() * left * left
        } else {
            1e-6
        });
        noise += ((random.f32() * 2.0 - 1.0) * knock - noise) * smoothing;
        for (overtone, [last, before]) in ringing.iter_mut().enumerate() {
            (*last, *before) =
                (noise * gains[overtone] + feedback[overtone] * *last - damping * damping * *before, *last);
        }
        (noise + ringing.iter().map(|state| state[0]).sum::<f32>()) * (left * 6.0).min(1.0)
    };
    let raw: Vec<_> = (0..count).map(sample).collect();
    let peak = raw.iter().fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
    raw.into_iter().map(|sample| sample * 0.9 / peak).collect()
}

pub fn sound(timbre: Timbre, kind: EffectKind) -> Gd<AudioStream> {
    let bytes =
        samples(timbre, kind).into_iter().flat_map(|sample| ((sample * 32767.0) as i16).to_le_bytes());
    let mut stream = AudioStreamWav::new_gd();
    stream.set_format(Format::FORMAT_16_BITS);
    stream.set_mix_rate(RATE as i32);
    stream.set_data(&bytes.collect::<Vec<_>>().into());
    stream.upcast()
}
