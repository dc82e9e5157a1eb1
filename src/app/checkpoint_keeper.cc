#include "app/checkpoint_keeper.h"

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

absl::Status WithMore(const absl::Status& cause, const std::string& more) {
  absl::Status status(cause.code(), MessageOf(cause) + more);
  if (const auto number = cause.GetPayload(kErrnoPayload))
    status.SetPayload(kErrnoPayload, *number);
  return status;
}

}  // namespace

absl::Status CheckpointKeeper::UseNamed(const std::string& path) {
  W2V_ASSIGN_OR_RETURN(OutputFile file, Checkpoint::OpenToSave(path));
  if (file.is_stream()) return Invalid("-checkpoint must be a regular file, and {} is not", path);
  Use(std::move(file), path);
  return absl::OkStatus();
}

void CheckpointKeeper::UseTemporary(const std::string& path) {
  temporary_ = true;
  absl::StatusOr<OutputFile> file = OutputFile::OpenFresh(path);
  if (!file.ok()) return UseScratchFolder(path);
  Use(*std::move(file), path);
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

void CheckpointKeeper::Use(OutputFile file, const std::string& wanted) {
  if (file.path() != wanted) {
    host_.console().Warn(
        Format("{} is there already, so this run's checkpoint is {}. If that is an interrupted "
               "run, it goes "
               "on with: {}",
               wanted, file.path(), host_.HowToResume(wanted, {})));
  }
  file_ = std::move(file);
}

absl::Status CheckpointKeeper::Save(Checkpoint state) {
  if (!file_) return absl::OkStatus();
  OutputFile& file = *file_;
  std::erase_if(state.notes(), [](const auto& note) { return note.first == kTemporaryNote; });
  if (temporary_) state.notes().emplace_back(kTemporaryNote, fs::absolute(file.path()));
  absl::Status saved = state.Save(file);
  holds_latest_ = saved.ok();
  if (!saved.ok()) return saved;
  if (temporary_ && last_saved_ != file.path()) unlink(last_saved_.c_str());
  last_saved_ = file.path();
  return absl::OkStatus();
}

absl::Status CheckpointKeeper::SaveAnywhere(const Checkpoint& state) {
  const absl::Status saved = Save(state);
  if (!saved.ok() && file_) {
    UseScratchFolder(file_->path());
    Save(state).IgnoreError();
  }
  return saved;
}

void CheckpointKeeper::SavePeriodic(const Checkpoint& state) {
  const absl::Status saved = Save(state);
  if (!saved.ok())
    host_.console().Warn(Format("no checkpoint: {}; training goes on", MessageOf(saved)));
}

absl::Status CheckpointKeeper::Rescue(const Checkpoint& state, const absl::Status& cause,
                                      Missing missing) {
  if (!active()) return cause;
  const absl::Status saved = SaveAnywhere(state);
  std::string more =
      holds_latest_ ? "" : Format(". The run could not be saved: {}", MessageOf(saved));
  if (!last_saved_.empty()) {
    more += Format(". {} with: {}",
                   holds_latest_ ? "The run is saved; finish it" : "Go on from its last checkpoint",
                   host_.HowToResume(last_saved_, missing));
  }
  return WithMore(cause, more);
}

absl::Status CheckpointKeeper::Finish(const Checkpoint& state) {
  if (temporary_) {
    unlink(last_saved_.c_str());
    return absl::OkStatus();
  }
  const absl::Status saved = SaveAnywhere(state);
  return saved.ok() || !holds_latest_
             ? saved
             : WithMore(saved, Format(". The model is saved as {} instead", last_saved_));
}

}  // namespace w2v
