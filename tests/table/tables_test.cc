#include "support/tables.h"

#include <absl/strings/str_replace.h>
#include <nlohmann/json.hpp>

#include "base/format.h"

namespace w2v::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class TableTest : public TableFixture {};

TEST_F(TableTest, CsvAsPeopleSaveItGivesTheCleanResult) {
  for (const char* file : {
           "id,text\n1,\"a, b\nc\"\n2,d \"e\"\n",
           "id,text\r\n1,\"a, b\r\nc\"\r\n\r\n2,\"d \"\"e\"\"\"",
           "id,text\r1,\"a, b\nc\"\r2,d \"e\"\r",
           "\xEF\xBB\xBFTEXT;id\n\"a, b\nc\";1\nd \"e\";2\n;\n",
           "sep=;\nid;Text\n1;\"a, b\nc\"\n2;d \"e\"\n",
           "Posts, by day\n\nid,note,text\n1,,\"a, b\nc\"\n2,x,d \"e\"\n",
           "Text,,\n,,\nid,text,note\n1,\"a, b\nc\",\n2,d \"e\",\n",
           "id, text\n1, \"a, b\nc\" \n2, d \"e\",\n",
           "id|text\n1|\"a, b\nc\"\nid|text\n2|d \"e\"\n",
           ",when,body\n0,2011-01-01,\"a, b\nc\"\n1,NA,d \"e\"\n",
           "1,\"a, b\nc\"\n2,d \"e\"\n",
           "body\n\"a, b\nc\"\nd \"e\"\n",
       })
    EXPECT_EQ(Lines("t.CSV", file), "a, b | c | d \"e\"") << file;
}

TEST_F(TableTest, ATsvFileNeedNotKnowOfQuotes) {
  EXPECT_EQ(Lines("t.tsv", "id\ttext\n1\t\"Hi\" he said\n2\t\"open\n3\t\"a \"\"b\"\"\"\n"),
            "\"Hi\" he said | \"open | a \"b\"");
}

