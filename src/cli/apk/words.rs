//! `policyc apk words`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Inputs, read_apps};
use crate::apk::App;
use crate::apk::words::packs::{self, Policy};
use crate::apk::words::{self, Learned, LeftOut, Reason};
use crate::check::program::Program;
use crate::cli::{Exit, Failure, Format, files, policy};
use crate::run::text::{count, printable};
use crate::{FileSystem, Sources};

pub(super) fn run(inputs: &Inputs, folder: &Path, format: Format) -> Result<Exit, Failure> {
    let (root, is_shipped) = policy::source_name(&inputs.policy)?;
    let mut source = Policy::new(root, is_shipped, &FileSystem);
    let checked = source.check();
    let program = checked.program().ok_or_else(|| policy::errors(&checked, checked.diagnostics()))?;
    let wordings: Vec<_> = read_apps(&inputs.apks, &[])?.iter().flat_map(App::wordings).collect();
    let learned = words::learn(&mut source, program, &wordings).map_err(|errors| policy::errors(&checked, &errors))?;

    let path = |tag: &str| folder.join(format!("{tag}.toml"));
    let texts = learned.packs.iter().map(|(tag, labels)| (path(tag), packs::write(program, labels)));
    replace_packs(folder, &texts.collect())?;
    let packs = learned
        .packs
        .iter()
        .map(|(tag, labels)| json!({"locale": tag, "file": path(tag).to_string_lossy(), "labels": labels.len()}));
    let left_out = Value::from_iter(learned.left_out.iter().map(|it| to_json(program, it)));
    let json = json!({"packs": Value::from_iter(packs), "known": learned.known, "left_out": left_out});
    format.print(&describe(program, &learned, folder), &json)?;
    Ok(Exit::Success)
}

/// Writes the packs in place of an earlier run's. Any other file is somebody's work, and is kept.
fn replace_packs(folder: &Path, texts: &BTreeMap<PathBuf, String>) -> Result<(), Failure> {
    let is_generated = |path: &Path| {
        let text = FileSystem.read(&path.to_string_lossy()).ok().flatten();
        files::has_extension(path, &["toml"]) && text.is_some_and(|text| packs::is_generated(&text))
    };
    if let Some(path) = texts.keys().find(|path| path.symlink_metadata().is_ok() && !is_generated(path)) {
        return Err(Failure::new(format!("`{}` is not from this command, so nothing was written", path.display()))
            .with_help("write to another folder, and copy the `labels` from there into your own pack"));
    }
    std::fs::create_dir_all(folder).map_err(|error| files::unwritable(folder, &error))?;
    for (path, text) in texts {
        files::write(path, text.as_bytes())?;
    }
    let names = FileSystem.list(&folder.to_string_lossy()).map_err(|cause| Failure::unreadable(folder, cause))?;
    let others = names.into_iter().map(|name| folder.join(name)).filter(|path| !texts.contains_key(path));
    for stale in others.filter(|path| is_generated(path)) {
        std::fs::remove_file(&stale).map_err(|error| files::unwritable(&stale, &error))?;
    }
    Ok(())
}

/// Its name in JSON, and its wording.
fn name(reason: &Reason) -> (&'static str, &'static str) {
    match reason {
        Reason::Harmless(_) => ("harmless", "also translate a text that the set does not hold"),
        Reason::Unwritable => {
            ("unwritable", "are too long for a label, or have a placeholder at an end or inside a word")
        }
        Reason::Closed => {
            ("closed", "belong in a set that is locked or private, or would pass more than their default text")
        }
        Reason::Cancelled => ("cancelled", "are cancelled by an exception"),
    }
}

fn describe(program: &Program, learned: &Learned, folder: &Path) -> String {
    let (mut out, mut counts) = (String::new(), BTreeMap::<_, usize>::new());
    for LeftOut { locale, text, source, set, reason } in &learned.left_out {
        *counts.entry(name(reason).1).or_default() += 1;
        if let Reason::Harmless(other) = reason {
            let set = &program.sets[*set].declared.name;
            let line = format!("left out of `{set}`: {locale} “{text}” is “{source}”, but also “{other}”");
            out += &format!("{}\n", printable(&line));
        }
    }
    let labels = count(learned.packs.values().map(Vec::len).sum(), "label");
    out += &format!("wrote {labels} in {} to {}\n", count(learned.packs.len(), "pack"), folder.display());
    out += &format!("translations that the policy knew already: {}\n", learned.known);
    out.extend(counts.iter().map(|(wording, count)| format!("left out, as they {wording}: {count}\n")));
    out
}

fn to_json(program: &Program, left_out: &LeftOut) -> Value {
    let LeftOut { locale, text, source, set, reason } = left_out;
    let (set, also) = (&program.sets[*set], if let Reason::Harmless(other) = reason { Some(other) } else { None });
    json!({
        "locale": locale, "text": text, "default": source, "set": set.declared.name, "tier": set.tier.name(),
        "reason": name(reason).0, "also": also,
    })
}
