#include "corpus/source.h"

#include "base/compress.h"
#include "base/documents.h"
#include "base/parallel.h"
#include "base/status.h"
#include "corpus/choose_words.h"
#include "corpus/encoder.h"

namespace w2v {
namespace {

Cuts CutsFor(const Options& options, const Reading& reading) {
  return options.tokenize == Tokenize::kWords && !reading.rules.as_version_1 ? Cuts::kBetweenWords
                                                                             : Cuts::kAtSpaces;
}

absl::Status CutInputs(const Options& options, const Reading& reading, const File* copy,
                       const PieceSink& sink) {
  const PieceSink copy_too = [&](Piece piece) {
    W2V_RETURN_IF_ERROR(copy->Write(piece.text.bytes));
    if (piece.ends_file && !piece.text.bytes.ends_with('\n'))
      W2V_RETURN_IF_ERROR(copy->Write("\n"));
    return sink(std::move(piece));
  };
  W2V_ASSIGN_OR_RETURN(const std::vector<std::string> files, ListFiles(options.inputs));
  const Opening opening{options.encoding,
                        {options.temp_dir, options.encoding.empty(), reading.rules.as_version_1},
                        reading.map_files};
  for (const std::string& file : files) {
    W2V_RETURN_IF_ERROR(ForEachDocument(file, opening, [&](const Document& document) {
      return CutDocument(document, copy != nullptr ? copy_too : sink, CutsFor(options, reading));
    }));
  }
  return absl::OkStatus();
}

absl::StatusOr<WholeText> ReadWholeText(const Options& options, const Reading& reading,
                                        Oddities& oddities) {
  W2V_ASSIGN_OR_RETURN(File scratch, File::Scratch(options.temp_dir));
  Encoder encoder(std::move(scratch), options.tokenize, reading.sentences != nullptr,
                  reading.rules);
  W2V_ASSIGN_OR_RETURN(oddities, encoder.Count(TextOf(options, reading)));
  Options every_word = options;
  every_word.min_count = every_word.max_vocab = 0;
  const Vocabulary line_break({{std::string(kLineBreakWord)}});
  W2V_ASSIGN_OR_RETURN(const ChosenWords chosen,
                       ChooseCountedWords(encoder.counters(), every_word, line_break));
  W2V_ASSIGN_OR_RETURN(EncodedText text,
                       encoder.Encode(chosen.vocabulary, Encoder::kWordsAndLineBreaks));
  return WholeText{chosen.vocabulary, std::move(text)};
}

}  // namespace

PieceSource TextOf(const Options& options, const Reading& reading, const File* copy) {
  return [&options, &reading, copy](const PieceSink& count) {
    if (options.inputs.empty() && !reading.sentences)
      return Invalid("no corpus; name one with -input");
    const PieceSink sink = [&](Piece piece) {
      AllowInterrupt();
      if (reading.on_progress) W2V_RETURN_IF_ERROR(reading.on_progress());
      return count(std::move(piece));
    };
    return reading.sentences ? CutSentences(reading.sentences, sink, CutsFor(options, reading))
                             : CutInputs(options, reading, copy, sink);
  };
}

absl::StatusOr<PhrasedText> ReadWithPhrases(const Options& options, const Reading& reading) {
  std::optional<Phrases> given = reading.phrases;
  if (!given && !options.read_phrases.empty()) {
    W2V_ASSIGN_OR_RETURN(given, Phrases::Load(options.read_phrases, options.temp_dir));
  }
  Oddities oddities;
  W2V_ASSIGN_OR_RETURN(WholeText whole, ReadWholeText(options, reading, oddities));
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
    W2V_ASSIGN_OR_RETURN(const PhrasedText read, ReadWithPhrases(options, reading));
    const auto spell = [&](const OutputFile::Sink& sink) { return Spell(read.whole, false, sink); };
    if (text != nullptr) W2V_RETURN_IF_ERROR(WriteCompressed(*text, Payload::kProse, spell));
    return PhraseResult{read.phrases, read.oddities};
  });
}

}  // namespace w2v
