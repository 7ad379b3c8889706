#include "exporters/formats/documents/pages_export.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "schema/support/json.hpp"
#include "schema/support/stop_signal.hpp"

namespace fitgrid {
namespace {

// Under a quant filter: the plan if its quant is kept, or else the best of those that are.
std::optional<std::int64_t> opening_quant(const ExportSource& source, const ModelBlock& block,
                                          const PageChoice& choice) {
  const Kept& quants = source.selection().quants;
  const GridShape& shape = source.dimensions().shape();
  const int planned =
      block.needs[picked_plan(shape, block, choice.device, choice.workload).need_id].quant_id;
  if (!quants.is_filtered || (planned < shape.quants && quants.has(planned))) {
    return std::nullopt;
  }
  return std::ranges::max(quants.ids, {}, [&](int quant) {
    return block.cells[shape.cell_index(choice.device, choice.workload, quant)].score;
  });
}

// Calls use(slug, line) for the lane's model on each selected device.
void for_each_page(const ExportSource& source, PageMaker& pages, Lane& lane, const auto& use) {
  for (const int device : source.selection().hardware.ids) {
    const Json page = pages.page(lane, device);
    use(page.at("slug").get_ref<const std::string&>(), json_text(page) + '\n');
  }
}

}  // namespace

Json PageMaker::page(Lane& lane, int device) {
  throw_if_stopped();
  std::optional<PageBuilder>& builder = builders_[lane.number];
  if (!builder) {
    builder.emplace(lane.database, source_.dimensions());
  }
  PageChoice choice = opening_choice(source_, device);
  choice.quant = opening_quant(source_, lane.block, choice);
  return builder->page(lane.block, choice);
}

PageChoice opening_choice(const ExportSource& source, std::int64_t device) {
  PageChoice choice = default_page_choice(source.dimensions(), device);
  const Kept& workloads = source.selection().workloads;
  if (!workloads.has(choice.workload)) {
    choice.workload = workloads.ids.at(0);
  }
  return choice;
}

void write_pages_export(ExportSource& source, OutputDirectory& directory, bool ndjson) {
  if (ndjson) {
    OutputFile file(directory, "pages.ndjson");
    stream_pages(source, file.stream());
    file.close();
    return;
  }
  PageMaker pages(source);
  source.for_each_model([&](Lane& lane) {
    for_each_page(source, pages, lane, [&](const std::string& slug, const std::string& line) {
      directory.add(slug + ".json", line);
    });
  });
}

void stream_pages(ExportSource& source, ChunkStream& stream) {
  PageMaker pages(source);
  source.stream_models(stream, [&](Lane& lane, TextBuffer& text) {
    for_each_page(source, pages, lane,
                  [&](const std::string& /*slug*/, const std::string& line) { text << line; });
  });
}

}  // namespace fitgrid
