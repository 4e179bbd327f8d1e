//! A world at one moment: what a save holds, and what a replica or a recording starts from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::envelope::Kind;
use super::{Fault, Label, Name, Presence};
use crate::scene::{Body, BodyId, Kick, Scene, StoredScene};
use crate::space::{Motion, is_usable};
use crate::voxels::Grid;
use crate::workers::Workers;
use crate::{Map, Set};

const SAVE: Kind = Kind { name: "save", signature: b"SNDS" };

/// Gives the model of the body that has a name in the reader's scene.
pub type Cast<'a> = dyn Fn(&Name) -> Option<Arc<Grid>> + 'a;

/// What an engine keeps of a piece, beyond its body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keepsake {
    pub id: BodyId,
    pub age_in_tenths: u32,
    pub is_resting: bool,
    pub is_hidden: bool,
    /// In the engine's own encoding. Empty where it is that of the piece's source.
    #[serde(with = "serde_bytes")]
    pub custom_data: Vec<u8>,
}

/// A joint of a ragdoll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    pub bodies: [BodyId; 2],
    /// In the cell space of each body. They coincide while the joint is at ease.
    pub frames: [glam::Affine3; 2],
    /// In the engine's own order.
    pub settings: [f32; 5],
}

impl Joint {
    pub fn is_proper(&self) -> bool {
        self.bodies[0] != self.bodies[1]
            && self.frames.iter().all(is_usable)
            && self.settings.iter().all(|it| it.is_finite())
    }
}

/// Quick to take, and can be made a `Snapshot` on any thread.
pub struct Draft {
    scene: Scene,
    labels: Vec<Label>,
    keepsakes: Vec<Keepsake>,
    pub joints: Vec<Joint>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    labels: Vec<Label>,
    scene: StoredScene,
    keepsakes: Vec<Keepsake>,
    joints: Vec<Joint>,
}

/// A world that has been read and checked, and that an engine has yet to show.
pub struct Opened {
    pub scene: Scene,
    pub labels: Vec<Label>,
    pub keepsakes: Vec<Keepsake>,
    pub joints: Vec<Joint>,
}

impl Label {
    /// The model that it needs, or may use, of the reader's scene.
    pub fn model_in(&self, cast: &Cast) -> Result<Option<Arc<Grid>>, Fault> {
        match (self.presence, cast(&self.name)) {
            (Presence::Required(_), None) => Err(Fault::MissingBody(self.name.clone())),
            (Presence::Required(digest) | Presence::Optional(Some(digest)), Some(model))
                if model.digest() != digest =>
            {
                Err(Fault::OtherModel(self.name.clone()))
            }
            (_, model) => Ok(model),
        }
    }

    /// Whether a body may be stored as its difference from the model that this names.
    pub fn has_model_of(&self, body: &Body) -> bool {
        self.presence == Presence::Required(body.model.digest())
    }
}

impl Draft {
    pub fn new(scene: &Scene, labels: Vec<Label>, keepsakes: Vec<Keepsake>) -> Self {
        let mut scene = scene.fork();
        // A worker must not be the last to hold its own pool.
        scene.workers = Arc::default();
        Self { scene, labels, keepsakes, joints: Vec::new() }
    }

    /// Adds to a body's velocity what the engine has yet to give it.
    pub fn kick(&mut self, id: BodyId, kick: Kick) {
        if let Some(motion) = self.scene.body(id).map(|body| body.motion) {
            let center = self.scene.whole_mass(id).center;
            let (linear, angular) = (motion.velocity_at(center) + kick.linear, motion.angular + kick.angular);
            self.scene.set_motion(id, Motion { center, linear, angular });
        }
    }
}

impl From<Draft> for Snapshot {
    fn from(Draft { scene, labels, keepsakes, joints }: Draft) -> Self {
        let by_id: Map<_, _> = labels.iter().map(|label| (label.id, label)).collect();
        let has_model = |body: &Body| by_id.get(&body.lineage).is_some_and(|label| label.has_model_of(body));
        let scene = StoredScene::of(&scene, has_model);
        drop(by_id);
        Self { scene, labels, keepsakes, joints }
    }
}

impl Snapshot {
    pub fn to_bytes(&self) -> Result<Vec<u8>, Fault> {
        SAVE.seal(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        SAVE.open(bytes)
    }

    pub fn open(&self, cast: &Cast, workers: Arc<Workers>) -> Result<Opened, Fault> {
        let found = |label: &Label| Some(label.model_in(cast).transpose()?.map(|model| (label.id, model)));
        let models: Map<_, _> = self.labels.iter().filter_map(found).collect::<Result<_, _>>()?;
        let scene = self.scene.to_scene(&|lineage| models.get(&lineage).cloned(), workers)?;
        let (mut ids, mut names) = (Set::default(), Set::default());
        let is_sound = |label: &Label| {
            // One body may have left under several names.
            let has_own_id = !label.is_present() || ids.insert(label.id);
            has_own_id
                && scene.body(label.id).is_some() == label.is_present()
                && names.insert(label.name.clone())
        };
        if !self.labels.iter().all(is_sound) {
            return Err("a name does not fit its body".into());
        }

        if !self.joints.iter().all(Joint::is_proper) {
            return Err("a joint is out of shape".into());
        }
        Ok(Opened {
            scene,
            labels: self.labels.clone(),
            keepsakes: self.keepsakes.clone(),
            joints: self.joints.clone(),
        })
    }
}
