#include "formats/checkpoint_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "base/binary.h"
#include "base/documents.h"
#include "base/stable_hash.h"
#include "base/status.h"
#include "model/state.h"
#include "options/table.h"

namespace w2v {
namespace {

using State = Checkpoint::Contents;

// A transfer that changes line ends or drops high bits spoils it.
constexpr std::string_view kMagic = "\x89W2V\r\n\x1A\n";
constexpr uint64_t kVersion = 1;

// Copies before it hashes, since workers may be changing the rows.
class Writer {
 public:
  explicit Writer(const OutputFile::Sink& sink) : sink_(sink) {}

  const absl::Status& status() const { return status_; }

  void Bytes(std::string_view bytes) {
    if (buffer_.size() >= kBufferBytes) Flush();
    buffer_ += bytes;
  }
  void Number(uint64_t number) { Bytes(BytesOf(number)); }
  void Text(std::string_view text) {
    Number(text.size());
    Bytes(text);
  }
  void Floats(std::span<const float> values) {
    copy_.assign(values.begin(), values.end());
    if (!AllFinite(copy_)) status_.Update(absl::OutOfRangeError("the model is not finite"));
    Bytes({reinterpret_cast<const char*>(copy_.data()), values.size_bytes()});
  }

  absl::Status Finish() {
    Flush();
    Number(hash_.value());
    Flush();
    return status_;
  }

 private:
  static constexpr size_t kBufferBytes = size_t{1} << 20;

  void Flush() {
    hash_.Add(std::as_bytes(std::span(buffer_)));
    if (status_.ok()) status_ = sink_(buffer_);
    buffer_.clear();
  }

  const OutputFile::Sink& sink_;
  std::string buffer_;
  std::vector<float> copy_;
  StableHash hash_;
  absl::Status status_;
};

absl::Status Write(State& state, Writer& out) {
  out.Bytes(kMagic);
  out.Number(kVersion);
  out.Bytes(BytesOf(state.place.fraction));
  Model& model = state.model;
  for (const uint64_t number :
       {state.place.chunks, state.place.work.items, state.place.work.items_per_chunk,
        state.place.steps, state.place.trained_items, state.fingerprint.counts,
        state.fingerprint.order, state.frozen_words, model.inputs.rows(), model.outputs.rows(),
        model.nodes.rows()}) {
    out.Number(number);
  }
  for (const Settings* settings : {&state.options, &state.defaults, &state.notes}) {
    out.Number(settings->size());
    for (const auto& [name, value] : *settings) {
      out.Text(name);
      out.Text(value);
    }
  }
  out.Number(state.vocabulary.size());
  for (const auto& [word, count] : state.vocabulary.entries()) {
    out.Text(word);
    out.Number(count);
  }
  out.Number(state.output_order.size());
  for (const WordId word : state.output_order) out.Number(word);
  out.Number(state.buckets.size());
  for (const uint32_t bucket : state.buckets) out.Number(bucket);

  const auto parts = model.layout.Parts();
  for (const Matrix* matrix : model.matrices()) {
    for (size_t row = 0; row < matrix->rows() && out.status().ok(); ++row) {
      for (const auto [begin, end] : parts) out.Floats((*matrix)[row].subspan(begin, end - begin));
    }
  }
  return out.Finish();
}

class Reader : public BinaryReader {
 public:
  using BinaryReader::BinaryReader;

  uint64_t Number() { return Read<uint64_t>(); }
  std::string Text() { return std::string(Bytes(Number())); }

