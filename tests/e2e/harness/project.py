"""A Unity project as the Editor leaves it on disk, and the tutorial played from the package in it."""

import tarfile

from harness.build import cargo
from harness.files import write

MANIFEST = '{\n  "dependencies": {\n    "com.unity.ugui": "2.0.0"\n  },\n  "testables": []\n}\n'
SETTINGS = """%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!129 &1
PlayerSettings:
  productName: ゲーム
  scriptingDefineSymbols:
    Android: ADS;ANALYTICS
  additionalCompilerArguments: {}
"""


def make_project(folder):
    files = {
        "Assets/Game.cs": "",
        "Packages/manifest.json": MANIFEST,
        "ProjectSettings/ProjectSettings.asset": SETTINGS,
        "ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 6000.0.30f1\n",
    }
    for name, text in files.items():
        write(folder / name, text)
    return folder


def unpack(archive, folder):
    """Returns the archive's one top folder."""
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    (top,) = folder.iterdir()
    return top


def build_sample(project, sample):
    """Builds a player from nothing but the tarball that is installed in the project."""
    (tarball,) = (project / "Packages").glob("*.tgz")
    package = unpack(tarball, project / "Library" / "PackageCache")
    cargo("xtask", "player", package / "Samples~" / sample, "--package", package, "--out", project / "Build")
    return project / "Build" / "player"
