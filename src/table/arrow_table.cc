#include "table/arrow_table.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/interrupt.h"
#include "base/status.h"
#include "table/arrow_cells.h"
#include "table/columns.h"

namespace w2v {
namespace {

// One of Arrow's structures, which is released with this.
template <class Structure>
struct Owned : Structure {
  Owned() : Structure() {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (this->release != nullptr) this->release(this);
  }
};

// A column, and the way down to it through the structs that hold it.
struct Leaf {
  std::vector<int64_t> path;
  const ArrowSchema* type;
};

// NOLINTNEXTLINE(misc-no-recursion): a type is made of simpler ones.
void ListLeaves(const Leaf& outer, const std::string& name, std::vector<Leaf>& leaves,
                std::vector<Column>& columns) {
  if (std::string_view(outer.type->format) != "+s") {
    leaves.push_back(outer);
    return columns.push_back({name, HoldsText(*outer.type)});
  }
  for (int64_t child = 0; child < outer.type->n_children; ++child) {
    Leaf inner{outer.path, outer.type->children[child]};
    inner.path.push_back(child);
    const char* const own = inner.type->name != nullptr ? inner.type->name : "";
    ListLeaves(inner, outer.path.empty() ? own : name + '.' + own, leaves, columns);
  }
}

// The wanted columns of any batch of one stream.
class BatchReader {
 public:
  void Add(std::vector<int64_t> path, CellReader read) {
    columns_.emplace_back(std::move(path), std::move(read));
  }

  // The cells are valid until `space` is next used.
  void Read(const ArrowArray& batch, int64_t row, CellSpace& space,
            std::vector<Cell>& cells) const {
    space.Clear();
    cells.resize(columns_.size());
    for (size_t k = 0; k < cells.size(); ++k) cells[k] = CellAt(k, batch, row, space);
  }

  // Where a block that starts at `row` ends, going by the sizes of some of the rows.
  int64_t EndOfBlock(const ArrowArray& batch, int64_t row) const {
    constexpr size_t kBytesPerCell = 8;
    CellSpace space;
    std::vector<Cell> cells;
    for (size_t bytes = 0, step = 1; row < batch.length && bytes < RowBlock::kBytes;
         step = std::min<size_t>(2 * step, 64)) {
      Read(batch, row, space, cells);
      for (const Cell& cell : cells)
        bytes += step * (cell.text.size() + kBytesPerCell * (1 + cell.items.size()));
      row += static_cast<int64_t>(step);
    }
    return std::min(row, batch.length);
  }

 private:
  Cell CellAt(size_t column, const ArrowArray& batch, int64_t index, CellSpace& space) const {
    const auto& [path, read] = columns_[column];
    const ArrowArray* array = &batch;
    for (const int64_t child : path) {
      if (IsNull(*array, index)) return {};
      index += array->offset;
      array = array->children[child];
    }
    return read(*array, index, space);
  }

  std::vector<std::pair<std::vector<int64_t>, CellReader>> columns_;
};

absl::StatusOr<BatchReader> ReaderOf(const ArrowSchema& schema, WantedColumns wanted,
                                     TableInfo& table) {
  std::vector<Leaf> leaves;
  std::vector<Column> columns;
  ListLeaves({{}, &schema}, "", leaves, columns);
  // A single column is the one to train on, whatever it holds.
  if (leaves.size() == 1 && leaves.front().path.empty()) columns.front().holds_text = true;
  W2V_ASSIGN_OR_RETURN(const std::vector<size_t> places, ChooseColumns(wanted, columns, table));
  BatchReader reader;
  for (const size_t place : places) {
    CellReader read = ReaderFor(*leaves[place].type);
    if (!read) {
      return Invalid(
          "the column '{}' of {} must hold text, numbers, times or flat lists of those; its Arrow "
          "format is '{}'",
          columns[place].name, table.name, leaves[place].type->format);
    }
    reader.Add(leaves[place].path, std::move(read));
  }
  return reader;
}

}  // namespace

absl::Status ReadFrame(const Frame& frame, const std::string& name, WantedColumns wanted,
                       const BlockSink& sink) {
  Owned<ArrowArrayStream> stream;
  const auto failure = [&] {
    const char* const error = stream.get_last_error(&stream);
    return Invalid("cannot read {}: {:.300}", name, error != nullptr ? error : "no cause is given");
  };
  W2V_RETURN_IF_ERROR(frame(
      [&](std::span<const std::string> names) { return NeededColumns(wanted, names); }, &stream));
  Owned<ArrowSchema> schema;
  if (stream.get_schema(&stream, &schema) != 0) return failure();
  const auto table = std::make_shared<TableInfo>(name, "row");
  W2V_ASSIGN_OR_RETURN(BatchReader columns, ReaderOf(schema, wanted, *table));
  const auto reader = std::make_shared<const BatchReader>(std::move(columns));

  for (uint64_t first_row = 1;;) {
    const auto batch = std::make_shared<Owned<ArrowArray>>();
    if (stream.get_next(&stream, batch.get()) != 0) return failure();
    if (batch->release == nullptr) return absl::OkStatus();
    for (int64_t begin = 0, end = 0; begin < batch->length; begin = end) {
      AllowInterrupt();
      end = reader->EndOfBlock(*batch, begin);
      const auto for_each_row = [=](const RowVisitor& visit) {
        CellSpace space;
        std::vector<Cell> cells;
        for (int64_t row = begin; row < end; ++row) {
          reader->Read(*batch, row, space, cells);
          if (const absl::Status status = visit(cells, first_row + row); !status.ok())
            return table->At(first_row + row, status);
        }
        return absl::OkStatus();
      };
      W2V_RETURN_IF_ERROR(sink({table, for_each_row}));
    }
    first_row += batch->length;
  }
}

}  // namespace w2v
