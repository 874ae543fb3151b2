//! Writes small APKs, with each layout of a resource table. `.ci/apks.py` holds the reader to those of `aapt2`.

use std::io::Write;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Layout {
    #[default]
    Plain,
    Sparse,
    Offset16,
    Compact,
    Utf16,
}

#[derive(Clone, Default)]
pub struct Fixture<'a> {
    pub package: &'a str,
    pub split: &'a str,
    pub layout: Layout,
    pub ids: &'a [&'a str],
    /// For each locale (`""`, `"da"` or `"ptBR"`), its strings by position. An empty one is absent.
    pub strings: &'a [(&'a str, &'a [&'a str])],
    pub files: &'a [(&'a str, &'a [u8])],
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn halves(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn padded(mut bytes: Vec<u8>, len: usize) -> Vec<u8> {
    bytes.resize(len, 0);
    bytes
}

fn aligned(bytes: Vec<u8>) -> Vec<u8> {
    let len = bytes.len().next_multiple_of(4);
    padded(bytes, len)
}

fn chunk(kind: u16, header: &[u8], body: &[u8]) -> Vec<u8> {
    let sizes = [halves(&[kind, 8 + header.len() as u16]), words(&[(8 + header.len() + body.len()) as u32])];
    [&sizes.concat(), header, body].concat()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, content) in files {
        let (mut entry, config) = archive.new_file(*name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let descriptor = writer.finish().unwrap().1;
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

impl Fixture<'_> {
    pub fn apk(&self) -> Vec<u8> {
        let (manifest, table) = (self.manifest(), self.table());
        zip(&[&[("AndroidManifest.xml", &manifest[..]), ("resources.arsc", &table[..])], self.files].concat())
    }

    fn pool(&self, strings: &[&str]) -> Vec<u8> {
        let (mut offsets, mut data) = (Vec::new(), Vec::new());
        for string in strings {
            offsets.push(data.len() as u32);
            let units: Vec<u16> = string.encode_utf16().collect();
            if self.layout == Layout::Utf16 {
                data.extend(halves(&[&[units.len() as u16], &units[..], &[0]].concat()));
            } else {
                for len in [units.len(), string.len()] {
                    data.extend((len > 0x7F).then_some(0x80 | (len >> 8) as u8).into_iter().chain([len as u8]));
                }
                data.extend(string.bytes().chain([0]));
            }
        }
        let (count, flags) = (strings.len() as u32, if self.layout == Layout::Utf16 { 0 } else { 1 << 8 });
        chunk(1, &words(&[count, 0, flags, 28 + 4 * count, 0]), &[words(&offsets), aligned(data)].concat())
    }

    pub fn manifest(&self) -> Vec<u8> {
        let strings = self.pool(&["manifest", "package", self.package, "split", self.split]);
        let attribute = |name: u32| words(&[u32::MAX, name, name + 1, 0x0300_0008, name + 1]);
        let element = [words(&[u32::MAX, 0]), halves(&[20, 20, 2, 0, 0, 0]), attribute(1), attribute(3)].concat();
        chunk(3, &[], &[strings, chunk(0x102, &words(&[1, u32::MAX]), &element)].concat())
    }

    /// Each entry is its name, and the number of its string.
    fn entries(&self, kind: u8, locale: &str, entries: &[Option<(usize, usize)>]) -> Vec<u8> {
        let (mut list, mut data) = (Vec::new(), Vec::new());
        for (index, entry) in entries.iter().enumerate() {
            let offset = entry.map(|_| data.len() as u16);
            list.extend(match self.layout {
                Layout::Sparse => offset.map(|offset| halves(&[index as u16, offset / 4])).unwrap_or_default(),
                Layout::Offset16 | Layout::Compact => halves(&[offset.map_or(u16::MAX, |offset| offset / 4)]),
                _ => words(&[offset.map_or(u32::MAX, u32::from)]),
            });
            data.extend(match *entry {
                None => Vec::new(),
                Some((name, value)) if self.layout == Layout::Compact => {
                    words(&[0x0308_0000 | name as u32, value as u32])
                }
                Some((name, value)) => words(&[8, name as u32, 0x0300_0008, value as u32]),
            });
        }
        let (flags, count) = match self.layout {
            Layout::Sparse => (1, entries.iter().flatten().count()),
            Layout::Offset16 | Layout::Compact => (2, entries.len()),
            _ => (0, entries.len()),
        };
        let (list, config) = (aligned(list), padded([&words(&[64, 0]), locale.as_bytes()].concat(), 64));
        let header = [vec![kind, flags, 0, 0], words(&[count as u32, 84 + list.len() as u32]), config].concat();
        chunk(0x201, &header, &[list, data].concat())
    }

    pub fn table(&self) -> Vec<u8> {
        let mut values = vec![""];
        let mut types = self.entries(1, "", &Vec::from_iter((0..self.ids.len()).map(|id| Some((id + 1, 0)))));
        for (locale, strings) in self.strings {
            let numbered = strings.iter().zip(values.len()..);
            let entries = Vec::from_iter(numbered.map(|(text, number)| (!text.is_empty()).then_some((0, number))));
            types.extend(self.entries(2, locale, &entries));
            values.extend(*strings);
        }
        let (type_names, names) = (self.pool(&["id", "string"]), self.pool(&[&["text"], self.ids].concat()));
        let package = padded(halves(&Vec::from_iter(self.package.encode_utf16())), 256);
        let header = [words(&[0x7F]), package, words(&[288, 0, 288 + type_names.len() as u32, 0, 0])].concat();
        let package = chunk(0x200, &header, &[type_names, names, types].concat());
        chunk(2, &words(&[1]), &[self.pool(&values), package].concat())
    }
}
