#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

// Plain arithmetic in double precision: the oracle for the SIMD code.
namespace w2v::test {

template <class A, class B>
double Dot(const A* a, const B* b, size_t size) {
  double sum = 0;
  for (size_t k = 0; k < size; ++k) sum += static_cast<double>(a[k]) * b[k];
  return sum;
}

template <class From, class To>
void AddScaled(double scale, const From* from, To* to, size_t size) {
  for (size_t k = 0; k < size; ++k) to[k] += static_cast<To>(scale * from[k]);
}

inline double Sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

// Of `loss()` with respect to `value`, by finite differences.
template <class Number, class Function>
double Slope(Number& value, const Function& loss, Number nudge = 1.0 / 256) {
  const Number original = value;
  value = original + nudge;
  const double above = loss();
  value = original - nudge;
  const double below = loss();
  value = original;
  return (above - below) / (2 * nudge);
}

inline double RelativeError(std::vector<double> actual, const std::vector<double>& expected) {
  const size_t size = expected.size();
  AddScaled(-1, expected.data(), actual.data(), size);
  return std::sqrt(Dot(actual.data(), actual.data(), size) /
                   Dot(expected.data(), expected.data(), size));
}

}  // namespace w2v::test
