//! `resources.arsc`: the names of an app's ids, and its strings in every language.

use std::rc::Rc;

use super::Error;
use super::chunk::{Bytes, Chunk};
use super::string_pool::{STRING_POOL, StringPool, from_utf16};

const TABLE: u16 = 0x0002;
const PACKAGE: u16 = 0x0200;
const TYPE: u16 = 0x0201;

/// How a type's chunk lists its entries.
const SPARSE: u8 = 1;
const OFFSET16: u8 = 2;
/// How an entry is laid out.
const COMPLEX: u16 = 1;
const COMPACT: u16 = 8;

const TYPE_REFERENCE: u8 = 1;
pub(super) const TYPE_STRING: u8 = 3;
const TYPE_DYNAMIC_REFERENCE: u8 = 7;

/// Entries may share their bytes, so the table's size does not bound their number.
const MAX_VALUES: usize = 4_000_000;

#[derive(Debug, Default)]
pub struct Table {
    pub ids: Vec<Id>,
    pub texts: Vec<Text>,
}

/// On a screen it is `package:id/name`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    pub resource: u32,
    pub package: Rc<str>,
    pub name: Rc<str>,
}

/// A string, a form of a plural or an item of an array, in one configuration.
#[derive(Debug)]
pub struct Text {
    pub resource: u32,
    /// In an array, its position and the array's length; else zeros.
    pub item: (u32, u32),
    /// A BCP 47 tag; empty for the default.
    pub locale: Rc<str>,
    pub value: Value,
}

#[derive(Debug)]
pub enum Value {
    Text(Rc<str>),
    Reference(u32),
}

struct Reader<'a> {
    table: Table,
    strings: StringPool<'a>,
    values_left: usize,
}

struct Package<'a> {
    number: u32,
    name: Rc<str>,
    type_names: StringPool<'a>,
    entry_names: StringPool<'a>,
    first_type: u32,
}

impl Table {
    pub fn read(file: &[u8]) -> Result<Self, Error> {
        let root = Chunk::root(file, TABLE)?.ok_or_else(|| Error::damaged("there is no resource table"))?;
        let pool = root.children().find(|chunk| !chunk.as_ref().is_ok_and(|chunk| chunk.kind != STRING_POOL));
        let strings = StringPool::read(pool.ok_or_else(|| root.whole.broken("a pool of strings is missing"))??)?;
        let mut reader = Reader { table: Self::default(), strings, values_left: MAX_VALUES };
        for chunk in root.children() {
            let chunk = chunk?;
            if chunk.kind == PACKAGE {
                reader.package(chunk)?;
            }
        }
        Ok(reader.table)
    }
}

