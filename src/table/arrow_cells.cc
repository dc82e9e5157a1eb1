#include "table/arrow_cells.h"

#include <charconv>
#include <cmath>
#include <cstring>
#include <string_view>

#include "base/text.h"

namespace w2v {
namespace {

template <class Value>
Value ValueAt(const ArrowArray& array, int64_t index, int buffer = 1) {
  Value value{};
  std::memcpy(
      &value,
      static_cast<const char*>(array.buffers[buffer]) + (array.offset + index) * sizeof value,
      sizeof value);
  return value;
}

bool BitAt(const ArrowArray& array, int64_t index, int buffer) {
  index += array.offset;
  return (static_cast<const uint8_t*>(array.buffers[buffer])[index / 8] >> index % 8 & 1) != 0;
}

template <class Number>
Cell Spelled(Cell::Kind kind, Number number, CellSpace& space) {
  CellSpace::Digits& digits = space.NewDigits();
  return {kind, {digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr}};
}

template <class Integer>
Cell ReadInteger(const ArrowArray& array, int64_t index, CellSpace& space) {
  return Spelled(Cell::kInteger, ValueAt<Integer>(array, index), space);
}

// pandas turns a column of ids into floats as soon as one is missing.
template <class Float>
Cell FloatCell(Float value, CellSpace& space) {
  if (std::isnan(value)) return {};
  if (value != std::trunc(value) || std::abs(value) >= 0x1p63)
    return Spelled(Cell::kNumber, value, space);
  return Spelled(Cell::kInteger, static_cast<int64_t>(value), space);
}

template <class Float>
Cell ReadFloat(const ArrowArray& array, int64_t index, CellSpace& space) {
  return FloatCell(ValueAt<Float>(array, index), space);
}

Cell ReadTruth(const ArrowArray& array, int64_t index, CellSpace& /*space*/) {
  return {Cell::kText, BitAt(array, index, 1) ? "true" : "false"};
}

template <class Offset>
Cell ReadString(const ArrowArray& array, int64_t index, CellSpace& /*space*/) {
  const auto* const bytes = static_cast<const char*>(array.buffers[2]);
  return TextCell(
      {bytes + ValueAt<Offset>(array, index), bytes + ValueAt<Offset>(array, index + 1)});
}

// A short string is in the view itself, where a long one has its start and its place.
Cell ReadStringView(const ArrowArray& array, int64_t index, CellSpace& /*space*/) {
  constexpr int32_t kLongestInside = 12;
  const auto [length, start, buffer, offset] = ValueAt<std::array<int32_t, 4>>(array, index);
  const char* const bytes =
      length <= kLongestInside
          ? static_cast<const char*>(array.buffers[1]) + 16 * (array.offset + index) + 4
          : static_cast<const char*>(array.buffers[2 + buffer]) + offset;
  return TextCell({bytes, static_cast<size_t>(length)});
}

Cell ReadUuid(const ArrowArray& array, int64_t index, CellSpace& space) {
  CellSpace::Digits& digits = space.NewDigits();
  char* out = digits.data();
  for (size_t at = 0; const uint8_t byte : ValueAt<std::array<uint8_t, 16>>(array, index)) {
    if (at == 4 || at == 6 || at == 8 || at == 10) *out++ = '-';
    for (const int half : {byte >> 4, byte & 15}) *out++ = "0123456789abcdef"[half];
    ++at;
  }
  return {Cell::kText, {digits.data(), out}};
}

// Databases keep ids so. The format is "d:precision,scale", and then perhaps the bits.
CellReader DecimalReader(std::string_view format) {
  const std::vector<std::string_view> parts = SplitFields(format, ":,");
  if (parts.size() < 3 || (parts.size() > 3 && parts[3] != "128")) return nullptr;
  const double unit = std::pow(10.0, ParseNumber<int>(parts[2]).value_or(0));
  return [unit](const ArrowArray& array, int64_t index, CellSpace& space) {
    const auto value = ValueAt<__int128_t>(array, index);
    return unit == 1 ? Spelled(Cell::kInteger, value, space)
                     : FloatCell(static_cast<double>(value) / unit, space);
  };
}

// Dates, times of day, timestamps and durations. The third letter is the unit.
CellReader TimeReader(std::string_view format) {
  if (format.size() < 3 || format[1] == 'i') return nullptr;
  const char unit = format[2];
  const bool narrow = unit == 'D' || format == "tts" || format == "ttm";
  const int64_t per_second = unit == 'm'   ? 1000
                             : unit == 'u' ? 1000000
                             : unit == 'n' ? 1000000000
                                           : 1;
  return [=](const ArrowArray& array, int64_t index, CellSpace& space) {
    const int64_t ticks = narrow ? ValueAt<int32_t>(array, index) : ValueAt<int64_t>(array, index);
    Cell cell = Spelled(Cell::kTime, unit == 'D' ? 86400 * ticks : ticks, space);
    cell.ticks_per_second = per_second;
    return cell;
  };
}

// Calls `use` with a value of the integer type that has this format. Returns null for another.
template <class Use>
CellReader WithInteger(std::string_view format, const Use& use) {
  if (format == "c") return use(int8_t{});
  if (format == "C") return use(uint8_t{});
  if (format == "s") return use(int16_t{});
  if (format == "S") return use(uint16_t{});
  if (format == "i") return use(int32_t{});
  if (format == "I") return use(uint32_t{});
  if (format == "l") return use(int64_t{});
  if (format == "L") return use(uint64_t{});
  return nullptr;
}

// The first item of a list, and their number.
using Extent = std::pair<int64_t, int64_t>;

template <class Offset>
Extent ExtentOfList(const ArrowArray& array, int64_t index) {
  const auto first = ValueAt<Offset>(array, index);
  return {first, ValueAt<Offset>(array, index + 1) - first};
}

template <class Offset>
Extent ExtentOfView(const ArrowArray& array, int64_t index) {
  return {ValueAt<Offset>(array, index), ValueAt<Offset>(array, index, 2)};
}

std::function<Extent(const ArrowArray&, int64_t)> ExtentFor(std::string_view format) {
  if (format == "+l") return ExtentOfList<int32_t>;
  if (format == "+L") return ExtentOfList<int64_t>;
  if (format == "+vl") return ExtentOfView<int32_t>;
  if (format == "+vL") return ExtentOfView<int64_t>;
  if (!format.starts_with("+w:")) return nullptr;
  return [size = ParseNumber<int64_t>(format.substr(3)).value_or(0)](const ArrowArray& array,
                                                                     int64_t index) {
    return Extent((array.offset + index) * size, size);
  };
}

// NOLINTBEGIN(misc-no-recursion): a type is made of simpler ones.
CellReader ListReader(const ArrowSchema& type) {
  const auto extent = ExtentFor(type.format);
  if (!extent || *type.children[0]->format == '+') return nullptr;
  const CellReader item = ReaderFor(*type.children[0]);
  if (!item) return nullptr;
  return [extent, item](const ArrowArray& array, int64_t index, CellSpace& space) {
    const auto [first, count] = extent(array, index);
    std::vector<Cell>& items = space.NewList();
    items.resize(count);
    for (int64_t k = 0; k < count; ++k) items[k] = item(*array.children[0], first + k, space);
    return Cell{.kind = count > 0 ? Cell::kList : Cell::kEmpty, .items = items};
  };
}

CellReader DictionaryReader(const ArrowSchema& type) {
  const CellReader value = ReaderFor(*type.dictionary);
  if (!value) return nullptr;
  return WithInteger(type.format, [&]<class Integer>(Integer) {
    return [value](const ArrowArray& array, int64_t index, CellSpace& space) {
      return value(*array.dictionary, static_cast<int64_t>(ValueAt<Integer>(array, index)), space);
    };
  });
}

// For values that are not null.
CellReader ValueReader(const ArrowSchema& type) {
  const std::string_view format = type.format;
  if (type.dictionary != nullptr) return DictionaryReader(type);
  if (format == "u" || format == "z") return ReadString<int32_t>;
  if (format == "U" || format == "Z") return ReadString<int64_t>;
  if (format == "vu" || format == "vz") return ReadStringView;
  if (format == "f") return ReadFloat<float>;
  if (format == "g") return ReadFloat<double>;
  if (format == "b") return ReadTruth;
  if (format == "w:16") return ReadUuid;
  if (format.starts_with("d:")) return DecimalReader(format);
  if (format.starts_with('t')) return TimeReader(format);
  if (format.starts_with('+')) return ListReader(type);
  return WithInteger(format, []<class Integer>(Integer) { return ReadInteger<Integer>; });
}

}  // namespace

CellReader ReaderFor(const ArrowSchema& type) {
  if (std::string_view(type.format) == "n") return [](const auto&...) { return Cell(); };
  const CellReader value = ValueReader(type);
  if (!value) return nullptr;
  return [value](const ArrowArray& array, int64_t index, CellSpace& space) {
    return IsNull(array, index) ? Cell() : value(array, index, space);
  };
}

bool HoldsText(const ArrowSchema& type) {
  if (type.dictionary != nullptr) return HoldsText(*type.dictionary);
  const std::string_view format = type.format;
  return format == "u" || format == "U" || format == "vu" || ListReader(type);
}
// NOLINTEND(misc-no-recursion)

bool IsNull(const ArrowArray& array, int64_t index) {
  return array.null_count != 0 && array.buffers[0] != nullptr && !BitAt(array, index, 0);
}

}  // namespace w2v
