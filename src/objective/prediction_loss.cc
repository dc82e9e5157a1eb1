#include "objective/prediction_loss.h"

#include <utility>

#include "base/status.h"

namespace w2v {
namespace {

// Finds the loss's MakeLoss. One that no file defines is an error when the program is linked.
template <size_t kIndex = 0>
absl::StatusOr<std::unique_ptr<PredictionLoss>> Make(Loss loss, const LossParts& parts) {
  if constexpr (kIndex == kLosses.size()) {
    return absl::InternalError("this loss does not learn from windows");
  } else {
    if constexpr (kLosses[kIndex].examples == Examples::kWindows) {
      if (std::to_underlying(loss) == kIndex) return MakeLoss<Loss{kIndex}>(parts);
    }
    return Make<kIndex + 1>(loss, parts);
  }
}

}  // namespace

absl::StatusOr<Losses> MakeLosses(const LossParts& parts) {
  const Recipe& recipe = parts.config.recipe;
  Losses losses;
  if (recipe.tree && recipe.loss != Loss::kHierarchicalSoftmax) {
    W2V_ASSIGN_OR_RETURN(losses.emplace_back(), Make(Loss::kHierarchicalSoftmax, parts));
  }
  W2V_ASSIGN_OR_RETURN(losses.emplace_back(), Make(recipe.loss, parts));
  return losses;
}

}  // namespace w2v
