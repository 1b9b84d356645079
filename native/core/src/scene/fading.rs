//! Tells which controls are on their way out. Many a dialog takes presses for as long as it fades.

use statebridge_protocol::Element;

use super::Scene;
use crate::{NodeId, Phase};

/// Takes one more frame if a control that can be pressed is translucent.
pub(super) async fn mark_fading(scene: &Scene, elements: &mut [(NodeId, Element)]) {
    let mut controls = Vec::from_iter(elements.iter_mut().filter(|(_, element)| element.clickable == Some(true)));
    let nodes = Vec::from_iter(controls.iter().map(|(node, _)| *node));
    let read = async || {
        Vec::from_iter(scene.node_states(&nodes).await.iter().map(|it| it.as_ref().map_or(0.0, |it| it.group_alpha())))
    };
    let before = read().await;
    let is_frozen = scene.engine.now().clocks.time_scale == 0.0;
    if before.iter().any(|alpha| *alpha < 1.0) {
        scene.engine.next(Phase::Observe).await;
    }
    let (now, earlier) = (read().await, scene.alphas.take());
    for (((node, element), before), now) in controls.iter_mut().map(|it| &mut **it).zip(before).zip(now) {
        // While time stands still, only an earlier snapshot can tell.
        let has_fallen =
            earlier.get(node).is_some_and(|(alpha, was_fading)| now < *alpha || now == *alpha && *was_fading);
        element.fading = now < before || is_frozen && now == before && has_fallen;
        scene.alphas.borrow_mut().insert(*node, (now, element.fading));
    }
}
