//! The dry run of `do`: what the game would make of some steps now, found without acting.

use super::reply::{Outcome, Reply};
use super::session::Agent;
use statebridge_core::GameCommand;
use statebridge_protocol::{Call, Found, Selector, Step};

impl Agent {
    /// Only arguments that a command would refuse are an error. An earlier step may yet bring up a target or a command.
    pub async fn dry_run(&mut self, steps: &[Step]) -> Outcome {
        let commands = self.game().await?.commands().await?;
        let (mut lines, mut is_error) = (Vec::new(), false);
        for (number, step) in (1..).zip(steps) {
            let spec = step.action.spec();
            if let Some(target) = spec.target.selector() {
                lines.push(format!("step {number}: {}", self.describe_target(target, spec.acts()).await?));
            }
            if let Some(Call { command, args, .. }) = spec.call {
                let verdict = commands.get(command).and_then(GameCommand::from_schema).map(|it| it.arguments(args));
                is_error |= matches!(verdict, Some(Err(_)));
                lines.push(match verdict {
                    None => format!("step {number}: the game has no command `{command}` now"),
                    Some(Err(fault)) => format!("step {number}: `{command}` {fault}"),
                    Some(Ok(_)) => format!("step {number}: `{command}` takes these arguments"),
                });
            }
        }
        Ok(Reply { is_error, ..Reply::saying("Dry run. Nothing was played.").quote(lines.join("\n")) })
    }

    async fn describe_target(&mut self, selector: &Selector, pressed: bool) -> Result<String, Reply> {
        let Found { matches, total, message, .. } = self.game().await?.find(selector.clone(), Some(1)).await?;
        Ok(match (matches.first(), total) {
            (Some(only), 1) => match only.obstacle.as_ref().filter(|_| pressed) {
                Some(obstacle) => format!("{} {obstacle}", only.path),
                None => format!("the target is {}", only.path),
            },
            _ => message.unwrap_or_else(|| format!("{selector} matches {total} objects")),
        })
    }
}
