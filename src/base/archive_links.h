#pragma once

#include <map>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "base/archive_reader.h"

namespace w2v {

// Whether a part of the path starts with a dot.
bool IsHidden(const std::string& path);

// For each file that links lead to, the names that it has through them.
using LinkedNames = std::map<std::string, std::vector<std::string>>;

// Follows an archive's links as reading the unpacked folder would: to files and to folders, and
// without hidden names. The result's names start with `archive` and a colon.
absl::StatusOr<LinkedNames> FollowLinks(const std::vector<ArchiveReader::Member>& members,
                                        const std::string& archive);

}  // namespace w2v
