//! What passes between the [`RpcRouter`](crate::RpcRouter) and the [`Bridge`](crate::Bridge).

use statebridge_protocol::{
    Event, Failure, FindParams, Found, PictureRef, Resumption, RunEvent, RunParams, Snapshot, SnapshotParams,
    Suspension,
};

/// Names a job or a read. A run has it as its id on the port.
pub type RequestId = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub u64);

#[derive(Debug)]
pub enum FrameCommand {
    Play(RequestId, Box<Job>),
    /// The job to play while no other does.
    Arm(Option<Box<Job>>),
    Cancel(RequestId),
    Resume(Box<Resumption>),
    Read(RequestId, Read),
    /// Which changes to report from now on. Each that is on begins with a full picture.
    Watch {
        ui: bool,
        state: bool,
    },
    /// The connection that last gave input has gone, or another is about to give some.
    ReleaseInput,
    Lockstep(bool),
    FollowPointer(bool),
    Quit,
}

impl FrameCommand {
    /// Whether `earlier` need not be delivered any more, once this is given.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Cancel(request_id), Self::Play(other, _) | Self::Read(other, _)) => request_id == other,
            (Self::Watch { .. }, Self::Watch { .. }) | (Self::Quit, Self::Quit) => true,
            (Self::ReleaseInput, Self::ReleaseInput) | (Self::Resume(_), Self::Resume(_)) => true,
            (Self::Lockstep(_), Self::Lockstep(_)) | (Self::FollowPointer(_), Self::FollowPointer(_)) => true,
            (Self::Arm(_), Self::Arm(Some(_))) | (Self::Arm(None), Self::Arm(None)) => true,
            _ => false,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Job {
    pub params: RunParams,
    pub kind: JobKind,
    /// Its connection has armed rules, and is told what they did since its previous job.
    pub owns_armed_rules: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum JobKind {
    Run,
    /// A `do` request: it answers only for its own errors, and keeps what earlier steps remembered.
    Step,
    /// A connection's rules, fired while no other job plays. It has no verdict.
    ArmedRules,
}

impl Job {
    pub fn new(kind: JobKind, params: RunParams) -> Self {
        Self { params, kind, owns_armed_rules: false }
    }

    pub fn is_run(&self) -> bool {
        self.kind == JobKind::Run
    }
}

#[derive(Debug)]
pub enum Read {
    Clocks,
    Snapshot(SnapshotParams),
    Find(FindParams),
    Screenshot(statebridge_protocol::PictureReason),
}

#[derive(Debug)]
pub enum FrameEvent {
    Run(RequestId, RunEvent),
    Suspended(Suspension),
    /// The shared clocks are fresh.
    Clocks(RequestId),
    Snapshot(RequestId, Box<Snapshot>),
    Found(RequestId, Found),
    /// A picture is being taken for this request, or could not be.
    Picture(RequestId, PictureRef, Option<String>),
    /// A change for the subscribers of `ui`, `state` or `pointer`, with its frame.
    Change(u64, Event),
    /// The bridge was replaced, and whatever it had been ordered to do is lost.
    Reset(Failure),
}
