#include "formats/word_list.h"

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>

#include "base/documents.h"
#include "base/file.h"
#include "base/file_pair.h"
#include "base/output_names.h"
#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"
#include "formats/array_files.h"
#include "formats/rows.h"

namespace w2v {
namespace {

constexpr std::string_view kNpyList = ".words.txt";
constexpr std::string_view kTsvList = ".words.tsv";

std::vector<std::string> NamesOfMatrices(const std::string& list) {
  if (!list.ends_with(kNpyList) && !list.ends_with(kTsvList)) return {};
  const std::string stem = list.substr(0, list.size() - kNpyList.size());
  std::vector<std::string> names = WithEachCompression(stem);
  if (list.ends_with(kTsvList)) {
    names.append_range(WithEachCompression(stem + ".tsv"));
  } else {
    names.append_range(WithEachCompression(stem + ".npy"));
    names.append_range(WithEachCompression(stem + ".safetensors"));
  }
  return names;
}

// A matrix whose list is missing counts too, since it would be read with the new one's words.
std::optional<std::string> MatrixThatNeeds(const std::string& list, const std::string& other_than) {
  // Without a list, the rows of a safetensors file are numbered.
  const bool listed = Exists(FilePair::PresentName(list));
  for (const std::string& name : NamesOfMatrices(list)) {
    if (SameFile(name, other_than)) continue;
    const std::string head = HeadOf(name);
    const bool needs = list.ends_with(kTsvList) ? StartsWithNumberCell(head)
                                                : IsNpy(head) || (listed && IsSafetensors(head) &&
                                                                  !head.contains("\"words\""));
    if (needs) return name;
  }
  return std::nullopt;
}

absl::Status CheckNotNeeded(const std::string& list, const std::string& other_than) {
  for (const std::string& name : {list, TargetOf(list)}) {
    if (const auto matrix = MatrixThatNeeds(name, other_than)) {
      return Invalid("{0} is for the words of {1}; choose another name, or remove {1}", name,
                     *matrix);
    }
  }
  return absl::OkStatus();
}

std::vector<std::string_view> CellsOf(std::string_view line) {
  return line | std::views::split('\t') |
         std::views::transform([](auto cell) { return std::string_view(cell); }) |
         std::ranges::to<std::vector>();
}

// The column of a header row that names the words.
std::optional<size_t> WordColumn(std::string_view header) {
  const std::vector<std::string_view> cells = CellsOf(header);
  for (const char* name : {"word", "words", "token", "term", "key", "item", "name", "label"}) {
    const auto found = std::ranges::find(cells, name, FoldCase);
    if (found != cells.end()) return found - cells.begin();
  }
  return cells.size() > 1 ? std::optional<size_t>(0) : std::nullopt;
}

}  // namespace

std::string WordListOf(const std::string& path, VectorFormat format) {
  if (format != VectorFormat::kNpy && format != VectorFormat::kTsv) return "";
  std::string name = WithoutCompression(path);
  if (name.ends_with(ExtensionOf(format))) name.resize(name.rfind('.'));
  return name.append(format == VectorFormat::kNpy ? kNpyList : kTsvList);
}

std::string SpellWordList(const Vocabulary& vocabulary) {
  std::string text;
  for (const WordCount& entry : vocabulary.entries()) (text += entry.word) += '\n';
  return text;
}

std::vector<std::string_view> ParseWordList(std::string_view text, VectorFormat format,
                                            size_t rows) {
  std::vector<std::string_view> words;
  LineReader lines(text);
  while (const auto line = lines.Next()) words.push_back(*line);
  if (format != VectorFormat::kTsv) return words;
  const auto named = words.size() == rows + 1 ? WordColumn(words.front()) : std::nullopt;
  if (named) words.erase(words.begin());
  const size_t column = named.value_or(0);
  for (std::string_view& word : words) {
    const std::vector<std::string_view> cells = CellsOf(word);
    word = column < cells.size() ? cells[column] : "";
  }
  return words;
}

absl::Status CheckNotAWordList(const std::string& path) { return CheckNotNeeded(path, ""); }

absl::Status CheckListMayChange(const std::string& path, VectorFormat format) {
  const std::string list = WordListOf(path, format);
  const std::string targets_list = WordListOf(TargetOf(path), format);
  if (Exists(targets_list) && !SameFile(targets_list, list)) {
    return Invalid("{} is a link to a matrix whose words are in {}; write to {} itself", path,
                   targets_list, TargetOf(path));
  }
  return CheckNotNeeded(list, path);
}

absl::Status WriteWithWordList(OutputFile& file, VectorFormat format, const Producer& matrix,
                               std::string_view list) {
  if (file.is_stream()) return Invalid("this format is two files, so it cannot be streamed");
  const auto list_of = [format](const std::string& path) { return WordListOf(path, format); };
  return FilePair::Write(file, matrix, list, {list_of, NamesOfMatrices},
                         [&] { return CheckListMayChange(file.path(), format); });
}

}  // namespace w2v
