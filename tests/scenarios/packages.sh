#!/usr/bin/env bash
# Installs, packs and uninstalls the existing build. tests/long/packages.sh starts from a clone.
# shellcheck source=lib/harness.sh
source "$(dirname "$0")/lib/harness.sh"

BUILD_DIR=${OKSTRA_BINARY%/bin/*}
if ! hash cpack dpkg-shlibdeps || [[ ! -e $BUILD_DIR/CPackConfig.cmake ]]; then
  echo 'skipped: this needs dpkg-dev and a binary in its build folder'
  exit 77
fi

# pack GENERATOR
pack() {
  expect 0 cpack --config "$BUILD_DIR/CPackConfig.cmake" -G "$1" -B "$SANDBOX/packages"
}

# The installer by itself, with no sources and no build.
copy_installer() {
  cp "$SOURCE_DIR/install.sh" .
}

test_the_deb_has_what_debian_expects_and_runs_the_demo() {
  local depends
  umask 077
  pack DEB
  dpkg-deb --extract packages/git-okstra_*.deb root
  assert_equal "$(cd root && find . -type f -printf '%m %P\n' | sort -k 2)" \
    "755 usr/bin/git-okstra
644 usr/share/bash-completion/completions/git-okstra
644 usr/share/doc/git-okstra/copyright
644 usr/share/fish/vendor_completions.d/git-okstra.fish
644 usr/share/fish/vendor_conf.d/git-okstra.fish
644 usr/share/man/man1/git-okstra.1.gz
644 usr/share/zsh/vendor-completions/_git-okstra"
  assert_lacks "$(dpkg-deb --contents packages/*.deb)" drwx------
  zcmp root/usr/share/man/man1/git-okstra.1.gz "$SOURCE_DIR/man/git-okstra.1"
  assert_contains "$(<root/usr/share/doc/git-okstra/copyright)" "$(<"$SOURCE_DIR/LICENSE")"
  depends=$(dpkg-deb --field packages/*.deb Depends)
  assert_contains "$depends" 'git (>= 1:2.38)'
  assert_contains "$depends" 'libc6 (>= '
  # libgit2 is either a dependency or inside the binary, and then its licence goes along.
  [[ $depends == *libgit2* ]] || grep 'holds code of libgit2' root/usr/share/doc/git-okstra/copyright

  expect 0 env PATH="$SANDBOX/root/usr/bin:$PATH" git okstra demo demo
  assert_contains "$OUT" 'VERIFY: PASS'
  grep -F "$SANDBOX/root/usr/bin/git-okstra" demo/.git/hooks/pre-commit
}

test_the_tarball_is_a_prefix_that_can_be_uninstalled() {
  pack TGZ
  mkdir prefix
  tar -x -f packages/git-okstra-*.tar.gz -C prefix --strip-components 1
  assert_equal "$(prefix/bin/git-okstra --version)" "$(git okstra --version)"
  copy_installer
  ./install.sh --uninstall --prefix prefix
  assert_equal "$(find prefix -name '*okstra*')" ''
}

test_uninstalling_removes_what_was_installed_and_nothing_else() {
  local before prefix="$SANDBOX/my prefix"
  write "$prefix/bin/git-okstra-mine" 'mine'
  write "$prefix/share/doc/git-okstra/notes" 'mine'
  before=$(find "$prefix" -type f | sort)
  cmake --install "$BUILD_DIR" --prefix "$prefix"
  copy_installer
  expect 1 python3 "$SOURCE_DIR/tests/scenarios/lib/terminal.py" '[y/N]' '' -- \
    ./install.sh --uninstall --prefix "$prefix"
  [[ -x $prefix/bin/git-okstra ]]
  expect 0 ./install.sh --uninstall --prefix "$prefix"
  assert_contains "$ERR" "needs 'git okstra uninstall' first"
  assert_equal "$(find "$prefix" -type f | sort)" "$before"
  expect 1 ./install.sh --uninstall --prefix "$prefix"
  assert_contains "$ERR" 'is not installed under'
}

test_an_installation_without_a_list_is_removed_too() {
  write "$HOME/.local/bin/git-okstra" 'older'
  write "$HOME/.local/share/man/man1/git-okstra.1" 'older'
  copy_installer
  ./install.sh --uninstall
  assert_equal "$(find "$HOME/.local" -type f)" ''
}

run_tests
