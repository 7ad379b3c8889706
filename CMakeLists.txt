cmake_minimum_required(VERSION 3.25)
project(fitgrid VERSION 1.0.0 LANGUAGES C CXX
  DESCRIPTION "Which LLM runs on which hardware, how fast, and at which quant")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(FITGRID_WERROR "Treat compiler warnings as errors" OFF)
option(FITGRID_SMALL_UNITS "Compile each subfolder apart, for quicker rebuilds" OFF)
set(FITGRID_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(spdlog REQUIRED)
find_package(SQLite3 3.38 REQUIRED) # STRICT tables and the ->> operator
find_package(SQLiteCpp REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

include(scripts/cmake/targets.cmake)
include(scripts/cmake/embed.cmake)

add_subdirectory(schema)
add_subdirectory(ingest)
add_subdirectory(compute)
add_subdirectory(exporters)
add_subdirectory(cli)
add_subdirectory(scripts/install)

option(BUILD_TESTING "Build the tests and the benchmark" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

option(FITGRID_FUZZ "Build the libFuzzer targets; needs Clang" OFF)
if(FITGRID_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
