#include "model/row_exchange.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace w2v {
namespace {

constexpr size_t kRowsInEveryRound = 256;
// Even the rarest row is due so many times in a run.
constexpr size_t kFewestExchanges = 16;
// Of each matrix, in one message.
constexpr size_t kMostFloats = size_t{1} << 24;

uint64_t KeyOf(size_t matrix, size_t row) { return uint64_t{matrix} << 32 | row; }

uint64_t KeyAt(const char* record) {
  uint64_t key = 0;
  std::memcpy(&key, record, sizeof key);
  return key;
}

size_t MostRows(Model& model) { return std::max({model.inputs.rows(), model.ngrams.rows()}); }

}  // namespace

RowExchange::RowExchange(Model& model, RowLoads loads, Team& team)
    : model_(model),
      loads_(std::move(loads)),
      team_(team),
      parts_(model.layout.Parts()),
      copies_(Matrix::Zeros(team.size(), model.layout.floats()).value()),
      outgoing_(team.size()) {
  for (const auto [begin, end] : parts_) record_bytes_ += (end - begin) * sizeof(float);
  for (size_t index = 0; const Matrix* matrix : model.matrices()) {
    marks_[index].used = std::vector<std::atomic<bool>>(matrix->rows());
    Matrix& base = bases_[index++];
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
  for (std::string& bytes : outgoing_) bytes.clear();
  const auto matrices = model_.matrices();
  for (size_t index = 0; index < matrices.size(); ++index) {
    for (const auto [begin, end] : ranges) {
      for (size_t row = begin; row < std::min(end, matrices[index]->rows()); ++row) {
        std::atomic<bool>& used = marks_[index].used[row];
        if (!used.load(std::memory_order_relaxed)) continue;
        used.store(false, std::memory_order_relaxed);
        Append(KeyOf(index, row), (*matrices[index])[row].data(), outgoing_[row % team_.size()]);
      }
    }
  }
  team_.Exchange(std::vector<std::string_view>(outgoing_.begin(), outgoing_.end()), incoming_);
  CombineOwnRows();
  team_.Share(combined_, incoming_);
  for (const std::string& records : incoming_) {
    for (size_t at = 0; at < records.size(); at += record_bytes_) {
      const uint64_t key = KeyAt(&records[at]);
      Unpack(&records[at], (*matrices[key >> 32])[static_cast<uint32_t>(key)].data());
    }
  }
}

// Each rank's records are in the order of their keys.
void RowExchange::CombineOwnRows() {
  const Kernels kernels = BestKernels();
  std::vector<std::string_view> rests(incoming_.begin(), incoming_.end());
  const auto next_key = [](std::string_view rest) {
    return rest.empty() ? UINT64_MAX : KeyAt(rest.data());
  };
  std::vector<float*> copies;
  combined_.clear();
  for (uint64_t key = 0; (key = next_key(std::ranges::min(rests, {}, next_key))) != UINT64_MAX;) {
    copies.clear();
    for (std::string_view& rest : rests) {
      if (next_key(rest) != key) continue;
      Unpack(rest.data(), copies.emplace_back(copies_[copies.size()].data()));
      rest.remove_prefix(record_bytes_);
    }
    const auto row = static_cast<uint32_t>(key);
    const std::span<float> base = bases_[key >> 32][row / team_.size()];
    const float share =
        static_cast<float>(PeriodOf(row)) / static_cast<float>(RoundsInRun(team_.size()));
    Combine(kernels, model_.layout, copies, base.data(), share * loads_[key >> 32][row]);
    std::ranges::copy(copies_[0], base.begin());
    Append(key, base.data(), combined_);
  }
}

void RowExchange::Append(uint64_t key, const float* row, std::string& bytes) const {
  bytes.append(reinterpret_cast<const char*>(&key), sizeof key);
  for (const auto [begin, end] : parts_) {
    bytes.append(reinterpret_cast<const char*>(row + begin), (end - begin) * sizeof(float));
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
