#include "base/unpack.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "base/archive_links.h"
#include "base/archive_reader.h"
#include "base/decompress.h"

namespace w2v {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

// An archive can be made to contain itself.
constexpr int kMaxLayers = 8;

// The signatures and names of formats that we do not read.
constexpr std::array<std::pair<std::string_view, const char*>, 4> kForeignFormats = {{
    {"Rar!\x1A\x07", "RAR"},
    {"\x89LZO\0"sv, "lzop"},
    {"\xFF\x06\0\0sNaPpY"sv, "Snappy"},
    {"MSCF\0\0\0\0"sv, "CAB"},
}};

absl::Status ForeignFormat(const std::string& name, const char* format) {
  return CannotUnpack(name, Format("it is a {} file; unpack it first, or pipe it in", format));
}

constexpr std::array kShortForTar = {".tgz", ".tbz", ".tbz2", ".txz", ".tzst"};
constexpr std::array kExtensions = {".gz",   ".bz2", ".xz", ".lzma", ".lz",  ".zst",
                                    ".zstd", ".lz4", ".Z",  ".tar",  ".zip", ".7z"};

bool HasPackedName(const fs::path& name) {
  return std::ranges::contains(kExtensions, name.extension()) ||
         std::ranges::contains(kShortForTar, name.extension());
}

// Text has none of the first control characters, unless it is UTF-16 or UTF-32.
bool IsBinary(std::string_view head) {
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return false;
  return std::ranges::any_of(head.substr(0, 1024), [](unsigned char byte) { return byte < '\t'; });
}

// The name that a file has once it is decompressed.
std::string InnerName(const fs::path& name) {
  if (std::ranges::contains(kShortForTar, name.extension()))
    return fs::path(name).replace_extension(".tar");
  return name.extension() == ".tar" ? name : name.stem();
}

// A stream, and where it comes from.
struct Layer {
  ByteStream& bytes;
  std::string name;
  std::string file_name;  // What the format's own tool would call it.
  int depth;
  const File* file = nullptr;  // If the stream is the whole of a regular file.
};

// NOLINTBEGIN(misc-no-recursion): bounded by kMaxLayers.
class Unpacker {
 public:
  Unpacker(const Unpacking& unpacking, const MemberVisitor& visit)
      : unpacking_(unpacking), visit_(visit) {}

  // A stream cannot go back to a file that a link names, so a second pass reads those again.
  absl::Status Run(const File& file, const std::string& name, int depth) {
    const bool regular = file.IsWholeAndRegular();
    const auto pass = [&] {
      ByteStream bytes = file.Stream();
      return Open({bytes, name, name, depth, regular ? &file : nullptr});
    };
    W2V_RETURN_IF_ERROR(pass());
    if (linked_.empty()) return absl::OkStatus();
    if (!regular) {
      return Invalid("{} is a link, and a pipe cannot be read twice; save the archive as a file",
                     linked_.begin()->second.front());
    }
    second_pass_ = true;
    file.Rewind();
    return pass();
  }

 private:
  absl::Status Open(const Layer& layer) {
    if (layer.depth > kMaxLayers)
      return CannotUnpack(layer.name, "it is packed too many times over");
    W2V_ASSIGN_OR_RETURN(const std::string_view head, layer.bytes.Peek());
    if (unpacking_.as_version_1 &&
        (head.starts_with("\x04\x22\x4D\x18") || head.starts_with("\x02\x21\x4C\x18")))
      return OpenArchive(ArchiveReader::kOldCompression, layer);
    if (ByteStream::Fill fill = Decompressor(head, layer.bytes, layer.name)) {
      ByteStream contents(std::move(fill));
      return Open({contents, layer.name, InnerName(layer.file_name), layer.depth + 1});
    }
    if (const auto kind = ArchiveReader::KindOf(head)) return OpenArchive(*kind, layer);
    if (second_pass_) return absl::OkStatus();
    if (!unpacking_.as_version_1) W2V_RETURN_IF_ERROR(CheckNotPacked(head, layer));
    return head.empty() && !unpacking_.visits_empty_files
               ? absl::OkStatus()
               : visit_(layer.name, layer.bytes, layer.depth > 0);
  }

