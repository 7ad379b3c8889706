fitgrid_library(fitgrid_compute)
target_link_libraries(fitgrid_compute PUBLIC fitgrid_schema TBB::tbb PRIVATE Eigen3::Eigen)
