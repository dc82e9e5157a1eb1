#include "base/unpack.h"

#include <algorithm>
#include <clocale>
#include <filesystem>
#include <memory>

#include <absl/cleanup/cleanup.h>
#include <archive.h>
#include <archive_entry.h>
#define ZLIB_CONST
#include <zlib.h>

namespace w2v {
namespace {

// An archive can be made to contain itself.
constexpr int kMaxLayers = 8;

absl::Status Damaged(const std::string& name, const char* cause) {
  return absl::DataLossError(
      Format("cannot unpack {}: {}", name, cause != nullptr ? cause : "it is damaged"));
}

// Through zlib, because libarchive does not check gzip's CRC.
class Gunzip {
 public:
  Gunzip(ByteStream& source, const std::string& name) : source_(source), name_(name) {
    if (inflateInit2(&zlib_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&zlib_); }

  absl::StatusOr<size_t> operator()(std::span<char> buffer) {
    zlib_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    zlib_.avail_out = buffer.size();
    while (zlib_.avail_out > 0) {
      if (zlib_.avail_in == 0) {
        W2V_ASSIGN_OR_RETURN(const std::string_view block, source_.Next());
        if (block.empty() && zlib_.total_in > 0) return Damaged(name_, "it is cut short");
        if (block.empty()) break;
        zlib_.next_in = reinterpret_cast<const Bytef*>(block.data());
        zlib_.avail_in = block.size();
      }
      const int result = inflate(&zlib_, Z_NO_FLUSH);
      if (result != Z_OK && result != Z_STREAM_END) return Damaged(name_, zlib_.msg);
      if (result == Z_STREAM_END) inflateReset(&zlib_);  // Another member may follow.
    }
    return buffer.size() - zlib_.avail_out;
  }

 private:
  ByteStream& source_;
  const std::string& name_;
  z_stream zlib_{};
};

// One layer, read by libarchive. What it does not recognise comes through as one unchanged entry.
class Layer {
 public:
  Layer(ByteStream& source, const std::string& name, std::initializer_list<int (*)(archive*)> kinds)
      : source_(source), name_(name) {
    for (const auto support : kinds) support(reader_.get());
    archive_read_support_format_raw(reader_.get());
    archive_read_support_format_empty(reader_.get());
  }

  absl::Status Open() {
    const int result = archive_read_open(reader_.get(), this, nullptr, Supply, nullptr);
    return result == ARCHIVE_OK ? absl::OkStatus() : Error();
  }

  // Null at the end.
  absl::StatusOr<archive_entry*> NextEntry() {
    // Names are given in the locale's encoding, and the default one has only ASCII.
    static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const absl::Cleanup restore_locale = [old = uselocale(kUtf8)] { uselocale(old); };
    archive_entry* entry = nullptr;
    const int result = archive_read_next_header(reader_.get(), &entry);
    if (result == ARCHIVE_EOF && supplied_.ok()) return nullptr;
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN) return Error();
    return entry;
  }

  ByteStream Contents() {
    return ByteStream([this](std::span<char> buffer) -> absl::StatusOr<size_t> {
      const la_ssize_t size = archive_read_data(reader_.get(), buffer.data(), buffer.size());
      if (size < 0 || !supplied_.ok()) return Error();
      return size;
    });
  }

  bool is_compressed() const { return archive_filter_count(reader_.get()) > 1; }
  bool is_archive() const {
    const int format = archive_format(reader_.get());
    return format != ARCHIVE_FORMAT_RAW && format != ARCHIVE_FORMAT_EMPTY;
  }

 private:
  static la_ssize_t Supply(archive* /*reader*/, void* layer, const void** bytes) {
    auto& self = *static_cast<Layer*>(layer);
    const absl::StatusOr<std::string_view> block = self.source_.Next();
    self.supplied_.Update(block.status());
    if (!block.ok()) return ARCHIVE_FATAL;
    *bytes = block->data();
    return static_cast<la_ssize_t>(block->size());
  }

  absl::Status Error() const {
    return supplied_.ok() ? Damaged(name_, archive_error_string(reader_.get())) : supplied_;
  }

  ByteStream& source_;
  const std::string& name_;
  absl::Status supplied_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
};

bool IsHidden(const std::filesystem::path& member) {
  return std::ranges::any_of(member, [](const std::string& part) {
    return part.starts_with('.') && part != "." && part != "..";
  });
}

// NOLINTBEGIN(misc-no-recursion): bounded by kMaxLayers.
class Unpacker {
 public:
  explicit Unpacker(const MemberVisitor& visit) : visit_(visit) {}

  absl::Status Decompress(ByteStream& source, const std::string& name, int layers) const {
    if (layers > kMaxLayers) return Damaged(name, "it is packed too many times over");
    W2V_ASSIGN_OR_RETURN(const std::string_view head, source.Peek());
    if (head.starts_with("\x1F\x8B")) {
      Gunzip gunzip(source, name);
      ByteStream contents(std::ref(gunzip));
      return Decompress(contents, name, layers + 1);
    }
    Layer layer(source, name,
                {archive_read_support_filter_zstd, archive_read_support_filter_xz,
                 archive_read_support_filter_bzip2, archive_read_support_filter_lz4});
    W2V_RETURN_IF_ERROR(layer.Open());
    W2V_ASSIGN_OR_RETURN(const archive_entry* entry, layer.NextEntry());
    if (entry == nullptr) return absl::OkStatus();
    ByteStream contents = layer.Contents();
    return layer.is_compressed() ? Decompress(contents, name, layers + 1)
                                 : Extract(contents, name, layers);
  }

 private:
  absl::Status Extract(ByteStream& source, const std::string& name, int layers) const {
    // 7z cannot be streamed. It is listed so that it gets an error, and is not taken for text.
    Layer layer(source, name,
                {archive_read_support_format_tar, archive_read_support_format_zip_streamable,
                 archive_read_support_format_7zip});
    W2V_RETURN_IF_ERROR(layer.Open());
    size_t files = 0;
    while (true) {
      W2V_ASSIGN_OR_RETURN(archive_entry* const entry, layer.NextEntry());
      if (entry == nullptr) break;
      ByteStream contents = layer.Contents();
      if (!layer.is_archive()) return visit_(name, contents, layers > 0);
      const char* const member =
          archive_entry_pathname(entry) != nullptr ? archive_entry_pathname(entry) : "?";
      if (archive_entry_filetype(entry) != AE_IFREG || IsHidden(member)) continue;
      ++files;
      W2V_RETURN_IF_ERROR(Decompress(contents, Format("{}:{}", name, member), layers + 1));
    }
    if (files == 0) return Invalid("the archive {} holds no files", name);
    // The checksum of a compressed archive comes after its last file.
    return source.ForEachBlock([](std::string_view /*rest*/) { return absl::OkStatus(); });
  }

  const MemberVisitor& visit_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

absl::Status Unpack(ByteStream& source, const std::string& name, const MemberVisitor& visit) {
  return Unpacker(visit).Decompress(source, name, 0);
}

}  // namespace w2v
