# shellcheck shell=bash
# Sourced from the repository's root: selects Rust 1.85, the oldest that the device crates support, with its Android
# and ARM targets. Installs it in the user's cache folder on first use.
source .ci/cache.sh
toolchain=$(cached rust-1.85 from_conda rust=1.85.0 rust-src=1.85.0 \
  rust-std-{aarch64-linux-android,armv7-linux-androideabi,x86_64-linux-android,aarch64-unknown-linux-gnu}=1.85.0)
export PATH=$toolchain/bin:$toolchain/lib/rustlib/x86_64-unknown-linux-gnu/bin:$PATH
export CARGO_TARGET_DIR=$PWD/target/cross
