#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

#include "w2v/frame.h"
#include "w2v/options.h"
#include "w2v/phrases.h"
#include "w2v/tokenize.h"
#include "w2v/vocabulary.h"

namespace w2v {

// Tokens of one kind that could not be taken as they were.
struct Oddity {
  uint64_t count = 0;
  std::string first_file;
  uint64_t first_offset = 0;  // In bytes of the text, once it is unpacked and UTF-8.
};

struct Oddities {
  Oddity escaped;   // With invalid UTF-8 or NUL bytes, which the vocabulary spells \xHH.
  Oddity overlong;  // Of more than kMaxWordBytes, and so skipped.
};

inline constexpr size_t kMaxWordBytes = 65536;

// Passes each sentence to its argument, as UTF-8 tokens. It is called once.
using SentenceSink = std::function<absl::Status(std::span<const std::string_view> tokens)>;
using Sentences = std::function<absl::Status(const SentenceSink&)>;

// The same for texts, which are tokenized as a file is. A line ends after each.
using TextSink = std::function<absl::Status(std::string_view text)>;
using TextSource = std::function<absl::Status(const TextSink&)>;

struct TableCounts {
  uint64_t rows = 0;
  // Of those, the ones that were skipped for a null or empty cell.
  uint64_t without_text = 0;
  uint64_t without_group = 0;
  uint64_t without_order = 0;

  uint64_t skipped() const { return without_text + without_group + without_order; }
  void operator+=(const TableCounts& more) {
    rows += more.rows;
    without_text += more.without_text;
    without_group += more.without_group;
    without_order += more.without_order;
  }
};

// What became of a corpus's tables.
struct TableReport {
  TableCounts counts;
  // The columns that were taken because Options::column is empty.
  std::vector<std::string> chosen_columns;
  // Of a graph's first table: the source, the target, and any weight.
  std::vector<std::string> edge_columns;
  // These are of an event log.
  uint64_t groups = 0;
  uint64_t lines = 0;
  std::string order_unit;  // Such as "seconds", if numbers were taken for those since 1970.
};

// How many different words of a text are not in its vocabulary.
struct LeftOut {
  uint64_t rare = 0;        // For Options::min_count.
  uint64_t past_limit = 0;  // For Options::max_vocab.
};

// A graph in memory. The numbers need last only while it is read.
struct EdgeList {
  Vocabulary nodes;                     // Their vectors come in this order.
  std::span<const WordId> ends;         // The source and the target of each edge, in turn.
  std::span<const float> weights = {};  // For each edge, or empty.
};

// Less usual ways to read a corpus.
struct Reading {
  // In place of Options::inputs, as `texts` and `frame` are. A token stays whole, even if it holds
  // a space.
  Sentences sentences = {};
  // Exactly these words and counts, in place of the text's own.
  std::optional<Vocabulary> fixed_words = {};
  // These words are all kept, however rare, and their counts are added to the text's. Results
  // list them first, in this order.
  std::optional<Vocabulary> old_words = {};
  // These are joined, whatever the options say of phrases.
  std::optional<Phrases> phrases = {};
  // Runs on the caller's thread after each 128 KB or so. An error stops the reading.
  std::function<absl::Status()> on_progress = {};
  // These are joined, as well as any that the options ask for.
  std::optional<Phrases> old_phrases = {};
  TextRules rules = {};
  // Maps plain files, which is faster with many threads. The process then gets SIGBUS if one is cut
  // short while it is read.
  bool map_files = false;
  TextSource texts = {};
  Frame frame = {};
  // With kInteger, words that all spell integers are taken for those.
  KeyType key_type = KeyType::kText;
  // Unless it is null, this gets the lines before rare words are dropped, with tabs between tokens.
  OutputFile* save_lines = nullptr;
  // With Options::walks, in place of the inputs.
  std::optional<EdgeList> edges = {};
  // With Options::documents, a key for each of `sentences` or `texts`.
  std::optional<std::vector<std::string>> document_keys = {};
  KeyType document_key_type = KeyType::kText;
};

// A text that is counted and ready to train on, any number of times. It never changes, so threads
// may share it.
class Corpus {
 public:
  // Uses the first three groups of options, `labels` and `threads`.
  static absl::StatusOr<Corpus> Read(const Options& options, const Reading& reading = {});

  // For ids below `vocabulary_size`, in any order of frequency. Training returns a row for every
  // id, in id order, with the id in decimal as its word; one that never occurs gets zeros.
  // Of `reading`, it uses the counts of `fixed_words` and `old_words`.
  static absl::StatusOr<Corpus> FromIds(std::span<const std::vector<WordId>> sentences,
                                        size_t vocabulary_size, const std::string& temp_dir = "",
                                        const Reading& reading = {});

  // By falling count.
  const Vocabulary& vocabulary() const;
  // The keys of its documents, with their numbers of tokens. Empty without Options::documents.
  Vocabulary documents() const;
  // One epoch, before subsampling. Unknown words do not count, unless there are labels.
  uint64_t tokens() const;
  uint64_t line_breaks() const;
  const LeftOut& left_out() const;
  const Oddities& oddities() const;
  const TableReport& tables() const;
  const std::optional<Phrases>& phrases() const;

  // These three are for the library's own use.
  struct Contents;
  explicit Corpus(Contents contents);
  const Contents& contents() const { return *contents_; }

 private:
  std::shared_ptr<const Contents> contents_;
};

// A word and its count on each line, as Options::read_vocab takes them. The first is
// word2vec.c's "</s>", which stands for the line breaks.
absl::Status SaveVocabulary(const Vocabulary& vocabulary, OutputFile& file,
                            uint64_t line_breaks = 0);

// The walks of the first epoch, one on each line. If a key has a space, tabs part them.
absl::Status SaveWalks(const Corpus& graph, const Options& options, OutputFile& file);

struct PhraseResult {
  Phrases phrases;
  Oddities oddities;
  TableReport tables;
};

// Finds phrases as Corpus::Read does. `text`, unless it is null, gets the text with them joined.
absl::StatusOr<PhraseResult> MakePhrases(const Options& options, OutputFile* text,
                                         const Reading& reading = {});

}  // namespace w2v
