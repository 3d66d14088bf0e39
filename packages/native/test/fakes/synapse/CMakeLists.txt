add_library(Synapse SHARED synapse.cc)
