#include "formats/array_files.h"

#include <algorithm>
#include <array>
#include <bit>

#include <nlohmann/json.hpp>

#include "base/binary.h"
#include "base/status.h"
#include "base/text.h"

namespace w2v {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

// Pads a header with spaces so that the values start on a cache line.
std::string Padded(std::string header, size_t other_bytes) {
  return header.append(-(header.size() + other_bytes) % 64, ' ');
}

// The top half of a float.
struct Bfloat16 {
  uint16_t bits;

  explicit operator float() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

template <class Number, std::endian kOrder = std::endian::little>
void Decode(const char* bytes, size_t step, std::span<float> values) {
  std::array<char, sizeof(Number)> number{};
  for (size_t k = 0; k < values.size(); ++k) {
    std::copy_n(bytes + k * step, number.size(), number.begin());
    if (kOrder == std::endian::big) std::ranges::reverse(number);
    values[k] = static_cast<float>(std::bit_cast<Number>(number));
  }
}

struct NumberType {
  std::string_view npy_name;
  std::string_view safetensors_name;
  size_t bytes;
  DecodeRow decode;
};

// NumPy has no bfloat16, and saves that of ml_dtypes as two raw bytes.
constexpr std::array<NumberType, 8> kNumberTypes = {{
    {"<f4", "F32", 4, Decode<float>},
    {"<f8", "F64", 8, Decode<double>},
    {"<f2", "F16", 2, Decode<_Float16>},
    {"<V2", "BF16", 2, Decode<Bfloat16>},
    {"|V2", "BF16", 2, Decode<Bfloat16>},
    {">f4", "F32", 4, Decode<float, std::endian::big>},
    {">f8", "F64", 8, Decode<double, std::endian::big>},
    {">f2", "F16", 2, Decode<_Float16, std::endian::big>},
}};

const NumberType* TypeNamed(std::string_view name, std::string_view NumberType::* naming) {
  const auto* found = std::ranges::find(kNumberTypes, name, naming);
  return found == kNumberTypes.end() ? nullptr : found;
}

absl::StatusOr<ArrayFile> Checked(ArrayFile file, const NumberType& type, bool by_columns,
                                  const std::string& path) {
  if (file.rows == 0 || file.columns == 0) return Invalid("{} holds no vectors", path);
  const size_t found = file.values.size() / type.bytes / file.columns;
  if (found != file.rows) {
    return Invalid("{}: the header promises {} rows of {} numbers, but it has {}", path, file.rows,
                   file.columns, found);
  }
  file.row_step = type.bytes * (by_columns ? 1 : file.columns);
  file.column_step = type.bytes * (by_columns ? file.rows : 1);
  if (&type != kNumberTypes.data() || by_columns) file.decode = type.decode;
  return file;
}

// The tensor named "vectors", or else the only matrix.
absl::StatusOr<std::string> NameOfMatrix(const nlohmann::json& header, const std::string& path) {
  if (header.contains("vectors")) return "vectors";
  std::vector<std::string> names;
  for (const auto& [name, tensor] : header.items()) {
    if (name != "__metadata__" && tensor.at("shape").size() == 2) names.push_back(name);
  }
  if (names.size() == 1) return names.front();
  if (names.empty()) return Invalid("{} holds no matrix", path);
  return Invalid("{} holds several matrices ({:.200}); save one alone, or name it 'vectors'", path,
                 Join(names, ", "));
}

}  // namespace

bool IsNpy(std::string_view bytes) { return bytes.starts_with(kNpyMagic); }

absl::StatusOr<ArrayFile> ParseNpy(std::string_view bytes, const std::string& path) {
  BinaryReader in(bytes.substr(kNpyMagic.size()));
  const bool first_version = in.Bytes(2).starts_with('\1');
  const std::string_view header =
      in.Bytes(first_version ? in.Read<uint16_t>() : in.Read<uint32_t>());
  const auto fields = SplitFields(header, " \n{}():,'");
  const bool is_matrix = fields.size() == 7 && fields[0] == "descr" &&
                         fields[2] == "fortran_order" && fields[4] == "shape";
  const NumberType* type = is_matrix ? TypeNamed(fields[1], &NumberType::npy_name) : nullptr;
  if (type == nullptr) {
    return Invalid("{} is not a matrix of floats; numpy.asarray(rows, 'float32') makes one", path);
  }
  return Checked({ParseNumber<size_t>(fields[5]).value_or(0),
                  ParseNumber<size_t>(fields[6]).value_or(0), in.rest()},
                 *type, fields[3] == "True", path);
}

std::string NpyHeader(size_t rows, size_t columns) {
  const std::string header = Padded(
      Format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns),
      kNpyMagic.size() + 5);
  return Format("{}{}{}{}\n", kNpyMagic, BytesOf<uint16_t>(1), BytesOf<uint16_t>(header.size() + 1),
                header);
}

bool IsSafetensors(std::string_view bytes) {
  // The header's length, whose top bytes are zero as no text's are, and then the header.
  BinaryReader in(bytes);
  return in.Read<uint64_t>() >> 32 == 0 && in.Bytes(1) == "{";
}

absl::StatusOr<ArrayFile> ParseSafetensors(std::string_view bytes, const std::string& path) try {
  BinaryReader in(bytes);
  const auto header = nlohmann::json::parse(in.Bytes(in.Read<uint64_t>()));
  const auto tensor = [&](const std::string& name) {
    const auto [begin, end] = header.at(name).at("data_offsets").get<std::array<size_t, 2>>();
    return in.rest().substr(std::min(begin, in.rest().size()), end - begin);
  };
  W2V_ASSIGN_OR_RETURN(const std::string name, NameOfMatrix(header, path));
  const auto shape = header.at(name).at("shape").get<std::vector<size_t>>();
  const NumberType* type =
      TypeNamed(header.at(name).at("dtype").get<std::string>(), &NumberType::safetensors_name);
  if (shape.size() != 2 || type == nullptr)
    return Invalid("{}: '{:.60}' is not a matrix of floats", path, name);
  W2V_ASSIGN_OR_RETURN(ArrayFile file,
                       Checked({shape[0], shape[1], tensor(name)}, *type, false, path));
  if (name == "words" || !header.contains("words")) return file;
  // The words come last, so a file that is cut short may still have all of its rows.
  file.words = tensor("words");
  file.integer_keys =
      header.value(nlohmann::json::json_pointer("/__metadata__/keys"), "") == "integer";
  if (tensor("words").size() != header.at("words").at("shape").at(0).get<size_t>())
    return Invalid("{} is cut short in its words", path);
  return file;
} catch (const nlohmann::json::exception& error) {
  return Invalid("the safetensors header of {} is damaged: {:.100}", path, error.what());
}

std::string SafetensorsHeader(size_t rows, size_t columns, size_t word_bytes, bool integer_keys) {
  const size_t value_bytes = rows * columns * sizeof(float);
  nlohmann::json tensors = {
      {"vectors",
       {{"dtype", "F32"}, {"shape", {rows, columns}}, {"data_offsets", {0, value_bytes}}}},
      {"words",
       {{"dtype", "U8"},
        {"shape", {word_bytes}},
        {"data_offsets", {value_bytes, value_bytes + word_bytes}}}}};
  if (integer_keys) tensors["__metadata__"] = {{"keys", "integer"}};
  const std::string header = Padded(tensors.dump(), sizeof(uint64_t));
  return BytesOf<uint64_t>(header.size()) + header;
}

}  // namespace w2v
