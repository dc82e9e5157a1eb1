#include "corpus/event_log.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <ranges>

#include <absl/container/flat_hash_map.h>

#include "base/binary.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/unicode.h"

namespace w2v {
namespace {

// A partition's lines are stored in stretches: the position of the group's first event, a size, and
// so many bytes of tokens. A long group has several.
class StretchWriter {
 public:
  StretchWriter(Spill& lines, size_t partition) : lines_(lines), partition_(partition) {}

  absl::Status Add(uint64_t position, std::string_view token) {
    if (position != position_ || stretch_.size() > Piece::kMaxBytes / 4)
      W2V_RETURN_IF_ERROR(Flush());
    position_ = position;
    AppendToken(token, stretch_);
    return absl::OkStatus();
  }

  absl::Status Flush() {
    if (stretch_.size() == sizeof(Head)) return absl::OkStatus();
    const Head head{position_, stretch_.size() - sizeof(Head)};
    std::memcpy(stretch_.data(), &head, sizeof head);
    W2V_RETURN_IF_ERROR(lines_.Append(partition_, stretch_));
    stretch_.resize(sizeof(Head));
    return absl::OkStatus();
  }

  struct Head {
    uint64_t position;
    uint64_t size;
  };

 private:
  Spill& lines_;
  size_t partition_;
  uint64_t position_ = 0;
  std::string stretch_ = std::string(sizeof(Head), '\0');
};

struct Sortable {
  Moment moment;
  const char* stored;  // Events are stored in the log's order, so this settles a tie.

  bool operator<(const Sortable& other) const {
    return moment.Before(other.moment) || (!other.moment.Before(moment) && stored < other.stored);
  }
};

}  // namespace

absl::StatusOr<EventLog> EventLog::Create(const Options& options) {
  W2V_ASSIGN_OR_RETURN(File events, File::Scratch(options.temp_dir));
  W2V_ASSIGN_OR_RETURN(File lines, File::Scratch(options.temp_dir));
  return EventLog(options, std::move(events), std::move(lines));
}

EventLog::EventLog(const Options& options, File events, File lines)
    : options_(options),
      events_(std::move(events), kEventPartitions),
      lines_(std::move(lines), kEventPartitions) {}

absl::Status EventLog::Add(const EventBlock& block, bool starts_table) {
  if (starts_table) only_floats_.push_back({true, true});
  table_of_block_.push_back(only_floats_.size() - 1);
  for (const size_t column : {kTokenColumn, kGroupColumn})
    only_floats_.back()[column] &= block.only_floats[column];
  evidence_.Add(block.order);
  for (size_t partition = 0; partition < kEventPartitions; ++partition)
    W2V_RETURN_IF_ERROR(events_.Append(partition, block.Partition(partition)));
  return absl::OkStatus();
}

std::string_view EventLog::KeyOf(const Event& event, EventColumn column) const {
  const std::string_view key = column == kTokenColumn ? event.token : event.group;
  const std::string_view bare = WithoutPointZero(key);
  return bare.size() < key.size() && only_floats_[table_of_block_[event.block()]][column] ? bare
                                                                                          : key;
}

absl::StatusOr<EventLog::Grouped> EventLog::Group(size_t partition, const EventOrder& order) {
  std::string bytes;
  bytes.reserve(events_.Size(partition));
  for (bool more = true; more;) {
    W2V_ASSIGN_OR_RETURN(more, events_.TakePart(partition, bytes));
  }
  const auto for_each_event = [&](const auto& visit) {
    for (const char* at = bytes.data(); at < bytes.data() + bytes.size();) {
      const Event event = Event::StoredAt(at);
      visit(event, at);
      at += event.stored_bytes();
    }
  };

  // A counting sort by group, which numbers the groups as they first come.
  absl::flat_hash_map<absl::string_view, uint32_t> numbers;
  std::vector<uint32_t> group_of_event;
  std::vector<size_t> ends;
  for_each_event([&](const Event& event, const char* /*stored*/) {
    const std::string_view key = KeyOf(event, kGroupColumn);
    const auto [found, is_new] = numbers.try_emplace({key.data(), key.size()}, ends.size());
    if (is_new) ends.push_back(0);
    ++ends[group_of_event.emplace_back(found->second)];
  });
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), size_t{0});
  std::vector<Sortable> sorted(group_of_event.size());
  size_t index = 0;
  for_each_event([&](const Event& event, const char* stored) {
    sorted[ends[group_of_event[index++]]++] = {order.Settle(event.moment), stored};
  });

  StretchWriter writer(lines_, partition);
  Grouped made{.groups = ends.size()};
  for (size_t begin = 0; const size_t end : ends) {
    const std::span<Sortable> group(&sorted[begin], end - begin);
    const uint64_t position = Event::StoredAt(group.front().stored).position;
    if (!std::ranges::is_sorted(group, std::less<>())) std::ranges::sort(group, std::less<>());
    for (; begin < end; ++begin) {
      // The events of a group lie far apart.
      __builtin_prefetch(sorted[std::min(begin + 16, sorted.size() - 1)].stored);
      W2V_RETURN_IF_ERROR(
          writer.Add(position, KeyOf(Event::StoredAt(sorted[begin].stored), kTokenColumn)));
      if (begin + 1 < end && !order.Parts(sorted[begin].moment, sorted[begin + 1].moment)) continue;
      W2V_RETURN_IF_ERROR(writer.Add(position, "\n"));
      ++made.lines;
      if (options_.documents)
        made.keys.emplace_back(
            position, EscapeInvalid(KeyOf(Event::StoredAt(sorted[begin].stored), kGroupColumn)));
    }
  }
  W2V_RETURN_IF_ERROR(writer.Flush());
  return made;
}

