# The install from git compiles the addon again. With a cache, that costs seconds.
debian ccache git
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD CCACHE_DIR=$PWD/build/ccache
