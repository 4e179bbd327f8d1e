//! Lets the instances of a model share their books of shapes, until a hit changes them.

use std::hash::{BuildHasher, Hash};
use std::rc::{Rc, Weak};

use sunder_core::Map;

const KEPT: usize = 1024;

pub struct Alike<T>(Map<u64, Weak<T>>);

impl<T> Default for Alike<T> {
    fn default() -> Self {
        Self(Map::default())
    }
}

impl<T: PartialEq> Alike<T> {
    /// Swaps `value` for an equal one that is in use. Equal values must have equal `hint`s.
    pub fn share(&mut self, hint: impl Hash, value: &mut Rc<T>) {
        let hash = self.0.hasher().hash_one(hint);
        if let Some(known) = self.0.get(&hash).and_then(Weak::upgrade).filter(|known| **known == **value) {
            *value = known;
            return;
        }
        if self.0.len() > KEPT {
            self.0.clear();
        }
        self.0.insert(hash, Rc::downgrade(value));
    }
}
