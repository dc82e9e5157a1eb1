#include "objective/multi_label.h"

#include <map>
#include <set>

#include "corpus/contents.h"
#include "support/reference.h"
#include "support/support.h"

namespace w2v::test {
namespace {

Options MultiLabelOptions() {
  Options options = PlainOptions();
  options.loss = Loss::kMultiLabel;
  options.window = 2;
  options.prune = Prune::kNone;
  return options;
}

// Such as "a: b2 c1; b: a2".
std::string Spell(const LabelSets& sets, const Vocabulary& words, const Vocabulary& labels) {
  std::map<std::string, std::set<std::string>> sorted;
  for (WordId word = 0; word < sets.size(); ++word) {
    for (const auto [label, count] : sets[word]) {
      sorted[words.word(word)].insert(labels.word(label) + std::to_string(static_cast<int>(count)));
    }
  }
  std::string text;
  for (const auto& [word, seen] : sorted) {
    text += (text.empty() ? "" : "; ") + word + ":";
    for (const std::string& label : seen) text += " " + label;
  }
  return text;
}

std::string Labels(const std::string& text, const Options& options, size_t places_per_pass = 100) {
  const Corpus corpus = Get(ReadText(text, options));
  LabelSets sets = CollectLabels(corpus, options, places_per_pass);
  PruneLabels(ConfigOf(options), CountLabels(corpus), sets);
  const auto& tags = corpus.contents().labels;
  return Spell(sets, corpus.vocabulary(), tags ? tags->vocabulary : corpus.vocabulary());
}

TEST(LabelSets, HoldTheWordsWithinTheWindowOnTheSameLine) {
  Options options = MultiLabelOptions();
  for (const size_t places_per_pass : {1, 3, 100}) {
    EXPECT_EQ(Labels("a b c d\ne\nb a b", options, places_per_pass),
              "a: b3 c1; b: a3 b2 c1 d1; c: a1 b1 d1; d: b1 c1");
  }
  options.num_skips = 1;
  EXPECT_EQ(Labels("a a a a a a a", options), "a: a7");
}

TEST(LabelSets, EachScorePrunesItsOwnWay) {
  // Everything is beside x, and a most often; only a is beside y.
  const std::string text = "a x\na x\na x\na y\na y\nb x\nc x\n";
  Options options = MultiLabelOptions();
  options.prune = Prune::kCount;
  options.prune_threshold = 3;
  EXPECT_EQ(Labels(text, options), "a: x3; x: a3");
  options.prune = Prune::kPmi;
  options.prune_threshold = std::log(2.7);  // a with x has 1.68, and the others 2.8.
  EXPECT_EQ(Labels(text, options), "a: y2; b: x1; c: x1; x: b1 c1; y: a2");
  options.prune = Prune::kTfIdf;
  options.prune_threshold.reset();
  options.prune_top = 1;
  EXPECT_EQ(Labels(text, options), "a: y2; b: x1; c: x1; x: a3; y: a2");
}

TEST(LabelSets, TagsStayAlignedAcrossUnknownWords) {
  const Folder folder;
  Options options = MultiLabelOptions();
  options.window = 1;
  options.min_count = 2;
  options.labels = folder.Write("tags", "D J N\r\n\r\nD N");
  EXPECT_EQ(Labels("the rare cat\nthe cat\n", options), "cat: D1 J1; the: J1 N1");
}

TEST(LabelSets, MisalignedTagsNameTheLine) {
  const Folder folder;
  Options options = MultiLabelOptions();
  for (const auto& [tags, error] : std::vector<std::pair<std::string, std::string>>{
           {"A B\nC D\nE F G", "line 3 of .*in.txt has 3, but line 2 of .*tags has 2"},
           {"A B\nC D E\nF G H", "line 4 of .*in.txt has 2, but line 3 of .*tags has 3"},
           {"A B\nC D E\nF", "line 4 of .*in.txt has 2, but line 3 of .*tags has 1"},
           {"A B\nC D E", "line 4 of .*in.txt has 2, but .*tags has ended"},
           {"A B\nC D E\nF G\nH", "in.txt has ended, but line 4 of .*tags has 1"}}) {
    options.labels = folder.Write("tags", tags);
    EXPECT_THAT(ErrorOf(ReadText("a b\n\nc d e\nf g\n", options)), testing::ContainsRegex(error));
  }
}

// One batch of plain descent, from the same random model each time.
class MultiLabelTest : public testing::Test {
 protected:
  static constexpr size_t kWords = 91;
  static constexpr size_t kLabels = 23;
  static constexpr size_t kBatches = 2;
  static constexpr size_t kSize = 3;
  static constexpr RowLayout kLayout{kSize, 2, Optimizer::kSgd};

