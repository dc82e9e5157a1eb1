#include "corpus/source.h"

#include "base/compress.h"
#include "base/documents.h"
#include "base/parallel.h"
#include "base/status.h"
#include "corpus/choose_words.h"
#include "corpus/encoder.h"

namespace w2v {
namespace {

absl::Status CutInputs(const Options& options, const File* copy, const PieceSink& sink) {
  const PieceSink copy_too = [&](Piece piece) {
    W2V_RETURN_IF_ERROR(copy->Write(piece.text.bytes));
    if (piece.ends_file && !piece.text.bytes.ends_with('\n'))
      W2V_RETURN_IF_ERROR(copy->Write("\n"));
    return sink(std::move(piece));
  };
  W2V_ASSIGN_OR_RETURN(const std::vector<std::string> files, ListFiles(options.inputs));
  for (const std::string& file : files) {
    W2V_RETURN_IF_ERROR(ForEachDocument(file, options.encoding, [&](const Document& document) {
      return CutDocument(document, copy != nullptr ? copy_too : sink);
    }));
  }
  return absl::OkStatus();
}

absl::StatusOr<WholeText> ReadWholeText(const Options& options, const Reading& reading,
                                        Oddities& oddities) {
  W2V_ASSIGN_OR_RETURN(File scratch, File::Scratch(options.temp_dir));
  Encoder encoder(std::move(scratch), options.tokenize, reading.sentences != nullptr);
  W2V_ASSIGN_OR_RETURN(oddities, encoder.Count(TextOf(options, reading)));
  Options every_word = options;
  every_word.min_count = every_word.max_vocab = 0;
  const Vocabulary line_break({{std::string(kLineBreakWord)}});
  W2V_ASSIGN_OR_RETURN(Vocabulary words,
                       ChooseCountedWords(encoder.counters(), every_word, line_break));
  W2V_ASSIGN_OR_RETURN(EncodedText text, encoder.Encode(words, Encoder::kWordsAndLineBreaks));
  return WholeText{std::move(words), std::move(text)};
}

}  // namespace

PieceSource TextOf(const Options& options, const Reading& reading, const File* copy) {
  return [&options, &reading, copy](const PieceSink& count) {
    if (options.inputs.empty() && !reading.sentences)
      return Invalid("no corpus; name one with -input");
    const PieceSink sink = [&](Piece piece) {
      if (reading.on_progress) W2V_RETURN_IF_ERROR(reading.on_progress());
      return count(std::move(piece));
    };
    return reading.sentences ? CutSentences(reading.sentences, sink)
                             : CutInputs(options, copy, sink);
  };
}

absl::StatusOr<PhrasedText> ReadWithPhrases(const Options& options, const Reading& reading) {
  std::optional<Phrases> given = reading.phrases;
  if (!given && !options.read_phrases.empty()) {
    W2V_ASSIGN_OR_RETURN(given, Phrases::Load(options.read_phrases));
  }
  Oddities oddities;
  W2V_ASSIGN_OR_RETURN(WholeText whole, ReadWholeText(options, reading, oddities));
  std::vector<Phrase> found;
  for (size_t pass = 1; pass <= (given ? given->passes() : options.phrases); ++pass) {
    if (reading.on_progress) W2V_RETURN_IF_ERROR(reading.on_progress());
    if (!given) found.append_range(FindPhrases(whole, options, pass));
    W2V_ASSIGN_OR_RETURN(
        whole, JoinPhrases(whole, given ? given->entries() : found, pass, options.temp_dir));
  }
  return PhrasedText{std::move(whole), given.value_or(Phrases(std::move(found))), oddities};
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
