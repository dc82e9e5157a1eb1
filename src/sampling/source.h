#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/chunking.h"
#include "corpus/document_lines.h"
#include "w2v/vocabulary.h"

namespace w2v {

// Lines of words for a window to slide over.
struct Passage {
  // The rows of the documents that a word is in. With no list of them, it is in the only one.
  std::span<const WordId> DocumentsAt(size_t place) const {
    static constexpr WordId kOnly = 0;
    return documents != nullptr ? documents->RowsOf(lines_before + lines[place] - 1)
                                : std::span(&kOnly, 1);
  }

  std::vector<WordId> words;
  std::vector<uint32_t> lines;  // Equal for words of the same line.
  // The words to train. Those before and after are only their context.
  size_t begin = 0;
  size_t end = 0;

  const DocumentLines* documents = nullptr;
  size_t lines_before = 0;  // Those of its lines that start before the one that is numbered 1 here.
};

// Where the examples of skip-gram and CBOW come from. An epoch is a fixed number of items, such as
// the tokens of a text. Any number of threads may read at once.
class Source {
 public:
  virtual ~Source() = default;

  // An epoch's items, in chunks of the size that suits the source. A run may use smaller ones.
  virtual Chunking chunks() const = 0;
  // The result may depend on the seed, the epoch and the items, but on nothing else.
  virtual void Read(int64_t epoch, Chunking::Range items, Passage& passage) const = 0;
  // How often each word is expected in the passages of one epoch.
  virtual std::vector<double> Uses() const = 0;
};

}  // namespace w2v