absl::Status EventLog::Merge(PieceWriter& writer) {
  struct Source {
    std::string part;
    BinaryReader unread{""};
    std::string_view tokens;
  };
  std::vector<Source> sources(kEventPartitions);
  using Entry = std::pair<uint64_t, size_t>;  // A position, and its partition.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> next;
  const auto advance = [&](size_t partition) -> absl::Status {
    Source& source = sources[partition];
    if (source.unread.rest().empty()) {
      source.part.clear();
      W2V_ASSIGN_OR_RETURN(const bool more, lines_.TakePart(partition, source.part));
      if (!more) return absl::OkStatus();
      source.unread = BinaryReader(source.part);
    }
    const auto [position, size] = source.unread.Read<StretchWriter::Head>();
    source.tokens = source.unread.Bytes(size);
    next.emplace(position, partition);
    return absl::OkStatus();
  };
  for (size_t partition = 0; partition < kEventPartitions; ++partition)
    W2V_RETURN_IF_ERROR(advance(partition));
  while (!next.empty()) {
    const size_t partition = next.top().second;
    next.pop();
    W2V_RETURN_IF_ERROR(writer.AddSpelledTokens(sources[partition].tokens));
    W2V_RETURN_IF_ERROR(advance(partition));
  }
  return writer.Flush();
}

absl::Status EventLog::WriteLines(PieceWriter& writer, TableReport& report,
                                  std::vector<std::string>& keys) {
  W2V_ASSIGN_OR_RETURN(const EventOrder order, EventOrder::Decide(evidence_, options_));
  report.order_unit = order.unit;
  const auto group = [&](size_t partition) { return Group(partition, order); };
  decltype(Grouped::keys) placed_keys;
  const auto count = [&](size_t /*partition*/, Grouped made) {
    report.groups += made.groups;
    report.lines += made.lines;
    placed_keys.append_range(made.keys | std::views::as_rvalue);
    return absl::OkStatus();
  };
  W2V_RETURN_IF_ERROR(MapInOrder(kEventPartitions, group, count));
  std::ranges::sort(placed_keys);
  keys.append_range(placed_keys | std::views::values | std::views::as_rvalue);
  return Merge(writer);
}

}  // namespace w2v
