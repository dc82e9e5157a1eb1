#include "w2v/options.h"

#include <cmath>

#include "support/support.h"

namespace w2v::test {
namespace {

TEST(Options, RatesDefaultAsInWord2vec) {
  Options options;
  EXPECT_EQ(Recipe(options).first_rate, 0.025);
  options.cbow = true;
  EXPECT_EQ(Recipe(options).first_rate, 0.05);
  options.alpha = 0.2;
  EXPECT_DOUBLE_EQ(Recipe(options).last_rate, 0.00002);
}

TEST(Options, TheLibraryChecksWhatTheCommandDoes) {
  Options options;
  EXPECT_TRUE(Validate(options).ok());
  options.min_alpha = 0.5;
  EXPECT_THAT(ErrorOf(Validate(options)),
              testing::HasSubstr("-min-alpha 0.5 is above -alpha 0.025"));
  options.sample = NAN;
  EXPECT_EQ(ErrorOf(Validate(options)), "-sample takes a number from 0 to 1, not 'nan'");
  options.size = 0;
  EXPECT_EQ(ErrorOf(ReadText("a b", options)),
            "-size takes a whole number from 1 to 65536, not '0'");
}

}  // namespace
}  // namespace w2v::test
