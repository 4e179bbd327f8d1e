//! The request and the result of a hit, in either dimension.

use godot::prelude::*;
use sunder_core::scene::Hit;

use super::Twin::{Flat, Solid};
use super::{Dimension, each, twins};
use crate::flat::{DestructionRequest2D, DestructionResult2D};
use crate::nodes::{DestructionRequest, DestructionResult};

twins!(AnyRequest = DestructionRequest | DestructionRequest2D);
twins!(AnyResult = DestructionResult | DestructionResult2D);

impl AnyRequest {
    /// `complete` adds what a hit does not tell.
    pub fn of_hit(dimension: Dimension, hit: &Hit, complete: impl FnOnce(&mut DestructionRequest)) -> Self {
        let mut request = DestructionRequest::of_hit(hit);
        complete(&mut request.bind_mut());
        if dimension.is_flat() { Flat(DestructionRequest2D::of(&request.bind())) } else { Solid(request) }
    }

    /// In meters.
    pub fn read<R>(&self, read: impl FnOnce(&DestructionRequest) -> R) -> R {
        match self {
            Solid(request) => read(&request.bind()),
            Flat(request) => read(&request.bind().in_meters()),
        }
    }

    pub fn to_core(&self) -> Result<Hit, String> {
        each!(self, |request| request.bind().to_core())
    }

    pub fn collision_mask(&self) -> u32 {
        each!(self, |request| request.bind().collision_mask as u32)
    }
}

impl AnyResult {
    pub fn new(dimension: Dimension) -> Self {
        if dimension.is_flat() {
            Flat(DestructionResult2D::new_gd())
        } else {
            Solid(DestructionResult::new_gd())
        }
    }

    pub fn set_request(&mut self, request: &AnyRequest) {
        each!(self, |result| result.bind_mut().request = Some(request.clone().typed()));
    }

    pub fn complete(&mut self) {
        match self {
            Solid(result) => DestructionResult::complete(result),
            Flat(result) => DestructionResult2D::complete(result),
        }
    }
}
