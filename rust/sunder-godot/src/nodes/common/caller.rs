//! What scripts do with a caller, in 3D and in 2D alike.

pub const NO_REQUEST: &str = "the request is null";

/// Gives a class the kinds of damage.
macro_rules! damage_constants {
    ($class:ident) => {
        #[godot_api(secondary)]
        impl $class {
            /// Damage of no special kind.
            #[constant]
            const DAMAGE_GENERIC: i32 = 0;
            /// An explosion. Fragile voxels burst wherever it reaches.
            #[constant]
            const DAMAGE_BLAST: i32 = 1;
            /// Leaves a mark and chips even where nothing breaks.
            #[constant]
            const DAMAGE_BULLET: i32 = 2;
            /// A blow by hand or tool.
            #[constant]
            const DAMAGE_MELEE: i32 = 3;
            /// A collision.
            #[constant]
            const DAMAGE_IMPACT: i32 = 4;
            /// Also sets fire to what can burn.
            #[constant]
            const DAMAGE_FIRE: i32 = 5;
        }
    };
}

/// Gives a class of callers these methods. It must have a `request` method.
macro_rules! caller_methods {
    ($class:ident, $request:ident, $result:ident, $body:ident, $point:ident, $dimension:ident) => {
        const _: () = {
            use $crate::convert::OrReport;
            use $crate::hub::Hub;
            use $crate::nodes::{NO_REQUEST, lineage_in};
            use $crate::twin::$dimension;

            #[godot_api(secondary)]
            impl $class {
                /// Hits where the caller is. When it returns, voxels, states and counts are final.
                #[func(gd_self)]
                fn explode(this: Gd<Self>) -> Gd<$result> {
                    Self::explode_with(this.clone(), Some(Self::build_request(this)))
                }

                /// Hits at a point in world space, with the caller's rotation. The caller stays where it is.
                #[func(gd_self)]
                fn explode_at(this: Gd<Self>, position: $point) -> Gd<$result> {
                    let mut request = Self::build_request(this.clone());
                    request.bind_mut().transform.origin = position;
                    Self::explode_with(this, Some(request))
                }

                /// Hits as a request says, and emits this caller's signals.
                #[func(gd_self)]
                fn explode_with(this: Gd<Self>, request: Option<Gd<$request>>) -> Gd<$result> {
                    $result::or_refusal(&this, || {
                        Hub::serving(&this, $dimension)?
                            .explode(request.ok_or(NO_REQUEST)?.into(), Some(this.clone().upcast()))
                    })
                }

                /// Its settings and its place at this moment.
                #[func(gd_self)]
                fn build_request(this: Gd<Self>) -> Gd<$request> {
                    this.bind().request(lineage_in)
                }

                /// The bodies that a request would hit. Changes nothing.
                #[func(gd_self)]
                fn find_targets(this: Gd<Self>, request: Option<Gd<$request>>) -> Array<Gd<$body>> {
                    Hub::serving(&this, $dimension)
                        .and_then(|hub| Ok(hub.find_targets(&request.ok_or(NO_REQUEST)?.into())?.typed()))
                        .or_report(&this)
                        .unwrap_or_default()
                }

                /// A dry run: `targets`, `removed_voxels`, `dust_voxels`, `released` (the bodies that would come
                /// loose), and `fragments` and `islands`, each an array of dictionaries with `voxels`, `mass`,
                /// `center` and `bounds`.
                #[func(gd_self)]
                fn preview(this: Gd<Self>, request: Option<Gd<$request>>) -> VarDictionary {
                    Hub::serving(&this, $dimension)
                        .and_then(|hub| hub.preview(&request.ok_or(NO_REQUEST)?.into()))
                        .or_report(&this)
                        .unwrap_or_default()
                }
            }
        };
    };
}
pub(crate) use {caller_methods, damage_constants};
