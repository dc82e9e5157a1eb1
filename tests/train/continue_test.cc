#include "support/support.h"
#include "w2v/train.h"

namespace w2v::test {
namespace {

// Trains a model on five topics, and goes on with new text.
class ContinueTest : public testing::TestWithParam<Method> {
 protected:
  static Checkpoint Finish(absl::StatusOr<Trainer> trainer) {
    EXPECT_EQ(Get(trainer).Run({}), absl::OkStatus());
    return trainer->state();
  }

  Checkpoint GoOn(const Checkpoint& old, const std::string& text,
                  const std::string& held_out = "") {
    Options options = old.OptionsToContinue();
    options.threads = 1;
    options.inputs = {folder_.Write("new", text)};
    if (!held_out.empty()) options.validate = folder_.Write("held-out", held_out);
    return Finish(
        Trainer::Continue(Get(Corpus::Read(options, old.ReadingToContinue())), options, old));
  }

  Folder folder_;
};

TEST_P(ContinueTest, AbsentWordsKeepTheirVectorsAndCountsAddUp) {
  Options options = PlainOptions();
  std::tie(options.loss, options.optimizer, options.cbow) = GetParam();
  const std::string text = TopicText{5, 10, 1000, 10}.Generate();
  const Checkpoint old = Finish(Trainer::Start(Get(ReadText(text)), options));
  const std::string more = TopicText{2, 10, 50, 10}.Generate();
  // The held-out text has old words that the new one lacks.
  const Embeddings now =
      Get(GoOn(old, more, options.loss == Loss::kMultiLabel ? "" : text).Vectors());

  const Embeddings before = Get(old.Vectors());
  const Vocabulary added = Get(ReadText(more)).vocabulary();
  for (WordId id = 0; id < before.vocabulary.size(); ++id) {
    const auto& [word, count] = before.vocabulary.entries()[id];
    const std::optional<WordId> again = added.Find(word);
    EXPECT_EQ(now.vocabulary.entries()[id].count,
              count + (again ? added.entries()[*again].count : 0));
    EXPECT_EQ(std::ranges::equal(now.vectors[id], before.vectors[id]), !again) << word;
  }
}

INSTANTIATE_TEST_SUITE_P(Every, ContinueTest, testing::ValuesIn(EveryMethod()), NameOfMethod);

}  // namespace
}  // namespace w2v::test
