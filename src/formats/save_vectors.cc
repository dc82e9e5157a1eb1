#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>
#include <string>
#include <utility>

#include <absl/strings/ascii.h>

#include "base/compress.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "formats/array_files.h"
#include "formats/word_list.h"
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
  std::string_view not_in_words;  // Bytes that would end a word.
  bool rows_start_with_words = false;
  char* (*put)(std::span<const float> values, char* out) = nullptr;  // Starts with a separator.
  const char* row_end = "";
};

// In the order of VectorFormat.
constexpr std::array<Layout, 8> kLayouts = {{
    {".vec", " \t\r\n", true, PutText<' '>, "\n"},
    {".bin", " \r\n", true, PutBinary, "\n"},
    {".glove", " \t\r\n", true, PutText<' '>, "\n"},
    {".npy", "\r\n", false, PutBinary},
    {".safetensors", "\n", false, PutBinary},
    {".tsv", "\t\r\n", false, PutText<'\t'>, "\n"},
    {".bin", {"\0", 1}},
    {".model", ""},
}};

const Layout& LayoutOf(VectorFormat format) { return kLayouts[std::to_underlying(format)]; }

// Whether the format gives the word back as it is. `opens_file` if the word would be first in one.
bool Holds(VectorFormat format, std::string_view word, bool opens_file, size_t columns) {
  for (const char byte : LayoutOf(format).not_in_words) {
    if (word.contains(byte)) return false;
  }
  if (format == VectorFormat::kSafetensors || format == VectorFormat::kFastText ||
      format == VectorFormat::kCheckpoint)
    return true;
  if (word.find_first_not_of(" \t") == std::string_view::npos) return false;
  if (!opens_file || format == VectorFormat::kText || format == VectorFormat::kBinary) return true;
  // Readers drop a byte-order mark, and take two whole numbers for a header.
  return !word.starts_with(kByteOrderMark) &&
         (format != VectorFormat::kGlove || columns > 1 || !ParseNumber<size_t>(word));
}

absl::StatusOr<std::string> FormatRows(const Embeddings& embeddings, Chunking::Range range,
                                       const Layout& layout) {
  std::string values(embeddings.vectors.columns() * (1 + kMaxFloatBytes), '\0');
  std::string rows;
  for (size_t row = range.begin; row < range.end; ++row) {
    const std::string& word = embeddings.vocabulary.word(static_cast<WordId>(row));
    if (!AllFinite(embeddings.vectors[row]))
      return Invalid("the vector of '{}' is not finite", word);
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

std::string Header(const Embeddings& embeddings, VectorFormat format,
                   const std::string& word_list) {
  const size_t rows = embeddings.vectors.rows();
  const size_t columns = embeddings.vectors.columns();
  if (format == VectorFormat::kNpy) return NpyHeader(rows, columns);
  if (format == VectorFormat::kSafetensors)
    return SafetensorsHeader(rows, columns, word_list.size(),
                             embeddings.key_type != KeyType::kText);
  const bool word2vec = format == VectorFormat::kText || format == VectorFormat::kBinary;
  return word2vec ? Format("{} {}\n", rows, columns) : "";
}

}  // namespace

VectorFormat FormatOfName(const std::string& path, bool subwords) {
  const std::string name = absl::AsciiStrToLower(WithoutCompression(path));
  if (name.ends_with(".ckpt")) return VectorFormat::kCheckpoint;
  const auto* found = std::ranges::find_if(
      kLayouts, [&](const Layout& layout) { return name.ends_with(layout.extension); });
  if (subwords && !name.ends_with(".txt") && (found == kLayouts.end() || name.ends_with(".bin")))
    return VectorFormat::kFastText;
  return static_cast<VectorFormat>(found == kLayouts.end() ? 0 : found - kLayouts.begin());
}

const char* ExtensionOf(VectorFormat format) { return LayoutOf(format).extension; }

absl::Status CheckWords(const Vocabulary& vocabulary, size_t columns, VectorFormat format) {
  for (const auto [row, entry] : std::views::enumerate(vocabulary.entries())) {
    if (Holds(format, entry.word, row == 0, columns)) continue;
    const bool has_line_feeds = std::ranges::any_of(
        vocabulary.entries(), [](const WordCount& any) { return any.word.contains('\n'); });
    return Invalid("the word '{:.60}' {} that a {} file cannot hold; a {} file can", entry.word,
                   Holds(format, entry.word, false, columns) ? "comes first, and has a start"
                                                             : "has white space",
                   ExtensionOf(format), has_line_feeds ? ".model" : ".safetensors or .model");
  }
  return absl::OkStatus();
}

absl::Status SaveVectors(const Embeddings& embeddings, VectorFormat format, OutputFile& file,
                         int threads) {
  if (format == VectorFormat::kFastText || format == VectorFormat::kCheckpoint) {
    W2V_ASSIGN_OR_RETURN(const Checkpoint model, Checkpoint::FromVectors(embeddings));
    return format == VectorFormat::kFastText ? SaveFastText(model, file) : model.Save(file);
  }
  W2V_RETURN_IF_ERROR(CheckWords(embeddings.vocabulary, embeddings.vectors.columns(), format));
  const std::string words =
      LayoutOf(format).rows_start_with_words ? "" : SpellWordList(embeddings.vocabulary);
  const bool has_list = !WordListOf(file.path(), format).empty();
  const Producer matrix =
      Compressed(file.path(), Payload::kNumbers, [&](const OutputFile::Sink& sink) {
        W2V_RETURN_IF_ERROR(sink(Header(embeddings, format, words)));
        W2V_RETURN_IF_ERROR(
            WithThreads(threads, [&] { return WriteRows(embeddings, format, sink); }));
        return has_list ? absl::OkStatus() : sink(words);
      });
  return has_list ? WriteWithWordList(file, format, matrix, words) : file.Write(matrix);
}

}  // namespace w2v
