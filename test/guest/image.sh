#!/usr/bin/env bash
# Makes the kernel and the initial file system of the soft-RoCE guest, unless FOLDER has them.
# Debian's packages are only unpacked, so nothing of this host changes.
#   test/guest/image.sh FOLDER
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
for program in qemu-system-x86_64 cpio xz /sbin/depmod rdma; do
  command -v "$program" >/dev/null && continue
  echo "$program is missing. Install the packages that .ci/needs/verbs.sh names." >&2
  exit 125
done
mkdir -p "$1"
cd "$1"
[ initrd -nt "$here/init" ] && [ initrd -nt "$here/image.sh" ] && exit

# Debian 12 has this kernel beside its default one.
if [ ! -d packages ]; then
  kernel=$(apt-cache depends "${GUEST_KERNEL:-linux-image-6.12-amd64}" | grep -om1 'linux-image-[0-9.]*+[^ ]*')
  rm -rf unpacking && mkdir unpacking
  (cd unpacking && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$kernel" busybox-static)
  for package in unpacking/*.deb; do dpkg-deb --extract "$package" unpacking; done
  rm unpacking/*.deb
  mv unpacking packages
fi
release=$(ls packages/lib/modules)
cp "packages/boot/vmlinuz-$release" kernel
/sbin/depmod --basedir packages "$release"

rm -rf tree
mkdir -p tree/{bin,modules}
cp packages/bin/busybox tree/bin
cp "$here/init" tree
wanted=(virtio_pci 9pnet_virtio 9p overlay crc32_generic dummy rdma_rxe rdma_ucm)
while read -r verb path _; do
  name=$(basename "$path" .xz)
  [ "$verb" = insmod ] && [ ! -e "tree/modules/$name" ] || continue
  xz --decompress --stdout --force "$path" >"tree/modules/$name"
  echo "$name" >>tree/modules/order
done < <(/sbin/modprobe --dirname "$PWD/packages" --set-version "$release" --show-depends --all "${wanted[@]}")
(cd tree && find . | cpio --quiet --create --format newc) >initrd.new
mv initrd.new initrd