  absl::Status CheckNotPacked(std::string_view head, const Layer& layer) const {
    for (const auto& [signature, format] : kForeignFormats) {
      if (head.starts_with(signature)) return ForeignFormat(layer.name, format);
    }
    if (!unpacking_.expects_text) return absl::OkStatus();
    const std::string extension = fs::path(layer.file_name).extension();
    // Brotli has no signature.
    if (extension == ".br" && IsBinary(head)) return ForeignFormat(layer.name, "Brotli");
    if (!HasPackedName(layer.file_name)) return absl::OkStatus();
    // A failed download leaves too little to know the format by.
    constexpr size_t kLongestSignature = 10;
    if (head.size() < kLongestSignature)
      return CannotUnpack(layer.name, head.empty() ? "it is empty" : "it is cut short");
    if (!IsBinary(head)) return absl::OkStatus();
    return CannotUnpack(layer.name, Format("it is neither text nor a sound {} file", extension));
  }

  absl::Status OpenArchive(ArchiveReader::Kind kind, const Layer& layer) {
    const bool indexed = kind == ArchiveReader::kSevenZip ||
                         (kind == ArchiveReader::kZip && !unpacking_.as_version_1);
    if (indexed && layer.file == nullptr) {
      W2V_ASSIGN_OR_RETURN(const File copy, CopyToScratch(layer.bytes, unpacking_.temp_dir));
      return OpenArchive(kind, {layer.bytes, layer.name, layer.file_name, layer.depth, &copy});
    }
    ArchiveReader archive(layer.name);
    W2V_RETURN_IF_ERROR(indexed ? archive.Open(kind, *layer.file)
                                : archive.Open(kind, layer.bytes, unpacking_.as_version_1));
    if (kind == ArchiveReader::kOldCompression) {
      W2V_ASSIGN_OR_RETURN(const auto member, archive.Next());
      if (!member) return absl::OkStatus();
      ByteStream contents = archive.Contents();
      return Open({contents, layer.name, InnerName(layer.file_name), layer.depth + 1});
    }
    W2V_RETURN_IF_ERROR(ReadMembers(archive, layer));
    if (indexed) return absl::OkStatus();
    // The checksum of a compressed archive comes after its last file.
    return layer.bytes.ForEachBlock([](std::string_view /*rest*/) { return absl::OkStatus(); });
  }

  absl::Status ReadMembers(ArchiveReader& archive, const Layer& layer) {
    std::vector<ArchiveReader::Member> members;
    bool has_files = false;
    while (true) {
      W2V_ASSIGN_OR_RETURN(const auto member, archive.Next());
      if (!member) break;
      members.push_back(*member);
      if (member->type != ArchiveReader::Member::kFile) continue;
      const bool hidden = IsHidden(member->path);
      has_files |= !hidden;
      ByteStream contents = archive.Contents();
      const std::string name = Format("{}:{}", layer.name, member->path);
      W2V_RETURN_IF_ERROR(ReadMember({contents, name, name, layer.depth + 1}, hidden));
    }
    if (second_pass_ || unpacking_.as_version_1) return absl::OkStatus();
    W2V_ASSIGN_OR_RETURN(LinkedNames linked, FollowLinks(members, layer.name));
    if (!has_files && linked.empty()) return Invalid("the archive {} holds no files", layer.name);
    linked_.merge(linked);
    return absl::OkStatus();
  }

  absl::Status ReadMember(const Layer& member, bool hidden) {
    const auto links = second_pass_ ? linked_.extract(member.name) : LinkedNames::node_type();
    if (links.empty()) return hidden ? absl::OkStatus() : Open(member);
    W2V_ASSIGN_OR_RETURN(const File copy, CopyToScratch(member.bytes, unpacking_.temp_dir));
    for (const std::string& name : links.mapped()) {
      copy.Rewind();
      W2V_RETURN_IF_ERROR(Unpacker(unpacking_, visit_).Run(copy, name, member.depth));
    }
    // It may be an archive with links of its own.
    copy.Rewind();
    ByteStream again = copy.Stream();
    return Open({again, member.name, member.file_name, member.depth, &copy});
  }

  const Unpacking& unpacking_;
  const MemberVisitor& visit_;
  LinkedNames linked_;
  bool second_pass_ = false;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

absl::Status Unpack(const File& file, const std::string& name, const Unpacking& unpacking,
                    const MemberVisitor& visit) {
  return Unpacker(unpacking, visit).Run(file, name, 0);
}

std::string WithoutPacking(std::string name) {
  while (HasPackedName(name)) name.resize(name.rfind('.'));
  return name;
}

absl::StatusOr<File> CopyToScratch(ByteStream& bytes, const std::string& temp_dir) {
  W2V_ASSIGN_OR_RETURN(File copy, File::Scratch(temp_dir));
  W2V_RETURN_IF_ERROR(
      bytes.ForEachBlock([&](std::string_view block) { return copy.Write(block); }));
  return copy;
}

}  // namespace w2v
