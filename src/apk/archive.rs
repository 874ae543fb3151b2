//! The ZIP archive around an app's files. Sizes are held to the limits before anything is unpacked.

use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom};

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::Error;

const MAX_FILES: usize = 500_000;
const MAX_DIRECTORY_BYTES: u64 = 128 << 20;
const MAX_FILE_BYTES: u64 = 128 << 20;
const MAX_TOTAL_BYTES: u64 = 1 << 30;

/// A file that can be read at any place through a shared reference.
struct Source<R>(std::cell::RefCell<R>);

impl<R: Read + Seek> rawzip::ReaderAt for Source<R> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> std::io::Result<usize> {
        let mut file = self.0.borrow_mut();
        file.seek(SeekFrom::Start(offset))?;
        file.read(buffer)
    }
}

struct Member {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    checksum: u32,
}

impl Member {
    fn size(&self) -> u64 {
        self.place.uncompressed_size_hint().max(self.place.compressed_size_hint())
    }
}

pub struct Archive<R> {
    zip: ZipArchive<Source<R>>,
    /// Absent for a name that several files have.
    members: BTreeMap<String, Option<Member>>,
}

impl<R: Read + Seek> Archive<R> {
    pub fn open(mut file: R) -> Result<Self, Error> {
        let end = file.seek(SeekFrom::End(0)).map_err(Error::damaged)?;
        let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let zip = ZipLocator::new().locate_in_reader(Source(file.into()), &mut buffer, end).map_err(|_| {
            Error::new("it is not a ZIP archive, or its end is missing", "name an APK; if this is one, fetch it again")
        })?;
        let broken = |error| Error::damaged(format_args!("its list of files is broken: {error}"));
        let (mut members, mut entries, mut count) = (BTreeMap::new(), zip.entries(&mut buffer), 0);
        while let Some(entry) = entries.next_entry().map_err(broken)? {
            count += 1;
            let listed_bytes = entry.central_directory_offset().saturating_sub(zip.directory_offset());
            if count > MAX_FILES || listed_bytes > MAX_DIRECTORY_BYTES {
                return Err(Error::past_limit("its list of files is past the limit of 500,000 names or 128 MiB"));
            }
            let member =
                Member { place: entry.wayfinder(), method: entry.compression_method(), checksum: entry.crc32() };
            let name = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
            members.entry(name).and_modify(|twice| *twice = None).or_insert(Some(member));
        }
        Ok(Self { zip, members })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.members.get(name).map(|member| self.unpack(name, member.as_ref())).transpose()
    }

    /// The files whose names are `wanted`, one at a time.
    pub fn read_all(&self, wanted: fn(&str) -> bool) -> Result<impl Iterator<Item = Result<Vec<u8>, Error>>, Error> {
        let members = self.members.iter().filter(move |(name, _)| wanted(name));
        let sizes = members.clone().filter_map(|(_, member)| member.as_ref().map(Member::size));
        if sizes.fold(0, u64::saturating_add) > MAX_TOTAL_BYTES {
            return Err(Error::past_limit("its code is past the limit of 1 GiB"));
        }
        Ok(members.map(|(name, member)| self.unpack(name, member.as_ref())))
    }

    fn unpack(&self, name: &str, member: Option<&Member>) -> Result<Vec<u8>, Error> {
        let member = member.ok_or_else(|| Error::damaged(format_args!("it has two files called `{name}`")))?;
        if member.size() > MAX_FILE_BYTES {
            return Err(Error::past_limit(format_args!("`{name}` is past the limit of 128 MiB")));
        }
        let broken = || Error::damaged(format_args!("`{name}` cannot be unpacked"));
        let mut packed = Vec::new();
        self.zip
            .get_entry(member.place)
            .map_err(|_| broken())?
            .reader()
            .read_to_end(&mut packed)
            .map_err(|_| broken())?;
        let size = member.place.uncompressed_size_hint() as usize;
        let bytes = match member.method {
            CompressionMethod::STORE => packed,
            CompressionMethod::DEFLATE => {
                miniz_oxide::inflate::decompress_to_vec_with_limit(&packed, size + 1).map_err(|_| broken())?
            }
            _ => return Err(Error::damaged(format_args!("`{name}` is packed in a way that Android does not read"))),
        };
        if bytes.len() == size && crc32fast::hash(&bytes) == member.checksum { Ok(bytes) } else { Err(broken()) }
    }
}
