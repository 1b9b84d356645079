//! Reports changes of the UI and of published values to subscribers.

use super::Scene;
use super::elements::{all_elements, elements, is_control_or_label};
use crate::NodeId;
use serde_json::Value;
use statebridge_protocol::{Element, Event};
use std::collections::BTreeMap;
use std::ops::Bound;

/// Fading, moving and disabling raise no event, so this many elements are looked at again in each frame.
const CHECKS_PER_FRAME: usize = 24;
/// No registry lists colliders, so they are searched for this often.
const FRAMES_BETWEEN_SEARCHES: u64 = 30;

#[derive(Default)]
pub(crate) struct UiWatcher {
    /// What subscribers know; `None` until the full picture is sent.
    known: Option<BTreeMap<NodeId, Element>>,
    revision: u64,
    change_count: u64,
    /// Where the rolling look stopped.
    cursor: Option<NodeId>,
}

#[derive(Default)]
pub(crate) struct StateWatcher {
    known: BTreeMap<String, Value>,
    revision: Option<u64>,
}

impl StateWatcher {
    pub fn report_changes(&mut self, scene: &Scene) {
        let shared = scene.engine.shared.lock();
        let last = self.revision.replace(shared.state_revision);
        if last != self.revision {
            let changed = shared.state.iter().filter(|(key, value)| self.known.get(*key) != Some(value));
            let values: BTreeMap<_, _> = changed.map(|(key, value)| (key.clone(), value.clone())).collect();
            self.known.extend(values.clone());
            if last.is_none() || !values.is_empty() {
                scene.engine.publish(Event::State { full: last.is_none(), values });
            }
        }
    }
}

impl UiWatcher {
    pub async fn report_changes(&mut self, scene: &Scene) {
        scene.wants_sweep.set(true);
        let searches = scene.engine.frame().is_multiple_of(FRAMES_BETWEEN_SEARCHES);
        if searches {
            scene.list_world_controls().await;
        }
        let touched = scene.mirror.borrow().changed_since(self.change_count);
        self.change_count = scene.mirror.borrow().change_count;
        let revision = std::mem::replace(&mut self.revision, scene.mirror.borrow().node_revision);
        let Some(known) = &mut self.known else {
            let all = all_elements(scene, is_control_or_label).await;
            let added = all.iter().map(|(_, element)| element.clone()).collect();
            self.known = Some(all.into_iter().collect());
            return scene.engine.publish(Event::Ui { full: true, added, changed: Vec::new(), removed: Vec::new() });
        };

        let mut due = touched.unwrap_or_else(|| known.keys().copied().collect());
        due.retain(|node| known.contains_key(node));
        let mut removed = Vec::new();
        if searches || revision != self.revision {
            let mirror = scene.mirror.borrow();
            let tree = mirror.ui_tree(&scene.world_controls.borrow());
            removed.extend(known.extract_if(.., |node, _| !tree.contains(node)).map(|(_, element)| element.id));
            due.retain(|node| tree.contains(node));
            due.extend(tree.into_iter().filter(|node| !known.contains_key(node)));
        }
        let after = self.cursor.map_or(Bound::Unbounded, Bound::Excluded);
        let rolling: Vec<_> =
            known.range((after, Bound::Unbounded)).take(CHECKS_PER_FRAME).map(|(node, _)| *node).collect();
        self.cursor = rolling.last().copied().filter(|_| rolling.len() == CHECKS_PER_FRAME);
        due.extend(rolling);

        let mut changed_nodes = Vec::new();
        for (node, element) in elements(scene, &Vec::from_iter(due), |_| false).await {
            if known.get(&node).is_none_or(|old| differs(old, &element)) {
                changed_nodes.push(node);
            }
        }
        let (mut added, mut changed) = (Vec::new(), Vec::new());
        for (node, element) in
            elements(scene, &scene.in_hierarchy_order(changed_nodes).await, is_control_or_label).await
        {
            if known.insert(node, element.clone()).is_some() { changed.push(element) } else { added.push(element) }
        }
        if !(added.is_empty() && changed.is_empty() && removed.is_empty()) {
            scene.engine.publish(Event::Ui { full: false, added, changed, removed });
        }
    }
}

/// Movement alone is no change: an animation would flood the port.
fn differs(old: &Element, new: &Element) -> bool {
    let key = |it: &Element| (it.visible, it.enabled, it.role, it.sorting_order, it.value.map(f32::to_bits));
    key(old) != key(new) || old.text != new.text || old.path != new.path || old.parent != new.parent
}
