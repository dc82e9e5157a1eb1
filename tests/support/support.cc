#include "support/support.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/format.h"
#include "corpus/contents.h"
#include "w2v/search.h"

namespace w2v::test {

Folder::Folder() {
  std::string pattern = std::filesystem::temp_directory_path() / "w2v-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Folder::Write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::string Folder::Read(const std::string& name) const {
  const std::ifstream file(path_ / name, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + name);
  return (std::ostringstream() << file.rdbuf()).str();
}

std::vector<std::string> Folder::List() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

Options PlainOptions() {
  Options options;
  options.min_count = 1;
  options.sample = 0;
  options.size = 20;
  options.threads = 1;
  return options;
}

absl::StatusOr<Corpus> ReadText(std::string_view text, Options options) {
  const Folder folder;
  options.inputs = {folder.Write("in.txt", text)};
  return Corpus::Read(options);
}

std::vector<WordCount> Words(const Corpus& corpus) {
  return {corpus.vocabulary().entries().begin(), corpus.vocabulary().entries().end()};
}

std::string Decode(const Corpus& corpus) {
  std::string text;
  for (const Token token : corpus.contents().text.tokens()) {
    if (!text.empty()) text += token.starts_line() ? " | " : " ";
    text += corpus.vocabulary().word(token.word());
  }
  return text;
}

std::string TopicText::Generate() const {
  Random random(7);
  std::string text;
  for (int line = 0; line < lines; ++line) {
    const uint32_t topic = random.Below(topics);
    for (int token = 0; token < line_length; ++token) {
      const auto rank = static_cast<int>(std::pow(words_per_topic + 1, random.Unit()));
      text += Format("t{}_{}{}", topic, rank, token + 1 < line_length ? ' ' : '\n');
    }
  }
  return text;
}

double TopicPurity(Embeddings embeddings) {
  const WordSpace space(std::move(embeddings));
  const auto topic = [](const std::string& word) { return word.substr(0, word.find('_')); };
  double pure = 0;
  for (const WordCount& entry : space.vocabulary().entries()) {
    const WordId nearest = Get(space.Similar(entry.word, 1)).front().word;
    if (topic(entry.word) == topic(space.vocabulary().word(nearest))) ++pure;
  }
  return pure / static_cast<double>(space.vocabulary().size());
}

std::vector<Method> EveryMethod() {
  std::vector<Method> methods = {{Loss::kMultiLabel, Optimizer::kAdagrad, false},
                                 {Loss::kMultiLabel, Optimizer::kAdam, false}};
  for (const Loss loss :
       {Loss::kNegativeSampling, Loss::kNce, Loss::kHierarchicalSoftmax, Loss::kMargin}) {
    for (const Optimizer optimizer : {Optimizer::kSgd, Optimizer::kAdagrad, Optimizer::kAdam}) {
      for (const bool cbow : {false, true}) methods.emplace_back(loss, optimizer, cbow);
    }
  }
  return methods;
}

std::string NameOfMethod(const testing::TestParamInfo<Method>& info) {
  const auto [loss, optimizer, cbow] = info.param;
  return Format("{}_{}{}", Name(loss), Name(optimizer), cbow ? "_cbow" : "");
}

Model RandomModel(size_t inputs, size_t outputs, const RowLayout& layout,
                  const TableKind& output_kind) {
  return Get(Model::Create({{kInputs, inputs}, {output_kind, outputs}}, layout,
                           InitialValues::kTutorial, 1));
}

void Randomize(std::span<float> values, Random& random, float scale) {
  for (float& value : values) value = (2 * random.Unit() - 1) * scale;
}

Matrix RandomMatrix(size_t rows, size_t columns, Random& random, float scale) {
  Matrix matrix = Get(Matrix::Zeros(rows, columns));
  for (size_t row = 0; row < rows; ++row) Randomize(matrix[row], random, scale);
  return matrix;
}

std::vector<float> Flatten(const Matrix& matrix) {
  std::vector<float> values;
  for (size_t row = 0; row < matrix.rows(); ++row) {
    values.insert(values.end(), matrix[row].begin(), matrix[row].end());
  }
  return values;
}

Embeddings MakeEmbeddings(const std::vector<std::pair<std::string, std::vector<float>>>& rows) {
  Matrix vectors = Get(Matrix::Zeros(rows.size(), rows.front().second.size()));
  std::vector<WordCount> words;
  for (const auto& [word, values] : rows) {
    std::ranges::copy(values, vectors[words.size()].begin());
    words.push_back({word});
  }
  return {Vocabulary(std::move(words)), std::move(vectors)};
}

}  // namespace w2v::test
