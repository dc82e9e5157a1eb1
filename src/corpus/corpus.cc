#include "w2v/corpus.h"

#include <malloc.h>

#include <optional>

#include <absl/cleanup/cleanup.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "corpus/choose_words.h"
#include "corpus/encoder.h"

namespace w2v {

absl::StatusOr<Corpus> Corpus::Read(const Options& options) {
  W2V_RETURN_IF_ERROR(Validate(options));
  // The counters hold every distinct token; return their memory before the matrices need it.
  const absl::Cleanup release_memory = [] { malloc_trim(0); };
  return WithThreads(options.ThreadCount(), [&]() -> absl::StatusOr<Corpus> {
    std::optional<Vocabulary> vocabulary;
    if (!options.read_vocab.empty()) {
      W2V_ASSIGN_OR_RETURN(vocabulary, ChooseListedWords(options));
    }
    W2V_ASSIGN_OR_RETURN(const MappedFile file, MappedFile::Open(options.input, options.temp_dir));
    W2V_RETURN_IF_ERROR(CheckPlainText(file.bytes(), options.input));
    W2V_ASSIGN_OR_RETURN(File scratch, File::Scratch(options.temp_dir));

    Encoder encoder(file.bytes(), std::move(scratch));
    W2V_RETURN_IF_ERROR(encoder.Count());
    if (!vocabulary) {
      W2V_ASSIGN_OR_RETURN(vocabulary, ChooseCountedWords(encoder.counters(), options));
    }
    W2V_ASSIGN_OR_RETURN(EncodedText text, encoder.Encode(*vocabulary));
    if (text.tokens().empty()) {
      return Invalid("no word of {} occurs in {}", options.read_vocab, options.input);
    }
    EscapedWords escaped;
    for (const WordCounter* counter : encoder.counters()) Merge(counter->escaped(), escaped);
    return Corpus(*vocabulary, std::make_shared<EncodedText>(std::move(text)), escaped);
  });
}

uint64_t Corpus::tokens() const { return text_->tokens().size(); }

}  // namespace w2v
