#include "base/documents.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/decoder.h"
#include "base/status.h"
#include "base/unpack.h"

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

absl::Status ForEachDocument(const std::string& path, const std::string& encoding,
                             const DocumentVisitor& visit) {
  W2V_ASSIGN_OR_RETURN(const File file, File::OpenToRead(path));
  std::optional<SharedBytes> mapped;
  if (file.CanMap()) {
    W2V_ASSIGN_OR_RETURN(mapped, file.Map());
  }
  ByteStream source = mapped
                          ? ByteStream(mapped->bytes)
                          : ByteStream([&](std::span<char> buffer) { return file.Read(buffer); });
  return Unpack(source, path, [&](const std::string& name, ByteStream& bytes, bool packed) {
    const absl::StatusOr<std::string_view> head = bytes.Peek();
    const auto decoder = head.ok() ? Decoder::Open(*head, encoding) : head.status();
    if (!decoder.ok()) return decoder.status();
    if (*decoder == nullptr) return visit({name, bytes, mapped && !packed ? &*mapped : nullptr});
    ByteStream decoded([&](std::span<char> buffer) { return (*decoder)->Fill(bytes, buffer); });
    return visit({name, decoded, nullptr});
  });
}

absl::StatusOr<SharedBytes> ReadWhole(const std::string& path, const std::string& temp_dir) {
  SharedBytes whole;
  std::optional<std::string> first;
  W2V_RETURN_IF_ERROR(ForEachDocument(path, "", [&](const Document& document) -> absl::Status {
    if (first) {
      return Invalid("{} holds several files ({}, {}); unpack the one that you want", path, *first,
                     document.name);
    }
    first = document.name;
    if (document.mapped != nullptr) {
      whole = *document.mapped;
      return absl::OkStatus();
    }
    W2V_ASSIGN_OR_RETURN(const File copy, File::Scratch(temp_dir));
    W2V_RETURN_IF_ERROR(
        document.stream.ForEachBlock([&](std::string_view block) { return copy.Write(block); }));
    W2V_ASSIGN_OR_RETURN(whole, copy.Map());
    return absl::OkStatus();
  }));
  return whole;
}

}  // namespace w2v
