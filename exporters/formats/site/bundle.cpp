#include "exporters/formats/site/bundle.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "exporters/page/wording.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {

EmbeddedFiles mustache_files();

namespace {

// Debian's build is a CommonJS script, without its notice.
std::string mustache_module() {
  return fmt::format(
      "/*! mustache.js, github.com/janl/mustache.js. MIT License. Copyright Chris Wanstrath, Jan "
      "Lehnardt and the mustache.js community. */ const module = {{ exports: {{}} }};\n"
      "const exports = module.exports;\n{}\nexport const Mustache = module.exports;\n",
      embedded_content(mustache_files(), "mustache.min.js"));
}

// Comments on lines of their own, and indents, are a fifth of what a browser would download.
std::vector<std::string> code_lines(std::string_view source) {
  std::vector<std::string> kept;
  bool is_in_comment = false;
  for (std::string& line : split_at(source, "\n")) {
    const std::size_t end = line.find("*/");
    const bool opens =
        line.starts_with("/*") && (end == std::string::npos || end + 2 == line.size());
    if (is_in_comment || opens) {
      is_in_comment = end == std::string::npos;
    } else if (!line.starts_with("//")) {
      kept.push_back(std::move(line));
    }
  }
  return kept;
}

std::string declared_name(std::string_view declaration) {
  const std::vector<std::string> words = split_at(declaration, " (");
  return *std::ranges::find_if(words, [](const std::string& word) {
    return !is_one_of(word, {"export", "async", "function", "const", "class"});
  });
}

// Each module becomes a function that returns its exports. No two import each other.
class Bundle {
 public:
  std::string text(const std::filesystem::path& entry) {
    const std::string last = body(entry, nullptr);
    return modules_ + last;
  }

 private:
  std::string variable_of(const std::filesystem::path& path) {
    if (!variables_.contains(path)) {
      std::vector<std::string> exports;
      const std::string code = body(path, &exports);
      variables_.emplace(path, fmt::format("$module{}", variables_.size()));
      modules_ += fmt::format("const {} = (() => {{\n{}return {{ {} }};\n}})();\n",
                              variables_.at(path), code, fmt::join(exports, ", "));
    }
    return variables_.at(path);
  }

  std::string binding(std::string statement, const std::filesystem::path& importer) {
    if (const std::size_t at = statement.find(" as "); at != std::string::npos) {
      return binding(statement.replace(at, 3, ":"), importer);
    }
    const std::vector<std::string> names = split_at(statement, "{}");
    const std::filesystem::path path = importer.parent_path() / split_at(statement, "'").at(1);
    return fmt::format("const {{ {} }} = {};\n", names.at(1), variable_of(path.lexically_normal()));
  }

  // With no `exports` to fill, it keeps its own.
  std::string body(const std::filesystem::path& path, std::vector<std::string>* exports) {
    constexpr std::string_view export_word = "export ";
    const std::string source = path.filename() == "mustache.js"
                                   ? mustache_module()
                                   : std::string(embedded_content(web_files(), path.native()));
    std::string code;
    std::string statement;
    for (std::string_view line : code_lines(source)) {
      if (!statement.empty() || line.starts_with("import ")) {
        statement += line;
        if (line.ends_with(';')) {
          code += binding(std::exchange(statement, {}), path);
        }
        continue;
      }
      if (exports != nullptr && line.starts_with(export_word)) {
        exports->push_back(declared_name(line));
        line.remove_prefix(export_word.size());
      }
      code.append(line).append("\n");
    }
    return code;
  }

  std::map<std::filesystem::path, std::string> variables_;
  std::string modules_;
};

}  // namespace

std::string bundled_module(std::string_view entry) {
  return Bundle().text(entry);
}

std::string bundled_styles(std::string_view path_start) {
  std::string styles(embedded_content(web_files(), "viewer/theme.css"));
  for (const auto& [path, content] : web_files()) {
    if (path.starts_with(path_start)) {
      styles += content;
    }
  }
  return fmt::format("{}\n", fmt::join(code_lines(styles), "\n"));
}

}  // namespace fitgrid
