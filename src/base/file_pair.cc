#include "base/file_pair.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <tuple>

#include <absl/cleanup/cleanup.h>

#include "base/file.h"
#include "base/output_names.h"
#include "base/stable_hash.h"
#include "base/status.h"

namespace w2v {
namespace {

namespace fs = std::filesystem;

// Beside the file, and short whatever the length of its name.
std::string HiddenName(const std::string& path, std::string_view ending) {
  const fs::path target = TargetOf(path);
  return target.parent_path() /
         Format(".w2v-fast-{:016x}.{}", StableHash::Of(target.filename().string()), ending);
}

std::string StagedName(const std::string& path) { return HiddenName(path, "new"); }

bool IsBeingRenamed(const std::string& list) { return !Exists(list) && Exists(StagedName(list)); }

// Changes whenever the file is replaced.
auto VersionOf(const std::string& path) {
  struct stat info{};
  stat(path.c_str(), &info);
  return std::tuple(info.st_ino, info.st_ctim.tv_sec, info.st_ctim.tv_nsec);
}

// A lock file that is removed by whoever holds it.
absl::StatusOr<File> Lock(const std::string& lock, const std::string& name) {
  while (true) {
    File file(open(lock.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), name);
    if (file.descriptor() < 0) return SystemError("cannot write {}", name);
    // Some network file systems have no locks.
    if (TEMP_FAILURE_RETRY(flock(file.descriptor(), LOCK_EX)) != 0) return file;
    if (struct stat info{}; fstat(file.descriptor(), &info) != 0 || info.st_nlink > 0) return file;
  }
}

absl::Status Unstage(const std::string& path) {
  if (std::rename(StagedName(path).c_str(), TargetOf(path).c_str()) != 0 && errno != ENOENT)
    return SystemError("cannot write {}", path);
  SyncFolderOf(TargetOf(path));
  return absl::OkStatus();
}

// Finishes a save whose old list is gone, and drops one that got less far.
absl::Status Settle(const std::string& list, const std::vector<std::string>& matrices) {
  const bool finish = IsBeingRenamed(list);
  if (!finish) unlink(StagedName(list).c_str());
  for (const std::string& matrix : matrices) {
    if (!Exists(StagedName(matrix))) continue;
    if (finish) W2V_RETURN_IF_ERROR(Unstage(matrix));
    unlink(StagedName(matrix).c_str());
  }
  return finish ? Unstage(list) : absl::OkStatus();
}

}  // namespace

absl::Status FilePair::Write(OutputFile& matrix, const Producer& produce, std::string_view list,
                             const Names& names, const std::function<absl::Status()>& may_replace) {
  for (int number = 0;; ++number) {
    if (matrix.fresh_) matrix.path_ = NumberedName(matrix.target_, number);
    const std::string list_path = names.list_of(matrix.path_);
    const std::string lock_path = HiddenName(list_path, "lock");
    W2V_ASSIGN_OR_RETURN(const File lock, Lock(lock_path, list_path));
    const absl::Cleanup unlock = [&] { unlink(lock_path.c_str()); };
    const std::vector<std::string> matrices = names.matrices_of(list_path);
    W2V_RETURN_IF_ERROR(Settle(list_path, matrices));
    if (matrix.fresh_ && (Exists(matrix.path_) || Exists(list_path) || !may_replace().ok()))
      continue;
    if (std::exchange(matrix.fresh_, false)) matrix.target_ = matrix.path_;

    if (Holds(list_path, list)) return matrix.Write(produce);
    W2V_RETURN_IF_ERROR(may_replace());
    W2V_ASSIGN_OR_RETURN(OutputFile list_file, OutputFile::Open(list_path));
    if (list_file.is_stream()) return Invalid("the word list {} is not a regular file", list_path);
    absl::Status status = matrix.WriteAs(StagedName(matrix.path_), produce);
    if (status.ok()) {
      status = list_file.WriteAs(StagedName(list_path),
                                 [&](const OutputFile::Sink& sink) { return sink(list); });
    }
    if (status.ok() && unlink(list_file.target_.c_str()) != 0 && errno != ENOENT)
      status = SystemError("cannot write {}", list_path);
    SyncFolderOf(list_file.target_);
    status.Update(Settle(list_path, matrices));
    return status;
  }
}

absl::Status FilePair::Read(const std::string& matrix, std::span<const std::string> lists,
                            const std::function<absl::Status(const std::string& matrix)>& read) {
  const auto versions = [&] {
    std::vector all = {VersionOf(StagedName(matrix))};
    for (const std::string& list : lists) all.push_back(VersionOf(list));
    return all;
  };
  while (true) {
    const auto before = versions();
    const bool staged = std::ranges::any_of(lists, IsBeingRenamed) && Exists(StagedName(matrix));
    const absl::Status status = read(staged ? StagedName(matrix) : matrix);
    if (versions() == before) return status;
  }
}

std::string FilePair::PresentName(const std::string& list) {
  return IsBeingRenamed(list) ? StagedName(list) : list;
}

bool FilePair::Holds(const std::string& list, std::string_view contents) {
  if (std::error_code error; fs::file_size(list, error) != contents.size()) return false;
  const absl::StatusOr<File> file = File::OpenToRead(list);
  std::string old(contents.size(), '\0');
  return file.ok() && file->Read(old).ok() && old == contents;
}

}  // namespace w2v
