//! The methods of a rigid body that would miss a frozen piece or a large body, in 3D and in 2D alike.

use crate::twin::{AnyBody, Embodied};

/// The node that a push on a body must go to, ready to move.
pub fn mover_of(node: &impl Embodied) -> AnyBody {
    let node = node.any();
    let home = node.place().filter(|_| godot::init::is_main_thread()).and_then(|_| node.home());
    // A carrier that is disabled is in no space, and takes no push.
    home.and_then(|(hub, id)| hub.ready_to_move(id)).filter(|mover| mover.space().is_valid()).unwrap_or(node)
}

/// Gives a class of bodies these methods, in place of those of its base.
macro_rules! physics_methods {
    ($class:ident, $base:ident, $vector:ident, $torque:ident, $in_meters:path) => {
        const _: () = {
            use godot::classes::$base;
            use $crate::convert::OrReport;
            use $crate::nodes::{home, mover_of};

            /// `apply` gets the way from the mover's origin to that of the body.
            fn push(body: Gd<$class>, is_finite: bool, apply: impl FnOnce(Gd<$base>, $vector)) {
                // Physics would spread it to all that the body touches.
                if is_finite.then_some(()).ok_or("a push must be finite").or_report(&body).is_some() {
                    let mover = mover_of(&body).typed::<$base>();
                    let is_same = mover.instance_id() == body.instance_id();
                    let offset = (!is_same).then(|| body.get_global_position() - mover.get_global_position());
                    apply(mover, offset.unwrap_or_default());
                }
            }

            fn except(body: Gd<$class>, other: Variant, change: fn(&mut $base, &Gd<Node>)) {
                if let Some(other) = $crate::convert::node_argument("body", &other).or_report(&body) {
                    change(body.clone().upcast_mut(), &other);
                    home(&body).inspect(|(hub, _)| hub.read_exceptions(&body.upcast()));
                }
            }

            #[godot_api(secondary)]
            impl $class {
                /// As in any physics body. A large body's further colliders follow at once, and not a tick later.
                #[func(gd_self)]
                fn add_collision_exception_with(this: Gd<Self>, body: Variant) {
                    except(this, body, |own, other| own.add_collision_exception_with(other));
                }

                /// Undoes `add_collision_exception_with()`.
                #[func(gd_self)]
                fn remove_collision_exception_with(this: Gd<Self>, body: Variant) {
                    except(this, body, |own, other| own.remove_collision_exception_with(other));
                }

                /// As in any rigid body. It also wakes rubble, and pushes the whole that this is a part of.
                #[func(gd_self)]
                fn apply_impulse(
                    this: Gd<Self>,
                    impulse: $vector,
                    #[opt(default = $vector::ZERO)] position: $vector,
                ) {
                    push(this, impulse.is_finite() && position.is_finite(), |mut mover, offset| {
                        mover.apply_impulse_ex(impulse).position(position + offset).done()
                    });
                }

                /// See `apply_impulse()`.
                #[func(gd_self)]
                fn apply_central_impulse(this: Gd<Self>, impulse: $vector) {
                    push(this, impulse.is_finite(), |mover, _| {
                        $crate::twin::AnyRigid::from(mover).apply_central_impulse($in_meters(impulse))
                    });
                }

                /// See `apply_impulse()`.
                #[func(gd_self)]
                fn apply_torque_impulse(this: Gd<Self>, impulse: $torque) {
                    push(this, impulse.is_finite(), |mut mover, _| mover.apply_torque_impulse(impulse));
                }

                /// See `apply_impulse()`.
                #[func(gd_self)]
                fn apply_force(
                    this: Gd<Self>,
                    force: $vector,
                    #[opt(default = $vector::ZERO)] position: $vector,
                ) {
                    push(this, force.is_finite() && position.is_finite(), |mut mover, offset| {
                        mover.apply_force_ex(force).position(position + offset).done()
                    });
                }

                /// See `apply_impulse()`.
                #[func(gd_self)]
                fn apply_central_force(this: Gd<Self>, force: $vector) {
                    push(this, force.is_finite(), |mut mover, _| mover.apply_central_force(force));
                }

                /// See `apply_impulse()`.
                #[func(gd_self)]
                fn apply_torque(this: Gd<Self>, torque: $torque) {
                    push(this, torque.is_finite(), |mut mover, _| mover.apply_torque(torque));
                }
            }
        };
    };
}

pub(crate) use physics_methods;
