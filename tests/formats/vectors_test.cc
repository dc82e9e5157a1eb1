#include <bit>
#include <cmath>
#include <ranges>

#include "base/binary.h"
#include "base/format.h"
#include "support/support.h"
#include "w2v/formats.h"

namespace w2v::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

absl::StatusOr<std::string> Save(const Embeddings& embeddings, VectorFormat format) {
  const Folder folder;
  OutputFile file = Get(OutputFile::Open(folder / "v"));
  if (absl::Status status = SaveVectors(embeddings, format, file); !status.ok()) return status;
  return folder.Read("v");
}

absl::StatusOr<Embeddings> Load(const std::string& bytes) {
  return LoadVectors(Folder().Write("v", bytes));
}

TEST(SaveVectors, WritesWord2vecsLayouts) {
  const Embeddings embeddings = MakeEmbeddings({{"a", {1, -0.5}}, {"é", {0, 2}}});
  EXPECT_EQ(Get(Save(embeddings, VectorFormat::kText)), "2 2\na 1 -0.5\né 0 2\n");
  EXPECT_EQ(Get(Save(embeddings, VectorFormat::kBinary)),
            "2 2\na \0\0\x80\x3F\0\0\0\xBF\né \0\0\0\0\0\0\0\x40\n"s);
}

TEST(SaveVectors, RefusesNaN) {
  EXPECT_THAT(ErrorOf(Save(MakeEmbeddings({{"a", {1}}, {"b", {NAN}}}), VectorFormat::kBinary)),
              HasSubstr("'b' is not finite"));
}

// Any finite bit pattern, so the longest spellings and bytes that look like text both occur.
Embeddings RandomBits(size_t rows, size_t columns, Random& random) {
  std::vector<std::pair<std::string, std::vector<float>>> words;
  while (words.size() < rows) {
    std::vector<float> values;
    while (values.size() < columns) {
      const auto value = std::bit_cast<float>(static_cast<uint32_t>(random.Next()));
      if (std::isfinite(value)) values.push_back(value);
    }
    words.emplace_back(std::to_string(words.size()), values);
  }
  return MakeEmbeddings(words);
}

TEST(Vectors, EveryFloatRoundTripsInOrder) {
  Random random(1);
  for (size_t trial = 0; trial < 40; ++trial) {
    const Embeddings saved =
        trial == 0 ? RandomBits(3000, 67, random) : RandomBits(3, 1 + trial % 4, random);
    for (const VectorFormat format : {VectorFormat::kText, VectorFormat::kBinary}) {
      const Embeddings loaded = Get(Load(Get(Save(saved, format))));
      EXPECT_TRUE(std::ranges::equal(loaded.vocabulary.entries(), saved.vocabulary.entries()));
      EXPECT_TRUE(Flatten(loaded.vectors) == Flatten(saved.vectors));
    }
  }
}

TEST(Vectors, EveryFormatLoadsBackWholeLimitedAndMapped) {
  Random random(2);
  const Embeddings saved = RandomBits(40, 5, random);
  const std::vector<float> values = Flatten(saved.vectors);
  for (const std::string extension : {".vec", ".bin", ".glove", ".npy", ".safetensors", ".tsv"}) {
    for (const char* compression : {"", ".gz", ".zst"}) {
      const Folder folder;
      OutputFile file = Get(OutputFile::Open(folder / ("v" + extension + compression)));
      const VectorFormat format = FormatOfName(file.path());
      ASSERT_EQ(ExtensionOf(format), extension);
      ASSERT_EQ(SaveVectors(saved, format, file), absl::OkStatus());
      const Embeddings all = Get(LoadVectors(file.path()));
      EXPECT_TRUE(std::ranges::equal(all.vocabulary.entries(), saved.vocabulary.entries()));
      EXPECT_EQ(Flatten(all.vectors), values) << file.path();
      const bool mmap = format == VectorFormat::kNpy || format == VectorFormat::kSafetensors;
      EXPECT_EQ(LoadVectors(file.path(), {.mmap = true}).ok(), mmap);
      const Embeddings three = Get(LoadVectors(file.path(), {.limit = 3, .mmap = mmap}));
      EXPECT_EQ(three.vocabulary.size(), 3);
      EXPECT_THAT(Flatten(three.vectors), testing::ElementsAreArray(values.data(), 15));
    }
  }
}

TEST(SaveVectors, RefusesAWordThatWouldBreakItsRow) {
  const Embeddings spaced = MakeEmbeddings({{"New York", {1}}});
  EXPECT_THAT(ErrorOf(Save(spaced, VectorFormat::kText)), HasSubstr("'New York' has white space"));
  EXPECT_EQ(Get(Load(Get(Save(spaced, VectorFormat::kSafetensors)))).vocabulary.word(0),
            "New York");
  EXPECT_FALSE(Save(MakeEmbeddings({{"a\nb", {1}}}), VectorFormat::kSafetensors).ok());
}

