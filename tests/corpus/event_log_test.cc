#include <algorithm>
#include <map>

#include "base/format.h"
#include "corpus/contents.h"
#include "support/tables.h"

namespace w2v::test {
namespace {

using testing::HasSubstr;

class EventLogTest : public TableFixture {
 protected:
  EventLogTest() {
    options_.column = "item";
    options_.group_by = "user";
    options_.order_by = "time";
  }

  std::string Log(const std::string& rows) { return Lines("log.csv", "user,item,time\n" + rows); }
};

TEST_F(EventLogTest, ARandomLogGivesTheLinesOfAStableSort) {
  Random random(1, Purpose::kClusters);
  std::string rows;
  std::vector<uint32_t> users;
  std::map<uint32_t, std::multimap<uint32_t, uint32_t>> events;
  for (int row = 0; row < 150000; ++row) {
    // One user has more events than stay in memory.
    const uint32_t user = row % 3 == 1 ? 5 : random.Below(3000);
    const uint32_t item = random.Below(100000);
    const uint32_t time = random.Below(500);
    rows += Format("{},{},{}\n", user, item, time);
    if (!events.contains(user)) users.push_back(user);
    events[user].emplace(time, item);
  }
  std::string expected;
  for (const uint32_t user : users) {
    std::optional<uint32_t> last;
    for (const auto [time, item] : events[user]) {
      expected += Format("{}{}", last && time - *last <= 20 ? " " : " | ", item);
      last = time;
    }
  }
  options_.gap = "20";
  EXPECT_TRUE(Log(rows) == expected.substr(3));
}

TEST_F(EventLogTest, RowsWithEmptyCellsAreSkippedAndCounted) {
  const std::string log = "user,item,time\nb,x,2\n,y,1\nNA,y,1\na,NA,1\nb, ,1\nb,z,\nb,p q,1\n";
  const Corpus corpus = Get(Read("log.csv", log));
  EXPECT_EQ(Decode(corpus), "p q x | NA");
  const TableCounts& counts = corpus.tables().counts;
  EXPECT_EQ(
      std::tuple(counts.rows, counts.without_group, counts.without_text, counts.without_order),
      std::tuple(7, 2, 1, 1));
  options_.order_by.clear();
  EXPECT_EQ(Lines("log.csv", log), "x z p q | NA");
}

TEST_F(EventLogTest, KeysKeepTheirSpellingButForAFloatExport) {
  EXPECT_EQ(Log("7,007,1\n07,1.0,2\n7,1e3,3\n7.0,x,4\n"), "007 1e3 | 1.0 | x");
  EXPECT_EQ(Log("7.0,1.0,1\n7.0,,2\n7.0,20.0,3\n"), "1 20");
  options_.inputs.push_back(folder_.Write("more.csv", "user,item,time\n7,1,2\n"));
  EXPECT_EQ(Decode(Get(Corpus::Read(options_))), "1 1 20");
}

TEST_F(EventLogTest, OnlyTypedIntegersAreIntegerKeys) {
  const auto type_of = [&](const std::string& name, std::string_view log) {
    return Get(Read(name, log)).contents().key_type;
  };
  EXPECT_EQ(type_of("log.csv", "user,item,time\n1,2,3\n"), KeyType::kText);
  EXPECT_EQ(type_of("log", R"({"user": 1, "item": [2.0, -3], "time": 3})"), KeyType::kInteger);
  EXPECT_EQ(type_of("log", R"({"user": 1, "item": "2", "time": 3})"), KeyType::kText);
}

TEST_F(EventLogTest, TheWholeColumnTellsDaysFromMonths) {
  const std::string rows = "u,a,01/02/2011\nu,b,02/01/2011\n";
  EXPECT_THAT(Log(rows), HasSubstr("log.csv, line 2); add -day-first 1"));
  EXPECT_EQ(Log(rows + "v,c,13/01/2011\n"), "b a | c");
  EXPECT_EQ(Log(rows + "v,c,01/13/2011\n"), "a b | c");
  EXPECT_THAT(Log("u,a,13/01/2011\nu,b,01/13/2011\n"), HasSubstr("spell them alike"));
  options_.day_first = true;
  EXPECT_EQ(Log(rows), "b a");
  EXPECT_THAT(Log("u,b,01/13/2011\n"), HasSubstr("-day-first 1 does not fit"));
  options_.day_first = false;
  EXPECT_EQ(Log(rows), "a b");
}

TEST_F(EventLogTest, OnlyALongerPauseThanTheGapStartsALine) {
  for (const char* gap : {"30m", "30min", "0.5h", "1800s"}) {
    options_.gap = gap;
    EXPECT_EQ(Log("u,a,2011-01-01 23:45\nu,b,2011-01-02 00:15\nu,c,2011-01-02 00:45:00.001\n"),
              "a b | c");
    EXPECT_EQ(Log("u,a,1600000000\nu,b,1600001800\nu,c,1600003601\n"), "a b | c");
    EXPECT_EQ(Log("u,a,1600000000000\nu,b,1600001800000\nu,c,1600003600001\n"), "a b | c");
  }
  EXPECT_THAT(Log("u,a,20110101\n"), HasSubstr("give -gap as a plain number"));
  options_.gap = "1d";
  EXPECT_EQ(Log("u,a,2011-01-01\nu,b,2011-01-02\nu,c,2011-01-04\n"), "a b | c");
  options_.gap = "soon";
  EXPECT_THAT(Log("u,a,1\n"), HasSubstr("-gap takes"));
}

TEST_F(EventLogTest, ABadTimeIsNamedByItsLine) {
  EXPECT_THAT(Log("u,a,1\nu,b,later\n"), HasSubstr("log.csv, line 3: -order-by needs a number"));
  EXPECT_THAT(Log("u,a,1\nu,b,2011-01-01\n"), HasSubstr("both the number '1'"));
}

}  // namespace
}  // namespace w2v::test
