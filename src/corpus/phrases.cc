#include "w2v/phrases.h"

#include <algorithm>
#include <array>
#include <tuple>

#include <absl/container/flat_hash_set.h>

#include "base/compress.h"
#include "base/documents.h"
#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"
#include "corpus/joining.h"

namespace w2v {
namespace {

constexpr std::array<std::string_view, 4> kHeading = {"first", "second", "pass", "score"};

// Tabs let a word hold spaces.
std::vector<std::string_view> FieldsOf(std::string_view line) {
  std::vector<std::string_view> fields = SplitFields(Trim(line, " \t"), "\t");
  for (std::string_view& field : fields) field = Trim(field, " ");
  return fields.size() > 1 ? fields : SplitFields(line);
}

absl::StatusOr<Phrases> Parse(std::string_view text, const std::string& path) {
  std::vector<Phrase> entries;
  LineReader lines(text);
  while (const auto line = lines.Next()) {
    const std::vector<std::string_view> fields = FieldsOf(*line);
    if (std::ranges::equal(fields, kHeading, {}, FoldCase)) continue;
    const size_t pass = fields.size() > 2 ? ParseNumber<size_t>(fields[2]).value_or(0) : 1;
    const std::optional<double> score = fields.size() > 3 ? ParseNumber<double>(fields[3]) : 0;
    if (fields.size() < 2 || fields.size() > 4 || pass < 1 || pass > Phrases::kMaxPasses ||
        !score) {
      return Invalid(
          "{}, line {}: expected two words, a pass from 1 to {} and a score such as 7.5, "
          "between tabs, not '{:.60}'",
          path, lines.number(), Phrases::kMaxPasses, *line);
    }
    entries.push_back({EscapeInvalid(fields[0]), EscapeInvalid(fields[1]), pass, *score});
  }
  return Phrases(std::move(entries));
}

}  // namespace

struct Phrases::Contents {
  std::vector<Phrase> entries;
  absl::flat_hash_set<std::tuple<size_t, std::string_view, std::string_view>> pairs;
  size_t passes = 0;
};

Phrases::Phrases(std::vector<Phrase> entries) {
  auto contents = std::make_shared<Contents>();
  contents->entries = std::move(entries);
  for (const Phrase& phrase : contents->entries) {
    contents->pairs.emplace(phrase.pass, phrase.first, phrase.second);
    contents->passes = std::max(contents->passes, phrase.pass);
  }
  contents_ = std::move(contents);
}

absl::StatusOr<Phrases> Phrases::Load(const std::string& path, const std::string& temp_dir) {
  return ParseLines(path, temp_dir, [&](std::string_view text) { return Parse(text, path); });
}

absl::Status Phrases::Save(OutputFile& file) const {
  std::string text = w2v::Join(kHeading, "\t") + '\n';
  for (const auto& [first, second, pass, score] : entries()) {
    for (const std::string& word : {first, second}) {
      if (word.find_first_of("\t\r\n") == std::string::npos && Trim(word, " ") == word) continue;
      return Invalid("the word '{:.60}' has white space that a phrase table cannot hold", word);
    }
    text += Format("{}\t{}\t{}\t{}\n", first, second, pass, Shortest(score));
  }
  return WriteCompressed(file, text);
}

std::span<const Phrase> Phrases::entries() const { return contents_->entries; }

size_t Phrases::passes() const { return contents_->passes; }

bool Phrases::Has(const Phrase& phrase) const {
  return contents_->pairs.contains({phrase.pass, phrase.first, phrase.second});
}

std::vector<std::string> Phrases::Join(std::vector<std::string> sentence) const {
  for (size_t pass = 1; pass <= passes(); ++pass) {
    std::vector<std::string> next;
    next.reserve(sentence.size());
    const auto joins_next = [&](size_t at) {
      return at + 1 < sentence.size() &&
             contents_->pairs.contains({pass, sentence[at], sentence[at + 1]});
    };
    JoinGreedily(0, sentence.size(), joins_next, [&](size_t at, bool joined) {
      next.push_back(joined ? Joined(sentence[at], sentence[at + 1]) : std::move(sentence[at]));
    });
    sentence = std::move(next);
  }
  return sentence;
}

}  // namespace w2v
