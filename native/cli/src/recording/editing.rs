//! Changes and removes the steps of a recording.

use serde::Serialize;
use serde_json::json;
use statebridge_protocol::Step;

use super::{Recording, one_line};

#[derive(Serialize)]
pub struct RecordedStep {
    id: u64,
    text: String,
}

impl Recording {
    pub fn steps(&self) -> Vec<RecordedStep> {
        self.entries
            .iter()
            .map(|entry| RecordedStep { id: entry.id, text: one_line(&json!(entry.written())) })
            .collect()
    }

    /// Replaces a step by one [`as_written`](super::as_written), which stays a step, or removes it.
    pub fn edit(&mut self, id: u64, step: Option<Step>) -> Result<(), &'static str> {
        let index = self.entries.iter().position(|entry| entry.id == id).ok_or("that step was removed")?;
        if let Some(step) = step {
            (self.entries[index].step, self.entries[index].press) = (step, None);
            return Ok(());
        }
        self.entries.remove(index);
        let counts = self.open.values_mut().chain(self.pressable.values_mut().flatten());
        counts.filter(|count| **count > index).for_each(|count| *count -= 1);
        Ok(())
    }
}
