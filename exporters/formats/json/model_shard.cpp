#include "exporters/formats/json/model_shard.hpp"

#include <nlohmann/json.hpp>

#include "exporters/formats/json/result_rows.hpp"
#include "exporters/formats/json/shard_plans.hpp"
#include "exporters/formats/json/standing.hpp"
#include "exporters/formats/json/view_json.hpp"
#include "schema/grid/build_columns.hpp"
#include "schema/sqlite/record_json.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

std::set<std::string> listed_devices(const std::map<std::string, HardwareLists>& by_mode) {
  std::set<std::string> devices;
  for (const auto& [mode, lists] : by_mode) {
    for (const auto& [name, slugs] : lists) {
      devices.insert(slugs.begin(), slugs.end());
    }
  }
  return devices;
}

class ShardWriter {
 public:
  ShardWriter(const Dimensions& dimensions, const Selection& selection, const ModelBlock& block,
              TextBuffer& out, ShardPiece piece)
      : dimensions_(dimensions),
        selection_(selection),
        block_(block),
        out_(out),
        piece_(piece),
        plans_(dimensions, selection, block),
        results_(piece == ShardPiece::part) {}

  void write() {
    if (piece_ == ShardPiece::part) {
      out_ << '{';
    } else {
      append_head();
    }
    if (piece_ != ShardPiece::head) {
      append_devices();
    }
    if (piece_ == ShardPiece::whole) {
      plans_.append_ladders(out_);
    }
    plans_.append_tables(out_);
    out_.close_list("}\n");
  }

 private:
  void append_head() {
    Json head = document_head("shard", "../");
    head["model"] = dimensions_.models[block_.model_id].slug;
    head["estimator"] = name_of(dimensions_.run.estimator);
    head["quants"] = kept_slugs(dimensions_.quants, selection_.quants);
    head["has_all_quants"] = !selection_.quants.is_filtered;
    head["columns"] = columns();
    add_advice(head);
    open_document(out_, head);
    append_listed_picks();
    plans_.append_tasks_and_needs(out_);
  }

  void append_devices() {
    append_pairs();
    plans_.append_plans(results_, out_);
    append_build_results();
    results_.append_tables_to(out_);
    steps_.append_to(out_, "steps");
    upgrades_.append_to(out_, "upgrades");
  }

  static Json columns() {
    Json names = ResultRows::columns();
    ShardPlans::add_columns(names);
    names["pick"] = pick_names();
    names["steps"] = column_names(described_steps);
    names["upgrades"] = column_names(described_upgrades);
    names["serving"] = column_names(described_serving);
    names["build_results"] = column_names(described_builds);
    for (const char* table : {"steps", "serving"}) {
      names[table].insert(names[table].end(), {"need", "machine_words"});
    }
    names["serving"].push_back("host_ram_gib");
    return names;
  }

  void add_advice(Json& head) const {
    const ModelAdvice& advice = block_.advice;
    head["builds"] = Json::array();
    for (const ListedBuild& build : advice.builds) {
      Json& entry = head["builds"].emplace_back(record_json(build));
      entry.erase("slot");
      entry.erase("quant_id");
      entry["has_page"] = build.quant_id.has_value();
    }
    head["more_models"] = name_of(advice.more_models);
    head["best_buys"] = nlohmann::json(advice.best_buys);
    for (const int workload : selection_.workloads.ids) {
      const std::string& slug = dimensions_.workloads[workload].slug;
      head["hardware_lists"][slug] = nlohmann::json(advice.hardware_lists.at(slug));
    }
    head["speed_digits"] = advice.speed_digits ? Json(*advice.speed_digits) : Json();
  }

  // The lists name devices whose pairs a filter, or a site's part of a shard, leaves out.
  void append_listed_picks() {
    append_key(out_, "listed") << '{';
    for (const int workload : selection_.workloads.ids) {
      const std::string& slug = dimensions_.workloads[workload].slug;
      append_key(out_, slug) << '{';
      for (const std::string& device : listed_devices(block_.advice.hardware_lists.at(slug))) {
        const auto found =
            std::ranges::lower_bound(dimensions_.hardware, device, {}, &Hardware::slug);
        append_pick(append_key(out_, device) << '[',
                    result_row(dimensions_, block_, found->id, workload));
        out_.close_list("],");
      }
      out_.close_list("},");
    }
    out_.close_list("},\n");
  }

  void append_pairs() {
    append_key(out_, "pairs") << '{';
    for (const int device : selection_.hardware.ids) {
      append_key(out_ << '\n', dimensions_.hardware[device].slug) << '{';
      for (const int workload : selection_.workloads.ids) {
        append_key(out_, dimensions_.workloads[workload].slug);
        append_pair(device, workload);
      }
      out_.close_list("},");
    }
    out_.close_list("},");
  }

  void append_pair(int device, int workload) {
    const ResultRow best = result_row(dimensions_, block_, device, workload);
    out_ << R"({"pick":[)";
    append_pick(out_, best);
    out_.close_list(R"(],"steps":[)");
    for (const Step& step : steps_of(best)) {
      values_.clear();
      step_columns(step, best, json_appender(values_));
      append_keys(step, values_);
      append_json(out_, steps_.place_of(values_.view()));
    }
    out_.close_list(R"(],"upgrades":[)");
    for (const Upgrade& upgrade : best.pick.offered_upgrades()) {
      values_.clear();
      upgrade_columns(upgrade, best, json_appender(values_));
      append_json(out_, upgrades_.place_of(values_.view()));
    }
    out_.close_list(R"(],"serving":[)");
    for (const Served& served : serving_of(best)) {
      serving_columns(served, dimensions_.quant(block_.needs[served.need_id].quant_id),
                      json_appender(out_ << '['));
      append_keys(served, out_);
      append_json(out_, gib(of<&Served::host_ram_mgib>(served)));
      out_.close_list("],");
    }
    out_.close_list(R"(],"results":[)");
    for (const int quant : selection_.quants.ids) {
      const ResultRow row = in_quant(best, quant);
      plans_.use_machine_words(row.cell.machine_words_id);
      results_.append(row, out_);
    }
    out_.close_list("]},");
  }

  void append_keys(const auto& row, TextBuffer& out) {
    append_json(out, std::int64_t{plans_.use_need(row.need_id)},
                std::int64_t{plans_.use_machine_words(row.machine_words_id)});
  }

  void append_build_results() {
    append_key(out_ << '\n', "build_results") << '{';
    for (const int device : selection_.hardware.ids) {
      append_key(out_ << '\n', dimensions_.hardware[device].slug) << '[';
      for (const BuildResult& result : build_results_on(block_, device)) {
        build_columns(result, json_appender(out_ << '['));
        out_.close_list("],");
      }
      out_.close_list("],");
    }
    out_.close_list("},");
  }

  const Dimensions& dimensions_;
  const Selection& selection_;
  const ModelBlock& block_;
  TextBuffer& out_;
  ShardPiece piece_;
  ShardPlans plans_;
  TextBuffer values_;
  ResultRows results_;
  SharedRows steps_;
  SharedRows upgrades_;
};

}  // namespace

void append_model_shard(const Dimensions& dimensions, const Selection& selection,
                        const ModelBlock& block, TextBuffer& out, ShardPiece piece) {
  ShardWriter(dimensions, selection, block, out, piece).write();
}

}  // namespace fitgrid
