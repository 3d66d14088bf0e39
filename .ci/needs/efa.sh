# Debian's libfabric 1.17 with its headers, and conda-forge's 2.x beside it.
debian libfabric-dev libfabric-bin
conda_forge "$PWD/build/libfabric-2" lib/libfabric.so.1 'libfabric>=2,<3'
export LIBFABRIC_2_DIR=$PWD/build/libfabric-2/lib REQUIRE_LIBFABRIC=1
