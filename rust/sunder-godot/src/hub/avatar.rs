//! The engine's side of one body of the core.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use glam::Mat3;
use godot::prelude::*;
use sunder_core::geometry::Fit;
use sunder_core::scene::{Body, BodyId, State};
use sunder_core::space::Motion;

use super::landing::cargo::{Cargo, Loan, Pivots};
use crate::figure::{ColliderMode, FigureCell};
use crate::nodes::{Heritage, Place};
use crate::twin::AnyBody;

/// What the physics engine takes the node for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A piece that has not landed. It may have a node already, without meshes or shapes.
    Unborn,
    Standing,
    Dynamic,
    /// In a whole, moved by its carrier, which has its shapes.
    Rider(BodyId),
    /// Frozen where it came to rest.
    Rubble,
    /// Sinking or shrinking away.
    Fading,
    /// No longer in the world. Its id may mean another body by now.
    Gone,
}

/// How a piece comes into the world.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    /// Out of its source, wherever that is by then.
    Born,
    /// From a save or an authority, with a pose of its own.
    Moving,
    Resting,
}

pub struct Origin {
    pub arrival: Arrival,
    pub source: BodyId,
    pub heritage: Rc<Heritage>,
    pub cargo: Vec<Cargo>,
}

pub struct Avatar {
    pub id: BodyId,
    pub is_piece: bool,
    pub role: Cell<Role>,
    node: RefCell<Option<AnyBody>>,
    /// A copy of the node's handle, since borrowing a node costs a system call.
    figure: RefCell<Option<Rc<FigureCell>>>,
    /// The node that it had when it ended.
    last_node: Cell<Option<InstanceId>>,
    /// The node's RID, kept to spare calls into the engine.
    rid: Cell<Rid>,
    /// The center of mass that a piece's node was given.
    pub center: Cell<Option<Vector3>>,
    /// Where a piece comes from. `None` once it has landed.
    pub origin: RefCell<Option<Origin>>,
    /// The nodes that it carries, each with its transform in this one's space.
    pub riders: RefCell<Vec<(Rc<Avatar>, Transform3D)>>,
    /// The fit of its newest tiles, which may still be on their way.
    pub fit: Cell<Option<Fit>>,
    /// The state that scripts were last told of.
    pub state: Cell<State>,
    /// Its mass against that of its materials.
    pub mass_scale: Cell<f32>,
    /// The scale that its node had when it came loose, which physics would have undone.
    pub stretch: Cell<Mat3>,
    /// Its voxels are no longer those of its model.
    pub is_altered: Cell<bool>,
    /// How many voxels it had when it entered.
    pub entered_with: Cell<u64>,
    /// It entered during play, and not with its level.
    pub is_late: Cell<bool>,
    /// Its traits came with a save or a packet, and must not be read from its node.
    pub keeps_traits: Cell<bool>,
    /// What is wrong with its properties, so that it is reported once.
    pub fault: RefCell<Option<String>>,
    pub is_retiring: Cell<bool>,
    /// How it moved in the last step, before any collision in this one.
    pub last_motion: Cell<Motion>,
    /// Whether it is in `Poses::stirred`, and in `Poses::moved`.
    pub is_stirred: Cell<bool>,
    pub is_moved: Cell<bool>,
    /// Its node's parent, if the body moves with that.
    pub parent: Cell<Option<InstanceId>>,
    /// It was last moved in a drawn frame, not in a physics step.
    pub is_frame_driven: Cell<bool>,
    pub pivots: RefCell<Pivots>,
    /// What has gone with its pieces.
    pub lent: RefCell<Vec<Loan>>,
}

impl Avatar {
    pub fn new(id: BodyId, is_piece: bool, state: State, mass_scale: f32) -> Self {
        Self {
            id,
            is_piece,
            role: Cell::new(Role::Unborn),
            node: RefCell::default(),
            figure: RefCell::default(),
            last_node: Cell::new(None),
            rid: Cell::new(Rid::Invalid),
            center: Cell::new(None),
            origin: RefCell::default(),
            riders: RefCell::default(),
            fit: Cell::new(None),
            state: Cell::new(state),
            mass_scale: Cell::new(mass_scale),
            stretch: Cell::new(Mat3::IDENTITY),
            is_altered: Cell::new(false),
            entered_with: Cell::new(0),
            is_late: Cell::new(false),
            keeps_traits: Cell::new(false),
            fault: RefCell::default(),
            is_retiring: Cell::new(false),
            last_motion: Cell::default(),
            is_stirred: Cell::new(false),
            is_moved: Cell::new(false),
            parent: Cell::new(None),
            is_frame_driven: Cell::new(false),
            pivots: RefCell::default(),
            lent: RefCell::default(),
        }
    }

