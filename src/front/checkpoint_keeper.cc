#include "front/checkpoint_keeper.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/file.h"
#include "base/status.h"

namespace w2v {
namespace {

namespace fs = std::filesystem;

// A checkpoint that we named ourselves holds its own path under this note. A copy that the user
// made, or moved, is therefore never removed.
constexpr const char* kTemporaryNote = "temporary";

}  // namespace

absl::Status CheckpointKeeper::UseNamed(const std::string& path) {
  W2V_ASSIGN_OR_RETURN(OutputFile file, Checkpoint::OpenToSave(path));
  if (file.is_stream()) return Invalid("-checkpoint must be a regular file, and {} is not", path);
  file_ = std::move(file);
  ExplainNewName(path);
  return absl::OkStatus();
}

void CheckpointKeeper::UseTemporary(const std::string& path) {
  temporary_ = true;
  absl::StatusOr<OutputFile> file = OutputFile::OpenFresh(path);
  if (!file.ok()) return UseScratchFolder(path);
  file_ = *std::move(file);
  ExplainNewName(path);
}

bool CheckpointKeeper::UseResumed(const std::string& path, Checkpoint stopped) {
  if (std::error_code error; !fs::is_regular_file(path, error)) return false;
  absl::StatusOr<OutputFile> file = OutputFile::Open(path);
  if (!file.ok() || file->is_stream()) return false;
  file_ = *std::move(file);
  last_saved_ = path;
  temporary_ = std::ranges::any_of(stopped.notes(), [&](const auto& note) {
    return note.first == kTemporaryNote && SameFile(note.second, path);
  });
  return true;
}

void CheckpointKeeper::UseScratchFolder(const std::string& path) {
  // Short enough for any file system, with room for a number.
  const std::string name = fs::path(path).stem().string().substr(0, 200) + ".ckpt";
  absl::StatusOr<OutputFile> file = OutputFile::OpenFresh(ScratchFolder(temp_dir_) + "/" + name);
  if (file.ok()) file_ = *std::move(file);
}

void CheckpointKeeper::ExplainNewName(const std::string& wanted) {
  if (file_->path() == wanted) return;
  console_.Warn(Format(
      "{} is there already, so this run's checkpoint is {}. If that is an interrupted run, it goes "
      "on with: w2v-fast -resume {}",
      wanted, file_->path(), ShellQuoted(wanted)));
}

absl::Status CheckpointKeeper::Save(Checkpoint state) {
  std::erase_if(state.notes(), [](const auto& note) { return note.first == kTemporaryNote; });
  if (temporary_) state.notes().emplace_back(kTemporaryNote, fs::absolute(file_->path()));
  W2V_RETURN_IF_ERROR(state.Save(*file_));
  if (temporary_ && last_saved_ != file_->path()) unlink(last_saved_.c_str());
  last_saved_ = file_->path();
  return absl::OkStatus();
}

void CheckpointKeeper::SavePeriodic(const Checkpoint& state) {
  const absl::Status saved = Save(state);
  if (!saved.ok()) console_.Warn(Format("no checkpoint: {}; training goes on", MessageOf(saved)));
}

absl::Status CheckpointKeeper::Rescue(const Checkpoint& state, const absl::Status& cause,
                                      const std::string& more_flags) {
  if (!active()) return cause;
  absl::Status saved = Save(state);
  if (!saved.ok()) {
    UseScratchFolder(file_->path());
    if (Save(state).ok()) saved = absl::OkStatus();
  }
  std::string message = MessageOf(cause);
  if (!saved.ok()) message += Format(". The run could not be saved: {}", MessageOf(saved));
  if (!last_saved_.empty()) {
    message += Format(". {} with: w2v-fast -resume {}{}",
                      saved.ok() ? "The run is saved; finish it" : "Go on from its last checkpoint",
                      ShellQuoted(last_saved_), more_flags);
  }
  absl::Status status(cause.code(), message);
  if (const auto number = cause.GetPayload(kErrnoPayload))
    status.SetPayload(kErrnoPayload, *number);
  return status;
}

absl::Status CheckpointKeeper::Finish(const Checkpoint& state) {
  if (!temporary_) return active() ? Save(state) : absl::OkStatus();
  unlink(last_saved_.c_str());
  return absl::OkStatus();
}

}  // namespace w2v
