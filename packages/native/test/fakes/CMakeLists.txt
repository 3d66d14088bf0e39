cmake_minimum_required(VERSION 3.15)
project(fakes LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(Threads REQUIRED)

add_library(cuda SHARED cuda/context.cc cuda/memory.cc cuda/stream.cc)
set_target_properties(cuda PROPERTIES SOVERSION 1)
target_include_directories(cuda PRIVATE ../../cpp)
target_compile_options(cuda PRIVATE -Wall -Wextra)
target_link_libraries(cuda PRIVATE Threads::Threads)
