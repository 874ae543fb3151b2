# shellcheck shell=bash disable=SC2034
# Sourced from the repository's root: the ABIs of the AAR, and what each is called elsewhere.
abis=(arm64-v8a armeabi-v7a x86_64)
declare -A rust_targets=([arm64-v8a]=aarch64-linux-android [armeabi-v7a]=armv7-linux-androideabi [x86_64]=x86_64-linux-android)
# Debian's name for the glibc that has the same calling convention.
declare -A glibc_targets=([arm64-v8a]=aarch64-linux-gnu [armeabi-v7a]=arm-linux-gnueabi [x86_64]=x86_64-linux-gnu)
min_sdk=$(sed -n 's/.*android:minSdkVersion="\([0-9]*\)".*/\1/p' bindings/java/android/src/main/AndroidManifest.xml)

fail() { echo "${0##*/}: $*" >&2; exit 1; }
