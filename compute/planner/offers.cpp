#include "compute/planner/offers.hpp"

#include <map>

#include "compute/memory/mixes.hpp"
#include "compute/placement/tensor_split.hpp"
#include "compute/speed/scopes.hpp"

namespace fitgrid {
namespace {

// Its gain has been measured only on like NVIDIA cards in one computer.
bool may_choose_tensor_split(const Setup& setup, const Offer& by_layer) {
  return setup.runtime == Runtime::llama_cpp && !setup.split_mode && setup.card_count() > 1 &&
         !setup.has_unlike_cards() && !is_whole_computer(setup.card()) &&
         by_layer.rates.backend == Backend::cuda;
}

// All that an offer takes from a quant. A hundred quants have about twenty of these.
auto kernels_of(const Quant& quant) {
  return std::tuple(quant.runtime, quant.bits, quant.needs_format, quant_class(quant),
                    has_simple_blocks(quant), has_scale_blocks(quant), quant.mix == mxfp4_mix);
}

}  // namespace

DeviceOffers::DeviceOffers(const SpeedModel& speeds, Setup setup, std::span<const Quant> quants,
                           const std::vector<bool>& wanted, std::optional<Runtime> runtime)
    : setup_(setup), offers_(2 * quants.size()) {
  std::map<decltype(kernels_of({})), std::size_t> first_alike;
  for (std::size_t id = 0; id < quants.size(); ++id) {
    if (!wanted.empty() && !wanted[id]) {
      continue;
    }
    if (const auto [first, is_new] = first_alike.try_emplace(kernels_of(quants[id]), id); !is_new) {
      std::copy_n(&offers_[2 * first->second], 2, &offers_[2 * id]);
      continue;
    }
    setup.runtime = runtime.value_or(quants[id].runtime);
    setup.split_mode = setup_.split_mode;
    offers_[2 * id] = std::make_shared<Offer>(offer_of(speeds, setup, quants[id]));
    if (may_choose_tensor_split(setup, *offers_[2 * id])) {
      setup.split_mode = SplitMode::tensor;
      offers_[2 * id + 1] = std::make_shared<Offer>(offer_of(speeds, setup, quants[id]));
    }
  }
}

void FittedOffers::move_to(const DeviceOffers& device) {
  device_ = &device;
  found_.assign(2 * static_cast<std::size_t>(device.quant_count()), nullptr);
  differing_.clear();
  serves_as_it_is_ = {};
}

const Offer* FittedOffers::of(int quant, bool by_tensor) {
  const Offer*& found = found_[2 * quant + static_cast<int>(by_tensor)];
  if (found != nullptr) {
    return found;
  }
  found = device_->of(quant, by_tensor);
  if (found == nullptr) {
    return nullptr;
  }
  CodeSet<Runtime>& as_it_is = serves_as_it_is_[static_cast<int>(by_tensor)];
  if (!as_it_is.has(found->runtime)) {
    std::optional<Offer> fitted = fitted_offer(*found, model_);
    as_it_is.add(found->runtime, !fitted && !found->unsupported);
    found = fitted ? &differing_.emplace_back(std::move(*fitted)) : found;
  }
  return found;
}

}  // namespace fitgrid
