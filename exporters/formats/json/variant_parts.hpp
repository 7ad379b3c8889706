#pragma once

// variants/plans/{model}/{part}.json: the plans of all of a model's variants on some devices. Lists
// of files agree in most of their plans on a device, and each row is written once.

#include <span>
#include <string>

#include "exporters/directory/output_directory.hpp"
#include "exporters/reader/export_source.hpp"
#include "schema/records/variant.hpp"

namespace fitgrid {

// It stays the same when other lists come and go.
std::string name_of_list(const FileList& list);

// The lists are those of one model. Returns the number of parts.
int write_variant_parts(const ExportSource& source, Lane& lane, std::span<const FileList> lists,
                        OutputDirectory& directory);

}  // namespace fitgrid
