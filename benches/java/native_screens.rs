//! Prints each screen dump under a folder as one line of native JSON, for the Java benchmark.

use std::error::Error;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().nth(1).ok_or("name a folder of screen dumps")?;
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        // Folders of dumps also hold licences, labels and event files.
        if let Some(screen) = fs::read(path).ok().and_then(|bytes| policyc::read_screen(&bytes).ok()) {
            println!("{}", policyc::screen_json(&screen));
        }
    }
    Ok(())
}
