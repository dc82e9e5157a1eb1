#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "base/compress.h"
#include "w2v/formats.h"

// The words of the formats that keep them apart from the numbers.

namespace w2v {

// Each word and a line feed.
std::string SpellWordList(const Vocabulary& vocabulary);

// The words of a list that people may have edited, for a matrix with so many rows. The
// projector's list may have a header and more columns.
std::vector<std::string_view> ParseWordList(std::string_view text, VectorFormat format,
                                            size_t rows);

// Refuses to write anything else over the word list of a matrix.
absl::Status CheckNotAWordList(const std::string& path);

// Refuses to change a list that another matrix needs, as m.npy and m.npy.gz both need m.words.txt.
absl::Status CheckListMayChange(const std::string& path, VectorFormat format);

// Replaces a matrix and its list together; see FilePair.
absl::Status WriteWithWordList(OutputFile& file, VectorFormat format, const Producer& matrix,
                               std::string_view list);

}  // namespace w2v
