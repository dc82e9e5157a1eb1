#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "corpus/event_log.h"
#include "corpus/inputs.h"
#include "corpus/pieces.h"
#include "table/parsed_blocks.h"
#include "table/rows.h"

namespace w2v {

// Turns the rows of tables into pieces of text. Threads parse the blocks, and the pieces reach the
// sink in order, on the caller's thread.
class TableText {
 public:
  // The references must outlive it.
  TableText(const Options& options, Cuts cuts, const PieceSink& sink, InputFacts& facts);

  WantedColumns wanted() const { return wanted_; }
  absl::Status Add(RowBlock rows);
  // Passes on the text of the blocks so far, unless they are of an event log.
  absl::Status Flush() { return parsed_.Flush(); }
  // Call it once, after the last block.
  absl::Status Finish();

  // Whether there were tokens, and each was an integer by its type.
  bool only_integers() const { return only_integers_ && blocks_ > 0; }

 private:
  struct Block {
    std::shared_ptr<const TableInfo> table;
    std::vector<Piece> pieces = {};
    TableCounts counts = {};
    bool only_integers = true;
    std::vector<std::string> keys = {};
    bool integer_keys = true;
    std::optional<EventBlock> events = {};
  };

  absl::StatusOr<Block> Parse(const RowBlock& rows, uint64_t number) const;
  absl::Status AddRow(std::span<const Cell> cells, PieceWriter& writer, Block& block) const;
  absl::Status PassOn(Block block);

  const Options& options_;
  Cuts cuts_;
  const PieceSink& sink_;
  InputFacts& facts_;
  std::vector<WantedColumn> wanted_;
  std::optional<EventLog> log_;
  std::shared_ptr<const TableInfo> table_;  // Of the last block that was passed on.
  uint64_t blocks_ = 0;
  bool only_integers_ = true;
  bool integer_keys_ = true;
  ParsedBlocks<Block> parsed_;  // It is last, so that its threads end first.
};

}  // namespace w2v
