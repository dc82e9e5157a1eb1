// Each format goes through its own library. libarchive's filters skip gzip's checksum, stop at an
// empty lz4 frame, and refuse zstd's long windows.

#include "base/decompress.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include <bzlib.h>
#include <lz4.h>
#include <lz4frame.h>
#include <lzma.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/binary.h"

namespace w2v {
namespace {

class Codec {
 public:
  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  // Moves both buffers past the bytes that it has used. True if a stream ends there.
  virtual absl::StatusOr<bool> Step(std::string_view& in, std::span<char>& out) = 0;
  // Whether the format's own tool passes over zeros after a stream, as tape and disk blocks leave.
  virtual bool allows_padding() const { return true; }

 protected:
  // zlib, libbz2 and liblzma all keep their buffers in fields of the same names.
  template <class Stream, class Run>
  static auto StepWith(Stream& stream, std::string_view& in, std::span<char>& out, const Run& run) {
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(in.data()));
    stream.avail_in = in.size();
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
    stream.avail_out = out.size();
    const auto result = run();
    in.remove_prefix(in.size() - stream.avail_in);
    out = out.last(stream.avail_out);
    return result;
  }
};

class Gzip : public Codec {
 public:
  Gzip() {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

  absl::StatusOr<bool> Step(std::string_view& in, std::span<char>& out) override {
    const int result = StepWith(stream_, in, out, [&] { return inflate(&stream_, Z_NO_FLUSH); });
    if (result == Z_STREAM_END) return inflateReset(&stream_) == Z_OK;
    if (result == Z_OK || result == Z_BUF_ERROR) return false;
    return absl::DataLossError(stream_.msg != nullptr ? stream_.msg : "");
  }

 private:
  z_stream stream_{};
};

class Bzip2 : public Codec {
 public:
  Bzip2() { Start(); }
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

  absl::StatusOr<bool> Step(std::string_view& in, std::span<char>& out) override {
    const int result = StepWith(stream_, in, out, [&] { return BZ2_bzDecompress(&stream_); });
    if (result == BZ_OK) return false;
    if (result != BZ_STREAM_END) return absl::DataLossError("");
    BZ2_bzDecompressEnd(&stream_);
    Start();
    return true;
  }

 private:
  void Start() {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  bz_stream stream_{};
};

class Xz : public Codec {
 public:
  Xz() { Start(); }
  ~Xz() override { lzma_end(&stream_); }

  absl::StatusOr<bool> Step(std::string_view& in, std::span<char>& out) override {
    const lzma_ret result =
        StepWith(stream_, in, out, [&] { return lzma_code(&stream_, LZMA_RUN); });
    if (result == LZMA_OK || result == LZMA_BUF_ERROR) return false;
    if (result != LZMA_STREAM_END) return absl::DataLossError("");
    Start();
    return true;
  }

 private:
  void Start() {
    if (lzma_auto_decoder(&stream_, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
  }

  lzma_stream stream_{};
};

class Zstd : public Codec {
 public:
  Zstd() {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, 31);  // As zstd --long=31 needs.
  }

  absl::StatusOr<bool> Step(std::string_view& in, std::span<char>& out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const size_t wanted = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_isError(wanted) != 0) return absl::DataLossError(ZSTD_getErrorName(wanted));
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    return wanted == 0;
  }
  bool allows_padding() const override { return false; }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

// Frames of both kinds, in any order. The library reads only the usual kind. A legacy frame, as
// `lz4 -l` writes, is a magic number and then blocks, each after its length.
class Lz4 : public Codec {
 public:
  static constexpr uint32_t kMagic = 0x184D2204;
  static constexpr uint32_t kLegacyMagic = 0x184C2102;

  Lz4() {
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context_, LZ4F_VERSION)) != 0)
      throw std::bad_alloc();
  }
  ~Lz4() override { LZ4F_freeDecompressionContext(context_); }

  absl::StatusOr<bool> Step(std::string_view& in, std::span<char>& out) override {
    if (in_frame_) return StepFrame(in, out);
    if (!unsent_.empty()) {
      const size_t sent = unsent_.copy(out.data(), out.size());
      unsent_.remove_prefix(sent);
      out = out.subspan(sent);
      return unsent_.empty();
    }
    const size_t wanted = block_bytes_.value_or(sizeof(uint32_t));
    const std::string_view more = in.substr(0, wanted - gathered_.size());
    gathered_ += more;
    in.remove_prefix(more.size());
    if (gathered_.size() < wanted) return false;
    const std::string bytes = std::exchange(gathered_, {});
    return block_bytes_ ? TakeBlock(bytes) : TakeNumber(bytes, out);
  }
  bool allows_padding() const override { return !legacy_; }

 private:
  static constexpr int kLegacyBlockBytes = 8 << 20;

  // The length of a block, or the start of a frame.
  absl::StatusOr<bool> TakeNumber(std::string_view bytes, std::span<char>& out) {
    const auto number = BinaryReader(bytes).Read<uint32_t>();
    if (legacy_ && std::cmp_less_equal(number, LZ4_compressBound(kLegacyBlockBytes))) {
      block_bytes_ = number;
      return false;
    }
    legacy_ = number == kLegacyMagic;
    return legacy_ ? true : StepFrame(bytes, out);
  }

