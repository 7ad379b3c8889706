fitgrid_library(fitgrid_ingest)
fitgrid_embed(fitgrid_ingest bundled_files ${PROJECT_SOURCE_DIR}/catalog *.csv *.json *.jsonl)
target_link_libraries(fitgrid_ingest PUBLIC fitgrid_schema PRIVATE CURL::libcurl ${CSV_LIBRARY})
