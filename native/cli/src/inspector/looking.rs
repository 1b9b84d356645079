//! What the page is shown of the game.

use std::time::Duration;

use serde_json::{Value, json};
use statebridge_core::number_readings;
use statebridge_protocol::{Element, Found, Request, Snapshot, SnapshotParams};

use super::api::{Answer, InspectorApi, JoinedGame};
use crate::client::Error;
use crate::recording::written_selector;
use crate::scenario;

/// A game that takes longer to say what it is, which needs no frame, is frozen.
const STATUS_TIMEOUT: Duration = Duration::from_millis(1500);
/// As many as the game judges in one `find`.
const MOST_MATCHES: usize = 200;

impl InspectorApi {
    /// `state` is `running`, `frozen` or `absent`.
    pub(super) async fn status(&self) -> Value {
        let ask = async {
            let JoinedGame { session, number } = self.game().await?;
            let info = session.info().await?;
            Ok(if info.frames_running {
                json!({"state": "running", "game": number, "product": info.game.product})
            } else if session.client()?.is_editor_out_of_play().await {
                json!({"state": "absent", "message": "the Editor is not in Play mode"})
            } else {
                json!({"state": "frozen", "message": "the game runs no frames: it is paused, suspended or hung"})
            })
        };
        match tokio::time::timeout(STATUS_TIMEOUT, ask).await.unwrap_or(Err(Error::Frozen(STATUS_TIMEOUT))) {
            Ok(status) => status,
            Err(Error::Frozen(_)) => json!({"state": "frozen", "message": "the game does not answer"}),
            Err(error) => json!({"state": "absent", "message": error.to_string()}),
        }
    }

    pub(super) async fn look(&self, selector: Option<&str>) -> Answer {
        let game = self.game().await?;
        let found = match selector {
            Some(selector) => Some(self.find(&game, selector).await?),
            None => None,
        };
        let request = Request::Snapshot(SnapshotParams { clickable: true, detailed: true });
        let (snapshot, mut picture) = tokio::join!(game.session.call(&request), game.session.screenshot());
        let Snapshot { at, scenes, elements, state, screen, .. } = snapshot?;
        // A large snapshot takes several frames, and is of the last.
        if picture.as_ref().is_ok_and(|picture| picture.at.frame < at.frame) {
            picture = game.session.screenshot().await;
        }
        let picture = match picture {
            Err(Error::Refused(refusal)) => json!({"problem": refusal.to_string()}),
            picture => json!({"png": picture?.png}),
        };
        Ok(json!({
            "game": game.number,
            "frame": at.frame,
            "screen": screen,
            "scenes": scenes,
            "state": state,
            "elements": Vec::from_iter(elements.iter().map(|element| self.shown(element))),
            "picture": picture,
            "found": found,
        }))
    }

    pub(super) async fn find(&self, game: &JoinedGame, text: &str) -> Answer {
        let selector = scenario::selector_in(&self.folder, text).map_err(|diagnostic| diagnostic.to_string())?;
        let Found { matches, total, mut message, frame } = game.session.find(selector, Some(MOST_MATCHES)).await?;
        let braced = format!("{{{}}}", text.trim());
        if total == 0 && text.contains(':') && scenario::selector_in(&self.folder, &braced).is_ok() {
            message = Some(format!("No object has that name. To test a field, write it in braces: {braced}"));
        }
        let matches = Vec::from_iter(matches.iter().map(|element| self.shown(element)));
        Ok(json!({"game": game.number, "frame": frame, "matches": matches, "total": total, "message": message}))
    }

    /// With its selector as it is written in a scenario and as `fields` that the page can add to, and with the `number`
    /// in its text unless that is ambiguous.
    fn shown(&self, element: &Element) -> Value {
        let mut value = json!(element);
        value["fields"] = match value["selector"].take() {
            path @ Value::String(_) => json!({"path": path}),
            fields => fields,
        };
        value["selector"] = json!(element.selector.as_ref().map(written_selector));
        let notation = self.defaults.scenario.numbers.as_ref().map(|numbers| numbers.locale.notation);
        if let [only] = number_readings(element.text.as_deref().unwrap_or_default(), notation)[..] {
            value["number"] = only.value().into();
        }
        value
    }
}
