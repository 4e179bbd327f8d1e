//! Which pieces rest, and which go first.

use sunder_core::debris::{Debris, LARGE_ISLAND, Limits, SMALL_DEBRIS};
use sunder_core::scene::BodyId;

const UNLIMITED: Limits =
    Limits { max_awake: usize::MAX, max_pieces: usize::MAX, debris_lifetime: 0.0, island_lifetime: 0.0 };

/// Cubes with these edges, numbered from zero.
fn cubes(lengths: &[f32]) -> Debris {
    let mut debris = Debris::default();
    (0..).zip(lengths).for_each(|(id, &length)| debris.track(BodyId(id), length.powi(3), length));
    debris
}

#[test]
fn the_smallest_go_first_and_then_the_oldest() {
    let mut debris = cubes(&[0.5, 0.2, 0.5, 0.1]);
    let limits = Limits { max_pieces: 1, ..UNLIMITED };
    assert_eq!(debris.over_caps(&limits, |_| true), [3, 1, 0].map(BodyId));
    assert_eq!(Vec::from_iter(debris.ids()), [BodyId(2)]);
}

#[test]
fn resting_pieces_do_not_count_as_awake() {
    let mut debris = cubes(&[0.1, 0.2, 0.3]);
    debris.set_awake(BodyId(0), false);
    assert_eq!(debris.over_caps(&Limits { max_awake: 1, ..UNLIMITED }, |_| false), [BodyId(1)]);
    assert_eq!((debris.count(), debris.awake_count()), (2, 1));
}

#[test]
fn a_large_island_in_view_outlasts_the_caps() {
    let mut debris = cubes(&[LARGE_ISLAND, LARGE_ISLAND, 0.5]);
    let limits = Limits { max_pieces: 0, ..UNLIMITED };
    assert_eq!(debris.over_caps(&limits, |id| id != BodyId(1)), [2, 1].map(BodyId));
}

#[test]
fn each_size_has_its_lifetime_which_a_new_size_does_not_restart() {
    let mut debris = cubes(&[0.1, SMALL_DEBRIS, 2.0]);
    let limits = Limits { debris_lifetime: 2.0, ..UNLIMITED };
    assert_eq!(debris.advance(1.5, &limits), []);
    debris.track(BodyId(2), 0.001, 0.1);
    assert_eq!(debris.advance(0.5, &limits), [0, 2].map(BodyId));
    assert_eq!(debris.advance(1000.0, &limits), []);
    assert_eq!(debris.advance(0.0, &Limits { island_lifetime: 5.0, ..limits }), [BodyId(1)]);
}

#[test]
fn a_piece_settles_only_after_lying_still_without_a_break() {
    let (mut debris, id) = (cubes(&[1.0]), BodyId(0));
    assert!(!debris.observe(id, 0.0, 0.0, corners_at(0.0), 1.5));
    assert!(!debris.observe(id, 0.0, 1.0, corners_at(1.0), 1.5));
    assert!(!debris.observe(id, 0.0, 0.0, corners_at(1.0), 1.5));
    assert!(debris.observe(id, 0.05, 0.0, corners_at(1.05), 0.5));
}

#[test]
fn a_piece_that_trembles_in_place_settles() {
    let (mut debris, id) = (cubes(&[1.0]), BodyId(0));
    assert!(!debris.observe(id, 0.3, 1.0, corners_at(0.0), 1.0));
    assert!(!debris.observe(id, 0.3, 1.0, corners_at(0.02), 1.0));
    assert!(debris.observe(id, 0.3, 1.0, corners_at(-0.02), 1.0));
}

fn corners_at(height: f32) -> [glam::Vec3; 3] {
    glam::Vec3::AXES.map(|corner| corner + glam::Vec3::Y * height)
}
