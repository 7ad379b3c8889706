#pragma once

#include "exporters/directory/output_directory.hpp"
#include "exporters/reader/export_source.hpp"

namespace fitgrid {

// The folder variants/, if any selected model has one. docs/exports.md describes its files.
void write_variant_files(ExportSource& source, OutputDirectory& directory);

}  // namespace fitgrid
