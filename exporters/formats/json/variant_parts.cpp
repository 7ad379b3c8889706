#include "exporters/formats/json/variant_parts.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "exporters/formats/json/shard_plans.hpp"
#include "exporters/formats/json/view_json.hpp"
#include "exporters/page/facts.hpp"
#include "schema/sqlite/record_io.hpp"
#include "schema/support/checksum.hpp"

namespace fitgrid {
namespace {

// A model has a part for so many lists. Fewer would use up a host's files, and more would make a
// page slow to load: a part is about 650 kB.
constexpr std::int64_t lists_for_a_part = 6;

class VariantPart {
 public:
  VariantPart(const ExportSource& source, const GridModel& base, std::optional<int> speed_digits,
              std::span<const int> devices)
      : dimensions_(source.dimensions()),
        workloads_(source.selection().workloads),
        base_(base),
        speed_digits_(speed_digits),
        devices_(devices) {}

  // `facts` are the members in which the list's variants differ from their model.
  void add_list(const std::string& name, const Json& facts, const ModelBlock& block) {
    need_places_.clear();
    words_places_.clear();
    append_key(lists_ << '\n', name) << R"({"model":)" << json_text(facts) << R"(,"plans":[)";
    for (const int device : block.plans.empty() ? std::span<const int>() : devices_) {
      for (const int workload : workloads_.ids) {
        append_json(lists_, place_of_plan(block, device, workload));
      }
    }
    lists_.close_list("]},");
  }

  void append_to(TextBuffer& out) const {
    Json head = document_head("variant-plans", "../../../");
    head["estimator"] = name_of(dimensions_.run.estimator);
    head["workloads"] = kept_slugs(dimensions_.workloads, workloads_);
    for (const int device : devices_) {
      head["hardware"].push_back(dimensions_.hardware[device].slug);
    }
    head["marks"] = {{"slug", any_variant().slug},
                     {"repo", *any_variant().repo},
                     {"file_stem", *any_variant().file_stem}};
    head["speed_digits"] = json_or_null(speed_digits_);
    ShardPlans::add_columns(head["columns"] = ResultRows::columns());
    head["columns"]["plans"] = {"need", "support", "ease", "result"};
    open_document(out, head);
    append_key(out, "lists") << '{' << lists_.view();
    out.close_list("},");
    plans_.append_to(out, "plans");
    results_.append_tables_to(out);
    needs_.append_to(out, "plan_needs");
    support_.append_to(out, "support");
    recipes_.append_to(out, "recipes");
    words_.append_to(out, "machine_words");
    out.close_list("}\n");
  }

 private:
  std::int64_t place_in(SharedRows& table, auto append) {
    values_.clear();
    append(values_);
    return table.place_of(values_.view());
  }

  [[nodiscard]] ResultRow row_of(const ModelBlock& block, int device, int workload,
                                 const Plan& plan, const Need& need) const {
    static const Pick no_pick;
    const GridQuant& quant = dimensions_.quant(need.quant_id);
    return {dimensions_,
            block,
            base_,
            dimensions_.hardware[device],
            dimensions_.workloads[workload],
            quant,
            no_pick,
            plan,
            plan.outcome,
            need,
            dimensions_.budgets[dimensions_.shape().budget_index(device, need.budget_quant_id)],
            quant,
            nullptr,
            &plan};
  }

  std::int64_t place_of_need(const ResultRow& row) {
    const auto [entry, is_new] = need_places_.try_emplace(row.need.id);
    if (is_new) {
      Need need = row.need;
      need.file_bytes.reset();  // which is one variant's, and only near the others'
      need.recipes_id = static_cast<int>(place_in(
          recipes_, [&](TextBuffer& out) { append_recipes(row.block, row.need.recipes_id, out); }));
      entry->second = place_in(needs_, [&](TextBuffer& out) {
        append_need_values(row_of(row.block, static_cast<int>(row.hardware.id),
                                  static_cast<int>(row.workload.id), *row.plan, need),
                           out);
      });
    }
    return entry->second;
  }

