#include "w2v/corpus.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include <absl/cleanup/cleanup.h>

#include "base/linux.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "corpus/alignment.h"
#include "corpus/choose_words.h"
#include "corpus/contents.h"
#include "corpus/encoder.h"
#include "corpus/graph_corpus.h"
#include "corpus/read.h"
#include "corpus/source.h"
#include "corpus/vocabulary_file.h"

namespace w2v {
namespace {

// Integers, unless a word of an earlier model or a phrase is not one.
KeyType KeyTypeOf(const Vocabulary& vocabulary, const Reading& reading, const InputFacts& facts) {
  const bool typed = reading.key_type != KeyType::kText || facts.only_integers;
  return typed && std::ranges::all_of(vocabulary.entries(), IsInteger, &WordCount::word)
             ? KeyType::kInteger
             : KeyType::kText;
}

absl::StatusOr<DocumentLines> DocumentsOf(std::span<const uint64_t> line_ends,
                                          const Reading& reading, const InputFacts& facts) {
  if (line_ends.size() > Token::kMaxWords)
    return Invalid("there are over {} documents", Token::kMaxWords);
  if (line_ends.empty()) return Invalid("there are no documents");
  const auto& given = reading.document_keys;
  if (given && !facts.document_keys.empty()) return Invalid("the documents have keys already");
  if (!given && facts.document_keys.empty()) return DocumentLines::Numbered(line_ends);
  const std::vector<std::string>& keys = given ? *given : facts.document_keys;
  if (keys.size() != line_ends.size())
    return Invalid("there are {} documents, but {} keys", line_ends.size(), keys.size());
  const bool integers =
      (given ? reading.document_key_type : facts.document_key_type) != KeyType::kText &&
      std::ranges::all_of(keys, IsInteger);
  return DocumentLines::Keyed(keys, integers ? KeyType::kInteger : KeyType::kText, line_ends);
}

absl::StatusOr<Corpus::Contents> Encode(const Options& options, const Reading& reading,
                                        const File* copy, const TextPart* part = nullptr) {
  const Vocabulary old = reading.old_words.value_or(Vocabulary({}));
  ChosenWords words{reading.fixed_words.value_or(old), {}};
  std::optional<std::vector<WordCount>> listed;
  if (!reading.fixed_words && !options.read_vocab.empty()) {
    W2V_ASSIGN_OR_RETURN(listed, ReadVocabularyFile(options.read_vocab, options.temp_dir));
  }
  W2V_ASSIGN_OR_RETURN(File scratch, File::Scratch(options.temp_dir));
  InputFacts facts;
  std::optional<PhrasedText> phrased;
  if (JoinsPhrases(options, reading) || reading.save_lines != nullptr) {
    W2V_ASSIGN_OR_RETURN(phrased, ReadWithPhrases(options, reading, facts));
    if (reading.save_lines != nullptr)
      W2V_RETURN_IF_ERROR(SaveText(phrased->whole, Spelling::kTabs, *reading.save_lines));
  }
  const PieceSource joined = [&](const PieceSink& sink) {
    return Spell(phrased->whole, Spelling::kWholeTokens, [&](std::string text) {
      return sink({.text = SharedBytes::Of(std::move(text)), .file = "", .whole_tokens = true});
    });
  };
  const PieceSource text = phrased ? joined : TextOf(options, reading, facts, copy);
  Encoder encoder(std::move(scratch), phrased ? Tokenize::kSpaces : options.tokenize, reading.rules,
                  options.documents.has_value());
  W2V_ASSIGN_OR_RETURN(Oddities oddities,
                       encoder.Count(part != nullptr ? part->pieces(text) : text));
  if (phrased) oddities = phrased->oddities;
  if (listed) {
    W2V_ASSIGN_OR_RETURN(words, ChooseListedWords(*listed, options, old, facts));
  } else if (!reading.fixed_words) {
    auto chosen = ChooseCountedWords(encoder.counters(), options, old, facts,
                                     part != nullptr ? part->select : SelectWords);
    if (!chosen.ok() && oddities.overlong.count > 0) {
      return Invalid("{}; tokens of over {} bytes were skipped{}", MessageOf(chosen.status()),
                     kMaxWordBytes,
                     options.tokenize == Tokenize::kSpaces
                         ? ", and -tokenize words parts text that has no spaces"
                         : "");
    }
    W2V_ASSIGN_OR_RETURN(words, std::move(chosen));
  }
  const Vocabulary& vocabulary = words.vocabulary;
  W2V_ASSIGN_OR_RETURN(EncodedText encoded,
                       encoder.Encode(vocabulary, options.labels.empty() ? Encoder::kKnownWords
                                                                         : Encoder::kAllWords));
  // A document to infer may have no known word.
  const bool may_be_empty = part != nullptr || (options.documents && reading.fixed_words);
  if (!may_be_empty && std::ranges::none_of(encoded.tokens(), [&](Token token) {
        return token.word() < vocabulary.size();
      })) {
    return Invalid("no word of {} occurs in {}",
                   reading.fixed_words ? "the model" : options.read_vocab, DescribeInputs(options));
  }
  Fingerprint fingerprint{encoder.HashOfCounts(), encoded.hash()};
  std::optional<DocumentLines> documents;
  if (options.documents) {
    W2V_ASSIGN_OR_RETURN(documents, DocumentsOf(encoder.line_ends(), reading, facts));
    fingerprint.order += documents->hash();
  }
  uint64_t line_breaks = 0;
  for (const WordCounter* counter : encoder.counters()) line_breaks += counter->line_breaks();
  return Corpus::Contents{
      .vocabulary = vocabulary,
      .text = std::move(encoded),
      .fingerprint = fingerprint,
      .line_breaks = line_breaks,
      .left_out = words.left_out,
      .oddities = oddities,
      .rules = reading.rules,
      .phrases = phrased && JoinsPhrases(options, reading) ? std::optional(phrased->phrases)
                                                           : std::nullopt,
      .output_order = old.size() > 0 ? OldWordsFirst(vocabulary, old) : std::vector<WordId>(),
      .key_type = KeyTypeOf(vocabulary, reading, facts),
      .tables = facts.tables,
      .documents = std::move(documents)};
}

absl::StatusOr<Corpus::Contents> EncodeWithLabels(const Options& options, const Reading& reading) {
  if (reading.sentences) return Invalid("-labels needs text, and not lists of tokens");
  if (reading.save_lines != nullptr) return Invalid("-save-lines cannot go with -labels");
  if (JoinsPhrases(options, reading))
    return Invalid("-labels has a tag for each word, so it cannot go with a model's phrases");
  // The texts are kept so that a mismatch can be given its line numbers.
  W2V_ASSIGN_OR_RETURN(const File word_copy, File::Scratch(options.temp_dir));
  W2V_ASSIGN_OR_RETURN(const File label_copy, File::Scratch(options.temp_dir));
  W2V_ASSIGN_OR_RETURN(Corpus::Contents contents, Encode(options, reading, &word_copy));

  Options every_label;
  every_label.inputs = {options.labels};
  every_label.input_format = InputFormat::kText;
  every_label.encoding = options.encoding;
  every_label.temp_dir = options.temp_dir;
  every_label.min_count = 1;
  W2V_ASSIGN_OR_RETURN(Corpus::Contents labels,
                       Encode(every_label, {.rules = reading.rules}, &label_copy));
  W2V_ASSIGN_OR_RETURN(const SharedBytes word_text, word_copy.Map());
  W2V_ASSIGN_OR_RETURN(const SharedBytes label_text, label_copy.Map());
  W2V_RETURN_IF_ERROR(
      CheckAligned({DescribeInputs(options), word_text.bytes, contents.text.tokens()},
                   {options.labels, label_text.bytes, labels.text.tokens()}));
  contents.fingerprint.order =
      StableHash::Of(std::array{contents.fingerprint.order, labels.fingerprint.order});
  contents.labels = {labels.vocabulary, std::move(labels.text)};
  return contents;
}

}  // namespace

absl::StatusOr<Corpus::Contents> ReadContents(const Options& options, const Reading& reading,
                                              const TextPart* part) {
  W2V_RETURN_IF_ERROR(Validate(options));
  // The counters hold every distinct token; return their memory before the matrices need it.
  const absl::Cleanup release_memory = ReleaseFreeMemory;
  return WithThreads(options.threads, [&] {
    if (options.walks > 0) return ReadGraph(options, reading);
    auto contents = options.labels.empty() ? Encode(options, reading, nullptr, part)
                                           : EncodeWithLabels(options, reading);
    // Inference needs no list as long as the vocabulary.
    if (contents.ok() && !(options.documents && reading.fixed_words))
      contents->lone_words = LoneWords(contents->text, contents->vocabulary.size());
    return contents;
  });
}

absl::StatusOr<Corpus> Corpus::Read(const Options& options, const Reading& reading) {
  W2V_ASSIGN_OR_RETURN(Contents contents, ReadContents(options, reading, nullptr));
  return Corpus(std::move(contents));
}

Corpus::Corpus(Contents contents) : contents_(std::make_shared<Contents>(std::move(contents))) {}

const Vocabulary& Corpus::vocabulary() const { return contents_->vocabulary; }

Vocabulary Corpus::documents() const {
  const auto& documents = contents_->documents;
  return documents ? documents->keys() : Vocabulary({});
}

uint64_t Corpus::tokens() const { return contents_->tokens; }

uint64_t Corpus::line_breaks() const { return contents_->line_breaks; }

const LeftOut& Corpus::left_out() const { return contents_->left_out; }

const Oddities& Corpus::oddities() const { return contents_->oddities; }

const TableReport& Corpus::tables() const { return contents_->tables; }

const std::optional<Phrases>& Corpus::phrases() const { return contents_->phrases; }

std::vector<WordId> LoneWords(const EncodedText& text, size_t words) {
  const std::span<const Token> tokens = text.tokens();
  std::vector<std::atomic<bool>> paired(words + 1);  // The last is for unknown words.
  const auto mark = [&](Token token) {
    // Writing only once keeps the threads from fighting over the frequent words.
    std::atomic<bool>& flag = paired[token.word()];
    if (!flag.load(std::memory_order_relaxed)) flag.store(true, std::memory_order_relaxed);
  };
  tbb::parallel_for(tbb::blocked_range<size_t>(0, tokens.size(), 1 << 16), [&](const auto& range) {
    for (size_t at = range.begin(); at < range.end(); ++at) {
      if (!tokens[at].starts_line() || (at + 1 < tokens.size() && !tokens[at + 1].starts_line()))
        mark(tokens[at]);
    }
  });
  std::vector<WordId> lone;
  for (WordId word = 0; word < words; ++word) {
    if (!paired[word].load(std::memory_order_relaxed)) lone.push_back(word);
  }
  return lone;
}

bool HasExamples(const Corpus& corpus) {
  const Corpus::Contents& contents = corpus.contents();
  if (contents.documents) return contents.documents->lines() > 0;
  return contents.walks.has_value() ||
         !std::ranges::all_of(contents.text.tokens(), &Token::starts_line);
}

std::vector<uint64_t> CountsInText(const Corpus& corpus) {
  std::vector<uint64_t> counts(corpus.vocabulary().size() + 1);  // The last is for unknown words.
  for (const Token token : corpus.contents().text.tokens()) ++counts[token.word()];
  counts.pop_back();
  return counts;
}

}  // namespace w2v
