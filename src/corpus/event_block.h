#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <absl/status/statusor.h>

#include "corpus/events.h"
#include "table/rows.h"
#include "w2v/corpus.h"

namespace w2v {

// The places of an event's cells.
enum EventColumn : size_t { kTokenColumn, kGroupColumn, kOrderColumn };

// What the cells of a log have shown so far, which decides how all of them are read.
struct OrderEvidence {
  // The first cell of each Moment::Kind, with its place. Empty if there was none.
  std::array<std::string, Moment::kEither + 1> first_of_kind;
  double largest = 0;

  void Add(const OrderEvidence& later);
};

// The events of one block of rows.
struct EventBlock {
  // `number` is the block's place in the log.
  static absl::StatusOr<EventBlock> Read(const RowBlock& rows, uint64_t number);

  std::string_view Partition(size_t index) const {
    return std::string_view(bytes).substr(starts[index], starts[index + 1] - starts[index]);
  }

  std::string bytes;  // Stored events, by partition.
  std::array<size_t, kEventPartitions + 1> starts{};
  TableCounts counts;
  bool only_integers = true;  // Of the tokens.
  bool integer_groups = true;
  // For the tokens and the groups: whether each key is like 17850.0.
  std::array<bool, 2> only_floats = {true, true};
  OrderEvidence order;
};

}  // namespace w2v
