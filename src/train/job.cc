#include "train/job.h"

#include <numeric>
#include <ranges>

namespace w2v {
namespace {

double LoadPerUse(const Recipe& recipe) { return recipe.first_rate / recipe.usual_rate; }

}  // namespace

Job::Job(const Task& task, Model& model, const Config& config, const Division& division)
    : model(model),
      config(config),
      division(division),
      coordinator(division.work, division.lanes, config, division.start),
      task_(task) {
  if (division.workers == 1 || !division.copies_hot_rows) return;
  const RowNumbers uses = UsesTimes(static_cast<double>(config.recipe.epochs));
  const std::vector<double>& inputs = uses[model.IndexOf(kInputs.name)];
  const MergePlan::Run run{
      .tokens = std::reduce(inputs.begin(), inputs.end()),
      .workers = division.workers,
      .bytes_per_index = model.tables.size() * model.layout.floats() * sizeof(float),
      .batched = config.recipe.batched,
      .epochs = config.recipe.epochs,
      .load_per_use = LoadPerUse(config.recipe),
      .tuning = config.tuning};
  for (const auto& [table, of_table] : std::views::zip(model.tables, uses))
    plans_.emplace_back(of_table, table.side, run);
}

std::unique_ptr<Worker> Job::MakeWorker(const Routers& routers) {
  return task_.MakeWorker({coordinator, ModelView(model, plans_, routers),
                           config.options.seed + (division.stream << 40)});
}

RowNumbers Job::Loads() const {
  return UsesTimes(static_cast<double>(config.recipe.epochs) * LoadPerUse(config.recipe));
}

RowNumbers Job::UsesTimes(double factor) const {
  RowNumbers uses = task_.Uses(model);
  for (double& number : std::views::join(uses)) number *= factor;
  return uses;
}

}  // namespace w2v
