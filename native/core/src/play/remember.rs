//! Keeping the numbers in labels, for later conditions to compare with.

use super::session::Session;
use super::targets::Setback;
use statebridge_protocol::{Cause, Failure, Selector, quoted};

impl Session<'_> {
    /// Stores the number in each label, all in one frame.
    pub async fn remember(
        &self,
        labels: impl Iterator<Item = (&String, &Selector)>,
        last_try: bool,
    ) -> Result<(), Setback> {
        let mut numbers = serde_json::Map::new();
        for (name, selector) in labels {
            let label = match self.only_visible(selector).await {
                Ok(label) => label,
                Err(setback) if last_try => return Err(Setback::NotYet(self.explain(setback, Some(selector)).await)),
                Err(_) => return Err(Setback::Absent),
            };
            let mirror = self.game.mirror.borrow();
            let Some(number) = mirror.text(label).and_then(crate::scene::first_number) else {
                let text = mirror.text(label).map_or("has no text".into(), |text| format!("reads {}", quoted(text)));
                let message = format!("there is no number to remember: {} {text}", mirror.path(label));
                return Err(Setback::NotYet(Failure::new(Cause::Mismatch, message)));
            };
            numbers.insert(name.clone(), number.into());
        }
        self.game
            .remembered
            .borrow_mut()
            .extend(numbers.iter().filter_map(|(name, it)| Some((name.clone(), it.as_f64()?))));
        self.game.selectors.borrow_mut().forget();
        self.note(|step| step.value = numbers.into());
        Ok(())
    }
}
