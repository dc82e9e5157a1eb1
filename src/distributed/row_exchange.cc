#include "distributed/row_exchange.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <ranges>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_for_each.h>

#include "base/binary.h"

namespace w2v {
namespace {

// Of each table, in one message.
constexpr size_t kMostFloats = size_t{1} << 24;

uint64_t KeyOf(size_t table, size_t row) { return uint64_t{table} << 32 | row; }

uint64_t KeyAt(const char* record) {
  return BinaryReader({record, sizeof(uint64_t)}).Read<uint64_t>();
}

size_t MostRows(const Model& model) {
  return std::ranges::max(
      model.tables | std::views::transform([](const Table& table) { return table.rows.rows(); }));
}

}  // namespace

RowExchange::RowExchange(Model& model, RowNumbers loads, Communicator& ranks, const Tuning& tuning)
    : model_(model),
      loads_(std::move(loads)),
      ranks_(ranks),
      tuning_(tuning),
      rounds_(RoundsInRun(ranks.size(), tuning)),
      parts_(model.layout.Parts()),
      marks_(model.tables.size()),
      outgoing_(ranks.size()) {
  record_bytes_ += model.layout.stored_floats() * sizeof(float);
  for (const auto [table, marks] : std::views::zip(model.tables, marks_)) {
    const Matrix& matrix = table.rows;
    marks.used = std::vector<std::atomic<bool>>(matrix.rows());
    Matrix& base = bases_.emplace_back(
        Matrix::Zeros(DivideUp(matrix.rows(), ranks.size()), matrix.columns()).value());
    for (size_t row = ranks.rank(); row < matrix.rows(); row += ranks.size()) {
      // Without the padding, which must be zero as it is in the copies.
      for (const auto [begin, end] : parts_)
        std::copy_n(&matrix[row][begin], end - begin, &base[row / ranks.size()][begin]);
    }
  }
}

Routers RowExchange::routers() {
  Routers routers;
  for (Marks& marks : marks_) routers.push_back(&marks);
  return routers;
}

size_t RowExchange::PeriodOf(size_t row) const {
  return std::min(std::bit_ceil(row / tuning_.rows_in_every_round + 1),
                  DivideUp(rounds_, tuning_.fewest_exchanges));
}

void RowExchange::ExchangeDue(size_t round) {
  // The rows of one period take their turns in slices.
  const size_t rows = MostRows(model_);
  std::vector<Chunking::Range> due;
  for (size_t begin = 0; begin < rows;) {
    const size_t period = PeriodOf(begin);
    const size_t end = period == PeriodOf(rows - 1) ? rows : period * tuning_.rows_in_every_round;
    const size_t slice = round % period;
    due.push_back(
        {begin + (end - begin) * slice / period, begin + (end - begin) * (slice + 1) / period});
    begin = end;
  }
  Exchange(due);
}

void RowExchange::ExchangeAll() {
  const Chunking blocks{MostRows(model_), DivideUp(kMostFloats, model_.layout.floats())};
  for (size_t block = 0; block < blocks.chunks(); ++block) Exchange(std::array{blocks[block]});
}

void RowExchange::Exchange(std::span<const Chunking::Range> ranges) {
  const std::vector<std::vector<uint64_t>> keys = TakeUsed(ranges);
  tbb::parallel_for(size_t{0}, keys.size(), [&](size_t owner) {
    outgoing_[owner].resize(keys[owner].size() * record_bytes_);
    tbb::parallel_for(size_t{0}, keys[owner].size(), [&](size_t index) {
      const uint64_t key = keys[owner][index];
      Pack(key, RowOf(key), &outgoing_[owner][index * record_bytes_]);
    });
  });
  ranks_.Exchange(std::vector<std::string_view>(outgoing_.begin(), outgoing_.end()), incoming_);
  MergeOwnRows();
  ranks_.Share(merged_, incoming_);
  tbb::parallel_for_each(incoming_, [&](const std::string& records) {
    tbb::parallel_for(size_t{0}, records.size(), record_bytes_,
                      [&](size_t at) { Unpack(&records[at], RowOf(KeyAt(&records[at]))); });
  });
}

std::vector<std::vector<uint64_t>> RowExchange::TakeUsed(std::span<const Chunking::Range> ranges) {
  std::vector<std::vector<uint64_t>> keys(ranks_.size());
  for (size_t table = 0; table < marks_.size(); ++table) {
    std::vector<std::atomic<bool>>& used = marks_[table].used;
    for (const auto [begin, end] : ranges) {
      for (size_t row = begin; row < std::min(end, used.size()); ++row) {
        if (!used[row].load(std::memory_order_relaxed)) continue;
        used[row].store(false, std::memory_order_relaxed);
        keys[row % keys.size()].push_back(KeyOf(table, row));
      }
    }
  }
  return keys;
}

// Each rank's records are in the order of their keys.
void RowExchange::MergeOwnRows() {
  std::vector<std::string_view> rests(incoming_.begin(), incoming_.end());
  const auto next_key = [](std::string_view rest) {
    return rest.empty() ? UINT64_MAX : KeyAt(rest.begin());
  };
  std::vector<const char*> records;  // By key, then by rank.
  std::vector<size_t> starts = {0};
  for (uint64_t key = 0; (key = next_key(std::ranges::min(rests, {}, next_key))) != UINT64_MAX;) {
    for (std::string_view& rest : rests) {
      if (next_key(rest) != key) continue;
      records.push_back(rest.data());
      rest.remove_prefix(record_bytes_);
    }
    starts.push_back(records.size());
  }
  const tbb::blocked_range<size_t> all(0, starts.size() - 1, 64);
  merged_.resize(all.size() * record_bytes_);
  tbb::parallel_for(all, [&](const tbb::blocked_range<size_t>& range) {
    Matrix room = Matrix::Zeros(ranks_.size(), model_.layout.floats()).value();
    std::vector<float*> copies;
    for (size_t index = range.begin(); index < range.end(); ++index) {
      copies.clear();
      for (size_t next = starts[index]; next < starts[index + 1]; ++next)
        Unpack(records[next], copies.emplace_back(room[copies.size()].data()));
      const uint64_t key = KeyAt(records[starts[index]]);
      Pack(key, MergeRow(key, copies), &merged_[index * record_bytes_]);
    }
  });
}

const float* RowExchange::MergeRow(uint64_t key, std::span<float* const> copies) {
  const auto row = static_cast<uint32_t>(key);
  const std::span<float> base = bases_[key >> 32][row / ranks_.size()];
  const double share = static_cast<double>(PeriodOf(row)) / static_cast<double>(rounds_);
  Merge(kernels_, model_.layout, copies, base.data(),
        RuleFor(copies.size(), copies.size(), share * loads_[key >> 32][row], tuning_));
  std::copy_n(copies.front(), base.size(), base.data());
  return base.data();
}

float* RowExchange::RowOf(uint64_t key) const {
  return model_.tables[key >> 32].rows[static_cast<uint32_t>(key)].data();
}

void RowExchange::Pack(uint64_t key, const float* row, char* record) const {
  std::memcpy(record, &key, sizeof key);
  record += sizeof key;
  for (const auto [begin, end] : parts_) {
    std::memcpy(record, row + begin, (end - begin) * sizeof(float));
    record += (end - begin) * sizeof(float);
  }
}

void RowExchange::Unpack(const char* record, float* row) const {
  record += sizeof(uint64_t);
  for (const auto [begin, end] : parts_) {
    std::memcpy(row + begin, record, (end - begin) * sizeof(float));
    record += (end - begin) * sizeof(float);
  }
}

}  // namespace w2v
