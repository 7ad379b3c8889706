fitgrid_library(fitgrid_exporters)
fitgrid_embed(fitgrid_exporters wording_files ${CMAKE_CURRENT_SOURCE_DIR}/page *.json)
fitgrid_embed(fitgrid_exporters web_files ${CMAKE_CURRENT_SOURCE_DIR}/web *.json *.js *.d.ts *.css *.mustache *.svg)
target_link_libraries(fitgrid_exporters PUBLIC fitgrid_schema PRIVATE TBB::tbb ZLIB::ZLIB PkgConfig::DEFLATE)

# A site's scripts and styles, each joined with all that it imports.
find_program(ESBUILD esbuild REQUIRED)
find_path(MUSTACHE_JS_DIR mustache.js PATHS /usr/share/javascript/mustache REQUIRED)
set(browser_bundles viewer/boot.js viewer/main.js viewer/styles.css viewer/card.js viewer/card.css viewer/chosen-card.js)
set(bundles ${browser_bundles} server/handler.js)
set(bundle_dir ${CMAKE_CURRENT_BINARY_DIR}/bundles)
list(TRANSFORM bundles PREPEND ${bundle_dir}/ OUTPUT_VARIABLE bundle_paths)
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS web/*.js web/*.css)
set(bundle ${CMAKE_COMMAND} -E env NODE_PATH=${MUSTACHE_JS_DIR} ${ESBUILD} --bundle --format=esm --charset=utf8
  --legal-comments=inline --external:*.svg --log-level=warning --outbase=. --outdir=${bundle_dir})
add_custom_command(OUTPUT ${bundle_paths} DEPENDS ${web_sources} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/web
  COMMAND ${bundle} --minify ${browser_bundles}
  COMMAND ${bundle} server/handler.js
  VERBATIM)
fitgrid_embed(fitgrid_exporters bundle_files ${bundle_dir} ${bundles})
