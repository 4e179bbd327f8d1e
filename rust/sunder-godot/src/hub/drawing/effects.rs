//! Turns what happens in the core into dust, smoke, flames and sound.

use godot::prelude::*;
use sunder_core::scene::{BodyId, Effect};

use crate::convert::ToEngine;
use crate::effects::Cue;
use crate::hub::Hub;
use crate::resources::DestructibleMaterial;
use crate::twin::each;

impl Hub {
    /// Needs the bodies that it names, which may be gone by the time it is shown.
    pub(in crate::hub) fn cue_of(&self, effect: Effect) -> Cue {
        let avatar = effect.body.and_then(|id| self.avatar(id));
        let material =
            avatar.and_then(|avatar| avatar.node()).and_then(|node| node.material_at(effect.index));
        let own = effect
            .body
            .and_then(|id| self.snapshot(id))
            .map(|body| body.traits.palette[usize::from(effect.index)].engine());
        let chosen = material.as_ref().and_then(|material| material.bind().dust_color());
        // Dust is paler than what it came from.
        let color = chosen
            .or(own.map(|own| own.lerp(Color::from_rgb(0.75, 0.72, 0.68), 0.55)))
            .unwrap_or(Color::DIM_GRAY);
        let is_seen = effect.body.is_none_or(|id| !self.scene.borrow().is_hidden(id));
        Cue { is_seen, kind: effect.kind, position: effect.position, size: effect.size, color, material }
    }

    pub fn note_visibility(&self, id: BodyId) {
        if let Some(node) = self.avatar(id).and_then(|avatar| avatar.landed_node()) {
            self.scene.borrow_mut().set_hidden(id, !each!(&node, |it| it.is_visible_in_tree()));
        }
    }

    /// Spends a quiet frame on something that the first hit would otherwise have to make.
    pub(in crate::hub) fn ready_effects(&self) {
        if !self.avatars.borrow().is_empty()
            && !self.dimension.is_flat()
            && let Ok(mut stage) = self.stage.try_borrow_mut()
            && !stage.is_ready()
        {
            stage.get_readier(&mut self.driver.to_node());
        }
    }

    pub(in crate::hub) fn show_effects(&self, seconds: f32) {
        let (flames, smoke) = (self.scene.borrow().flames(), self.scene.borrow().smoke());
        let Ok(mut stage) = self.stage.try_borrow_mut() else { return };
        let cues = self.cues.take();
        if cues.is_empty() && flames.is_empty() && smoke.is_empty() && stage.is_idle() {
            return;
        }
        let Some(host) = self.node().solid() else { return };
        let (settings, mut parent) = (host.bind().effect_settings(), self.driver.to_node());
        for cue in cues {
            let sound = DestructibleMaterial::sound_for(cue.material.as_ref(), cue.kind);
            stage.play(&mut parent, &cue, &sound, &settings);
        }
        stage.burn(&mut parent, &flames, &smoke, seconds, &settings);
        stage.step(&mut parent, seconds);
    }
}