  std::int64_t place_of_plan(const ModelBlock& block, int device, int workload) {
    Plan plan = block.plans.at(dimensions_.shape().pick_index(device, workload));
    const auto [words, is_new] = words_places_.try_emplace(plan.machine_words_id);
    if (is_new) {
      words->second = place_in(words_, [&](TextBuffer& out) {
        append_machine_words(block, plan.machine_words_id, out);
      });
    }
    plan.machine_words_id = static_cast<std::int32_t>(words->second);
    const ResultRow row = row_of(block, device, workload, plan, block.needs[plan.need_id]);
    const std::int64_t need = place_of_need(row);
    const std::int64_t support = place_in(
        support_, [&](TextBuffer& out) { support_columns(row.budget, json_appender(out)); });
    return place_in(plans_, [&](TextBuffer& out) {
      append_json(out, need, support, ease(plan));
      results_.append(row, out);
    });
  }

  const Dimensions& dimensions_;
  const Kept& workloads_;
  const GridModel& base_;
  std::optional<int> speed_digits_;
  std::span<const int> devices_;
  TextBuffer lists_;
  TextBuffer values_;
  ResultRows results_{false};
  SharedRows plans_;
  SharedRows needs_;
  SharedRows support_;
  SharedRows recipes_;
  SharedRows words_;
  // By their ids in the list that is being added.
  std::map<std::int64_t, std::int64_t> need_places_;
  std::map<int, std::int64_t> words_places_;
};

}  // namespace

std::string name_of_list(const FileList& list) {
  constexpr std::size_t letters = 12;
  return Checksum()
      .add(list.files)
      .add(fmt::to_string(list.context_limit.value_or(0)))
      .hex()
      .substr(0, letters);
}

int write_variant_parts(const ExportSource& source, Lane& lane, std::span<const FileList> lists,
                        OutputDirectory& directory) {
  const Dimensions& dimensions = source.dimensions();
  const GridModel& base = *find_slug(dimensions.models, lists.front().model);
  const std::span<const int> devices = source.selection().hardware.ids;
  const std::int64_t count =
      std::min(std::ssize(devices), (std::ssize(lists) + lists_for_a_part - 1) / lists_for_a_part);
  // client/variants.js finds a device in the part of place x count / devices, rounded down.
  const auto start_of = [&](std::int64_t part) {
    return devices.begin() + (part * std::ssize(devices) + count - 1) / count;
  };
  SQLite::Statement advice(lane.database, "SELECT * FROM _advice WHERE id = ?");
  advice.bind(1, base.id);
  const std::optional<int> digits = read_records<ModelAdvice>(advice).at(0).speed_digits;
  std::deque<VariantPart> parts;
  for (std::int64_t part = 0; part < count; ++part) {
    parts.emplace_back(source, base, digits, std::span(start_of(part), start_of(part + 1)));
  }
  std::vector<Quant> quants(dimensions.quants.begin(), dimensions.quants.end());
  quants.insert(quants.end(), dimensions.other_quants.begin(), dimensions.other_quants.end());
  std::set<std::string> names;
  for (const FileList& list : lists) {
    if (const auto [name, is_new] = names.insert(name_of_list(list)); is_new) {
      const Model model = model_of_variant(base, any_variant(), list, quants);
      const Json facts = {{"context_limit", json_or_null(model.context_limit)},
                          {"capabilities", model.capabilities}};
      lane.reader.read_file_list(dimensions, list.id, lane.block);
      for (VariantPart& part : parts) {
        part.add_list(*name, facts, lane.block);
      }
    }
  }
  TextBuffer text;
  for (std::int64_t part = 0; part < count; ++part) {
    text.clear();
    parts[part].append_to(text);
    directory.add(fmt::format("variants/plans/{}/{}.json", base.slug, part), text.view());
  }
  return static_cast<int>(count);
}

}  // namespace fitgrid
