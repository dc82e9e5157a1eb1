#include "base/compress.h"

#include <algorithm>
#include <array>
#include <memory>

#include <absl/cleanup/cleanup.h>
#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include "base/interrupt.h"
#include "base/status.h"

namespace w2v {
namespace {

// The most that a compressor gets at once. zlib counts in 32 bits, and xz takes half a second.
constexpr size_t kStepBytes = size_t{1} << 20;

struct Compression {
  std::string_view extension;
  int filter;
};

constexpr std::array<Compression, 4> kCompressions = {{{".gz", ARCHIVE_FILTER_GZIP},
                                                       {".bz2", ARCHIVE_FILTER_BZIP2},
                                                       {".xz", ARCHIVE_FILTER_XZ},
                                                       {".zst", ARCHIVE_FILTER_ZSTD}}};

const Compression* CompressionOf(const std::string& path) {
  const auto* found = std::ranges::find_if(
      kCompressions, [&](const Compression& kind) { return path.ends_with(kind.extension); });
  return found == kCompressions.end() ? nullptr : found;
}

class Compressor {
 public:
  explicit Compressor(const OutputFile::Sink& sink) : sink_(sink) {}

  absl::Status Run(int filter, const Producer& produce) {
    archive* const writer = writer_.get();
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive_write_add_filter(writer, filter);
    archive_write_set_format_raw(writer);
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_set_filter_option(writer, "gzip", "timestamp", nullptr);
    W2V_RETURN_IF_ERROR(Check(archive_write_open(writer, this, nullptr, Pass, nullptr)));
    W2V_RETURN_IF_ERROR(Check(archive_write_header(writer, entry.get())));
    W2V_RETURN_IF_ERROR(produce([&](std::string_view bytes) {
      return Check(archive_write_data(writer, bytes.data(), bytes.size()));
    }));
    return Check(archive_write_close(writer));
  }

 private:
  static la_ssize_t Pass(archive* /*writer*/, void* compressor, const void* bytes, size_t size) {
    auto& self = *static_cast<Compressor*>(compressor);
    self.passed_.Update(self.sink_({static_cast<const char*>(bytes), size}));
    return self.passed_.ok() ? static_cast<la_ssize_t>(size) : ARCHIVE_FATAL;
  }

  absl::Status Check(la_ssize_t result) const {
    if (result >= 0 || !passed_.ok()) return passed_;
    return absl::InternalError(Format("cannot compress (error {})", result));
  }

  const OutputFile::Sink& sink_;
  absl::Status passed_;
  std::unique_ptr<archive, int (*)(archive*)> writer_{archive_write_new(), archive_write_free};
};

// Searching numbers for repeats finds few, and takes four fifths of the time. libarchive has no
// way to turn that off.
absl::Status GzipNumbers(const Producer& produce, const OutputFile::Sink& sink) {
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  z_stream stream{};
  if (deflateInit2(&stream, 1, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL, Z_RLE) != Z_OK)
    return absl::ResourceExhaustedError("cannot get memory to compress");
  const absl::Cleanup end = [&] { deflateEnd(&stream); };
  std::string packed(size_t{1} << 20, '\0');
  const auto pack = [&](std::string_view bytes, int flush) {
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream.avail_in = bytes.size();
    do {
      stream.next_out = reinterpret_cast<Bytef*>(packed.data());
      stream.avail_out = packed.size();
      deflate(&stream, flush);
      W2V_RETURN_IF_ERROR(sink({packed.data(), packed.size() - stream.avail_out}));
    } while (stream.avail_out == 0);
    return absl::OkStatus();
  };
  W2V_RETURN_IF_ERROR(produce([&](std::string_view bytes) { return pack(bytes, Z_NO_FLUSH); }));
  return pack({}, Z_FINISH);
}

}  // namespace

std::string WithoutCompression(const std::string& path) {
  const Compression* kind = CompressionOf(path);
  return path.substr(0, path.size() - (kind != nullptr ? kind->extension.size() : 0));
}

std::vector<std::string> WithEachCompression(const std::string& path) {
  std::vector<std::string> names = {path};
  for (const Compression& kind : kCompressions) names.push_back(path + std::string(kind.extension));
  return names;
}

Producer Compressed(const std::string& path, Payload payload, Producer produce) {
  const Producer in_steps = [produce = std::move(produce)](const OutputFile::Sink& sink) {
    return produce([&](std::string_view bytes) {
      for (size_t at = 0; at < bytes.size(); at += kStepBytes) {
        AllowInterrupt();
        W2V_RETURN_IF_ERROR(sink(bytes.substr(at, kStepBytes)));
      }
      return absl::OkStatus();
    });
  };
  return [kind = CompressionOf(path), payload, in_steps](const OutputFile::Sink& sink) {
    if (kind == nullptr) return in_steps(sink);
    if (kind->filter == ARCHIVE_FILTER_GZIP && payload == Payload::kNumbers)
      return GzipNumbers(in_steps, sink);
    return Compressor(sink).Run(kind->filter, in_steps);
  };
}

absl::Status WriteCompressed(OutputFile& file, Payload payload, const Producer& produce) {
  return file.Write(Compressed(file.path(), payload, produce));
}

absl::Status WriteCompressed(OutputFile& file, std::string_view text) {
  return WriteCompressed(file, Payload::kProse,
                         [&](const OutputFile::Sink& sink) { return sink(text); });
}

}  // namespace w2v
