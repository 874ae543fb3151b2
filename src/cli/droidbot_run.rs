//! A DroidBot output folder as a trace.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use policy_runtime::Outcome;

use super::time::Moment;
use super::{Failure, files};
use crate::dumps::droidbot_run::{read_event, read_state};
use crate::dumps::trace::{Step, TraceEvent};
use crate::read_screen_for_guard;

/// Each of DroidBot's events, numbered from 1: the screen that it started on if that was saved, then its action.
pub fn events(folder: &Path) -> Result<impl Iterator<Item = Result<(usize, TraceEvent), Failure>>, Failure> {
    if !folder.join("events").is_dir() || !folder.join("states").is_dir() {
        return Err(Failure::new(format!("`{}` is not a DroidBot output folder", folder.display()))
            .with_help("name the folder that holds `events` and `states`, or a trace file"));
    }
    // States by hash, each with its tag, in the order in which they were saved.
    let mut states = HashMap::<String, Vec<(String, PathBuf)>>::new();
    for path in json_files(&folder.join("states"))? {
        let stamp = read_state(&files::read(&path)?).map_err(|error| Failure::unreadable(&path, error))?;
        states.entry(stamp.state).or_default().push((stamp.tag, path));
    }
    states.remove("");
    let read = move |path: &Path| {
        let (stamp, action) = read_event(&files::read(path)?).map_err(|error| Failure::unreadable(path, error))?;
        let at = time(&stamp.tag);
        let mut steps = Vec::new();
        if let Some(saved) = states.get(&stamp.state) {
            let (_, path) = &saved[saved.partition_point(|(tag, _)| *tag <= stamp.tag).saturating_sub(1)];
            let screen =
                read_screen_for_guard(&files::read(path)?).map_err(|error| Failure::unreadable(path, error))?;
            steps.push(Step::Screen(screen));
        }
        steps.push(Step::Action(action, Outcome::Performed));
        Ok(steps.into_iter().map(move |step| TraceEvent { at, step }))
    };
    Ok((1..).zip(json_files(&folder.join("events"))?).flat_map(move |(number, path)| match read(&path) {
        Ok(events) => events.map(|event| Ok((number, event))).collect(),
        Err(failure) => vec![Err(failure)],
    }))
}

/// In order of time or number: `state_9` comes before `state_10`.
fn json_files(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let entries = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|error| Failure::unreadable(folder, error))?;
    paths.retain(|path| files::has_extension(path, &["json"]) && !files::is_hidden(path));
    if let Some(path) = paths.iter().find(|path| !path.is_file()) {
        return Err(Failure::unreadable(path, "it is not a regular file"));
    }
    paths.sort_by_cached_key(|path| (path.as_os_str().len(), path.clone()));
    Ok(paths)
}

/// A tag such as `2030-06-01_223000` is the local time of the computer that ran DroidBot; it is taken as UTC.
fn time(tag: &str) -> Option<i64> {
    let (date, time) = tag.split_once('_')?;
    let written = format!("{date}T{}:{}:{}", time.get(..2)?, time.get(2..4)?, time.get(4..6)?);
    Some(Moment::parse(&written).ok()?.unix_ms)
}
