#include "compute/commands/lever_words.hpp"

#include <fmt/format.h>

namespace fitgrid {

std::string micro_batch_words(std::optional<int> micro_batch_tokens) {
  constexpr int usual_batch_tokens = 2048;  // which caps the micro-batch
  if (!micro_batch_tokens) {
    return "";
  }
  const std::string batch =
      *micro_batch_tokens > usual_batch_tokens ? fmt::format(" -b {}", *micro_batch_tokens) : "";
  return fmt::format("{} -ub {}", batch, *micro_batch_tokens);
}

std::string lever_words(const Need& need, Runtime runtime) {
  const bool is_usual = !need.tunings.has(Tuning::micro_batch);
  if (reads_gguf(runtime)) {
    return fmt::format("{}{}{}", is_usual ? "" : micro_batch_words(need.micro_batch_tokens),
                       need.split_mode == SplitMode::tensor ? " -sm tensor" : "",
                       need.tunings.has(Tuning::tower_in_ram) ? " --no-mmproj-offload" : "");
  }
  if (is_usual || !need.micro_batch_tokens) {
    return "";
  }
  return fmt::format(
      " {} {}", traits_of(runtime).is_server ? "--max-num-batched-tokens" : "--prefill-step-size",
      *need.micro_batch_tokens);
}

}  // namespace fitgrid
