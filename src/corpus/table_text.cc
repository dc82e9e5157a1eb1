#include "corpus/table_text.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/status.h"
#include "base/unicode.h"
#include "corpus/piece_writer.h"

namespace w2v {

TableText::TableText(const Options& options, Cuts cuts, const PieceSink& sink, InputFacts& facts)
    : options_(options),
      cuts_(cuts),
      sink_(sink),
      facts_(facts),
      wanted_{{.flag = "-column",
               .name = options.column,
               .keeps_empty_rows = options.documents && options.group_by.empty()}},
      parsed_([this](Block block) { return PassOn(std::move(block)); }) {
  // In the order of EventColumn.
  if (!options.group_by.empty()) wanted_.push_back({"-group-by", options.group_by});
  if (!options.order_by.empty()) wanted_.push_back({"-order-by", options.order_by});
  if (!options.id_column.empty()) wanted_.push_back({"-id-column", options.id_column});
}

absl::Status TableText::Add(RowBlock rows) {
  return parsed_.Add(
      [this, rows = std::move(rows), number = blocks_++] { return Parse(rows, number); });
}

absl::StatusOr<TableText::Block> TableText::Parse(const RowBlock& rows, uint64_t number) const {
  Block block{rows.table};
  if (!options_.group_by.empty()) {
    W2V_ASSIGN_OR_RETURN(EventBlock events, EventBlock::Read(rows, number));
    block.counts = events.counts;
    block.only_integers = events.only_integers;
    block.integer_keys = events.integer_groups;
    block.events = std::move(events);
    return block;
  }
  const PieceSink keep = [&](Piece piece) {
    block.pieces.push_back(std::move(piece));
    return absl::OkStatus();
  };
  std::optional<PieceWriter> writer;
  W2V_RETURN_IF_ERROR(rows.for_each_row([&](std::span<const Cell> cells, uint64_t row) {
    if (!writer)
      writer.emplace("the cells from " + rows.table->Place(row), keep, cuts_,
                     options_.documents.has_value());
    return AddRow(cells, *writer, block);
  }));
  if (writer) W2V_RETURN_IF_ERROR(writer->Flush());
  return block;
}

absl::Status TableText::AddRow(std::span<const Cell> cells, PieceWriter& writer,
                               Block& block) const {
  const Cell& cell = cells.front();
  const Cell* const key = cells.size() > 1 ? &cells.back() : nullptr;
  ++block.counts.rows;
  const bool keyless = key != nullptr && (key->kind == Cell::kEmpty || key->kind == Cell::kList);
  if (cell.kind == Cell::kEmpty && (!options_.documents || keyless)) {
    ++block.counts.without_text;
    return absl::OkStatus();
  }
  if (keyless) return Invalid("the document has no key in -id-column");
  if (key != nullptr) {
    block.keys.push_back(IsValidText(key->text) ? std::string(key->text)
                                                : EscapeInvalid(key->text));
    block.integer_keys &= key->kind == Cell::kInteger;
  }
  if (cell.kind == Cell::kEmpty) return writer.AddEmptyLine();
  if (cell.kind != Cell::kList) {
    block.only_integers = false;
    return writer.AddText(cell.text);
  }
  for (const Cell& item : cell.items) {
    if (item.kind == Cell::kEmpty) continue;
    block.only_integers &= item.kind == Cell::kInteger;
    W2V_RETURN_IF_ERROR(writer.AddToken(item.text));
  }
  return writer.EndLine();
}

absl::Status TableText::PassOn(Block block) {
  TableReport& report = facts_.tables;
  const bool starts_table = std::exchange(table_, block.table) != block.table;
  if (const std::string& chosen = table_->chosen_column;
      starts_table && !chosen.empty() && !std::ranges::contains(report.chosen_columns, chosen))
    report.chosen_columns.push_back(chosen);
  report.counts += block.counts;
  only_integers_ &= block.only_integers;
  integer_keys_ &= block.integer_keys;
  facts_.document_keys.append_range(block.keys | std::views::as_rvalue);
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
  if (blocks_ > 0 && integer_keys_) facts_.document_key_type = KeyType::kInteger;
  return log_ ? log_->WriteLines(writer, facts_.tables, facts_.document_keys) : absl::OkStatus();
}

}  // namespace w2v
