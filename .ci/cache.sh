# shellcheck shell=bash
# What outlives a checkout: downloaded tools and built dependencies. The folder can be deleted between runs.
cache=${POLICYC_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/policyc}

short_hash() { sha256sum | cut -c1-16; }

# cached NAME INSTALLER PIN…: prints a tool's folder. The first call with these pins runs `INSTALLER FOLDER PIN…`.
# An installer's status is that of its last command, so it must join its commands with &&.
cached() (
  folder=$cache/$1-$(echo "${*:3}" | short_hash)
  mkdir -p "$cache" && exec 9>"$folder.lock" && flock 9 || exit
  if [[ ! -f $folder/.installed ]]; then
    rm -rf "$folder" && "$2" "$folder" "${@:3}" >&2 && touch "$folder/.installed" || exit
  fi
  echo "$folder"
)

# Two installations at once would share micromamba's downloads.
from_conda() { flock "$cache/conda.lock" micromamba create --quiet --yes --channel conda-forge --prefix "$@"; }

from_npm() { npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$@"; }

# Writes ARTIFACT.jar.
from_maven() {
  mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
    -DoutputDirectory="$1" -Dartifact="$2" -Dmdep.stripVersion -Dmdep.stripClassifier
}

# Gives a fresh clone the dependencies that an earlier run built.
restore_builds() {
  [[ ! -e target && -f $cache/builds.tar ]] || return 0
  mkdir target
  # Cargo goes by modification times. With every source newer than the archive, none of the project's own code is reused.
  if ! { tar -xf "$cache/builds.tar" -C target && git ls-files -z | xargs -0 touch -c; }; then
    echo "the saved builds cannot be used, so everything is built"
    rm -rf target
  fi
}

# save_builds STATUS: a run that failed may not have built everything, so the next one saves again.
save_builds() {
  local key partial=$cache/builds.tar.$$
  key=$({ rustc --version && git ls-files -s '*Cargo.lock' .ci; } | short_hash) || return 0
  [[ ! -f $cache/builds.tar || $(cat "$cache/builds.key" 2>/dev/null) != "$key" ]] || return 0
  if mkdir -p "$cache" &&
    tar -cf "$partial" --format=posix --ignore-failed-read --exclude=incremental -C target CACHEDIR.TAG debug release cross wasm &&
    mv "$partial" "$cache/builds.tar"; then
    (($1 == 0)) || key=incomplete
    echo "$key" >"$cache/builds.key"
  else
    echo "the builds could not be saved in $cache"
    rm -f "$partial"
  fi
}
