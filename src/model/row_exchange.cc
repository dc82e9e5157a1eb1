#include "model/row_exchange.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_for_each.h>

#include "base/binary.h"

namespace w2v {
namespace {

constexpr size_t kRowsInEveryRound = 256;
// Even the rarest row is due so many times in a run.
constexpr size_t kFewestExchanges = 16;
// Of each matrix, in one message.
constexpr size_t kMostFloats = size_t{1} << 24;

uint64_t KeyOf(size_t matrix, size_t row) { return uint64_t{matrix} << 32 | row; }

uint64_t KeyAt(const char* record) {
  return BinaryReader({record, sizeof(uint64_t)}).Read<uint64_t>();
}

size_t MostRows(Model& model) { return std::max({model.inputs.rows(), model.ngrams.rows()}); }

}  // namespace

RowExchange::RowExchange(Model& model, RowLoads loads, Team& team)
    : model_(model),
      loads_(std::move(loads)),
      team_(team),
      parts_(model.layout.Parts()),
      outgoing_(team.size()) {
  record_bytes_ += model.layout.stored_floats() * sizeof(float);
  for (const auto [matrix, marks, base] : std::views::zip(model.matrices(), marks_, bases_)) {
    marks.used = std::vector<std::atomic<bool>>(matrix->rows());
    base = Matrix::Zeros(DivideUp(matrix->rows(), team.size()), matrix->columns()).value();
    for (size_t row = team.rank(); row < matrix->rows(); row += team.size()) {
      // Without the padding, which must be zero as it is in the copies.
      for (const auto [begin, end] : parts_)
        std::copy_n(&(*matrix)[row][begin], end - begin, &base[row / team.size()][begin]);
    }
  }
}

Routers RowExchange::routers() {
  Routers routers{};
  std::ranges::transform(marks_, routers.begin(), [](Marks& marks) { return &marks; });
  return routers;
}

size_t RowExchange::PeriodOf(size_t row) const {
  return std::min(std::bit_ceil(row / kRowsInEveryRound + 1),
                  RoundsInRun(team_.size()) / kFewestExchanges);
}

void RowExchange::ExchangeDue(size_t round) {
  // The rows of one period take their turns in slices.
  const size_t rows = MostRows(model_);
  std::vector<Chunking::Range> due;
  for (size_t begin = 0; begin < rows;) {
    const size_t period = PeriodOf(begin);
    const size_t end = period == PeriodOf(rows - 1) ? rows : period * kRowsInEveryRound;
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
  team_.Exchange(std::vector<std::string_view>(outgoing_.begin(), outgoing_.end()), incoming_);
  CombineOwnRows();
  team_.Share(combined_, incoming_);
  tbb::parallel_for_each(incoming_, [&](const std::string& records) {
    tbb::parallel_for(size_t{0}, records.size(), record_bytes_,
                      [&](size_t at) { Unpack(&records[at], RowOf(KeyAt(&records[at]))); });
  });
}

std::vector<std::vector<uint64_t>> RowExchange::TakeUsed(std::span<const Chunking::Range> ranges) {
  std::vector<std::vector<uint64_t>> keys(team_.size());
  for (size_t matrix = 0; matrix < marks_.size(); ++matrix) {
    std::vector<std::atomic<bool>>& used = marks_[matrix].used;
    for (const auto [begin, end] : ranges) {
      for (size_t row = begin; row < std::min(end, used.size()); ++row) {
        if (!used[row].load(std::memory_order_relaxed)) continue;
        used[row].store(false, std::memory_order_relaxed);
        keys[row % keys.size()].push_back(KeyOf(matrix, row));
      }
    }
  }
  return keys;
}

// Each rank's records are in the order of their keys.
void RowExchange::CombineOwnRows() {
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
  combined_.resize(all.size() * record_bytes_);
  tbb::parallel_for(all, [&](const tbb::blocked_range<size_t>& range) {
    Matrix room = Matrix::Zeros(team_.size(), model_.layout.floats()).value();
    std::vector<float*> copies;
    for (size_t index = range.begin(); index < range.end(); ++index) {
      copies.clear();
      for (size_t next = starts[index]; next < starts[index + 1]; ++next)
        Unpack(records[next], copies.emplace_back(room[copies.size()].data()));
      const uint64_t key = KeyAt(records[starts[index]]);
      Pack(key, CombineRow(key, copies), &combined_[index * record_bytes_]);
    }
  });
}

const float* RowExchange::CombineRow(uint64_t key, std::span<float* const> copies) {
  const auto row = static_cast<uint32_t>(key);
  const std::span<float> base = bases_[key >> 32][row / team_.size()];
  const float share =
      static_cast<float>(PeriodOf(row)) / static_cast<float>(RoundsInRun(team_.size()));
  Combine(kernels_, model_.layout, copies, base.data(), share * loads_[key >> 32][row]);
  std::copy_n(copies.front(), base.size(), base.data());
  return base.data();
}

float* RowExchange::RowOf(uint64_t key) const {
  return (*model_.matrices()[key >> 32])[static_cast<uint32_t>(key)].data();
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
