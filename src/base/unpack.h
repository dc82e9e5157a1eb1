#pragma once

#include <functional>
#include <string>

#include <absl/status/status.h>

#include "base/byte_stream.h"
#include "base/file.h"

namespace w2v {

struct Unpacking {
  // A zip or 7z archive that is not a file of its own is copied here, as its index comes last.
  std::string temp_dir = {};
  // If so, binary data under a name such as a.gz is a damaged archive.
  bool expects_text = false;
  // For a run that a version 1 checkpoint stopped. It read no links, no zip file's index, and
  // nothing after a tar archive's end or an empty lz4 frame.
  bool as_version_1 = false;
  bool visits_empty_files = false;
};

// `packed` is false only if the bytes are the file's own.
using MemberVisitor =
    std::function<absl::Status(const std::string& name, ByteStream& bytes, bool packed)>;

// Visits what `file` holds under any compression: each file of an archive but the hidden ones, or
// else the one stream. Files come again for each link to them, after all the others. The visitor
// must read a packed stream to its end, where the checksum is.
absl::Status Unpack(const File& file, const std::string& name, const Unpacking& unpacking,
                    const MemberVisitor& visit);

// "text8" for "text8.tar.gz".
std::string WithoutPacking(std::string name);

// A scratch file with the rest of a stream.
absl::StatusOr<File> CopyToScratch(ByteStream& bytes, const std::string& temp_dir);

}  // namespace w2v
