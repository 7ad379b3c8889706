#pragma once

// A page should cost few requests, and an edge host takes one file, so the export joins modules.

#include <string>
#include <string_view>

namespace fitgrid {

// The module at that path of exporters/web, with all that it imports. It knows only the forms that
// our modules use: `import { a, b as c } from`, and `export` before a declaration.
std::string bundled_module(std::string_view entry);

// The style sheets whose paths start so, after the theme.
std::string bundled_styles(std::string_view path_start);

}  // namespace fitgrid
