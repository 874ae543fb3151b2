//! The compiled `AndroidManifest.xml`, as far as it says whose file this is.

use super::Error;
use super::chunk::Chunk;
use super::string_pool::{STRING_POOL, StringPool};
use super::table::TYPE_STRING;

const XML: u16 = 0x0003;
const START_ELEMENT: u16 = 0x0102;
const NO_STRING: u32 = u32::MAX;

#[derive(Debug, Default)]
pub struct Manifest {
    pub package: String,
    /// The split's name, such as `config.de`; empty for an app's base.
    pub split: String,
}

impl Manifest {
    pub fn read(file: &[u8]) -> Result<Self, Error> {
        let not_compiled = || Error::new("the XML is not compiled", "name an app's APK, not a library or its sources");
        let mut strings = None;
        for chunk in Chunk::root(file, XML)?.ok_or_else(not_compiled)?.children() {
            let chunk = chunk?;
            match (chunk.kind, &mut strings) {
                (STRING_POOL, None) => strings = Some(StringPool::read(chunk)?),
                (START_ELEMENT, Some(strings)) => return Self::of_root(chunk, strings),
                _ => {}
            }
        }
        Err(Error::damaged("there is no element"))
    }

    fn of_root(element: Chunk<'_>, strings: &mut StringPool<'_>) -> Result<Self, Error> {
        let number = |offset| element.body.u16(offset).map(usize::from);
        let (start, size, count) = (number(8)?, number(10)?, number(12)?);
        let mut manifest = Self::default();
        for position in 0..count {
            let attribute = element.body.after(start + position * size)?;
            let value = if attribute.u8(15)? == TYPE_STRING { attribute.u32(16)? } else { attribute.u32(8)? };
            let has_namespace = attribute.u32(0)? != NO_STRING;
            if has_namespace || value == NO_STRING {
                continue;
            }
            match &*strings.get(attribute.u32(4)?)? {
                "package" => manifest.package = strings.get(value)?.to_string(),
                "split" => manifest.split = strings.get(value)?.to_string(),
                _ => {}
            }
        }
        if manifest.package.is_empty() { Err(Error::damaged("no package is named")) } else { Ok(manifest) }
    }
}
