#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <utility>

#include "base/binary.h"
#include "base/interrupt.h"
#include "base/stable_hash.h"
#include "base/status.h"
#include "base/text.h"
#include "formats/checkpoint_file.h"
#include "model/state.h"
#include "options/stored.h"

namespace w2v {
namespace {

// A table, as the file has it.
struct StoredTable {
  TableShape shape;
  std::string_view frozen = {};  // A byte for each row, or none.
  std::string_view values = {};
};

class Reader : public BinaryReader {
 public:
  using BinaryReader::BinaryReader;

  uint64_t Number() { return Read<uint64_t>(); }
  std::string Text() { return std::string(Bytes(Number())); }
  Chunking Work() { return {Number(), Number()}; }

  template <class ReadItem>
  auto List(const ReadItem& read_item) {
    std::vector<decltype(read_item())> items;
    for (uint64_t left = Number(); left > 0 && !overran(); --left) items.push_back(read_item());
    return items;
  }
  std::vector<uint32_t> Numbers() {
    return List([&] { return static_cast<uint32_t>(Number()); });
  }
  Settings ReadSettings() {
    return List([&] { return Settings::value_type{Text(), Text()}; });
  }
  Vocabulary Words() {
    return Vocabulary(List([&] { return WordCount{Text(), Number()}; }));
  }
  Position ReadPosition() { return {Read<int64_t>(), Number(), Work(), Number()}; }
  Cursor ReadCursor() {
    return {Read<double>(), ReadPosition(), Number(), Number(),
            List([&] { return ReadPosition(); })};
  }
  Keys ReadKeys() {
    const uint64_t kind = Number();
    return kind == 1 ? RunWords() : kind == 2 ? Words() : kind == 3 ? Keys(Numbers()) : Numbered();
  }
  StoredTable ReadTable(std::string_view name) {
    const Side side = Number() == 0 ? Side::kInput : Side::kOutput;
    return {{{name, side, 0}, Number(), ReadKeys()}, Bytes(Number()), rest()};
  }
};

absl::Status Misfit() { return Invalid("its parts do not fit together"); }

bool IsOrderOf(const std::vector<WordId>& order, size_t words) {
  std::vector<bool> seen(words);
  for (const WordId word : order) {
    if (word >= words || seen[word]) return false;
    seen[word] = true;
  }
  return order.empty() || order.size() == words;
}

bool IsSound(const Position& position, const Config& config) {
  return position.epoch >= 0 && position.epoch <= config.recipe.epochs && position.lanes > 0 &&
         position.work.items_per_chunk > 0 && position.work.items_per_chunk <= INT64_MAX &&
         (position.chunks_done == 0 || position.chunks_done < position.work.chunks());
}

bool IsSound(const Cursor& cursor, const Config& config) {
  return cursor.fraction >= 0 && cursor.fraction <= 1 && IsSound(cursor.position, config) &&
         std::ranges::all_of(cursor.shares,
                             [&](const Position& share) { return IsSound(share, config); });
}

// Whether it has a key for each row.
bool IsSound(const StoredTable& table, size_t words) {
  const auto& [kind, rows, keys] = table.shape;
  const auto* const names = std::get_if<Vocabulary>(&keys);
  const auto* const buckets = std::get_if<Buckets>(&keys);
  return (table.frozen.empty() || table.frozen.size() == rows) &&
         (!std::holds_alternative<RunWords>(keys) || words == rows) &&
         (names == nullptr || names->size() == rows) &&
         (buckets == nullptr || buckets->size() == rows);
}

absl::StatusOr<Model> ReadModel(const std::vector<StoredTable>& stored, const RowLayout& layout) {
  std::vector<TableShape> shapes;
  for (const StoredTable& table : stored) {
    if (__uint128_t{table.shape.rows} * layout.stored_floats() * sizeof(float) !=
        table.values.size())
      return Invalid("its matrices have the wrong length");
    shapes.push_back(table.shape);
  }
  W2V_ASSIGN_OR_RETURN(Model model, Model::Create(std::move(shapes), layout));
  const auto parts = layout.Parts();
  for (const auto [table, from] : std::views::zip(model.tables, stored)) {
    table.frozen.assign(from.frozen.begin(), from.frozen.end());
    BinaryReader in(from.values);
    for (size_t row = 0; row < table.rows.rows(); ++row) {
      if (row % 1024 == 0) AllowInterrupt();
      for (const auto [begin, end] : parts) {
        const size_t bytes = (end - begin) * sizeof(float);
        in.Bytes(bytes).copy(reinterpret_cast<char*>(&table.rows[row][begin]), bytes);
      }
    }
    if (table.rows.FirstNonFiniteRow()) return Invalid("it holds NaN or an infinity");
  }
  return model;
}

// Checks the state, and gives it its model.
absl::Status Assemble(const std::vector<StoredTable>& tables, RunState& state) {
  const size_t words = state.vocabulary.size();
  const auto has_bad_pass = [](const Phrase& phrase) {
    return phrase.pass - 1 >= Phrases::kMaxPasses;
  };
  const auto has = [&]<class Key>(const TableKind& kind, const Key& /*key*/) {
    return std::ranges::any_of(tables, [&](const StoredTable& table) {
      return table.shape.kind.name == kind.name && std::holds_alternative<Key>(table.shape.keys);
    });
  };
  if (words == 0 || state.vocabulary.has_repeats() || !IsOrderOf(state.output_order, words) ||
      !IsSound(state.cursor, state.config) ||
      (state.key_type != KeyType::kText &&
       !std::ranges::all_of(state.vocabulary.entries(), IsInteger, &WordCount::word)) ||
      (state.phrases && std::ranges::any_of(state.phrases->entries(), has_bad_pass)) ||
      !std::ranges::all_of(tables, [&](const auto& table) { return IsSound(table, words); }) ||
      !has(kInputs, RunWords()) || (state.config.recipe.ngrams && !has(kNgrams, Buckets()))) {
    return Misfit();
  }
  W2V_ASSIGN_OR_RETURN(state.model, ReadModel(tables, LayoutFor(state.config)));
  if (!state.config.options.documents) return absl::OkStatus();
  if (!has(kDocuments, state.vocabulary)) return Misfit();
  const auto keys = std::get<Vocabulary>(state.model.table(kDocuments).keys).entries();
  return !keys.empty() && (state.document_key_type == KeyType::kText ||
                           std::ranges::all_of(keys, IsInteger, &WordCount::word))
             ? absl::OkStatus()
             : Misfit();
}

absl::StatusOr<Checkpoint> ReadVersion1(Reader in) {
  const auto fraction = in.Read<double>();
  const uint64_t chunks = in.Number();
  const Chunking work = in.Work();
  const auto [steps, trained_items] = std::array{in.Number(), in.Number()};
  const Fingerprint fingerprint{in.Number(), in.Number()};
  const auto [frozen_words, inputs, outputs, nodes] =
      std::array{in.Number(), in.Number(), in.Number(), in.Number()};
  W2V_ASSIGN_OR_RETURN(const Config config, Restore({in.ReadSettings(), in.ReadSettings()}));
  RunState state{
      .config = config,
      .notes = in.ReadSettings(),
      .vocabulary = in.Words(),
      .output_order = in.Numbers(),
      .fingerprint = fingerprint,
      // Version 1 had these rules, and did not store them.
      .rules = {.folds_twins = config.options.tokenize != Tokenize::kWords, .as_version_1 = true},
      // Only a corpus of ids had a hash of its order, and none of its counts.
      .key_type =
          fingerprint.counts == 0 && fingerprint.order != 0 ? KeyType::kRow : KeyType::kText,
      .model = {}};
  const Buckets buckets = in.Numbers();
  const size_t words = state.vocabulary.size();
  if (in.overran() || work.items_per_chunk == 0 || frozen_words > words) return Misfit();

  const size_t per_epoch = std::max<size_t>(1, work.chunks());
  const uint64_t lanes = config.options.deterministic ? config.recipe.workers : 1;
  state.cursor = {fraction,
                  {static_cast<int64_t>(chunks / per_epoch), chunks % per_epoch, work, lanes},
                  steps,
                  trained_items};

  std::vector<StoredTable> tables = {{{kInputs, inputs}}};
  // It did not store the names of -labels.
  const bool of_words = outputs == words && config.options.labels.empty();
  if (outputs > 0)
    tables.push_back({{kOutputs, outputs, of_words ? Keys(RunWords()) : Numbered()}});
  if (nodes > 0) tables.push_back({{kNodes, nodes, Numbered()}});
  if (config.recipe.ngrams || !buckets.empty())
    tables.push_back({{kNgrams, buckets.size(), buckets}});
  for (StoredTable& table : tables)
    table.values = in.Bytes(table.shape.rows * LayoutFor(config).stored_floats() * sizeof(float));
  if (!in.rest().empty()) return Invalid("its matrices have the wrong length");
  W2V_RETURN_IF_ERROR(Assemble(tables, state));
  state.FreezeWords(frozen_words);
  return Checkpoint(std::move(state));
}

absl::StatusOr<Checkpoint> ReadVersion2(Reader file) {
  // A section that is missing reads as zeros and overruns. One that we do not know is passed over.
  std::map<std::string_view, std::string_view> stored;
  std::vector<std::string_view> table_tags;
  while (!file.rest().empty() && !file.overran()) {
    const std::string_view tag = file.Bytes(file.Number());
    if (!stored.emplace(tag, file.Bytes(file.Number())).second) return Misfit();
    if (tag.starts_with(kTableTag)) table_tags.push_back(tag);
  }
  bool sound = !file.overran();
  const auto section = [&](std::string_view tag, const auto& read) {
    Reader in(stored[tag]);
    auto value = std::invoke(read, in);
    sound &= !in.overran();
    return value;
  };
  const StoredConfig settings{section("options", &Reader::ReadSettings),
                              section("defaults", &Reader::ReadSettings)};
  W2V_ASSIGN_OR_RETURN(const Config config, Restore(settings));
  RunState state{
      .config = config,
      .notes = section("notes", &Reader::ReadSettings),
      .vocabulary = section("words", &Reader::Words),
      .output_order = section("order", &Reader::Numbers),
      .fingerprint =
          section("corpus", [](Reader& in) { return Fingerprint{in.Number(), in.Number()}; }),
      .rules = section("rules",
                       [](Reader& in) { return TextRules{in.Number() != 0, in.Number() != 0}; }),
      .cursor = section("cursor", &Reader::ReadCursor),
      .model = {}};
  for (const auto& [tag, key_type] :
       {std::pair("keys", &state.key_type), std::pair("document-keys", &state.document_key_type)}) {
    const uint64_t type = stored.contains(tag) ? section(tag, &Reader::Number) : 0;
    if (std::cmp_greater(type, std::to_underlying(KeyType::kRow))) return Misfit();
    *key_type = static_cast<KeyType>(type);
  }
  if (stored.contains("phrases")) {
    state.phrases = Phrases(section("phrases", [](Reader& in) {
      return in.List([&] { return Phrase{in.Text(), in.Text(), in.Number(), in.Read<double>()}; });
    }));
  }
  std::vector<StoredTable> tables;
  tables.reserve(table_tags.size());
  for (const std::string_view tag : table_tags)
    tables.push_back(
        section(tag, [&](Reader& in) { return in.ReadTable(tag.substr(kTableTag.size())); }));
  if (!sound) return Misfit();
  W2V_RETURN_IF_ERROR(Assemble(tables, state));
  return Checkpoint(std::move(state));
}

}  // namespace

bool IsCheckpoint(std::string_view bytes) { return bytes.starts_with(kCheckpointMagic); }

bool IsFinishedCheckpoint(std::string_view head) {
  Reader in(head);
  if (in.Bytes(kCheckpointMagic.size()) != kCheckpointMagic) return false;
  const uint64_t version = in.Number();
  if (version == 2 && in.Text() == "cursor") in.Number();
  return (version == 1 || version == 2) && in.Read<double>() == 1;
}

absl::StatusOr<Checkpoint> ParseCheckpoint(std::string_view bytes, const std::string& path) {
  if (!IsCheckpoint(bytes)) return Invalid("{} is not a checkpoint", path);
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(uint64_t));
  if (bytes.substr(body.size()) != BytesOf(StableHash::Of(body))) {
    return absl::DataLossError(
        Format("the checkpoint {} is damaged or cut short: its checksum is wrong", path));
  }
  Reader in(body);
  in.Bytes(kCheckpointMagic.size());
  const uint64_t version = in.Number();
  if (version != 1 && version != 2) {
    return Invalid("the checkpoint {} has version {}, which needs a newer w2v-fast", path, version);
  }
  absl::StatusOr<Checkpoint> checkpoint = version == 1 ? ReadVersion1(in) : ReadVersion2(in);
  if (checkpoint.ok() || absl::IsResourceExhausted(checkpoint.status())) return checkpoint;
  return Invalid("cannot load the checkpoint {}: {}", path, MessageOf(checkpoint.status()));
}

}  // namespace w2v
