//! The text of reports. Independent readers try the same files in the end-to-end tests.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use statebridge_cli::report::model::{ScenarioReport, Suite};
use statebridge_cli::report::{self, Pictures};
use statebridge_cli::text::printable;
use statebridge_protocol::{Cause, Failure, Picture, PictureReason, PictureRef, Secrets, Status};
use std::fs;
use std::path::Path;

const REPORTS: [&str; 4] = ["result.json", "report.md", "junit.xml", "report.html"];
/// One red pixel.
const PNG: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";
/// Grey, 17 by 35.
const TALL_PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAABEAAAAjCAAAAABXtL6AAAAAD0lEQVR42mNgGAWjgN4AAAJ2AAEQn0YhAAAAAElFTkSuQmCC";

fn stored() -> Suite {
    serde_json::from_str(include_str!("version-1/result.json")).unwrap()
}

fn with_status(status: Status) -> ScenarioReport {
    let mut report = ScenarioReport::default();
    report.result.status = status;
    report
}

fn written(suite: &Suite, secrets: &Secrets) -> [String; 4] {
    let folder = tempfile::tempdir().unwrap();
    report::write(suite, folder.path(), secrets).unwrap();
    REPORTS.map(|name| fs::read_to_string(folder.path().join(name)).unwrap())
}

/// `BLESS=1` writes what was found into the file, to be read in the diff.
fn assert_matches(found: &str, name: &str) {
    let path = Path::new("tests/reports").join(name);
    if std::env::var_os("BLESS").is_some() {
        fs::write(&path, found).unwrap();
    }
    assert!(found == fs::read_to_string(path).unwrap(), "{name} is now:\n{found}");
}

fn picture(id: u64, reason: PictureReason, png: &str) -> Picture {
    Picture { id, reason, at: Default::default(), width: 1, height: 1, png: png.into(), error: None }
}

#[test]
fn the_plain_reports_read_as_they_should() {
    let suite = stored();
    let [result, markdown, junit, page] = written(&suite, &Secrets::default());
    assert_eq!(serde_json::from_str::<Suite>(&result).unwrap(), suite);
    assert!(page.contains("Attempt 1 did not pass") && page.contains("Caught fatal signal"));
    assert_matches(&markdown, "report.md");
    assert_matches(&junit, "junit.xml");
    let alone = Suite::new(None, suite.scenarios[1..2].to_vec());
    let failures = suite.scenarios[1..].iter().map(|scenario| report::failure(scenario, &Default::default()) + "\n");
    let terminal: Vec<_> = failures.chain([report::table(&alone), report::table(&suite)]).collect();
    assert_matches(&terminal.join("\n"), "terminal.txt");
}

#[test]
fn a_suite_passes_only_if_every_scenario_was_seen_to() {
    use Status::*;
    let status = |statuses: &[Status]| Suite::new(None, statuses.iter().copied().map(with_status).collect()).status;
    assert_eq!(status(&[Passed, Passed]), Passed);
    assert_eq!(status(&[Unverified, Failed]), Failed);
    for statuses in [&[][..], &[Passed, Unverified], &[Running]] {
        assert_eq!(status(statuses), Unverified);
        let suite = Suite::new(None, statuses.iter().copied().map(with_status).collect());
        assert!(written(&suite, &Secrets::default())[2].contains("<error "));
    }
}

#[test]
fn logs_that_were_not_seen_do_not_pass() {
    for cause in [Cause::Crashed, Cause::NoGame, Cause::LostLogs, Cause::NoFrames] {
        let mut scenario = ScenarioReport::default();
        scenario.result.cut_short(Failure::new(cause, "gone"));
        assert!(!report::table(&Suite::new(None, vec![scenario])).contains("passed"));
    }
}

#[test]
fn a_secret_is_in_no_report_and_breaks_no_path() {
    let mut secrets = Secrets::default();
    ["SpinButton", "nightly", "NullReference", "evidence"].into_iter().for_each(|secret| secrets.add(secret));
    let reports = written(&stored(), &secrets);
    for text in &reports {
        assert!(
            text.contains("[secret") && !["SpinButton", "nightly", "NullReference"].iter().any(|it| text.contains(it))
        );
    }
    let result: Value = serde_json::from_str(&reports[0]).unwrap();
    assert_eq!(result["scenarios"][1]["media"]["stills"], json!({"2": "evidence/0002-failure.png"}));
}

