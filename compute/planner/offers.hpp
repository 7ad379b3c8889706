#pragma once

// What a machine offers to each quant. A quant's id is its place in the list that is given.

#include <array>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "compute/estimators/calibrated/calibrated.hpp"

namespace fitgrid {

// For any model.
class DeviceOffers {
 public:
  // Only the quants that are `wanted` get an offer, or all if that is empty. They run in `runtime`,
  // or else each in its own.
  DeviceOffers(const SpeedModel& speeds, Setup setup, std::span<const Quant> quants,
               const std::vector<bool>& wanted = {}, std::optional<Runtime> runtime = {});

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] int quant_count() const { return static_cast<int>(offers_.size() / 2); }

  // `by_tensor` asks for llama.cpp's other split. Null where there is no such offer.
  [[nodiscard]] const Offer* of(int quant, bool by_tensor = false) const {
    return offers_[2 * quant + static_cast<int>(by_tensor)].get();
  }

 private:
  Setup setup_;
  std::vector<std::shared_ptr<const Offer>> offers_;  // quants that run alike have the same
};

// The same as one model finds them, on one device after another.
class FittedOffers {
 public:
  explicit FittedOffers(const Model& model) : model_(model) {}

  void move_to(const DeviceOffers& device);

  [[nodiscard]] const Setup& setup() const { return device_->setup(); }
  const Offer* of(int quant, bool by_tensor = false);

 private:
  const Model& model_;
  const DeviceOffers* device_ = nullptr;
  std::vector<const Offer*> found_;
  std::deque<Offer> differing_;
  // By layer and by tensor. What holds for one quant of a runtime holds for all.
  std::array<CodeSet<Runtime>, 2> serves_as_it_is_;
};

}  // namespace fitgrid
