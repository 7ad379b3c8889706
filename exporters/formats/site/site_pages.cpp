#include "exporters/formats/site/site_pages.hpp"

#include <deque>

#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "exporters/formats/documents/pages_export.hpp"
#include "exporters/formats/json/view_json.hpp"
#include "exporters/formats/site/sitemap.hpp"
#include "exporters/page/costs.hpp"
#include "exporters/page/facts.hpp"
#include "schema/support/checksum.hpp"

namespace fitgrid {
namespace {

// They are drawn by the viewer. Their files only give them an address and a description.
constexpr auto viewer_views = name_list("compare", "heatmap", "accuracy");

Json faq_data(const Json& faq) {
  Json questions = Json::array();
  for (const Json& entry : faq) {
    questions.push_back({{"@type", "Question"},
                         {"name", entry.at("question")},
                         {"acceptedAnswer", {{"@type", "Answer"}, {"text", entry.at("answer")}}}});
  }
  return {{"@context", "https://schema.org"}, {"@type", "FAQPage"}, {"mainEntity", questions}};
}

Json json_of_cell(const SQLite::Column& column) {
  if (column.isNull()) {
    return nullptr;
  }
  return column.isText() ? Json(column.getString()) : Json(column.getDouble());
}

// Of its binary form, which is made in a fraction of the time that its text takes.
std::string facts_digest(const Json& facts) {
  std::string bytes;
  Json::to_cbor(facts, bytes);
  return Checksum().add(bytes).hex();
}

// All that decides a page's HTML beside its own facts: the templates, the words, and as much of
// `site` as a template names. So a new price leaves alone the pages that do not show it.
std::string frame_digest(const Json& site, const TemplateTexts& expanded) {
  Checksum digest;
  std::string tags;
  for (const auto& [name, text] : expanded) {
    tags += name == "pair" || name == "model" || name == "hardware" || name == "layout" ? text : "";
    digest.add(text);
  }
  const bool sees_all = tags.find("#site}}") != std::string::npos;
  for (const auto& [name, part] : site.items()) {
    if (sees_all || name == "wording" || name == "credits" || !part.is_structured() ||
        tags.find("site." + name) != std::string::npos) {
      digest.add(json_text(part));
    }
  }
  // A link is left out where its page is.
  for (const char* index : {"models", "hardware"}) {
    for (const Json& record : site.at(index).at(index)) {
      digest.add(record.at("slug").get<std::string>()).add(" ");
    }
  }
  return digest.hex();
}

struct SitePage {
  std::string view;
  std::string slug;
  std::string template_name;
  std::string title;
  std::string description;
  Json facts = Json::object();
  std::string json_ld;
};

SitePage plain_page(const std::string& view, const std::string& template_name, const Json& site) {
  const std::string code = view.empty() ? "home" : view;
  return {.view = view,
          .template_name = template_name,
          .title = wording("title", code),
          .description = worded("description", code, site.at("counts"))};
}

class PageWriter {
 public:
  PageWriter(ExportSource& source, const Json& site, const TemplateTexts& expanded,
             const Addresses& addresses, const TopPicks& top, OutputDirectory& directory)
      : source_(source),
        addresses_(addresses),
        top_(top),
        directory_(directory),
        pages_(source),
        site_(site),
        frame_digest_(frame_digest(site, expanded)),
        pages_by_lane_(source.lane_count()) {
    const Dimensions& dimensions = source.dimensions();
    const PageChoice opening = opening_choice(source, 0);
    shared_ = {{"site", site},
               {"speed_digits", site.at("speed_digits")},
               {"credits", site.at("credits")},
               {"choice",
                {{"workload", dimensions.workloads[opening.workload].slug},
                 {"mode", dimensions.modes.at(opening.mode).slug}}},
               {"has_real_addresses", !addresses.base_url().empty()}};
    while (renderers_.size() < source.lane_count()) {
      renderers_.emplace_back(expanded, addresses);
    }
  }

