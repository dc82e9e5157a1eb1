#include "w2v/corpus.h"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <optional>

#include <absl/container/flat_hash_map.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text.h"
#include "corpus/choose_words.h"
#include "corpus/encoded_text.h"
#include "corpus/word_counter.h"

namespace w2v {
namespace {

constexpr WordId kUnknown = std::numeric_limits<WordId>::max();

// Counts a text while writing it out as local ids, then translates those in place.
class Encoder {
 public:
  Encoder(std::string_view text, File scratch)
      : text_(text),
        // Small texts get small chunks, so that the rate falls smoothly and threads share them.
        chunk_bytes_(std::clamp<size_t>(text.size() / 256, 1024, 65536)),
        scratch_(std::move(scratch)),
        chunks_(DivideUp(text.size(), chunk_bytes_)),
        counter_of_chunk_(chunks_.size()),
        counters_([text] { return WordCounter(text); }) {}

  absl::Status Count() {
    std::atomic<uint64_t> written = 0;
    return TryEach(chunks_.size(), [&](size_t index) {
      WordCounter& counter = counters_.local();
      const size_t begin = index * chunk_bytes_;
      const auto ids = counter.Scan(begin, std::min(begin + chunk_bytes_, text_.size()));
      counter_of_chunk_[index] = &counter;
      chunks_[index] = {.offset = written.fetch_add(ids.size()), .length = ids.size()};
      return scratch_.WriteAt(chunks_[index].offset * sizeof(WordId), std::as_bytes(ids));
    });
  }

  std::vector<const WordCounter*> counters() const {
    std::vector<const WordCounter*> all;
    for (const WordCounter& counter : counters_) all.push_back(&counter);
    return all;
  }

  absl::StatusOr<EncodedText> Encode(const Vocabulary& vocabulary) {
    const auto line_break = static_cast<WordId>(vocabulary.size());
    absl::flat_hash_map<const WordCounter*, std::vector<WordId>> translations;
    for (const WordCounter& counter : counters_) {
      std::vector<WordId>& ids = translations[&counter];
      ids.resize(counter.words().size());
      tbb::parallel_for(size_t{0}, ids.size(), [&](size_t local) {
        ids[local] = vocabulary.Find(counter.words()[local]).value_or(kUnknown);
      });
      ids[WordCounter::kLineBreak] = line_break;
    }
    W2V_RETURN_IF_ERROR(TryEach(chunks_.size(), [&](size_t index) {
      return Translate(chunks_[index], translations.at(counter_of_chunk_[index]), line_break);
    }));
    W2V_ASSIGN_OR_RETURN(MappedFile ids, scratch_.Map());
    return EncodedText(std::move(ids), std::move(chunks_), line_break);
  }

 private:
  absl::Status Translate(EncodedText::Chunk& chunk, const std::vector<WordId>& translation,
                         WordId line_break) const {
    std::vector<WordId> ids(chunk.length);
    const uint64_t offset = chunk.offset * sizeof(WordId);
    W2V_RETURN_IF_ERROR(scratch_.ReadAt(offset, std::as_writable_bytes(std::span(ids))));
    size_t length = 0;
    for (const WordId local : ids) {
      const WordId id = translation[local];
      ids[length] = id;
      length += static_cast<size_t>(id != kUnknown);
    }
    ids.resize(length);
    chunk.length = length;
    chunk.tokens = length - static_cast<size_t>(std::ranges::count(ids, line_break));
    return scratch_.WriteAt(offset, std::as_bytes(std::span(ids)));
  }

  std::string_view text_;
  size_t chunk_bytes_;
  File scratch_;
  std::vector<EncodedText::Chunk> chunks_;
  std::vector<const WordCounter*> counter_of_chunk_;
  tbb::enumerable_thread_specific<WordCounter> counters_;
};

}  // namespace

absl::StatusOr<Corpus> Corpus::Read(const Options& options) {
  W2V_RETURN_IF_ERROR(Validate(options));
  absl::StatusOr<Corpus> corpus =
      WithThreads(options.ThreadCount(), [&]() -> absl::StatusOr<Corpus> {
        std::optional<Vocabulary> vocabulary;
        if (!options.read_vocab.empty()) {
          W2V_ASSIGN_OR_RETURN(vocabulary, ChooseListedWords(options));
        }
        W2V_ASSIGN_OR_RETURN(const MappedFile file,
                             MappedFile::Open(options.input, options.temp_dir));
        W2V_RETURN_IF_ERROR(CheckPlainText(file.bytes(), options.input));
        W2V_ASSIGN_OR_RETURN(File scratch, File::Scratch(options.temp_dir));

        Encoder encoder(file.bytes(), std::move(scratch));
        W2V_RETURN_IF_ERROR(encoder.Count());
        if (!vocabulary) {
          W2V_ASSIGN_OR_RETURN(vocabulary, ChooseCountedWords(encoder.counters(), options));
        }
        W2V_ASSIGN_OR_RETURN(EncodedText text, encoder.Encode(*vocabulary));
        if (text.tokens() == 0) {
          return Invalid("no word of {} occurs in {}", options.read_vocab, options.input);
        }
        EscapedWords escaped;
        for (const WordCounter* counter : encoder.counters()) Merge(counter->escaped(), escaped);
        return Corpus(*vocabulary, std::make_shared<EncodedText>(std::move(text)), escaped);
      });
  // The counters held every distinct token; return their memory before the matrices need it.
  malloc_trim(0);
  return corpus;
}

uint64_t Corpus::tokens() const { return text_->tokens(); }

}  // namespace w2v
