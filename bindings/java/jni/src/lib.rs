//! The native half of the Java library.
//!
//! Requests and replies are `char[]` arrays, so that a call crosses JNI once and text never passes through JNI's
//! modified UTF-8. Java holds numbers from a table, not pointers, so a stale handle is only an error.

mod bundle;
mod entry;
mod export;
mod guard;
mod handles;
mod reply;
mod request;
mod screen;
mod verdict;

pub use request::Malformed;
pub use screen::decode_screen;

/// Why a call throws.
enum Error {
    Closed,
    Argument(String),
    Jni(jni::errors::Error),
}

impl From<Malformed> for Error {
    fn from(error: Malformed) -> Self {
        Self::Argument(error.to_string())
    }
}

impl From<jni::errors::Error> for Error {
    fn from(error: jni::errors::Error) -> Self {
        Self::Jni(error)
    }
}
