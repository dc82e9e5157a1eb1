#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/documents.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "formats/array_files.h"
#include "formats/checkpoint_file.h"
#include "formats/fasttext_file.h"
#include "formats/rows.h"
#include "w2v/formats.h"

namespace w2v {
namespace {

size_t LimitOf(const Loading& loading) { return loading.limit > 0 ? loading.limit : SIZE_MAX; }

// Gives the rows, of which the file has `total`, their words from a list.
absl::Status NameRows(std::string_view list, size_t total, std::span<Row> rows,
                      const std::string& path) {
  LineReader lines(list);
  size_t count = 0;
  for (; const auto word = lines.Next(); ++count) {
    if (count < rows.size()) rows[count].word = *word;
  }
  if (count == total) return absl::OkStatus();
  return Invalid("{} has {} rows, but its word list has {} words", path, total, count);
}

absl::StatusOr<Embeddings> Read(const Rows& rows, const std::string& path) {
  W2V_ASSIGN_OR_RETURN(Matrix vectors, ReadValues(rows, path));
  return Embeddings{ReadWords(rows.rows), std::move(vectors)};
}

absl::StatusOr<Embeddings> ReadArray(const SharedBytes& file, const std::string& path,
                                     const Loading& loading) {
  const bool npy = IsNpy(file.bytes);
  W2V_ASSIGN_OR_RETURN(const ArrayFile array,
                       (npy ? ParseNpy : ParseSafetensors)(file.bytes, path));
  SharedBytes list{array.words, file.owner};
  if (npy) {
    W2V_ASSIGN_OR_RETURN(list, ReadWhole(WordListOf(path, VectorFormat::kNpy)));
  }
  Rows rows{std::vector<Row>(std::min(array.rows, LimitOf(loading))), array.columns};
  const size_t row_bytes = array.columns * sizeof(float);
  for (const auto [index, row] : std::views::enumerate(rows.rows)) {
    row.values = array.values.substr(index * row_bytes, row_bytes);
  }
  W2V_RETURN_IF_ERROR(NameRows(list.bytes, array.rows, rows.rows, path));
  if (!loading.mmap) return Read(rows, path);

  if (reinterpret_cast<uintptr_t>(array.values.data()) % alignof(float) != 0) {
    return Invalid("{} cannot be mapped: its numbers are not aligned", path);
  }
  auto* const values = reinterpret_cast<float*>(const_cast<char*>(array.values.data()));
  return Embeddings{ReadWords(rows.rows),
                    Matrix({file.owner, values}, rows.rows.size(), array.columns, array.columns)};
}

absl::StatusOr<Embeddings> ReadTsv(std::string_view bytes, const std::string& path, size_t limit) {
  W2V_ASSIGN_OR_RETURN(const SharedBytes list, ReadWhole(WordListOf(path, VectorFormat::kTsv)));
  Rows rows = FindBareRows(bytes, SIZE_MAX);
  W2V_RETURN_IF_ERROR(NameRows(list.bytes, rows.rows.size(), rows.rows, path));
  rows.rows.resize(std::min(limit, rows.rows.size()));
  return Read(rows, path);
}

// The projector's numbers look like GloVe's rows, but for the tabs and the fractions as words.
bool IsBareTsv(std::string_view bytes, const std::string& path) {
  const std::string_view line = LineReader(bytes).Next().value_or("");
  const std::string_view first = line.substr(0, line.find('\t'));
  if (!ParseNumber<double>(first)) return false;
  std::error_code error;
  return first.contains('.') ||
         std::filesystem::exists(WordListOf(path, VectorFormat::kTsv), error);
}

absl::StatusOr<Embeddings> ReadModel(std::string_view bytes, const std::string& path,
                                     const Loading& loading) {
  W2V_ASSIGN_OR_RETURN(const Checkpoint checkpoint,
                       (IsFastText(bytes) ? ParseFastText : ParseCheckpoint)(bytes, path));
  if (loading.model != nullptr && LimitOf(loading) >= checkpoint.vocabulary().size())
    *loading.model = checkpoint;
  W2V_ASSIGN_OR_RETURN(Embeddings all, checkpoint.Vectors(loading.which));
  if (LimitOf(loading) >= all.vocabulary.size()) return all;
  const auto first = all.vocabulary.entries().first(loading.limit);
  all.vocabulary = Vocabulary({first.begin(), first.end()});
  all.vectors = all.vectors.Share(loading.limit, all.vectors.columns());
  return all;
}

absl::StatusOr<Embeddings> Parse(const SharedBytes& file, const std::string& path,
                                 const Loading& loading) {
  const bool array = IsNpy(file.bytes) || IsSafetensors(file.bytes);
  if (loading.mmap && !array) {
    return Invalid("{} cannot be mapped; convert it to npy or safetensors", path);
  }
  if (IsCheckpoint(file.bytes) || IsFastText(file.bytes))
    return ReadModel(file.bytes, path, loading);
  if (loading.which != WhichVectors::kInput) {
    return Invalid("{} has one vector for each word; a checkpoint has the output vectors too",
                   path);
  }
  if (array) return ReadArray(file, path, loading);
  if (IsBareTsv(file.bytes, path)) return ReadTsv(file.bytes, path, LimitOf(loading));
  W2V_ASSIGN_OR_RETURN(const Rows rows, FindRows(file.bytes, LimitOf(loading), path));
  return Read(rows, path);
}

}  // namespace

absl::StatusOr<Embeddings> LoadVectors(const std::string& path, const Loading& loading) {
  W2V_ASSIGN_OR_RETURN(const SharedBytes file, ReadWhole(path));
  return WithThreads(loading.threads, [&] { return Parse(file, path, loading); });
}

absl::StatusOr<Checkpoint> Checkpoint::LoadAny(const std::string& path, int threads) {
  std::optional<Checkpoint> model;
  W2V_ASSIGN_OR_RETURN(const Embeddings embeddings,
                       LoadVectors(path, {.threads = threads, .model = &model}));
  return model ? *model : FromVectors(embeddings);
}

}  // namespace w2v