    /// A new material or palette changes a body's tiles too, but is no damage.
    pub fn note_damage(&self, body: &Body) {
        let is_worn =
            !body.wear().damaged().is_empty() || !body.wear().burning().is_empty() || body.health() < 1.0;
        self.is_altered
            .set(self.is_altered.get() || is_worn || body.grid().count() != self.entered_with.get());
    }

    pub fn warm_up(&self) {
        let frame = self.figure.borrow().as_ref().and_then(|it| Some(it.try_borrow().ok()?.frame()));
        let has_origin = self.origin.borrow().is_some();
        std::hint::black_box((frame, has_origin, self.node_id(), self.center.get(), self.last_motion.get()));
    }

    pub fn is_gone(&self) -> bool {
        self.role.get() == Role::Gone
    }

    pub fn node(&self) -> Option<AnyBody> {
        self.node.borrow().as_ref().filter(|node| node.is_instance_valid()).cloned()
    }

    /// For what only 3D has.
    pub fn voxel_node(&self) -> Option<crate::nodes::BodyNode> {
        self.node()?.solid()
    }

    /// Its node, if that shows where the body is.
    pub fn landed_node(&self) -> Option<AnyBody> {
        self.peek().map(|node| node.clone())
    }

    /// The same without a copy of the handle, for calls that run no script.
    pub fn peek(&self) -> Option<Ref<'_, AnyBody>> {
        let has_landed = |node: &&AnyBody| match self.role.get() {
            Role::Unborn | Role::Gone => false,
            // Physics has moved it, and a node that leaves the tree is gone.
            Role::Dynamic if self.is_moved.get() && self.origin.borrow().is_none() => {
                node.is_instance_valid()
            }
            _ => node.is_instance_valid() && node.is_inside_tree(),
        };
        Ref::filter_map(self.node.borrow(), |node| node.as_ref().filter(has_landed)).ok()
    }

    pub fn rid(&self) -> Option<Rid> {
        Some(self.rid.get()).filter(Rid::is_valid)
    }

    /// Its node, if that has come back as the same body: a script has given it a new parent.
    pub fn reparented_node(&self) -> Option<AnyBody> {
        let node = AnyBody::with_id(self.last_node.get()?)?;
        let is_same = node.place().is_some_and(|place| place.id == self.id);
        is_same.then_some(node)
    }

    /// Also once the node has been freed.
    pub fn node_id(&self) -> Option<InstanceId> {
        self.node.borrow().as_ref().map(AnyBody::instance_id)
    }

    pub fn figure(&self) -> Option<Rc<FigureCell>> {
        self.figure.borrow().clone()
    }

    pub fn attach(&self, node: &mut AnyBody, hub: &super::Hub) {
        hub.ids_by_node.borrow_mut().insert(node.instance_id(), self.id);
        self.node.replace(Some(node.clone()));
        self.rid.set(node.get_rid());
        node.set_place(Some(Place { world: hub.key, id: self.id }));
        self.figure.replace(Some(node.figure()));
    }

    pub fn collider(&self) -> (ColliderMode, f32) {
        let inherited = self.origin.borrow().as_ref().map(|origin| origin.heritage.collider());
        let own = || self.node().map(|node| node.collider());
        // A script that has been shown an unborn piece's node may have changed it.
        let is_unseen = self.node().is_none_or(|node| !node.is_inside_tree());
        inherited.filter(|_| is_unseen).or_else(own).unwrap_or_default()
    }

    /// Parts it from its node, and leaves that as it is.
    pub fn release_node(&self) -> Option<AnyBody> {
        self.role.set(Role::Gone);
        self.riders.take();
        self.origin.take();
        self.figure.take();
        let mut node = self.node.take().filter(|it| it.is_instance_valid())?;
        node.set_place(None);
        Some(node)
    }

    /// Parts it from its node for good. A node that never reached the tree is freed.
    pub fn end(&self) {
        // It has its role a moment before it is delivered, and a handler may end it in between.
        let was_unborn = self.role.get() == Role::Unborn || self.origin.borrow().is_some();
        let Some(node) = self.release_node() else { return };
        self.last_node.set(Some(node.instance_id()));
        if let Ok(mut figure) = node.figure().try_borrow_mut() {
            figure.drop_proxies();
        }
        if was_unborn && self.is_piece && node.get_parent().is_none() {
            node.free();
        }
    }

    /// The body whose node physics moves for it: its carrier, or itself.
    pub fn mover(&self) -> BodyId {
        if let Role::Rider(carrier) = self.role.get() { carrier } else { self.id }
    }

    /// Physics moves it, and it carries no other body.
    pub fn moves_alone(&self) -> bool {
        self.role.get() == Role::Dynamic && self.riders.borrow().is_empty()
    }
}
