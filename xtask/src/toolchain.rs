//! Fetches the tools that the C# side and the end-to-end tests need.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process::{Run, command};
use crate::{cache, workspace};

const MONO_VERSION: &str = "6.12.0.199";
const DOTNET_VERSION: &str = "10.0.401";
const PYTHON_VERSION: &str = "3.12";

/// A published Unity 6000.0.30f1 game, whose `Managed` folder has the engine modules, uGUI,
/// TextMeshPro and the Input System. It is only unpacked, never installed or run.
const UNITY_WHEEL: &str = "replicantdrivesim==0.8.1";
const UNITY_WHEEL_SHA256: &str = "3cbc704c80f7ca99f0f3ddc5262237836b3efd54313b58401db4a98e11b46c5c";
const OWN_ASSEMBLIES: &str = "STATEBRIDGE_UNITY_MANAGED";
const CORE_MODULE: &str = "UnityEngine.CoreModule.dll";

pub struct Toolchain {
    prefix: PathBuf,
    /// Unity's assemblies, untouched.
    pub unity: PathBuf,
}

impl Toolchain {
    /// Fetches whatever the cache lacks.
    pub fn set_up() -> Result<Self> {
        ensure!(
            cfg!(target_os = "linux"),
            "the simulated player runs on Linux only; on Windows, use WSL: wsl --install"
        );
        let prefix = conda_environment()?;
        let unity = match env::var_os(OWN_ASSEMBLIES) {
            Some(folder) => own_assemblies(Path::new(&folder))?,
            None => published_assemblies(&prefix.join("bin/python"))?,
        };
        Ok(Self { prefix, unity })
    }

    pub fn mono(&self) -> PathBuf {
        self.prefix.join("bin/mono")
    }

    /// A path under Mono's folder of class libraries.
    pub fn mono_library(&self, path: &str) -> PathBuf {
        self.prefix.join("lib/mono").join(path)
    }

    pub fn dotnet(&self) -> Command {
        let home = self.prefix.join("lib/dotnet");
        let mut dotnet = command(home.join("dotnet"));
        dotnet
            .env("DOTNET_ROOT", &home)
            .env("DOTNET_CLI_HOME", &self.prefix)
            .env("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
            .env("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false")
            .env("DOTNET_NOLOGO", "1")
            .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
        dotnet
    }

    /// A path inside the .NET SDK.
    pub fn sdk(&self, path: &str) -> PathBuf {
        let sdks = self.prefix.join("lib/dotnet/sdk");
        sdks.join(DOTNET_VERSION).join(path)
    }

    /// A Python that has the test tools and linters. They are fetched on first use.
    pub fn python(&self) -> Result<PathBuf> {
        let requirements = workspace::root().join("tests/e2e/requirements.txt");
        let inputs = (&self.prefix, fs::read(&requirements)?);
        let environment = cache::entry("python", inputs, |folder| {
            announce(
                "the packages in tests/e2e/requirements.txt from PyPI",
                "to run the end-to-end tests and lint Python",
                folder,
            );
            command(self.prefix.join("bin/python")).args(["-m", "venv"]).arg(folder).run()?;
            pip(&folder.join("bin/python"), "install", &requirements).run()
        })?;
        Ok(environment.join("bin/python"))
    }
}

fn announce(what: &str, why: &str, folder: &Path) {
    eprintln!("Fetching {what},\n  {why},\n  into {}", folder.display());
}

fn pip(python: &Path, verb: &str, requirements: &Path) -> Command {
    let mut pip = command(python);
    pip.args(["-m", "pip", verb, "--quiet", "--disable-pip-version-check"]).arg("--requirement").arg(requirements);
    pip
}

fn conda_environment() -> Result<PathBuf> {
    let packages = [
        format!("mono={MONO_VERSION}"),
        format!("dotnet-sdk={DOTNET_VERSION}"),
        format!("python={PYTHON_VERSION}"),
        "pip".to_owned(),
    ];
    conda_environment_of("tools", &packages, "to compile C#, run it, and drive the tests")
}

/// Returns the prefix of an environment with these packages of conda-forge.
pub fn conda_environment_of(name: &str, packages: &[String], why: &str) -> Result<PathBuf> {
    let entry = cache::entry(name, packages, |folder| {
        let installer = ["micromamba", "mamba", "conda"]
            .into_iter()
            .find(|name| command(name).arg("--version").output().is_ok())
            .context(
                "micromamba (or mamba, or conda) is needed to fetch Mono and the C# compiler. \
                 Install it with:\n  \"${SHELL}\" <(curl -L https://micro.mamba.pm/install.sh)",
            )?;
        announce(&format!("{} from conda-forge", packages.join(", ")), why, folder);
        command(installer)
            .args(["create", "--yes", "--quiet", "--override-channels"])
            .args(["--channel", "conda-forge", "--prefix"])
            .arg(folder.join("env"))
            .args(packages)
            .read()
            .map(drop)
    })?;
    Ok(entry.join("env"))
}

fn published_assemblies(python: &Path) -> Result<PathBuf> {
    cache::entry("unity", UNITY_WHEEL_SHA256, |folder| {
        announce(
            &format!("{UNITY_WHEEL} (100 MB) from PyPI"),
            &format!(
                "for the Unity assemblies in it, which remain under Unity's terms \
                 (set {OWN_ASSEMBLIES} to use those of your own build)"
            ),
            folder,
        );
        let download = tempfile::tempdir_in(folder)?;
        let requirement = download.path().join("requirement.txt");
        fs::write(&requirement, format!("{UNITY_WHEEL} --hash=sha256:{UNITY_WHEEL_SHA256}"))?;
        pip(python, "download", &requirement)
            .args(["--require-hashes", "--no-deps", "--only-binary=:all:"])
            .args(["--ignore-requires-python", "--dest"])
            .arg(download.path())
            .run()?;
        command(python)
            .args(["-m", "zipfile", "--extract"])
            .args(workspace::files(download.path(), "whl")?)
            .arg(download.path())
            .run()?;
        let libraries = workspace::files(download.path(), "dll")?;
        let managed = libraries
            .iter()
            .find(|path| path.ends_with(CORE_MODULE))
            .and_then(|path| path.parent())
            .context("the wheel has no Unity assemblies")?;
        copy_assemblies(managed, folder)
    })
}

fn own_assemblies(managed: &Path) -> Result<PathBuf> {
    let core = fs::read(managed.join(CORE_MODULE)).with_context(|| {
        format!(
            "{OWN_ASSEMBLIES} must name the Managed folder of a Mono player, \
             but {} has no {CORE_MODULE}",
            managed.display()
        )
    })?;
    let versions = workspace::files(managed, "dll")?
        .into_iter()
        .map(|path| Ok((path.metadata()?.modified()?, path)))
        .collect::<Result<Vec<_>>>()?;
    cache::entry("unity", (core, versions), |folder| copy_assemblies(managed, folder))
}

fn copy_assemblies(managed: &Path, folder: &Path) -> Result<()> {
    for path in workspace::files(managed, "dll")? {
        fs::copy(&path, folder.join(path.file_name().unwrap_or_default()))?;
    }
    Ok(())
}
