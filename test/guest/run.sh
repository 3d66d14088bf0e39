#!/usr/bin/env bash
# Runs a command, in this folder and with these variables, in an emulated guest that has soft-RoCE and
# no network card. It needs no privilege. The exit status is the command's, or 125 if the guest died.
#   test/guest/run.sh COMMAND [ARGUMENT...]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
image=$here/../../build/guest

for program in qemu-system-x86_64 cpio xz /sbin/depmod rdma; do
  command -v "$program" >/dev/null && continue
  echo "$program is missing. Install the packages that .ci/needs/verbs.sh names." >&2
  exit 125
done
"$here/image.sh" "$image"

job=$(mktemp -d)
trap 'rm -r "$job"' EXIT
{
  export -p
  echo 'export SOFT_ROCE_GUEST=1; set -e; ulimit -l unlimited -n 65536'
  printf '%q\ncd %q\n' "$here/ports.sh" "$PWD"
  # Through a pipe, so that no program takes the console for a terminal.
  printf '%q ' "$@"
  echo '</dev/null 2>&1 | cat; exit "${PIPESTATUS[0]}"'
} >"$job/command"

timeout --foreground "${GUEST_SECONDS:-7200}" qemu-system-x86_64 \
  -accel tcg,tb-size=512 -cpu max -smp "${GUEST_CORES:-2}" -m 4G \
  -nodefaults -nic none -display none -serial stdio -no-reboot \
  -kernel "$image/kernel" -initrd "$image/initrd" \
  -append 'console=ttyS0 quiet loglevel=3 panic=-1 no_timer_check mitigations=off' \
  -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
  -virtfs "local,path=${job//,/,,},mount_tag=job,security_model=none" </dev/null |
  sed --unbuffered 's/\r$//' || true
exit "$(cat "$job/status" 2>/dev/null || echo 125)"
