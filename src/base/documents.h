#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "base/byte_stream.h"
#include "base/file.h"
#include "base/text.h"
#include "base/unpack.h"

// How every reader gets its bytes: from files and pipes, unpacked, and as UTF-8.

namespace w2v {

// A file, or a member of an archive.
struct Document {
  std::string name;
  ByteStream& stream;
  // The same bytes all at once, if they lie in a file as they are. Otherwise null.
  const SharedBytes* mapped;
  // The regular file that it is the whole of. Null if it is packed or piped.
  const File* file = nullptr;
};

using DocumentVisitor = std::function<absl::Status(const Document&)>;

// Replaces each folder by the files under it, in name order and without hidden ones. Fails if a
// path cannot be read. "-" is standard input.
absl::StatusOr<std::vector<std::string>> ListFiles(std::span<const std::string> paths);

struct Opening {
  std::string encoding = {};  // Empty means UTF-8, or what a byte-order mark says.
  Unpacking unpacking = {};
  // That saves a copy, but the process gets SIGBUS if the file is cut short.
  bool map = true;
};

absl::Status ForEachDocument(const std::string& path, const Opening& opening,
                             const DocumentVisitor& visit);

// The first block of the first document. Empty if there is none, or it is not in a regular file.
std::string HeadOf(const std::string& path);

// The one document at `path`. Unless it can be mapped as it is, it goes through a scratch file.
// If it is long, `check_head` first gets its first block, and can refuse it at once.
absl::StatusOr<SharedBytes> ReadWhole(
    const std::string& path, const std::string& temp_dir = "",
    const std::function<absl::Status(std::string_view head)>& check_head = {});

// Returns `parse(text)`, a StatusOr, for a document of lines. A long one's first lines are parsed
// before the rest is unpacked, so that a file of another kind costs little.
template <class Parse>
auto ParseLines(const std::string& path, const std::string& temp_dir, const Parse& parse)
    -> decltype(parse("")) {
  const auto check_head = [&](std::string_view head) {
    const std::string_view lines = WholeLinesOf(head);
    return lines.empty() ? absl::OkStatus() : parse(lines).status();
  };
  W2V_ASSIGN_OR_RETURN(const SharedBytes file, ReadWhole(path, temp_dir, check_head));
  return parse(file.bytes);
}

}  // namespace w2v
