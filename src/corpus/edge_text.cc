#include "corpus/edge_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <ranges>
#include <utility>

#include "base/documents.h"
#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"
#include "corpus/events.h"
#include "corpus/inputs.h"
#include "corpus/piece_writer.h"
#include "corpus/tokenizer.h"
#include "table/arrow_table.h"
#include "table/columns.h"
#include "table/edge_list.h"
#include "table/moment.h"
#include "table/parsed_blocks.h"
#include "table/table_file.h"

namespace w2v {
namespace {

constexpr size_t kWeightColumn = 2;
constexpr const char* kIgnoreWeights = "-weight none ignores that column";

// A date, or a number as large as the days in 20111231 or the seconds since 1970.
bool LooksLikeTime(const Cell& cell) {
  const std::optional<double> number = ParseNumber<double>(cell.text);
  if (cell.kind == Cell::kTime || !number)
    return cell.kind == Cell::kTime || ParseMoment(cell.text);
  return *number >= 3e8 || (*number >= 19500101 && *number <= 20991231);
}

absl::StatusOr<float> WeightOf(const Cell& cell) {
  if (cell.kind == Cell::kEmpty || SpellsNull(cell.text))
    return Invalid("the edge has no weight, though others have; {}", kIgnoreWeights);
  const std::optional<double> weight =
      ParseNumber<double>(cell.text.substr(cell.text.starts_with('+') ? 1 : 0));
  if (!weight || cell.kind == Cell::kTime) {
    return Invalid("a weight must be a number such as 0.5, not '{:.40}'; {}",
                   EscapeInvalid(cell.text), kIgnoreWeights);
  }
  W2V_RETURN_IF_ERROR(CheckWeight(*weight));
  // Only a true zero takes the edge away.
  return *weight == 0 ? 0
                      : std::max(static_cast<float>(*weight), std::numeric_limits<float>::min());
}

// What a table's first block shows.
struct EdgeSample {
  bool weighted = false;
  bool only_times = true;                          // Of the weights.
  std::array<bool, 2> only_floats = {true, true};  // Whether each key is like 17850.0.
  bool only_numbers = true;                        // Of the keys.

  // NA may be a country, but among numbers it is a missing one.
  bool IsMissing(const Cell& key) const {
    return key.kind == Cell::kEmpty || (only_numbers && SpellsNull(key.text));
  }
};

struct EdgeBlock {
  std::string tokens;
  std::vector<float> weights;
  TableCounts counts;
  bool only_integers = true;

  absl::Status Add(std::span<const Cell> cells, const EdgeSample& sample) {
    ++counts.rows;
    if (sample.IsMissing(cells[0]) || sample.IsMissing(cells[1])) {
      ++counts.without_text;
      return absl::OkStatus();
    }
    for (const auto [cell, is_float] : std::views::zip(cells, sample.only_floats)) {
      if (cell.kind == Cell::kList || cell.kind == Cell::kTime)
        return Invalid("a node's key must be text or a number, and not a list or a time");
      if (cell.text.size() > kMaxWordBytes)
        return Invalid("a key is over {} bytes long", kMaxWordBytes);
      if (cell.text == kLineBreakWord) return Invalid("'{}' cannot be a key", kLineBreakWord);
      only_integers &= cell.kind == Cell::kInteger;
      AppendToken(is_float ? WithoutPointZero(cell.text) : cell.text, tokens);
    }
    if (sample.weighted) {
      W2V_ASSIGN_OR_RETURN(weights.emplace_back(), WeightOf(cells[kWeightColumn]));
    }
    return absl::OkStatus();
  }
};

class EdgeReader {
 public:
  EdgeReader(const Options& options, const Reading& reading, const PieceSink& sink,
             EdgeFacts& facts)
      : options_(options), reading_(reading), sink_(sink), facts_(facts) {
    wanted_ = {{"-source", options.source, 1}, {"-target", options.target, 2}};
    if (options.weight != "none") wanted_.push_back({"-weight", options.weight, 3});
  }

