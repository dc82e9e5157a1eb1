#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include "base/compress.h"
#include "base/parallel.h"
#include "base/status.h"
#include "formats/array_files.h"
#include "w2v/formats.h"

namespace w2v {
namespace {

template <char kSeparator>
char* PutText(std::span<const float> values, char* out) {
  for (const float value : values) {
    *out++ = kSeparator;
    out = PutShortest(value, out);
  }
  return out;
}

char* PutBinary(std::span<const float> values, char* out) {
  *out++ = ' ';
  std::memcpy(out, values.data(), values.size_bytes());
  return out + values.size_bytes();
}

struct Layout {
  const char* extension;
  const char* word_list;     // Its extension, or null if the words are in the same file.
  const char* not_in_words;  // Bytes that would end a word.
  bool rows_start_with_words;
  char* (*put)(std::span<const float> values, char* out);  // Starts with a separator.
  const char* row_end;
};

// In the order of VectorFormat.
constexpr std::array<Layout, 7> kLayouts = {{
    {".vec", nullptr, " \t\r\n", true, PutText<' '>, "\n"},
    {".bin", nullptr, " \r\n", true, PutBinary, "\n"},
    {".glove", nullptr, " \t\r\n", true, PutText<' '>, "\n"},
    {".npy", ".words.txt", "\r\n", false, PutBinary, ""},
    {".safetensors", nullptr, "\r\n", false, PutBinary, ""},
    {".tsv", ".words.tsv", "\t\r\n", false, PutText<'\t'>, "\n"},
    {".bin", nullptr, nullptr, false, nullptr, nullptr},
}};

const Layout& LayoutOf(VectorFormat format) { return kLayouts[std::to_underlying(format)]; }

absl::StatusOr<std::string> FormatRows(const Embeddings& embeddings, Chunking::Range range,
                                       const Layout& layout) {
  std::string values(embeddings.vectors.columns() * (1 + kMaxFloatBytes), '\0');
  std::string rows;
  for (size_t row = range.begin; row < range.end; ++row) {
    const std::string& word = embeddings.vocabulary.word(static_cast<WordId>(row));
    if (!AllFinite(embeddings.vectors[row]))
      return Invalid("the vector of '{}' is not finite", word);
    if (word.find_first_of(layout.not_in_words) != std::string::npos ||
        word.find_first_not_of(" \t") == std::string::npos) {
      return Invalid(
          "the word '{:.60}' has white space that a {} file cannot hold; .npy and "
          ".safetensors allow spaces inside words",
          word, layout.extension);
    }
    if (layout.rows_start_with_words) rows += word;
    rows.append(values.data() + (layout.rows_start_with_words ? 0 : 1),
                layout.put(embeddings.vectors[row], values.data()));
    rows += layout.row_end;
    if (row == range.begin) rows.reserve(rows.size() * (range.end - range.begin) * 9 / 8);
  }
  return rows;
}

// Formats blocks of rows in parallel, and writes them in order.
absl::Status WriteRows(const Embeddings& embeddings, VectorFormat format,
                       const OutputFile::Sink& sink) {
  const Chunking blocks{embeddings.vectors.rows(),
                        DivideUp(size_t{1} << 16, embeddings.vectors.columns())};
  const auto format_block = [&](size_t block) {
    return FormatRows(embeddings, blocks[block], LayoutOf(format));
  };
  return MapInOrder(blocks.chunks(), format_block,
                    [&](size_t /*block*/, const std::string& bytes) { return sink(bytes); });
}

std::string Header(const Matrix& vectors, VectorFormat format, const std::string& word_list) {
  const size_t rows = vectors.rows();
  const size_t columns = vectors.columns();
  if (format == VectorFormat::kNpy) return NpyHeader(rows, columns);
  if (format == VectorFormat::kSafetensors)
    return SafetensorsHeader(rows, columns, word_list.size());
  const bool word2vec = format == VectorFormat::kText || format == VectorFormat::kBinary;
  return word2vec ? Format("{} {}\n", rows, columns) : "";
}

}  // namespace

VectorFormat FormatOfName(const std::string& path, bool subwords) {
  const std::string name = absl::AsciiStrToLower(WithoutCompression(path));
  const auto* found = std::ranges::find_if(
      kLayouts, [&](const Layout& layout) { return name.ends_with(layout.extension); });
  if (subwords && !name.ends_with(".txt") && (found == kLayouts.end() || name.ends_with(".bin")))
    return VectorFormat::kFastText;
  return static_cast<VectorFormat>(found == kLayouts.end() ? 0 : found - kLayouts.begin());
}

const char* ExtensionOf(VectorFormat format) { return LayoutOf(format).extension; }

std::string WordListOf(const std::string& path, VectorFormat format) {
  const Layout& layout = LayoutOf(format);
  if (layout.word_list == nullptr) return "";
  const std::string name = WithoutCompression(path);
  return std::string(absl::StripSuffix(name, layout.extension)) + layout.word_list;
}

absl::Status SaveVectors(const Embeddings& embeddings, VectorFormat format, OutputFile& file,
                         int threads) {
  if (format == VectorFormat::kFastText) {
    W2V_ASSIGN_OR_RETURN(const Checkpoint model, Checkpoint::FromVectors(embeddings));
    return SaveFastText(model, file);
  }
  std::string words;
  if (!LayoutOf(format).rows_start_with_words) {
    for (const WordCount& entry : embeddings.vocabulary.entries()) (words += entry.word) += '\n';
  }
  std::optional<OutputFile> word_file;
  if (const std::string path = WordListOf(file.path(), format); !path.empty()) {
    if (file.is_stream()) return Invalid("this format is two files, so it cannot be streamed");
    W2V_ASSIGN_OR_RETURN(word_file, OutputFile::Open(path));
  }
  return WriteCompressed(file, Payload::kNumbers, [&](const OutputFile::Sink& sink) {
    W2V_RETURN_IF_ERROR(sink(Header(embeddings.vectors, format, words)));
    W2V_RETURN_IF_ERROR(WithThreads(threads, [&] { return WriteRows(embeddings, format, sink); }));
    // Only now, so that a failure leaves an older pair of files matching.
    return word_file ? word_file->Write(words) : sink(words);
  });
}

}  // namespace w2v
