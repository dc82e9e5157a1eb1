#include "corpus/event_block.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <vector>

#include "base/stable_hash.h"
#include "base/status.h"
#include "base/unicode.h"
#include "table/columns.h"

namespace w2v {
namespace {

constexpr size_t kMaxKeyBytes = UINT16_MAX;

// An item may well be called NA, but a user or a time that is spelled so is missing.
bool IsMissing(const Cell& cell) {
  return cell.kind == Cell::kEmpty || (cell.kind == Cell::kBare && SpellsNull(cell.text));
}

class EventReader {
 public:
  EventReader(const TableInfo& table, uint64_t block_number)
      : table_(table), position_(block_number << 32) {
    unsorted_.reserve(2 * RowBlock::kBytes);
  }

  absl::Status Add(std::span<const Cell> cells, uint64_t row) {
    TableCounts& counts = block_.counts;
    ++counts.rows;
    const Cell& token = cells[kTokenColumn];
    const bool ordered = cells.size() > kOrderColumn;
    uint64_t* const skipped = IsMissing(cells[kGroupColumn])              ? &counts.without_group
                              : token.kind == Cell::kEmpty                ? &counts.without_text
                              : ordered && IsMissing(cells[kOrderColumn]) ? &counts.without_order
                                                                          : nullptr;
    if (skipped != nullptr) {
      ++*skipped;
      return absl::OkStatus();
    }
    if (ordered) W2V_RETURN_IF_ERROR(ReadOrder(cells[kOrderColumn], row));
    if (cells[kGroupColumn].kind == Cell::kList) return Invalid("-group-by has a list, not a key");
    block_.integer_groups &= cells[kGroupColumn].kind == Cell::kInteger;
    if (token.kind != Cell::kList) return AddEvent(cells[kGroupColumn].text, token);
    for (const Cell& item : token.items) {
      if (item.kind != Cell::kEmpty) W2V_RETURN_IF_ERROR(AddEvent(cells[kGroupColumn].text, item));
    }
    return absl::OkStatus();
  }

  EventBlock Finish() && {
    auto& starts = block_.starts;
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), size_t{0});
    auto next = starts;
    block_.bytes.resize(unsorted_.size());
    for (const char* from = unsorted_.data(); const uint8_t partition : partitions_) {
      const size_t size = Event::StoredAt(from).stored_bytes();
      std::copy_n(from, size, &block_.bytes[next[partition]]);
      next[partition] += size;
      from += size;
    }
    return std::move(block_);
  }

 private:
  absl::Status ReadOrder(const Cell& cell, uint64_t row) {
    // Neighbouring rows often have the same time.
    if (!last_order_.empty() && cell.text == last_order_) return absl::OkStatus();
    const std::optional<Moment> moment =
        cell.kind == Cell::kTime
            ? Moment::OfTicks(ParseNumber<int64_t>(cell.text).value_or(0), cell.ticks_per_second)
            : ParseMoment(cell.text);
    if (!moment) {
      return Invalid("-order-by needs a number, or a time such as 2011-12-31 23:59, not '{:.40}'",
                     cell.kind == Cell::kList ? "[...]" : EscapeInvalid(cell.text));
    }
    moment_ = *moment;
    last_order_ = cell.text;
    block_.order.largest = std::max(block_.order.largest, moment_.whole);
    if (std::string& first = block_.order.first_of_kind[moment_.kind]; first.empty())
      first = Format("'{}' ({})", cell.text, table_.Place(row));
    return absl::OkStatus();
  }

  absl::Status AddEvent(std::string_view group, const Cell& token) {
    if (token.kind == Cell::kTime) return Invalid("-column has a time, not a token");
    if (std::max(group.size(), token.text.size()) > kMaxKeyBytes)
      return Invalid("a key is over {} bytes long", kMaxKeyBytes);
    // Until its whole column is seen, 17850.0 may or may not be the group 17850.
    const std::string_view bare_group = WithoutPointZero(group);
    block_.only_floats[kGroupColumn] &= bare_group.size() < group.size();
    block_.only_floats[kTokenColumn] &= WithoutPointZero(token.text).size() < token.text.size();
    block_.only_integers &= token.kind == Cell::kInteger;

    const Event event{position_++, moment_, group, token.text};
    event.AppendTo(unsorted_);
    static_assert(kEventPartitions == 256);
    block_.starts[partitions_.emplace_back(StableHash::Of(bare_group) >> 56)] +=
        event.stored_bytes();
    return absl::OkStatus();
  }

  const TableInfo& table_;
  uint64_t position_;
  EventBlock block_;
  std::string unsorted_;
  std::vector<uint8_t> partitions_;  // Of each event.
  std::string last_order_;
  Moment moment_;
};

}  // namespace

void OrderEvidence::Add(const OrderEvidence& later) {
  largest = std::max(largest, later.largest);
  for (const auto [first, other] : std::views::zip(first_of_kind, later.first_of_kind)) {
    if (first.empty()) first = other;
  }
}

absl::StatusOr<EventBlock> EventBlock::Read(const RowBlock& rows, uint64_t number) {
  EventReader reader(*rows.table, number);
  W2V_RETURN_IF_ERROR(rows.for_each_row(
      [&](std::span<const Cell> cells, uint64_t row) { return reader.Add(cells, row); }));
  return std::move(reader).Finish();
}

}  // namespace w2v
