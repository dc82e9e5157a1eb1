#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "table/arrow_abi.h"
#include "table/rows.h"

namespace w2v {

// The memory that the cells of one row point into, where that is not Arrow's own.
class CellSpace {
 public:
  using Digits = std::array<char, 48>;

  Digits& NewDigits() { return Next(digits_, digits_used_); }
  std::vector<Cell>& NewList() { return Next(lists_, lists_used_); }
  void Clear() { digits_used_ = lists_used_ = 0; }

 private:
  template <class Value>
  static Value& Next(std::deque<Value>& values, size_t& used) {
    return used++ < values.size() ? values[used - 1] : values.emplace_back();
  }

  std::deque<Digits> digits_;
  std::deque<std::vector<Cell>> lists_;
  size_t digits_used_ = 0;
  size_t lists_used_ = 0;
};

// Reads the value at an index of an array, counting from the array's own offset.
using CellReader = std::function<Cell(const ArrowArray& array, int64_t index, CellSpace& space)>;

// Null if no cell can hold values of this type.
CellReader ReaderFor(const ArrowSchema& type);

// Whether the type is of text or of lists.
bool HoldsText(const ArrowSchema& type);

bool IsNull(const ArrowArray& array, int64_t index);

}  // namespace w2v
