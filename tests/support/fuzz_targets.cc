#include "support/fuzz_targets.h"

#include <sys/mman.h>

#include <stdexcept>

#include "base/binary.h"
#include "base/documents.h"
#include "base/stable_hash.h"
#include "base/unicode.h"
#include "corpus/vocabulary_file.h"
#include "formats/array_files.h"
#include "w2v/checkpoint.h"
#include "w2v/evaluate.h"
#include "w2v/formats.h"

namespace w2v::test {
namespace {

using namespace std::string_literals;

void Require(bool condition, const char* promise) {
  if (!condition) throw std::logic_error(promise);
}

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) { Require(file_.Write(bytes).ok(), "memory"); }
  std::string path() const { return "/dev/fd/" + std::to_string(file_.descriptor()); }

 private:
  File file_{memfd_create("fuzz", 0), "memory"};
};

template <Tokenize kRule>
bool ReadCorpus(std::string_view bytes) {
  const MemoryFile file(bytes);
  Options options;
  options.inputs = {file.path()};
  options.tokenize = kRule;
  options.min_count = options.threads = 1;
  const absl::StatusOr<Corpus> corpus = Corpus::Read(options);
  if (!corpus.ok()) return false;
  Require(corpus->tokens() == corpus->vocabulary().total_count(), "every token is kept");
  for (const auto& [word, count] : corpus->vocabulary().entries()) {
    Require(!word.empty() && IsValidText(word) && FindSpace(word) == std::string::npos,
            "words are clean");
  }
  return true;
}

bool ReadVectors(std::string_view bytes) {
  const absl::StatusOr<Embeddings> loaded = LoadVectors(MemoryFile(bytes).path());
  if (!loaded.ok()) return false;
  Require(loaded->vectors.rows() == loaded->vocabulary.size(), "a row for each word");
  Require(!loaded->vectors.FirstNonFiniteRow(), "vectors are finite");
  return true;
}

// Adds the checksum, or nothing past it would be reached.
bool ReadCheckpoint(std::string_view body) {
  const MemoryFile file(std::string(body) + BytesOf(StableHash::Of(body)));
  const absl::StatusOr<Checkpoint> checkpoint = Checkpoint::Load(file.path());
  if (!checkpoint.ok()) return false;
  Require(Validate(checkpoint->OptionsToResume()).ok(), "options are valid");
  Require(checkpoint->Vectors().ok(), "it has vectors");
  return true;
}

bool ReadNpyHeader(std::string_view bytes) { return IsNpy(bytes) && ParseNpy(bytes, "").ok(); }

bool ReadVocabulary(std::string_view bytes) {
  return ReadVocabularyFile(MemoryFile(bytes).path(), "").ok();
}

bool ReadPhrases(std::string_view bytes) { return Phrases::Load(MemoryFile(bytes).path()).ok(); }

bool ReadEvaluationSet(std::string_view bytes) {
  return LoadEvaluationSet(MemoryFile(bytes).path()).ok();
}

constexpr const char* kCheckpointPath = W2V_SOURCE "/tests/data/version1.ckpt";

std::string BytesAt(const std::string& path) { return std::string(ReadWhole(path).value().bytes); }

std::string FastTextSample() {
  const MemoryFile file("");
  OutputFile output = OutputFile::Open(file.path()).value();
  Require(SaveFastText(Checkpoint::Load(kCheckpointPath).value(), output).ok(), "it is written");
  return BytesAt(file.path());
}

}  // namespace

std::vector<FuzzTarget> FuzzTargets() {
  const std::vector<std::string> texts = {
      "It's a “Größe”,\u00A03.14 </s> caf\xE9\r\n単語 a\\xE9", "\xFF\xFEx\0 \0y\0\n\0z\0"s,
      "\x1F\x8B\x08\0\0\0\0\0\0\x03\x4B\x54\x48\xE2\x02\0\xA1\xE9\x8D\x2D\x04\0\0\0"s};
  const std::string checkpoint = BytesAt(kCheckpointPath);
  return {{"spaces", ReadCorpus<Tokenize::kSpaces>, texts},
          {"words", ReadCorpus<Tokenize::kWords>, texts},
          {"vectors",
           ReadVectors,
           {"2 2\na 1 0\nb 0.5 -1e3\n", "a 1 0\nb 0 1", "2 1\nab \0\0\x80\x3F\ncd \0\0\0\x40"s,
            SafetensorsHeader(1, 2, 2) + "12345678a\n"}},
          {"npy", ReadNpyHeader, {NpyHeader(1, 2) + "12345678"}},
          {"checkpoint", ReadCheckpoint, {checkpoint.substr(0, checkpoint.size() - 8)}},
          {"fasttext", ReadVectors, {FastTextSample()}},
          {"phrases", ReadPhrases, {"first\tsecond\tpass\tscore\nnew\tyork\t1\t7.5\na b"}},
          {"vocabulary", ReadVocabulary, {"</s> 3\nthe 10\r\nof\t5"}},
          {"sets", ReadEvaluationSet, {": title\na b c d\n", "one,two,score\n\"a\",b,7.5\r\n"}}};
}

}  // namespace w2v::test
