#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <absl/status/statusor.h>

#include "base/batches.h"
#include "corpus/event_log.h"
#include "corpus/pieces.h"
#include "table/rows.h"
#include "w2v/corpus.h"

namespace w2v {

// Turns the rows of tables into pieces of text. Threads parse the blocks, and the pieces reach the
// sink in order, on the caller's thread.
class TableText {
 public:
  // The references must outlive it.
  TableText(const Options& options, Cuts cuts, const PieceSink& sink, TableReport& report);

  WantedColumns wanted() const { return wanted_; }
  absl::Status Add(RowBlock rows);
  // Passes on the text of the blocks so far, unless they are of an event log.
  absl::Status Flush() { return batches_.Flush(); }
  // Call it once, after the last block.
  absl::Status Finish();

  // Whether there were tokens, and each was an integer by its type.
  bool only_integers() const { return only_integers_ && blocks_ > 0; }

 private:
  struct Block {
    RowBlock rows;
    uint64_t number;
    // These are set once it is parsed.
    absl::Status status = {};
    std::vector<Piece> pieces = {};
    TableCounts counts = {};
    bool only_integers = true;
    std::optional<EventBlock> events = {};
  };

  absl::Status Parse(Block& block) const;
  absl::Status PassOn(Block& block);

  const Options& options_;
  Cuts cuts_;
  const PieceSink& sink_;
  TableReport& report_;
  std::vector<WantedColumn> wanted_;
  std::optional<EventLog> log_;
  std::shared_ptr<const TableInfo> table_;  // Of the last block that was passed on.
  uint64_t blocks_ = 0;
  bool only_integers_ = true;
  Batches<Block> batches_;  // It is last, so that its threads end first.
};

}  // namespace w2v
