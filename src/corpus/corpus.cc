#include "w2v/corpus.h"

#include <malloc.h>

#include <algorithm>
#include <optional>

#include <absl/cleanup/cleanup.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "corpus/choose_words.h"
#include "corpus/contents.h"
#include "corpus/encoder.h"

namespace w2v {
namespace {

absl::StatusOr<MappedFile> OpenText(const Options& options) {
  W2V_ASSIGN_OR_RETURN(MappedFile file, MappedFile::Open(options.input, options.temp_dir));
  W2V_RETURN_IF_ERROR(CheckPlainText(file.bytes(), options.input));
  return file;
}

absl::StatusOr<Corpus::Contents> Encode(std::string_view text, const Options& options) {
  std::optional<Vocabulary> vocabulary;
  if (!options.read_vocab.empty()) {
    W2V_ASSIGN_OR_RETURN(vocabulary, ChooseListedWords(options));
  }
  W2V_ASSIGN_OR_RETURN(File scratch, File::Scratch(options.temp_dir));
  Encoder encoder(text, std::move(scratch));
  W2V_RETURN_IF_ERROR(encoder.Count());
  if (!vocabulary) {
    W2V_ASSIGN_OR_RETURN(vocabulary, ChooseCountedWords(encoder.counters(), options));
  }
  W2V_ASSIGN_OR_RETURN(EncodedText encoded, encoder.Encode(*vocabulary, !options.labels.empty()));
  if (std::ranges::none_of(encoded.tokens(),
                           [&](Token token) { return token.word() < vocabulary->size(); })) {
    return Invalid("no word of {} occurs in {}", options.read_vocab, options.input);
  }
  EscapedWords escaped;
  for (const WordCounter* counter : encoder.counters()) Merge(counter->escaped(), escaped);
  return Corpus::Contents{*vocabulary, std::move(encoded), escaped};
}

// One of two token streams that should have the same lines.
struct Stream {
  std::string_view path;
  std::string_view text;
  std::span<const Token> tokens;

  // For the line that has `index` others before it, not counting blank ones, and starts at `first`.
  std::string DescribeLine(size_t index, size_t first) const {
    if (first == tokens.size()) return fmt::format("{} has ended", path);
    LineReader lines(text);
    for (size_t line = 0; line <= index; ++line) lines.Next();
    const auto rest = tokens.subspan(first + 1);
    const auto length = 1 + (std::ranges::find_if(rest, &Token::starts_line) - rest.begin());
    return fmt::format("line {} of {} has {}", lines.number(), path, length);
  }
};

absl::Status CheckAligned(const Stream& words, const Stream& labels) {
  size_t line = 0;
  size_t line_start = 0;
  for (size_t place = 1; place <= std::min(words.tokens.size(), labels.tokens.size()); ++place) {
    const bool words_end = place == words.tokens.size();
    const bool labels_end = place == labels.tokens.size();
    const bool words_break = words_end || words.tokens[place].starts_line();
    const bool labels_break = labels_end || labels.tokens[place].starts_line();
    if (words_break && labels_break) {
      ++line;
      line_start = place;
    }
    if (words_break != labels_break || words_end != labels_end) {
      return Invalid("the labels do not match the corpus's tokens: {}, but {}",
                     words.DescribeLine(line, line_start), labels.DescribeLine(line, line_start));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Corpus::Contents> ReadContents(const Options& options) {
  W2V_ASSIGN_OR_RETURN(const MappedFile file, OpenText(options));
  W2V_ASSIGN_OR_RETURN(Corpus::Contents contents, Encode(file.bytes(), options));
  if (options.labels.empty()) return contents;

  Options every_label;
  every_label.input = options.labels;
  every_label.temp_dir = options.temp_dir;
  every_label.min_count = 1;
  W2V_ASSIGN_OR_RETURN(const MappedFile label_file, OpenText(every_label));
  W2V_ASSIGN_OR_RETURN(Corpus::Contents labels, Encode(label_file.bytes(), every_label));
  W2V_RETURN_IF_ERROR(CheckAligned({options.input, file.bytes(), contents.text.tokens()},
                                   {options.labels, label_file.bytes(), labels.text.tokens()}));
  contents.labels = {labels.vocabulary, std::move(labels.text)};
  return contents;
}

}  // namespace

absl::StatusOr<Corpus> Corpus::Read(const Options& options) {
  W2V_RETURN_IF_ERROR(Validate(options));
  // The counters hold every distinct token; return their memory before the matrices need it.
  const absl::Cleanup release_memory = [] { malloc_trim(0); };
  W2V_ASSIGN_OR_RETURN(Contents contents,
                       WithThreads(options.threads, [&] { return ReadContents(options); }));
  return Corpus(std::move(contents));
}

Corpus::Corpus(Contents contents) : contents_(std::make_shared<Contents>(std::move(contents))) {}

const Vocabulary& Corpus::vocabulary() const { return contents_->vocabulary; }

uint64_t Corpus::tokens() const { return contents_->text.tokens().size(); }

const EscapedWords& Corpus::escaped() const { return contents_->escaped; }

}  // namespace w2v