TEST(LoadVectors, AShortArrayReportsRowsPromisedAndFound) {
  const Embeddings saved = MakeEmbeddings({{"a", {1, 2}}, {"b", {3, 4}}});
  for (const VectorFormat format : {VectorFormat::kNpy, VectorFormat::kSafetensors}) {
    const std::string bytes = Get(Save(saved, format));
    EXPECT_THAT(ErrorOf(Load(bytes.substr(0, bytes.size() - 6))),
                HasSubstr("promises 2 rows of 2 numbers, but it has 1"));
  }
  EXPECT_THAT(ErrorOf(Load(Get(Save(saved, VectorFormat::kNpy)))), HasSubstr("v.words.txt"));
}

TEST(LoadVectors, TakesFilesAsOtherProgramsSaveThem) {
  for (const std::string& bytes :
       {"2 2\nab 1.000000 0.000000 \ncd 0.000000 2.000000 \n"s, "ab 1 0\ncd 0 2e0"s,
        "\xEF\xBB\xBF"
        "2 2\r\n\r\nab\t1\t0\r\ncd  0  2\r\n\r\n"s,
        "2 2\nab \0\0\x80\x3F\0\0\0\0cd \0\0\0\0\0\0\0\x40"s}) {
    const Embeddings loaded = Get(Load(bytes));
    EXPECT_EQ(loaded.vocabulary.Find("ab"), 0) << bytes;
    EXPECT_EQ(loaded.vocabulary.Find("cd"), 1);
    EXPECT_THAT(Flatten(loaded.vectors), ElementsAre(1, 0, 0, 2));
  }
}

TEST(LoadVectors, KeepsOddWordsWhole) {
  for (const std::string& word : {std::string(5000, 'g'), "a\u00A0b"s}) {
    EXPECT_EQ(Get(Load("1 2\n" + word + " 1 0\n")).vocabulary.word(0), word);
  }
  EXPECT_EQ(Get(Load("1 2\ncaf\xE9 1e-60 0\n")).vocabulary.word(0), R"(caf\xE9)");
}

std::vector<std::string> WordsOf(const Embeddings& embeddings) {
  return {std::from_range,
          embeddings.vocabulary.entries() | std::views::transform(&WordCount::word)};
}

TEST(LoadVectors, TheLastFieldsAreTheVector) {
  EXPECT_THAT(WordsOf(Get(Load("3 2\na 1 0\nnew york 0 1\nb 1 1\n"))),
              ElementsAre("a", "new york", "b"));
  EXPECT_THAT(WordsOf(Get(Load("1 2\na 1 0 1"))), ElementsAre("a 1"));
  EXPECT_THAT(WordsOf(Get(Load("route 66 1 0\n. . . 0 1\nb 1 1\n"))),
              ElementsAre("route 66", ". . .", "b"));
}

// From one to six different words, each of up to three parts.
std::vector<std::string> RandomWords(const std::vector<std::string>& parts, Random& random) {
  std::vector<std::string> words;
  for (uint32_t left = 1 + random.Below(6); left > 0; --left) {
    std::string word;
    for (uint32_t more = random.Below(4); more > 0; --more)
      word += parts[random.Below(parts.size())];
    if (!std::ranges::contains(words, word)) words.push_back(word);
  }
  return words;
}

Embeddings WithRandomVectors(const std::vector<std::string>& words, size_t columns,
                             Random& random) {
  std::vector<WordCount> entries;
  entries.reserve(words.size());
  for (const std::string& word : words) entries.push_back({word});
  return {Vocabulary(std::move(entries)), RandomMatrix(words.size(), columns, random, 1)};
}

// As gensim writes them: whatever the word holds, then a space.
std::string Unchecked(const Embeddings& embeddings, VectorFormat format) {
  const Matrix& vectors = embeddings.vectors;
  std::string bytes =
      format == VectorFormat::kGlove ? "" : Format("{} {}\n", vectors.rows(), vectors.columns());
  for (WordId row = 0; row < vectors.rows(); ++row) {
    bytes += embeddings.vocabulary.word(row);
    if (format == VectorFormat::kBinary) bytes += ' ';
    for (const float value : vectors[row])
      bytes += format == VectorFormat::kBinary ? BytesOf(value) : Format(" {}", value);
    if (format != VectorFormat::kBinary) bytes += '\n';
  }
  return bytes;
}

