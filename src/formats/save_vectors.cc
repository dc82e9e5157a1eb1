#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>

#include <fmt/compile.h>

#include "base/parallel.h"
#include "base/status.h"
#include "w2v/formats.h"

namespace w2v {
namespace {

// A space, a sign and the longest that fmt spells a float, "1234567800000000", with room to spare.
constexpr size_t kMaxTextBytes = 24;

template <char kSeparator>
char* PutText(std::span<const float> values, char* out) {
  for (const float value : values) {
    // The sign is random, so write it without a branch; that doubles the speed.
    *out++ = kSeparator;
    *out = '-';
    out += static_cast<int>(std::signbit(value));
    out = fmt::format_to(out, FMT_COMPILE("{}"), std::abs(value));
  }
  return out;
}

char* PutBinary(std::span<const float> values, char* out) {
  *out++ = ' ';
  std::memcpy(out, values.data(), values.size_bytes());
  return out + values.size_bytes();
}

std::string FormatRows(const Embeddings& embeddings, size_t begin, size_t end,
                       VectorFormat format) {
  const bool bare = format == VectorFormat::kTsv;
  const auto put = format == VectorFormat::kBinary ? PutBinary
                   : bare                          ? PutText<'\t'>
                                                   : PutText<' '>;
  std::string values(embeddings.vectors.columns() * kMaxTextBytes, '\0');
  std::string rows;
  for (size_t row = begin; row < end; ++row) {
    if (!bare) rows += embeddings.vocabulary.word(static_cast<WordId>(row));
    rows.append(values.data() + (bare ? 1 : 0), put(embeddings.vectors[row], values.data()));
    rows += '\n';
    if (row == begin) rows.reserve(rows.size() * (end - begin) * 9 / 8);
  }
  return rows;
}

// Formats blocks of rows in parallel, and writes them in order.
absl::Status WriteRows(const Embeddings& embeddings, VectorFormat format,
                       const OutputFile::Sink& sink) {
  const Chunking blocks{embeddings.vectors.rows(),
                        DivideUp(size_t{1} << 16, embeddings.vectors.columns())};
  const auto format_block = [&](size_t block) -> absl::StatusOr<std::string> {
    return FormatRows(embeddings, blocks[block].begin, blocks[block].end, format);
  };
  return MapInOrder(blocks.chunks(), format_block,
                    [&](size_t /*block*/, const std::string& bytes) { return sink(bytes); });
}

}  // namespace

absl::Status SaveVectors(const Embeddings& embeddings, VectorFormat format, OutputFile& file,
                         int threads) {
  const Matrix& vectors = embeddings.vectors;
  if (const auto row = vectors.FirstNonFiniteRow()) {
    return Invalid("{} was not written: the vector of '{}' is not finite", file.path(),
                   embeddings.vocabulary.word(static_cast<WordId>(*row)));
  }
  return file.Write([&](const OutputFile::Sink& sink) {
    if (format != VectorFormat::kTsv) {
      W2V_RETURN_IF_ERROR(sink(fmt::format("{} {}\n", vectors.rows(), vectors.columns())));
    }
    return WithThreads(threads, [&] { return WriteRows(embeddings, format, sink); });
  });
}

}  // namespace w2v