  MultiLabelTest() {
    for (size_t word = 0; word < kWords; ++word) {
      for (WordId label = 0; label < kLabels; ++label) {
        if (random_.Below(3 + word / 4 + label) == 0) sets_[word].push_back({label, 1});
      }
    }
  }

  static Model Start() {
    Model model = RandomModel(kWords, kLabels, kLayout);
    for (size_t word = 0; word < kWords; ++word) model[kInputs][word][kSize + 1] = -1;
    for (size_t label = 0; label < kLabels; ++label) model[kOutputs][label][kSize] = -0.5;
    return model;
  }

  // From the formula, for the words of batch 1.
  double Loss(const Model& model) const {
    double loss = 0;
    for (size_t word = 1; word < kWords; word += kBatches) {
      for (WordId label = 0; label < kLabels; ++label) {
        const double x = Dot(model[kInputs][word].data(), model[kOutputs][label].data(), kSize) +
                         model[kInputs][word][kSize + 1] + model[kOutputs][label][kSize];
        const bool one = std::ranges::count(sets_[word], label, &SeenLabel::label) > 0;
        loss -= std::log(Sigmoid(one ? x : -x));
      }
    }
    return loss;
  }

  static std::vector<float*> Places(Model& model) {
    std::vector<float*> places;
    for (Matrix* matrix : {&model[kInputs], &model[kOutputs]}) {
      for (size_t row = 0; row < matrix->rows(); ++row) {
        for (float& value : (*matrix)[row].first(kLayout.width())) places.push_back(&value);
      }
    }
    return places;
  }

  // The mean move over some rounds, in units of each side's rate.
  std::vector<double> MeanStep(int64_t zeros_per_one, int rounds, LossTotal& measured) {
    const LabelMatrix labels(sets_, kLabels, kBatches);
    Options options = MultiLabelOptions();
    options.negative = zeros_per_one;
    options.l2 = l2_;
    const Config config = ConfigOf(options);
    Model start = Start();
    const std::vector<float*> before = Places(start);
    std::vector<double> mean(before.size());
    for (int round = 0; round < rounds; ++round) {
      Model model = Start();
      const ModelView view(model);
      MultiLabel loss(labels, view, config);
      loss.StartBatch(1, 1, 1);
      while (loss.TrainGroup(random_, measured)) {
      }
      for (size_t index = 0; const float* after : Places(model)) {
        const double rate = index < kWords * kLayout.width() ? 1 : config.tuning.label_rate_share;
        mean[index] += (*after - *before[index]) / rate / rounds;
        ++index;
      }
    }
    return mean;
  }

  Random random_{1};
  LabelSets sets_{kWords};
  double l2_ = 0;
};

TEST_F(MultiLabelTest, TheExactStepIsTheGradientByFiniteDifferences) {
  LossTotal measured;
  const std::vector<double> step = MeanStep(0, 1, measured);
  Model model = Start();
  EXPECT_NEAR(measured.loss, Loss(model), 1e-2);
  EXPECT_EQ(measured.weight, kWords / kBatches * kLabels);
  for (size_t index = 0; float* place : Places(model)) {
    EXPECT_NEAR(step[index++], -Slope(*place, [&] { return Loss(model); }), 1e-3);
  }
}

TEST_F(MultiLabelTest, ThePenaltyPullsVectorsButNotBiases) {
  LossTotal measured;
  const std::vector<double> plain = MeanStep(0, 1, measured);
  l2_ = 0.5;
  const std::vector<double> penalised = MeanStep(0, 1, measured);
  const double penalty =
      0.5 * std::sqrt(static_cast<double>(LabelMatrix(sets_, kLabels, 1).ones()) / kWords);
  Model model = Start();
  for (size_t index = 0; const float* place : Places(model)) {
    const size_t row = index / kLayout.width();
    // A word pays in its own batch, and a label a share in each.
    const double share = row < kWords ? static_cast<double>(row % kBatches) : 1.0 / kBatches;
    const double pull = index % kLayout.width() < kSize ? share * penalty * *place : 0;
    EXPECT_NEAR(plain[index] - penalised[index], pull, 1e-4);
    ++index;
  }
}

TEST_F(MultiLabelTest, SampledZerosAgreeWithTheExactLossOnAverage) {
  LossTotal exact_loss;
  LossTotal sampled_loss;
  const std::vector<double> exact = MeanStep(0, 1, exact_loss);
  EXPECT_LT(RelativeError(MeanStep(1, 10000, sampled_loss), exact), 0.015);
  EXPECT_NEAR(sampled_loss.Mean(), exact_loss.Mean(), 0.005 * exact_loss.Mean());
  EXPECT_GT(RelativeError(MeanStep(1, 1, sampled_loss), exact), 0.2) << "it does sample";
}

}  // namespace
}  // namespace w2v::test
