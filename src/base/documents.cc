#include "base/documents.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/decoder.h"
#include "base/status.h"

namespace w2v {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<std::vector<std::string>> FilesUnder(const std::string& folder) try {
  std::vector<std::string> files;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink);
  for (; entry != fs::end(entry); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() || !entry->exists()) {
      files.push_back(entry->path());
    }
  }
  if (files.empty()) return Invalid("the folder {} holds no files", folder);
  std::ranges::sort(files);
  return files;
} catch (const fs::filesystem_error& error) {
  return Invalid("cannot read all of {}: {}", folder, error.code().message());
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ListFiles(std::span<const std::string> paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (std::error_code error; path == "-" || !fs::is_directory(path, error)) {
      files.push_back(path);
      continue;
    }
    W2V_ASSIGN_OR_RETURN(const std::vector<std::string> inside, FilesUnder(path));
    files.append_range(inside);
  }
  for (const std::string& file : files) {
    if (file != "-" && access(file.c_str(), R_OK) != 0) return SystemError("cannot read {}", file);
  }
  return files;
}

absl::Status ForEachDocument(const std::string& path, const Opening& opening,
                             const DocumentVisitor& visit) {
  W2V_ASSIGN_OR_RETURN(const File file, File::OpenToRead(path));
  const bool regular = file.IsWholeAndRegular();
  const auto decode = [&](const std::string& name, ByteStream& bytes, bool packed) -> absl::Status {
    W2V_ASSIGN_OR_RETURN(const std::string_view head, bytes.Peek());
    W2V_ASSIGN_OR_RETURN(const auto decoder, Decoder::Open(head, opening.encoding));
    const File* const own = regular && !packed ? &file : nullptr;
    if (decoder != nullptr) {
      ByteStream decoded([&](std::span<char> buffer) { return decoder->Fill(bytes, buffer); });
      return visit({name, decoded, nullptr, own});
    }
    if (!opening.map || own == nullptr) return visit({name, bytes, nullptr, own});
    const absl::StatusOr<SharedBytes> mapped = file.Map();
    return visit({name, bytes, mapped.ok() ? &*mapped : nullptr, own});
  };
  return Unpack(file, path, opening.unpacking, decode);
}

std::string HeadOf(const std::string& path) {
  std::string head;
  if (std::error_code error; !fs::is_regular_file(path, error)) return head;
  ForEachDocument(path, {.map = false}, [&](const Document& document) {
    head = document.stream.Peek().value_or("");
    return absl::CancelledError();
  }).IgnoreError();
  return head;
}

absl::StatusOr<SharedBytes> ReadWhole(
    const std::string& path, const std::string& temp_dir,
    const std::function<absl::Status(std::string_view head)>& check_head) {
  SharedBytes whole;
  std::optional<std::string> first;
  const auto take = [&](const Document& document) -> absl::Status {
    if (first) {
      return Invalid("{} holds several files ({}, {}); unpack the one that you want", path, *first,
                     document.name);
    }
    first = document.name;
    W2V_ASSIGN_OR_RETURN(const std::string_view head, document.stream.Peek());
    if (check_head && head.size() == ByteStream::kBlockBytes) W2V_RETURN_IF_ERROR(check_head(head));
    if (document.mapped != nullptr) {
      whole = *document.mapped;
      return absl::OkStatus();
    }
    W2V_ASSIGN_OR_RETURN(const File copy, CopyToScratch(document.stream, temp_dir));
    W2V_ASSIGN_OR_RETURN(whole, copy.Map());
    return absl::OkStatus();
  };
  W2V_RETURN_IF_ERROR(ForEachDocument(path, {.unpacking = {temp_dir}}, take));
  return whole;
}

}  // namespace w2v
