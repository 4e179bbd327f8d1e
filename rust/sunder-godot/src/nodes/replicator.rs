//! Carries a world's packets over Godot's multiplayer API.

use std::rc::{Rc, Weak};

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::classes::{DisplayServer, MultiplayerApi};
use godot::prelude::*;
use sunder_core::share::{Outgoing, Replica, RequestLimits};

use crate::convert::{OrReport, choice, report_error};
use crate::hub::{Hub, Tidings};
use crate::tree::{ancestors, descendants};
use crate::twin::{AnyRequest, Dimension, FLAT, SOLID};

/// What this peer is to the others.
#[derive(Clone, Copy, Default, PartialEq)]
enum Duty {
    #[default]
    None,
    Authority,
    Replica {
        authority: i32,
        own: i32,
    },
}

/// Keeps the destruction of its world in step between peers. Add it to the scene on all of them.
///
/// It uses the scene's multiplayer API with any [MultiplayerPeer], and does nothing while there is
/// none. The node's multiplayer authority decides all that breaks. On a client, `explode()` sends a
/// request, and its result completes with the answer.
#[derive(GodotClass)]
#[class(base = Node)]
pub struct DestructionReplicator {
    /// Called on the authority as `(peer_id, request) -> bool` for each hit that a client asks for. It
    /// may change the request. While it is unset, all are refused.
    #[var]
    accept_request: Callable,
    /// Which world it keeps in step: one of the `DIMENSION_` constants. A game with both takes two replicators.
    #[export(enum = (Auto, Space3D, Canvas2D))]
    #[var(set)]
    dimension: i32,
    /// A request that reaches farther from its center is refused unasked. In 2D, a meter is 100 pixels.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
    max_request_reach: f32,
    /// A client's requests past this rate are refused unasked. As many may come at once.
    #[export(range = (1.0, 120.0, 1.0, or_greater))]
    max_requests_per_second: f32,

    duty: Duty,
    /// The hub that was last given the duty.
    hub: Weak<Hub>,
    /// The ticks for which another replicator has had its world.
    ticks_in_waiting: u32,
    /// Reliably, and unreliably.
    sent_bytes: [u64; 2],
    base: Base<Node>,
}

#[godot_api]
impl INode for DestructionReplicator {
    fn init(base: Base<Node>) -> Self {
        let mut node = base.to_init_gd();
        let calls = [
            ("_to_authority", RpcMode::ANY_PEER, TransferMode::RELIABLE),
            ("_to_replica", RpcMode::AUTHORITY, TransferMode::RELIABLE),
            ("_to_replica_unreliably", RpcMode::AUTHORITY, TransferMode::UNRELIABLE),
        ];
        for (method, mode, transfer) in calls {
            node.rpc_config(
                method,
                &vdict! { "rpc_mode" => mode.ord(), "transfer_mode" => transfer.ord() }.to_variant(),
            );
        }
        // Peers join and ask while the game is paused too. Last, so that a tick's hits leave with it.
        node.set_process_mode(ProcessMode::ALWAYS);
        node.set_physics_process_priority(i32::MAX);
        Self {
            accept_request: Callable::invalid(),
            dimension: Self::DIMENSION_AUTO,
            max_request_reach: 5.0,
            max_requests_per_second: 30.0,
            duty: Duty::None,
            hub: Weak::new(),
            ticks_in_waiting: 0,
            sent_bytes: [0; 2],
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        crate::busy::put_off_freeing(self, what);
        let serve: fn(&mut Gd<Self>) = match what {
            NodeNotification::ENTER_TREE => |this| {
                this.set_physics_process_internal(true);
                Self::take_up_duty(this);
            },
            NodeNotification::INTERNAL_PHYSICS_PROCESS => Self::exchange,
            NodeNotification::EXIT_TREE => Self::resign,
            _ => return,
        };
        let mut this = self.to_gd();
        let (_busy, _reentrant) = (crate::busy::mark(self.base().instance_id()), self.base_mut());
        serve(&mut this);
    }
}

#[godot_api]
impl DestructionReplicator {
    /// That of the nearest [Node2D] or [Node3D] above it. Without any, 2D if its parent holds a
    /// [DestructibleSprite] or a [DestructionWorld2D].
    #[constant]
    const DIMENSION_AUTO: i32 = 0;
    /// The [DestructionWorld].
    #[constant]
    const DIMENSION_3D: i32 = 1;
    /// The [DestructionWorld2D].
    #[constant]
    const DIMENSION_2D: i32 = 2;

