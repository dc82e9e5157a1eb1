#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <absl/status/statusor.h>

#include "base/byte_stream.h"
#include "base/file.h"

struct archive;

namespace w2v {

// The members of an archive, through libarchive.
class ArchiveReader {
 public:
  enum Kind {
    kTar,
    kZip,
    kSevenZip,
    // Unix compress, and lz4 for Unpacking::as_version_1. Each has one member, with no name.
    kOldCompression,
  };

  struct Member {
    enum Type { kFile, kLink, kOther };

    Type type;
    std::string path;
    std::string target = {};  // A link's, from the top of the archive.
  };

  // By the first block of a file.
  static std::optional<Kind> KindOf(std::string_view head);

  explicit ArchiveReader(std::string name);

  // Reads a stream from its start to its end. For zip, that does not see the index. With
  // `first_only`, it ends with the first of several tar archives that were joined.
  absl::Status Open(Kind kind, ByteStream& source, bool first_only);
  // For the kinds that have an index: zip and 7z.
  absl::Status Open(Kind kind, const File& file);

  // Empty at the end.
  absl::StatusOr<std::optional<Member>> Next();
  // Of the last member.
  ByteStream Contents();

 private:
  absl::Status Error() const;

  std::string name_;
  ByteStream* source_ = nullptr;
  absl::Status source_status_;
  std::optional<uint64_t> members_left_;  // By the index.
  std::unique_ptr<archive, int (*)(archive*)> reader_;
};

}  // namespace w2v