  void write(const std::vector<std::vector<int>>& pairs, const std::string& results_digest) {
    // The front page's key stands for all that any page is made from.
    const std::string inputs =
        results_digest.empty() ? "" : results_digest + frame_digest_ + facts_digest(site_);
    is_unchanged_ = add(plain_page("", "home", site_), 0, inputs);
    directory_.add("embed/index.html", renderers_[0].render("embed", {&shared_}, "../"),
                   Content::description);
    if (addresses_.base_url().empty()) {
      return;
    }
    add(plain_page("model", "model-list", site_));
    add(plain_page("hardware", "hardware-list", site_));
    add(plain_page("credits", "credits", site_));
    for (const std::string_view view : viewer_views) {
      add(plain_page(std::string(view), "waiting", site_));
    }
    // A host serves it at any depth, so it cannot find the root by a relative path.
    directory_.add("404.html",
                   html(plain_page("missing", "waiting", site_), 0, addresses_.base_path(), ""),
                   Content::description);
    add_rankings("model", "models", "hardware", "hardware");
    add_rankings("hardware", "hardware", "model", "models");
    std::vector<int> models = source_.selection().models.ids;
    std::erase_if(models, [&](int model) { return pairs[model].empty(); });
    source_.for_each(models, [&](Lane& lane, int model) {
      const Dimensions& dimensions = source_.dimensions();
      std::vector<int> devices = pairs[model];
      std::erase_if(devices, [&](int device) {
        return keep("can-run",
                    fmt::format("{}-on-{}", dimensions.models[model].slug,
                                dimensions.hardware[device].slug),
                    lane);
      });
      if (!devices.empty()) {
        lane.reader.read(dimensions, model, lane.block);
      }
      for (const int device : devices) {
        add_pair(lane, device);
      }
    });
    std::vector<std::string> urls;
    for (const std::vector<std::string>& some : pages_by_lane_) {
      urls.insert(urls.end(), some.begin(), some.end());
    }
    write_sitemap(std::move(urls), addresses_, directory_);
  }

 private:
  std::string html(const SitePage& page, std::size_t lane, const std::string& root,
                   const std::string& canonical) {
    Json frame = {{"root", root},
                  {"view", page.view},
                  {"page_slug", page.slug},
                  {"title", page.title},
                  {"description", page.description},
                  {"canonical", canonical},
                  {"json_ld", page.json_ld}};
    Renderer& renderer = renderers_[lane];
    frame["content"] = renderer.render(page.template_name, {&shared_, &frame, &page.facts}, root);
    return renderer.render("layout", {&shared_, &frame}, root) + '\n';
  }

  // Tells whether the earlier export's file would do.
  bool add(const SitePage& page, std::size_t lane = 0, const std::string& made_from = "") {
    const bool is_real = !addresses_.base_url().empty();
    const std::string path = is_real ? addresses_.of(page.view, page.slug) : "";
    const char* from_view = page.slug.empty() ? "../" : "../../";
    const char* from_front = is_real ? "./" : "";
    const std::string& url = pages_by_lane_[lane].emplace_back(addresses_.base_url() + path);
    if (directory_.reuse(path + "index.html", made_from, Content::description)) {
      return true;
    }
    directory_.add(path + "index.html",
                   html(page, lane, path.empty() ? from_front : from_view, url),
                   Content::description, made_from);
    return false;
  }

  // Drawing takes longer than working out the facts, so a page whose own are as before is kept.
  void add_of_record(const SitePage& page, const Lane& lane) {
    add(page, lane.number, frame_digest_ + facts_digest(page.facts));
  }

  bool keep(const std::string& view, const std::string& slug, const Lane& lane) {
    const std::string path = addresses_.of(view, slug);
    if (!is_unchanged_ || !directory_.keep(path + "index.html")) {
      return false;
    }
    pages_by_lane_[lane.number].push_back(addresses_.base_url() + path);
    return true;
  }

  // The rows that client/rankings.js gives for the same page.
  Json ranking(Lane& lane, const std::string& kind, const std::string& slug,
               const std::string& other, const std::string& other_view) const {
    SQLite::Statement query(
        lane.database,
        fmt::format(
            "SELECT r.*, name{} FROM rankings r CROSS JOIN {} ON slug = {} WHERE {} = ? "
            "AND workload = ? AND mode = ? ORDER BY rank_score DESC, decode_tok_s DESC, slug",
            other == "model" ? ", params_b" : "", other_view, other, kind));
    const Json& choice = shared_.at("choice");
    SQLite::bind(query, slug, choice.at("workload").get<std::string>(),
                 choice.at("mode").get<std::string>());
    Json rows = Json::array();
    while (query.executeStep()) {
      if (addresses_.is_exported(other + '/' + query.getColumn(other.c_str()).getString())) {
        Json& row = rows.emplace_back(Json::object());
        for (int place = 0; place < query.getColumnCount(); ++place) {
          const SQLite::Column column = query.getColumn(place);
          row[column.getName()] = json_of_cell(column);
        }
        if (other == "hardware") {
          const Dimensions& dimensions = source_.dimensions();
          const GridHardware& device =
              *find_slug(dimensions.hardware, row.at(other).get<std::string>());
          row.update(price_members(dimensions, device));
          row["tok_s_per_machine_usd"] =
              term_json(tok_s_per_machine_usd(device, row.at("decode_tok_s").get<double>()));
        }
      }
    }
    return rows;
  }

