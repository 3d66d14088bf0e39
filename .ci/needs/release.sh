# The install from git compiles the addon again. With a cache, that costs seconds.
debian ccache git
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD CCACHE_DIR=$PWD/build/ccache

# .ci/run makes a release, and unpacks Node for arm64 to run it under emulation.
debian qemu-user binutils debian-archive-keyring
export RELEASE_DIR=$PWD/build/release ARM64_NODE_DIR=$PWD/build/arm64-node

# For what musl's dynamic linker says of the addon.
debian musl-tools

conda_forge "$PWD/build/runtimes/conda" bin/deno bun=1.3.11 deno=2.8.0
# Only these two: that folder has other programs, which would hide this host's.
mkdir -p build/runtimes/path
ln -sf ../conda/bin/bun ../conda/bin/deno build/runtimes/path
export PATH=$PWD/build/runtimes/path:$PATH
