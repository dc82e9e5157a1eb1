#include "app/paths.h"

#include <algorithm>
#include <filesystem>

#include "base/documents.h"
#include "base/status.h"
#include "base/unpack.h"
#include "formats/word_list.h"

namespace w2v {
namespace {

namespace fs = std::filesystem;

std::string OrStandard(const std::string& path, const char* standard) {
  return path == "-" ? standard : path;
}

fs::path Resolved(const std::string& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

bool IsInside(const std::string& file, const std::string& folder) {
  // Hidden files are not read, and ".." leads outside.
  const fs::path relative = Resolved(file).lexically_relative(Resolved(folder));
  return !relative.empty() && std::ranges::none_of(relative, [](const std::string& part) {
    return part.starts_with('.');
  });
}

absl::Status Clash(const NamedPath& output, const NamedPath& other) {
  return Invalid("{} and {} are the same file, {}; choose another name", output.name, other.name,
                 other.path);
}

absl::Status CheckNotInFolder(const NamedPath& output, const std::string& path,
                              const NamedPath& folder) {
  if (IsInside(path, folder.path)) {
    return Invalid(
        "{} would be inside the folder {}, where it would be read as text; choose another {}",
        output.path, folder.path, output.name);
  }
  if (std::error_code error; !fs::exists(path, error)) return absl::OkStatus();
  // A link in the folder may lead to it.
  W2V_ASSIGN_OR_RETURN(const std::vector<std::string> files, ListFiles({&folder.path, 1}));
  for (const std::string& file : files) {
    if (SameFile(path, file)) return Clash(output, {folder.name, file});
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<NamedPath> PathsRead(const Options& options) {
  std::vector<NamedPath> read = {{"-labels", options.labels},
                                 {"-read-vocab", options.read_vocab},
                                 {"-read-phrases", options.read_phrases},
                                 {"-validate", options.validate}};
  for (const std::string& input : options.inputs) read.push_back({"-input", input});
  return read;
}

absl::StatusOr<std::optional<OutputFile>> OpenIfNamed(const std::string& path) {
  if (path.empty()) return std::nullopt;
  return OutputFile::Open(path);
}

absl::Status CheckPathsDiffer(std::span<const NamedPath> written, std::span<const NamedPath> read) {
  for (size_t index = 0; index < written.size(); ++index) {
    const NamedPath& output = written[index];
    if (output.path.empty()) continue;
    const std::string path = OrStandard(output.path, "/dev/stdout");
    for (const NamedPath& other : written.subspan(index + 1)) {
      if (output.path == other.path && output.path == "-") return Clash(output, other);
      if (SameFile(path, OrStandard(other.path, "/dev/stdout"))) return Clash(output, other);
    }
    std::error_code error;
    const bool exists = fs::exists(path, error);
    for (const NamedPath& input : read) {
      const std::string source = OrStandard(input.path, "/dev/stdin");
      const fs::file_status status = fs::status(source, error);
      if (fs::exists(status) == exists && SameFile(path, source)) return Clash(output, input);
      if (fs::is_directory(status)) W2V_RETURN_IF_ERROR(CheckNotInFolder(output, path, input));
    }
    if (!output.is_word_list) W2V_RETURN_IF_ERROR(CheckNotAWordList(output.path));
  }
  return absl::OkStatus();
}

std::string NameOfCorpus(const std::string& path) {
  if (path == "-" || path.starts_with("/dev/fd/")) return "stdin";
  std::error_code error;
  return WithoutPacking(
      (fs::is_directory(path, error) ? Resolved(path) : fs::path(path)).filename());
}

}  // namespace w2v
