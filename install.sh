#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'END'
usage: ./install.sh [--prefix DIR] [--test] [--demo] [-DNAME=VALUE...]
       ./install.sh [--prefix DIR] --uninstall

Installs any missing system packages, builds in build/, and installs git-okstra,
its man page and its completions for bash, zsh and fish.

  --prefix DIR   install under DIR (default: ~/.local)
  --test         also build and run the tests; nothing is installed if one fails
  --demo         then run 'git okstra demo'
  -DNAME=VALUE   pass a setting to CMake
  --uninstall    remove what was installed under DIR
  -h, --help     show this help
END
}

# say MESSAGE
say() {
  printf '%s\n' "$1" >&2
}

# die CODE MESSAGE HINT
die() {
  say "error: $2"
  say "hint: $3"
  exit "$1"
}

has_command() {
  command -v "$1" >/dev/null
}

# A row is a need, the program that meets it, and its package for apt, dnf and Homebrew. A library
# has no program, and a package of '-' comes with the system, or does not exist for it.
needs() {
  cat <<'END'
build  c++         g++                 gcc-c++             -
build  make        make                make                -
build  cmake       cmake               cmake               cmake
build  pkg-config  pkg-config          pkgconf-pkg-config  pkgconf
build  git         git                 git                 git
build  -           libcli11-dev        cli11-devel         cli11
build  -           libexpat1-dev       expat-devel         expat
build  -           libfmt-dev          fmt-devel           fmt
build  -           libgit2-dev         libgit2-devel       libgit2
build  -           libmd-dev           libmd-devel         libmd
build  -           libmd4c-dev         md4c-devel          md4c
build  -           libre2-dev          re2-devel           re2
build  -           libutf8proc-dev     utf8proc-devel      utf8proc
build  -           libyaml-cpp-dev     yaml-cpp-devel      yaml-cpp
build  -           nlohmann-json3-dev  json-devel          nlohmann-json
run    bwrap       bubblewrap          bubblewrap          -
test   -           catch2              catch-devel         catch2
test   gh          gh                  gh                  gh
test   git-crypt   git-crypt           git-crypt           git-crypt
test   git-lfs     git-lfs             git-lfs             git-lfs
test   pre-commit  pre-commit          pre-commit          pre-commit
test   ps          procps              procps-ng           -
test   python3     python3             python3             python
test   script      bsdutils            util-linux          -
test   ssh-keygen  openssh-client      openssh-clients     -
test   -           time                time                gnu-time
test   jq          jq                  jq                  jq
test   -           bash-completion     bash-completion     bash-completion@2
test   fish        fish                fish                fish
test   zsh         zsh                 zsh                 -
test   file        file                file                -
test   -           dpkg-dev            -                   -
END
}

package_manager() {
  local manager
  for manager in apt-get dnf brew; do
    if has_command "$manager"; then
      echo "$manager"
      return
    fi
  done
}

# has_package MANAGER PACKAGE
has_package() {
  case $1 in
    apt-get) [[ $(dpkg-query -W -f '${Status}' "$2" 2>/dev/null) == *'ok installed'* ]] ;;
    dnf) rpm -q --whatprovides "$2" >/dev/null ;;
    brew) brew list --versions "$2" >/dev/null ;;
  esac
}

# missing_packages MANAGER
missing_packages() {
  local need program apt dnf brew package
  needs | while read -r need program apt dnf brew; do
    case $1 in
      apt-get) package=$apt ;;
      dnf) package=$dnf ;;
      brew) package=$brew ;;
    esac
    if [[ $package == - || ($need == test && $tests == OFF) ]]; then
      continue
    fi
    if ! has_command "$program" && ! has_package "$1" "$package" </dev/null; then
      printf '%s ' "$package"
    fi
  done
}

as_root() {
  if [[ $(id -u) == 0 ]]; then
    "$@"
  elif has_command sudo; then
    sudo "$@"
  else
    say "there is no sudo to run: $*"
    return 1
  fi
}

# install_packages MANAGER PACKAGE...
install_packages() {
  case $1 in
    apt-get)
      # One unreachable source fails the update, though the others may have all that is needed.
      as_root apt-get update -qq || true
      as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${@:2}"
      ;;
    dnf) as_root dnf install -y "${@:2}" ;;
    brew) brew install "${@:2}" ;;
  esac
}

