//! The main thread's part of keeping one region up to date.

use godot::prelude::*;
use sunder_core::space;

use super::baker::{Baker, Counts, Order};
use super::scenery;
use super::settings::Settings;
use super::survey::{Outlook, Survey};
use crate::convert::ToCore;
use crate::hub::Hub;
use crate::hub::obstacles::Sieve;

/// Seconds from one bake to the next. Each new mesh makes every agent search its path again.
const LEAST_INTERVAL: f64 = 0.1;

/// What the node asks for in one frame.
pub struct Wishes {
    pub region: Gd<Node3D>,
    /// Holds the game's own geometry.
    pub root: Gd<Node>,
    pub tile_size: f32,
    pub min_rubble_size: f32,
    /// Where hits have landed.
    pub places: Vec<space::Aabb>,
    pub rereads_scenery: bool,
    /// Finishes all now.
    pub is_flush: bool,
    pub now: f64,
}

/// A mesh, with the settings that it had when it was last looked at.
struct Watched(Gd<Resource>, Settings);

impl Watched {
    fn news(&mut self) -> Option<Settings> {
        let now = Settings::of(&self.0);
        (std::mem::replace(&mut self.1, now.clone()) != now).then_some(now)
    }
}

/// Lasts as long as the settings do.
struct Run {
    settings: Settings,
    tile_size: f32,
    survey: Survey,
    /// `None` after an error.
    baker: Option<Baker>,
    needs_scenery: bool,
}

#[derive(Default)]
pub struct Keeper {
    /// The game's mesh. It may be shared with other scenes, so it is never written to.
    authored: Option<Watched>,
    /// The mesh that the region has been given in its place.
    shown: Option<Watched>,
    spent: Option<Gd<Resource>>,
    run: Option<Run>,
    next_bake: f64,
    /// When the settings are next compared.
    next_look: f64,
}

/// The settings for a region that has no mesh: static colliders, in the cells of its map.
fn default_settings(region: &Gd<Node3D>) -> Settings {
    const STATIC_COLLIDERS: i32 = 1;
    let mut mesh = super::instantiate::<Resource>("NavigationMesh");
    mesh.set("geometry_parsed_geometry_type", &STATIC_COLLIDERS.to_variant());
    let map = region.clone().call("get_navigation_map", &[]);
    for (property, getter) in [("cell_size", "map_get_cell_size"), ("cell_height", "map_get_cell_height")] {
        if let Some(mut server) = super::server() {
            mesh.set(property, &server.call(getter, std::slice::from_ref(&map)));
        }
    }
    Settings::of(&mesh)
}

impl Keeper {
    /// Settings that are new since the last call, on either mesh or by a new one.
    fn new_settings(&mut self, region: &Gd<Node3D>) -> Option<Settings> {
        let current = region.get("navigation_mesh").try_to::<Gd<Resource>>().ok();
        let expected = self.shown.as_ref().or(self.authored.as_ref()).map(|watched| &watched.0);
        if self.run.is_none() || current.as_ref() != expected {
            let settings = current.as_ref().map_or_else(|| default_settings(region), Settings::of);
            (self.authored, self.shown) = (current.map(|mesh| Watched(mesh, settings.clone())), None);
            return Some(settings);
        }
        [&mut self.authored, &mut self.shown].into_iter().flatten().filter_map(Watched::news).last()
    }

    /// Begins a new run if the settings call for one, and tells whether it has.
    fn follow_settings(&mut self, hub: &Hub, wishes: &Wishes) -> Result<bool, String> {
        self.next_look = wishes.now + LEAST_INTERVAL;
        let is_outdated = |run: &&Run| {
            run.tile_size.to_bits() != wishes.tile_size.to_bits()
                || (run.baker.is_none() && run.needs_scenery)
        };
        let retried = self.run.as_ref().filter(is_outdated).map(|run| run.settings.clone());
        let Some(settings) = self.new_settings(&wishes.region).or(retried) else { return Ok(false) };
        let recipe = settings.recipe(wishes.tile_size);
        let baker = recipe.clone().ok().map(|recipe| Baker::new(recipe, hub.worker_count().div_ceil(2)));
        let (tile_size, needs_scenery) = (wishes.tile_size, baker.is_some());
        self.run = Some(Run { settings, tile_size, survey: Survey::default(), baker, needs_scenery });
        recipe.map(|_| true)
    }

    /// Returns a mesh that the region must be given.
    pub fn step(&mut self, hub: &Hub, wishes: &Wishes) -> Result<Option<Gd<Resource>>, String> {
        self.run.iter_mut().for_each(|run| run.needs_scenery |= wishes.rereads_scenery);
        let is_due = wishes.is_flush || wishes.now >= self.next_bake;
        if wishes.is_flush || wishes.now >= self.next_look {
            self.follow_settings(hub, wishes)?;
        }
        let Some(run) = &mut self.run else { return Ok(None) };
        let Some(mut baker) = run.baker.take() else { return Ok(None) };
        run.look(hub, wishes);
        let mut mesh = if wishes.is_flush { baker.finish()? } else { baker.advance()? };
        if is_due && !baker.is_busy() && run.has_work() {
            self.next_bake = wishes.now + LEAST_INTERVAL;
            let parse = || scenery::parse(&run.settings, wishes.root.clone(), &wishes.region);
            let order = Order {
                scenery: std::mem::take(&mut run.needs_scenery).then(parse),
                obstacles: std::mem::take(&mut run.survey.changes),
                spent: self.spent.take().filter(|spent| spent.get_reference_count() == 1),
            };
            baker.start(order, run.settings.new_mesh());
            if wishes.is_flush {
                mesh = baker.finish()?.or(mesh);
            }
        }
        run.baker = Some(baker);
        let Some(mesh) = mesh.map(|mesh| Watched(mesh, run.settings.clone())) else { return Ok(None) };
        // A change that was just made to the mesh that this one replaces must not be lost.
        if self.follow_settings(hub, wishes)? {
            return Ok(None);
        }
        self.spent = self.shown.take().map(|old| old.0);
        Ok(Some(self.shown.insert(mesh).0.clone()))
    }

    pub fn is_baking(&self) -> bool {
        self.run
            .as_ref()
            .is_none_or(|run| run.baker.as_ref().is_some_and(|it| it.is_busy() || run.has_work()))
    }

    pub fn counts(&self) -> Counts {
        self.run.as_ref().and_then(|run| run.baker.as_ref()).map(|baker| baker.counts).unwrap_or_default()
    }
}

impl Run {
    fn has_work(&self) -> bool {
        self.needs_scenery || !self.survey.changes.is_empty()
    }

    fn look(&mut self, hub: &Hub, wishes: &Wishes) {
        let to_region = wishes.region.get_global_transform().core().inverse();
        if !to_region.is_finite() {
            return;
        }
        let sieve = Sieve {
            collision_mask: self.settings.get("geometry_collision_mask"),
            least_length: wishes.min_rubble_size,
        };
        let outlook = Outlook { hub, sieve, to_region, now: wishes.now };
        if wishes.is_flush || self.needs_scenery {
            hub.catch_up();
            self.survey.look_at_all(&outlook);
        } else {
            self.survey.look_around(&wishes.places, &outlook);
        }
        let mut newcomers = self.survey.newcomers.drain(..).filter_map(|id| hub.authored_node(id));
        self.needs_scenery = self.needs_scenery || newcomers.any(|body| scenery::is_converted(&body));
    }
}
