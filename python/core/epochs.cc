#include "epochs.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <ranges>

#include <absl/cleanup/cleanup.h>

#include "base/status.h"
#include "base/text.h"
#include "space.h"

namespace w2v::python {
namespace {

constexpr const char* kLossNote = "epoch-loss";

struct EpochReport : Progress {
  std::optional<Checkpoint> state;  // Only during the callback.
  py::object vectors = py::none();
  bool stops = false;
};

// A copy, as training goes on after the callback.
py::object VectorsOf(EpochReport& report) {
  if (!report.vectors.is_none()) return report.vectors;
  if (!report.state) throw py::value_error("the vectors can be asked for only during on_epoch");
  Embeddings now = Check(report.state->Vectors(
      report.state->has_documents() ? WhichVectors::kDocuments : WhichVectors::kInput));
  Matrix copy = Check(Matrix::Zeros(now.vectors.rows(), now.vectors.columns()));
  for (size_t row = 0; row < copy.rows(); ++row)
    std::ranges::copy(now.vectors[row], copy[row].begin());
  now.vectors = std::move(copy);
  return report.vectors =
             py::module_::import("w2v_fast._vectors")
                 .attr("Vectors")(Space(std::move(now), std::nullopt, WhichVectors::kInput, 0));
}

}  // namespace

bool CallOnEpoch(const py::object& on_epoch, const Progress& progress, const Checkpoint& state) {
  const py::object shown = py::cast(EpochReport{progress, state});
  auto& report = shown.cast<EpochReport&>();
  const absl::Cleanup let_go = [&] { report.state.reset(); };
  on_epoch(shown);
  return report.stops;
}

void NoteLosses(std::span<const double> losses, Checkpoint& state) {
  const auto noted = std::ranges::count(state.notes(), kLossNote, &Settings::value_type::first);
  for (const double loss : losses | std::views::drop(noted))
    state.notes().emplace_back(kLossNote, Shortest(loss));
}

std::vector<double> LossesOf(Checkpoint state) {
  std::vector<double> losses;
  for (const auto& [name, text] : state.notes()) {
    if (name == kLossNote)
      losses.push_back(
          ParseNumber<double>(text).value_or(std::numeric_limits<double>::quiet_NaN()));
  }
  return losses;
}

void BindEpochs(py::module_& module) {
  py::class_<EpochReport>(module, "Progress")
      .def_readonly("epoch", &Progress::epoch)
      .def_readonly("fraction", &Progress::fraction)
      .def_readonly("tokens", &Progress::tokens)
      .def_readonly("loss", &Progress::loss)
      .def_readonly("validation_loss", &Progress::validation_loss)
      .def_readonly("rate", &Progress::rate)
      .def_readonly("seconds", &Progress::seconds)
      .def_property_readonly("vectors", VectorsOf, "A copy of the vectors after this epoch.")
      .def(
          "stop", [](EpochReport& report) { report.stops = true; },
          "Ends the run after this epoch. Training then returns the model so far.")
      .def("__repr__", [](const EpochReport& report) {
        return Format("<Progress epoch={} loss={:.4g}>", report.epoch, report.loss);
      });
}

}  // namespace w2v::python
