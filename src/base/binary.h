#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

// Numbers as binary files hold them: little-endian, as on every machine that we build for.

namespace w2v {

template <class Number>
std::string BytesOf(Number number) {
  static_assert(std::is_trivially_copyable_v<Number>);
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

// Reading past the end gives zeros and nothing, and is remembered.
class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }
  bool overran() const { return overran_; }

  std::string_view Bytes(size_t size) {
    overran_ |= size > rest_.size();
    const std::string_view bytes = rest_.substr(0, overran_ ? 0 : size);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  template <class Number>
  Number Read() {
    Number number{};
    Bytes(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }

 private:
  std::string_view rest_;
  bool overran_ = false;
};

}  // namespace w2v
