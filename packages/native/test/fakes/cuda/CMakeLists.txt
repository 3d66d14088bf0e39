file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(cuda SHARED ${sources})
set_target_properties(cuda PROPERTIES SOVERSION 1)
