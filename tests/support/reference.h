#pragma once

#include <cmath>
#include <cstddef>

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

}  // namespace w2v::test
