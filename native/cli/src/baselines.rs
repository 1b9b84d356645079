//! The command line's part of `looks_like`: it compares the screen with a stored picture, or stores one.

use std::error::Error;
use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ImageFormat, RgbaImage, imageops};
use statebridge_protocol::{
    Cause, Comparison, Failure, HostTask, Nothing, Picture, Rect, Request, Resumption, Suspension,
};

use crate::client::{self, Client};
use crate::owned::Staged;
use crate::text::slashed;

/// Colours that are closer than this count as the same. It is a twentieth of the greatest distance that there is between
/// two of them, squared as `dify` takes it.
const COLOUR_DISTANCE: f32 = 35_215.0 * 0.05 * 0.05;
/// How strongly the picture shows behind the differences.
const BACKDROP: f32 = 0.2;

#[derive(Default)]
pub struct Baselines {
    folder: PathBuf,
    update: bool,
    /// The step and the picture of the try before. A baseline is written only of a screen that has come to rest.
    previous: Option<(usize, RgbaImage)>,
    /// Of the latest comparison, if it did not pass.
    mismatch: Option<Vec<(&'static str, RgbaImage)>>,
}

impl Baselines {
    /// Those in `baselines` beside the file, or in the working folder if that is empty.
    pub fn beside(file: &Path, update: bool) -> Self {
        Self { folder: file.parent().unwrap_or(Path::new("")).join("baselines"), update, ..Self::default() }
    }

    /// PNGs called `expected`, `actual` and `difference`, as far as there are any.
    pub fn take_mismatch(&mut self) -> Vec<(&'static str, Vec<u8>)> {
        let pictures = self.mismatch.take().into_iter().flatten();
        pictures.filter_map(|(name, picture)| Some((name, encode(&picture).ok()?))).collect()
    }

