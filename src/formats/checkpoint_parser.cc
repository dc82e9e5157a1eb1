#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "base/binary.h"
#include "base/interrupt.h"
#include "base/stable_hash.h"
#include "base/status.h"
#include "formats/checkpoint_file.h"
#include "model/state.h"
#include "options/table.h"

namespace w2v {
namespace {

using State = Checkpoint::Contents;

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
  // The fields that both versions have.
  Place ReadPlace() {
    const auto fraction = Read<double>();
    return {Number(), Work(), Number(), Number(), fraction};
  }
};

// A table's rows, as the file has them.
struct StoredTable {
  uint64_t rows = 0;
  std::string_view values;
};
using StoredTables = std::array<StoredTable, Model::kMatrices>;

absl::Status Misfit() { return Invalid("its parts do not fit together"); }

bool IsOrderOf(const std::vector<WordId>& order, size_t words) {
  std::vector<bool> seen(words);
  for (const WordId word : order) {
    if (word >= words || seen[word]) return false;
    seen[word] = true;
  }
  return order.empty() || order.size() == words;
}

absl::StatusOr<Options> OptionsOf(const State& state) {
  Options options;
  W2V_RETURN_IF_ERROR(Apply(state.defaults, TrainingOptions(options)));
  W2V_RETURN_IF_ERROR(Apply(state.options, TrainingOptions(options)));
  W2V_RETURN_IF_ERROR(Validate(options));
  return options;
}

absl::StatusOr<Model> ReadModel(const StoredTables& tables, const RowLayout& layout) {
  for (const auto& [rows, values] : tables) {
    if (__uint128_t{rows} * layout.stored_floats() * sizeof(float) != values.size())
      return Invalid("its matrices have the wrong length");
  }
  const Model::Shape shape{tables[0].rows, tables[1].rows, tables[2].rows, tables[3].rows};
  W2V_ASSIGN_OR_RETURN(Model model, Model::Create(shape, layout, InitialValues::kSmall, 0));
  const auto parts = layout.Parts();
  for (const auto [matrix, table] : std::views::zip(model.matrices(), tables)) {
    BinaryReader in(table.values);
    for (size_t row = 0; row < matrix->rows(); ++row) {
      if (row % 1024 == 0) AllowInterrupt();
      for (const auto [begin, end] : parts) {
        const size_t bytes = (end - begin) * sizeof(float);
        in.Bytes(bytes).copy(reinterpret_cast<char*>(&(*matrix)[row][begin]), bytes);
      }
    }
    if (matrix->FirstNonFiniteRow()) return Invalid("it holds NaN or an infinity");
  }
  return model;
}

// Checks the state, and gives it its model.
absl::StatusOr<Checkpoint> Assemble(State state, const Options& options,
                                    const StoredTables& tables) {
  const size_t words = state.vocabulary.size();
  const Place& place = state.place;
  const bool place_is_sound = place.fraction >= 0 && place.fraction <= 1 && place.lanes > 0 &&
                              place.work.items_per_chunk > 0 &&
                              std::ranges::all_of(place.ranks, [](const auto& rank) {
                                return rank.work.items_per_chunk > 0;
                              });
  const auto has_bad_pass = [](const Phrase& phrase) {
    return phrase.pass - 1 >= Phrases::kMaxPasses;
  };
  if (words == 0 || words != tables.front().rows || state.buckets.size() != tables.back().rows ||
      state.frozen_words > words || state.vocabulary.has_repeats() ||
      !IsOrderOf(state.output_order, words) || !place_is_sound ||
      (state.phrases && std::ranges::any_of(state.phrases->entries(), has_bad_pass))) {
    return Misfit();
  }
  W2V_ASSIGN_OR_RETURN(state.model, ReadModel(tables, LayoutFor(options)));
  return Checkpoint(std::move(state));
}

absl::StatusOr<Checkpoint> ReadVersion1(Reader in) {
  const Place place = in.ReadPlace();
  const Fingerprint fingerprint{in.Number(), in.Number()};
  const uint64_t frozen_words = in.Number();
  StoredTables tables = {{{in.Number(), ""}, {in.Number(), ""}, {in.Number(), ""}}};
  State state{.options = in.ReadSettings(),
              .defaults = in.ReadSettings(),
              .notes = in.ReadSettings(),
              .vocabulary = in.Words(),
              .output_order = in.Numbers(),
              .fingerprint = fingerprint,
              .buckets = in.Numbers(),
              .frozen_words = frozen_words,
              .place = place,
              .model = {}};
  if (in.overran()) return Misfit();
  W2V_ASSIGN_OR_RETURN(const Options options, OptionsOf(state));
  tables.back().rows = state.buckets.size();
  for (auto& [rows, values] : tables)
    values = in.Bytes(rows * LayoutFor(options).stored_floats() * sizeof(float));
  if (!in.rest().empty()) return Invalid("its matrices have the wrong length");

  // What version 1 did, and did not store.
  state.rules = {.folds_twins = options.tokenize != Tokenize::kWords, .as_version_1 = true};
  if (options.deterministic) state.place.lanes = Recipe(options).workers;
  return Assemble(std::move(state), options, tables);
}

absl::StatusOr<Checkpoint> ReadVersion2(Reader file) {
  // A section that is missing reads as zeros and overruns. One that we do not know is passed over.
  std::map<std::string, std::string_view> stored;
  while (!file.rest().empty() && !file.overran()) {
    std::string tag = file.Text();
    if (!stored.emplace(std::move(tag), file.Bytes(file.Number())).second) return Misfit();
  }
  bool sound = !file.overran();
  const auto section = [&](const std::string& tag, const auto& read) {
    Reader in(stored[tag]);
    auto value = std::invoke(read, in);
    sound &= !in.overran();
    return value;
  };
  const auto read_place = [](Reader& in) {
    Place place = in.ReadPlace();
    place.lanes = in.Number();
    place.ranks = in.List([&] { return Place::OfRank{in.Number(), in.Work()}; });
    return place;
  };
  State state{
      .options = section("options", &Reader::ReadSettings),
      .defaults = section("defaults", &Reader::ReadSettings),
      .notes = section("notes", &Reader::ReadSettings),
      .vocabulary = section("words", &Reader::Words),
      .output_order = section("order", &Reader::Numbers),
      .fingerprint =
          section("corpus", [](Reader& in) { return Fingerprint{in.Number(), in.Number()}; }),
      .rules = section("rules",
                       [](Reader& in) { return TextRules{in.Number() != 0, in.Number() != 0}; }),
      .buckets = section("buckets", &Reader::Numbers),
      .frozen_words = section("frozen", &Reader::Number),
      .place = section("place", read_place),
      .model = {}};
  if (stored.contains("phrases")) {
    state.phrases = Phrases(section("phrases", [](Reader& in) {
      return in.List([&] { return Phrase{in.Text(), in.Text(), in.Number(), in.Read<double>()}; });
    }));
  }
  StoredTables tables;
  for (const auto [tag, table] : std::views::zip(kTableTags, tables)) {
    if (!stored.contains(tag)) continue;
    table = section(tag, [](Reader& in) { return StoredTable{in.Number(), in.rest()}; });
  }
  if (!sound) return Misfit();
  W2V_ASSIGN_OR_RETURN(const Options options, OptionsOf(state));
  return Assemble(std::move(state), options, tables);
}

}  // namespace

bool IsCheckpoint(std::string_view bytes) { return bytes.starts_with(kCheckpointMagic); }

bool IsFinishedCheckpoint(std::string_view head) {
  Reader in(head);
  if (in.Bytes(kCheckpointMagic.size()) != kCheckpointMagic) return false;
  const uint64_t version = in.Number();
  if (version == 2 && in.Text() == "place") in.Number();
  return (version == 1 || version == 2) && in.ReadPlace().fraction == 1;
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
