//! The header, directory and checksum around a bundle's sections.

use policy_runtime::layout::{CHECKED_FROM, Header, MAGIC, SECTIONS, Section, SectionEntry, Slice};
use zerocopy::IntoBytes;

use super::BuildOptions;

pub fn assemble(sections: &[(Section, Vec<u8>)], format: u16, options: &BuildOptions) -> Vec<u8> {
    let mut end = size_of::<Header>() + sections.len() * size_of::<SectionEntry>();
    let mut directory = Vec::new();
    for (section, bytes) in sections {
        directory.push(SectionEntry { tag: SECTIONS[*section as usize], bytes: Slice::new(end, bytes.len()) });
        end += bytes.len();
    }
    let mut header = Header {
        magic: MAGIC,
        version: format.into(),
        sections: (sections.len() as u16).into(),
        length: (end as u32).into(),
        checksum: 0.into(),
        serial: options.serial.into(),
        expires: options.expires.unwrap_or(i64::MAX).into(),
    };
    let mut bundle = [header.as_bytes(), directory.as_bytes()].concat();
    sections.iter().for_each(|(_, bytes)| bundle.extend(bytes));
    header.checksum = crc32fast::hash(&bundle[CHECKED_FROM..]).into();
    bundle[..size_of::<Header>()].copy_from_slice(header.as_bytes());
    bundle
}
