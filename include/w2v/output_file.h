#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <absl/status/statusor.h>

namespace w2v {

class File;

// Somewhere to put a result. Opening it before the work starts shows that it can be written.
// Use one from one thread at a time.
class OutputFile {
 public:
  using Sink = std::function<absl::Status(std::string_view bytes)>;

  // Follows links. "-" (standard output), pipes and devices are streamed to; a regular file is
  // replaced atomically.
  static absl::StatusOr<OutputFile> Open(const std::string& path);
  // Never replaces a file but its own: takes a.1.vec, a.2.vec and so on if a.vec exists.
  static absl::StatusOr<OutputFile> OpenFresh(const std::string& path);

  // With OpenFresh, Write changes it if something else took the name in the meantime.
  const std::string& path() const { return path_; }
  bool is_stream() const { return stream_ != nullptr; }

  // Stores all that `produce` gives to its sink. After an error or a kill, an older file is as it
  // was.
  absl::Status Write(const std::function<absl::Status(const Sink&)>& produce);
  absl::Status Write(std::string_view bytes);

 private:
  friend class FilePair;

  OutputFile() = default;
  // Unless `other_name` is empty, the contents get that name, and the file stays as it is.
  absl::Status WriteAs(const std::string& other_name,
                       const std::function<absl::Status(const Sink&)>& produce);
  void TakeFreshName(const std::string& temporary);

  std::string path_;
  std::string target_;  // Where the links lead; with OpenFresh, the name first asked for.
  bool fresh_ = false;
  std::shared_ptr<File> stream_;
};

// Whether writing to one path would destroy the other. Neither needs to exist yet.
bool SameFile(const std::string& a, const std::string& b);

}  // namespace w2v
