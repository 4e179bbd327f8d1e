//! All that runs on a worker. The analyst moves into each job, and comes back with its answers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};

use super::case::{Case, Demand, Loading};
use super::frame::{Atlas, Frame};
use super::grain::Grain;
use super::intact::{Intact, margin};
use super::loads::PointLoad;
use super::member::{Structure, is_same, strained_ids};
use super::mirror::{Mirror, Update};
use super::{Failure, StressSettings, cracks, view};
use crate::scene::BodyId;
use crate::voxels::Grid;

/// The latest structures keep their solver for a warm start. A large one takes tens of megabytes.
const KEPT_STUDIES: usize = 8;

/// What has happened since the last job.
#[derive(Default)]
pub struct News {
    pub settings: StressSettings,
    pub batches: Vec<Vec<Update>>,
    /// All loads on each body whose loads have changed.
    pub loads: BTreeMap<BodyId, Vec<PointLoad>>,
}

pub struct Answer {
    /// Sorted.
    pub members: Vec<BodyId>,
    pub failures: Vec<Failure>,
    pub views: Vec<(BodyId, Grid)>,
}

struct Study {
    case: Case,
    intact: Option<Intact>,
}

#[derive(Default)]
pub struct Analyst {
    settings: StressSettings,
    mirror: Mirror,
    loads: BTreeMap<BodyId, Vec<PointLoad>>,
    dirty: BTreeSet<BodyId>,
    /// The latest last.
    studies: Vec<Study>,
}

impl Analyst {
    pub fn learn(&mut self, news: News) {
        for updates in news.batches {
            for gone in updates.iter().filter(|update| update.member.is_none()) {
                self.loads.remove(&gone.id);
            }
            self.mirror.update(updates, &mut self.dirty);
        }
        self.dirty.extend(news.loads.keys());
        self.loads.extend(news.loads);
        self.loads.retain(|_, loads| !loads.is_empty());
        if std::mem::replace(&mut self.settings, news.settings) != news.settings {
            self.dirty.extend(self.mirror.ids());
        }
        let mirror = &self.mirror;
        self.studies.retain(|study| strained_ids(&study.case.frame.structure).any(|id| mirror.stands(id)));
    }

    pub fn has_work(&self) -> bool {
        !self.dirty.is_empty()
    }

    /// Answers for the structures that have changed, and for some free wholes.
    pub fn answer(&mut self, wholes: Vec<(Structure, Loading)>, cancel: &AtomicBool) -> Vec<Answer> {
        let settings = self.settings;
        if !settings.enabled && !settings.is_shown {
            // A change of the settings marks every structure again.
            self.dirty.clear();
        }
        let answer = |case: &Case, demands: &[Demand], may_fail: bool| Answer {
            members: strained_ids(&case.frame.structure).collect(),
            failures: if may_fail && settings.enabled { cracks::failures(case, demands) } else { Vec::new() },
            views: if settings.is_shown { view::views(&case.frame, demands) } else { Vec::new() },
        };
        let mut answers = Vec::new();
        for (whole, loading) in wholes.into_iter().take_while(|_| !cancel.load(Ordering::Relaxed)) {
            let solved = self.solve_free(whole, &loading, cancel);
            answers.extend(solved.map(|(case, demands)| answer(&case, &demands, true)));
        }
        while let Some(id) = self.dirty.pop_first().filter(|_| !cancel.load(Ordering::Relaxed)) {
            let Some(structure) = self.mirror.structure_of(id) else { continue };
            structure.keys().for_each(|id| _ = self.dirty.remove(id));
            let is_loaded = structure.keys().any(|id| self.loads.contains_key(id));
            let may_fail = settings.enabled && (is_loaded || !self.mirror.is_untouched(&structure));
            if may_fail || settings.is_shown {
                let solved = self.solve_standing(structure, settings.is_shown, cancel);
                answers.extend(solved.map(|(case, demands)| answer(case, &demands, may_fail)));
            }
        }
        answers
    }

    pub fn solve_free(
        &self,
        whole: Structure,
        loading: &Loading,
        cancel: &AtomicBool,
    ) -> Option<(Case, Vec<Demand>)> {
        let grain = Grain::of(&whole);
        let mut case = Case::new(Frame::new(whole, grain, &Atlas::default()), None);
        let mut demands = case.solve(loading, cancel)?;
        demands.iter_mut().for_each(|demand| demand.strength *= self.settings.strength_scale);
        Some((case, demands))
    }

    pub fn inspect(&mut self, id: BodyId, cancel: &AtomicBool) -> Option<(&Case, Vec<Demand>)> {
        self.solve_standing(self.mirror.structure_of(id)?, true, cancel)
    }

    /// Unless `is_exact`, strengths may be understated where that makes nothing fail.
    fn solve_standing(
        &mut self,
        structure: Structure,
        is_exact: bool,
        cancel: &AtomicBool,
    ) -> Option<(&Case, Vec<Demand>)> {
        let StressSettings { gravity, strength_scale, .. } = self.settings;
        let points = structure.keys().filter_map(|id| self.loads.get(id)).flatten().copied().collect();
        let authored = self.mirror.intact(&structure);
        let study = self.study(structure, &authored);
        let mut demands = study.case.solve(&Loading { gravity, points, ..Loading::default() }, cancel)?;
        let mut peaks = vec![0.0; demands.len()];
        if is_exact || demands.iter().any(|demand| demand.ratio() > strength_scale) {
            let grain = study.case.frame.grain;
            let known = study.intact.take().filter(|intact| intact.is_of(&authored, grain, gravity));
            let intact = known.or_else(|| Intact::new(authored, &study.case, gravity, cancel))?;
            peaks = study.intact.insert(intact).peaks_in(&study.case.frame);
        }
        for (demand, peak) in demands.iter_mut().zip(peaks) {
            demand.strength *= strength_scale.max(margin(strength_scale) * peak);
        }
        Some((&study.case, demands))
    }

    /// Brings the study of a structure up to date, or begins one.
    fn study(&mut self, structure: Structure, authored: &Structure) -> &mut Study {
        let is_related =
            |it: &Study| strained_ids(&it.case.frame.structure).any(|id| structure.contains_key(&id));
        let study = match self.studies.iter().rposition(is_related).map(|place| self.studies.remove(place)) {
            Some(study) if is_same(&study.case.frame.structure, &structure) => study,
            earlier => {
                // Damage leaves the grain alone, so that stresses compare with the intact ones.
                let grain = Grain::of(authored).max(Grain::of(&structure));
                let (case, none) = (earlier.as_ref().map(|study| &study.case), Atlas::default());
                let frame = Frame::new(structure, grain, case.map_or(&none, |case| &case.frame.atlas));
                Study { case: Case::new(frame, case), intact: earlier.and_then(|study| study.intact) }
            }
        };
        self.studies.drain(..(self.studies.len() + 1).saturating_sub(KEPT_STUDIES));
        let place = self.studies.len();
        self.studies.push(study);
        &mut self.studies[place]
    }
}
