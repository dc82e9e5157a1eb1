#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <absl/status/statusor.h>

#include "base/byte_stream.h"

namespace w2v {

// Read-only bytes, and what keeps them in memory: a mapping or a buffer. Copies share it.
struct SharedBytes {
  std::string_view bytes;
  std::shared_ptr<const void> owner;

  static SharedBytes Of(std::string text) {
    auto owner = std::make_shared<const std::string>(std::move(text));
    return {*owner, owner};
  }
};

// An open descriptor, and the name by which errors call it.
class File {
 public:
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}
  File& operator=(File&&) = delete;
  ~File();

  // "-" is standard input.
  static absl::StatusOr<File> OpenToRead(const std::string& path);
  // A file with no name, so that it is gone after any exit.
  static absl::StatusOr<File> Scratch(const std::string& temp_dir);

  int descriptor() const { return descriptor_; }
  uint64_t Size() const;
  // Whether it is a regular file with something in it, and nothing has been read yet.
  bool IsWholeAndRegular() const;
  void Rewind() const;

  // The rest of the file. It is an error if the file shrinks meanwhile.
  ByteStream Stream() const;
  // Fills `buffer`, unless the file ends first. Returns the number of bytes.
  absl::StatusOr<size_t> Read(std::span<char> buffer) const;
  absl::Status Write(std::string_view bytes) const;
  absl::Status WriteAt(uint64_t offset, std::span<const std::byte> bytes) const;
  absl::Status ReadAt(uint64_t offset, std::span<std::byte> bytes) const;
  absl::StatusOr<SharedBytes> Map() const;

 private:
  int descriptor_;
  std::string name_;
};

// See Options::temp_dir.
std::string ScratchFolder(const std::string& temp_dir);

bool Exists(const std::string& path);

}  // namespace w2v