  absl::StatusOr<bool> TakeBlock(std::string_view bytes) {
    if (!block_) block_ = std::make_unique_for_overwrite<char[]>(kLegacyBlockBytes);
    const int size = LZ4_decompress_safe(bytes.data(), block_.get(), static_cast<int>(bytes.size()),
                                         kLegacyBlockBytes);
    if (size < 0) return absl::DataLossError("");
    block_bytes_.reset();
    unsent_ = {block_.get(), static_cast<size_t>(size)};
    return unsent_.empty();
  }

  absl::StatusOr<bool> StepFrame(std::string_view& in, std::span<char>& out) {
    size_t read = in.size();
    size_t written = out.size();
    const size_t wanted =
        LZ4F_decompress(context_, out.data(), &written, in.data(), &read, nullptr);
    if (LZ4F_isError(wanted) != 0) return absl::DataLossError(LZ4F_getErrorName(wanted));
    in.remove_prefix(read);
    out = out.subspan(written);
    in_frame_ = wanted != 0;
    return !in_frame_;
  }

  LZ4F_dctx* context_ = nullptr;
  bool in_frame_ = false;  // Of the usual kind.
  bool legacy_ = false;
  std::string gathered_;               // Part of a number, or of a legacy block.
  std::optional<size_t> block_bytes_;  // Set if it is a block.
  std::unique_ptr<char[]> block_;
  std::string_view unsent_;
};

// The format has no signature, only a header with few likely values.
bool IsLzma(std::string_view head) {
  BinaryReader in(head);
  const bool usual_properties = in.Bytes(1) == "]";
  const auto dictionary = in.Read<uint32_t>();
  const auto size = in.Read<uint64_t>();
  return usual_properties && !in.overran() && dictionary >= 4096 &&
         dictionary >> std::countr_zero(dictionary) <= 3 && (size == UINT64_MAX || size >> 38 == 0);
}

bool IsBzip2(std::string_view head) {
  // Text can start with "BZh9" too. A block or the stream's end must follow.
  return head.starts_with("BZh") && head.size() >= 10 &&
         (head.substr(4, 6) == "1AY&SY" || head.substr(4, 6) == "\x17\x72\x45\x38\x50\x90");
}

std::shared_ptr<Codec> CodecFor(std::string_view head) {
  if (head.starts_with("\x1F\x8B")) return std::make_shared<Gzip>();
  if (IsBzip2(head)) return std::make_shared<Bzip2>();
  if (head.starts_with("\xFD"
                       "7zXZ") ||
      head.starts_with("LZIP\1") || IsLzma(head))
    return std::make_shared<Xz>();
  // zstd and lz4 can both start with frames that are to be skipped.
  BinaryReader in(head);
  auto magic = in.Read<uint32_t>();
  bool skipped = false;
  for (; (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START; skipped = true) {
    in.Bytes(in.Read<uint32_t>());
    magic = in.Read<uint32_t>();
  }
  if (magic == Lz4::kMagic || magic == Lz4::kLegacyMagic) return std::make_shared<Lz4>();
  return magic == ZSTD_MAGICNUMBER || skipped ? std::make_shared<Zstd>() : nullptr;
}

class Streams {
 public:
  Streams(std::shared_ptr<Codec> codec, ByteStream& source, std::string name)
      : codec_(std::move(codec)), source_(source), name_(std::move(name)) {}

  absl::StatusOr<size_t> operator()(std::span<char> buffer) {
    std::span<char> room = buffer;
    while (!room.empty()) {
      if (unread_.empty()) {
        W2V_ASSIGN_OR_RETURN(unread_, source_.Next());
      }
      if (between_streams_ && unread_.empty()) break;
      if (between_streams_ && unread_.front() == 0 && codec_->allows_padding()) {
        unread_.remove_prefix(std::min(unread_.size(), unread_.find_first_not_of('\0')));
        continue;
      }
      W2V_RETURN_IF_ERROR(Step(room));
    }
    return buffer.size() - room.size();
  }

 private:
  absl::Status Step(std::span<char>& room) {
    const size_t before = unread_.size() + room.size();
    const absl::StatusOr<bool> ended = codec_->Step(unread_, room);
    if (!ended.ok()) {
      const std::string cause = MessageOf(ended.status());
      return CannotUnpack(name_,
                          cause.empty() ? "it is damaged" : Format("it is damaged ({})", cause));
    }
    between_streams_ = *ended;
    const bool stuck = !*ended && unread_.size() + room.size() == before;
    return stuck ? CannotUnpack(name_, "it is cut short") : absl::OkStatus();
  }

  std::shared_ptr<Codec> codec_;
  ByteStream& source_;
  std::string name_;
  std::string_view unread_;
  bool between_streams_ = false;
};

}  // namespace

ByteStream::Fill Decompressor(std::string_view head, ByteStream& source, const std::string& name) {
  std::shared_ptr<Codec> codec = CodecFor(head);
  if (!codec) return nullptr;
  return Streams(std::move(codec), source, name);
}

absl::Status CannotUnpack(const std::string& name, std::string_view cause) {
  return absl::DataLossError(Format("cannot unpack {}: {}", name, cause));
}

}  // namespace w2v