  absl::Status Read() {
    W2V_RETURN_IF_ERROR(reading_.frame
                            ? ReadFrame(reading_.frame, "the data frame", wanted_, add_)
                            : ForEachInput(options_, reading_, [&](const Document& document) {
                                return ReadDocument(document);
                              }));
    return blocks_.Flush();
  }

 private:
  absl::Status ReadDocument(const Document& document) {
    W2V_ASSIGN_OR_RETURN(const InputFormat found, FormatOf(document));
    const InputFormat format = options_.input_format.value_or(found);
    return format == InputFormat::kJsonLines || format == InputFormat::kParquet
               ? ReadTable(document, format, wanted_, options_.temp_dir, add_)
               : ReadEdgeList(document, wanted_, options_.header, add_);
  }

  absl::Status Add(RowBlock rows) {
    if (reading_.on_progress) W2V_RETURN_IF_ERROR(reading_.on_progress());
    if (table_ != rows.table) W2V_RETURN_IF_ERROR(Sample(rows));
    return blocks_.Add([rows = std::move(rows), sample = sample_]() -> absl::StatusOr<EdgeBlock> {
      EdgeBlock block;
      W2V_RETURN_IF_ERROR(rows.for_each_row(
          [&](std::span<const Cell> cells, uint64_t /*row*/) { return block.Add(cells, sample); }));
      return block;
    });
  }

  absl::Status Sample(const RowBlock& rows) {
    const bool was_weighted = sample_.weighted;
    sample_ = {.weighted = rows.table->taken.size() > kWeightColumn};
    size_t seen = 0;
    W2V_RETURN_IF_ERROR(rows.for_each_row([&](std::span<const Cell> cells, uint64_t /*row*/) {
      ++seen;
      sample_.only_times &= sample_.weighted && LooksLikeTime(cells[kWeightColumn]);
      for (const auto [cell, is_float] : std::views::zip(cells, sample_.only_floats)) {
        if (SpellsNull(cell.text) || cell.text.empty()) continue;
        is_float &= WithoutPointZero(cell.text).size() < cell.text.size();
        sample_.only_numbers &= ParseNumber<double>(cell.text).has_value();
      }
      return absl::OkStatus();
    }));
    const std::vector<std::string>& taken = rows.table->taken;
    if (table_ && was_weighted != sample_.weighted) {
      return Invalid("only one of {} and {} has weights; -weight none ignores them", table_->name,
                     rows.table->name);
    }
    if (seen > 0 && sample_.only_times && options_.weight.empty()) {
      return Invalid(
          "column {} of {} looks like times, and not weights; {}, and -weight names another",
          taken[kWeightColumn], rows.table->name, kIgnoreWeights);
    }
    if (!table_) facts_.tables.edge_columns = taken;
    table_ = rows.table;
    return absl::OkStatus();
  }

  absl::Status PassOn(EdgeBlock block) {
    facts_.tables.counts += block.counts;
    facts_.only_integers &= block.only_integers;
    facts_.weights.append_range(block.weights);
    return sink_({.text = SharedBytes::Of(std::move(block.tokens)),
                  .file = "the edges",
                  .whole_tokens = true});
  }

  const Options& options_;
  const Reading& reading_;
  const PieceSink& sink_;
  EdgeFacts& facts_;
  std::vector<WantedColumn> wanted_;
  std::shared_ptr<const TableInfo> table_;  // Of the last block.
  EdgeSample sample_;
  BlockSink add_ = [this](RowBlock rows) { return Add(std::move(rows)); };
  ParsedBlocks<EdgeBlock> blocks_{[this](EdgeBlock block) { return PassOn(std::move(block)); }};
};

}  // namespace

absl::Status CheckWeight(double weight) {
  if (weight >= 0 && weight <= std::numeric_limits<float>::max()) return absl::OkStatus();
  return Invalid("a weight must be finite and not negative, and this one is {}", Shortest(weight));
}

absl::Status ReadEdges(const Options& options, const Reading& reading, const PieceSink& sink,
                       EdgeFacts& facts) {
  if (reading.sentences || reading.texts)
    return Invalid("-walks is for a graph, and this corpus is text");
  return EdgeReader(options, reading, sink, facts).Read();
}

}  // namespace w2v
