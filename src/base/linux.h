#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

// All that we ask of Linux and glibc beyond POSIX. A port to another system replaces linux.cc.

namespace w2v {

// Opens a new file in the folder that has no name, so that a kill leaves nothing behind. Returns
// its descriptor, or -1 if the file system has no such files.
int OpenUnnamed(const std::string& folder, int flags, int permissions);
// Whether NameUnnamed can work here.
bool CanNameUnnamed();
// On failure, sets `errno`.
bool NameUnnamed(int descriptor, const std::string& path);
// Starts writing the file's changes to the disk, and does not wait.
void StartWriteback(int descriptor);

// Whether the folder's files take memory, and not space on a disk.
bool IsInMemory(const std::string& folder);
// Whether the path is one of those that mean something else to each process.
bool IsProcessPath(const std::string& path);

// It is only advice, and may be refused.
void AdviseHugePages(void* start, size_t bytes);
// Gives the system back the heap's unused memory.
void ReleaseFreeMemory();

struct CgroupLimits {
  std::optional<uint64_t> cores;  // Rounded up.
  std::optional<uint64_t> bytes;
};

// The tightest of this process's cgroups and all their parents, of version 1 or 2. `root` is the
// folder that holds proc and sys.
CgroupLimits ReadCgroupLimits(const std::string& root = "/");

}  // namespace w2v
