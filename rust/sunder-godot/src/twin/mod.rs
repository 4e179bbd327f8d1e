//! Handles to an object of 3D or to its twin of 2D, so that one hub serves both. Through them a 2D
//! object speaks the core's terms: meters, three axes, y up.

mod body;
mod hit;
mod rigid;
mod terms;
mod world;

use std::ops::{Deref, DerefMut};

use godot::prelude::*;

pub use body::{AnyBody, Bodies, Embodied};
pub use hit::{AnyRequest, AnyResult};
pub use rigid::AnyRigid;
pub use world::AnyWorld;

#[derive(Clone, Copy, PartialEq)]
pub enum Twin<Solid, Flat> {
    Solid(Solid),
    Flat(Flat),
}

pub type Dimension = Twin<(), ()>;
pub const SOLID: Dimension = Twin::Solid(());
pub const FLAT: Dimension = Twin::Flat(());

/// The same code for either twin.
macro_rules! each {
    ($twin:expr, |$it:pat_param| $code:expr) => {
        match $twin {
            $crate::twin::Twin::Solid($it) => $code,
            $crate::twin::Twin::Flat($it) => $code,
        }
    };
}
pub(crate) use each;

impl<A, B> Twin<A, B> {
    pub fn is_flat(&self) -> bool {
        matches!(self, Self::Flat(_))
    }

    pub fn dimension(&self) -> Dimension {
        if self.is_flat() { FLAT } else { SOLID }
    }

    /// For what only 3D has.
    pub fn solid(self) -> Option<A> {
        if let Self::Solid(solid) = self { Some(solid) } else { None }
    }
}

impl<A: Inherits<Object>, B: Inherits<Object>> Twin<Gd<A>, Gd<B>> {
    pub fn cast<T: Inherits<Object>>(object: Gd<T>) -> Option<Self> {
        match object.upcast::<Object>().try_cast() {
            Ok(solid) => Some(Self::Solid(solid)),
            Err(object) => object.try_cast().ok().map(Self::Flat),
        }
    }

    pub fn with_id(id: InstanceId) -> Option<Self> {
        Self::cast(Gd::<Object>::try_from_instance_id(id).ok()?)
    }

    /// As the class that it is known to have.
    pub fn typed<T: Inherits<Object>>(self) -> Gd<T> {
        each!(self, |it| it.upcast::<Object>().cast())
    }

    pub fn is_instance_valid(&self) -> bool {
        each!(self, |it| it.is_instance_valid())
    }

    /// Also once it has been freed.
    pub fn instance_id(&self) -> InstanceId {
        each!(self, |it| it.instance_id_unchecked())
    }

    pub fn to_variant(&self) -> Variant {
        each!(self, |it| it.to_variant())
    }
}

impl<A: Inherits<Node>, B: Inherits<Node>> Twin<Gd<A>, Gd<B>> {
    pub fn to_node(&self) -> Gd<Node> {
        each!(self, |it| it.clone().upcast())
    }

    pub fn free(self) {
        each!(self, |it| it.upcast::<Node>().free());
    }
}

impl<A: Inherits<Node>, B: Inherits<Node>> Deref for Twin<Gd<A>, Gd<B>> {
    type Target = Node;

    fn deref(&self) -> &Node {
        each!(self, |it| it.upcast_ref())
    }
}

impl<A: Inherits<Node>, B: Inherits<Node>> DerefMut for Twin<Gd<A>, Gd<B>> {
    fn deref_mut(&mut self) -> &mut Node {
        each!(self, |it| it.upcast_mut())
    }
}

/// A handle whose object may have been freed.
pub trait Handle {
    /// The error is the name of its class.
    fn object(&self) -> Result<Gd<Object>, String>;
}

impl<T: Inherits<Object>> Handle for Gd<T> {
    fn object(&self) -> Result<Gd<Object>, String> {
        if self.is_instance_valid() { Ok(self.clone().upcast()) } else { Err(T::class_id().to_string()) }
    }
}

impl<A: Handle, B: Handle> Handle for Twin<A, B> {
    fn object(&self) -> Result<Gd<Object>, String> {
        each!(self, |it| it.object())
    }
}

/// Lets `into()` make a twin of either class.
macro_rules! twins {
    ($(#[$doc:meta])* $name:ident = $solid:ty | $flat:ty) => {
        $(#[$doc])*
        pub type $name = $crate::twin::Twin<Gd<$solid>, Gd<$flat>>;

        impl From<Gd<$solid>> for $name {
            fn from(solid: Gd<$solid>) -> Self {
                Self::Solid(solid)
            }
        }

        impl From<Gd<$flat>> for $name {
            fn from(flat: Gd<$flat>) -> Self {
                Self::Flat(flat)
            }
        }
    };
}
use twins;