TEST_F(TableTest, JsonLinesAreToldByTheirContent) {
  const auto corpus = Get(Read("dump", R"({"id": 1, "Text": "f\u00fcr a\nb", "x": [{"text": 1}]}
      {"Text": null, "n": NaN}

      {"id": 3}
      {"Text": ["new york", null, 12345678901234567890123]})"));
  EXPECT_EQ(Decode(corpus), "für a | b | new york 12345678901234567890123");
  EXPECT_TRUE(corpus.vocabulary().Find("new york"));
  EXPECT_THAT(corpus.tables().chosen_columns, ElementsAre("Text"));
  EXPECT_EQ(corpus.tables().counts.without_text, 2);
  EXPECT_EQ(Lines("dump", "[\"a\", \"b\"]\n[\"c\"]\n"), "a b | c");
  EXPECT_EQ(Lines("prose", "{\"so\" he said}\n"), "{\"so\" he said}");
  EXPECT_EQ(Lines("dump", "[1, 2]\n[3]\n"), "1 2 | 3");
  EXPECT_EQ(Lines("prose", "[1, 2] say so\n"), "[1, 2] say so");
  EXPECT_EQ(Lines("prose", "PAR1 is a gene\n"), "PAR1 is a gene");
}

TEST_F(TableTest, AColumnIsANameAPathOrANumber) {
  options_.column = "post.Body";
  EXPECT_EQ(Lines("t.jsonl", R"({"post": {"id": 1, "body": "a b"}, "body": "x"}
                                {"post": null}
                                {"post.body": "c"})"),
            "a b | c");
  options_.column = "2";
  EXPECT_EQ(Lines("t.csv", "x,a b,2\ny,c,3\n"), "a b | c");
  options_.column = "late";
  std::string sparse;
  for (int row = 0; row < 20000; ++row) sparse += "{\"early\": \"x\"}\n";
  EXPECT_EQ(Lines("t.jsonl", sparse + R"({"late": "a b"})"), "a b");
}

TEST_F(TableTest, AnUnclearColumnIsAnErrorThatListsThem) {
  EXPECT_THAT(
      Lines("t.csv", "id,title,body\n1,a,b\n"),
      HasSubstr("-column must say what to train on; its columns are 'id', 'title', 'body'"));
  EXPECT_THAT(Lines("t.jsonl", R"({"a": "x", "b": {"c": "y"}})"), HasSubstr("'a', 'b.c'"));
  for (const char* baskets :
       {"milk\teggs\tjam\nbread\tmilk\njam\ttea\n", "1\t2\n3\t4\n", "a b\nc d\n"})
    EXPECT_THAT(Lines("t.tsv", baskets), HasSubstr("-input-format text")) << baskets;
  EXPECT_THAT(Lines("t.csv", "id,text\n1,\"['a', 'b']\"\n2,[]\n"), HasSubstr("printed as text"));
  options_.input_format = InputFormat::kText;
  EXPECT_EQ(Lines("t.tsv", "milk\teggs\n"), "milk eggs");
  options_.input_format.reset();
  options_.column = "txet";
  EXPECT_THAT(Lines("t.csv", "id,text\n1,a\n"), HasSubstr("no column 'txet' for -column"));
  EXPECT_THAT(Lines("t.txt", "id,txet\n1,a\n"), HasSubstr("-input-format csv"));
}

TEST_F(TableTest, ACellThatSaysTextIsNotTheHeader) {
  EXPECT_EQ(Lines("t.csv", "id,body\n1,a b\n2,text\n3,c\n"), "a b | text | c");
  EXPECT_THAT(Lines("t.csv", "id,type,body\n1,image,a b\n2,text,c d\n3,video,e f\n"),
              HasSubstr("its columns are 'id', 'type', 'body'"));
}

TEST_F(TableTest, AMalformedRowIsNamedByItsLine) {
  std::string csv = "id,text\n";
  std::string json;
  for (int row = 0; row < 30000; ++row) {
    csv += "1,\"a\nb\"\n";
    json += "{\"text\": \"a b\"}\r\n\r\n";
  }
  for (const char* bad : {"1", "1,a,b", "1,\"a", "1,\"a\"b"})
    EXPECT_THAT(Lines("t.csv", csv + bad + "\n2,c\n"), HasSubstr("t.csv, line 60002: ")) << bad;
  for (const char* bad : {R"({"text": "a)", R"({"text": "a")", R"({"text" "a"})", "a b", "[1]",
                          R"({"text": "a"}{"text": "b"})", R"({"text": {"a": 1}})",
                          R"({"text": [[1]]})", R"({"text": tru})", "{\"text\": \"\xE9\"}"}) {
    EXPECT_THAT(Lines("t.jsonl", json + bad + "\n{}\n"), HasSubstr("t.jsonl, line 60001: ")) << bad;
  }
  EXPECT_THAT(Lines("t.json", "[\n {\"text\": \"a\"}\n]"),
              AllOf(HasSubstr("jq"), HasSubstr("t.json")));
}

TEST_F(TableTest, RandomCellsGiveWhatPlainTextDoes) {
  Random random(1, Purpose::kClusters);
  constexpr std::array kParts = {"a", "bb", " ", " ", "\n", ",", "\"", "\t", "é", "\r\n", ";"};
  std::string text;
  std::string csv = "text,id\n";
  std::string json;
  for (int row = 0; row < 4000; ++row) {
    std::string cell = "x";
    // A few cells are longer than a block.
    for (uint32_t left = random.Below(row % 1000 == 7 ? 400000 : 100); left > 0; --left)
      cell += kParts[random.Below(kParts.size())];
    text += cell + '\n';
    csv += Format("\"{}\",{}\n", absl::StrReplaceAll(cell, {{"\"", "\"\""}}), row);
    json += nlohmann::json({{"text", cell}}).dump() + '\n';
  }
  const std::string expected = Lines("t.txt", text);
  EXPECT_TRUE(Lines("t.csv", csv) == expected);
  EXPECT_TRUE(Lines("t.jsonl", json) == expected);
  EXPECT_TRUE(Decode(Get(Corpus::Read(options_, {.map_files = true}))) == expected);
}

TEST_F(TableTest, ASeparatorKeepsSpacesInItems) {
  for (const std::string separator : {",", "、", "\t"}) {
    options_.separator = separator;
    const auto corpus = Get(Read(
        "baskets.csv",
        absl::StrReplaceAll("whole milk; eggs;\r\n\r\n\"eggs\";\"12 pizza\n", {{";", separator}})));
    EXPECT_EQ(Decode(corpus), "whole milk eggs | eggs \"12 pizza");
    EXPECT_EQ(corpus.vocabulary().size(), 3);
  }
  options_.separator = "ab";
  EXPECT_THAT(Lines("t", "a"), HasSubstr("-separator takes one character"));
}

}  // namespace
}  // namespace w2v::test
