#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "base/spill.h"
#include "corpus/event_block.h"
#include "corpus/event_order.h"
#include "corpus/piece_writer.h"

namespace w2v {

// Makes lines of a log's events, in little memory. The events are dealt into partitions by their
// group; each partition is grouped and sorted by itself; and the partitions' lines are merged.
class EventLog {
 public:
  // The options must outlive it.
  static absl::StatusOr<EventLog> Create(const Options& options);

  // In the order of the blocks' numbers. A table's blocks come together.
  absl::Status Add(const EventBlock& block, bool starts_table);
  // Call it once. The groups come in the order of their first events. With documents, `keys` gets
  // each line's group.
  absl::Status WriteLines(PieceWriter& writer, TableReport& report, std::vector<std::string>& keys);

 private:
  EventLog(const Options& options, File events, File lines);

  struct Grouped {
    uint64_t groups = 0;
    uint64_t lines = 0;
    // With documents, each line's group: the position of its first event, and its key.
    std::vector<std::pair<uint64_t, std::string>> keys = {};
  };

  // Moves a partition from `events_` to `lines_`.
  absl::StatusOr<Grouped> Group(size_t partition, const EventOrder& order);
  absl::Status Merge(PieceWriter& writer);
  std::string_view KeyOf(const Event& event, EventColumn column) const;

  const Options& options_;
  Spill events_;
  Spill lines_;
  OrderEvidence evidence_;
  std::vector<uint32_t> table_of_block_;
  std::vector<std::array<bool, 2>> only_floats_;  // For each table; see EventBlock.
};

}  // namespace w2v
