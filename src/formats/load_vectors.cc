#include <algorithm>
#include <array>
#include <ranges>

#include <absl/strings/strip.h>

#include "base/documents.h"
#include "base/file.h"
#include "base/file_pair.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "formats/array_files.h"
#include "formats/checkpoint_file.h"
#include "formats/fasttext_file.h"
#include "formats/rows.h"
#include "formats/word_list.h"
#include "w2v/formats.h"

namespace w2v {
namespace {

size_t LimitOf(const Loading& loading) { return loading.limit > 0 ? loading.limit : SIZE_MAX; }

// Gives the rows, of which the file has `total`, their words.
absl::Status NameRows(std::span<const std::string_view> words, size_t total, std::span<Row> rows,
                      const std::string& path) {
  if (words.size() != total)
    return Invalid("{} has {} rows, but its word list has {} words", path, total, words.size());
  for (const auto [row, word] : std::views::zip(rows, words)) row.word = word;
  return absl::OkStatus();
}

std::string ListOf(const std::string& path, VectorFormat format) {
  return FilePair::PresentName(WordListOf(path, format));
}

absl::StatusOr<SharedBytes> ReadList(const std::string& list, const std::string& matrix,
                                     const Loading& loading) {
  if (Exists(list)) return ReadWhole(list, loading.temp_dir);
  return absl::NotFoundError(
      Format("{} has no words of its own; put one on each line of {}", matrix, list));
}

// A safetensors file of another program's has a list as npy does, or its rows are numbered.
absl::StatusOr<SharedBytes> ListBeside(const std::string& path, bool npy, size_t rows,
                                       const Loading& loading) {
  const std::string name = WithoutCompression(path);
  const std::string list =
      ListOf(npy ? path : std::string(absl::StripSuffix(name, ".safetensors")), VectorFormat::kNpy);
  if (npy || Exists(list)) return ReadList(list, path, loading);
  std::string numbers;
  for (size_t row = 0; row < rows; ++row) (numbers += std::to_string(row)) += '\n';
  return SharedBytes::Of(std::move(numbers));
}

absl::StatusOr<Embeddings> ReadArray(const SharedBytes& file, const std::string& path,
                                     const Loading& loading) {
  const bool npy = IsNpy(file.bytes);
  W2V_ASSIGN_OR_RETURN(const ArrayFile array,
                       (npy ? ParseNpy : ParseSafetensors)(file.bytes, path));
  SharedBytes list;
  std::vector<std::string_view> words;
  if (array.words) {
    for (const auto word : std::views::split(*array.words, '\n')) words.emplace_back(word);
    if (array.words->ends_with('\n')) words.pop_back();
  } else {
    W2V_ASSIGN_OR_RETURN(list, ListBeside(path, npy, array.rows, loading));
    words = ParseWordList(list.bytes, VectorFormat::kNpy, array.rows);
  }
  Rows rows{std::vector<Row>(std::min(array.rows, LimitOf(loading))), array.columns, Rows::kBinary,
            array.decode, array.column_step};
  for (const auto [index, row] : std::views::enumerate(rows.rows))
    row.values = array.values.substr(index * array.row_step);
  W2V_RETURN_IF_ERROR(NameRows(words, array.rows, rows.rows, path));
  const KeyType key_type = array.integer_keys && std::ranges::all_of(words, IsInteger)
                               ? KeyType::kInteger
                               : KeyType::kText;
  if (!loading.mmap) {
    W2V_ASSIGN_OR_RETURN(Embeddings embeddings, ReadRows(std::move(rows), path));
    embeddings.key_type = key_type;
    return embeddings;
  }

  if (array.decode != nullptr ||
      reinterpret_cast<uintptr_t>(array.values.data()) % alignof(float) != 0) {
    return Invalid("{} cannot be mapped, as it is not aligned rows of float32; convert it", path);
  }
  auto* const values = reinterpret_cast<float*>(const_cast<char*>(array.values.data()));
  return Embeddings{ReadWords(rows.rows),
                    Matrix({file.owner, values}, rows.rows.size(), array.columns, array.columns),
                    nullptr, key_type};
}

absl::StatusOr<Embeddings> ReadTsv(std::string_view bytes, const std::string& path,
                                   const Loading& loading) {
  W2V_ASSIGN_OR_RETURN(const SharedBytes list,
                       ReadList(ListOf(path, VectorFormat::kTsv), path, loading));
  Rows rows = FindBareRows(bytes);
  const size_t total = rows.rows.size();
  W2V_RETURN_IF_ERROR(
      NameRows(ParseWordList(list.bytes, VectorFormat::kTsv, total), total, rows.rows, path));
  rows.rows.resize(std::min(LimitOf(loading), total));
  return ReadRows(std::move(rows), path);
}

// The projector's numbers look like GloVe's rows, but for the tabs and the fractions as words.
bool IsBareTsv(std::string_view bytes, const std::string& path) {
  const std::string_view start = bytes.substr(0, ByteStream::kBlockBytes);
  const std::string_view line = start.substr(0, start.find('\n'));
  if (!Exists(ListOf(path, VectorFormat::kTsv)))
    return StartsWithNumberCell(bytes) && line.substr(0, line.find('\t')).contains('.');
  // Beside a list, a first cell that is not a number is a fault, and not a word.
  return StartsWithNumberCell(bytes) ||
         (line.contains('\t') && WithoutCompression(path).ends_with(".tsv"));
}

absl::StatusOr<Embeddings> ReadLines(std::string_view bytes, const std::string& path,
                                     const Loading& loading) {
  if (bytes.size() > 1 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5) {
    return Invalid(
        "{} is a Python pickle, as gensim's save writes; its save_word2vec_format writes a file "
        "that can be read here",
        path);
  }
  W2V_ASSIGN_OR_RETURN(Rows rows, FindRows(bytes, LimitOf(loading), path));
  return ReadRows(std::move(rows), path);
}

// What has no signature or header is taken for GloVe's rows. If it is not, its start shows that.
absl::Status CheckHead(std::string_view head, const std::string& path, const Loading& loading) {
  const std::string_view lines = WholeLinesOf(head);
  if (IsNpy(head) || IsSafetensors(head) || IsCheckpoint(head) || IsFastText(head) ||
      HasHeader(head) || IsBareTsv(head, path) || !LineReader(lines).Next()) {
    return absl::OkStatus();
  }
  return ReadLines(lines, path, loading).status();
}

absl::StatusOr<Embeddings> ReadModel(std::string_view bytes, const std::string& path,
                                     const Loading& loading) {
  W2V_ASSIGN_OR_RETURN(const Checkpoint checkpoint,
                       (IsFastText(bytes) ? ParseFastText : ParseCheckpoint)(bytes, path));
  W2V_ASSIGN_OR_RETURN(Embeddings all, checkpoint.Vectors(loading.which));
  if (loading.model != nullptr && LimitOf(loading) >= all.vocabulary.size())
    *loading.model = checkpoint;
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
    return Invalid("{} has one vector for each word; only a checkpoint has other kinds", path);
  }
  if (array) return ReadArray(file, path, loading);
  if (IsBareTsv(file.bytes, path)) return ReadTsv(file.bytes, path, loading);
  return ReadLines(file.bytes, path, loading);
}

}  // namespace

absl::StatusOr<Embeddings> LoadVectors(const std::string& path, const Loading& loading) {
  absl::StatusOr<Embeddings> loaded;
  const auto check_head = [&](std::string_view head) { return CheckHead(head, path, loading); };
  const auto read = [&](const std::string& present_name) -> absl::Status {
    W2V_ASSIGN_OR_RETURN(const SharedBytes file,
                         ReadWhole(present_name, loading.temp_dir, check_head));
    loaded = Parse(file, path, loading);
    return absl::OkStatus();
  };
  const std::array lists = {WordListOf(path, VectorFormat::kNpy),
                            WordListOf(path, VectorFormat::kTsv)};
  W2V_RETURN_IF_ERROR(
      WithThreads(loading.threads, [&] { return FilePair::Read(path, lists, read); }));
  return loaded;
}

absl::StatusOr<Checkpoint> Checkpoint::LoadAny(const std::string& path, int threads,
                                               const std::string& temp_dir) {
  std::optional<Checkpoint> model;
  W2V_ASSIGN_OR_RETURN(
      const Embeddings embeddings,
      LoadVectors(path, {.threads = threads, .model = &model, .temp_dir = temp_dir}));
  return model ? *model : FromVectors(embeddings);
}

}  // namespace w2v
