// Vector files as other programs write them.

#include "base/binary.h"
#include "base/format.h"
#include "support/support.h"
#include "w2v/formats.h"

namespace w2v::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class Number>
std::string BytesOfAll(std::initializer_list<Number> numbers) {
  std::string bytes;
  for (const Number number : numbers) bytes += BytesOf(number);
  return bytes;
}

class ForeignFileTest : public testing::Test {
 protected:
  ForeignFileTest() { folder_.Write("m.words.txt", "a\r\nb"); }

  void ExpectTheMatrix(const std::string& name, const std::string& bytes) {
    SCOPED_TRACE(testing::PrintToString(bytes));
    const Embeddings loaded = Get(LoadVectors(folder_.Write(name, bytes)));
    EXPECT_EQ(loaded.vocabulary.Find("a"), 0);
    EXPECT_EQ(loaded.vocabulary.Find("b"), 1);
    EXPECT_THAT(Flatten(loaded.vectors), ElementsAre(1, -2, 0.5, 3));
  }

  Folder folder_;
  std::string floats_ = BytesOfAll<float>({1, -2, 0.5, 3});
  std::string doubles_ = BytesOfAll<double>({1, -2, 0.5, 3});
  std::string halves_ = BytesOfAll<uint16_t>({0x3C00, 0xC000, 0x3800, 0x4200});
  std::string bfloats_ = BytesOfAll<uint16_t>({0x3F80, 0xC000, 0x3F00, 0x4040});
};

std::string Npy(std::string_view type, std::string_view values, bool by_columns = false) {
  const std::string header = Format("{{'descr': '{}', 'fortran_order': {}, 'shape': (2, 2), }}\n",
                                    type, by_columns ? "True" : "False");
  return Format("\x93NUMPY{}{}{}", BytesOfAll<uint16_t>({1, static_cast<uint16_t>(header.size())}),
                header, values);
}

TEST_F(ForeignFileTest, NpyHasAnyKindOfFloat) {
  ExpectTheMatrix("m.npy", Npy("<f8", doubles_));
  ExpectTheMatrix("m.npy", Npy("<f2", halves_));
  ExpectTheMatrix("m.npy", Npy("<V2", bfloats_));
  ExpectTheMatrix("m.npy", Npy(">f2", BytesOfAll<uint16_t>({0x3C, 0xC0, 0x38, 0x42})));
  ExpectTheMatrix("m.npy", Npy("<f4", BytesOfAll<float>({1, 0.5, -2, 3}), true));
  EXPECT_THAT(ErrorOf(LoadVectors(folder_.Write("m.npy", Npy("<i4", floats_)))),
              HasSubstr("not a matrix of floats"));
}

// The matrices all have the same values.
std::string Safetensors(const std::vector<std::string>& names, std::string_view type,
                        const std::string& values) {
  std::string header = R"({"__metadata__":{"format":"pt"})";
  for (const std::string& name : names) {
    header += Format(R"(,"{}":{{"dtype":"{}","shape":[2,2],"data_offsets":[0,{}]}})", name, type,
                     values.size());
  }
  return BytesOf<uint64_t>(header.size() + 1) + header + '}' + values;
}

TEST_F(ForeignFileTest, SafetensorsHasAnyKindOfFloatUnderAnyName) {
  ExpectTheMatrix("m.safetensors", Safetensors({"weight"}, "F64", doubles_));
  ExpectTheMatrix("m.safetensors", Safetensors({"weight"}, "F16", halves_));
  ExpectTheMatrix("m.safetensors", Safetensors({"other", "vectors"}, "BF16", bfloats_));
  const std::string unlisted = folder_.Write("n", Safetensors({"weight"}, "F32", floats_));
  EXPECT_EQ(Get(LoadVectors(unlisted)).vocabulary.word(1), "1");
  EXPECT_THAT(ErrorOf(LoadVectors(folder_.Write("n", Safetensors({"x", "y"}, "F32", floats_)))),
              HasSubstr("several matrices (x, y)"));
}

TEST_F(ForeignFileTest, TheProjectorsListMayHaveAHeaderAndMoreColumns) {
  for (const char* list : {"Word\na\nb\n", "count\tword\r\n9\ta\r\n3\tb\r\n", "x\ty\na\t1\nb\t2\n",
                           "a\tnoun\nb\t\n"}) {
    folder_.Write("m.words.tsv", list);
    ExpectTheMatrix("m.tsv", "1\t-2\n0.5\t3\n");
  }
  folder_.Write("m.words.tsv", "a\nb\n");
  EXPECT_THAT(ErrorOf(LoadVectors(folder_.Write("m.tsv", "n/a\t-2\n0.5\t3\n"))),
              HasSubstr("line 1: 'n/a' is not a number"));
}

// A skip-gram model with no n-grams. Version 0 is from before the magic number.
std::string FastText(int32_t version, double sample, const std::string& values) {
  const auto since_magic = [&](const std::string& bytes) { return version > 0 ? bytes : ""; };
  std::string bytes = since_magic(BytesOfAll<int32_t>({793712314, version})) +
                      BytesOfAll<int32_t>({2, 5, 5, 1, 5, 1, 2, 2, 0, 0, 0, 100}) +
                      BytesOf(sample) + BytesOfAll<int32_t>({2, 2, 0}) + BytesOf<int64_t>(20) +
                      since_magic(BytesOf<int64_t>(-1));
  for (const char word : {'a', 'b'}) bytes += std::string{word, '\0'} + BytesOf<int64_t>(10) + '\0';
  const std::string matrix = since_magic({'\0'}) + BytesOfAll<int64_t>({2, 2}) + values;
  return bytes + matrix + matrix;
}

TEST_F(ForeignFileTest, FastTextModelsOfEveryVersionLoad) {
  for (const int32_t version : {0, 11, 12})
    ExpectTheMatrix("m.bin", FastText(version, 1e-4, floats_));
  // gensim stores a count here, if it was given one.
  ExpectTheMatrix("m.bin", FastText(12, 5, floats_));
  EXPECT_THAT(ErrorOf(LoadVectors(folder_.Write("m.bin", FastText(13, 0, floats_)))),
              HasSubstr("it has version 13"));
}

}  // namespace
}  // namespace w2v::test
