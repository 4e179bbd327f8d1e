//! Saving, loading, recording and replaying a world, in 3D and in 2D alike.

use godot::global::Error;

use crate::convert::report_error;
use crate::hub::{Hub, Refusal};
use crate::twin::AnyWorld;

pub fn attempt(world: AnyWorld, act: impl FnOnce(&Hub) -> Result<(), Refusal>) -> Error {
    match world.hub().map_err(|cause| (Error::ERR_UNCONFIGURED, cause)).and_then(|hub| act(&hub)) {
        Ok(()) => Error::OK,
        Err((code, cause)) => {
            report_error(&world, &cause);
            code
        }
    }
}

/// Gives a class of worlds these methods.
macro_rules! world_state_methods {
    ($class:ident) => {
        const _: () = {
            use godot::global::Error;
            use $crate::convert::not_negative;
            use $crate::hub::Hub;
            use $crate::nodes::attempt;
            use $crate::twin::AnyWorld;

            #[godot_api(secondary)]
            impl $class {
                /// All that has happened to the world's bodies: holes, damage, fire, and the pieces with their
                /// poses, velocities and `custom_data`. It may be called at any moment, also right after a hit.
                #[func(gd_self)]
                fn save_state(this: Gd<Self>) -> PackedByteArray {
                    AnyWorld::from(this).with_hub(Hub::save_state).unwrap_or_default().into()
                }

                /// Brings back what `save_state()` gave, in this run or in a later one. Bodies are found by their
                /// `save_key` or path, and all pieces are made anew. Bytes that are refused change nothing.
                #[func(gd_self)]
                fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
                    attempt(this.into(), |hub| hub.load_state(bytes.as_slice()))
                }

                /// Covers voxels, damage, ids and states, but no poses. It is the same on every platform, and
                /// costs only what has changed since the last call.
                #[func(gd_self)]
                fn get_state_hash(this: Gd<Self>) -> i64 {
                    AnyWorld::from(this).with_hub(|hub| Ok(hub.state_hash() as i64)).unwrap_or(0)
                }

                /// Notes the world as it is, and from then on all that happens to it.
                #[func(gd_self)]
                fn start_recording(this: Gd<Self>) {
                    AnyWorld::from(this).with_hub(Hub::start_recording);
                }

                /// Ends the recording, and returns it for `replay()`.
                #[func(gd_self)]
                fn stop_recording(this: Gd<Self>) -> PackedByteArray {
                    AnyWorld::from(this).with_hub(Hub::stop_recording).unwrap_or_default().into()
                }

                /// Goes back to the start of a recording and runs its commands. With a `speed` of zero it does so
                /// at once. With one it plays as it happened, with all signals and effects, until
                /// `replay_finished`; the world takes no hits meanwhile.
                #[func(gd_self)]
                fn replay(this: Gd<Self>, bytes: PackedByteArray, #[opt(default = 0.0)] speed: f32) -> Error {
                    attempt(this.into(), |hub| {
                        let speed = not_negative("speed", speed)
                            .map_err(|cause| (Error::ERR_INVALID_PARAMETER, cause))?;
                        hub.replay(bytes.as_slice(), speed)
                    })
                }

                /// Ends a replay where it is. The world goes on from there by itself.
                #[func(gd_self)]
                fn stop_replay(this: Gd<Self>) {
                    AnyWorld::from(this).with_hub(|hub| Ok(hub.is_replaying().then(|| hub.go_alone())));
                }

                /// Whether a recording is playing over time.
                #[func(gd_self)]
                fn is_replaying(this: Gd<Self>) -> bool {
                    AnyWorld::from(this).with_hub(|hub| Ok(hub.is_replaying())).unwrap_or(false)
                }
            }
        };
    };
}
pub(crate) use world_state_methods;
