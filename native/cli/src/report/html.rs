//! `report.html`: one file that opens offline and shows the failure first. Its verdicts need no script.

mod causes;
mod changes;
mod files;
mod trace;

use std::io;
use std::path::Path;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::DateTime;
use sha2::{Digest, Sha256};
use statebridge_protocol::{PictureReason, Rect, RunResult, Secrets, inline};

use super::frame_plot::FramePlot;
use super::model::{ScenarioReport, Suite};
use super::plain;
use super::summary::{Check, VERDICTS, verdict};
use crate::text::{printable_lines as shown, seconds, slashed};
use causes::SharedCause;
use files::Files;
use trace::Trace;

/// Entries, changes and log lines of all traces together.
const TRACE_ROWS: usize = 200_000;

/// Each after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("../../templates/shared/dom.js"),
    include_str!("../../templates/shared/picking.js"),
    include_str!("../../templates/report/filter.js"),
    include_str!("../../templates/report/picker.js"),
    include_str!("../../templates/report/viewer.js"),
    include_str!("../../templates/report/page.js"),
];

#[derive(Template)]
#[template(path = "report/page.html")]
struct Page<'a> {
    suite: &'a Suite,
    began: Option<String>,
    verdicts: Vec<&'static str>,
    tags: Vec<&'a String>,
    causes: Vec<SharedCause<'a>>,
    sections: Vec<Section<'a>>,
    script: String,
    /// The page's policy lets no other script run.
    script_hash: String,
}

/// Each picture is given as the value of a `src`.
struct Section<'a> {
    report: &'a ScenarioReport,
    file_link: Option<String>,
    failure: String,
    screenshot: Option<String>,
    /// The class and the style of each box on the screenshot.
    outlines: Vec<(&'static str, String)>,
    /// The failure and the last screen of each earlier attempt.
    earlier: Vec<(String, Option<String>)>,
    /// Each with the number of its step's first action.
    checks: Vec<(Check, Option<usize>)>,
    /// The label, name and link of each.
    files: Vec<(&'static str, String, String)>,
    requested: Vec<(&'a str, String)>,
    mismatch: Vec<(&'a str, String)>,
    plot: Option<FramePlot>,
    video: Option<String>,
    /// A [`Trace`] as JSON that cannot end its element.
    trace: String,
}

/// The room for pictures and traces goes to the worst scenarios first.
pub fn render(suite: &Suite, folder: &Path, secrets: &Secrets) -> io::Result<String> {
    let (mut files, mut rows) = (Files::new(folder, secrets), TRACE_ROWS);
    let reports = suite.worst_first();
    let screenshots = Vec::from_iter(reports.iter().map(|report| files.picture(report.screenshot()?)));
    let sections = reports.iter().zip(screenshots).map(|(report, shot)| section(report, shot, &mut files, &mut rows));
    let began = suite.scenarios.iter().find_map(|report| DateTime::from_timestamp(report.timestamp? as i64, 0));
    let mut tags = Vec::from_iter(reports.iter().flat_map(|report| &report.tags));
    tags.sort();
    tags.dedup();
    // In one element, the modules share a scope.
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let script = Vec::from_iter(lines).join("\n");
    let page = Page {
        suite,
        began: began.map(|time| time.to_string()),
        verdicts: VERDICTS.into_iter().filter(|word| reports.iter().any(|it| it.verdict() == *word)).collect(),
        tags,
        causes: causes::shared(&reports),
        sections: sections.collect::<io::Result<_>>()?,
        script_hash: BASE64_STANDARD.encode(Sha256::digest(&script)),
        script,
    };
    page.render().map_err(io::Error::other)
}

fn section<'a>(
    report: &'a ScenarioReport,
    screenshot: Option<String>,
    files: &mut Files,
    rows: &mut usize,
) -> io::Result<Section<'a>> {
    let ScenarioReport { result, media, .. } = report;
    let mismatch = media.mismatch.iter().filter_map(|(name, path)| Some((&**name, files.picture(path)?))).collect();
    let requested = result.pictures.iter().filter(|picture| picture.reason == PictureReason::Request);
    let requested = requested
        .filter_map(|it| Some((it.name.as_deref().unwrap_or_default(), files.picture(media.stills.get(&it.id)?)?)))
        .collect();
    let mut stored = report.clone();
    stored.relate_to(files.folder);
    let earlier = report.attempts.iter().zip(&stored.attempts).map(|(attempt, stored)| {
        (plain::failure(stored, files.secrets), attempt.screenshot().and_then(|path| files.picture(path)))
    });
    let earlier = earlier.collect();
    let mut first_actions = vec![None; result.steps.len()];
    for (index, action) in result.actions.iter().enumerate() {
        first_actions.get_mut(action.step).map(|first| first.get_or_insert(index + 1));
    }
    let named = stored.files().into_iter().zip(report.files());
    Ok(Section {
        report,
        file_link: report.file.is_file().then(|| files.link(&report.file)),
        failure: plain::failure(&stored, files.secrets),
        screenshot,
        outlines: outlines(result),
        earlier,
        checks: report.checks().into_iter().zip(first_actions.into_iter().chain(std::iter::repeat(None))).collect(),
        files: named.map(|((label, name), (_, path))| (label, slashed(name), files.link(path))).collect(),
        requested,
        mismatch,
        plot: FramePlot::of(&result.frame_times),
        video: media.video.as_deref().map(|path| files.link(path)),
        trace: serde_json::to_string(&Trace::of(report, files, rows))?.replace('<', "\\u003c"),
    })
}

/// Covers come first, so that their targets are drawn over them.
fn outlines(result: &RunResult) -> Vec<(&'static str, String)> {
    let objects = result.failure.iter().flat_map(|failure| &failure.objects);
    let mut outlines = Vec::from_iter(objects.filter_map(|object| {
        let Rect { x, y, width, height } = result.ui.iter().find(|element| element.id == object.id)?.rect?;
        let [left, top, right, bottom] = [x, y, 1.0 - x - width, 1.0 - y - height].map(|it| it.clamp(0.0, 1.0) * 100.0);
        let style = format!("inset:{top:.2}% {right:.2}% {bottom:.2}% {left:.2}%");
        (left + right < 100.0 && top + bottom < 100.0)
            .then_some((if object.is_cover { "cover" } else { "target" }, style))
    }));
    outlines.sort_by_key(|(kind, _)| *kind != "cover");
    outlines
}
