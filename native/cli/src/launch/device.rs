//! Phones and simulators: which one, whose turn it is, and what a launch needs of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use statebridge_protocol::{Failure, Saves, Scenario, home_folder};
use statebridge_saves::{CaptureOptions, Captured, DeviceLock, Launch, Packed, Plan};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::android::{self, Adb, Android};
use super::app::App;
use super::ios::{self, IosDevice};
use super::tool::failure;
use super::{GameHandle, LaunchContext, Launcher, Target, saves_failure};
use crate::build::Build;
use crate::wait::{FOR_EVER, interrupted, unless_cancelled, wait_until};

/// Each look at a device starts a process.
pub const POLL: Duration = Duration::from_millis(100);

/// One app on one device. Files are those of the folder in which the app looks for a request.
#[async_trait(?Send)]
pub trait Device: Send + Sync {
    async fn write(&self, file: &str, content: &str) -> Result<(), Failure>;

    async fn read(&self, file: &str) -> Result<Option<String>, Failure>;

    /// May leave it blank instead.
    async fn remove(&self, file: &str) -> Result<(), Failure>;

    /// Returns before the app has booted.
    async fn start(&mut self) -> Result<(), Failure>;

    /// A number for the app's process, while it lives. Fails if the device is lost, which is no crash.
    async fn pid(&mut self) -> Result<Option<u32>, Failure>;

    /// Whether the system has told of a crash of this process, which has ended.
    async fn has_crashed(&self, pid: u32) -> bool;

    /// Ends the app without warning, if it runs.
    async fn kill(&mut self) -> Result<(), Failure>;

    /// Returns a port of this computer that leads to the device's.
    async fn forward(&mut self, port: u16) -> Result<u16, Failure>;

    /// Ends the forwarding, and returns all that the app has logged.
    async fn close(&mut self) -> String;

    fn closed_port_advice(&self) -> &'static str {
        "its log may say why"
    }
}

#[derive(Clone)]
pub enum DeviceApp {
    /// The name of a package.
    Android(String),
    Apk(PathBuf),
    /// The name of a bundle.
    Ios(String),
}

/// Has its device from the first launch to the last, so that no other run installs another build in between.
pub struct DeviceLauncher {
    app: DeviceApp,
    target: Target,
    claimed: OnceCell<(Claimed, Arc<DeviceLock>)>,
}

/// With the name of the app.
enum Claimed {
    Android(Adb, String),
    Ios(IosDevice, String),
}

/// The name of its package. One without the bridge would replace the app, and then play on its saves.
fn package_of(apk: &Path) -> Result<String, String> {
    let mut build = Build::open(apk)?;
    let package = build.android_manifest().map(|it| it.package).filter(|name| android::is_package_name(name));
    match package.ok_or_else(|| format!("{} names no package in its AndroidManifest.xml", apk.display()))? {
        package if build.has("libstatebridge.so") => Ok(package),
        _ => Err(format!("{} was built without the STATEBRIDGE symbol, or its library", apk.display())),
    }
}

/// Waits until no other run of this computer uses the device.
pub async fn lock_device(name: &str, note: &dyn Fn(&str)) -> Result<DeviceLock, Failure> {
    let home = home_folder().ok_or_else(|| failure("there is no home folder; set STATEBRIDGE_HOME"))?;
    let mut waiting = Some(format!("waiting for another run that uses the device {name}"));
    let lock = wait_until(Launch::RETRY, FOR_EVER, async || {
        let lock = DeviceLock::take(&home, name).map_err(saves_failure)?;
        waiting.take_if(|_| lock.is_none()).inspect(|text| note(text));
        Ok::<_, Failure>(lock)
    });
    lock.await?.ok_or_else(interrupted)
}

impl DeviceLauncher {
    pub fn new(app: &DeviceApp, target: &Target) -> Self {
        Self { app: app.clone(), target: target.clone(), claimed: OnceCell::new() }
    }