    /// On a client: it has the authority's world, after joining or after the authority has loaded another.
    #[signal]
    fn synchronized();
    /// On a client: its world had come to differ, and has been replaced by the authority's.
    #[signal]
    fn repaired();

    /// `false` on a client that waits for the authority's world.
    #[func]
    fn is_synchronized(&self) -> bool {
        self.hub.upgrade().is_none_or(|hub| hub.is_synchronized())
    }

    /// `reliable_bytes` and `unreliable_bytes`: what it has sent to all peers together, without the
    /// headers of Godot and of the network.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        vdict! { "reliable_bytes" => self.sent_bytes[0] as i64, "unreliable_bytes" => self.sent_bytes[1] as i64 }
    }

    #[func]
    fn set_dimension(&mut self, dimension: i32) {
        let mut this = self.to_gd();
        let all = [Self::DIMENSION_AUTO, Self::DIMENSION_3D, Self::DIMENSION_2D];
        if let Some(dimension) = choice(&all, "dimension", dimension).or_report(&this)
            && std::mem::replace(&mut self.dimension, dimension) != dimension
        {
            let _reentrant = self.base_mut();
            Self::resign(&mut this);
        }
    }

    #[func(gd_self)]
    fn _announce(mut this: Gd<Self>, signal: GString) {
        let _busy = crate::busy::mark(this.instance_id());
        this.emit_signal(&StringName::from(&signal), &[]);
    }

    #[func(gd_self)]
    fn _to_authority(mut this: Gd<Self>, packet: Variant) {
        let peer = this.get_multiplayer().map_or(0, |api| api.get_remote_sender_id());
        let (Some(hub), Ok(packet)) = (Self::take_up_duty(&mut this), packet.try_to::<PackedByteArray>())
        else {
            return;
        };
        let (limits, accept) = (this.bind().limits(), this.bind().accept_request.clone());
        let judge = |request: &AnyRequest| match accept.is_valid() {
            false => Err("it has no `accept_request`".into()),
            true if accept.call(&[peer.to_variant(), request.to_variant()]).try_to().unwrap_or(false) => {
                Ok(())
            }
            true => Err("`accept_request` did not return true".into()),
        };
        hub.answer(peer, packet.as_slice(), limits, judge).or_report(&this);
    }

    #[func(gd_self)]
    fn _to_replica(this: Gd<Self>, packet: PackedByteArray) {
        Self::receive(&this, &packet, true);
    }

    #[func(gd_self)]
    fn _to_replica_unreliably(this: Gd<Self>, packet: PackedByteArray) {
        Self::receive(&this, &packet, false);
    }
}

impl DestructionReplicator {
    fn served_dimension(this: &Gd<Self>) -> Dimension {
        let holds = |class| this.get_parent().is_some_and(|parent| !descendants(&parent, class).is_empty());
        let is_flat = match this.bind().dimension {
            Self::DIMENSION_AUTO => {
                match ancestors(this).find(|node| node.is_class("Node2D") || node.is_class("Node3D")) {
                    Some(nearest) => nearest.is_class("Node2D"),
                    None => holds("DestructibleSprite") || holds("DestructionWorld2D"),
                }
            }
            chosen => chosen == Self::DIMENSION_2D,
        };
        if is_flat { FLAT } else { SOLID }
    }

    fn limits(&self) -> RequestLimits {
        RequestLimits {
            reach: self.max_request_reach.max(0.0),
            per_second: self.max_requests_per_second.max(1.0),
        }
    }

    fn receive(this: &Gd<Self>, packet: &PackedByteArray, is_reliable: bool) {
        let hub = this.bind().hub.upgrade();
        hub.inspect(|hub| hub.receive(packet.as_slice(), is_reliable));
    }

    fn duty_in(&self, api: &Gd<MultiplayerApi>) -> Duty {
        let is_live = |peer: &Gd<godot::classes::MultiplayerPeer>| {
            !peer.is_class("OfflineMultiplayerPeer")
                && peer.get_connection_status() != ConnectionStatus::DISCONNECTED
        };
        match (api.get_multiplayer_peer().filter(is_live), self.base().get_multiplayer_authority()) {
            (None, _) => Duty::None,
            (Some(peer), authority) if peer.get_unique_id() == authority => Duty::Authority,
            (Some(peer), authority) => Duty::Replica { authority, own: peer.get_unique_id() },
        }
    }

