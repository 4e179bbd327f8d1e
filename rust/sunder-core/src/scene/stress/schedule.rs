//! The main thread's part, whose cost follows what has changed and never the size of a structure.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::Affine3;

use super::analyst::{Analyst, Answer, News};
use super::case::Loading;
use super::member::Member;
use super::mirror::Update;
use super::{BondInfo, StressSettings, view};
use crate::Map;
use crate::scene::{Body, BodyId, Report, Scene};
use crate::workers::{Task, TaskFailed, Workers};

type Outcome = (Box<Analyst>, Vec<Answer>);

#[derive(Default)]
pub struct Schedule {
    /// `None` before the first job, and during each.
    analyst: Option<Box<Analyst>>,
    job: Option<Task<Outcome>>,
    cancel: Arc<AtomicBool>,
    /// Dropping the workers waits for the job, so they must outlive the cancel.
    workers: Option<Arc<Workers>>,
    answers: Vec<Answer>,
    batches: Vec<Vec<Update>>,
    sent_settings: StressSettings,
    /// The bodies that the analyst takes to stand, and where.
    mirrored: Map<BodyId, Affine3>,
    /// Bodies that only an analyst that panicked knew.
    lost: BTreeSet<BodyId>,
    /// Bodies that have changed since the latest job began.
    outdated: BTreeSet<BodyId>,
    /// Bodies whose failures in the job before came too late.
    reprieved: BTreeSet<BodyId>,
}

impl Drop for Schedule {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

impl Scene {
    /// Call after each `settle`: a body counts as authored in the shape in which this first sees it.
    /// `step_stress` calls it too, which is too late only for a body that is hit in its first tick.
    pub fn note_stress_changes(&mut self) {
        let mut waiting = take(&mut self.stress.changed);
        let (schedule, mut updates) = (&mut self.stress.schedule, Vec::new());
        if !waiting.is_empty() {
            waiting.append(&mut schedule.lost);
        }
        while let Some(id) = waiting.pop_first() {
            self.stress.loads.note_changed(self.bodies.get(&id).and_then(|body| body.carrier).unwrap_or(id));
            schedule.outdated.insert(id);
            let Some(body) = self.bodies.get(&id).filter(|body| !body.is_free && !body.grid().is_empty())
            else {
                let gone = schedule.mirrored.remove(&id);
                updates.extend(gone.map(|_| Update { id, member: None, is_provisional: false }));
                continue;
            };
            let member = Member::of(body);
            if schedule.mirrored.insert(id, member.pose) != Some(member.pose) {
                // Bodies that move together keep their links, so nothing else tells of their move.
                let has_moved =
                    |other: &BodyId| schedule.mirrored.get(other) != Some(&self.bodies[other].linked_pose);
                waiting.extend(member.neighbors().into_iter().filter(has_moved));
            }
            updates.push(Update {
                id,
                member: Some(member),
                is_provisional: self.pending.provisional.contains(&id),
            });
        }
        schedule.batches.extend((!updates.is_empty()).then_some(updates));
    }

    /// For a scene that has been read: tells the analyst what was authored, and then what is.
    pub(crate) fn start_stress(&mut self) {
        let mut updates = Vec::new();
        for id in self.body_ids() {
            let Some(mut body) = self.intact.get(&id).cloned() else { continue };
            let is_known = |other| self.intact.contains_key(&other);
            if !body.links.others().into_iter().all(is_known) {
                Arc::make_mut(&mut body).links.keep_to(is_known);
            }
            let member = Member::of(&body);
            self.stress.schedule.mirrored.insert(id, member.pose);
            updates.push(Update { id, member: Some(member), is_provisional: false });
        }
        self.stress.schedule.batches.push(updates);
        self.stress.changed.extend(self.bodies.keys());
    }

    /// Applies the answers that are ready, and starts on what has changed. Call once a physics tick.
    pub fn step_stress(&mut self) -> Vec<Report> {
        self.advance_stress(Task::poll)
    }

    /// Runs every cascade to its end. The outcome is the same with any number of workers.
    pub fn finish_stress(&mut self) -> Vec<Report> {
        let mut reports = Vec::new();
        while self.stress_jobs() > 0 {
            // An answer for an old shape is never needed here, as nothing else changes it meanwhile.
            self.stress.schedule.reprieved.clear();
            reports.extend(self.advance_stress(|job| Some(job.wait())));
        }
        reports
    }

    /// One for a job that is running or not yet applied, and one for changes that wait for a job.
    pub fn stress_jobs(&self) -> usize {
        let schedule = &self.stress.schedule;
        usize::from(schedule.job.is_some() || !schedule.answers.is_empty())
            + usize::from(self.has_stress_news())
    }

