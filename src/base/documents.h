#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "base/byte_stream.h"
#include "base/file.h"

// How every reader gets its bytes: from files and pipes, unpacked, and as UTF-8.

namespace w2v {

// A file, or a member of an archive.
struct Document {
  std::string name;
  ByteStream& stream;
  // The same bytes all at once, if they lie in a file as they are. Otherwise null.
  const SharedBytes* mapped;
};

using DocumentVisitor = std::function<absl::Status(const Document&)>;

// Replaces each folder by the files under it, in name order and without hidden ones. Fails if a
// path cannot be read. "-" is standard input.
absl::StatusOr<std::vector<std::string>> ListFiles(std::span<const std::string> paths);

// An empty `encoding` means UTF-8, or what a byte-order mark says.
absl::Status ForEachDocument(const std::string& path, const std::string& encoding,
                             const DocumentVisitor& visit);

// The one document at `path`. Unless it can be mapped as it is, it goes through a scratch file.
absl::StatusOr<SharedBytes> ReadWhole(const std::string& path, const std::string& temp_dir = "");

}  // namespace w2v
