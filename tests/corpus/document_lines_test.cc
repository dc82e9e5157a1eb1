#include "base/format.h"
#include "corpus/contents.h"
#include "support/tables.h"

namespace w2v::test {
namespace {

using testing::HasSubstr;

class DocumentLinesTest : public TableFixture {
 protected:
  DocumentLinesTest() { options_.documents = DocumentModel::kDbow; }

  // Each document's key and words, or else the error.
  static std::string Spelled(const absl::StatusOr<Corpus>& corpus) {
    if (!corpus.ok()) return ErrorOf(corpus);
    const auto& lines = corpus->contents().documents;
    if (!lines) return "no documents";
    std::vector<std::string> documents;
    for (const WordCount& key : lines->keys().entries()) documents.push_back(key.word + ":");
    for (size_t line = 0; line < lines->lines(); ++line) {
      for (size_t at = lines->StartOf(line); at < lines->StartOf(line + 1); ++at)
        documents[lines->RowsOf(line).front()] +=
            corpus->vocabulary().word(corpus->contents().text.tokens()[at].word());
    }
    return Join(documents, " ");
  }
  std::string Documents(const std::string& name, std::string_view bytes) {
    return Spelled(Read(name, bytes));
  }
};

TEST_F(DocumentLinesTest, EmptyDocumentsKeepTheirPlacesAndNoTextEndsOne) {
  const std::string expected = "0:ab 1: 2:cd";
  EXPECT_EQ(Documents("a.txt", "a b\r\n\r\nc </s> d"), expected);
  EXPECT_EQ(Documents("a.csv", "text\n\"a\nb\"\n\"\"\n\nc d\n"), expected);
  EXPECT_EQ(Documents("a.jsonl", R"({"text":["a","\n","b"]})"
                                 "\n{}\n"
                                 R"({"text":"c\rd\n"})"),
            expected);
  options_.phrases = 1;
  EXPECT_EQ(Documents("a.txt", "a b\n\nc </s> d\n"), expected);
  options_.separator = ",";
  EXPECT_EQ(Documents("a.txt", "a,b\n\nc,d\n"), expected);
}

TEST_F(DocumentLinesTest, RowsThatShareAKeyShareADocument) {
  options_.id_column = "who";
  EXPECT_EQ(Documents("a.csv", "who,said\nx,a\ny,\nx,b c\n,\n"), "x:abc y:");
  EXPECT_THAT(Documents("a.csv", "who,said\nx,a\n,b\n"),
              HasSubstr("line 3: the document has no key"));
  EXPECT_THAT(Documents("a.txt", "a b\n"), HasSubstr("is not named or shaped like a table"));
}

TEST_F(DocumentLinesTest, AGroupIsOneDocumentAcrossItsPauses) {
  options_.column = "item";
  options_.group_by = "user";
  options_.order_by = "time";
  options_.gap = "5";
  EXPECT_EQ(Documents("a.csv", "user,item,time\nv,c,90\nu,a,1\nv,b,2\n"), "v:bc u:a");
}

TEST_F(DocumentLinesTest, AFileIsOneDocumentWhateverItsLengthOrName) {
  options_.document_per = DocumentUnit::kFile;
  std::string lines;
  for (int line = 0; line < 100000; ++line) lines += "a\n";
  options_.inputs = {folder_.Write("1.csv", lines), folder_.Write("2", ""),
                     folder_.Write("3", "b\nc")};
  EXPECT_EQ(Spelled(Corpus::Read(options_)),
            Format("{0}1.csv:{1} {0}2: {0}3:bc", folder_ / "", std::string(100000, 'a')));
}

}  // namespace
}  // namespace w2v::test
