#include <algorithm>
#include <numeric>

#include "base/file.h"
#include "base/machine.h"
#include "base/status.h"
#include "base/text.h"
#include "corpus/contents.h"

namespace w2v {
namespace {

absl::StatusOr<EncodedText> Encode(std::span<const std::vector<WordId>> sentences,
                                   const std::vector<WordId>& word_of_id,
                                   const std::string& temp_dir) {
  constexpr size_t kBufferTokens = size_t{1} << 16;
  W2V_ASSIGN_OR_RETURN(const File scratch, File::Scratch(temp_dir));
  std::vector<Token> buffer;
  TokenWriter writer(scratch);
  for (const std::vector<WordId>& sentence : sentences) {
    for (size_t place = 0; place < sentence.size(); ++place) {
      if (buffer.size() == kBufferTokens) {
        W2V_RETURN_IF_ERROR(writer.Append(buffer));
        buffer.clear();
      }
      buffer.emplace_back(word_of_id[sentence[place]], place == 0);
    }
  }
  if (buffer.empty()) return Invalid("the sentences hold no ids");
  W2V_RETURN_IF_ERROR(writer.Append(buffer));
  return writer.Finish();
}

}  // namespace

absl::StatusOr<Corpus> Corpus::FromIds(std::span<const std::vector<WordId>> sentences,
                                       size_t vocabulary_size, const std::string& temp_dir,
                                       const Reading& reading) {
  if (vocabulary_size > Token::kMaxWords) {
    return Invalid("a vocabulary holds at most {} words, not {}", Token::kMaxWords,
                   vocabulary_size);
  }
  constexpr size_t kBytesPerId = 128;
  if (vocabulary_size > UsableMemory() / kBytesPerId) {
    return absl::ResourceExhaustedError(
        Format("a row for each of {} ids would not fit in memory; sparse ids can be keys instead",
               vocabulary_size));
  }
  std::vector<uint64_t> counts(vocabulary_size);
  for (size_t index = 0; index < sentences.size(); ++index) {
    for (const WordId id : sentences[index]) {
      if (id >= vocabulary_size) {
        return Invalid("sentence {} holds the id {}, but the vocabulary's size is {}", index, id,
                       vocabulary_size);
      }
      ++counts[id];
    }
  }

  if (const auto& known = reading.fixed_words ? reading.fixed_words : reading.old_words) {
    for (const auto& [word, count] : known->entries()) {
      const size_t id = ParseNumber<size_t>(word).value_or(vocabulary_size);
      if (id < vocabulary_size) counts[id] = count + (reading.fixed_words ? 0 : counts[id]);
    }
  }

  // Training needs frequent words first.
  std::vector<WordId> ids(vocabulary_size);
  std::ranges::iota(ids, 0);
  std::ranges::stable_sort(ids, std::greater<>(), [&](WordId id) { return counts[id]; });
  std::vector<WordId> word_of_id(vocabulary_size);
  std::vector<WordCount> words;
  for (const WordId id : ids) {
    word_of_id[id] = static_cast<WordId>(words.size());
    words.push_back({std::to_string(id), counts[id]});
  }
  W2V_ASSIGN_OR_RETURN(EncodedText text, Encode(sentences, word_of_id, temp_dir));
  const Fingerprint fingerprint{.order = text.hash()};
  std::vector<WordId> lone_words = LoneWords(text, vocabulary_size);
  return Corpus({.vocabulary = Vocabulary(std::move(words)),
                 .text = std::move(text),
                 .fingerprint = fingerprint,
                 .line_breaks = sentences.size(),
                 .output_order = std::move(word_of_id),
                 .key_type = KeyType::kRow,
                 .lone_words = std::move(lone_words)});
}

}  // namespace w2v
