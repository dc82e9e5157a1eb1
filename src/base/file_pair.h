#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/status.h>

#include "base/compress.h"
#include "w2v/output_file.h"

namespace w2v {

// A matrix and its word list: two files that are right only together.
//
// No call replaces two files at once. So both are first stored whole under hidden names. Then the
// old list is removed, the matrix is renamed, and last the list. Whenever both files exist, they
// belong together. While the list is missing, our readers take the hidden files, and the next
// writer finishes the renames.
class FilePair {
 public:
  struct Names {
    std::function<std::string(const std::string& matrix)> list_of;
    // Every name that a matrix with this list could have.
    std::function<std::vector<std::string>(const std::string& list)> matrices_of;
  };

  // Waits for other writers of the same list. `may_replace` then runs if the list must change.
  static absl::Status Write(OutputFile& matrix, const Producer& produce, std::string_view list,
                            const Names& names, const std::function<absl::Status()>& may_replace);

  // Calls `read` with the matrix's present name, and again if a writer interfered. `lists` holds
  // all the names that its list could have.
  static absl::Status Read(const std::string& matrix, std::span<const std::string> lists,
                           const std::function<absl::Status(const std::string& matrix)>& read);
  // Where a list's contents are now.
  static std::string PresentName(const std::string& list);

  static bool Holds(const std::string& list, std::string_view contents);
};

}  // namespace w2v
