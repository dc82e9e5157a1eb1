#include "formats/checkpoint_file.h"

#include <filesystem>
#include <utility>

#include "base/binary.h"
#include "base/compress.h"
#include "base/documents.h"
#include "base/stable_hash.h"
#include "base/status.h"
#include "model/state.h"
#include "options/stored.h"

namespace w2v {
namespace {

std::string Number(uint64_t number) { return BytesOf(number); }
std::string Text(std::string_view text) { return Number(text.size()).append(text); }

template <class Items, class Spell>
std::string List(const Items& items, const Spell& spell) {
  std::string bytes = Number(items.size());
  for (const auto& item : items) bytes += spell(item);
  return bytes;
}

std::string SpellSettings(const Settings& settings) {
  return List(settings,
              [](const auto& setting) { return Text(setting.first) + Text(setting.second); });
}

std::string SpellPosition(const Position& position) {
  return Number(position.epoch) + Number(position.chunks_done) + Number(position.work.items) +
         Number(position.work.items_per_chunk) + Number(position.lanes);
}

std::string SpellCursor(const Cursor& cursor) {
  return BytesOf(cursor.fraction) + SpellPosition(cursor.position) + Number(cursor.steps) +
         Number(cursor.trained_items) + List(cursor.shares, SpellPosition);
}

std::string SpellWords(const Vocabulary& words) {
  return List(words.entries(),
              [](const WordCount& entry) { return Text(entry.word) + Number(entry.count); });
}

// All of a table but its values.
std::string SpellTableHead(const Table& table) {
  std::string bytes = Number(table.side == Side::kInput ? 0 : 1) + Number(table.rows.rows()) +
                      Number(table.keys.index());
  if (const auto* names = std::get_if<Vocabulary>(&table.keys)) bytes += SpellWords(*names);
  if (const auto* buckets = std::get_if<Buckets>(&table.keys)) bytes += List(*buckets, Number);
  return bytes + Text(std::string(table.frozen.begin(), table.frozen.end()));
}

std::string SpellPhrase(const Phrase& phrase) {
  return Text(phrase.first) + Text(phrase.second) + Number(phrase.pass) + BytesOf(phrase.score);
}

// Copies before it hashes, since workers may be changing the rows.
class Writer {
 public:
  explicit Writer(const OutputFile::Sink& sink) : sink_(sink) {}

  const absl::Status& status() const { return status_; }

  void Bytes(std::string_view bytes) {
    if (buffer_.size() >= kBufferBytes) Flush();
    buffer_ += bytes;
  }
  void StartSection(std::string_view tag, size_t bytes) { Bytes(Text(tag) + Number(bytes)); }
  void Section(std::string_view tag, std::string_view bytes) {
    StartSection(tag, bytes.size());
    Bytes(bytes);
  }
  void Floats(std::span<const float> values) {
    copy_.assign(values.begin(), values.end());
    if (!AllFinite(copy_)) status_.Update(absl::OutOfRangeError("the model is not finite"));
    Bytes({reinterpret_cast<const char*>(copy_.data()), values.size_bytes()});
  }

  absl::Status Finish() {
    Flush();
    Bytes(Number(hash_.value()));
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

absl::Status Write(const RunState& state, Writer& out) {
  out.Bytes(kCheckpointMagic);
  out.Bytes(Number(2));
  out.Section("cursor", SpellCursor(state.cursor));  // It is first, for IsFinishedCheckpoint.
  const StoredConfig config = Store(state.config);
  out.Section("options", SpellSettings(config.given));
  out.Section("defaults", SpellSettings(config.defaults));
  out.Section("notes", SpellSettings(state.notes));
  out.Section("corpus", Number(state.fingerprint.counts) + Number(state.fingerprint.order));
  out.Section("rules",
              Number(state.rules.folds_twins ? 1 : 0) + Number(state.rules.as_version_1 ? 1 : 0));
  if (state.phrases) out.Section("phrases", List(state.phrases->entries(), SpellPhrase));
  out.Section("keys", Number(std::to_underlying(state.key_type)));
  if (state.model.Has(kDocuments))
    out.Section("document-keys", Number(std::to_underlying(state.document_key_type)));
  out.Section("words", SpellWords(state.vocabulary));
  out.Section("order", List(state.output_order, Number));

  const RowLayout& layout = state.model.layout;
  const auto parts = layout.Parts();
  for (const Table& table : state.model.tables) {
    const std::string head = SpellTableHead(table);
    const Matrix& matrix = table.rows;
    out.StartSection(std::string(kTableTag) + table.name,
                     head.size() + matrix.rows() * layout.stored_floats() * sizeof(float));
    out.Bytes(head);
    for (size_t row = 0; row < matrix.rows() && out.status().ok(); ++row) {
      for (const auto [begin, end] : parts) out.Floats(matrix[row].subspan(begin, end - begin));
    }
  }
  return out.Finish();
}

}  // namespace

absl::StatusOr<Checkpoint> Checkpoint::Load(const std::string& path, const std::string& temp_dir) {
  const auto check_head = [&](std::string_view head) {
    return IsCheckpoint(head) ? absl::OkStatus() : ParseCheckpoint(head, path).status();
  };
  W2V_ASSIGN_OR_RETURN(const SharedBytes file, ReadWhole(path, temp_dir, check_head));
  return ParseCheckpoint(file.bytes, path);
}

absl::StatusOr<OutputFile> Checkpoint::OpenToSave(const std::string& path) {
  if (std::error_code error; std::filesystem::is_regular_file(path, error)) {
    if (!IsFinishedCheckpoint(HeadOf(path))) return OutputFile::OpenFresh(path);
  } else if (!std::filesystem::exists(std::filesystem::symlink_status(path, error)) &&
             path != "-") {
    return OutputFile::OpenFresh(path);  // Another run may be about to take it.
  }
  return OutputFile::Open(path);
}

absl::Status WriteCheckpoint(const Checkpoint& checkpoint, const OutputFile::Sink& sink) {
  Writer out(sink);
  return Write(StateOf(checkpoint), out);
}

absl::Status Checkpoint::Save(OutputFile& file) const {
  return WriteCompressed(file, Payload::kNumbers, [&](const OutputFile::Sink& sink) {
    return WriteCheckpoint(*this, sink);
  });
}

}  // namespace w2v