    fn target_refusal(&self) -> Option<String> {
        match &self.app {
            _ if self.target.screen.is_some() || !self.target.arguments.is_empty() => {
                Some("an app on a device takes neither --screen nor arguments".into())
            }
            DeviceApp::Android(name) if !android::is_package_name(name) => {
                Some(format!("{name:?} is not the name of an Android package, such as com.Company.Game"))
            }
            DeviceApp::Ios(name) if !ios::is_bundle_name(name) => {
                Some(format!("{name:?} is not the name of an iOS bundle, such as com.Company.Game"))
            }
            _ => None,
        }
    }

    async fn claim(&self, note: &dyn Fn(&str)) -> Result<(Claimed, Arc<DeviceLock>), Failure> {
        let claimed = match &self.app {
            DeviceApp::Android(package) => {
                Claimed::Android(Adb::find(self.target.serial.as_deref()).await?, package.clone())
            }
            DeviceApp::Apk(apk) => {
                let package = package_of(apk).map_err(failure)?;
                Claimed::Android(Adb::find(self.target.serial.as_deref()).await?, package)
            }
            DeviceApp::Ios(bundle) => Claimed::Ios(IosDevice::find().await?, bundle.clone()),
        };
        let (Claimed::Android(Adb { serial: name, .. }, _) | Claimed::Ios(IosDevice { udid: name, .. }, _)) = &claimed;
        let lock = lock_device(name, note).await?;
        if let Claimed::Android(adb, package) = &claimed {
            android::make_way(adb, package).await?;
        }
        if let (DeviceApp::Apk(apk), Claimed::Android(adb, _)) = (&self.app, &claimed) {
            note(&format!("installing {}", apk.display()));
            adb.install(apk).await?;
        }
        Ok((claimed, Arc::new(lock)))
    }

    async fn open(&self, cancel: &CancellationToken, note: &dyn Fn(&str)) -> Result<App, Failure> {
        let (claimed, lock) = unless_cancelled(cancel, self.claimed.get_or_try_init(|| self.claim(note))).await??;
        let device: Box<dyn Device> = match claimed {
            Claimed::Android(adb, package) => Box::new(Android::open(adb, package, self.target.launch_timeout).await?),
            Claimed::Ios(device, bundle) => device.open(bundle).await?,
        };
        App::new(device, Arc::clone(lock), &self.target, cancel)
    }

    /// Starts the app just long enough for it to hand over its saves.
    pub async fn capture(
        &self,
        options: CaptureOptions,
        cancel: &CancellationToken,
        note: &dyn Fn(&str),
    ) -> Result<(Captured, Packed), Failure> {
        self.target_refusal().map_or(Ok(()), |refusal| Err(failure(refusal)))?;
        self.open(cancel, note).await?.capture(options).await
    }
}

fn packed(saves: Option<&Saves>) -> statebridge_saves::Result<Option<Packed>> {
    saves.and_then(|saves| saves.from.as_ref()).map(|from| Packed::read(Path::new(from))).transpose()
}

#[async_trait(?Send)]
impl Launcher for DeviceLauncher {
    fn refusal(&self, scenario: &Scenario) -> Option<String> {
        if scenario.launch.affects_game() {
            return Some("an app on a device takes neither `args` nor `env` from `launch`".into());
        }
        let saves = scenario.saves.as_ref();
        let checked = || saves.map(Plan::new).transpose().and_then(|_| packed(saves));
        self.target_refusal().or_else(|| checked().err().map(|error| error.to_string()))
    }

    async fn prepare(&self, attempt: LaunchContext<'_>) -> Result<Box<dyn GameHandle>, Failure> {
        let captured = packed(attempt.scenario.saves.as_ref()).map_err(saves_failure)?;
        Ok(Box::new(self.open(attempt.cancel, attempt.note).await?.for_attempt(&attempt, captured)))
    }
}