    /// Does what the run waits for, and lets it go on.
    pub async fn resume(
        &mut self,
        client: &Client,
        Suspension { run, step, task }: Suspension,
    ) -> Result<(), client::Error> {
        let HostTask::Compare(comparison) = task;
        let platform = client.info().await?.game.platform;
        let outcome = match client.call::<Picture>(&Request::Screenshot(Default::default())).await {
            Ok(picture) => self.judge(step, &comparison, &picture, &platform),
            Err(client::Error::Refused(error)) => Err(unmeasured("no picture could be taken", error)),
            Err(error) => return Err(error),
        };
        let answer = Resumption { run, failure: outcome.as_ref().err().cloned(), warning: outcome.ok().flatten() };
        match client.call::<Nothing>(&Request::RunResume(Box::new(answer))).await {
            // The run has ended meanwhile, and its result says why.
            Ok(_) | Err(client::Error::Refused(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Returns what there is to tell of a pass.
    fn judge(
        &mut self,
        step: usize,
        comparison: &Comparison,
        picture: &Picture,
        platform: &str,
    ) -> Result<Option<String>, Failure> {
        let platform: String = platform.chars().filter(char::is_ascii_alphanumeric).collect();
        let name: String = comparison.name.chars().filter(|it| !"./\\:".contains(*it)).collect();
        let file = self.folder.join(format!("{name}.{platform}.{}x{}.png", picture.width, picture.height));
        let shown = slashed(&file);
        let screen = BASE64_STANDARD.decode(&picture.png).map_err(Into::into).and_then(|png| decode(&png));
        let Cutout { picture: actual, ignored } =
            Cutout::of(&screen.map_err(|it| unmeasured("bad picture", it))?, comparison);
        let expected = match std::fs::read(&file) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => None,
            read => match read.map_err(Into::into).and_then(|png| decode(&png)) {
                Ok(expected) => Some(expected),
                Err(_) if self.update => None,
                Err(error) => {
                    return Err(Failure::new(
                        Cause::NoBaseline,
                        format!("{shown} cannot be read as a PNG: {error}; if Git LFS holds it, fetch it"),
                    ));
                }
            },
        };
        let differences = expected.as_ref().map(|expected| compare(expected, &actual, &ignored, comparison.tolerance));
        let previous = self.previous.take().filter(|(earlier, _)| *earlier == step);
        self.mismatch = None;
        let (failure, difference) = match differences {
            Some(Ok(())) => return Ok(None),
            _ if self.update => match previous.map(|(_, it)| compare(&it, &actual, &ignored, comparison.tolerance)) {
                Some(Ok(())) => {
                    store(&file, &actual).map_err(|error| unmeasured(&format!("cannot write {shown}"), error))?;
                    return Ok(Some(format!(
                        "nothing was compared: {shown} was written; look at it before you commit it"
                    )));
                }
                changes => {
                    self.previous = Some((step, actual.clone()));
                    let message = format!("{shown} was not written, as the screen keeps changing; `ignore` what moves");
                    (Failure::new(Cause::Looks, message), changes.and_then(Result::err).and_then(|it| it.1))
                }
            },
            Some(Err((reason, difference))) => {
                (Failure::new(Cause::Looks, format!("the screen does not look like {shown}: {reason}")), difference)
            }
            None => {
                let message = format!("there is no baseline {shown}; write it with --update-baselines");
                (Failure::new(Cause::NoBaseline, message), None)
            }
        };
        let pictures = [("expected", expected), ("actual", Some(actual)), ("difference", difference)];
        self.mismatch = Some(pictures.into_iter().filter_map(|(name, picture)| Some((name, picture?))).collect());
        Err(failure)
    }
}

/// The part of the screen that is compared.
struct Cutout {
    picture: RgbaImage,
    /// For each pixel, row by row.
    ignored: Vec<bool>,
}

impl Cutout {
    fn of(screen: &RgbaImage, comparison: &Comparison) -> Self {
        let pixels = |Rect { x, y, width, height }: Rect| {
            let side = |from: f32, length: f32, whole: u32| -> Range<u32> {
                let start = ((from * whole as f32).round() as u32).min(whole.saturating_sub(1));
                start..(((from + length) * whole as f32).round() as u32).min(whole).max(start + 1)
            };
            (side(x, width, screen.width()), side(y, height, screen.height()))
        };
        let (columns, rows) = pixels(comparison.area.unwrap_or(Rect { x: 0.0, y: 0.0, width: 1.0, height: 1.0 }));
        let width = columns.len();
        let picture = imageops::crop_imm(screen, columns.start, rows.start, width as u32, rows.len() as u32).to_image();
        let mut ignored = vec![false; width * rows.len()];
        for (across, down) in comparison.ignore.iter().copied().map(pixels) {
            let [left, right] =
                [across.start, across.end].map(|x| (x.clamp(columns.start, columns.end) - columns.start) as usize);
            for y in down.filter(|y| rows.contains(y)) {
                ignored[(y - rows.start) as usize * width..][left..right].fill(true);
            }
        }
        Self { picture, ignored }
    }
}

/// Fails with the reason and, if the sizes agree, a picture with the differences in red.
fn compare(
    expected: &RgbaImage,
    actual: &RgbaImage,
    ignored: &[bool],
    tolerance: f64,
) -> Result<(), (String, Option<RgbaImage>)> {
    if expected.dimensions() != actual.dimensions() {
        let [was, is] = [expected, actual].map(|it| format!("{}x{}", it.width(), it.height()));
        return Err((format!("what is compared is {is} pixels, and was {was}"), None));
    }
    let (mut masked, mut compared) = (actual.clone(), 0);
    for ((pixel, original), is_ignored) in masked.pixels_mut().zip(expected.pixels()).zip(ignored) {
        *pixel = if *is_ignored { *original } else { *pixel };
        compared += usize::from(!is_ignored);
    }
    if compared == 0 {
        return Err(("`ignore` leaves nothing to compare".into(), None));
    }
    match dify::diff::get_results(expected.clone(), masked, COLOUR_DISTANCE, true, Some(BACKDROP), &None, &None) {
        Some((count, difference)) if f64::from(count) > tolerance * compared as f64 => {
            let (share, allowed) = (100.0 * f64::from(count) / compared as f64, (tolerance * 1e6).round() / 1e4);
            Err((format!("{count} pixels differ, which is {share:.2}% where {allowed}% may"), Some(difference)))
        }
        _ => Ok(()),
    }
}

fn decode(png: &[u8]) -> Result<RgbaImage, Box<dyn Error>> {
    Ok(image::load_from_memory_with_format(png, ImageFormat::Png)?.into_rgba8())
}

fn encode(picture: &RgbaImage) -> image::ImageResult<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}

fn store(file: &Path, picture: &RgbaImage) -> Result<(), Box<dyn Error>> {
    file.parent().map(std::fs::create_dir_all).transpose()?;
    Ok(Staged::new(file, &encode(picture)?)?.commit()?)
}

fn unmeasured(what: &str, error: impl std::fmt::Display) -> Failure {
    Failure::new(Cause::Unmeasured, format!("{what}: {error}"))
}
