//! A chunk of strings, which other chunks name by their numbers.

use std::collections::HashMap;
use std::rc::Rc;

use super::Error;
use super::chunk::{Bytes, Chunk};

pub const STRING_POOL: u16 = 0x0001;
const UTF8: u32 = 1 << 8;
/// Nothing longer is a name or a label.
const LONGEST_READ: usize = 1024;

pub struct StringPool<'a> {
    offsets: Bytes<'a>,
    strings: Bytes<'a>,
    is_utf8: bool,
    /// By offset.
    decoded: HashMap<usize, Rc<str>>,
    /// Strings that lie apart cannot be longer in all than the pool, so this bounds the work on a forged one.
    bytes_left: usize,
}

impl<'a> StringPool<'a> {
    pub fn read(chunk: Chunk<'a>) -> Result<Self, Error> {
        if chunk.kind != STRING_POOL {
            return Err(chunk.whole.broken("a pool of strings is missing"));
        }
        let offsets = chunk.body.first(chunk.header.size(8)?.saturating_mul(4))?;
        let strings = chunk.whole.after(if offsets.all.is_empty() { 0 } else { chunk.header.size(20)? })?;
        let is_utf8 = chunk.header.u32(16)? & UTF8 != 0;
        Ok(Self { offsets, strings, is_utf8, decoded: HashMap::new(), bytes_left: strings.all.len() })
    }

    /// A string that is too long to be of use is given as empty.
    pub fn get(&mut self, number: u32) -> Result<Rc<str>, Error> {
        let offset = self.offsets.size((number as usize).saturating_mul(4));
        let offset = offset.map_err(|_| self.offsets.broken("a string is named that the pool lacks"))?;
        if let Some(known) = self.decoded.get(&offset) {
            return Ok(known.clone());
        }
        let string = self.strings.after(offset)?;
        let bytes = if self.is_utf8 { utf8_bytes(string) } else { utf16_bytes(string) }?.all;
        let bytes = if bytes.len() > LONGEST_READ { &[] } else { bytes };
        self.bytes_left = self.bytes_left.checked_sub(bytes.len()).ok_or_else(|| string.broken("strings overlap"))?;
        let text: Rc<str> = if self.is_utf8 { from_modified_utf8(bytes) } else { from_utf16(bytes) }.into();
        self.decoded.insert(offset, text.clone());
        Ok(text)
    }
}

/// Two lengths come first, in UTF-16 units and in bytes, each of one byte or two.
fn utf8_bytes(string: Bytes<'_>) -> Result<Bytes<'_>, Error> {
    let rest = string.after(if string.u8(0)? < 0x80 { 1 } else { 2 })?;
    match usize::from(rest.u8(0)?) {
        len @ ..0x80 => rest.after(1)?.first(len),
        high => rest.after(2)?.first((high & 0x7F) << 8 | usize::from(rest.u8(1)?)),
    }
}

fn utf16_bytes(string: Bytes<'_>) -> Result<Bytes<'_>, Error> {
    match usize::from(string.u16(0)?) {
        len @ ..0x8000 => string.after(2)?.first(2 * len),
        high => string.after(4)?.first(2 * ((high & 0x7FFF) << 16 | usize::from(string.u16(2)?))),
    }
}

pub fn from_utf16(bytes: &[u8]) -> String {
    encoding_rs::UTF_16LE.decode_without_bom_handling(bytes).0.into_owned()
}

/// `aapt2` writes a character past U+FFFF, such as an emoji, as its two surrogates of three bytes each.
fn from_modified_utf8(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let (mut mended, mut rest) = (Vec::new(), bytes);
    while let Some((first, others)) = rest.split_first() {
        if let [0xED, a @ 0xA0..=0xAF, b, 0xED, c @ 0xB0..=0xBF, d, after @ ..] = rest {
            let unit = |high: &u8, low: &u8| 0xD000 | u16::from(high & 0x3F) << 6 | u16::from(low & 0x3F);
            mended.extend(String::from_utf16_lossy(&[unit(a, b), unit(c, d)]).bytes());
            rest = after;
        } else {
            mended.push(*first);
            rest = others;
        }
    }
    String::from_utf8_lossy(&mended).into_owned()
}
