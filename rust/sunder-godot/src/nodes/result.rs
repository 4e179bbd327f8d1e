use godot::prelude::*;

use super::{DestructibleVoxel, DestructionRequest};

/// Declares the class of results of one dimension.
macro_rules! result_class {
    ($class:ident, $request:ident, $body:ident) => {
        /// What a hit or a break did.
        ///
        /// The counts are final at once. The new pieces are there once it has landed, which
        /// `await result.completed` waits for.
        #[derive(GodotClass)]
        #[class(base = RefCounted, init, tool)]
        pub struct $class {
            /// What was asked for. `null` for `fracture()` and `slice()`.
            #[var(no_set)]
            pub request: Option<Gd<$request>>,
            /// The bodies that were hit.
            #[var(get, no_set)]
            targets: PhantomVar<Array<Gd<$body>>>,
            /// A piece that has not landed enters the tree only when it is asked for, as a hit may come
            /// at a moment when its parent can take no child.
            pub target_nodes: Vec<InstanceId>,
            /// The voxels that the cut took out.
            #[var(no_set)]
            pub removed_voxels: i64,
            /// The voxels that are in no body any more.
            #[var(no_set)]
            pub dust_voxels: i64,
            /// The voxels that it added to the ground.
            #[var(no_set)]
            pub added_voxels: i64,
            /// `removed_voxels` for each [DestructibleMaterial].
            #[var(no_set)]
            pub removed_by_material: VarDictionary,
            /// The new pieces out of the cut, once it has landed.
            #[var(no_set)]
            pub fragments: Array<Gd<$body>>,
            /// The new pieces that lost their support, once it has landed.
            #[var(no_set)]
            pub islands: Array<Gd<$body>>,
            /// After `slice()`: the bodies on the side that the cut's normal points to.
            #[var(no_set)]
            pub positive: Array<Gd<$body>>,
            /// After `slice()`: the bodies on the other side.
            #[var(no_set)]
            pub negative: Array<Gd<$body>>,
            /// Why nothing was done. Empty if it was.
            #[var(no_set)]
            pub error: GString,
            has_landed: std::cell::Cell<bool>,
            base: Base<RefCounted>,
        }

        #[godot_api]
        impl $class {
            /// It has landed. Emitted once, and always deferred: also on a miss, after an error or a
            /// `flush()`, and when the caller has been freed.
            #[signal]
            fn completed();

            /// Whether it has landed.
            #[func]
            fn is_completed(&self) -> bool {
                self.has_landed.get()
            }

            #[func]
            fn get_targets(&self) -> Array<Gd<$body>> {
                let ids = &self.target_nodes;
                let nodes = || ids.iter().filter_map(|&id| Gd::<$body>::try_from_instance_id(id).ok());
                for node in nodes().filter(|node| !node.is_inside_tree() && godot::init::is_main_thread()) {
                    $crate::twin::AnyBody::from(node).home().inspect(|(hub, id)| hub.show_to_script(*id));
                }
                nodes().collect()
            }

            /// The argument keeps the result alive for a script that holds only its signal.
            #[func]
            fn _announce(mut result: Gd<$class>) {
                result.emit_signal("completed", &[]);
            }
        }

        impl $class {
            pub fn complete(result: &mut Gd<Self>) {
                result.bind().has_landed.set(true);
                let argument = result.to_variant();
                result.call_deferred("_announce", &[argument]);
            }

            /// The result of `attempt`, or an empty one, with an error in the name of `asker`.
            pub fn or_refusal<T: Inherits<Object>>(
                asker: &Gd<T>,
                attempt: impl FnOnce() -> Result<$crate::twin::AnyResult, String>,
            ) -> Gd<Self> {
                attempt().map(|result| result.typed()).unwrap_or_else(|cause| {
                    let mut result = Self::new_gd();
                    result.bind_mut().error = (&cause).into();
                    $crate::convert::report_error(asker, &cause);
                    Self::complete(&mut result);
                    result
                })
            }
        }
    };
}
pub(crate) use result_class;

result_class!(DestructionResult, DestructionRequest, DestructibleVoxel);
