add_library(ibverbs SHARED ibverbs/ibverbs.cc)
set_target_properties(ibverbs PROPERTIES SOVERSION 1)

find_path(FABRIC_INCLUDE_DIR rdma/fabric.h HINTS /opt/amazon/efa/include)
# Installing the headers later makes the next build look for them again.
file(GLOB installed CONFIGURE_DEPENDS /usr/include/rdma/fabric.h /opt/amazon/efa/include/rdma/fabric.h)
if(NOT FABRIC_INCLUDE_DIR)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(fabric SHARED ${sources})
set_target_properties(fabric PROPERTIES SOVERSION 1)
target_include_directories(fabric SYSTEM PRIVATE ${FABRIC_INCLUDE_DIR})
target_link_libraries(fabric ${CMAKE_DL_LIBS})
target_link_options(fabric PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/symbols.map")

# A sysfs with two PCI switches. Each has two NICs, and one of the fake libcuda's GPUs.
set(sys ${CMAKE_CURRENT_BINARY_DIR}/sys)
file(MAKE_DIRECTORY ${sys}/bus/pci/devices ${sys}/bus/pci/drivers/efa ${sys}/class/infiniband/efa_0)
foreach(bus 10 20)
  foreach(slot 1b.0 1b.1 1c.0)
    set(device ${sys}/devices/pci0000:00/0000:00:${bus}.0/0000:${bus}:${slot})
    file(MAKE_DIRECTORY ${device})
    file(CREATE_LINK ${device} ${sys}/bus/pci/devices/0000:${bus}:${slot} SYMBOLIC)
  endforeach()
endforeach()
set(first ${sys}/bus/pci/devices/0000:10:1b.0)
file(CREATE_LINK ${sys}/bus/pci/drivers/efa ${first}/driver SYMBOLIC)
file(CREATE_LINK ${first} ${sys}/class/infiniband/efa_0/device SYMBOLIC)

# The same bus, with four InfiniBand ports in the place of EFA.
set(verbs ${CMAKE_CURRENT_BINARY_DIR}/sys-verbs)
foreach(nic 0 1 2 3)
  file(WRITE ${verbs}/class/infiniband/mlx5_${nic}/ports/1/state "4: ACTIVE\n")
  file(WRITE ${verbs}/class/infiniband/mlx5_${nic}/ports/1/rate "200 Gb/sec (4X HDR)\n")
endforeach()
file(CREATE_LINK ${sys}/bus ${verbs}/bus SYMBOLIC)