  std::int64_t unsupported_count(Lane& lane, const std::string& kind, const std::string& slug,
                                 const std::string& other) const {
    SQLite::Statement query(
        lane.database,
        fmt::format(
            "SELECT {} FROM best_fits WHERE {} = ? AND workload = ? AND fit = 'unsupported'", other,
            kind));
    SQLite::bind(query, slug, shared_.at("choice").at("workload").get<std::string>());
    std::int64_t count = 0;
    while (query.executeStep()) {
      count += addresses_.is_exported(other + '/' + query.getColumn(0).getString()) ? 1 : 0;
    }
    return count;
  }

  void add_rankings(const std::string& kind, const std::string& view, const std::string& other,
                    const std::string& other_view) {
    const Json& records = site_.at(view).at(view);
    source_.for_each(all_ids(records.size()), [&](Lane& lane, int place) {
      const Json& record = records[place];
      const std::string slug = record.at("slug");
      if (keep(kind, slug, lane)) {
        return;
      }
      Json rows = ranking(lane, kind, slug, other, other_view);
      const std::int64_t unsupported =
          rows.empty() ? unsupported_count(lane, kind, slug, other) : 0;
      const char* why_none = unsupported > 0 ? "unsupported" : "none";
      const Json counts = {{"unsupported_count", unsupported},
                           {"name", record.at("name")},
                           {"count", rows.size()},
                           {"total", site_.at(other_view).at(other_view).size()},
                           {"best", rows.empty() ? Json() : rows.front().at("name")}};
      SitePage page = {.view = kind,
                       .slug = slug,
                       .template_name = kind,
                       .title = worded("title", "one_" + kind, counts),
                       .description = worded_variant("description", "one_" + kind,
                                                     rows.empty() ? why_none : "", counts),
                       .facts = counts};
      page.facts[kind] = record;
      if (kind == "hardware") {
        const int device = source_.selection().hardware.ids[place];
        const auto workload = static_cast<int>(opening_choice(source_, device).workload);
        page.facts.update(
            price_members(source_.dimensions(), source_.dimensions().hardware[device]));
        page.facts["top"] = top_.by_ram(device, workload).at("usual");
      }
      page.facts["listed"] = rows.size();
      page.facts["rows"] = std::move(rows);
      add_of_record(page, lane);
    });
  }

  // views/pair.js gives the handler the same head.
  void add_pair(Lane& lane, int device) {
    SitePage page = {
        .view = "can-run", .template_name = "pair", .facts = pages_.page(lane, device)};
    page.slug = page.facts.at("slug");
    page.title = page.facts.at("title");
    page.description = worded("description", "pair",
                              {{"verdict", page.facts.at("verdict").at("text")},
                               {"summary", page.facts.at("summary").at("text")}});
    page.json_ld = json_text(faq_data(page.facts.at("faq")));
    add_of_record(page, lane);
  }

  ExportSource& source_;
  const Addresses& addresses_;
  const TopPicks& top_;
  OutputDirectory& directory_;
  PageMaker pages_;
  const Json& site_;
  std::string frame_digest_;
  bool is_unchanged_ = false;  // whether the earlier export was made from the very same
  Json shared_;                // what every template sees
  std::deque<Renderer> renderers_;
  std::vector<std::vector<std::string>> pages_by_lane_;
};

}  // namespace

std::int64_t page_files_without_pairs(const Selection& selection, std::int64_t most_files) {
  constexpr std::int64_t single_pages = 6;  // the front, card, credits, two lists and 404.html
  return single_pages + std::ssize(viewer_views) + std::ssize(selection.models.ids) +
         std::ssize(selection.hardware.ids) + most_sitemap_files(most_files);
}

void write_site_pages(ExportSource& source, const Json& site, const TemplateTexts& expanded,
                      const Addresses& addresses, const std::vector<std::vector<int>>& pairs,
                      const TopPicks& top, const std::string& results_digest,
                      OutputDirectory& directory) {
  PageWriter(source, site, expanded, addresses, top, directory).write(pairs, results_digest);
}

}  // namespace fitgrid
