#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <absl/status/statusor.h>

#include "w2v/checkpoint.h"
#include "w2v/embeddings.h"
#include "w2v/output_file.h"
#include "w2v/vocabulary.h"

// Threads may call these at once, as long as each has its own OutputFile and nothing changes the
// vectors that are being saved.

namespace w2v {

// See docs/files.md. kNpy and kTsv keep their words in a second file.
enum class VectorFormat {
  kText,
  kBinary,
  kGlove,
  kNpy,
  kSafetensors,
  kTsv,
  kFastText,
  kCheckpoint
};

// By the extension, under that of any compression. If that is .bin or names no format, vectors with
// subwords get kFastText; others get kBinary or kText.
VectorFormat FormatOfName(const std::string& path, bool subwords = false);
const char* ExtensionOf(VectorFormat format);
// The second file. Empty for the formats that have none.
std::string WordListOf(const std::string& path, VectorFormat format);

// Compresses if the name ends in .gz, .bz2, .xz or .zst. Refuses values that are not finite, and
// words that the format cannot hold, and never replaces a word list that another matrix needs.
// `threads` 0 means all cores.
absl::Status SaveVectors(const Embeddings& embeddings, VectorFormat format, OutputFile& file,
                         int threads = 0);

// Names the first word that the format would not give back as it is, and a format that would.
absl::Status CheckWords(const Vocabulary& vocabulary, size_t columns, VectorFormat format);

// Unlike SaveVectors, this keeps the n-grams and the output vectors.
absl::Status SaveFastText(const Checkpoint& model, OutputFile& file);

struct Loading {
  size_t limit = 0;  // Only the first so many words; 0 takes all.
  // Leaves the vectors in the file, read-only. An error for formats other than npy and safetensors.
  bool mmap = false;
  WhichVectors which = WhichVectors::kInput;  // Only a model has others.
  int threads = 0;
  // Unless it is null, this gets the whole model, if the file holds one within the limit.
  std::optional<Checkpoint>* model = nullptr;
  std::string temp_dir = {};  // Where a compressed file is unpacked; see Options.
};

// Reads any format, or a checkpoint, whatever the file's name. Bytes of a word that are not valid
// UTF-8 are spelled \xHH.
absl::StatusOr<Embeddings> LoadVectors(const std::string& path, const Loading& loading = {});

}  // namespace w2v
