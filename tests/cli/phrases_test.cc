#include "w2v/phrases.h"

#include <cmath>

#include "support/command.h"

namespace w2v::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PhrasesTest : public CommandTest {
 protected:
  // 1,000 words; "new york city" occurs 10 times, and "york" 20.
  PhrasesTest() {
    std::string text;
    for (int line = 0; line < 10; ++line) text += "new york city\nyork\n";
    for (int word = 0; word < 960; ++word) text += Format("w{} ", word);
    folder_.Write("text", text);
  }
};

TEST_F(PhrasesTest, ScoresAsWord2phraseAndByNpmi) {
  ASSERT_TRUE(Run("w2v phrases -input text -threshold 20 -passes 2 -save-phrases -"));
  EXPECT_EQ(
      out_,
      "first\tsecond\tpass\tscore\nnew\tyork\t1\t25\nyork\tcity\t1\t25\nnew_york\tcity\t2\t49.5\n");
  ASSERT_TRUE(
      Run("w2v phrases -input text -threshold 25 -output - -save-phrases table | head -n 1"));
  EXPECT_EQ(out_, "new york city\n");
  ASSERT_TRUE(Run("w2v phrases -input text -score npmi -save-phrases table"));
  EXPECT_DOUBLE_EQ(Get(Phrases::Load(folder_ / "table")).entries()[0].score,
                   std::log(50) / std::log(100));
}

TEST_F(PhrasesTest, AppliesATableAndKeepsEveryLine) {
  folder_.Write("table", "a b\r\nb c\r\n\r\na_b\tc\t2\r\n");
  folder_.Write("one", "\n a  b c b c\r\n\r\na\rb");
  ASSERT_TRUE(Run("w2v phrases -read-phrases table -input one /dev/null <(echo b c | gzip)"));
  EXPECT_EQ(out_, "\na_b_c b_c\n\na\nb\nb_c\n");
  EXPECT_FALSE(Run("w2v phrases -read-phrases text -input one"));
  EXPECT_THAT(err_, HasSubstr("text, line 1: expected two words"));
}

TEST_F(PhrasesTest, ALongTextIsJoinedAsItsSentencesAre) {
  Random random(1);
  const Phrases table({{"a", "a"}, {"a", "b"}, {"a_a", "a_a", 2}});
  OutputFile file = Get(OutputFile::Open(folder_ / "table"));
  ASSERT_EQ(table.Save(file), absl::OkStatus());
  std::string text;
  std::string expected;
  while (text.size() < 1000000) {
    std::vector<std::string> sentence(random.Below(2) * random.Below(100));
    for (std::string& word : sentence) word = random.Below(8) == 0 ? "b" : "a";
    text += Join(sentence, " ") + "\r\n";
    expected += Join(table.Join(sentence), " ") + "\n";
  }
  folder_.Write("long", text);
  ASSERT_TRUE(Run("w2v phrases -read-phrases table -input long"));
  EXPECT_TRUE(out_ == expected);
  EXPECT_THAT(table.Join({"a", "a", "a", "a", "a", "b"}), ElementsAre("a_a_a_a", "a_b"));
}

TEST_F(PhrasesTest, TrainingJoinsAsTheCommandDoes) {
  ASSERT_TRUE(Run(R"(
    cat text in.txt >both
    w2v phrases -input both -passes 2 -output joined -save-phrases table
    train -input joined -output v; grep -c '^new_york_city ' v
    train -input both -phrases 2 -output - -save-phrases same -validate both | cmp - v; cmp table same
    train -input both -read-phrases table -output - | cmp - v)"))
      << err_;
}

}  // namespace
}  // namespace w2v::test
