fitgrid_library(fitgrid_exporters)
fitgrid_embed(fitgrid_exporters exporter_files ${CMAKE_CURRENT_SOURCE_DIR}
  *.json *.sql *.ts *.js *.css *.html *.svg)
target_link_libraries(fitgrid_exporters PUBLIC fitgrid_schema PRIVATE TBB::tbb ZLIB::ZLIB)
