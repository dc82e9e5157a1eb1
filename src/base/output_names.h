#pragma once

#include <string>

namespace w2v {

// The file that writing to `path` replaces, even if that does not exist yet.
std::string TargetOf(const std::string& path);

// a.vec for 0, then a.1.vec, a.2.vec and so on.
std::string NumberedName(const std::string& path, int number);

// Makes a new name last through a power cut, where the file system can.
void SyncFolderOf(const std::string& path);

}  // namespace w2v
