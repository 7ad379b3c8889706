#pragma once

// The three largest views as CSV, straight from the stored rows and without SQL.

#include <vector>

#include "exporters/directory/text_buffer.hpp"
#include "exporters/formats/csv/data_package.hpp"
#include "exporters/reader/selection.hpp"

namespace fitgrid {

std::vector<CsvField> result_fields();

// One model's selected rows, in the view's order.
void append_result_rows(const Dimensions& dimensions, const Selection& selection,
                        const ModelBlock& block, TextBuffer& out);
void append_plan_rows(const Dimensions& dimensions, const Selection& selection,
                      const ModelBlock& block, TextBuffer& out);
// The block has its ladder.
void append_rung_rows(const Dimensions& dimensions, const Selection& selection,
                      const ModelBlock& block, TextBuffer& out);

}  // namespace fitgrid
