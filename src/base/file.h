#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <absl/status/statusor.h>

namespace w2v {

// A whole file, mapped read-only.
class MappedFile {
 public:
  // Pipes, devices and "-" (standard input) are copied to a scratch file in `temp_dir` first.
  static absl::StatusOr<MappedFile> Open(const std::string& path, const std::string& temp_dir = "");

  std::string_view bytes() const { return {bytes_.get(), bytes_.get_deleter().size}; }

 private:
  friend class File;
  struct Unmap {
    size_t size;
    void operator()(char* bytes) const;
  };

  MappedFile(char* bytes, size_t size) : bytes_(bytes, Unmap{size}) {}

  std::unique_ptr<char, Unmap> bytes_;
};

// An open descriptor, and the name by which errors call it.
class File {
 public:
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}
  File& operator=(File&&) = delete;
  ~File();

  // A file with no name, so that it is gone after any exit. See Options::temp_dir.
  static absl::StatusOr<File> Scratch(const std::string& temp_dir);

  int descriptor() const { return descriptor_; }

  absl::Status Write(std::string_view bytes) const;
  absl::Status WriteAt(uint64_t offset, std::span<const std::byte> bytes) const;
  absl::Status ReadAt(uint64_t offset, std::span<std::byte> bytes) const;
  absl::StatusOr<MappedFile> Map() const;

 private:
  int descriptor_;
  std::string name_;
};

}  // namespace w2v
