#include "exporters/formats/json/schemas.hpp"

#include <nlohmann/json.hpp>

#include "exporters/formats/json/typescript.hpp"
#include "exporters/page/wording.hpp"
#include "schema/grid/advice_columns.hpp"
#include "schema/grid/build_columns.hpp"
#include "schema/grid/cost_columns.hpp"
#include "schema/grid/ladder_columns.hpp"

namespace fitgrid {
namespace {

constexpr std::string_view common_schema = "schemas/common.schema.json";

Json reference_to(const std::string& name) {
  return {{"$ref", "#/$defs/" + name}};
}

// Defines the code too.
template <class Enum>
Json code_schema(Json& definitions) {
  definitions[code_type_name<Enum>()] = {{"enum", names_of<Enum>}};
  return reference_to(code_type_name<Enum>());
}

template <class T>
Json term_schema(const Sql<T>& term, Json& definitions) {
  Json schema;
  if constexpr (std::is_enum_v<T>) {
    schema = code_schema<T>(definitions);
  } else if constexpr (IsCodeSet<T>) {
    schema = {{"type", "array"}, {"items", code_schema<typename T::Code>(definitions)}};
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    schema = reference_to("Slug");
  } else if constexpr (std::is_same_v<T, Text>) {
    schema = {{"type", "string"}};
  } else if constexpr (std::is_same_v<T, bool>) {
    schema = {{"enum", {0, 1}}};
  } else {
    schema = {{"type", IsReal<T> ? "number" : "integer"}};
    if (term.most) {
      schema.update(Json{{"minimum", 0}, {"maximum", *term.most}});
    }
  }
  return term.is_nullable ? Json{{"anyOf", {schema, {{"type", "null"}}}}} : schema;
}

// Puts a description's columns before any properties that the definition already has.
void add_columns(Json& definitions, const char* name, auto described) {
  Json properties;
  described([&](const Column& column, const auto& term) {
    properties[column.name] = term_schema(term, definitions);
    properties[column.name]["description"] = column.meaning;
  });
  Json& definition = definitions.at(name);
  properties.update(definition.value("properties", Json::object()));
  definition["properties"] = std::move(properties);
}

// The files of schemas/ leave out what follows from elsewhere: without a "required" list every
// property but the "optional" is required, and "result_columns" names properties that are as in a
// Result.
void complete(Json& schema, const Json& result) {
  for (Json& part : schema) {
    if (part.is_structured()) {
      complete(part, result);
    }
  }
  if (!schema.is_object() || schema.value("type", Json()) != "object") {
    return;
  }
  for (const std::string name : schema.value("result_columns", Json::array())) {
    schema["properties"][name] = result.at(name);
  }
  schema.erase("result_columns");
  if (schema.contains("required")) {
    return;
  }
  const Json properties = schema.value("properties", Json::object());
  const Json optional = schema.value("optional", Json::array());
  schema.erase("optional");
  for (const auto& [name, property] : properties.items()) {
    if (std::find(optional.begin(), optional.end(), name) == optional.end()) {
      schema["required"].push_back(name);
    }
  }
}

Json shared_definitions() {
  Json definitions = Json::parse(embedded_content(web_files(), common_schema)).at("$defs");
  std::apply([&]<class... Enums>(Enums...) { (code_schema<Enums>(definitions), ...); },
             std::tuple<AlternativeKind, BandwidthClass, Estimator, MemoryKind, MoreModels,
                        PriceKind, QualityBasis, Skill, SplitMode, Tuning>{});
  add_columns(definitions, "Result", described_results);
  add_columns(definitions, "PageColumns", described_page);
  add_columns(definitions, "Need", described_needs);
  add_columns(definitions, "Support", described_support);
  add_columns(definitions, "Standing", described_standing);
  add_columns(definitions, "PickColumns", described_pick);
  add_columns(definitions, "Step", described_steps);
  add_columns(definitions, "Upgrade", described_upgrades);
  add_columns(definitions, "Rung", described_context_fits);
  add_columns(definitions, "Setup", described_setup);
  add_columns(definitions, "Plan", described_setup);
  add_columns(definitions, "RungLine", described_context_fits);
  add_columns(definitions, "ServingLine", described_serving);
  add_columns(definitions, "Serving", described_serving);
  add_columns(definitions, "BuildResult", described_builds);
  add_columns(definitions, "BuildLine", described_builds);
  add_columns(definitions, "Cost", described_costs);
  complete(definitions, {});
  return definitions;
}

// Calls use(path, schema, the shared definitions) for each document's schema.
void for_each_schema(const auto& use) {
  const Json shared = shared_definitions();
  for (const auto& [path, content] : web_files()) {
    if (path.ends_with(".schema.json") && path != common_schema) {
      Json schema = Json::parse(content);
      complete(schema, shared.at("Result").at("properties"));
      use(path, schema, shared);
    }
  }
}

}  // namespace

std::string document_types() {
  Json types = shared_definitions();
  for_each_schema([&](std::string_view /*path*/, const Json& schema, const Json& /*shared*/) {
    types.update(schema.value("$defs", Json::object()));
    types[schema.at("title").get<std::string>()] = schema;
  });
  return typescript_types(types);
}

// With the shared definitions copied in, a validator needs one file and no resolver.
void write_schemas(OutputDirectory& directory) {
  for_each_schema([&](std::string_view path, Json& schema, const Json& shared) {
    schema["$defs"].update(shared);
    directory.add(std::string(path), json_text(schema, 2) + '\n', Content::description);
  });
  directory.add("schemas/fitgrid.d.ts", document_types(), Content::description);
}

}  // namespace fitgrid
