#include "exporters/formats/json/summaries.hpp"

#include <algorithm>
#include <tuple>

#include <nlohmann/json.hpp>

#include "exporters/formats/json/json_row.hpp"
#include "exporters/formats/json/view_json.hpp"

namespace fitgrid {
namespace {

// The places of the standings, best first, as the `rankings` view is meant to be ordered.
void append_order(const std::vector<Standing>& standings, const Mode& mode, TextBuffer& out) {
  std::vector<std::tuple<std::int64_t, std::int32_t, std::int64_t>> order;
  order.reserve(standings.size());
  for (const Standing& standing : standings) {
    order.emplace_back(-rank_score(standing.cell(), standing.pick(), mode).value.units,
                       -standing.decode_centi_tok_s, std::ssize(order));
  }
  std::ranges::sort(order);
  append_key(out, mode.slug) << '[';
  for (const auto& [score, speed, place] : order) {
    append_json(out, place);
  }
  out.close_list("],");
}

}  // namespace

Standing::Standing(const ResultRow& recommended)
    : required_mgib(recommended.cell.required_mgib),
      ttft_ms(recommended.cell.ttft_ms),
      decode_centi_tok_s(static_cast<std::int32_t>(recommended.cell.decode_centi_tok_s)),
      safe_context_tokens(static_cast<std::int32_t>(recommended.cell.safe_context_tokens)),
      max_users(recommended.cell.max_users),
      quant_id(static_cast<std::uint16_t>(recommended.quant.id)),
      fit(recommended.outcome.fit),
      grade(recommended.outcome.grade),
      score(recommended.cell.score),
      responsiveness_pct(static_cast<std::uint8_t>(recommended.pick.responsiveness_pct)),
      serving_pct(static_cast<std::uint8_t>(recommended.pick.serving_pct)),
      score_remainder_centi(static_cast<std::int8_t>(recommended.pick.score_remainder_centi)),
      has_speed(recommended.cell.has_speed),
      has_bands(recommended.cell.has_bands),
      has_safe_context(recommended.cell.has_safe_context) {}

Pick Standing::pick() const {
  return {.responsiveness_pct = responsiveness_pct,
          .serving_pct = serving_pct,
          .score_remainder_centi = score_remainder_centi};
}

GridCell Standing::cell() const {
  return {.has_speed = has_speed,
          .has_bands = has_bands,
          .has_safe_context = has_safe_context,
          .score = score,
          .outcome = {fit, grade},
          .required_mgib = required_mgib,
          .decode_centi_tok_s = decode_centi_tok_s,
          .ttft_ms = ttft_ms,
          .safe_context_tokens = safe_context_tokens,
          .max_users = max_users};
}

Summaries::Summaries(const ExportSource& source)
    : dimensions_(source.dimensions()),
      selection_(source.selection()),
      by_model_(dimensions_.models.size()) {}

void Summaries::add(const ModelBlock& block) {
  std::vector<Standing>& standings = by_model_[block.model_id];
  const std::int64_t workloads = dimensions_.shape().workloads;
  standings.reserve(block.picks.size());
  for (std::int64_t place = 0; place < std::ssize(block.picks); ++place) {
    standings.emplace_back(result_row(dimensions_, block, place / workloads, place % workloads));
  }
}

const Standing& Summaries::standing(int model, int device, int workload) const {
  return by_model_[model][dimensions_.shape().pick_index(device, workload)];
}

void Summaries::append_ranked_models(int device, int workload, TextBuffer& out) const {
  std::vector<Standing> ranked;
  out << R"({"rows":[)";
  for (const int model : selection_.models.ids) {
    if (const Standing& pair = standing(model, device, workload); pair.grade != Grade::f) {
      ranked.push_back(pair);
      append_json(out << '[', dimensions_.models[model].slug);
      append_standing(out, dimensions_, dimensions_.hardware[device],
                      dimensions_.quant(pair.quant_id), pair.pick(), pair.cell());
      out.close_list("],");
    }
  }
  out.close_list(R"(],"rankings":{)");
  for (const Mode& mode : dimensions_.modes) {
    append_order(ranked, mode, out);
  }
  out.close_list("}},");
}

void Summaries::append_device_summary(int device, const std::vector<int>& workloads,
                                      TextBuffer& out) const {
  Json head = document_head("summary", "../");
  head["hardware"] = dimensions_.hardware[device].slug;
  head["columns"] = standing_names();
  head["columns"].insert(head["columns"].begin(), "model");
  open_document(out, head);
  append_key(out, "workloads") << '{';
  for (const int workload : workloads) {
    append_key(out << '\n', dimensions_.workloads[workload].slug);
    append_ranked_models(device, workload, out);
  }
  out.close_list("}}\n");
}

void Summaries::append_heat_map(int workload, TextBuffer& out) const {
  Json head = document_head("heatmap", "../");
  head["workload"] = dimensions_.workloads[workload].slug;
  head["fits"] = names_of<Fit>;
  head["hardware"] = kept_slugs(dimensions_.hardware, selection_.hardware);
  open_document(out, head);
  append_key(out, "models") << '{';
  for (const int model : selection_.models.ids) {
    append_key(out << '\n', dimensions_.models[model].slug) << '"';
    for (const int device : selection_.hardware.ids) {
      out << static_cast<char>('0' + static_cast<int>(standing(model, device, workload).fit));
    }
    out << "\",";
  }
  out.close_list("}}\n");
}

}  // namespace fitgrid
