#!/usr/bin/env bash
# Runs a command, in this folder and with these variables, in an emulated guest that has soft-RoCE and
# no network card. It needs no privilege. The exit status is the command's, or 125 if the guest died.
#   test/guest/run.sh COMMAND [ARGUMENT...]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
image=$here/../../build/guest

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

# Later processors have vector instructions, which are slow to emulate.
timeout --foreground "${GUEST_SECONDS:-7200}" qemu-system-x86_64 \
  -accel tcg,tb-size=512 -cpu Nehalem -smp "${GUEST_CORES:-1}" -m 3G \
  -nodefaults -nic none -display none -serial stdio -no-reboot \
  -kernel "$image/kernel" -initrd "$image/initrd" \
  -append 'console=ttyS0 quiet loglevel=3 panic=-1 no_timer_check mitigations=off' \
  -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
  -virtfs "local,path=${job//,/,,},mount_tag=job,security_model=none" </dev/null |
  sed --unbuffered 's/\r$//' || true
exit "$(cat "$job/status" 2>/dev/null || echo 125)"
