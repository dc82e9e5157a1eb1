#include "base/archive_reader.h"

#include <algorithm>
#include <array>
#include <clocale>
#include <filesystem>

#include <absl/cleanup/cleanup.h>
#include <archive.h>
#include <archive_entry.h>

#include "base/binary.h"
#include "base/decompress.h"

namespace w2v {
namespace {

namespace fs = std::filesystem;

bool IsTar(std::string_view head) {
  constexpr size_t kHeaderBytes = 512;
  const std::string_view header = head.substr(0, kHeaderBytes);
  if (!header.contains('\0') || header.starts_with('\0')) return false;
  // Even a damaged header has this mark. The oldest kind has only its checksum.
  if (header.size() > 257 && header.substr(257).starts_with("ustar")) return true;
  const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
  archive_read_support_format_tar(reader.get());
  return archive_read_open_memory(reader.get(), head.data(), head.size()) == ARCHIVE_OK;
}

// How many members a zip file's index lists. libarchive reads what it can of a damaged index, and
// only the last of several archives that were joined.
absl::StatusOr<uint64_t> MembersInZip(const File& file, const std::string& name) {
  constexpr size_t kEndBytes = 22;
  constexpr size_t kLocatorBytes = 20;
  const uint64_t size = file.Size();
  std::string tail(std::min<uint64_t>(size, kLocatorBytes + kEndBytes + UINT16_MAX), '\0');
  W2V_RETURN_IF_ERROR(file.ReadAt(size - tail.size(), std::as_writable_bytes(std::span(tail))));
  const size_t end = tail.rfind("PK\5\6");
  if (end == std::string::npos || end + kEndBytes > tail.size())
    return CannotUnpack(name, "it is damaged or cut short: its index is missing");
  const auto number = [](std::string_view record, size_t at, auto zero) -> uint64_t {
    return BinaryReader(record.substr(at)).Read<decltype(zero)>();
  };
  if (end >= kLocatorBytes && tail.substr(end - kLocatorBytes, 4) == "PK\6\7") {
    std::string large_end(40, '\0');
    const uint64_t at = number(tail, end - kLocatorBytes + 8, uint64_t{});
    if (at < size && file.ReadAt(at, std::as_writable_bytes(std::span(large_end))).ok() &&
        large_end.starts_with("PK\6\6") && size - at <= tail.size()) {
      return number(large_end, 32, uint64_t{});
    }
  } else if (number(tail, end + 12, uint32_t{}) + number(tail, end + 16, uint32_t{}) ==
             size - tail.size() + end) {
    return number(tail, end + 10, uint16_t{});
  }
  return CannotUnpack(name, "it is damaged, or is several zip files joined together");
}

std::string Normal(const fs::path& path) {
  const std::string text = path.lexically_normal();
  return text.ends_with('/') ? text.substr(0, text.size() - 1) : text;
}

ArchiveReader::Member MemberOf(archive_entry* entry) {
  using Member = ArchiveReader::Member;
  const char* const name = archive_entry_pathname(entry);
  const fs::path path = Normal(name != nullptr ? name : "?");
  if (const char* const target = archive_entry_hardlink(entry))
    return {Member::kLink, path, Normal(target)};
  if (const char* const target = archive_entry_symlink(entry))
    return {Member::kLink, path, Normal(path.parent_path() / target)};
  // A zip file's mark for a folder has no checksum, so go by whether there is anything to read.
  const bool file = archive_entry_filetype(entry) == AE_IFREG || archive_entry_size(entry) > 0;
  return {file ? Member::kFile : Member::kOther, path};
}

}  // namespace

std::optional<ArchiveReader::Kind> ArchiveReader::KindOf(std::string_view head) {
  for (const std::string_view mark : {"PK\3\4", "PK\5\6", "PK\7\10", "PK00PK\3\4"}) {
    if (head.starts_with(mark)) return kZip;
  }
  if (head.starts_with("7z\xBC\xAF\x27\x1C")) return kSevenZip;
  if (head.starts_with("\x1F\x9D")) return kOldCompression;
  return IsTar(head) ? std::optional(kTar) : std::nullopt;
}

ArchiveReader::ArchiveReader(std::string name)
    : name_(std::move(name)), reader_(archive_read_new(), archive_read_free) {}

absl::Status ArchiveReader::Open(Kind kind, ByteStream& source, bool first_only) {
  archive* const reader = reader_.get();
  if (kind == kTar) {
    archive_read_support_format_tar(reader);
    if (!first_only) archive_read_set_options(reader, "read_concatenated_archives");
  } else if (kind == kZip) {
    archive_read_support_format_zip_streamable(reader);
  } else {
    archive_read_support_filter_compress(reader);
    archive_read_support_filter_lz4(reader);
    archive_read_support_format_raw(reader);
    archive_read_support_format_empty(reader);
  }
  source_ = &source;
  const auto supply = [](archive* /*reader*/, void* owner, const void** bytes) -> la_ssize_t {
    auto& self = *static_cast<ArchiveReader*>(owner);
    const absl::StatusOr<std::string_view> block = self.source_->Next();
    self.source_status_.Update(block.status());
    if (!block.ok()) return ARCHIVE_FATAL;
    *bytes = block->data();
    return static_cast<la_ssize_t>(block->size());
  };
  const int result = archive_read_open(reader, this, nullptr, supply, nullptr);
  return result == ARCHIVE_OK ? absl::OkStatus() : Error();
}

absl::Status ArchiveReader::Open(Kind kind, const File& file) {
  if (kind == kZip) {
    W2V_ASSIGN_OR_RETURN(members_left_, MembersInZip(file, name_));
    if (members_left_ == 0) return Invalid("the archive {} holds no files", name_);
    archive_read_support_format_zip_seekable(reader_.get());
  } else {
    archive_read_support_format_7zip(reader_.get());
  }
  file.Rewind();
  const int result =
      archive_read_open_fd(reader_.get(), file.descriptor(), ByteStream::kBlockBytes);
  return result == ARCHIVE_OK ? absl::OkStatus() : Error();
}

absl::StatusOr<std::optional<ArchiveReader::Member>> ArchiveReader::Next() {
  // Names are given in the locale's encoding, and the default one has only ASCII.
  static auto* const kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const absl::Cleanup restore_locale = [old = uselocale(kUtf8)] { uselocale(old); };
  archive_entry* entry = nullptr;
  const int result = archive_read_next_header(reader_.get(), &entry);
  if (result == ARCHIVE_EOF && source_status_.ok()) {
    // Some programs let a count of 16 bits wrap around.
    if (static_cast<uint16_t>(members_left_.value_or(0)) == 0) return std::nullopt;
    return CannotUnpack(name_, "its index is damaged");
  }
  if (result != ARCHIVE_OK && result != ARCHIVE_WARN) return Error();
  if (members_left_) --*members_left_;
  return MemberOf(entry);
}

ByteStream ArchiveReader::Contents() {
  return ByteStream([this](std::span<char> buffer) -> absl::StatusOr<size_t> {
    const la_ssize_t size = archive_read_data(reader_.get(), buffer.data(), buffer.size());
    if (size < 0 || !source_status_.ok()) return Error();
    return size;
  });
}

absl::Status ArchiveReader::Error() const {
  if (!source_status_.ok()) return source_status_;
  const char* const cause = archive_error_string(reader_.get());
  if (cause == nullptr) return CannotUnpack(name_, "it is damaged");
  // libarchive has no error numbers for a method that it lacks, or for a password.
  const bool beyond_us =
      std::ranges::any_of(std::array{"supported", "Passphrase", "ncrypted"},
                          [&](const char* sign) { return std::string_view(cause).contains(sign); });
  return CannotUnpack(name_,
                      Format("{}{}", cause, beyond_us ? "; unpack it first, or pipe it in" : ""));
}

}  // namespace w2v
