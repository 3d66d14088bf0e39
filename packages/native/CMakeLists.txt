cmake_minimum_required(VERSION 3.16)
project(hawser LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cpp/*.cc)
# libfabric's calls are inline functions in its headers. The library itself is loaded at run time.
find_path(FABRIC_INCLUDE_DIR rdma/fabric.h HINTS /opt/amazon/efa/include)
# Installing the headers later makes the next build look for them again.
file(GLOB installed CONFIGURE_DEPENDS /usr/include/rdma/fabric.h /opt/amazon/efa/include/rdma/fabric.h)
if(NOT EXISTS "${FABRIC_INCLUDE_DIR}/rdma/fabric.h")
  message(STATUS "libfabric's headers were not found, so EFA and verbs are left out")
  list(FILTER sources EXCLUDE REGEX "/cpp/fabric/[^/]+$")
  set(FABRIC_INCLUDE_DIR "")
endif()
add_library(hawser SHARED ${sources})
set_target_properties(hawser PROPERTIES PREFIX "" SUFFIX ".node")
# Reading napi.h is most of each file's cost, so files are compiled in batches. No two may use one
# private name.
set_target_properties(hawser PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 19)
target_include_directories(hawser PRIVATE cpp)
target_include_directories(hawser SYSTEM PRIVATE ${CMAKE_JS_INC} ${FABRIC_INCLUDE_DIR})
target_compile_options(hawser PRIVATE -Wall -Wextra)
# A worker that is being terminated cannot take an exception; without the swallow it is fatal.
target_compile_definitions(hawser PRIVATE
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_link_libraries(hawser PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Node unloads an addon with the last worker that used it, while an unmapping thread may still run.
target_link_options(hawser PRIVATE "LINKER:-z,nodelete")

# For the tests: address,undefined or thread. What counts here is the time that the build takes.
if(SANITIZE)
  target_sources(hawser PRIVATE test/planted-leak.cc)
  target_compile_options(hawser PRIVATE -g1 -fsanitize=${SANITIZE} -fno-sanitize-recover=all)
  target_link_options(hawser PRIVATE -fsanitize=${SANITIZE})
endif()
