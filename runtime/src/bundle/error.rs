//! Why a bundle was refused.

use core::fmt;

/// Why a bundle was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// It does not start as a bundle does.
    NotABundle,
    /// It ends early.
    Truncated,
    /// It was changed or damaged.
    Checksum,
    /// It is in this later version of the format.
    NewerFormat(u16),
    /// It needs a section that this runtime does not know.
    UnknownSection([u8; 4]),
    /// This part of it makes no sense.
    Malformed(&'static str),
    /// It has no signature.
    Unsigned,
    /// It was changed after it was signed.
    BadSignature,
    /// Its signer is not among the trusted keys.
    UntrustedKey,
    /// It is older than allowed.
    Outdated {
        /// Its serial.
        serial: u64,
        /// The lowest that is accepted.
        min_serial: u64,
    },
    /// Its time has passed.
    Expired {
        /// When, as Unix time in milliseconds.
        expires: i64,
    },
    /// It sets a flag that this runtime does not know.
    UnknownFlag {
        /// Which flags, as in "rule".
        of: &'static str,
        /// The flag's bit, from 0.
        bit: u32,
    },
    /// It holds a code that this runtime does not know.
    UnknownCode {
        /// The table in `docs/bundle-format.md` that lacks it.
        table: &'static str,
        /// The code.
        code: u8,
    },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotABundle => f.write_str("this is not a bundle; make one with `policyc build`"),
            Self::Truncated => f.write_str("the bundle is cut short; copy or download it again"),
            Self::Checksum => f.write_str("the bundle fails its checksum; copy or download it again"),
            Self::NewerFormat(version) => write!(f, "the bundle is in the newer format {version}; update the runtime"),
            Self::UnknownSection(tag) => {
                write!(f, "the bundle needs the unknown section `{}`; update the runtime", tag.escape_ascii())
            }
            Self::UnknownFlag { of, bit } => {
                write!(f, "the bundle sets the unknown {of} flag {bit}; update the runtime")
            }
            Self::UnknownCode { table, code } => {
                write!(f, "the bundle needs the unknown `{table}` code {code}; update the runtime")
            }
            Self::Malformed(part) => write!(f, "the bundle's {part} is malformed; build it again"),
            Self::Unsigned => f.write_str("the bundle is not signed; sign it with `policyc sign`"),
            Self::BadSignature => f.write_str("the bundle was changed after it was signed; get it again"),
            Self::UntrustedKey => f.write_str("the bundle is signed by a key that is not trusted"),
            Self::Outdated { serial, min_serial } => {
                write!(f, "the bundle's serial {serial} is below {min_serial}; get a newer one")
            }
            Self::Expired { expires } => write!(f, "the bundle expired at Unix time {expires} ms; get a newer one"),
        }
    }
}

impl core::error::Error for LoadError {}
