#include <bit>
#include <cmath>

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
           {"1 2\na 1 0 1\n", "line 2: expected a word and 2 numbers, found 'a' and 3"},
           {"1 2\na 1,5 0,5\n", "line 2: '1,5' is not a number"},
           {"1 2\na 1 nan\n", "NaN"}}) {
    EXPECT_THAT(ErrorOf(Load(bytes)), HasSubstr(error));
  }
}

}  // namespace
}  // namespace w2v::test