#[test]
fn control_characters_become_visible() {
    assert_eq!(printable("a\x1b[2J\r\n\x07\u{9b}\u{202e}\t語"), "a␛[2J␍␊␇�� 語");
}

#[test]
fn names_of_screenshots_stay_in_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut pictures = Pictures::new(folder.path(), false);
    let names = ["../../up", "ショップ 1.png", "CON", &"x".repeat(300)];
    let taken = names.iter().zip(1..).map(|(name, id)| {
        pictures.add(picture(id, PictureReason::Request, PNG));
        PictureRef { id, reason: PictureReason::Request, at: Default::default(), name: Some((*name).into()) }
    });
    let taken: Vec<_> = taken.collect();
    pictures.add(Picture { error: Some("no camera".into()), ..picture(5, PictureReason::End, "") });
    let media = pictures.finish(&taken);
    let expected = ["0001-up.png", "0002-ショップ-1.png", "0003-CON.png", &format!("0004-{}.png", "x".repeat(48))];
    assert!(media.stills.values().eq(&expected.map(|name| folder.path().join(name))), "{media:?}");
    assert_eq!(fs::read(&media.stills[&1]).unwrap(), BASE64_STANDARD.decode(PNG).unwrap());
    assert_eq!(media.problems, ["a picture was not saved: no camera"]);
}

#[test]
fn a_video_outlasts_a_bad_frame_and_says_when_it_has_none() {
    let record = |frames: &[&str]| {
        let folder = tempfile::tempdir().unwrap();
        let mut pictures = Pictures::new(folder.path(), true);
        for &png in frames {
            pictures
                .add(Picture { error: (png == "lost").then(|| png.into()), ..picture(0, PictureReason::Video, png) });
        }
        let media = pictures.finish(&[]);
        (media.video.map(|path| fs::read(path).unwrap()[4..8].to_vec()), media.problems)
    };
    assert_eq!(record(&[PNG; 200]), (Some(b"ftyp".to_vec()), vec![]));
    for resized in [[PNG, TALL_PNG], [TALL_PNG, PNG]] {
        assert_eq!(record(&resized), (Some(b"ftyp".to_vec()), vec![]));
    }
    assert_eq!(record(&[]), (None, vec!["the video: the game sent no frames".into()]));
    assert_eq!(record(&[PNG, "lost"]), (Some(b"ftyp".to_vec()), vec![]));
    assert_eq!(record(&["lost"]), (None, vec!["the video: lost".into()]));
    let (video, problems) = record(&[PNG, "AAAA", PNG]);
    assert!(video.is_some() && problems[0].starts_with("part of the video: a picture cannot be read"), "{problems:?}");
}

#[test]
fn the_page_embeds_the_latest_pictures_and_links_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let mut scenario = with_status(Status::Passed);
    for id in 1..=3 {
        let path = folder.path().join(format!("{id} #.png"));
        fs::write(&path, vec![0; if id == 1 { 16 << 20 } else { 100 }]).unwrap();
        scenario.media.stills.insert(id, path);
        scenario.result.actions.push(
            serde_json::from_value(json!({"at": {"frame": id, "game_time": 0, "real_time": 0}, "picture": id}))
                .unwrap(),
        );
    }
    report::write(&Suite::new(None, vec![scenario]), folder.path(), &Secrets::default()).unwrap();
    let page = fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert_eq!(page.matches("data:image/png").count(), 2);
    assert!(page.contains("\"./1%20%23.png\""));
}

#[test]
fn a_result_of_version_1_has_changes_in_the_page() {
    let folder = tempfile::tempdir().unwrap();
    let action = |coins| json!({"ui": [{"id": "1", "path": "Coins", "role": "text", "text": coins}]});
    let actions = serde_json::from_value(json!([action("10"), action("25")])).unwrap();
    let mut scenario = with_status(Status::Passed);
    scenario.result.actions = actions;
    report::write(&Suite::new(None, vec![scenario]), folder.path(), &Secrets::default()).unwrap();
    let page = fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(page.contains(&json!({"kind": "changed", "subject": "Coins", "text": "\"10\" → \"25\""}).to_string()));
}
