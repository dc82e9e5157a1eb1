#include "formats/fasttext_file.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "base/binary.h"
#include "base/compress.h"
#include "base/interrupt.h"
#include "base/status.h"
#include "base/unicode.h"
#include "model/state.h"
#include "w2v/formats.h"

namespace w2v {
namespace {

constexpr int32_t kMagic = 793712314;
constexpr int32_t kVersion = 12;

// The file's first bytes.
struct Header {
  enum : int32_t { kNegativeSampling = 2 };
  enum : int32_t { kCbow = 1, kSkipGram, kSupervised };

  int32_t magic = kMagic;
  int32_t version = kVersion;
  int32_t size = 0;
  int32_t window = 0;
  int32_t epochs = 0;
  int32_t min_count = 0;
  int32_t negative = 0;
  int32_t word_ngrams = 1;
  int32_t loss = kNegativeSampling;
  int32_t architecture = 0;
  int32_t buckets = 0;
  int32_t shortest = 0;
  int32_t longest = 0;
  int32_t rate_updates = 100;
  double sample = 0;
};
static_assert(sizeof(Header) == 64);

// The oldest models have no magic number or version.
bool HasMagic(std::string_view bytes) { return bytes.starts_with(BytesOf(kMagic)); }

Header ReadHeader(BinaryReader& in) {
  if (HasMagic(in.rest())) return in.Read<Header>();
  constexpr size_t kMissing = offsetof(Header, size);
  return BinaryReader(std::string(kMissing, '\0').append(in.Bytes(sizeof(Header) - kMissing)))
      .Read<Header>();
}

// Other programs allow values that we do not, and these matter only for more training.
absl::StatusOr<Options> OptionsOf(const Header& header, uint64_t tokens) {
  Options options;
  options.size = header.size;
  options.window = std::clamp(header.window, 1, 10000);
  options.iter = std::clamp(header.epochs, 1, 1000000);
  options.min_count = std::max(0, header.min_count);
  options.negative = std::clamp(header.negative, 1, 10000);
  options.cbow = header.architecture == Header::kCbow;
  // From 1 up, gensim's is a count.
  const double sample = header.sample >= 1
                            ? header.sample / static_cast<double>(std::max<uint64_t>(1, tokens))
                            : header.sample;
  options.sample = std::clamp(sample, 0.0, 1.0);
  // fastText itself reads the supervised models of version 11 without their n-grams.
  const bool has_ngrams = header.version == kVersion || header.architecture != Header::kSupervised;
  if (has_ngrams && header.longest >= std::max(1, header.shortest) && header.buckets > 0) {
    options.minn = std::max(1, header.shortest);
    options.maxn = header.longest;
    options.bucket = header.buckets;
  }
  W2V_RETURN_IF_ERROR(Validate(options));
  return options;
}

// The bytes of each row.
absl::StatusOr<std::string_view> ReadMatrix(BinaryReader& in, const Header& header,
                                            size_t fewest_rows) {
  const auto size = static_cast<size_t>(header.size);
  const bool quantised = header.magic == kMagic && in.Read<uint8_t>() != 0;
  if (quantised) return Invalid("it is quantised (.ftz); use the full model");
  const auto rows = in.Read<uint64_t>();
  if (in.Read<uint64_t>() != size || rows < fewest_rows)
    return Invalid("it is damaged or cut short");
  const size_t found = in.rest().size() / sizeof(float) / size;
  if (found < rows) return Invalid("it promises {} rows, but has {}", rows, found);
  return in.Bytes(rows * size * sizeof(float));
}

absl::StatusOr<Checkpoint> Read(BinaryReader in) {
  const Header header = ReadHeader(in);
  if (header.version > kVersion)
    return Invalid("it has version {}, and we read up to {}", header.version, kVersion);
  const auto entries = in.Read<uint32_t>();
  in.Bytes(2 * sizeof(int32_t) + sizeof(int64_t));
  const int64_t pruned = header.magic == kMagic ? in.Read<int64_t>() : 0;
  std::vector<WordCount> words;
  std::vector<std::string_view> spellings;
  for (uint32_t entry = 0; entry < entries && !in.overran(); ++entry) {
    const std::string_view word = in.Bytes(in.rest().find('\0'));
    in.Bytes(1);
    const auto count = in.Read<uint64_t>();
    if (const bool label = in.Read<uint8_t>() != 0; label) continue;
    words.push_back({EscapeInvalid(word), count});
    spellings.push_back(word);
  }
  if (pruned > 0) return Invalid("it is quantised (.ftz); use the full model");
  const Vocabulary vocabulary(std::move(words));
  if (in.overran() || vocabulary.size() == 0 || vocabulary.has_repeats()) {
    return Invalid("its words are damaged or cut short");
  }

  W2V_ASSIGN_OR_RETURN(const Options options, OptionsOf(header, vocabulary.total_count()));
  const size_t count = vocabulary.size();
  const size_t bucket_count = options.bucket.value_or(0);
  W2V_ASSIGN_OR_RETURN(const Config config, Config::Resolve(options));
  const RowLayout layout = LayoutFor(config);
  W2V_ASSIGN_OR_RETURN(const auto inputs, ReadMatrix(in, header, count + bucket_count));
  const bool has_outputs =
      header.architecture != Header::kSupervised && header.loss == Header::kNegativeSampling;
  W2V_ASSIGN_OR_RETURN(const auto outputs, ReadMatrix(in, header, has_outputs ? count : 0));
  const size_t row_bytes = layout.size * sizeof(float);
  std::vector<uint32_t> buckets;
  for (uint32_t bucket = 0; bucket < bucket_count; ++bucket) {
    const std::string_view row = inputs.substr((count + bucket) * row_bytes, row_bytes);
    const bool zeros = row.front() == 0 && row.substr(1) == row.substr(0, row_bytes - 1);
    if (!zeros) buckets.push_back(bucket);
  }
  std::vector<TableShape> shapes = {{kInputs, count}};
  if (has_outputs) shapes.push_back({kOutputs, count});
  if (config.recipe.ngrams) shapes.push_back({kNgrams, buckets.size(), buckets});
  W2V_ASSIGN_OR_RETURN(Model model, Model::Create(std::move(shapes), layout));
  for (Table& table : model.tables) {
    const std::string_view from = table.side == Side::kInput ? inputs : outputs;
    const bool ngrams = table.name == kNgrams.name;
    for (size_t row = 0; row < table.rows.rows(); ++row) {
      if (row % 1024 == 0) AllowInterrupt();
      std::memcpy(table.rows[row].data(), &from[(ngrams ? count + buckets[row] : row) * row_bytes],
                  row_bytes);
    }
    if (table.rows.FirstNonFiniteRow()) return Invalid("it holds NaN or an infinity");
  }
  RunState state{.config = config,
                 .vocabulary = vocabulary,
                 .cursor = {.fraction = 1},
                 .model = std::move(model)};

  // A word that had to be escaped has other n-grams now, but must keep its vector.
  std::shared_ptr<const Embeddings::Subwords> subwords;
  std::vector<float> vector(layout.size);
  for (WordId word = 0; word < count && bucket_count > 0; ++word) {
    if (spellings[word] == vocabulary.word(word)) continue;
    if (!subwords) subwords = state.Subwords();
    const std::span<float> own = state.model[kInputs][word];
    subwords->Compose(spellings[word], own, vector);
    subwords->Decompose(vocabulary.word(word), vector, own);
  }
  return Checkpoint(std::move(state));
}

Header HeaderOf(const Config& config) {
  const Options& options = config.options;
  const Recipe& recipe = config.recipe;
  const NgramRule rule = recipe.ngrams.value_or(NgramRule());
  const auto narrow = [](int64_t number) {
    return static_cast<int32_t>(std::min<int64_t>(number, INT32_MAX));
  };
  return {.size = narrow(options.size),
          .window = narrow(options.window),
          .epochs = narrow(recipe.epochs),
          .min_count = narrow(options.min_count),
          .negative = narrow(recipe.negative > 0 ? recipe.negative : 5),
          .architecture = Recipe(options).cbow ? Header::kCbow : Header::kSkipGram,
          .buckets = narrow(rule.buckets),
          .shortest = narrow(rule.shortest),
          .longest = narrow(rule.longest),
          .sample = recipe.sample};
}

// `row_at` gives null for a row of zeros.
template <class RowAt>
absl::Status WriteMatrix(size_t rows, size_t size, const RowAt& row_at,
                         const OutputFile::Sink& sink) {
  std::string bytes = BytesOf<uint8_t>(0) + BytesOf<uint64_t>(rows) + BytesOf<uint64_t>(size);
  for (size_t row = 0; row < rows; ++row) {
    if (const float* values = row_at(row); values == nullptr) {
      bytes.append(size * sizeof(float), '\0');
    } else {
      if (!AllFinite({values, size})) return Invalid("the model is not finite");
      bytes.append(reinterpret_cast<const char*>(values), size * sizeof(float));
    }
    if (bytes.size() < size_t{1} << 20) continue;
    W2V_RETURN_IF_ERROR(sink(bytes));
    bytes.clear();
  }
  return sink(bytes);
}

}  // namespace

bool IsFastText(std::string_view bytes) {
  if (HasMagic(bytes)) return true;
  BinaryReader in(bytes);
  const Header header = ReadHeader(in);
  const auto within = [](int32_t value, int32_t most) { return value >= 1 && value <= most; };
  return !in.overran() && within(header.size, 65536) && within(header.window, 65536) &&
         within(header.loss, 3) && within(header.architecture, 3);
}

absl::StatusOr<Checkpoint> ParseFastText(std::string_view bytes, const std::string& path) {
  absl::StatusOr<Checkpoint> checkpoint = Read(BinaryReader(bytes));
  if (checkpoint.ok() || absl::IsResourceExhausted(checkpoint.status())) return checkpoint;
  return Invalid("cannot load the fastText model {}: {}", path, MessageOf(checkpoint.status()));
}

absl::Status SaveFastText(const Checkpoint& model, OutputFile& file) {
  const RunState& state = StateOf(model);
  const Header header = HeaderOf(state.config);
  W2V_RETURN_IF_ERROR(CheckWords(state.vocabulary, header.size, VectorFormat::kFastText));
  const size_t words = state.vocabulary.size();
  std::string head =
      BytesOf(header) + BytesOf<int32_t>(words) + BytesOf<int32_t>(words) + BytesOf<int32_t>(0) +
      BytesOf(std::max<uint64_t>(words, state.vocabulary.total_count())) + BytesOf<int64_t>(-1);
  for (size_t place = 0; place < words; ++place) {
    const auto& [word, count] = state.vocabulary.entries()[state.WordAt(place)];
    head.append(word).append(1, '\0').append(BytesOf(std::max<uint64_t>(1, count))).append(1, '\0');
  }
  const auto subwords = state.Subwords();
  const auto input_at = [&](size_t row) -> const float* {
    if (row < words) return state.model[kInputs][state.WordAt(row)].data();
    const std::optional<uint32_t> own = subwords->index.RowOf(row - words);
    return own ? subwords->rows[*own].data() : nullptr;
  };
  const auto output_at = [&, has_outputs = model.has_output_vectors()](size_t row) {
    return has_outputs ? state.model[kOutputs][state.WordAt(row)].data() : nullptr;
  };
  return WriteCompressed(file, Payload::kNumbers, [&](const OutputFile::Sink& sink) {
    W2V_RETURN_IF_ERROR(sink(head));
    W2V_RETURN_IF_ERROR(WriteMatrix(words + header.buckets, header.size, input_at, sink));
    return WriteMatrix(words, header.size, output_at, sink);
  });
}

}  // namespace w2v
