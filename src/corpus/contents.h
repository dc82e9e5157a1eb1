#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "corpus/document_lines.h"
#include "corpus/encoded_text.h"
#include "graph/graph.h"
#include "w2v/corpus.h"
#include "w2v/vocabulary.h"

namespace w2v {

struct Corpus::Contents {
  // A tag for each token of the text.
  struct Labels {
    Vocabulary vocabulary;
    EncodedText text;
  };

  // A graph to walk on. The corpus then has no text.
  struct Walks {
    std::shared_ptr<const Graph> graph;
    std::vector<WordId> word_of_node = {};  // One past the last word, for a node that has none.
    std::vector<double> visits;             // To each word, by one walk from every node.
    // Several processes take the walks in turn.
    size_t part = 0;
    size_t parts = 1;
  };

  Vocabulary vocabulary;
  // With labels, an unknown word keeps its place, as the id one past the vocabulary's last.
  EncodedText text;
  uint64_t tokens = text.tokens().size();  // Of the whole text, even if this is only a part of it.
  Fingerprint fingerprint = {};
  uint64_t line_breaks = 0;
  LeftOut left_out = {};
  Oddities oddities = {};
  TextRules rules = {};
  std::optional<Phrases> phrases = {};
  std::optional<Labels> labels = {};
  // The words in the order that results list them, if that is not by falling count.
  std::vector<WordId> output_order = {};
  KeyType key_type = KeyType::kText;
  TableReport tables = {};
  std::vector<WordId> lone_words = {};  // See LoneWords.
  std::optional<Walks> walks = {};
  std::optional<DocumentLines> documents = {};

  // These two are for a model that gensim has set up. If they are empty, the counts decide.
  std::vector<double> keep_chances = {};               // See KeepChances.
  std::vector<std::vector<uint32_t>> tree_paths = {};  // See HuffmanTree::Path.
};

// The words that never share a line with another token, in rising order. No window trains them.
std::vector<WordId> LoneWords(const EncodedText& text, size_t words);

// Whether there is anything to learn from: an edge, a document's word, or two words in a line.
bool HasExamples(const Corpus& corpus);

// How often each word occurs in the corpus's own text. The vocabulary's counts may be of other
// texts.
std::vector<uint64_t> CountsInText(const Corpus& corpus);

}  // namespace w2v
