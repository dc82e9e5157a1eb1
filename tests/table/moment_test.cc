#include "table/moment.h"

#include "support/support.h"

namespace w2v::test {
namespace {

Moment Parsed(std::string_view text) { return ParseMoment(text).value_or(Moment{.whole = -1}); }

TEST(MomentTest, EverySpellingOfATimeGivesItsSeconds) {
  constexpr double kSeconds = 1292315160;  // date -ud '2010-12-14 08:26' +%s
  for (const char* text :
       {"2010-12-14 08:26:00", "2010-12-14T08:26Z", "2010/12/14 8:26", "20101214T082600",
        "2010-12-14T09:56:00+01:30", "2010-12-14 03:26:00-0500", "2010-12-14 08:26:00.000 UTC",
        "14/12/2010 08:26", "14.12.2010 08:26", "12/14/10 8:26 AM", "12/14/2010 8:26\u202Fam",
        "14-Dec-10 08:26", "December 14th, 2010 at 8:26", "Tue Dec 14 08:26:00 +0000 2010",
        "14/Dec/2010:08:26:00 +0000", "Tue, 14 Dec 2010 08:26:00 GMT"}) {
    EXPECT_EQ(Parsed(text).whole, kSeconds) << text;
    EXPECT_TRUE(Parsed(text).is_time()) << text;
  }
  EXPECT_EQ(Parsed("12:05 AM").whole, 300);
  EXPECT_EQ(Parsed("12:05 PM").whole, 12 * 3600 + 300);
  EXPECT_EQ(Parsed("1969-12-31 23:59:59.25").Since(Moment::OfTicks(-1000, 1000)), 0.25);
}

TEST(MomentTest, ADateSaysWhetherItsDayComesFirst) {
  EXPECT_EQ(Parsed("13/01/2011").kind, Moment::kDayFirst);
  EXPECT_EQ(Parsed("01/13/2011").kind, Moment::kMonthFirst);
  EXPECT_EQ(Parsed("02/02/2011").kind, Moment::kTime);
  const Moment either = Parsed("01/02/2011");
  EXPECT_EQ(either.kind, Moment::kEither);
  EXPECT_EQ(either.whole, Parsed("2011-01-02").whole);
  EXPECT_EQ(either.DayFirst().whole, Parsed("2011-02-01").whole);
}

TEST(MomentTest, NumbersKeepTheirOrderToTheLastDigit) {
  const std::vector<std::string> rising = {
      "-1e3", "-2", "1e-12", "1.5", "9", "+10", "1700000000000000001", "1700000000000000002",
      "1e30"};
  for (size_t k = 1; k < rising.size(); ++k) {
    EXPECT_FALSE(Parsed(rising[k]).is_time());
    EXPECT_TRUE(Parsed(rising[k - 1]).Before(Parsed(rising[k]))) << rising[k];
  }
}

TEST(MomentTest, OtherTextIsRefused) {
  for (const char* text : {"", "soon", "inf", "2011-02-30", "13/13/2011", "2011-01-01 25:00",
                           "10-12-01", "1,5", "2011-01-01 08:26 EST", "13:00 PM", "May 2011"})
    EXPECT_FALSE(ParseMoment(text)) << text;
}

}  // namespace
}  // namespace w2v::test
