#pragma once

#include <string>
#include <string_view>

#include <absl/status/status.h>

#include "base/byte_stream.h"

namespace w2v {

// What `source` holds, if its first block, `head`, is gzip, zstd, xz, lzma, bzip2 or lz4. Otherwise
// empty. Streams may follow each other. Any damage is an error, and so are other bytes after them.
ByteStream::Fill Decompressor(std::string_view head, ByteStream& source, const std::string& name);

absl::Status CannotUnpack(const std::string& name, std::string_view cause);

}  // namespace w2v
