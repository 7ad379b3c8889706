#include "exporters/formats/site/templates.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include <fmt/format.h>
#include <kainjow/mustache.hpp>
#include <nlohmann/json.hpp>

#include "exporters/formats/site/template_scopes.hpp"
#include "exporters/page/wording.hpp"
#include "schema/support/files.hpp"
#include "schema/support/suggestions.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

namespace mustache = kainjow::mustache;

constexpr std::size_t most_template_bytes = 1 << 20;
constexpr int deepest_partial = 16;

Error template_error(std::string_view name, std::string_view cause) {
  return {ExitCode::bad_input, fmt::format("the template {}.mustache: {}", name, cause)};
}

std::string without_indents(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  // Not by split_at, which would take a sixth of the time of drawing a page.
  std::string kept;
  kept.reserve(text.size());
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::size_t end = std::min(line.find('\r'), line.size());
    if (const std::string_view piece = trimmed(line.substr(0, end)); !piece.empty()) {
      kept.append(kept.empty() ? "" : "\n").append(piece);
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return kept;
}

// The library would parse a partial again at each use, and would follow a cycle until it crashed.
std::string expanded(const TemplateTexts& texts, const std::string& name, int depth = 0) {
  std::string text = without_indents(texts.at(name));
  for (std::size_t at = 0; (at = text.find("{{", at)) != std::string::npos;) {
    const std::size_t end = text.find("}}", at);
    const char kind = text[at + 2];
    if (end == std::string::npos || (kind != '>' && kind != '!')) {
      at += 2;
      continue;
    }
    const std::string partial(trimmed(std::string_view(text).substr(at + 3, end - at - 3)));
    if (kind == '>' && !texts.contains(partial)) {
      const auto names = std::views::keys(texts);
      throw template_error(name,
                           unknown_name_message("partial", partial, {names.begin(), names.end()}));
    }
    if (depth > deepest_partial || text.size() > most_template_bytes) {
      throw template_error(name, "it includes itself, or comes to more than 1 MiB");
    }
    const std::string filling = kind == '>' ? expanded(texts, partial, depth + 1) : "";
    text.replace(at, end + 2 - at, filling);
    at += filling.size();
  }
  return std::string(trimmed(text));
}

// Shows the library our JSON a value at a time, as its tags ask for them.
class JsonContext : public mustache::basic_context<std::string> {
 public:
  explicit JsonContext(TemplateScopes& scopes) : scopes_(scopes) {}

  // Unlike mustache.js, the library also enters the value of an inverted section.
  void push(const mustache::data* data) override {
    if (data->is_false() || data->is_empty_list()) {
      scopes_.push(scopes_.value_of_tag("."));
    } else {
      scopes_.push(data == &latest_ ? *latest_source_ : *items_.at(data));
    }
  }
  void pop() override { scopes_.pop(); }
  const mustache::data* get_partial(const std::string& /*name*/) const override { return nullptr; }

  const mustache::data* get(const std::string& tag) const override {
    const Json& value = scopes_.value_of_tag(tag);
    if (!value.is_array()) {
      latest_source_ = &value;
      latest_ = as_data(value);
      return &latest_;
    }
    // Only a list is still read after the next tag has been asked for.
    const mustache::data& list = lists_.emplace_back(mustache::list(value.size(), true));
    for (std::size_t place = 0; place < value.size(); ++place) {
      items_[&list.list_value()[place]] = &value[place];
    }
    return &list;
  }

 private:
  static mustache::data as_data(const Json& value) {
    if (value.is_object()) {
      return true;
    }
    if (value.is_null() || value.is_boolean()) {
      return value.is_boolean() && value.get<bool>();
    }
    const std::string text = plain_text(value);
    return text.empty() ? mustache::data(false) : mustache::data(text);
  }

  TemplateScopes& scopes_;
  mutable mustache::data latest_;
  mutable const Json* latest_source_ = nullptr;
  mutable std::deque<mustache::data> lists_;
  mutable std::unordered_map<const mustache::data*, const Json*> items_;
};

}  // namespace

TemplateTexts read_templates(const std::filesystem::path& own) {
  TemplateTexts texts;
  for (const auto& [path, content] : web_files()) {
    if (path.starts_with("templates/")) {
      texts[std::filesystem::path(path).stem()] = content;
    }
  }
  if (own.empty()) {
    return texts;
  }
  std::error_code failure;
  bool has_any = false;
  for (const auto& entry : std::filesystem::directory_iterator(own, failure)) {
    const std::string name = entry.path().stem();
    if (entry.path().extension() != ".mustache" || name.starts_with('.')) {
      continue;
    }
    const auto is_plain = [](char letter) {
      return is_ascii_letter(letter) || is_ascii_digit(letter) || letter == '-' || letter == '_';
    };
    if (!std::ranges::all_of(name, is_plain)) {
      throw template_error(name, "a name may hold only letters, digits, - and _");
    }
    if (!entry.is_regular_file() || entry.file_size() > most_template_bytes) {
      throw template_error(name, "it is not a plain file of at most 1 MiB");
    }
    texts[name] = read_file(entry.path());
    if (Json(texts[name]) != Json::parse(json_text(texts[name])) ||
        texts[name].find('\0') != std::string::npos) {
      throw template_error(name, "it is not in UTF-8");
    }
    has_any = true;
  }
  if (!has_any) {
    throw Error(ExitCode::usage,
                fmt::format("--templates {}: {}", own.string(),
                            failure ? failure.message() : "it holds no .mustache file"));
  }
  return texts;
}

TemplateTexts expanded_templates(const TemplateTexts& texts) {
  TemplateTexts whole;
  for (const auto& [name, text] : texts) {
    if (const mustache::mustache parsed(text); !parsed.is_valid()) {
      throw template_error(name, parsed.error_message() + " (bytes from its start)");
    }
    whole[name] = expanded(texts, name);
  }
  return whole;
}

struct Renderer::Parsed : std::map<std::string, mustache::mustache> {};

Renderer::Renderer(const TemplateTexts& expanded, const Addresses& addresses)
    : texts_(expanded), addresses_(addresses), parsed_(std::make_unique<Parsed>()) {}

Renderer::~Renderer() = default;

std::string Renderer::render(const std::string& name, std::vector<const Json*> scopes,
                             const std::string& root) {
  TemplateScopes stack(std::move(scopes), addresses_, root);
  JsonContext context(stack);
  try {
    // The viewer's library drops other empty lines than this one, so none is kept.
    return without_indents(
        parsed_->try_emplace(name, texts_.at(name)).first->second.render(context));
  } catch (const Error& error) {
    throw template_error(name, error.what());
  }
}

}  // namespace fitgrid
