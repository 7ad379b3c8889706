fitgrid_library(fitgrid_compute)
target_link_libraries(fitgrid_compute PUBLIC fitgrid_schema TBB::tbb PRIVATE Eigen3::Eigen)

# The fit's inner loop. Unoptimised, `calibrate` would take minutes in a debug build.
set_source_files_properties(calibration/fit.cpp speed/device_rates.cpp speed/serving.cpp
  PROPERTIES COMPILE_OPTIONS -O2)
