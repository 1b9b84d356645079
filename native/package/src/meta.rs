//! `.meta` files. Unity ignores whatever lacks one in a package that it cannot write to.

use crate::{NAME, PLATFORMS, Platform};
use sha1::{Digest, Sha1};
use std::collections::{BTreeMap, BTreeSet};

const FOOTER: &str = "  userData:\n  assetBundleName:\n  assetBundleVariant:\n";

/// The `.meta` of each of these files and of the folders above them, by path from the top of the package.
pub fn for_files<'a>(files: impl IntoIterator<Item = &'a str>) -> BTreeMap<String, String> {
    let mut assets = BTreeSet::new();
    for file in files.into_iter().filter(|file| !file.ends_with(".meta")) {
        assets.extend(file.match_indices('/').map(|(end, _)| (&file[..end], true)));
        assets.insert((file, false));
    }
    assets.retain(|(path, _)| is_imported(path));
    assets.into_iter().map(|(path, is_folder)| (format!("{path}.meta"), text(path, is_folder))).collect()
}

pub fn is_imported(path: &str) -> bool {
    !path.split('/').any(|name| name.starts_with('.') || name.ends_with('~'))
}

/// The same in every release, for as long as the file keeps its path.
fn guid(path: &str) -> String {
    Sha1::digest(format!("{NAME}/{path}"))[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn text(path: &str, is_folder: bool) -> String {
    let plain = |name: &str| format!("{name}:\n  externalObjects: {{}}\n");
    let library = PLATFORMS.iter().find(|platform| platform.path() == path);
    let importer = match (library, path.rsplit('.').next()) {
        _ if is_folder => format!("folderAsset: yes\n{}", plain("DefaultImporter")),
        _ if path == "package.json" => plain("PackageManifestImporter"),
        (Some(platform), _) => plain("PluginImporter") + &plugin_settings(platform),
        (_, Some("cs")) => {
            plain("MonoImporter")
                + "  serializedVersion: 2\n  defaultReferences: []\n  executionOrder: 0\n  icon: {instanceID: 0}\n"
        }
        (_, Some("asmdef")) => plain("AssemblyDefinitionImporter"),
        (_, Some("md" | "json" | "txt" | "xml" | "yaml")) => plain("TextScriptImporter"),
        _ => plain("DefaultImporter"),
    };
    format!("fileFormatVersion: 2\nguid: {}\n{importer}{FOOTER}", guid(path))
}

fn plugin_settings(platform: &Platform) -> String {
    let mut text = String::from(
        "  serializedVersion: 2\n  iconMap: {}\n  executionOrder: {}\n  defineConstraints:\n  - STATEBRIDGE\n  \
         isPreloaded: 0\n  isOverridable: 0\n  isExplicitlyReferenced: 0\n  validateReferences: 1\n  platformData:\n",
    );
    let mut add = |target: &str, enabled: bool, settings: &[&str]| {
        let lines: String = settings.iter().map(|line| format!("\n        {line}")).collect();
        let lines = if lines.is_empty() { " {}" } else { &lines };
        let enabled = u8::from(enabled);
        text += &format!("  - first:\n      {target}\n    second:\n      enabled: {enabled}\n      settings:{lines}\n");
    };
    add("Any:", false, &[]);
    let editor_cpu = if platform.editor.is_some_and(|system| system != "OSX") { "CPU: x86_64" } else { "CPU: AnyCPU" };
    let system = format!("OS: {}", platform.editor.unwrap_or("AnyOS"));
    add("Editor: Editor", platform.editor.is_some(), &[editor_cpu, "DefaultValueInitialized: true", &system]);
    add(platform.player, true, &[&[format!("CPU: {}", platform.cpu).as_str()], platform.more].concat());
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_imported_file_and_folder_has_one() {
        let metas = for_files(["package.json", "A/B/C.cs", "A/B/C.cs.meta", "Samples~/X/Y.cs", "A/.hidden"]);
        assert_eq!(Vec::from_iter(metas.keys()), ["A.meta", "A/B.meta", "A/B/C.cs.meta", "package.json.meta"]);
    }

    /// Projects refer to the package's assemblies by GUID.
    #[test]
    fn a_guid_never_changes() {
        assert_eq!(guid("Runtime/Facade/StateBridge.asmdef"), "57c46f90627d2491072e5049ce461e60");
    }
}
