//! An app as Android sees it: its base and its splits together.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::Apk;
use super::table::{Id, Text, Value};

/// A chain of references that is longer is taken for a circle.
const MAX_REFERENCES: usize = 8;
/// A string has a default text for each plural form and kind of device. More would only multiply the work.
const MAX_DEFAULTS: usize = 16;

#[derive(Debug, Default)]
pub struct App {
    pub package: String,
    pub ids: BTreeSet<Id>,
    pub names_in_code: BTreeSet<String>,
    pub has_compose: bool,
    texts: Vec<Text>,
}

/// What one string says.
#[derive(Debug, Default)]
pub struct Wording {
    pub defaults: BTreeSet<Rc<str>>,
    /// Each with its locale first.
    pub translations: BTreeSet<(Rc<str>, Rc<str>)>,
}

impl App {
    /// Adds the base, or a split.
    pub fn add(&mut self, apk: Apk) {
        self.package = apk.manifest.package;
        self.ids.extend(apk.table.ids);
        self.names_in_code.extend(apk.names_in_code);
        self.has_compose |= apk.has_compose;
        self.texts.extend(apk.table.texts);
    }

    /// Every string that has a default text.
    pub fn wordings(&self) -> Vec<Wording> {
        let mut values = HashMap::new();
        for text in &self.texts {
            values.entry((text.resource, &*text.locale)).or_insert(&text.value);
        }
        let mut wordings = BTreeMap::<_, Wording>::new();
        for text in &self.texts {
            let Some(said) = resolve(text, &values) else { continue };
            let wording = wordings.entry((text.resource, text.item)).or_default();
            if !text.locale.is_empty() {
                wording.translations.insert((text.locale.clone(), said));
            } else if wording.defaults.len() < MAX_DEFAULTS {
                wording.defaults.insert(said);
            }
        }
        wordings.into_values().filter(|wording| !wording.defaults.is_empty()).collect()
    }
}

/// Follows references, such as `@string/delete`, within the text's own locale.
fn resolve(text: &Text, values: &HashMap<(u32, &str), &Value>) -> Option<Rc<str>> {
    let mut value = &text.value;
    for _ in 0..MAX_REFERENCES {
        match value {
            Value::Text(said) => return Some(said.clone()).filter(|said| !said.trim().is_empty()),
            Value::Reference(resource) => value = values.get(&(*resource, &*text.locale))?,
        }
    }
    None
}
