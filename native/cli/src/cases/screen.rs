//! Cases on a build without the plugin, by its picture and the system's own input.

mod android;
mod desktop;
mod tools;
#[cfg(target_os = "linux")]
mod x11;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use async_trait::async_trait;
use statebridge_protocol::Failure;

use super::conversation::{Conversation, Ending};
use super::model::unverified;
use super::verdict::CasePlay;
use crate::agent::Reply;
use crate::agent::pictures::Image;
use crate::launch::{DeviceApp, HURRIED_QUIT, LaunchTarget, Output, ProcessTree, Target, program};
use crate::report::case::Source;
use crate::run::Progress;
use crate::terminal::Terminal;
use crate::wait::{unless_cancelled, wait_until};

const WARNING: &str = "--screen-only cannot protect saves: the model plays on yours, and can press whatever the screen \
                       shows, purchases included";
const LOOK_EVERY: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Builds without the plugin")]
pub struct Options {
    /// Play by picture and system input, on the Android device or in --window. Every verdict is model-judged
    #[arg(long)]
    pub screen_only: bool,
    /// The whole title of the desktop window to play in
    #[arg(long, value_name = "TITLE", requires = "screen_only")]
    window: Option<String>,
    /// Agree that --screen-only plays on your own saves, with no backup
    #[arg(long, requires = "screen_only")]
    unprotected_saves: bool,
}

impl Options {
    pub fn screen_only(
        &self,
        target: &Target,
        has_model: bool,
        terminal: Terminal,
    ) -> Result<Option<ScreenOnly>, String> {
        if !self.screen_only {
            return Ok(None);
        } else if !self.unprotected_saves {
            return Err(format!("{WARNING}; give --unprotected-saves to agree"));
        }
        terminal.note(WARNING);
        match (&target.launch, &self.window) {
            _ if !has_model => Err("--screen-only needs --model".into()),
            (None, _)
            | (Some(LaunchTarget::Player(_)), Some(_))
            | (Some(LaunchTarget::Device(DeviceApp::Android(_))), None) => {
                Ok(Some(ScreenOnly { window: self.window.clone(), target: target.clone() }))
            }
            _ => {
                Err("with --screen-only, --launch takes android:PACKAGE, or a program together with --window TITLE"
                    .into())
            }
        }
    }
}

#[derive(Clone, Copy, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Key {
    Enter,
    /// Android's Back.
    Escape,
    Backspace,
    Tab,
    Left,
    Up,
    Right,
    Down,
}

/// Places are in the pixels of the last picture.
#[async_trait(?Send)]
trait Screen {
    async fn picture(&mut self) -> Result<Image, String>;

    /// With both places the same, it is a press.
    async fn swipe(&mut self, from: [i32; 2], to: [i32; 2], span: Duration) -> Result<(), String>;

    async fn type_text(&mut self, text: &str) -> Result<(), String>;

    async fn press_key(&mut self, key: Key) -> Result<(), String>;

    /// As by its close button, if it has one.
    fn ask_to_close(&self) {}
}

pub struct ScreenOnly {
    window: Option<String>,
    target: Target,
}

impl ScreenOnly {
    pub(super) async fn play(&self, play: &mut CasePlay<'_>) -> Result<(), Failure> {
        let (model, folder, runner, notes) = (play.model()?, play.evidence_folder(), play.runner, &play.shared.notes);
        let note = |text: &str| (runner.settings.progress)(Progress::Note(text));
        play.account.source = Source::Model;
        fs::create_dir_all(&folder)
            .map_err(|error| unverified(format!("cannot create {}: {error}", folder.display())))?;
        let program = self
            .start_program(&folder, play.shared.terminal)
            .map_err(|error| unverified(format!("cannot start the game: {error}")))?;
        let screen = unless_cancelled(runner.settings.cancel, self.open(&note)).await??;
        let mut tools = tools::ScreenTools::new(screen, model, play.case, notes, &folder);
        let opening = Reply::saying("The test case:").say(play.case.text()).say("Call `snapshot` to read the screen.");
        let ending = Conversation::new(model, &mut tools, &mut play.account, &note).hold(notes, opening).await;
        let screen = tools.report(&mut play.report, &mut play.account).await;
        if let Some((mut tree, output)) = program {
            // It plays on the user's saves, so it gets the time to finish writing them.
            screen.ask_to_close();
            if tree.wait(HURRIED_QUIT).await.is_none() {
                runner.settings.cancel.run_until_cancelled(tree.wait(self.target.quit_timeout)).await;
            }
            tree.kill().await;
            output.finish();
        }
        match ending {
            Ending::Finished => play.conclude_by_eye(),
            Ending::GameIsWrong(reason) => play.fail_by_model(&reason),
            Ending::Unverified(why) => return Err(why),
        }
        Ok(())
    }

    fn start_program(&self, folder: &Path, terminal: Terminal) -> std::io::Result<Option<(ProcessTree, Output)>> {
        let Some(LaunchTarget::Player(path)) = &self.target.launch else { return Ok(None) };
        let (log, mark) = (File::create(folder.join("player.log"))?, fastrand::u64(..).to_string());
        let ((printed, printing), mut command) = (std::io::pipe()?, Command::new(program(path)));
        command.args(&self.target.arguments).stdin(Stdio::null()).stdout(printing.try_clone()?).stderr(printing);
        self.target.withheld.iter().for_each(|name| _ = command.env_remove(name));
        command.env("STATEBRIDGE_CASE", &mark);
        let tree = ProcessTree::spawn(command, format!("STATEBRIDGE_CASE={mark}").into())?;
        Ok(Some((tree, Output::copy(printed, log, terminal.conceal([])))))
    }

    async fn open(&self, note: &dyn Fn(&str)) -> Result<Box<dyn Screen>, Failure> {
        let Some(title) = &self.window else {
            let package = match &self.target.launch {
                Some(LaunchTarget::Device(DeviceApp::Android(package))) => Some(package.as_str()),
                _ => None,
            };
            return Ok(Box::new(android::Phone::open(package, note).await?));
        };
        let timeout = if self.target.launch.is_some() { self.target.launch_timeout } else { Duration::ZERO };
        let found = wait_until(LOOK_EVERY, timeout, async || desktop::find(title)).await.map_err(unverified)?;
        found.ok_or_else(|| unverified(format!("no window has the title `{title}`")))
    }
}
