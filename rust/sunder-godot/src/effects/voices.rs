//! A bounded set of players for the sounds of destruction.

use fastrand::Rng;
use godot::classes::node::InternalMode;
use godot::classes::{AudioServer, AudioStream, AudioStreamPlayer3D};
use godot::prelude::*;

use super::{Cue, EffectSettings};
use crate::convert::ToEngine;

struct Voice {
    player: Gd<AudioStreamPlayer3D>,
    seconds_left: f32,
    loudness: f32,
}

#[derive(Default)]
pub struct Voices(Vec<Voice>);

impl Voices {
    pub fn count(&self) -> usize {
        self.0.iter().filter(|voice| voice.seconds_left > 0.0).count()
    }

    /// When all voices are busy, it takes the faintest, unless it is fainter still.
    pub fn play(
        &mut self,
        parent: &mut Gd<Node>,
        sound: &Gd<AudioStream>,
        cue: &Cue,
        settings: &EffectSettings,
        random: &mut Rng,
    ) {
        let loudness = (cue.size * 0.5).sqrt().clamp(0.2, 1.5) * settings.volume;
        if loudness.is_nan() || loudness <= 0.0 {
            return;
        }
        if self.count() == self.0.len() && self.0.len() < settings.max_voices {
            let player = AudioStreamPlayer3D::new_alloc();
            parent.add_child_ex(&player).internal(InternalMode::BACK).done();
            self.0.push(Voice { player, seconds_left: 0.0, loudness: 0.0 });
        }
        let presence = |voice: &Voice| voice.loudness * voice.seconds_left.clamp(0.0, 1.0);
        let faintest =
            self.0.iter_mut().take(settings.max_voices).min_by(|a, b| presence(a).total_cmp(&presence(b)));
        let Some(voice) = faintest.filter(|voice| presence(voice) < 0.5 * loudness) else { return };
        // Larger things sound deeper.
        let pitch = cue.size.clamp(0.3, 6.0).powf(-0.2) * (0.9 + 0.2 * random.f32());
        (voice.seconds_left, voice.loudness) = ((sound.get_length() as f32).max(0.1) / pitch, loudness);
        // Setting a stream makes the engine list its parameters and tell the player's observers.
        if voice.player.get_stream().as_ref() != Some(sound) {
            voice.player.set_stream(sound);
        }
        voice.player.set_position(cue.position.engine());
        voice.player.set_pitch_scale(pitch);
        voice.player.set_volume_linear(loudness);
        voice.player.set_bus(&settings.bus);
        // With no sound device nothing is heard, and a playback would be reported as a leak at exit.
        if AudioServer::singleton().get_driver_name() != "Dummy" {
            voice.player.play();
        }
    }

    pub fn step(&mut self, seconds: f32) {
        self.0.iter_mut().for_each(|voice| voice.seconds_left -= seconds);
    }
}
