# shellcheck shell=bash
# Sourced by fuzz.sh and sanitize.sh, which share one build.
#
#   OKSTRA_SANITIZED_BUILD=DIR   where it is, in place of build-sanitized
#   OKSTRA_SKIP_BUILD=1          use it as it is

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
BUILD_DIR=$(realpath -m "${OKSTRA_SANITIZED_BUILD:-$SOURCE_DIR/build-sanitized}")

# build TARGET
build() {
  [[ -z ${OKSTRA_SKIP_BUILD:-} ]] || return 0
  if [[ ! -e $BUILD_DIR/build.ninja ]]; then
    cmake -S "$SOURCE_DIR" -B "$BUILD_DIR" -G Ninja -DOKSTRA_TESTS=ON -DOKSTRA_FUZZ=ON \
      -DCMAKE_CXX_COMPILER="${CXX:-clang++-19}" -DCMAKE_CXX_FLAGS='-O1 -gline-tables-only' \
      -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
  fi
  cmake --build "$BUILD_DIR" --parallel "$(nproc)" --target "$1"
} >&2