provide_packages() {
  local manager missing
  manager=$(package_manager)
  if [[ -z $manager ]]; then
    say "warning: found no apt, dnf or Homebrew; cmake/dependencies.cmake lists what the build needs"
    return
  fi
  read -r -a missing <<<"$(missing_packages "$manager")"
  if ((${#missing[@]} > 0)); then
    say "Installing with $manager: ${missing[*]}"
    if install_packages "$manager" "${missing[@]}"; then
      return
    fi
    [[ ${missing[*]} == bubblewrap ]] ||
      die 2 "cannot install the missing packages" \
        "have an administrator run: $manager install ${missing[*]}"
    say "warning: cannot install bubblewrap, so workers will have no sandbox"
  fi
}

build() {
  # A build folder keeps the generator that it started with.
  if has_command ninja && [[ ! -e $build_dir/CMakeCache.txt ]]; then
    settings+=(-G Ninja)
  fi
  if has_command ccache; then
    settings+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  fi
  cmake -S "$source_dir" -B "$build_dir" --log-level=WARNING \
    "-DOKSTRA_TESTS=$tests" "${settings[@]}"
  cmake --build "$build_dir" --parallel "$jobs"
}

# ctest ends with the names of the tests that failed or were skipped. Many tests wait for a good
# part of their time, hence the extra job.
run_tests() {
  ctest --test-dir "$build_dir" --parallel "$((jobs + 1))" --output-on-failure --no-tests=error ||
    die 1 "the tests failed, so nothing was installed" \
      "repeat them with: ctest --test-dir '$build_dir' --rerun-failed --output-on-failure"
}

install_program() {
  cmake --install "$build_dir" --prefix "$prefix" ||
    die 2 "cannot install under '$prefix'" "choose a folder that you can write to with --prefix DIR"
  if [[ :$PATH: != *":$prefix/bin:"* ]]; then
    say "warning: '$prefix/bin' is not on your PATH, so git will not find 'git okstra'"
    say "hint: add to your shell's profile: export PATH=\"$prefix/bin:\$PATH\""
  fi
  if [[ ${SHELL:-} == */zsh && $prefix != /usr/local ]]; then
    say "hint: for completions, add to .zshrc, before compinit: fpath+=('$prefix/share/zsh/site-functions')"
  fi
}

# Those of the installed files that are still there, with the list of them last.
installed_files() {
  local file list=$prefix/share/git-okstra/installed-files
  # An installation with no list has only these two files.
  local files=(bin/git-okstra share/man/man1/git-okstra.1)
  if [[ -f $list ]]; then
    IFS=$'\n' read -r -d '' -a files <"$list" || true
  fi
  for file in "${files[@]}"; do
    [[ $file == /* ]] || file=$prefix/$file
    if [[ -f $file || -L $file ]]; then
      printf '%s\n' "$file"
    fi
  done
}

uninstall_program() {
  local file files reply
  files=$(installed_files)
  [[ -n $files ]] ||
    die 1 "git-okstra is not installed under '$prefix'" "name the place with --prefix DIR"
  [[ $(dpkg-query --search "$prefix/bin/git-okstra" 2>/dev/null) != git-okstra:* ]] ||
    die 1 "the git-okstra under '$prefix' belongs to a package" "remove it with: apt remove git-okstra"
  say "warning: each repository with okstra's hooks needs 'git okstra uninstall' first; without the"
  say "  program, they refuse commits and pushes. For one that you missed, install it again."
  if [[ -t 0 ]]; then
    read -r -p 'Remove git-okstra now? [y/N] ' reply || true
    [[ $reply == [yY]* ]] || die 1 "nothing was removed" "repeat this once the hooks are gone"
  fi
  while IFS= read -r file; do
    rm -f -- "$file" || die 2 "cannot remove '$file'" "repeat this as the user who installed it"
    say "removed '$file'"
    # Other folders are shared with other programs.
    [[ ${file%/*} != */git-okstra ]] || rmdir -- "${file%/*}" 2>/dev/null || true
  done <<<"$files"
}

source_dir=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
build_dir=$source_dir/build
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}
prefix=~/.local
tests=OFF
demo=false
uninstall=false
settings=(-DCMAKE_BUILD_TYPE=Release '-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG'
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)

while (($# > 0)); do
  case $1 in
    --prefix=*) prefix=${1#*=} ;;
    --prefix)
      prefix=${2:-}
      (($# == 1)) || shift
      ;;
    --test) tests=ON ;;
    --demo) demo=true ;;
    --uninstall) uninstall=true ;;
    -D?*) settings+=("$1") ;;
    -h | --help)
      usage
      exit
      ;;
    *) die 2 "unknown argument '$1'" "see: ./install.sh -h" ;;
  esac
  shift
done

case $prefix in
  '' | -*) die 2 "'--prefix' needs a folder" "see: ./install.sh -h" ;;
  \~ | \~/*) prefix=$HOME${prefix#\~} ;;
  /*) ;;
  *) prefix=$PWD/$prefix ;;
esac
[[ $prefix == / ]] || prefix=${prefix%/}

if $uninstall; then
  [[ $tests == OFF && $demo == false ]] ||
    die 2 "'--uninstall' goes with neither '--test' nor '--demo'" "see: ./install.sh -h"
  uninstall_program
  exit
fi

provide_packages
build
if [[ $tests == ON ]]; then
  run_tests
fi
install_program
if $demo; then
  PATH=$prefix/bin:$PATH git okstra demo
fi
