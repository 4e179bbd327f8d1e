//! What scripts ask of a world and do to it, in 3D and in 2D alike.

/// Gives a class of worlds these constants and methods.
macro_rules! common_world_methods {
    ($class:ident, $request:ident, $result:ident, $body:ident, $dimension:ident) => {
        const _: () = {
            use $crate::convert::OrReport;
            use $crate::hub::Hub;
            use $crate::nodes::NO_REQUEST;
            use $crate::twin::{AnyWorld, $dimension};

            #[godot_api(secondary)]
            impl $class {
                /// Half the fragments and chips, and half the budgets.
                #[constant]
                const QUALITY_LOW: i32 = 0;
                /// Three quarters of each.
                #[constant]
                const QUALITY_MEDIUM: i32 = 1;
                /// As the settings say.
                #[constant]
                const QUALITY_HIGH: i32 = 2;
                /// One and a half times the fragments and chips, and twice the budgets.
                #[constant]
                const QUALITY_EPIC: i32 = 3;
                /// Pieces outlast their lifetimes, and go only for a cap.
                #[constant]
                const REMOVAL_STAY: i32 = 0;
                /// It sinks into the ground.
                #[constant]
                const REMOVAL_SINK: i32 = 1;
                /// It shrinks to nothing.
                #[constant]
                const REMOVAL_SHRINK: i32 = 2;
                /// It goes once it is out of the camera's view.
                #[constant]
                const REMOVAL_UNSEEN: i32 = 3;

                /// The world of a node that is in the tree: the one in its scene, or else one with the defaults.
                #[func]
                fn of(node: Variant) -> Option<Gd<$class>> {
                    let node = $crate::convert::node_argument("node", &node)
                        .map_err(|cause| godot_error!("{}: {cause}.", stringify!($class)))
                        .ok()?;
                    let hub = Hub::serving(&node, $dimension);
                    let named =
                        |cause| format!("{}.of() has no world for it, as {cause}", stringify!($class));
                    hub.map_err(named).or_report(&node).map(|hub| hub.node().typed())
                }

                /// Hits as a request says, without a caller.
                #[func(gd_self)]
                fn apply(this: Gd<Self>, request: Option<Gd<$request>>) -> Gd<$result> {
                    $result::or_refusal(&this, || {
                        AnyWorld::from(this.clone()).hub()?.explode(request.ok_or(NO_REQUEST)?.into(), None)
                    })
                }

                /// Finishes all pending work now, stress included, whatever the frame budget. Hits that
                /// its signals set off are finished too, for up to 64 rounds.
                #[func(gd_self)]
                fn flush(this: Gd<Self>) {
                    AnyWorld::from(this.clone()).hub().or_report(&this).inspect(|hub| hub.flush());
                }

                /// The game's bodies and the live pieces, oldest first.
                #[func(gd_self)]
                fn get_bodies(this: Gd<Self>) -> Array<Gd<$body>> {
                    AnyWorld::from(this).with_hub(|hub| Ok(hub.bodies().typed())).unwrap_or_default()
                }

                /// Retires every piece, and removes all chips.
                #[func(gd_self)]
                fn clear_pieces(this: Gd<Self>) {
                    AnyWorld::from(this.clone()).hub().or_report(&this).inspect(|hub| hub.clear_pieces());
                }

                /// `voxels` (in bodies), `dust_voxels`, `retired_voxels`, `pieces`, `awake_pieces`,
                /// `pooled_pieces`, `chips`, `pending_jobs`, `triangles`, `meshes`, `shapes`, `hits`,
                /// `burning_voxels`, `puffs` (of dust, smoke and flame), `voices`, and
                /// `frame_usec`: all the addon's time on the main thread in the last frame, with the calls to
                /// `explode()` and the handlers of its signals.
                #[func(gd_self)]
                fn get_stats(this: Gd<Self>) -> VarDictionary {
                    AnyWorld::from(this).with_hub(|hub| Ok(hub.stats())).unwrap_or_default()
                }

                /// Checks all that the world keeps up a step at a time. Returns the first fault, or an empty
                /// string. It is slow, and meant for tests.
                #[func(gd_self)]
                fn validate(this: Gd<Self>) -> GString {
                    AnyWorld::from(this.clone())
                        .hub()
                        .and_then(|hub| hub.validate())
                        .err()
                        .map(|fault| (&fault).into())
                        .unwrap_or_default()
                }

                /// For tests.
                #[cfg(debug_assertions)]
                #[func]
                fn _fail_one_job_in(period: u32) {
                    sunder_core::workers::sabotage::fail_one_job_in(period);
                }

                /// No node can be added to the root while a scene is getting ready, so this is deferred.
                #[func(gd_self)]
                fn _join(this: Gd<Self>, viewport: InstanceId) {
                    AnyWorld::from(this).join(viewport);
                }

                #[func(gd_self)]
                fn _land(this: Gd<Self>) {
                    AnyWorld::from(this).known_hub().inspect(|hub| hub.land_deferred());
                }
            }
        };
    };
}
pub(crate) use common_world_methods;
