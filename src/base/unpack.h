#pragma once

#include <functional>
#include <string>

#include <absl/status/status.h>

#include "base/byte_stream.h"

namespace w2v {

// `packed` is false only if the bytes are the source's own.
using MemberVisitor =
    std::function<absl::Status(const std::string& name, ByteStream& bytes, bool packed)>;

// Visits what `source` holds under any compression: each file of an archive but the hidden ones, or
// else the one stream. The visitor must read a packed stream to its end, where the checksum is.
absl::Status Unpack(ByteStream& source, const std::string& name, const MemberVisitor& visit);

}  // namespace w2v
