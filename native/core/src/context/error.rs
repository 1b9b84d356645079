//! Why a try of an action did not succeed.

use crate::NodeId;
use crate::scene::Obstacle;
use statebridge_protocol::{Cause, Failure, Span};

pub(crate) type ActionResult<T = ()> = Result<T, ActionError>;

#[derive(Debug)]
pub(crate) enum ActionError {
    Absent,
    Blocked(NodeId, Obstacle),
    Ambiguous(Vec<NodeId>),
    /// Something else may yet come right.
    NotYet(Failure),
    /// Waiting will not help, or the game has had part of the action and must not get it twice.
    Failed(Failure),
    /// The run fails for a reason that is not this action's: an error in the log, a `stays`, a rule.
    RunFailed(Failure),
}

impl From<Failure> for ActionError {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl ActionError {
    /// Whether there is to be no other try.
    pub fn is_final(&self) -> bool {
        matches!(self, Self::Failed(_) | Self::RunFailed(_))
    }

    /// For the error of the last try: what might yet have come right is now final.
    pub fn after_timeout(self, timeout: Span) -> Self {
        match self {
            Self::NotYet(it) => Self::Failed(it).with_prefix(&format!("after {timeout}")),
            other => other,
        }
    }

    /// Says when in the action it failed.
    pub fn with_prefix(self, when: &str) -> Self {
        match self {
            Self::Failed(it) => Self::Failed(Failure { message: format!("{when}, {}", it.message), ..it }),
            other => other,
        }
    }
}

/// The causes for which an optional step is skipped.
pub(crate) fn is_missing(cause: Cause) -> bool {
    matches!(cause, Cause::Absent | Cause::Inactive)
}
