#pragma once

// Holds a model's shape against all else that is known of it, wherever each came from.

#include <optional>
#include <string>
#include <vector>

#include "schema/architecture/architecture.hpp"

namespace fitgrid {

struct KnownFile {
  std::string quant;
  double bytes = 0;
  double bits_per_weight = 0;  // the quant's usual
  bool is_gguf = false;
};

struct KnownOfModel {
  std::optional<double> count;          // the checkpoint's, in parameters
  std::optional<double> marketed_size;  // likewise
  std::string name;
  std::vector<KnownFile> files;
};

struct CrossCheck {
  std::vector<std::string> warnings;
  std::vector<std::string> foreign_files;  // the quants whose files cannot be this model
};

// Adds to the architecture the parameters that it cannot explain, and takes `exact` from one that
// is contradicted. Doing it again changes nothing. Throws a bad-input Error for an absurd size.
CrossCheck cross_check(Architecture& architecture, const KnownOfModel& known);

// Whether a checkpoint of this shape may hold this many parameters.
bool explains_count(const Architecture& architecture, double count);

// The counts that one may have: with or without its towers, and the parts that are never loaded.
std::vector<double> checkpoint_counts(const Architecture& architecture);

// Whether the widest of these GGUFs, whose size varies least, is near this shape's.
bool explains_files(const Architecture& architecture, const std::vector<KnownFile>& files);

// Whether they differ only as a tune, a quant or a conversion makes them: in a few added tokens,
// and in which parts beside the layers they keep.
bool is_same_shape(const Architecture& one, const Architecture& other);

}  // namespace fitgrid
