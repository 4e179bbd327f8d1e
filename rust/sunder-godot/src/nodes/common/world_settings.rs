//! The settings that a world has in 3D and in 2D alike.

/// A setting that makes no sense counts as the nearest that does.
pub fn amount(setting: f32) -> f32 {
    if setting > 0.0 { setting.min(1e9) } else { 0.0 }
}

/// Declares a class of worlds. Each list of fields goes at the end of the group that it names, and
/// one of them must have `debris_layer` and `debris_mask`.
macro_rules! world_class {
    (
        $(#[$($doc:tt)*])* $class:ident,
        support: { $($support:tt)* },
        stress: { $($stress:tt)* },
        damage: { $($damage:tt)* },
        debris: { $($debris:tt)* }
    ) => {
        $(#[$($doc)*])*
        #[derive(GodotClass)]
        #[class(base = Node, init, tool)]
        pub struct $class {
            /// When off, hits change nothing.
            #[export]
            #[init(val = true)]
            enabled: bool,
            /// Starts the series of seeds for hits that have none of their own.
            #[export]
            seed: i64,

            #[export_group(name = "Support")]
            /// When off, nothing falls for lack of support.
            #[export]
            #[init(val = true)]
            collapse_enabled: bool,
            /// Whether voxels also hold each other by edges and corners.
            #[export]
            diagonal_connections: bool,
            $($support)*

            #[export_group(name = "Stress")]
            /// Whether structures break under their own weight and their loads. As authored, they always stand.
            #[export]
            #[init(val = true)]
            stress_enabled: bool,
            /// Scales the strength of every material.
            #[export(range = (0.01, 10.0, 0.01, or_greater))]
            #[init(val = 1.0)]
            strength_scale: f32,
            $($stress)*

            #[export_group(name = "Damage")]
            /// Scales generic damage.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[init(val = 1.0)]
            generic_multiplier: f32,
            /// Scales blast damage.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[init(val = 2.0)]
            blast_multiplier: f32,
            /// Scales bullet damage.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[init(val = 0.2)]
            bullet_multiplier: f32,
            /// Scales melee damage.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[init(val = 0.6)]
            melee_multiplier: f32,
            /// Scales impact damage.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[init(val = 1.0)]
            impact_multiplier: f32,
            /// Scales fire damage.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[init(val = 1.0)]
            fire_multiplier: f32,
            /// Scales the energy with which collisions dent and break things. Zero turns that off.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[init(val = 1.0)]
            impact_damage: f32,
            /// Whether a bullet darkens the voxels that it does not break.
            #[export]
            #[init(val = true)]
            bullet_marks: bool,
            $($damage)*

            #[export_group(name = "Budgets")]
            /// Scales the number of fragments and chips, and the budgets: one of the `QUALITY_` constants.
            #[export(enum = (Low, Medium, High, Epic))]
            #[init(val = 2)]
            quality: i32,
            /// The main thread's time in a frame after which further meshes and pieces wait for the next.
            /// A script's hit that changes very much may take three times this for a frame or two.
            #[export(range = (0.1, 16.0, 0.1, or_greater, suffix = "ms"))]
            #[init(val = 2.0)]
            frame_budget_ms: f32,
            /// The most fragments that enter the scene in one frame.
            #[export(range = (1.0, 256.0, 1.0, or_greater))]
            #[init(val = 48)]
            max_pieces_per_frame: i32,
            /// Threads for large jobs, up to 64. Zero does all on the main thread; -1 fits the processor.
            #[export(range = (-1.0, 64.0, 1.0))]
            #[init(val = -1)]
            worker_threads: i32,
            /// How many nodes for pieces are made ahead, up to 16,384.
            #[export(range = (0.0, 512.0, 1.0, or_greater))]
            #[init(val = 64)]
            pool_size: i32,
            /// How many of those are made in one quiet frame.
            #[export(range = (0.0, 64.0, 1.0, or_greater))]
            #[init(val = 8)]
            pool_refill: i32,

            #[export_group(name = "Debris")]
            /// Past this many moving pieces the smallest become chips, then the oldest. An island of 1 m
            /// or more is spared while it is in view.
            #[export(range = (0.0, 2000.0, 1.0, or_greater))]
            #[init(val = 400)]
            max_awake_pieces: i32,
            /// The same for all pieces, resting ones too.
            #[export(range = (0.0, 8000.0, 1.0, or_greater))]
            #[init(val = 2500)]
            max_pieces: i32,
            /// Past this many chips the oldest go.
            #[export(range = (0.0, 50000.0, 1.0, or_greater))]
            #[init(val = 8000)]
            max_chips: i32,
            /// How long a piece under 0.35 m lasts. Zero is for ever.
            #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
            #[init(val = 25.0)]
            debris_lifetime: f32,
            /// How long a larger piece lasts. Zero is for ever.
            #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
            island_lifetime: f32,
            /// How a piece goes when its time is up: one of the `REMOVAL_` constants.
            #[export(enum = (Stay, Sink, Shrink, Unseen))]
            #[init(val = 1)]
            removal: i32,
            /// How long sinking or shrinking takes.
            #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
            #[init(val = 1.5)]
            sink_duration: f32,
            /// Freezes pieces that have rested for 2 s, until they are hit or lose their ground.
            #[export]
            #[init(val = true)]
            settle_rubble: bool,
            $($debris)*

            /// The `World3D` or `World2D` that it serves.
            pub(crate) world: Option<InstanceId>,
            /// The addon made it. It drives the world, also while a node in the scene gives the settings.
            pub(crate) is_automatic: bool,
            pub(super) base: Base<Node>,
        }

        impl $class {
            fn serve(&mut self, what: NodeNotification) {
                if $crate::twin::AnyWorld::heeds(what) {
                    let this = $crate::twin::AnyWorld::from(self.to_gd());
                    let (_busy, _reentrant) = ($crate::busy::mark(self.base().instance_id()), self.base_mut());
                    this.serve(what);
                }
            }

            /// With the defaults for what only one dimension has.
            fn shared_options(&self) -> $crate::hub::Options {
                use sunder_core::debris::Limits;
                use sunder_core::scene::Settings;
                use sunder_core::scene::stress::StressSettings;
                use $crate::hub::{Options, Removal};
                use $crate::nodes::amount;

                let (detail, budget) =
                    [(0.5, 0.5), (0.75, 0.75), (1.0, 1.0), (1.5, 2.0)][self.quality.clamp(0, 3) as usize];
                let scaled = |count: i32| (count.max(0) as f32 * budget).ceil() as usize;
                let removal = [Removal::Stay, Removal::Sink, Removal::Shrink, Removal::Unseen]
                    [self.removal.clamp(0, 3) as usize];
                let lifetime = |seconds: f32| if removal == Removal::Stay { 0.0 } else { seconds };
                let limits = Limits {
                    max_awake: scaled(self.max_awake_pieces),
                    max_pieces: scaled(self.max_pieces),
                    debris_lifetime: lifetime(self.debris_lifetime),
                    island_lifetime: lifetime(self.island_lifetime),
                };
                Options {
                    is_enabled: self.enabled,
                    seed: self.seed as u64,
                    scene: Settings {
                        collapse_enabled: self.collapse_enabled,
                        diagonal_connections: self.diagonal_connections,
                        small_pieces_per_hit: limits.max_awake.min(limits.max_pieces),
                        // A low cap must not turn large islands to dust: they may be in view.
                        pieces_per_hit: limits.max_pieces.max(Settings::default().pieces_per_hit),
                        detail,
                        damage_multipliers: [
                            self.generic_multiplier,
                            self.blast_multiplier,
                            self.bullet_multiplier,
                            self.melee_multiplier,
                            self.impact_multiplier,
                            self.fire_multiplier,
                        ]
                        .map(amount),
                        bullet_marks: self.bullet_marks,
                        impact_damage: amount(self.impact_damage),
                        ..Settings::default()
                    },
                    stress: StressSettings {
                        enabled: self.stress_enabled && self.enabled,
                        strength_scale: amount(self.strength_scale),
                        ..StressSettings::default()
                    },
                    limits,
                    frame_budget: std::time::Duration::from_micros(
                        (self.frame_budget_ms * budget * 1000.0).min(1e9) as u64
                    ),
                    pieces_per_frame: scaled(self.max_pieces_per_frame).max(1),
                    worker_threads: usize::try_from(self.worker_threads.min(64)).ok(),
                    pool_size: self.pool_size.clamp(0, 16_384) as usize,
                    pool_refill: self.pool_refill.max(0) as usize,
                    max_chips: scaled(self.max_chips),
                    removal,
                    sink_duration: self.sink_duration,
                    settle_rubble: self.settle_rubble,
                    merge_rubble: false,
                    debris_layers: [self.debris_layer as u32, self.debris_mask as u32],
                }
            }
        }
    };
}
pub(crate) use world_class;
