#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <absl/status/statusor.h>

#include "model/row_layout.h"
#include "w2v/matrix.h"
#include "w2v/options.h"
#include "w2v/vocabulary.h"

namespace w2v {

// What the rows of a table stand for.
struct Numbered {};                     // Nothing that another model could match.
struct RunWords {};                     // The words of the run's vocabulary.
using Buckets = std::vector<uint32_t>;  // Hashes of n-grams.
// Checkpoints store the index of the alternative, so a new one goes last.
using Keys = std::variant<Numbered, RunWords, Vocabulary, Buckets>;

// A matrix that training fits. All workers write its rows at once, with no lock (Hogwild): these
// are the program's only deliberate races. A collision can lose one small step, which gradient
// descent takes as noise. Floats are written whole, so none is ever torn.
struct Table {
  std::string name = {};
  Side side = Side::kInput;
  Keys keys = {};
  Matrix rows;
  // The rows that training leaves as they are, or empty if there are none. Only the rows of an
  // input table can be frozen.
  std::vector<bool> frozen = {};
};

// A table that a model may have.
struct TableKind {
  std::string_view name;
  Side side;
  uint64_t stream;  // Of the random numbers that it starts with.
};

inline constexpr TableKind kInputs{"inputs", Side::kInput, 0};
inline constexpr TableKind kOutputs{"outputs", Side::kOutput, 1};
inline constexpr TableKind kNodes{"nodes", Side::kOutput, 2};  // Of the Huffman tree.
inline constexpr TableKind kNgrams{"ngrams", Side::kInput, 3};
inline constexpr TableKind kDocuments{"documents", Side::kInput, 4};

struct TableShape {
  TableKind kind;
  size_t rows;
  Keys keys = RunWords();
};

// A number for each row of each table of a model. A table that has no numbers has an empty list.
using RowNumbers = std::vector<std::vector<double>>;

struct Model {
  // Biases start at zero. Random values depend only on the seed, the table and the row.
  static absl::StatusOr<Model> Create(std::vector<TableShape> shapes, const RowLayout& layout,
                                      InitialValues initial = InitialValues::kSmall,
                                      uint64_t seed = 0);

  // The number of tables, if there is no such table.
  size_t IndexOf(std::string_view name) const;
  bool Has(const TableKind& kind) const { return IndexOf(kind.name) < tables.size(); }
  Table& table(const TableKind& kind) { return tables.at(IndexOf(kind.name)); }
  const Table& table(const TableKind& kind) const { return tables.at(IndexOf(kind.name)); }
  Matrix& operator[](const TableKind& kind) { return table(kind).rows; }
  const Matrix& operator[](const TableKind& kind) const { return table(kind).rows; }

  RowLayout layout;
  std::vector<Table> tables;
};

}  // namespace w2v
