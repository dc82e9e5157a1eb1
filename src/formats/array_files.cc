#include "formats/array_files.h"

#include <array>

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

absl::StatusOr<ArrayFile> Checked(const ArrayFile& file, const std::string& path) {
  if (file.rows == 0 || file.columns == 0) return Invalid("{} holds no vectors", path);
  const size_t found = file.values.size() / sizeof(float) / file.columns;
  if (found == file.rows) return file;
  return Invalid("{}: the header promises {} rows of {} numbers, but it has {}", path, file.rows,
                 file.columns, found);
}

}  // namespace

bool IsNpy(std::string_view bytes) { return bytes.starts_with(kNpyMagic); }

absl::StatusOr<ArrayFile> ParseNpy(std::string_view bytes, const std::string& path) {
  BinaryReader in(bytes.substr(kNpyMagic.size()));
  const bool first_version = in.Bytes(2).starts_with('\1');
  const std::string_view header =
      in.Bytes(first_version ? in.Read<uint16_t>() : in.Read<uint32_t>());
  const auto fields = SplitFields(header, " \n{}():,'");
  constexpr std::array<std::string_view, 5> kStart = {"descr", "<f4", "fortran_order", "False",
                                                      "shape"};
  if (fields.size() != 7 || !std::ranges::equal(std::span(fields).first(5), kStart)) {
    return Invalid(
        "{} is not a float32 matrix in row order; numpy.ascontiguousarray(a, 'float32') makes one",
        path);
  }
  return Checked({ParseNumber<size_t>(fields[5]).value_or(0),
                  ParseNumber<size_t>(fields[6]).value_or(0), in.rest(), ""},
                 path);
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
  const auto tensor = [&](const char* name) {
    const auto [begin, end] = header.at(name).at("data_offsets").get<std::array<size_t, 2>>();
    return in.rest().substr(std::min(begin, in.rest().size()), end - begin);
  };
  const auto shape = header.at("vectors").at("shape").get<std::vector<size_t>>();
  if (shape.size() != 2 || header.at("vectors").at("dtype") != "F32") {
    return Invalid("{}: 'vectors' is not a matrix of F32", path);
  }
  const std::string_view words = tensor("words");
  // The words come last, so a file that is cut short may still have all of its rows.
  const bool whole = words.size() == header.at("words").at("shape").at(0).get<size_t>();
  W2V_ASSIGN_OR_RETURN(ArrayFile file,
                       Checked({shape[0], shape[1], tensor("vectors"), words}, path));
  if (!whole) return Invalid("{} is cut short in its words", path);
  return file;
} catch (const nlohmann::json::exception& error) {
  return Invalid("{} does not have the tensors 'vectors' and 'words': {:.100}", path, error.what());
}

std::string SafetensorsHeader(size_t rows, size_t columns, size_t word_bytes) {
  const size_t value_bytes = rows * columns * sizeof(float);
  const nlohmann::json tensors = {
      {"vectors",
       {{"dtype", "F32"}, {"shape", {rows, columns}}, {"data_offsets", {0, value_bytes}}}},
      {"words",
       {{"dtype", "U8"},
        {"shape", {word_bytes}},
        {"data_offsets", {value_bytes, value_bytes + word_bytes}}}}};
  const std::string header = Padded(tensors.dump(), sizeof(uint64_t));
  return BytesOf<uint64_t>(header.size()) + header;
}

}  // namespace w2v
