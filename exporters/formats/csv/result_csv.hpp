#pragma once

// The `results` view as CSV, straight from the stored rows and without SQL.

#include <vector>

#include "exporters/directory/text_buffer.hpp"
#include "exporters/formats/csv/data_package.hpp"
#include "exporters/reader/selection.hpp"

namespace fitgrid {

std::vector<CsvField> result_fields();

// One model's selected rows.
void append_result_rows(const Dimensions& dimensions, const Selection& selection,
                        const ModelBlock& block, TextBuffer& out);

}  // namespace fitgrid
