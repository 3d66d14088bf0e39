cmake_minimum_required(VERSION 3.16)
project(fakes LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD ON)
find_package(Threads REQUIRED)

include_directories(../../cpp)
add_compile_options(-Wall -Wextra)
link_libraries(Threads::Threads)

# Each fake is built into a folder of its own, so that a test chooses which ones it loads.
file(GLOB fakes CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(fake ${fakes})
  get_filename_component(folder ${fake} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
