#include "app/export.h"

#include <array>
#include <utility>

#include "base/file_pair.h"
#include "base/status.h"
#include "formats/word_list.h"

namespace w2v {
namespace {

// In the order of the enumerations.
constexpr std::array kFormats = {"text",        "binary", "glove",    "npy",
                                 "safetensors", "tsv",    "fasttext", "checkpoint"};
constexpr std::array kWhichVectors = {"input", "output", "sum", "documents"};

}  // namespace

OptionTable Export::flags() {
  return {{"format", Choose(format, kFormats),
           "of the output; by default as -binary or its extension says"},
          {"binary", &binary, "1 writes word2vec's binary format, 0 its text"},
          {"vectors", Choose(which, kWhichVectors),
           "which of a model's two vectors for each word to write, or its documents'"}};
}

VectorFormat Export::FormatFor(const std::string& path) const {
  if (format) return *format;
  if (binary) return *binary ? VectorFormat::kBinary : VectorFormat::kText;
  return FormatOfName(path, subwords && which == WhichVectors::kInput);
}

absl::Status Export::Check(const OutputFile& file) const {
  const VectorFormat chosen = FormatFor(file.path());
  const std::string word_list = WordListOf(file.path(), chosen);
  if (word_list.empty()) return CheckNotAWordList(file.path());
  if (!file.is_stream()) return OutputFile::Open(word_list).status();
  return Invalid("-format {} is two files, so it cannot go to {}", Name(chosen), file.path());
}

absl::Status Export::CheckWords(const OutputFile& file, const Vocabulary& words, size_t columns,
                                bool named) const {
  const VectorFormat chosen = FormatFor(file.path());
  W2V_RETURN_IF_ERROR(w2v::CheckWords(words, columns, chosen));
  const std::string list = WordListOf(file.path(), chosen);
  if (list.empty() || !named || FilePair::Holds(list, SpellWordList(words)))
    return absl::OkStatus();
  return CheckListMayChange(file.path(), chosen);
}

absl::Status Export::Save(const Embeddings& embeddings, const std::optional<Checkpoint>& model,
                          OutputFile& file, int threads) const {
  const VectorFormat chosen = FormatFor(file.path());
  if (chosen == VectorFormat::kFastText && model && model->has_word_vectors() &&
      which == WhichVectors::kInput)
    return SaveFastText(*model, file);
  if (chosen == VectorFormat::kCheckpoint && model) return model->Save(file);
  return SaveVectors(embeddings, chosen, file, threads);
}

const char* Name(VectorFormat format) { return kFormats[std::to_underlying(format)]; }

}  // namespace w2v
