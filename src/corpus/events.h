#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "base/text.h"
#include "table/moment.h"

// The rows of an event log, as they wait in a scratch file to be grouped.

namespace w2v {

// All the events of a group are in one partition, and a partition is grouped in memory.
inline constexpr size_t kEventPartitions = 256;

struct Event {
  // The block's number in the high half, and the event's number in the block in the low.
  uint64_t position = 0;
  Moment moment = {};
  std::string_view group = {};
  std::string_view token = {};

  size_t block() const { return position >> 32; }
  size_t stored_bytes() const { return sizeof(Head) + group.size() + token.size(); }

  // The keys must be under 65,536 bytes.
  void AppendTo(std::string& bytes) const {
    const Head head{position,
                    moment.whole,
                    moment.rest,
                    moment.days_if_day_first,
                    static_cast<uint16_t>(group.size()),
                    static_cast<uint16_t>(token.size())};
    const size_t start = bytes.size();
    bytes.resize_and_overwrite(start + stored_bytes(), [&](char* all, size_t size) {
      std::memcpy(all + start, &head, sizeof head);
      group.copy(all + start + sizeof head, group.size());
      token.copy(all + size - token.size(), token.size());
      return size;
    });
  }

  // The kind of its moment is not stored, as a log has only one.
  static Event StoredAt(const char* bytes) {
    Head head{};
    std::memcpy(&head, bytes, sizeof head);
    bytes += sizeof head;
    return {head.position,
            {head.whole, head.rest, head.days_if_day_first},
            {bytes, head.group_bytes},
            {bytes + head.group_bytes, head.token_bytes}};
  }

 private:
  struct [[gnu::packed]] Head {
    uint64_t position;
    double whole;
    int32_t rest;
    int16_t days_if_day_first;
    uint16_t group_bytes;
    uint16_t token_bytes;
  };
};

// "17850" for "17850.0", as a whole number that was exported as a float. Other keys stay as they
// are.
inline std::string_view WithoutPointZero(std::string_view key) {
  if (!key.ends_with(".0")) return key;
  const std::string_view digits = key.substr(0, key.size() - 2);
  return IsInteger(digits) ? digits : key;
}

}  // namespace w2v
