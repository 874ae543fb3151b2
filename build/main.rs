//! Makes what the compiler carries with it: the shipped files and the fold table.

mod fold;
mod shipped;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("fold.bin"), fold::table())?;
    fs::write(out.join("policies.rs"), shipped::listing("policies", "policy")?)?;
    fs::write(out.join("currencies.rs"), shipped::listing("policies", "toml")?)?;
    fs::write(out.join("currency_names.rs"), shipped::listing("locales/currencies", "toml")?)?;
    fs::write(out.join("packs.rs"), shipped::listing("locales", "toml")?)
}
