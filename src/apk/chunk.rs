//! The nested chunks of which resource tables and compiled XML are made.

use super::Error;

/// A piece of a file that knows its place, for errors to name.
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    pub all: &'a [u8],
    start: usize,
}

impl<'a> Bytes<'a> {
    pub fn broken(self, what: &str) -> Error {
        Error::damaged(format_args!("{what}, at byte {}", self.start))
    }

    fn overrun(self) -> Error {
        self.broken("a part runs past its end")
    }

    pub fn after(self, offset: usize) -> Result<Self, Error> {
        Ok(Self { all: self.all.get(offset..).ok_or_else(|| self.overrun())?, start: self.start + offset })
    }

    pub fn first(self, len: usize) -> Result<Self, Error> {
        Ok(Self { all: self.all.get(..len).ok_or_else(|| self.overrun())?, ..self })
    }

    pub fn array<const N: usize>(self, offset: usize) -> Result<[u8; N], Error> {
        self.all.get(offset..).and_then(<[u8]>::first_chunk).copied().ok_or_else(|| self.overrun())
    }

    pub fn u8(self, offset: usize) -> Result<u8, Error> {
        self.array(offset).map(u8::from_le_bytes)
    }

    pub fn u16(self, offset: usize) -> Result<u16, Error> {
        self.array(offset).map(u16::from_le_bytes)
    }

    pub fn u32(self, offset: usize) -> Result<u32, Error> {
        self.array(offset).map(u32::from_le_bytes)
    }

    /// A count or an offset of 32 bits.
    pub fn size(self, offset: usize) -> Result<usize, Error> {
        self.u32(offset).map(|size| size as usize)
    }
}

#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub kind: u16,
    /// Offsets count from the start of the header.
    pub whole: Bytes<'a>,
    pub header: Bytes<'a>,
    pub body: Bytes<'a>,
}

const SMALLEST_HEADER: usize = 8;

impl<'a> Chunk<'a> {
    /// The chunk that a file is, if it starts as one of this kind.
    pub fn root(file: &'a [u8], kind: u16) -> Result<Option<Self>, Error> {
        file.starts_with(&kind.to_le_bytes()).then(|| Self::at(Bytes { all: file, start: 0 })).transpose()
    }

    pub fn at(bytes: Bytes<'a>) -> Result<Self, Error> {
        let (whole, header_len) = (bytes.first(bytes.size(4)?)?, usize::from(bytes.u16(2)?));
        if header_len < SMALLEST_HEADER {
            return Err(bytes.broken("a header is too short"));
        }
        Ok(Self { kind: bytes.u16(0)?, whole, header: whole.first(header_len)?, body: whole.after(header_len)? })
    }

    /// The chunks in its body. The first error ends them.
    pub fn children(self) -> impl Iterator<Item = Result<Self, Error>> {
        let mut rest = Some(self.body);
        std::iter::from_fn(move || {
            let bytes = rest.take().filter(|rest| rest.all.len() >= SMALLEST_HEADER)?;
            let chunk = Self::at(bytes);
            rest = chunk.as_ref().ok().and_then(|chunk| bytes.after(chunk.whole.all.len()).ok());
            Some(chunk)
        })
    }
}
