#include "base/archive_links.h"

#include <algorithm>
#include <filesystem>

#include "base/decompress.h"
#include "base/status.h"

namespace w2v {
namespace {

using Member = ArchiveReader::Member;

// Links to folders of links can multiply without end.
constexpr int kMaxDepth = 40;
constexpr size_t kMaxSteps = size_t{1} << 22;

class Follower {
 public:
  Follower(const std::vector<Member>& members, const std::string& archive) : archive_(archive) {
    for (const Member& member : members) {
      // tar stores a file that it was given twice as a link to itself.
      if (member.target != member.path) by_path_[member.path] = &member;
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): bounded by kMaxDepth.
  absl::Status Follow(const std::string& name, const std::string& target, int depth) {
    if (depth > kMaxDepth || ++steps_ > kMaxSteps)
      return CannotUnpack(archive_, "its links form a loop, or are too many");
    const auto found = by_path_.find(target);
    if (found != by_path_.end() && found->second->type == Member::kLink)
      return Follow(name, found->second->target, depth + 1);
    if (found != by_path_.end() && found->second->type == Member::kFile) {
      names[Format("{}:{}", archive_, target)].push_back(Format("{}:{}", archive_, name));
      return absl::OkStatus();
    }
    const std::string folder = target == "." ? "" : target + '/';
    bool exists = found != by_path_.end();
    for (auto next = by_path_.lower_bound(folder);
         next != by_path_.end() && next->first.starts_with(folder); ++next) {
      exists = true;
      const std::string inside = next->first.substr(folder.size());
      if (next->second->type == Member::kOther || IsHidden(inside)) continue;
      W2V_RETURN_IF_ERROR(Follow(Format("{}/{}", name, inside), next->first, depth + 1));
    }
    if (exists) return absl::OkStatus();
    return CannotUnpack(archive_,
                        Format("{} is a link to {}, which it does not hold", name, target));
  }

  LinkedNames names;

 private:
  const std::string& archive_;
  std::map<std::string, const Member*> by_path_;
  size_t steps_ = 0;
};

}  // namespace

bool IsHidden(const std::string& path) {
  return std::ranges::any_of(std::filesystem::path(path), [](const std::string& part) {
    return part.starts_with('.') && part != "." && part != "..";
  });
}

absl::StatusOr<LinkedNames> FollowLinks(const std::vector<Member>& members,
                                        const std::string& archive) {
  Follower follower(members, archive);
  for (const auto& [type, path, target] : members) {
    if (type != Member::kLink || IsHidden(path) || target == path) continue;
    W2V_RETURN_IF_ERROR(follower.Follow(path, target, 0));
  }
  return std::move(follower.names);
}

}  // namespace w2v
