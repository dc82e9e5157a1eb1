#include "corpus/source.h"

#include "base/parallel.h"
#include "base/status.h"
#include "corpus/choose_words.h"
#include "corpus/encoder.h"

namespace w2v {
namespace {

absl::StatusOr<WholeText> ReadWholeText(const Options& options, const Reading& reading,
                                        InputFacts& facts, Oddities& oddities) {
  W2V_ASSIGN_OR_RETURN(File scratch, File::Scratch(options.temp_dir));
  Encoder encoder(std::move(scratch), options.tokenize, reading.rules,
                  options.documents.has_value());
  W2V_ASSIGN_OR_RETURN(oddities, encoder.Count(TextOf(options, reading, facts)));
  Options every_word = options;
  every_word.min_count = every_word.max_vocab = 0;
  const Vocabulary line_break({{std::string(kLineBreakWord)}});
  W2V_ASSIGN_OR_RETURN(const ChosenWords chosen,
                       ChooseCountedWords(encoder.counters(), every_word, line_break, facts));
  W2V_ASSIGN_OR_RETURN(EncodedText text,
                       encoder.Encode(chosen.vocabulary, Encoder::kWordsAndLineBreaks));
  return WholeText{chosen.vocabulary, std::move(text)};
}

}  // namespace

absl::StatusOr<PhrasedText> ReadWithPhrases(const Options& options, const Reading& reading,
                                            InputFacts& facts) {
  std::optional<Phrases> given = reading.phrases;
  if (!given && !options.read_phrases.empty()) {
    W2V_ASSIGN_OR_RETURN(given, Phrases::Load(options.read_phrases, options.temp_dir));
  }
  Oddities oddities;
  W2V_ASSIGN_OR_RETURN(WholeText whole, ReadWholeText(options, reading, facts, oddities));
  const Phrases none({});
  const Phrases old = reading.old_phrases.value_or(none);
  std::vector<Phrase> table(std::from_range, old.entries());
  const auto add = [&](std::span<const Phrase> more) {
    std::ranges::copy_if(more, std::back_inserter(table),
                         [&](const Phrase& phrase) { return !old.Has(phrase); });
  };
  if (given) add(given->entries());
  const size_t finding = given ? 0 : options.phrases;
  const size_t passes = std::max({finding, given.value_or(none).passes(), old.passes()});
  for (size_t pass = 1; pass <= passes; ++pass) {
    if (reading.on_progress) W2V_RETURN_IF_ERROR(reading.on_progress());
    if (pass <= finding) add(FindPhrases(whole, options, pass));
    W2V_ASSIGN_OR_RETURN(whole, JoinPhrases(whole, table, pass, options.temp_dir));
  }
  return PhrasedText{std::move(whole), Phrases(std::move(table)), oddities};
}

bool JoinsPhrases(const Options& options, const Reading& reading) {
  return options.phrases > 0 || !options.read_phrases.empty() || reading.phrases ||
         reading.old_phrases;
}

absl::StatusOr<PhraseResult> MakePhrases(const Options& options, OutputFile* text,
                                         const Reading& reading) {
  W2V_RETURN_IF_ERROR(Validate(options));
  return WithThreads(options.threads, [&]() -> absl::StatusOr<PhraseResult> {
    InputFacts facts;
    W2V_ASSIGN_OR_RETURN(const PhrasedText read, ReadWithPhrases(options, reading, facts));
    if (text != nullptr) W2V_RETURN_IF_ERROR(SaveText(read.whole, Spelling::kSpaces, *text));
    return PhraseResult{read.phrases, read.oddities, facts.tables};
  });
}

}  // namespace w2v
