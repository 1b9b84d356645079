//! Pressing keys and gamepad buttons.

use super::session::Session;
use super::targets::Setback;
use crate::{Fact, Navigation, Op};
use statebridge_protocol::{Cause, Failure, Key, Span};

impl Session<'_> {
    /// Navigation keys go to the selected object as events. Other keys, and those that it does not
    /// handle, need a virtual device.
    pub async fn key(&self, key: &Key) -> Result<(), Setback> {
        let navigation = match key.name.to_ascii_lowercase().as_str() {
            "enter" | "return" => Some((Navigation::Submit, "enter")),
            "escape" | "esc" => Some((Navigation::Cancel, "escape")),
            "left" | "leftarrow" => Some((Navigation::Left, "leftArrow")),
            "right" | "rightarrow" => Some((Navigation::Right, "rightArrow")),
            "up" | "uparrow" => Some((Navigation::Up, "upArrow")),
            "down" | "downarrow" => Some((Navigation::Down, "downArrow")),
            _ => None,
        };
        self.next_act().await?;
        if let Some((event, _)) = navigation.filter(|_| !self.reach.by_device && key.span.is_none())
            && self.game.ask(Op::Navigate(event)).await.contains(&Fact::Yes)
        {
            return Ok(self.frame().await?);
        }
        let name = navigation.map_or(key.name.as_str(), |(_, name)| name);
        let set = async |down| self.game.ask_texts(Op::Key { name: name.to_owned(), down }).await;
        let caveats = set(true).await.map_err(|reason| Failure::new(Cause::Undeliverable, reason))?;
        caveats.into_iter().for_each(|caveat| self.warn(caveat));
        self.travel(key.span.unwrap_or(Span::Frames(1)), async |_| {}).await?;
        _ = set(false).await;
        // Outside a device route the event is queued after this frame's input update, and lands in the next.
        self.frame().await?;
        Ok(self.frame().await?)
    }
}
