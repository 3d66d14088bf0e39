# The soft-RoCE guest. It fetches its kernel from Debian as it first starts.
debian qemu-system-x86 kmod cpio xz-utils iproute2 ibverbs-providers libibverbs-dev
