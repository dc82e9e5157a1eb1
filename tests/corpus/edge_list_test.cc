#include <set>

#include "base/format.h"
#include "corpus/contents.h"
#include "support/tables.h"

namespace w2v::test {
namespace {

using testing::HasSubstr;

class EdgeListTest : public TableFixture {
 protected:
  EdgeListTest() {
    options_ = Options::ForGraph();
    options_.directed = true;
  }

  // Each edge with its percentage of its source's weight, or else the error.
  std::string Edges(const std::string& name, std::string_view bytes) {
    const absl::StatusOr<Corpus> corpus = Read(name, bytes);
    if (!corpus.ok()) return ErrorOf(corpus);
    const auto& walks = corpus->contents().walks;
    if (!walks) return "no graph";
    const auto key = [&](NodeId node) {
      return corpus->vocabulary().word(walks->word_of_node[node]);
    };
    std::set<std::string> edges;
    for (NodeId node = 0; node < walks->graph->nodes(); ++node) {
      const Arcs arcs = walks->graph->ArcsOf(node);
      for (size_t arc = 0; arc < arcs.size(); ++arc)
        edges.insert(Format("{}>{}:{:.0f}", key(node), key(arcs.target(arc)),
                            100.0 * arcs.units(arc) / arcs.units()));
    }
    return Join(std::vector(edges.begin(), edges.end()), " ");
  }
};

TEST_F(EdgeListTest, EveryLayoutGivesTheSameEdges) {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"plain", "1 2 1\n1 3 3\n"},
           {"snap.txt", "# A graph, of people\n#From\tTo\n1\t2\t1\r\n\r\n#1\t9\t1\n1\t3\t3"},
           {"out.konect", "% asym\n% 2 3\n1  2\t1 1234567890\n 1 3\t3 1234567890 # a note\n"},
           {"a.mtx", "%%MatrixMarket matrix\n3 3 2\n1 2 1\n1 3 3\n"},
           {"a.csv", "\xEF\xBB\xBFMy graph;;\nu;v;w\n\"1\";2;0.5\n;;\nu;v;w\n1;3;1.5e0\n"},
           {"pandas.csv", ",a,b,c\n2,1,NaN,1\n0,1,2.0,1\n1,1,3.0,3\n"},
           {"gephi.csv", "Id,Target,Source,Type,Weight\n7,2,1,x,1\n8,3,1,x,3\n"},
           {"a.jsonl", R"({"a":1,"b":2,"c":1})"
                       "\n"
                       R"({"c":3,"a":1,"b":3})"}}) {
    EXPECT_EQ(Edges(name, text), "1>2:25 1>3:75") << name;
  }
}

TEST_F(EdgeListTest, WordsAreAHeaderOnlyIfTheyAreUsualNames) {
  EXPECT_EQ(Edges("a.tsv", "From\tTo\nNew York\tRome\n"), "New York>Rome:100");
  EXPECT_EQ(Edges("a", "ann bob\nbob cy\n"), "ann>bob:100 bob>cy:100");
  EXPECT_EQ(Edges("a", "node1 node2\nnode2 node1\n"), "node1>node2:100 node2>node1:100");
  EXPECT_EQ(Edges("a", "# tags\n#ai #ml\n#ml ann\n"), "#ai>#ml:100 #ml>ann:100");
  options_.header = true;
  EXPECT_EQ(Edges("a", "ann bob\nbob cy\n"), "bob>cy:100");
  options_.header = false;
  EXPECT_EQ(Edges("a", "from to\n"), "from>to:100");
}

TEST_F(EdgeListTest, ColumnsCanBeNamedOrIgnored) {
  options_.source = "c";
  options_.target = "1";
  EXPECT_EQ(Edges("a.csv", "a,b,c\nx,5,y\nz,1,y\n"), "y>x:50 y>z:50");
  options_.weight = "B";
  EXPECT_EQ(Edges("a.csv", "a,b,c\nx,4,y\nz,1,y\n"), "y>x:80 y>z:20");
  EXPECT_THAT(Edges("a.csv", "a,d,c\nx,4,y\n"), HasSubstr("no column 'B' for -weight"));
}

TEST_F(EdgeListTest, BadWeightsAreErrorsWithTheirLine) {
  EXPECT_THAT(Edges("a", "# c\n1 2 1\n1 3 -1\n"),
              HasSubstr("line 3: a weight must be finite and not negative"));
  EXPECT_THAT(Edges("a", "1 2\n1 3 1\n"), HasSubstr("line 1: the edge has no weight"));
  EXPECT_THAT(Edges("a.csv", "1;2;1\n1;3;0,5\n"), HasSubstr("line 2: a weight must be a number"));
  EXPECT_THAT(Edges("a", "1 2\n3\n"), HasSubstr("line 2: an edge needs two keys"));
  EXPECT_THAT(Edges("a", "# nothing\n"), HasSubstr("has no edges"));
  for (const std::string time : {"1082040961", "2011-12-31"}) {
    options_.weight.clear();
    EXPECT_THAT(Edges("a", "1 2 " + time),
                HasSubstr("looks like times, and not weights; -weight none"));
    options_.weight = "none";
    EXPECT_EQ(Edges("a", "1 2 " + time), "1>2:100");
  }
}

}  // namespace
}  // namespace w2v::test
