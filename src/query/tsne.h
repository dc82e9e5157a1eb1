#pragma once

#include <array>
#include <vector>

#include "w2v/search.h"

namespace w2v {

// A place in the plane for each word, such that neighbours stay near each other: t-SNE (van der
// Maaten and Hinton, 2008), from the principal components. Its time is quadratic in the words.
std::vector<std::array<float, 2>> LayOut(const WordSpace& space);

}  // namespace w2v
