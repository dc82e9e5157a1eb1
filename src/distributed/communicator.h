#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/binary.h"

namespace w2v {

// Connects the processes, or ranks, that train one model together. All of them must make the same
// calls in the same order. A failure to reach one ends them all.
class Communicator {
 public:
  virtual ~Communicator() = default;

  virtual size_t rank() const = 0;
  virtual size_t size() const = 0;

  // Sends parts[r] to rank r, and sets received[r] to what rank r sent here.
  void Exchange(std::span<const std::string_view> parts, std::vector<std::string>& received) {
    for (size_t to = 0; to < size(); ++to) bytes_sent_ += to == rank() ? 0 : parts[to].size();
    received.resize(size());
    Transfer(parts, received);
  }
  // The same bytes for every rank.
  void Share(std::string_view bytes, std::vector<std::string>& received) {
    Exchange(std::vector(size(), bytes), received);
  }

  // The value of each rank, in their order.
  template <class Value>
  std::vector<Value> Gather(const Value& own) {
    std::vector<std::string> received;
    Share(BytesOf(own), received);
    std::vector<Value> values;
    values.reserve(received.size());
    for (const std::string& bytes : received) values.push_back(BinaryReader(bytes).Read<Value>());
    return values;
  }
  uint64_t Sum(uint64_t own) {
    return std::ranges::fold_left(Gather(own), uint64_t{0}, std::plus<>());
  }

  uint64_t bytes_sent() const { return bytes_sent_; }

 private:
  virtual void Transfer(std::span<const std::string_view> parts,
                        std::span<std::string> received) = 0;

  uint64_t bytes_sent_ = 0;
};

}  // namespace w2v
