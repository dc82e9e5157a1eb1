#pragma once

#include <functional>
#include <string>

#include <absl/status/status.h>

#include "w2v/output_file.h"

namespace w2v {

// "v.bin" for "v.bin.gz".
std::string WithoutCompression(const std::string& path);

using Producer = std::function<absl::Status(const OutputFile::Sink&)>;
enum class Payload { kProse, kNumbers };

// OutputFile::Write, through the compression that the file's name asks for.
absl::Status WriteCompressed(OutputFile& file, Payload payload, const Producer& produce);

}  // namespace w2v
