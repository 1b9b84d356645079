//! Reads objects as the elements that clients get, in time that grows with their number and not their depth.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap as HashMap;
use statebridge_protocol::{Element, Role};

use super::naming::SelectorBuilder;
use super::{NodeState, Scene};
use crate::NodeId;

const NODES_PER_ROUND: usize = 8;
/// What it costs to put an element together, in queries.
const QUERIES_PER_ELEMENT: usize = 4;

/// For each object with a graphic below it, whether one of those can be seen.
type SeenParts = HashMap<NodeId, bool>;

pub(super) fn is_control_or_label(element: &Element) -> bool {
    element.role.is_control() || element.text.as_ref().is_some_and(|text| !text.is_empty())
}

/// The UI, and the 2D and 3D objects that a player could press, with their ancestors.
pub(super) async fn ui_in_order(scene: &Scene) -> Vec<NodeId> {
    scene.frame_cache().overlaps.require_current();
    scene.list_world_controls().await;
    // Naming one takes knowing its namesakes, which may be anywhere.
    if !scene.world_controls.borrow().is_empty() {
        scene.scan(false).await;
    }
    scene.scan_ui_if_stale().await;
    scene.in_hierarchy_order(ui_tree(scene).into_iter().collect()).await
}

fn ui_tree(scene: &Scene) -> BTreeSet<NodeId> {
    scene.mirror.borrow().ui_tree(&scene.world_controls.borrow())
}

/// All of [`ui_in_order`]. If that takes several frames, what came, went or changed meanwhile is read once more.
pub(super) async fn all_elements(scene: &Scene, named: fn(&Element) -> bool) -> Vec<(NodeId, Element)> {
    let frame = scene.engine.frame();
    let nodes = ui_in_order(scene).await;
    let change_count = scene.mirror.borrow().change_count;
    let all = describe(scene, &nodes, named, Some(SeenParts::default())).await;
    let changed = scene.mirror.borrow().changed_since(change_count).unwrap_or_default();
    if scene.engine.frame() == frame {
        return all;
    }
    let (tree, mut known) = (ui_tree(scene), HashMap::from_iter(all));
    let has_new = tree.iter().any(|node| !known.contains_key(node));
    let due = Vec::from_iter(tree.iter().copied().filter(|node| changed.contains(node) || !known.contains_key(node)));
    known.extend(elements(scene, &due, named).await);
    let order = if has_new { scene.in_hierarchy_order(tree.iter().copied().collect()).await } else { nodes };
    order.iter().filter(|node| tree.contains(node)).filter_map(|node| known.remove_entry(node)).collect()
}

/// Describes those of `nodes` that are active, with a selector for each that is `named`.
pub(super) async fn elements(scene: &Scene, nodes: &[NodeId], named: fn(&Element) -> bool) -> Vec<(NodeId, Element)> {
    describe(scene, nodes, named, None).await
}

/// With `seen_parts`, `nodes` must be in order and have all the UI below each of them.
async fn describe(
    scene: &Scene,
    nodes: &[NodeId],
    named: fn(&Element) -> bool,
    mut seen_parts: Option<SeenParts>,
) -> Vec<(NodeId, Element)> {
    let (mut builder, mut elements) = (SelectorBuilder::new(scene), Vec::with_capacity(nodes.len()));
    for chunk in nodes.rchunks(NODES_PER_ROUND) {
        scene.pause_if_due().await;
        scene.engine.budget.spend_on_queries(chunk.len() * QUERIES_PER_ELEMENT);
        for (node, state) in chunk.iter().copied().zip(scene.node_states(chunk).await).rev() {
            let Some(state) = state else { continue };
            let visible = match &mut seen_parts {
                Some(seen_parts) => is_visible_given(scene, node, &state, seen_parts).await,
                None => scene.visibility(node).await.is_ok(),
            };
            let mut element = Element { visible, ..element(scene, node, &state) };
            if named(&element) {
                element.selector = builder.name(node).await;
            }
            elements.push((node, element));
        }
    }
    elements.reverse();
    add_paths(scene, &mut elements).await;
    elements
}

/// As [`Scene::visibility`], once all that is below the object has been through here.
async fn is_visible_given(scene: &Scene, node: NodeId, state: &NodeState, seen_parts: &mut SeenParts) -> bool {
    let (drawable, below) = (state.status.drawable, seen_parts.get(&node).copied());
    let own = drawable && scene.own_visibility(node, state).await.is_ok();
    let (parent, is_graphic) = (scene.mirror.borrow().parent(node), drawable && scene.mirror.borrow().is_ui(node));
    if let Some(parent) = parent.filter(|_| is_graphic || below.is_some()) {
        *seen_parts.entry(parent).or_default() |= is_graphic && own || below == Some(true);
    }
    let may_have_renderers = state.status.world || !drawable && below.is_none();
    own || below == Some(true) || may_have_renderers && scene.visibility(node).await.is_ok()
}

fn element(scene: &Scene, node: NodeId, state: &NodeState) -> Element {
    let mirror = scene.mirror.borrow();
    let is_pressed_by_ray = state.status.has_collider && scene.world_controls.borrow().contains(&node);
    Element {
        id: node.0.to_string(),
        parent: mirror.parent(node).map(|parent| parent.0.to_string()),
        name: mirror.name(node).to_owned(),
        role: if is_pressed_by_ray { Role::Control } else { state.status.role },
        text: mirror.text(node).map(str::to_owned),
        value: state.status.value,
        enabled: state.is_enabled(),
        rect: state.shape.as_ref().map(|shape| shape.to_rect(scene.engine.screen())),
        sorting_order: state.status.sorting_order,
        world: state.status.world && (state.status.drawable || state.status.has_collider),
        ..Element::default()
    }
}

/// Each from its parent's, where that comes before it.
async fn add_paths(scene: &Scene, elements: &mut [(NodeId, Element)]) {
    let mut places = HashMap::<NodeId, usize>::default();
    for index in 0..elements.len() {
        scene.pause_if_due().await;
        let (node, Element { name, .. }) = &elements[index];
        let parent = scene.mirror.borrow().parent(*node).and_then(|parent| places.get(&parent).copied());
        let path = parent.map_or_else(|| scene.path(*node), |parent| [&elements[parent].1.path, "/", name].concat());
        scene.engine.budget.spend_on_objects(2 + path.len() / 128);
        places.insert(*node, index);
        elements[index].1.path = path;
    }
}
