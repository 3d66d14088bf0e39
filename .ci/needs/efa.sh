# Debian's libfabric 1.17 with its headers, and conda-forge's 2.x beside it.
debian libfabric-dev libfabric-bin
prefix=$PWD/node_modules/.cache/libfabric-2
[ -e "$prefix/lib/libfabric.so.1" ] || micromamba create -y -q -p "$prefix" -c conda-forge 'libfabric>=2,<3' >/dev/null
export LIBFABRIC_2_DIR=$prefix/lib REQUIRE_LIBFABRIC=1
