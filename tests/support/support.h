#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/random.h"
#include "model/model.h"
#include "options/config.h"
#include "w2v/corpus.h"
#include "w2v/embeddings.h"
#include "w2v/options.h"

namespace w2v::test {

// Throws, and so fails the test, if there is no value.
template <class Value>
Value Get(absl::StatusOr<Value> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

inline std::string ErrorOf(const absl::Status& status) { return std::string(status.message()); }
template <class Value>
std::string ErrorOf(const absl::StatusOr<Value>& result) {
  return ErrorOf(result.status());
}

// A new folder that is removed with all it holds.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::string operator/(const std::string& name) const { return path_ / name; }
  // Returns the file's path.
  std::string Write(const std::string& name, std::string_view bytes) const;
  std::string Read(const std::string& name) const;
  std::vector<std::string> List() const;

 private:
  std::filesystem::path path_;
};

// One thread, and every token kept.
Options PlainOptions();
inline Config ConfigOf(const Options& options) { return Get(Config::Resolve(options)); }
absl::StatusOr<Corpus> ReadText(std::string_view text, Options options = PlainOptions());

std::vector<WordCount> Words(const Corpus& corpus);
// The encoded text spelled out again, with " | " between lines.
std::string Decode(const Corpus& corpus);

// Lines that each draw on one topic's words, named t<topic>_<rank>, with Zipf's frequencies.
struct TopicText {
  uint32_t topics = 10;
  uint32_t words_per_topic = 10;
  int lines = 1000;
  int line_length = 10;

  std::string Generate() const;
};
// The share of words whose nearest neighbour is of the same topic.
double TopicPurity(Embeddings embeddings);

// The loss, the optimizer, and whether it is CBOW.
using Method = std::tuple<Loss, Optimizer, bool>;
std::vector<Method> EveryMethod();
std::string NameOfMethod(const testing::TestParamInfo<Method>& info);

// With the tutorial's initial values, which are random on both sides.
Model RandomModel(size_t inputs, size_t outputs, const RowLayout& layout,
                  const TableKind& output_kind = kOutputs);

// Uniform on [-scale, scale).
void Randomize(std::span<float> values, Random& random, float scale);
Matrix RandomMatrix(size_t rows, size_t columns, Random& random, float scale);
std::vector<float> Flatten(const Matrix& matrix);
Embeddings MakeEmbeddings(const std::vector<std::pair<std::string, std::vector<float>>>& rows);

}  // namespace w2v::test
