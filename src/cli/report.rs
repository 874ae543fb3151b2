//! The files of `scan --html`: the page, which is written as the screens come, and what lies beside the dumps.

use std::fs::File;
use std::io::{BufWriter, Seek, Write};
use std::path::{Component, Path, PathBuf};

use policy_runtime::Bundle;

use super::scan::Args;
use super::time::Moment;
use super::{Failure, files, host, output};
use crate::run::report::{self, Disk, Drawing, Given, Ledger, Report, Setup};
use crate::run::text::count;
use crate::{Checked, FileSystem, file_system};

const IMAGE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "webp", "PNG", "JPG", "JPEG", "WEBP"];

pub fn setup<'a>(args: &'a Args, bundle: &'a Bundle, checked: Option<&'a Checked>, now: Moment) -> Setup<'a> {
    let named = |path: &PathBuf| path.to_string_lossy().into_owned();
    let values = args.host.values.iter().filter_map(|(name, text)| {
        let type_name = bundle.values().find(|info| info.name == name)?.type_name;
        Some(Given { name, text, type_name, value: host::value_of(type_name, text) })
    });
    Setup {
        policy: named(&args.policy),
        against: args.against.as_ref().map(named),
        screens: args.screens.iter().map(named).collect(),
        bundle,
        checked,
        locales: &args.host.locales,
        values: values.collect(),
        now: now.unix_ms,
        utc_offset_minutes: now.utc_offset_minutes,
        time: now.to_string(),
        is_time_given: args.host.now.is_some(),
        new_guard: Box::new(|bundle| args.host.guard(bundle).ok()),
    }
}

pub struct Page<'a> {
    path: &'a Path,
    report: &'a Report<'a>,
    args: &'a Args,
    ledger: Ledger,
    /// The page so far. Only a whole one takes the place of what is at `path`.
    spool: BufWriter<File>,
    screenshots: usize,
}

impl<'a> Page<'a> {
    pub fn begin(path: &'a Path, report: &'a Report<'a>, args: &'a Args) -> Result<Self, Failure> {
        let spool = tempfile::tempfile().map_err(|error| files::unwritable(&std::env::temp_dir(), &error))?;
        let mut page =
            Self { path, report, args, ledger: Ledger::default(), spool: BufWriter::new(spool), screenshots: 0 };
        page.write(&report::opening())?;
        Ok(page)
    }

    fn write(&mut self, html: &str) -> Result<(), Failure> {
        self.spool.write_all(html.as_bytes()).map_err(|error| files::unwritable(self.path, &error))
    }

    pub fn add(&mut self, dump: &str, drawing: Drawing) -> Result<(), Failure> {
        let html = self.ledger.add(drawing);
        self.write(&html)?;
        let Some(image) = self.args.screenshots.then(|| image_beside(Path::new(dump))).flatten() else { return Ok(()) };
        let unknown = || Failure::unreadable(&image, "it is no PNG, JPEG or WebP image");
        match files::read(&image).and_then(|bytes| report::screenshot(&bytes).ok_or_else(unknown)) {
            Ok(html) => {
                self.screenshots += 1;
                self.write(&html)?;
            }
            Err(failure) => output::warn(&failure.to_string(), "its screen is drawn from the dump"),
        }
        Ok(())
    }

    /// Gives the line that tells the user.
    pub fn finish(mut self, scanned: usize, errors: &[String]) -> Result<String, Failure> {
        let (report, folder) = (self.report, self.args.policy.parent().unwrap_or(Path::new("")));
        let disk = Disk {
            sources: &FileSystem,
            read_screen: &|dump| files::read_screen(Path::new(dump)).ok(),
            path_in_test: &|dump| path_from(folder, Path::new(dump)),
        };
        let ledger = std::mem::take(&mut self.ledger);
        report.finish(ledger, &disk, scanned, errors, &mut |html| self.write(html))?;
        let spool = self.spool.get_ref().try_clone();
        let written = self.spool.flush().and(spool).and_then(|mut spool| {
            spool.rewind()?;
            file_system::replace(self.path, spool)
        });
        written.map_err(|error| files::unwritable(self.path, &error))?;
        let with = self.args.screenshots.then(|| format!(", with {}", count(self.screenshots, "screenshot")));
        Ok(format!("wrote {}{}\n", self.path.display(), with.unwrap_or_default()))
    }
}

/// The image with the dump's name. DroidBot calls that of `state_TAG.json` `screen_TAG.png`.
fn image_beside(dump: &Path) -> Option<PathBuf> {
    let of_droidbot = dump.file_name()?.to_str()?.strip_prefix("state_");
    let names =
        [dump.to_owned()].into_iter().chain(of_droidbot.map(|tag| dump.with_file_name(format!("screen_{tag}"))));
    names
        .flat_map(|name| IMAGE_EXTENSIONS.map(|extension| name.with_extension(extension)))
        .find(|image| image.is_file())
}

/// How a test in `folder` names the dump. A pipe has no such name.
fn path_from(folder: &Path, dump: &Path) -> Option<String> {
    if !dump.is_file() {
        return None;
    }
    if dump.is_absolute() || folder.components().all(|part| part == Component::CurDir) {
        return dump.to_str().map(str::to_owned);
    }
    let (folder, dump) = (folder.canonicalize().ok()?, dump.canonicalize().ok()?);
    let shared = folder.components().zip(dump.components()).take_while(|(one, other)| one == other).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    PathBuf::from_iter(up.chain(dump.components().skip(shared))).to_str().map(str::to_owned)
}
