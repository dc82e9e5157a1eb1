#include "w2v/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>

#include <absl/cleanup/cleanup.h>

#include "base/file.h"
#include "base/linux.h"
#include "base/output_names.h"
#include "base/status.h"

namespace w2v {
namespace {

namespace fs = std::filesystem;

std::string FreeName(const std::string& wanted) {
  std::error_code error;
  int number = 0;
  while (fs::exists(fs::symlink_status(NumberedName(wanted, number), error))) ++number;
  return NumberedName(wanted, number);
}

std::string FolderOf(const fs::path& file) { return file.parent_path() / "."; }

// A rename is atomic only within one file system, so new contents start beside their target.
std::string TemporaryBeside(const fs::path& target) {
  return target.parent_path() / Format(".w2v-fast-{:08x}.tmp", std::random_device()());
}

absl::StatusOr<File> OpenToWrite(const std::string& path, int flags, const std::string& name) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) return SystemError("cannot write {}", name);
  return File(descriptor, name);
}

// Empty if the file system has no unnamed files, or they cannot be given a name later.
std::optional<File> UnnamedBeside(const std::string& target, const std::string& name) {
  const int descriptor = CanNameUnnamed() ? OpenUnnamed(FolderOf(target), O_WRONLY, 0666) : -1;
  return descriptor < 0 ? std::nullopt : std::optional(File(descriptor, name));
}

absl::Status CheckReplaceable(const std::string& target, const std::string& name) {
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) {
    return SystemError("cannot write {}", name);
  }
  // As in Write, a file with no name leaves nothing behind a kill.
  if (UnnamedBeside(target, name)) return absl::OkStatus();
  const std::string probe = TemporaryBeside(target);
  W2V_RETURN_IF_ERROR(OpenToWrite(probe, O_CREAT | O_EXCL, name).status());
  unlink(probe.c_str());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OutputFile> OutputFile::Open(const std::string& path) {
  if (path.empty()) return Invalid("the output's name is empty");
  OutputFile file;
  file.path_ = path;
  if (path == "-") {
    const int descriptor = dup(STDOUT_FILENO);
    if (descriptor < 0) return SystemError("cannot write standard output");
    file.stream_ = std::make_shared<File>(descriptor, "standard output");
    return file;
  }
  file.target_ = TargetOf(path);
  struct stat info{};
  if (lstat(file.target_.c_str(), &info) == 0 && !S_ISREG(info.st_mode)) {
    W2V_ASSIGN_OR_RETURN(File stream, OpenToWrite(path, O_APPEND, path));
    file.stream_ = std::make_shared<File>(std::move(stream));
    return file;
  }
  W2V_RETURN_IF_ERROR(CheckReplaceable(file.target_, path));
  return file;
}

absl::StatusOr<OutputFile> OutputFile::OpenFresh(const std::string& path) {
  OutputFile file;
  file.path_ = FreeName(path);
  file.target_ = path;
  file.fresh_ = true;
  W2V_RETURN_IF_ERROR(CheckReplaceable(file.path_, file.path_));
  return file;
}

absl::Status OutputFile::Write(const std::function<absl::Status(const Sink&)>& produce) {
  if (stream_) return produce([&](std::string_view bytes) { return stream_->Write(bytes); });
  return WriteAs("", produce);
}

absl::Status OutputFile::WriteAs(const std::string& other_name,
                                 const std::function<absl::Status(const Sink&)>& produce) {
  const std::string temporary = TemporaryBeside(target_);
  const absl::Cleanup remove_temporary = [&] { unlink(temporary.c_str()); };
  // A file that is named only once it is whole leaves nothing behind a kill.
  std::optional<File> unnamed = UnnamedBeside(target_, path_);
  const bool named = !unnamed;
  W2V_ASSIGN_OR_RETURN(const File file, unnamed ? *std::move(unnamed)
                                                : OpenToWrite(temporary, O_CREAT | O_EXCL, path_));
  if (struct stat old{}; !fresh_ && stat(target_.c_str(), &old) == 0) {
    fchmod(file.descriptor(), old.st_mode & ACCESSPERMS);
  }
  W2V_RETURN_IF_ERROR(produce([&](std::string_view bytes) {
    absl::Status status = file.Write(bytes);
    // Lets the disk work while the rest is produced, so that the sync has little to wait for.
    StartWriteback(file.descriptor());
    return status;
  }));
  if (fsync(file.descriptor()) != 0 || (!named && !NameUnnamed(file.descriptor(), temporary))) {
    return SystemError("cannot write {}", path_);
  }
  if (other_name.empty()) TakeFreshName(temporary);
  if (std::rename(temporary.c_str(), (other_name.empty() ? target_ : other_name).c_str()) != 0) {
    return SystemError("cannot write {}", path_);
  }
  SyncFolderOf(target_);
  return absl::OkStatus();
}

absl::Status OutputFile::Write(std::string_view bytes) {
  return Write([&](const Sink& sink) { return sink(bytes); });
}

void OutputFile::TakeFreshName(const std::string& temporary) {
  // Unlike a rename, a link fails if another run has taken the name.
  while (fresh_ && link(temporary.c_str(), path_.c_str()) != 0) {
    const std::string free = FreeName(target_);
    if (std::exchange(path_, free) == free) break;  // This file system has no links.
  }
  if (std::exchange(fresh_, false)) target_ = path_;
}

bool SameFile(const std::string& a, const std::string& b) {
  std::error_code error;
  if (a.empty() || b.empty()) return false;
  if (fs::exists(a, error)) return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
  const auto resolve = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(TargetOf(path), error), error);
  };
  return resolve(a) == resolve(b) && !error;
}

}  // namespace w2v
