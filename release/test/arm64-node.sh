#!/usr/bin/env bash
# Unpacks Debian 13's Node for arm64 and its libraries into FOLDER, for `qemu-aarch64 -L FOLDER`.
# apt keeps its lists in a temporary folder, so nothing of this host changes.
#   release/test/arm64-node.sh FOLDER
set -euo pipefail
[ ! -e "$1/usr/bin/node" ] || exit 0
mkdir -p "$(dirname "$1")"
work=$(mktemp -d "$(realpath "$1").XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,archives/partial,root}
touch "$work/status"

# The mirror that this host takes its own packages from.
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $release" | sed -n 1p)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$work/sources.list"

apt_get() {
  apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$work/lists" -o Dir::State::status="$work/status" -o Dir::Cache="$work" \
    -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" "$@"
}
apt_get update
apt_get install --download-only --no-install-recommends nodejs
for package in "$work"/archives/*.deb; do dpkg-deb --extract "$package" "$work/root"; done
ln -s usr/lib "$work/root/lib"
mv -T "$work/root" "$1"
