add_library(nrt SHARED cores.cc tensors.cc)
set_target_properties(nrt PROPERTIES SOVERSION 1)
