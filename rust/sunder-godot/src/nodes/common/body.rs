//! What scripts ask of a body and do to it, in 3D and in 2D alike.

use std::rc::Rc;
use std::sync::Arc;

use glam::Affine3;
use sunder_core::scene::{Body, BodyId};
use sunder_core::voxels::Grid;

use crate::convert::ToCore;
use crate::hub::Hub;
use crate::twin::Embodied;

pub fn home(node: &impl Embodied) -> Option<(Rc<Hub>, BodyId)> {
    let node = node.any();
    node.follow_model();
    node.home()
}

pub fn required_home(node: &impl Embodied) -> Result<(Rc<Hub>, BodyId), String> {
    crate::tree::ensure_main_thread()?;
    home(node).ok_or_else(|| "it is not in a running scene. Add it to the tree first".into())
}

/// The body in its world, or as it was when it left one.
pub fn snapshot(node: &impl Embodied) -> Option<Arc<Body>> {
    match home(node) {
        Some((hub, id)) => hub.snapshot(id),
        None => node.any().stashed(),
    }
}

pub fn with_voxels<R: Default>(node: &impl Embodied, read: impl FnOnce(&Grid) -> R) -> R {
    match snapshot(node) {
        Some(body) => read(body.grid()),
        None => node.any().model().map(|model| read(&model.bind().core().grid)).unwrap_or_default(),
    }
}

/// From cell space to world space.
pub fn pose(node: &impl Embodied) -> Affine3 {
    let node = node.any();
    if let Some((hub, id)) = home(&node) {
        hub.read_pose(id);
    }
    snapshot(&node)
        .filter(|_| node.place().is_some())
        .map(|body| body.pose)
        .unwrap_or_else(|| node.world_transform().core() * node.frame_about(node.pivot()))
}

/// Gives a class of bodies these constants and methods.
macro_rules! common_body_methods {
    ($class:ident, $result:ident) => {
        const _: () = {
            use $crate::convert::{OrReport, within};
            use $crate::hub;
            use $crate::nodes::{home, required_home, snapshot, with_voxels};
            use $crate::resources::FragSettings;

            #[godot_api(secondary)]
            impl $class {
                /// Its anchors are the voxels that touch a static collider. If a set of touching bodies has no
                /// anchor at all, its lowest layer serves.
                #[constant]
                pub const SUPPORT_AUTO: i32 = 0;
                /// Its lowest layer is anchored.
                #[constant]
                const SUPPORT_BOTTOM: i32 = 1;
                /// Terrain: anchored from four cells under the top of each column, and in its lowest layer.
                #[constant]
                const SUPPORT_DEEP: i32 = 2;
                /// Nothing of it ever falls.
                #[constant]
                const SUPPORT_FIXED: i32 = 3;
                /// It has no anchors, and stands while other bodies hold it.
                #[constant]
                pub const SUPPORT_NEIGHBORS: i32 = 4;
                /// A loose prop, which joins nothing.
                #[constant]
                pub const SUPPORT_NONE: i32 = 5;
                /// It has anchor voxels.
                #[constant]
                const STATE_ANCHORED: i32 = 0;
                /// It is held through other bodies.
                #[constant]
                const STATE_CONNECTED: i32 = 1;
                /// It is a free rigid body, or has no voxels left.
                #[constant]
                const STATE_DISCONNECTED: i32 = 2;
                /// A hit takes out the voxels whose damage has reached their toughness.
                #[constant]
                const BREAK_CARVE: i32 = 0;
                /// Hits wear down its health. It shows cracks, and at zero falls into pieces along them.
                #[constant]
                const BREAK_SHATTER: i32 = 1;

                /// The body behind the collider of a ray or a contact, or `null` if it is not one.
                #[func]
                fn from_collider(object: Variant) -> Option<Gd<$class>> {
                    object.try_to().ok()
                }

                /// One of the `STATE_` constants.
                #[func(gd_self)]
                fn get_state(this: Gd<Self>) -> i32 {
                    if let Some((hub, _)) = home(&this) {
                        hub.catch_up();
                    }
                    snapshot(&this).map_or(sunder_core::scene::State::Disconnected, |body| body.state())
                        as i32
                }

                /// The voxels that it has now.
                #[func(gd_self)]
                fn get_voxel_count(this: Gd<Self>) -> i64 {
                    with_voxels(&this, |grid| grid.count() as i64)
                }

                /// A number that no other body of its world has had. Zero before it enters the tree.
                #[func(gd_self)]
                fn get_id(this: Gd<Self>) -> i64 {
                    snapshot(&this).map_or(0, |body| body.id.0 as i64)
                }

                /// The id of the body that it came from, shared with all other pieces of that body.
                #[func(gd_self)]
                fn get_lineage_id(this: Gd<Self>) -> i64 {
                    snapshot(&this).map_or(0, |body| body.lineage.0 as i64)
                }

                /// From one, when whole, to zero.
                #[func(gd_self)]
                fn get_health(this: Gd<Self>) -> f32 {
                    snapshot(&this).map_or(1.0, |body| body.health())
                }

                /// Whether it has been `destroyed`.
                #[func(gd_self)]
                fn is_destroyed(this: Gd<Self>) -> bool {
                    snapshot(&this).is_some_and(|body| body.is_destroyed)
                }

                /// Breaks the whole body into fragments that together have its mass, momentum and spin. This
                /// node is left empty. With `null` for `settings`, its own `frag_settings` apply.
                #[func(gd_self)]
                fn fracture(this: Gd<Self>, settings: Option<Gd<FragSettings>>) -> Gd<$result> {
                    $result::or_refusal(&this, || {
                        let settings = settings.map(|settings| settings.bind().to_core()).transpose()?;
                        let (hub, id) = required_home(&this)?;
                        hub.fracture(id, settings)
                    })
                }

                /// Makes it whole, puts it back where it last stood, and takes back its pieces, with the
                /// followers and joints that went along.
                #[func(gd_self)]
                fn restore(mut this: Gd<Self>) {
                    hub::restore(&mut this).or_report(&this);
                }

                /// Finds its anchors and contacts anew, after the static colliders around it have changed.
                #[func(gd_self)]
                fn refresh_support(mut this: Gd<Self>) {
                    hub::refresh_support(&mut this);
                }

                /// Retires this piece and offers its node for reuse, with nothing left of its last life.
                #[func(gd_self)]
                fn return_to_pool(this: Gd<Self>) {
                    hub::return_to_pool(&this).or_report(&this);
                }

                /// Lets a piece that has frozen as rubble move again. Its own `apply_` methods do so too.
                #[func(gd_self)]
                fn wake(this: Gd<Self>) {
                    if let Some((hub, id)) = home(&this) {
                        hub.thaw(id);
                    }
                }

                /// Takes `amount` from the health of a body that shatters, or deals it to each voxel of one
                /// that is carved.
                #[func(gd_self)]
                fn apply_damage(this: Gd<Self>, amount: f32) -> Gd<$result> {
                    $result::or_refusal(&this, || {
                        let (hub, id) = required_home(&this)?;
                        hub.apply_damage(id, within(0.0..=f32::INFINITY, "amount", amount)?)
                    })
                }
            }
        };
    };
}
pub(crate) use common_body_methods;
