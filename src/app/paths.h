#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/options.h"
#include "w2v/output_file.h"

namespace w2v {

struct NamedPath {
  std::string_view name;  // As messages call it, such as "-output".
  std::string path;       // May be empty, or "-".
  bool is_word_list = false;
};

std::vector<NamedPath> PathsRead(const Options& options);

// Empty for an empty path.
absl::StatusOr<std::optional<OutputFile>> OpenIfNamed(const std::string& path);

// Refuses to write a file twice, over one that is read or that a matrix needs, or into a folder
// that is read.
absl::Status CheckPathsDiffer(std::span<const NamedPath> written, std::span<const NamedPath> read);

// What results are called by default: "text8" for "data/text8.zip".
std::string NameOfCorpus(const std::string& path);

}  // namespace w2v
