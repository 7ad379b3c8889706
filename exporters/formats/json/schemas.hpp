#pragma once

#include <string>

#include "exporters/directory/output_directory.hpp"

namespace fitgrid {

// schemas/: a JSON Schema for each kind of document, and their TypeScript types.
void write_schemas(OutputDirectory& directory);

// The TypeScript types of the same documents.
std::string document_types();

}  // namespace fitgrid
