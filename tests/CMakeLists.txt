find_package(GTest REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib) # serves the mock Hub
include(GoogleTest)

add_library(inject_fault MODULE preload/inject_fault.c)
set_target_properties(inject_fault PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(inject_fault PRIVATE -fno-sanitize=all)
target_link_options(inject_fault PRIVATE -fno-sanitize=all)

add_executable(fitgrid_tests)
fitgrid_sources(fitgrid_tests support unit cli fuzz/targets)
if(FITGRID_PRECOMPILE)
  target_precompile_headers(fitgrid_tests PRIVATE <gmock/gmock.h>)
endif()
add_dependencies(fitgrid_tests fitgrid inject_fault)
target_link_libraries(fitgrid_tests PRIVATE
  fitgrid_ingest fitgrid_compute fitgrid_exporters GTest::gmock GTest::gtest_main PkgConfig::HTTPLIB)
# Tests are not worth the optimiser's time; the code they test is optimised.
target_compile_options(fitgrid_tests PRIVATE -O0)
set_source_files_properties(support/locations.cpp PROPERTIES
  COMPILE_DEFINITIONS "FITGRID_PROGRAM=\"${PROJECT_BINARY_DIR}/fitgrid\";FITGRID_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
gtest_discover_tests(fitgrid_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

# scripts/bench.sh runs it. It is no test, but it is built with them so that it stays in step.
add_executable(fitgrid_bench support/locations.cpp support/process.cpp
  support/real_repos.cpp support/sandbox.cpp)
fitgrid_sources(fitgrid_bench bench)
target_link_libraries(fitgrid_bench PRIVATE fitgrid_ingest fitgrid_compute)
