//! What holds for a whole run, from the scenario and its defaults.

use std::path;

use statebridge_protocol::{LaunchSettings, LogPolicy, Saves, Scenario};

use super::{Assembly, invalid};
use crate::scenario::diagnostic::Diagnostic;
use crate::scenario::files;
use crate::scenario::loaded::About;
use crate::scenario::reader::Reader;
use crate::scenario::schema::{DefaultsFile, ScenarioFile};
use crate::scenario::tree::Node;
use crate::scenario::variables::Scope;

/// They tell the game where the launcher and the user's saves are.
const RESERVED_VARIABLES: [&str; 6] = ["STATEBRIDGE_", "XDG_", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"];

impl Assembly {
    pub(super) fn add_settings(
        &mut self,
        file: ScenarioFile,
        root: &Node,
        defaults: Option<&Node>,
        scope: &Scope,
    ) -> Result<(), Diagnostic> {
        let ScenarioFile { version, name, tags, start, seed, budget, logs, input, numbers, timeout, .. } = file;
        if let Some(entry) = root.entry("expect_failure").filter(|_| root.entry("skip").is_some()) {
            return Err(entry
                .key_spot
                .error("a scenario that is skipped cannot be expected to fail")
                .help("keep one of the two"));
        }
        let path = &root.location.document.path;
        self.loaded.retries = file.retries.map(|it| it.0);
        self.loaded.about = About {
            description: file.description,
            meta: file.meta,
            skip: file.skip.map(|it| it.0),
            expect_failure: file.expect_failure.map(|it| it.0),
        };
        self.loaded.scenario = Scenario {
            version,
            name: name.or_else(|| Some(path.file_stem()?.to_string_lossy().into_owned())),
            tags,
            start,
            saves: anchored(file.saves, root),
            launch: checked_launch(file.launch, root)?,
            seed,
            budget,
            logs: LogPolicy { ignore: logs.ignore.into_iter().map(|it| it.0).collect(), ..LogPolicy::default() },
            input,
            numbers,
            timeout,
            rules: std::mem::take(&mut self.loaded.scenario.rules),
            steps: Vec::new(),
        };
        defaults.map_or(Ok(()), |defaults| self.add_defaults(defaults, scope))?;
        let policy = &mut self.loaded.scenario.logs;
        policy.stop = logs.stop.unwrap_or(policy.stop);
        policy.allow_muted = logs.allow_muted.unwrap_or(policy.allow_muted);
        LogPolicy::check(&policy.ignore).map_err(|message| invalid(path, &message))
    }

    pub(super) fn add_defaults(&mut self, root: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        let defaults: DefaultsFile = Reader::new(root, scope).read()?;
        self.loaded.retries = self.loaded.retries.or(defaults.retries.map(|it| it.0));
        let scenario = &mut self.loaded.scenario;
        scenario.timeout = scenario.timeout.or(defaults.timeout);
        scenario.input = scenario.input.or(defaults.input);
        scenario.budget = scenario.budget.or(defaults.budget);
        scenario.numbers = scenario.numbers.take().or(defaults.numbers);
        scenario.saves = scenario.saves.take().or(anchored(defaults.saves, root));
        scenario.launch = std::mem::take(&mut scenario.launch).over(checked_launch(defaults.launch, root)?);
        let tags = Vec::from_iter(defaults.tags.into_iter().filter(|tag| !scenario.tags.contains(tag)));
        scenario.tags.extend(tags);
        scenario.logs.stop = defaults.logs.stop.unwrap_or(false);
        scenario.logs.allow_muted = defaults.logs.allow_muted.unwrap_or(false);
        scenario.logs.ignore.extend(defaults.logs.ignore.into_iter().map(|it| it.0));
        Ok(())
    }

    /// An included file cannot change what holds for a whole run, so the scenario must say the same.
    pub(super) fn check_agreement(&self, file: &ScenarioFile, root: &Node) -> Result<(), Diagnostic> {
        if let Some(entry) = root.entry("examples") {
            return Err(entry
                .key_spot
                .error("an included file cannot have `examples`")
                .help("move them to the scenario"));
        }
        let scenario = &self.loaded.scenario;
        let same_logs = file.logs.ignore.iter().all(|it| scenario.logs.ignore.contains(&it.0))
            && file.logs.stop.is_none_or(|stop| stop == scenario.logs.stop)
            && file.logs.allow_muted.is_none_or(|allowed| allowed == scenario.logs.allow_muted);
        let agreements = [
            ("start", file.start == scenario.start),
            ("saves", anchored(file.saves.clone(), root) == scenario.saves),
            ("launch", scenario.launch.covers(&file.launch)),
            ("logs", same_logs),
            ("seed", file.seed == scenario.seed),
            ("budget", file.budget == scenario.budget),
            ("input", file.input.unwrap_or_default() == scenario.input.unwrap_or_default()),
        ];
        match agreements.into_iter().filter(|(_, agrees)| !agrees).find_map(|(key, _)| root.entry(key)) {
            Some(entry) => Err(entry
                .key_spot
                .error(format!("`{}` holds for a whole run, so an included file cannot change it", entry.key))
                .help(format!("give the including scenario the same `{}`, or remove it here", entry.key))),
            None => Ok(()),
        }
    }
}

fn checked_launch(launch: LaunchSettings, root: &Node) -> Result<LaunchSettings, Diagnostic> {
    for entry in root.get("launch").and_then(|it| it.get("env")).map_or(&[][..], Node::entries) {
        let name = entry.key.to_uppercase();
        if name.is_empty() || name.contains('=') {
            let error = entry.key_spot.error(format!("`{}` cannot name a variable of the environment", entry.key));
            return Err(error.help("write `NAME: value`"));
        } else if RESERVED_VARIABLES.iter().any(|it| name == *it || it.ends_with('_') && name.starts_with(it)) {
            let error = entry
                .key_spot
                .error(format!("a scenario cannot set `{}`, which the launch and the saves depend on", entry.key));
            return Err(error.help("set it in the environment of the command"));
        }
    }
    Ok(launch)
}

/// Makes `from`, which is relative to the file, absolute.
fn anchored(saves: Option<Saves>, root: &Node) -> Option<Saves> {
    let absolute = |from: String| {
        let folder = files::beside(&root.location.document, &from);
        path::absolute(&folder).unwrap_or(folder).display().to_string()
    };
    saves.map(|saves| Saves { from: saves.from.map(absolute), ..saves })
}
