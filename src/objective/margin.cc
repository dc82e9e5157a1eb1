#include "objective/negative_sampling.h"

namespace w2v {
namespace {

// The energy-based loss: a target must outscore each noise word by a margin. Its tiles are those of
// negative sampling, with another cell function.
class MarginLoss : public NegativeSampling {
 public:
  explicit MarginLoss(const LossParts& parts)
      : NegativeSampling(parts), margin_(static_cast<float>(parts.config.options.margin)) {}

  void Train(Tile& tile, const Targets& targets) override {
    tile.cell_function = CellFunction::kMargin;
    tile.margin = margin_;
    NegativeSampling::Train(tile, targets);
  }

 private:
  float margin_;
};

}  // namespace

template <>
absl::StatusOr<std::unique_ptr<PredictionLoss>> MakeLoss<Loss::kMargin>(const LossParts& parts) {
  return std::make_unique<MarginLoss>(parts);
}

}  // namespace w2v
