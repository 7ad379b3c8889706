#include "exporters/formats/json/client_package.hpp"

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "exporters/formats/json/schemas.hpp"
#include "exporters/page/wording.hpp"

namespace fitgrid {

void write_client_package(OutputDirectory& directory) {
  constexpr std::string_view declarations = "types/";
  for (const auto& [path, content] : web_files()) {
    if (path == "client/package.json") {
      Json package = Json::parse(content);
      package["version"] = FITGRID_VERSION;
      directory.add(std::string(path), json_text(package, 2) + '\n', Content::description);
    } else if (path.starts_with("client/")) {
      directory.add(std::string(path), content, Content::description);
    } else if (path.starts_with("types/client/")) {
      directory.add(std::string(path.substr(declarations.size())), content, Content::description);
    }
  }
  directory.add("client/fitgrid.d.ts", document_types(), Content::description);
}

}  // namespace fitgrid
