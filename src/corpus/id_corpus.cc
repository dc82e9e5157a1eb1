#include <algorithm>
#include <numeric>

#include "base/file.h"
#include "base/status.h"
#include "corpus/contents.h"

namespace w2v {
namespace {

absl::StatusOr<EncodedText> Encode(std::span<const std::vector<WordId>> sentences,
                                   const std::vector<WordId>& word_of_id,
                                   const std::string& temp_dir) {
  constexpr size_t kBufferTokens = size_t{1} << 16;
  W2V_ASSIGN_OR_RETURN(const File scratch, File::Scratch(temp_dir));
  std::vector<Token> buffer;
  size_t written = 0;
  const auto flush = [&] {
    const size_t first = std::exchange(written, written + buffer.size());
    absl::Status status = scratch.WriteAt(first * sizeof(Token), std::as_bytes(std::span(buffer)));
    buffer.clear();
    return status;
  };
  for (const std::vector<WordId>& sentence : sentences) {
    for (size_t place = 0; place < sentence.size(); ++place) {
      buffer.emplace_back(word_of_id[sentence[place]], place == 0);
      if (buffer.size() == kBufferTokens) W2V_RETURN_IF_ERROR(flush());
    }
  }
  W2V_RETURN_IF_ERROR(flush());
  if (written == 0) return Invalid("the sentences hold no ids");
  W2V_ASSIGN_OR_RETURN(MappedFile file, scratch.Map());
  return EncodedText(std::move(file), written);
}

}  // namespace

absl::StatusOr<Corpus> Corpus::FromIds(std::span<const std::vector<WordId>> sentences,
                                       size_t vocabulary_size, const std::string& temp_dir) {
  if (vocabulary_size > Token::kMaxWords) {
    return Invalid("a vocabulary holds at most {} words, not {}", Token::kMaxWords,
                   vocabulary_size);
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

  // Training needs frequent words first.
  std::vector<WordId> ids(vocabulary_size);
  std::iota(ids.begin(), ids.end(), 0);
  std::ranges::stable_sort(ids, std::greater<>(), [&](WordId id) { return counts[id]; });
  std::vector<WordId> word_of_id(vocabulary_size);
  std::vector<WordCount> words;
  for (const WordId id : ids) {
    word_of_id[id] = static_cast<WordId>(words.size());
    words.push_back({std::to_string(id), counts[id]});
  }
  W2V_ASSIGN_OR_RETURN(EncodedText text, Encode(sentences, word_of_id, temp_dir));
  return Corpus({.vocabulary = Vocabulary(std::move(words)),
                 .text = std::move(text),
                 .word_of_id = std::move(word_of_id)});
}

}  // namespace w2v
