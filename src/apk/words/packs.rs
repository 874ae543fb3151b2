//! The packs that are written, and what a policy lets a pack beside it do.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::check::program::{Program, SetId};
use crate::check::{Checked, Sources, check};

/// The first line of a pack that the next run may replace.
const MARK: &str = "# Written by `policyc apk words`, which replaces this file on its next run.";
/// The tag for "no language".
const TRIAL_TAG: &str = "zxx";
/// Stands for the user's policy that imports a shipped one.
const IMPORTER: &str = "importer.policy";

pub fn is_generated(pack: &str) -> bool {
    pack.trim_start_matches('\u{feff}').starts_with(MARK)
}

/// One entry of a pack.
#[derive(Clone, Debug)]
pub struct Label {
    pub entry: String,
    pub set: SetId,
    /// It is harmless in another of the app's languages.
    pub is_local: bool,
    /// The default text that it translates.
    pub source: String,
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn table_header(program: &Program, set: SetId) -> String {
    let name = &program.sets[set].declared.name;
    let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    format!("\n[keywords.{}]\n", if is_bare { name.clone() } else { quoted(name) })
}

pub fn write(program: &Program, labels: &[Label]) -> String {
    let mut sets = BTreeMap::<String, BTreeMap<bool, Vec<&Label>>>::new();
    for label in labels {
        sets.entry(table_header(program, label.set)).or_default().entry(label.is_local).or_default().push(label);
    }
    let mut pack = format!("{MARK}\n");
    for (header, lists) in sets {
        pack += &header;
        for (is_local, labels) in lists {
            pack += if is_local { "local_labels = [\n" } else { "labels = [\n" };
            for label in labels {
                let _ = writeln!(pack, "  {}, # {}", quoted(&label.entry), label.source.replace(char::is_control, " "));
            }
            pack += "]\n";
        }
    }
    pack
}

/// A policy without the packs that an earlier run wrote, so that each run starts from the same place.
pub struct Policy<'a> {
    sources: &'a dyn Sources,
    root: &'a str,
    /// The text of [`IMPORTER`], where the policy is a shipped one.
    importer: Option<String>,
    trial: Option<String>,
}

impl<'a> Policy<'a> {
    pub fn new(root: &'a str, is_shipped: bool, sources: &'a dyn Sources) -> Self {
        let importer = is_shipped.then(|| format!("policy importer fallback confirm\nuse {root}\n"));
        Self { sources, root: if is_shipped { IMPORTER } else { root }, importer, trial: None }
    }

    pub fn check(&self) -> Checked {
        check(self.root, self)
    }

    fn locales(&self) -> String {
        format!("{}locales", &self.root[..self.root.rfind(std::path::is_separator).map_or(0, |at| at + 1)])
    }

    /// Those of `sets` that a pack can add to: it can name them, and no lock refuses. The checker is asked, by trial.
    pub fn open_sets(&mut self, program: &Program, mut sets: BTreeSet<SetId>) -> BTreeSet<SetId> {
        loop {
            let (mut pack, mut starts) = (String::new(), BTreeMap::new());
            for &set in &sets {
                starts.insert(pack.len(), set);
                pack += &format!("{}labels = [\"trial\"]\n", table_header(program, set));
            }
            self.trial = Some(pack);
            let checked = self.check();
            self.trial = None;
            if let Some(tried) = checked.program() {
                let locale = tried.locales.iter().position(|tag| tag == TRIAL_TAG);
                sets.retain(|set| locale.is_some() && tried.sets[*set].entries.iter().any(|it| it.locale == locale));
                return sets;
            }
            let (count, trial) = (sets.len(), format!("{}/{TRIAL_TAG}.toml", self.locales()));
            for error in checked.diagnostics().iter().filter(|error| checked.files()[error.span.file].name == trial) {
                if let Some((_, set)) = starts.range(..=error.span.start).next_back() {
                    sets.remove(set);
                }
            }
            if sets.len() == count {
                return BTreeSet::new();
            }
        }
    }
}

impl Sources for Policy<'_> {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        if path == format!("{}/{TRIAL_TAG}.toml", self.locales()) && self.trial.is_some() {
            Ok(self.trial.clone())
        } else if self.importer.is_some() {
            Ok(self.importer.clone().filter(|_| path == IMPORTER))
        } else {
            self.sources.read(path)
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let mut names = if self.importer.is_some() { Vec::new() } else { self.sources.list(folder)? };
        if folder == self.locales() {
            let text = |name: &str| self.sources.read(&format!("{folder}/{name}")).ok().flatten();
            names.retain(|name| !text(name).is_some_and(|pack| is_generated(&pack)));
            names.extend(self.trial.as_ref().map(|_| format!("{TRIAL_TAG}.toml")));
        }
        Ok(names)
    }
}
