//! Describes what is on the screen, for `snapshot`, `find` and evidence.

use statebridge_protocol::{Element, FailureObject, FindParams, Found, Role, Selector, Snapshot, SnapshotParams};

use super::elements::{all_elements, elements, is_control_or_label, ui_in_order};
use super::fading::mark_fading;
use super::naming::SelectorBuilder;
use super::{Freshness, GestureKind, HitTester, Listener, Obstacle, Scene, is_rooted};
use crate::{NodeId, Op};

const FOUND_BY_DEFAULT: usize = 50;
/// Controls that one request raycasts for, and elements that one piece of evidence lists.
const MOST_EXAMINED: usize = 200;
const NODES_PER_ROUND: usize = 32;

pub(crate) async fn snapshot(scene: &Scene, params: SnapshotParams) -> Snapshot {
    scene.engine.ask(Op::Sync { fresh: true }).await;
    scene.scan_ui().await;
    scene.pause_if_due().await;
    let mut elements = all_elements(scene, if params.detailed { |_| true } else { is_control_or_label }).await;
    add_sprites(scene, &mut elements).await;
    if params.clickable {
        let mut controls = Vec::new();
        for entry in elements.iter_mut().filter(|(_, element)| element.role.is_control()) {
            scene.pause_if_due().await;
            // A clear control may take presses, and one behind a dialog tells a reader that there is a dialog.
            match scene.visibility(entry.0).await.err().filter(|it| *it != Obstacle::Clear && !it.is_merely_hidden()) {
                None => controls.push(entry),
                Some(obstacle) if params.detailed => set_obstacle(scene, entry, Some(obstacle)),
                Some(_) => {}
            }
        }
        controls.sort_by_key(|(_, element)| (!element.visible, element.world));
        add_clickability(scene, controls.into_iter()).await;
        mark_fading(scene, &mut elements).await;
    }
    let (screen, scenes) = (scene.engine.screen(), scene.engine.ask_texts(Op::Scenes).await.unwrap_or_default());
    let keys = scene.input.keys_read().await.into_iter().collect();
    let reads_pointer = scene.input.polls().await.any_press();
    Snapshot {
        at: scene.engine.now().at(),
        screen: [screen.x as u32, screen.y as u32],
        scenes,
        keys,
        reads_pointer,
        elements: elements.into_iter().map(|(_, element)| element).collect(),
        state: scene.engine.shared.lock().state.clone(),
    }
}

pub(crate) async fn find(scene: &Scene, params: &FindParams) -> Found {
    scene.scan_matches(&params.selector).await;
    scene.list_world_controls().await;
    let nodes = scene.in_hierarchy_order(scene.select(&params.selector, Freshness::Verified).await).await;
    // Telling them apart takes knowing their namesakes, which may be anywhere.
    if nodes.len() > 1 && is_rooted(&params.selector) {
        scene.scan(false).await;
    }
    let listed = &nodes[..nodes.len().min(params.limit.unwrap_or(FOUND_BY_DEFAULT))];
    let mut matches = elements(scene, listed, |_| true).await;
    // Any other could turn out to have a namesake in what was not read.
    if let ([(_, only)], 1, true) = (&mut matches[..], nodes.len(), is_rooted(&params.selector)) {
        only.selector = Some(params.selector.clone());
    }
    add_sprites(scene, &mut matches).await;
    add_clickability(scene, matches.iter_mut()).await;
    let message = if nodes.is_empty() { Some(scene.absence(&params.selector, false).await.message) } else { None };

    let matches = matches.into_iter().map(|(_, element)| element).collect();
    Found { frame: scene.engine.frame(), matches, total: nodes.len(), message }
}

/// The controls and labels that can be seen.
pub(crate) async fn visible_ui(scene: &Scene) -> Vec<Element> {
    list_visible(scene, |_| false).await
}

/// The same with selectors, and then any other object that the failure is about.
pub(crate) async fn ui_at_failure(scene: &Scene, objects: &[FailureObject]) -> Vec<Element> {
    let mut ui = list_visible(scene, is_control_or_label).await;
    let unlisted = objects.iter().filter(|object| ui.iter().all(|element| element.id != object.id));
    let nodes = Vec::from_iter(unlisted.filter_map(|object| object.id.parse().ok().map(NodeId)));
    ui.extend(elements(scene, &nodes, |_| true).await.into_iter().map(|(_, element)| element));
    ui
}

async fn list_visible(scene: &Scene, named: fn(&Element) -> bool) -> Vec<Element> {
    let mut visible = Vec::new();
    for chunk in ui_in_order(scene).await.chunks(NODES_PER_ROUND) {
        scene.pause_if_due().await;
        let states = chunk.iter().zip(scene.node_states(chunk).await);
        let likely = states.filter(|(node, state)| {
            state.as_ref().is_some_and(|state| state.status.role.is_control() || state.status.has_collider)
                || scene.mirror.borrow().text(**node).is_some()
        });
        let described = elements(scene, &Vec::from_iter(likely.map(|(node, _)| *node)), named).await;
        visible.extend(described.into_iter().map(|(_, it)| it).filter(|it| it.visible && is_control_or_label(it)));
        if visible.len() >= MOST_EXAMINED {
            break;
        }
    }
    visible.truncate(MOST_EXAMINED);
    visible
}

async fn add_sprites(scene: &Scene, elements: &mut [(NodeId, Element)]) {
    let sprites = scene.sprites(&Vec::from_iter(elements.iter().map(|(node, _)| *node))).await;
    elements.iter_mut().zip(sprites).for_each(|((_, element), sprite)| element.sprite = sprite);
}

async fn add_clickability(scene: &Scene, elements: impl Iterator<Item = &mut (NodeId, Element)>) {
    let hit_tester = HitTester::new(scene);
    for entry in elements.take(MOST_EXAMINED) {
        scene.pause_if_due().await;
        let obstacle = match hit_tester.find_point(entry.0, GestureKind::of(entry.1.role)).await {
            Ok(hit_point) => (hit_point.listener == Listener::PossiblePoll).then_some(Obstacle::NoHandler),
            Err(obstacle) => Some(obstacle),
        };
        set_obstacle(scene, entry, obstacle);
    }
}

fn set_obstacle(scene: &Scene, (node, element): &mut (NodeId, Element), obstacle: Option<Obstacle>) {
    element.clickable = Some(obstacle.is_none());
    element.cause = obstacle.as_ref().map(|obstacle| obstacle.cause());
    element.obstacle = obstacle.map(|obstacle| obstacle.predicate(&scene.mirror.borrow(), *node));
}

impl GestureKind {
    /// What a player does with a control of this role.
    pub(super) fn of(role: Role) -> Self {
        if role == Role::ScrollView { Self::Drag } else { Self::Press }
    }
}

impl Scene {
    pub async fn selector_for(&self, node: NodeId) -> Option<Selector> {
        SelectorBuilder::new(self).name(node).await
    }
}