impl Reader<'_> {
    fn package(&mut self, chunk: Chunk<'_>) -> Result<(), Error> {
        let pool = |offset| StringPool::read(Chunk::at(chunk.whole.after(chunk.header.size(offset)?)?)?);
        let mut package = Package {
            number: chunk.header.u8(8)?.into(),
            name: from_utf16(&chunk.header.array::<256>(12)?).split('\0').next().unwrap_or_default().into(),
            type_names: pool(268)?,
            entry_names: pool(276)?,
            // Older tables lack the field.
            first_type: chunk.header.u32(284).unwrap_or(0).saturating_add(1),
        };
        for chunk in chunk.children() {
            let chunk = chunk?;
            if chunk.kind == TYPE {
                self.entries(chunk, &mut package)?;
            }
        }
        Ok(())
    }

    /// Takes the entries of one type in one configuration.
    fn entries(&mut self, chunk: Chunk<'_>, package: &mut Package<'_>) -> Result<(), Error> {
        let (type_number, flags) = (u32::from(chunk.header.u8(8)?), chunk.header.u8(9)?);
        let type_name = package.type_names.get(type_number.wrapping_sub(package.first_type))?;
        if !["id", "string", "plurals", "array"].contains(&&*type_name) {
            return Ok(());
        }
        if flags & !(SPARSE | OFFSET16) != 0 {
            return Err(Error::new("entries are listed in a way that is newer than Android 15's", "update policyc"));
        }
        let entries = chunk.whole.after(chunk.header.size(16)?)?;
        let locale: Rc<str> = locale(chunk.header.after(20)?)?.into();
        for position in 0..chunk.header.size(12)? {
            let Some((index, offset)) = place(chunk.body, flags, position)? else { continue };
            let (resource, entry) =
                (package.number << 24 | type_number << 16 | u32::from(index), entries.after(offset)?);
            if &*type_name == "id" {
                self.count_value()?;
                let name = if entry.u16(2)? & COMPACT == 0 { entry.u32(4)? } else { entry.u16(0)?.into() };
                self.table.ids.push(Id {
                    resource,
                    package: package.name.clone(),
                    name: package.entry_names.get(name)?,
                });
            } else {
                self.texts(entry, resource, &locale, &*type_name == "array")?;
            }
        }
        Ok(())
    }

    fn texts(&mut self, entry: Bytes<'_>, resource: u32, locale: &Rc<str>, is_array: bool) -> Result<(), Error> {
        let mut add = |item, kind, data| {
            self.count_value()?;
            let value = match kind {
                TYPE_STRING => Value::Text(self.strings.get(data)?),
                TYPE_REFERENCE | TYPE_DYNAMIC_REFERENCE => Value::Reference(data),
                _ => return Ok(()),
            };
            self.table.texts.push(Text { resource, item, locale: locale.clone(), value });
            Ok(())
        };
        let flags = entry.u16(2)?;
        if flags & COMPACT != 0 {
            return add((0, 0), entry.u8(3)?, entry.u32(4)?);
        }
        let mut values = entry.after(entry.u16(0)?.into())?;
        if flags & COMPLEX == 0 {
            return add((0, 0), values.u8(3)?, values.u32(4)?);
        }
        let count = entry.u32(12)?;
        for position in 0..count {
            add(if is_array { (position, count) } else { (0, 0) }, values.u8(7)?, values.u32(8)?)?;
            values = values.after(12)?;
        }
        Ok(())
    }

    fn count_value(&mut self) -> Result<(), Error> {
        let past_limit = || Error::past_limit("the ids and strings are past the limit of 4 million");
        self.values_left = self.values_left.checked_sub(1).ok_or_else(past_limit)?;
        Ok(())
    }
}

/// The index and the offset of the entry at this position of a type's list, if there is one.
fn place(list: Bytes<'_>, flags: u8, position: usize) -> Result<Option<(u16, usize)>, Error> {
    let index = u16::try_from(position).map_err(|_| list.broken("a type has more than 65,536 entries"))?;
    Ok(if flags & SPARSE != 0 {
        Some((list.u16(4 * position)?, 4 * usize::from(list.u16(4 * position + 2)?)))
    } else if flags & OFFSET16 != 0 {
        Some(list.u16(2 * position)?).filter(|it| *it != u16::MAX).map(|offset| (index, 4 * usize::from(offset)))
    } else {
        Some(list.u32(4 * position)?).filter(|it| *it != u32::MAX).map(|offset| (index, offset as usize))
    })
}

/// The language, script and region of a configuration.
fn locale(config: Bytes<'_>) -> Result<String, Error> {
    let config = config.first(config.size(0)?)?;
    let language = subtag(config.array(8)?, b'a');
    if language.is_empty() {
        return Ok(language);
    }
    // Older configurations end before these fields.
    let is_script_written = config.u8(52).unwrap_or(0) == 0;
    let script = config.array::<4>(36).ok().filter(|script| is_script_written && script[0] != 0);
    let script = script.map(|script| String::from_utf8_lossy(&script).into_owned());
    let region = Some(subtag(config.array(10)?, b'0')).filter(|region| !region.is_empty());
    Ok([Some(language), script, region].into_iter().flatten().collect::<Vec<_>>().join("-"))
}

/// Two letters, or three packed into five bits each, counted from `base`.
fn subtag([first, second]: [u8; 2], base: u8) -> String {
    match first {
        0 => String::new(),
        1..0x80 => [first, second].map(char::from).iter().collect(),
        _ => [second & 31, second >> 5 | (first & 3) << 3, first >> 2 & 31]
            .map(|it| char::from(base + it))
            .iter()
            .collect(),
    }
}
