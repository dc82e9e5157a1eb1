#include "base/format.h"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace w2v {
namespace {

template <class Number>
std::chars_format NotationFor(Number number) {
  const Number size = std::abs(number);
  const bool plain = size == 0 || (size >= static_cast<Number>(1e-4) && size < 1e16);
  return plain ? std::chars_format::fixed : std::chars_format::scientific;
}

constexpr int kMostDecimals = 12;

constexpr auto kPowersOfFive = [] {
  std::array<uint64_t, kMostDecimals + 1> powers{1};
  for (size_t k = 1; k < powers.size(); ++k) powers[k] = 5 * powers[k - 1];
  return powers;
}();

// For a number from 0.0001 to under 8, as nearly all of a vector's are. There the exact arithmetic
// fits in 64 bits, and takes two thirds of the time of std::to_chars.
char* PutSmall(float number, char* out) {
  // The number is mantissa / 2^scale, and its neighbours are 1 to 10 units of its last decimal
  // away.
  const auto bits = std::bit_cast<uint32_t>(number);
  const uint64_t mantissa = (bits & 0x7FFFFF) | 0x800000;
  const int scale = 150 - static_cast<int>(bits >> 23);
  const int decimals = (scale * 1233 >> 12) + 1;  // 1233 / 4096 is log10(2).

  // These are in those units, times 2^shift. All from `low` to `high` reads back as the number.
  const int shift = scale - decimals + 2;
  const uint64_t quarter = kPowersOfFive[decimals];
  const uint64_t exact = 4 * mantissa * quarter;
  const uint64_t low = exact - (mantissa == 0x800000 ? quarter : 2 * quarter);
  const uint64_t high = exact + 2 * quarter;
  const uint64_t shorter = (high >> shift) / 10 * 10;
  const uint64_t nearest =
      (exact + (uint64_t{1} << (shift - 1)) - 1 + (exact >> shift & 1)) >> shift;
  const uint64_t units = shorter << shift >= low ? shorter : nearest;

  // A leading 1 keeps the zeros. It becomes the whole part, and that becomes the point.
  const uint64_t padded =
      (units * kPowersOfFive[kMostDecimals - decimals] << (kMostDecimals - decimals)) +
      10'000'000'000'000;
  char* end = std::to_chars(out, out + kMostDecimals + 2, padded).ptr - (kMostDecimals - decimals);
  out[0] = out[1];
  out[1] = '.';
  end -= static_cast<int>(end[-1] == '0');
  while (end[-1] == '0') --end;
  return end[-1] == '.' ? end - 1 : end;
}

}  // namespace

std::string VFormat(std::string_view format, std::format_args args) {
  return std::vformat(format, args);
}

std::string Shortest(double number) {
  std::array<char, 32> text{};
  return {text.begin(), std::to_chars(text.begin(), text.end(), number, NotationFor(number)).ptr};
}

char* PutShortest(float number, char* out) {
  // The sign is random, so write it without a branch.
  *out = '-';
  out += static_cast<int>(std::signbit(number));
  number = std::abs(number);
  if (number >= 1e-4F && number < 8) return PutSmall(number, out);
  return std::to_chars(out, out + kMaxFloatBytes - 1, number, NotationFor(number)).ptr;
}

}  // namespace w2v
