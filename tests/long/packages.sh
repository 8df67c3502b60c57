#!/usr/bin/env bash
# Clones the committed HEAD, installs and packs it, deletes the clone, and then runs the demo with the
# installed binary, the .deb's and the tarball's. It needs dpkg-dev, and makes an optimised build.
#
#   tests/long/packages.sh [-DNAME=VALUE...]
set -euo pipefail

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone -q "file://$top" checkout
checkout/install.sh --prefix "$scratch/installed" "$@"
cpack --config checkout/build/CPackConfig.cmake -B "$scratch/packages"
mv checkout/install.sh .
rm -rf checkout

dpkg-deb --extract packages/*.deb deb
dpkg-deb --field packages/*.deb Depends
mkdir tarball home
tar -x -f packages/*.tar.gz -C tarball --strip-components 1

for prefix in installed deb/usr tarball; do
  demo=$scratch/demo-${prefix%/*}
  env -i HOME="$scratch/home" PATH="$scratch/$prefix/bin:/usr/bin:/bin" git okstra demo "$demo" |
    tee demo.log
  grep -q 'VERIFY: PASS' demo.log
  # The hooks name the binary that installed them.
  grep -qF "$scratch/$prefix/bin/git-okstra" "$demo/.git/hooks/pre-commit"
done

./install.sh --uninstall --prefix "$scratch/installed" </dev/null
[[ -z $(find installed -type f) ]]
echo 'PASS: the installed binary, the .deb and the tarball each ran the demo without the checkout'
