# Builds the files that match the patterns into `target`, so that the program needs nothing beside
# it. Defines `fitgrid::EmbeddedFiles fitgrid::<function>()`; paths are relative to `root`.
function(fitgrid_embed target function root)
  set(files ${ARGN})  # a file that is named in full may be one that the build makes
  if(files MATCHES "[*]")
    list(TRANSFORM ARGN PREPEND "${root}/" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${patterns})
  endif()
  set(symbols "")
  set(entries "")
  set(index 0)
  foreach(file IN LISTS files)
    set(begin "fitgrid_${function}_${index}")
    string(APPEND symbols
      "asm(R\"asm(.pushsection .rodata\n${begin}: .incbin \"${root}/${file}\"\n${begin}_end: .byte 0\n.popsection)asm\");\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${begin}[], ${begin}_end[];\n")
    string(APPEND entries "      {\"${file}\", {${begin}, ${begin}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <vector>

#include "schema/support/embedded.hpp"

@symbols@
namespace fitgrid {
EmbeddedFiles @function@() {
  static const std::vector<EmbeddedFile> files = {
@entries@  };
  return files;
}
}  // namespace fitgrid
]])
  list(TRANSFORM files PREPEND "${root}/")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}")
  target_sources(${target} PRIVATE ${source})
endfunction()
