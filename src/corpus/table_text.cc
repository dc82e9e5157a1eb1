#include "corpus/table_text.h"

#include <algorithm>
#include <utility>

#include <oneapi/tbb/parallel_for_each.h>

#include "base/status.h"
#include "corpus/piece_writer.h"

namespace w2v {

TableText::TableText(const Options& options, Cuts cuts, const PieceSink& sink, TableReport& report)
    : options_(options),
      cuts_(cuts),
      sink_(sink),
      report_(report),
      wanted_{{"-column", options.column}},
      batches_(
          [this](std::span<Block> batch) {
            tbb::parallel_for_each(batch, [this](Block& block) { block.status = Parse(block); });
            return absl::OkStatus();
          },
          [this](std::span<Block> batch) {
            for (Block& block : batch) W2V_RETURN_IF_ERROR(PassOn(block));
            return absl::OkStatus();
          }) {
  // In the order of EventColumn.
  if (!options.group_by.empty()) wanted_.push_back({"-group-by", options.group_by});
  if (!options.order_by.empty()) wanted_.push_back({"-order-by", options.order_by});
}

absl::Status TableText::Add(RowBlock rows) { return batches_.Add({std::move(rows), blocks_++}); }

absl::Status TableText::Parse(Block& block) const {
  if (!options_.group_by.empty()) {
    W2V_ASSIGN_OR_RETURN(EventBlock events, EventBlock::Read(block.rows, block.number));
    block.counts = events.counts;
    block.only_integers = events.only_integers;
    block.events = std::move(events);
    return absl::OkStatus();
  }
  const PieceSink keep = [&](Piece piece) {
    block.pieces.push_back(std::move(piece));
    return absl::OkStatus();
  };
  std::optional<PieceWriter> writer;
  W2V_RETURN_IF_ERROR(block.rows.for_each_row([&](std::span<const Cell> cells, uint64_t row) {
    if (!writer) writer.emplace("the cells from " + block.rows.table->Place(row), keep, cuts_);
    const Cell& cell = cells.front();
    ++block.counts.rows;
    if (cell.kind == Cell::kEmpty) {
      ++block.counts.without_text;
      return absl::OkStatus();
    }
    if (cell.kind != Cell::kList) {
      block.only_integers = false;
      return writer->AddText(cell.text);
    }
    for (const Cell& item : cell.items) {
      if (item.kind == Cell::kEmpty) continue;
      block.only_integers &= item.kind == Cell::kInteger;
      W2V_RETURN_IF_ERROR(writer->AddToken(item.text));
    }
    return writer->EndLine();
  }));
  return writer ? writer->Flush() : absl::OkStatus();
}

absl::Status TableText::PassOn(Block& block) {
  W2V_RETURN_IF_ERROR(block.status);
  const bool starts_table = std::exchange(table_, block.rows.table) != block.rows.table;
  if (const std::string& chosen = table_->chosen_column;
      starts_table && !chosen.empty() && !std::ranges::contains(report_.chosen_columns, chosen))
    report_.chosen_columns.push_back(chosen);
  report_.counts += block.counts;
  only_integers_ &= block.only_integers;
  for (Piece& piece : block.pieces) W2V_RETURN_IF_ERROR(sink_(std::move(piece)));
  if (!block.events) return absl::OkStatus();
  if (!log_) {
    W2V_ASSIGN_OR_RETURN(EventLog log, EventLog::Create(options_));
    log_.emplace(std::move(log));
  }
  return log_->Add(*block.events, starts_table);
}

absl::Status TableText::Finish() {
  W2V_RETURN_IF_ERROR(Flush());
  PieceWriter writer("the grouped lines", sink_, cuts_);
  return log_ ? log_->WriteLines(writer, report_) : absl::OkStatus();
}

}  // namespace w2v
