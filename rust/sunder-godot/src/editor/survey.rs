//! Keeps the editor's view of destruction up to date. Resources, lists and parents change without
//! notice, so it looks at the edited scene again and again, the less often the longer that takes.

use std::time::{Duration, Instant};

use godot::prelude::*;
use sunder_core::{Map, Set};

use super::draft::{Draft, Reading, nodes_in, options_of};
use super::originals::Originals;
use super::preview::{self, Aim};
use super::stress_view;
use crate::advice::{Finding, set_findings};
use crate::nodes::{BodyNode, DestructionCaller, DestructionWorld, VoxelGroup};

const LEAST_PAUSE: Duration = Duration::from_millis(50);
const MOST_PAUSE: Duration = Duration::from_secs(10);
/// A draft that takes longer waits until the user has stopped dragging, unless a preview needs it.
const QUICK_DRAFT: Duration = Duration::from_millis(15);

#[derive(Default)]
pub struct Survey {
    pub draft: Option<Draft>,
    /// While "Break it now" plays, its copies are drawn in the place of all bodies.
    pub is_rehearsing: bool,
    /// When the last look ended, and how long it took.
    last_look: Option<(Instant, Duration)>,
    /// Something is changing, or has been announced.
    pub is_stirred: bool,
    last_reading: Option<Reading>,
    drafting_time: Duration,
    /// Describes the hits that are drawn.
    previewed: String,
    replaced: Set<InstanceId>,
    /// `None` if the stress view is older than the draft.
    shows_stress: Option<bool>,
    originals: Originals,
    warnings: Map<InstanceId, PackedStringArray>,
}

impl Survey {
    pub fn is_due(&self) -> bool {
        let idle_ratio = if self.is_stirred { 3 } else { 100 };
        self.last_look
            .is_none_or(|(end, cost)| end.elapsed() >= (cost * idle_ratio).clamp(LEAST_PAUSE, MOST_PAUSE))
    }

    /// Previews go under `stage`. Returns whether there is a new draft.
    pub fn look(&mut self, root: &Gd<Node>, stage: &mut Gd<Node>, is_urgent: bool) -> bool {
        let start = Instant::now();
        let (bodies, worlds, callers) = (nodes_in(root), nodes_in(root), nodes_in::<DestructionCaller>(root));
        self.originals.update(&bodies);
        let options = options_of(&worlds);
        let mut previewing = callers.clone();
        previewing.retain(|caller| caller.bind().show_preview && caller.is_visible_in_tree());
        previewing.retain(|_| options.is_enabled && !self.is_rehearsing);

        let reading = Reading::of(root, &bodies, &options, self.last_reading.as_ref());
        let is_still = self.last_reading.replace(reading.clone()).as_ref() == Some(&reading);
        let may_draft = is_urgent || is_still || !previewing.is_empty() || self.drafting_time < QUICK_DRAFT;
        let is_outdated = self.draft.as_ref().is_none_or(|draft| draft.reading != reading);
        if is_outdated && may_draft {
            self.redraft(reading);
        }
        if may_draft {
            self.draw(stage, &previewing, is_outdated, is_still);
        }
        for body in &bodies {
            let is_hidden = self.is_rehearsing || self.replaced.contains(&body.instance_id());
            body.bind().figure.borrow_mut().view.set_hidden(is_hidden);
        }
        self.warn(root, &bodies, &callers, &worlds);

        self.is_stirred = !(is_still && previewing.is_empty());
        self.last_look = Some((Instant::now(), start.elapsed()));
        is_outdated && may_draft
    }

    fn redraft(&mut self, reading: Reading) {
        let (start, old) = (Instant::now(), self.draft.take().map(|draft| draft.reading.entries));
        let old: Map<_, _> = old.iter().flatten().map(|entry| (entry.node, entry)).collect();
        for entry in reading.entries.iter().filter(|entry| old.get(&entry.node) != Some(entry)) {
            BodyNode::from_instance_id(entry.node).update_gizmos();
        }
        (self.draft, self.shows_stress) = (Some(Draft::of(reading)), None);
        self.drafting_time = start.elapsed();
    }

    fn draw(
        &mut self,
        stage: &mut Gd<Node>,
        callers: &[Gd<DestructionCaller>],
        is_new: bool,
        is_still: bool,
    ) {
        let Some(draft) = &self.draft else { return };
        let aims: Vec<_> = callers.iter().filter_map(|caller| Aim::of(caller, draft)).collect();
        let previewed = format!("{aims:?}");
        if is_new || previewed != self.previewed {
            (self.replaced, self.previewed) = (preview::show(stage, draft, &aims), previewed);
        }
        let is_wanted = draft.reading.stress.is_shown && self.replaced.is_empty() && !self.is_rehearsing;
        if self.shows_stress != Some(is_wanted) && (is_still || !is_wanted) {
            stress_view::show(draft, is_wanted);
            self.shows_stress = Some(is_wanted);
        }
    }

    fn warn(
        &mut self,
        root: &Gd<Node>,
        bodies: &[BodyNode],
        callers: &[Gd<DestructionCaller>],
        worlds: &[Gd<DestructionWorld>],
    ) {
        let unheld = self.draft.iter().flat_map(Draft::unheld).map(|node| (node, Finding::Unheld));
        let shared = self.originals.latecomers.iter().map(|&node| (node, Finding::SharedOriginal));
        let overridden = worlds.iter().rev().skip(1).map(|it| (it.instance_id(), Finding::OverriddenWorld));
        set_findings(unheld.chain(shared).chain(overridden));

        let last = std::mem::take(&mut self.warnings);
        let mut note = |node: InstanceId, warnings: PackedStringArray| {
            if last.get(&node) != Some(&warnings) {
                Gd::<Node>::from_instance_id(node).update_configuration_warnings();
            }
            self.warnings.insert(node, warnings);
        };
        bodies.iter().for_each(|it| note(it.instance_id(), it.bind().warnings()));
        callers.iter().for_each(|it| note(it.instance_id(), it.bind().warnings()));
        worlds.iter().for_each(|it| note(it.instance_id(), it.bind().warnings()));
        nodes_in::<VoxelGroup>(root).iter().for_each(|it| note(it.instance_id(), it.bind().warnings()));
    }

    pub fn warnings_of(&self, node: InstanceId) -> PackedStringArray {
        self.warnings.get(&node).cloned().unwrap_or_default()
    }
}