    /// Follows the multiplayer peer, which a game may set, close or change at any time.
    fn take_up_duty(this: &mut Gd<Self>) -> Option<Rc<Hub>> {
        let duty = this.get_multiplayer().map_or(Duty::None, |api| this.bind().duty_in(&api));
        let (known, old_duty) = (this.bind().hub.upgrade(), this.bind().duty);
        if duty == old_duty && (known.is_some() || duty == Duty::None) {
            return known;
        }
        let hub = Hub::serving(this, Self::served_dimension(this)).ok()?;
        if !hub.take_replicator(this.instance_id()) {
            return None;
        }
        this.bind_mut().duty = duty;
        this.bind_mut().ticks_in_waiting = 0;
        this.bind_mut().hub = Rc::downgrade(&hub);
        hub.set_unseen(duty == Duty::Authority && DisplayServer::singleton().get_name() == "headless");
        match duty {
            Duty::None => hub.go_alone(),
            Duty::Authority => hub.lead(),
            Duty::Replica { own, .. } => hub.follow(own),
        }
        Some(hub)
    }

    fn resign(this: &mut Gd<Self>) {
        let hub = std::mem::take(&mut this.bind_mut().hub).upgrade();
        let duty = std::mem::take(&mut this.bind_mut().duty);
        hub.iter().for_each(|hub| hub.lose_replicator());
        if let Duty::Replica { authority, .. } = duty {
            Self::send(
                this,
                "_to_authority",
                Outgoing { peer: authority, is_reliable: true, bytes: Replica::farewell() },
            );
        }
        if let Some(hub) = hub.filter(|_| duty != Duty::None) {
            hub.set_unseen(false);
            hub.go_alone();
        }
    }

    fn peers(this: &Gd<Self>) -> PackedInt32Array {
        let api = this.get_multiplayer().filter(|api| this.bind().duty_in(api) != Duty::None);
        api.map(|api| api.get_peers()).unwrap_or_default()
    }

    fn send(this: &mut Gd<Self>, method: &str, Outgoing { peer, is_reliable, bytes }: Outgoing) {
        if Self::peers(this).contains(peer) {
            this.bind_mut().sent_bytes[usize::from(!is_reliable)] += bytes.len() as u64;
            this.rpc_id(peer.into(), method, &[PackedByteArray::from(bytes).to_variant()]);
        }
    }

    /// That of a level that is being replaced goes within a frame, and then this one takes over.
    fn wait(this: &mut Gd<Self>) {
        const MOST_TICKS: u32 = 16;
        if this.get_multiplayer().is_some_and(|api| this.bind().duty_in(&api) != Duty::None) {
            let ticks = this.bind().ticks_in_waiting.saturating_add(1);
            this.bind_mut().ticks_in_waiting = ticks;
            if ticks == MOST_TICKS {
                report_error(this, "it is idle, as its world has another DestructionReplicator. Remove one");
            }
        }
    }

    fn exchange(this: &mut Gd<Self>) {
        let Some(hub) = Self::take_up_duty(this) else { return Self::wait(this) };
        let (seconds, peers) = (this.get_physics_process_delta_time() as f32, Self::peers(this));
        let (duty, limits) = (this.bind().duty, this.bind().limits());
        match duty {
            Duty::Authority => hub.timed(|| {
                for packet in hub.lead_for(seconds, peers.as_slice(), limits) {
                    Self::send(
                        this,
                        if packet.is_reliable { "_to_replica" } else { "_to_replica_unreliably" },
                        packet,
                    );
                }
            }),
            Duty::Replica { authority, .. } if peers.contains(authority) => {
                let (packets, tidings) = hub.take_mail(seconds);
                for bytes in packets {
                    Self::send(this, "_to_authority", Outgoing { peer: authority, is_reliable: true, bytes });
                }
                // Deferred, so that a handler may free this node.
                for signal in tidings
                    .into_iter()
                    .map(|it| if it == Tidings::Repaired { "repaired" } else { "synchronized" })
                {
                    this.call_deferred("_announce", &[signal.to_variant()]);
                }
            }
            _ => {}
        }
    }
}