TEST(LoadVectors, KeepsWordsThatAreEmptyOrHoldTabsAndCrs) {
  Random random(3);
  for (size_t trial = 0; trial < 900; ++trial) {
    const auto words = RandomWords({"a", "é", "\r", "\t", "1", "0.12345", "-", "\u00A0"}, random);
    const Embeddings saved = WithRandomVectors(words, 2 + random.Below(20), random);
    const std::string bytes = Unchecked(
        saved,
        std::array{VectorFormat::kText, VectorFormat::kBinary, VectorFormat::kGlove}[trial % 3]);
    SCOPED_TRACE(testing::PrintToString(bytes));
    // With no header, a first word that ends in a tab and a number could be one more column.
    if (trial % 3 == 2 && std::ranges::any_of(words, [](const std::string& word) {
          return word.contains("\t1") || word.contains("\t0") || word.contains("\t-");
        }))
      continue;
    const Embeddings loaded = Get(Load(bytes));
    ASSERT_EQ(WordsOf(loaded), words);
    ASSERT_EQ(Flatten(loaded.vectors), Flatten(saved.vectors));
  }
}

TEST(LoadVectors, TheCheckOfALongFilesStartTakesCrsInWords) {
  Random random(4);
  std::vector<std::string> words;
  while (words.size() < 300) words.push_back(Format("w{}\r", words.size()));
  EXPECT_EQ(
      WordsOf(Get(Load(Unchecked(WithRandomVectors(words, 50, random), VectorFormat::kGlove)))),
      words);
}

TEST(Vectors, EveryFormatReturnsEveryWordOrNamesOneThatWill) {
  const std::vector<std::string> parts = {"a",    "b", "é",      "単",     "word",   "2",  "0.125",
                                          "\"",   " ", "\t",     "\r",     "\n",     "\v", "\\xE9",
                                          "</s>", "#", "\uFEFF", "\u00A0", "\u2028", "PK", "BZh9"};
  Random random(5);
  const Folder folder;
  for (int trial = 0; trial < 60; ++trial) {
    const std::vector<std::string> words = RandomWords(parts, random);
    const Embeddings saved = WithRandomVectors(words, 1 + random.Below(3), random);
    const auto round_trip = [&](const std::string& extension, VectorFormat format) {
      SCOPED_TRACE(extension + testing::PrintToString(words));
      OutputFile file = Get(OutputFile::Open(folder / ("v" + extension)));
      const absl::Status status = SaveVectors(saved, format, file, 1);
      if (!status.ok()) return ErrorOf(status);
      const Embeddings loaded = Get(LoadVectors(file.path(), {.threads = 1}));
      EXPECT_EQ(WordsOf(loaded), words);
      EXPECT_EQ(Flatten(loaded.vectors), Flatten(saved.vectors));
      return std::string();
    };
    ASSERT_EQ(round_trip(".model", VectorFormat::kCheckpoint), "");
    ASSERT_EQ(round_trip(".fasttext", VectorFormat::kFastText), "");
    const bool safetensors_can = round_trip(".safetensors", VectorFormat::kSafetensors).empty();
    for (const std::string extension : {".vec", ".bin", ".glove", ".npy", ".tsv"}) {
      const std::string error = round_trip(extension, FormatOfName(extension));
      if (error.empty()) continue;
      EXPECT_THAT(error, testing::EndsWith(safetensors_can ? "a .safetensors or .model file can"
                                                           : "a .model file can"));
    }
  }
}

TEST(LoadVectors, NamesWhatIsWrong) {
  for (const auto& [bytes, error] : std::vector<std::pair<std::string, std::string>>{
           {"", "holds no vectors"},
           {"3 2\na 1 0\nb 0 1\n", "promises 3 rows of 2 numbers, but read as text it has 2"},
           {"1 2\na 1 0\nb 0 1\n", "promises 1 rows"},
           {"2 1\na \0\0\x80\x3F"
            "b \0\0"s,
            "read as binary it has 1 and part of another"},
           {"99999999999 99999999999\na 1\n", "promises"},
           {"2 2\na 1 0\nb 0.25\n", "line 3: expected a word and 2 numbers, found 'b' and 1"},
           {"\x80\x04\x95 pickled", "save_word2vec_format"},
           {"1 1\na 1\nb 1\nc 1\n", "read as text it has more"},
           {"0.5\t0.25\n", "has no words of its own; put one on each line of"},
           {"1 2\na 0.125 0 1\n", "line 2: expected a word and 2 numbers, found 'a' and 3"},
           {"1 2\na 1,5 0,5\n", "line 2: '1,5' is not a number"},
           {"1 2\na 1 nan\n", "NaN"}}) {
    EXPECT_THAT(ErrorOf(Load(bytes)), HasSubstr(error));
  }
}

}  // namespace
}  // namespace w2v::test