  template <class ReadItem>
  auto List(const ReadItem& read_item) {
    std::vector<decltype(read_item())> items;
    for (uint64_t left = Number(); left > 0 && !overran(); --left) items.push_back(read_item());
    return items;
  }
  Settings ReadSettings() {
    return List([&] { return Settings::value_type{Text(), Text()}; });
  }
};

bool IsOrderOf(const std::vector<WordId>& order, size_t words) {
  std::vector<bool> seen(words);
  for (const WordId word : order) {
    if (word >= words || seen[word]) return false;
    seen[word] = true;
  }
  return order.empty() || order.size() == words;
}

absl::StatusOr<Model> ReadModel(const Model::Shape& shape, const RowLayout& layout, Reader& in) {
  const auto parts = layout.Parts();
  size_t row_bytes = 0;
  for (const auto [begin, end] : parts) row_bytes += (end - begin) * sizeof(float);
  const __uint128_t rows = __uint128_t{shape.inputs} + shape.outputs + shape.nodes + shape.ngrams;
  if (rows * row_bytes != in.rest().size()) return Invalid("its matrices have the wrong length");

  W2V_ASSIGN_OR_RETURN(Model model, Model::Create(shape, layout, InitialValues::kSmall, 0));
  for (Matrix* matrix : model.matrices()) {
    for (size_t row = 0; row < matrix->rows(); ++row) {
      for (const auto [begin, end] : parts) {
        const size_t bytes = (end - begin) * sizeof(float);
        in.Bytes(bytes).copy(reinterpret_cast<char*>(&(*matrix)[row][begin]), bytes);
      }
    }
    if (matrix->FirstNonFiniteRow()) return Invalid("it holds NaN or an infinity");
  }
  return model;
}

// From after the version.
absl::StatusOr<Checkpoint> Read(Reader in) {
  const auto fraction = in.Read<double>();
  const Place place{in.Number(), {in.Number(), in.Number()}, in.Number(), in.Number(), fraction};
  const Fingerprint fingerprint{in.Number(), in.Number()};
  const uint64_t frozen_words = in.Number();
  Model::Shape shape{in.Number(), in.Number(), in.Number()};
  State state{.options = in.ReadSettings(),
              .defaults = in.ReadSettings(),
              .notes = in.ReadSettings(),
              .vocabulary = Vocabulary(in.List([&] { return WordCount{in.Text(), in.Number()}; })),
              .output_order = in.List([&] { return static_cast<WordId>(in.Number()); }),
              .fingerprint = fingerprint,
              .buckets = in.List([&] { return static_cast<uint32_t>(in.Number()); }),
              .frozen_words = frozen_words,
              .place = place,
              .model = {}};
  const size_t words = state.vocabulary.size();
  shape.ngrams = state.buckets.size();
  if (in.overran() || words == 0 || words != shape.inputs || frozen_words > words ||
      state.vocabulary.has_repeats() || !IsOrderOf(state.output_order, words) ||
      !(fraction >= 0 && fraction <= 1)) {
    return Invalid("its parts do not fit together");
  }
  Options options;
  W2V_RETURN_IF_ERROR(Apply(state.defaults, TrainingOptions(options)));
  W2V_RETURN_IF_ERROR(Apply(state.options, TrainingOptions(options)));
  W2V_RETURN_IF_ERROR(Validate(options));
  W2V_ASSIGN_OR_RETURN(state.model, ReadModel(shape, LayoutFor(options), in));
  return Checkpoint(std::move(state));
}

bool HoldsFinishedRun(const std::string& path) {
  std::array<char, kMagic.size() + 16> head{};
  const absl::StatusOr<File> file = File::OpenToRead(path);
  if (!file.ok() || !file->Read(head).ok()) return false;
  Reader in({head.data(), head.size()});
  return in.Bytes(kMagic.size()) == kMagic && in.Number() == kVersion && in.Read<double>() == 1;
}

}  // namespace

bool IsCheckpoint(std::string_view bytes) { return bytes.starts_with(kMagic); }

absl::StatusOr<Checkpoint> ParseCheckpoint(std::string_view bytes, const std::string& path) {
  if (!IsCheckpoint(bytes)) return Invalid("{} is not a checkpoint", path);
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(uint64_t));
  if (bytes.substr(body.size()) != BytesOf(StableHash::Of(body))) {
    return absl::DataLossError(
        Format("the checkpoint {} is damaged or cut short: its checksum is wrong", path));
  }
  Reader in(body);
  in.Bytes(kMagic.size());
  if (const uint64_t version = in.Number(); version != kVersion) {
    return Invalid("the checkpoint {} has version {}, which needs a newer w2v-fast", path, version);
  }
  absl::StatusOr<Checkpoint> checkpoint = Read(in);
  if (checkpoint.ok()) return checkpoint;
  return Invalid("cannot load the checkpoint {}: {}", path, MessageOf(checkpoint.status()));
}

absl::StatusOr<Checkpoint> Checkpoint::Load(const std::string& path) {
  W2V_ASSIGN_OR_RETURN(const SharedBytes file, ReadWhole(path));
  return ParseCheckpoint(file.bytes, path);
}

absl::StatusOr<OutputFile> Checkpoint::OpenToSave(const std::string& path) {
  if (std::error_code error; std::filesystem::is_regular_file(path, error)) {
    if (!HoldsFinishedRun(path)) return OutputFile::OpenFresh(path);
  } else if (!std::filesystem::exists(std::filesystem::symlink_status(path, error)) &&
             path != "-") {
    return OutputFile::OpenFresh(path);  // Another run may be about to take it.
  }
  return OutputFile::Open(path);
}

absl::Status WriteCheckpoint(const Checkpoint& checkpoint, const OutputFile::Sink& sink) {
  Writer out(sink);
  return Write(checkpoint.contents(), out);
}

absl::Status Checkpoint::Save(OutputFile& file) const {
  return file.Write([&](const OutputFile::Sink& sink) { return WriteCheckpoint(*this, sink); });
}

}  // namespace w2v
