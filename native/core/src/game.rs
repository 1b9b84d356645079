//! What outlasts a job, and what the core's tasks share.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use statebridge_protocol::Resumption;

use crate::SharedHandle;
use crate::clock::Now;
use crate::context::Latches;
use crate::engine::Engine;
use crate::input::Input;
use crate::lockstep::Lockstep;
use crate::run::ArmedRules;
use crate::scene::Scene;

#[derive(Default)]
pub(crate) struct Game {
    pub engine: Rc<Engine>,
    pub input: Rc<Input>,
    pub scene: Scene,
    pub lockstep: Lockstep,
    /// The length of the log when the previous step's action began.
    pub action_log_mark: Cell<Option<u64>>,
    /// When the last input or command ended.
    pub last_input: Cell<Option<Now>>,
    pub latches: Latches,
    pub armed: ArmedRules,
    pub resumption: RefCell<Option<Resumption>>,
}

impl Game {
    pub fn new(shared: SharedHandle) -> Self {
        let engine = Rc::new(Engine::new(shared));
        let input = Rc::new(Input::new(engine.clone()));
        let scene = Scene::new(engine.clone(), input.clone());
        Self { engine, input, scene, ..Self::default() }
    }
}
