#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/status.h>

#include "w2v/output_file.h"

namespace w2v {

// "v.bin" for "v.bin.gz".
std::string WithoutCompression(const std::string& path);

using Producer = std::function<absl::Status(const OutputFile::Sink&)>;
enum class Payload { kProse, kNumbers };

// Each name that a file has with a compression that we write, and without one.
std::vector<std::string> WithEachCompression(const std::string& path);

// What `produce` gives, through the compression that `path` asks for.
Producer Compressed(const std::string& path, Payload payload, Producer produce);

// OutputFile::Write, through the compression that the file's name asks for.
absl::Status WriteCompressed(OutputFile& file, Payload payload, const Producer& produce);
absl::Status WriteCompressed(OutputFile& file, std::string_view text);

}  // namespace w2v
