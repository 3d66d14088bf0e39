file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(cuda SHARED ${sources})
add_library(nvtx3interop SHARED nvtx/nvtx.cc)
set_target_properties(cuda nvtx3interop PROPERTIES SOVERSION 1)

add_library(caller MODULE caller/caller.cc)
set_target_properties(caller PROPERTIES PREFIX "" SUFFIX ".node")
target_link_libraries(caller ${CMAKE_DL_LIBS})