    /// The bonds of a body. This waits for a running job, and solves at once what has changed.
    /// Bulk has none, and those of a free body are given without load.
    pub fn bonds(&mut self, id: BodyId) -> Vec<BondInfo> {
        let Some(is_free) = self.body(id).map(|body| body.is_free) else { return Vec::new() };
        self.receive(|job| Some(job.wait()));
        self.note_stress_changes();
        let (mut analyst, news) = self.take_analyst();
        analyst.learn(news);
        let cancel = &self.stress.schedule.cancel;
        let bonds = if is_free {
            let solved = analyst.solve_free(self.free_structure(id), &Loading::default(), cancel);
            solved.map(|(case, demands)| view::bonds(self, id, &case, &demands))
        } else {
            analyst.inspect(id, cancel).map(|(case, demands)| view::bonds(self, id, case, &demands))
        };
        self.stress.schedule.analyst = Some(analyst);
        bonds.unwrap_or_default()
    }

    fn wanted_stress_settings(&self) -> StressSettings {
        let settings = self.stress.settings.sanitized();
        StressSettings { enabled: settings.enabled && self.settings.collapse_enabled, ..settings }
    }

    fn has_stress_news(&self) -> bool {
        let super::Stress { changed, schedule, loads, .. } = &self.stress;
        !(changed.is_empty()
            && schedule.batches.is_empty()
            && loads.unsent.is_empty()
            && loads.unsent_wholes.is_empty())
            || schedule.sent_settings != self.wanted_stress_settings()
            || schedule.analyst.as_ref().is_some_and(|analyst| analyst.has_work())
    }

    fn take_analyst(&mut self) -> (Box<Analyst>, News) {
        let settings = self.wanted_stress_settings();
        let schedule = &mut self.stress.schedule;
        schedule.sent_settings = settings;
        let news = News {
            settings,
            batches: take(&mut schedule.batches),
            loads: take(&mut self.stress.loads.unsent),
        };
        (schedule.analyst.take().unwrap_or_default(), news)
    }

    fn receive(&mut self, ask: impl Fn(&Task<Outcome>) -> Option<Result<Outcome, TaskFailed>>) {
        let schedule = &mut self.stress.schedule;
        let Some(outcome) = schedule.job.as_ref().and_then(ask) else { return };
        schedule.job = None;
        match outcome {
            Ok((analyst, answers)) => (schedule.analyst, schedule.answers) = (Some(analyst), answers),
            Err(TaskFailed) => {
                // A new analyst takes all that stands as authored. It waits for the next change, so
                // that a panic which repeats cannot keep `finish_stress` going.
                schedule.lost.extend(take(&mut schedule.mirrored).into_keys());
                schedule.batches.clear();
            }
        }
    }

    fn advance_stress(
        &mut self,
        ask: impl Fn(&Task<Outcome>) -> Option<Result<Outcome, TaskFailed>>,
    ) -> Vec<Report> {
        self.receive(ask);
        self.note_stress_changes();
        if self.stress.schedule.job.is_some() {
            return Vec::new();
        }
        let reports = self.apply_answers();
        self.note_stress_changes();
        self.stress.schedule.outdated.clear();
        if self.has_stress_news() {
            let ((mut analyst, news), cancel) = (self.take_analyst(), self.stress.schedule.cancel.clone());
            let wholes = take(&mut self.stress.loads.unsent_wholes);
            self.stress.schedule.workers = Some(self.workers.clone());
            // With nothing to solve the analyst only takes notes, which costs less than waking a thread.
            let (alone, has_nothing_to_solve) =
                (Workers::default(), !news.settings.enabled && !news.settings.is_shown);
            let workers = if has_nothing_to_solve { &alone } else { &*self.workers };
            self.stress.schedule.job = Some(workers.spawn(move || {
                analyst.learn(news);
                let answers = analyst.answer(wholes.into_values().collect(), &cancel);
                (analyst, answers)
            }));
        }
        reports
    }

    fn apply_answers(&mut self) -> Vec<Report> {
        let (settings, mut reports) = (self.wanted_stress_settings(), Vec::new());
        let reprieved = take(&mut self.stress.schedule.reprieved);
        for Answer { members, mut failures, views } in take(&mut self.stress.schedule.answers) {
            self.stress.views.extend(views.into_iter().filter(|_| settings.is_shown));
            let any_in = |ids: &BTreeSet<BodyId>| ids.iter().any(|id| members.binary_search(id).is_ok());
            if failures.is_empty() || !settings.enabled || any_in(&self.pending.provisional) {
                continue;
            }
            if any_in(&self.stress.schedule.outdated) || settings != self.stress.schedule.sent_settings {
                // Under steady fire every answer is late. What fails twice in a row has failed.
                self.stress.schedule.reprieved.extend(failures.iter().map(|failure| failure.body));
                failures.retain(|failure| {
                    let is_there = |body: &Body| !body.grid().among(&failure.cells).is_empty();
                    reprieved.contains(&failure.body)
                        && self.stress.schedule.mirrored.contains_key(&failure.body)
                        && self.body(failure.body).is_some_and(is_there)
                });
            }
            if !failures.is_empty() {
                let report = self.apply_failures(&failures);
                reports.push(Report { failures, ..report });
            }
        }
        reports
    }
}
