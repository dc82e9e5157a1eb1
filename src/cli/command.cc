#include "cli/command.h"

#include "base/status.h"
#include "w2v/formats.h"

namespace w2v::cli {

OptionTable VectorCommand::flags() {
  OptionTable table = own_flags();
  table.push_back({"limit", &limit_, "read only the first so many vectors; 0 reads all"});
  table.push_back(ThreadsOption(threads_));
  table.push_back(TempDirOption(temp_dir_));
  return table;
}

absl::StatusOr<Embeddings> VectorCommand::Load(const std::string& path, WhichVectors which,
                                               std::optional<Checkpoint>* model) const {
  return LoadVectors(path, {.limit = static_cast<size_t>(limit_),
                            .which = which,
                            .threads = threads(),
                            .model = model,
                            .temp_dir = temp_dir_});
}

absl::StatusOr<WordSpace> VectorCommand::LoadSpace(const std::string& path) const {
  W2V_ASSIGN_OR_RETURN(Embeddings embeddings, Load(path));
  return WordSpace(std::move(embeddings), threads());
}

absl::Status CheckKnown(const WordSpace& space, const std::string& word) {
  if (const auto vector = space.embeddings().Vector(word); vector.ok()) {
    return IsZero(*vector) ? Invalid("'{}' was never trained: its vector is zero", word)
                           : absl::OkStatus();
  }
  const std::vector<std::string> near = space.NearSpellings(word);
  return absl::NotFoundError(
      Format("'{}' has no vector{}", word,
             near.empty() ? "" : Format("; did you mean '{}'?", Join(near, "' or '"))));
}

}  // namespace w2v::cli
