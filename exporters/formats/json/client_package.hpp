#pragma once

#include "exporters/directory/output_directory.hpp"

namespace fitgrid {

// client/: the modules, their type declarations and a package.json. It needs no file outside it.
void write_client_package(OutputDirectory& directory);

}  // namespace fitgrid
