//! The files of a new test.

use super::{Task, invalid};
use serde_json::json;
use statebridge_protocol::{NewTestParams, TestMode, rpc};

const EDIT_MODE: &str = r#"using NUnit.Framework;

public class NAME
{
    [Test]
    public void Works()
    {
        Assert.Fail("Write this test.");
    }
}
"#;

const PLAY_MODE: &str = r#"#if UNITY_EDITOR && STATEBRIDGE
using System.Collections;
using UnityEngine.TestTools;

public class NAME
{
    [UnityTest]
    public IEnumerator Plays()
    {
        yield return StateBridge.Editor.Scenario.Run("scenarios/NAME.yaml");
    }
}
#endif
"#;

pub(super) fn task(params: &NewTestParams) -> Result<Task, rpc::Error> {
    let NewTestParams { mode, name, folder } = params;
    // A capital also rules out C#'s keywords.
    if !name.starts_with(char::is_uppercase) || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return Err(invalid(format!("`{name}` is no name for a class; write it as in ShopTests")));
    }
    let folder = folder.clone().unwrap_or_else(|| format!("Assets/Tests/{mode:?}Mode")).replace('\\', "/");
    let parts: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let hidden = |part: &&str| part.starts_with('.') || part.ends_with('~') || part.contains(':');
    if !folder.starts_with("Assets/") || parts.len() < 2 || parts.iter().any(hidden) {
        return Err(invalid(format!("`{folder}` is not a folder under Assets that Unity imports")));
    }
    let (folder, assembly) = (parts.join("/"), parts[1..].join("."));
    let (text, platforms) = match mode {
        TestMode::Edit => (EDIT_MODE, vec!["Editor"]),
        TestMode::Play => (PLAY_MODE, vec![]),
    };
    let definition = json!({
        "name": assembly,
        "references": ["UnityEngine.TestRunner", "UnityEditor.TestRunner", "StateBridge", "StateBridge.Editor"],
        "includePlatforms": platforms,
        "overrideReferences": true,
        "precompiledReferences": ["nunit.framework.dll"],
        "autoReferenced": false,
        "defineConstraints": ["UNITY_INCLUDE_TESTS"],
    });
    Ok(Task::CreateTest {
        path: format!("{folder}/{name}.cs"),
        text: text.replace("NAME", name),
        definition_path: format!("{folder}/{assembly}.asmdef"),
        definition: format!("{definition:#}\n"),
    })
}
