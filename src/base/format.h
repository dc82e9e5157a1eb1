#pragma once

#include <format>
#include <ranges>
#include <string>
#include <string_view>

namespace w2v {

std::string VFormat(std::string_view format, std::format_args args);

// std::format, compiled once. Calling that directly adds seconds to the build of each file.
template <class... Args>
std::string Format(std::format_string<Args...> format, Args&&... args) {
  return VFormat(format.get(), std::make_format_args(args...));
}

// The texts, with `separator` between them.
template <std::ranges::range Texts>
std::string Join(const Texts& texts, std::string_view separator) {
  return texts | std::views::transform([](std::string_view text) { return text; }) |
         std::views::join_with(separator) | std::ranges::to<std::string>();
}

// The fewest digits that read back exactly. Only numbers under 0.0001 or from 1e16 get an
// exponent, where std::format would also write 0.0001 as 1e-04.
std::string Shortest(double number);

inline constexpr size_t kMaxFloatBytes = 24;

// Writes the same for a float, and returns its end. `out` must have room for kMaxFloatBytes.
char* PutShortest(float number, char* out);

}  // namespace w2v
