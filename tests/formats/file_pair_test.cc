// A matrix and its word list must never be read as a mixed pair.

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <list>
#include <thread>

#include "base/format.h"
#include "support/support.h"
#include "w2v/formats.h"

namespace {

std::function<void()>& BeforeNameChange() {
  static std::function<void()> action;
  return action;
}

void RunBeforeNameChange() {
  // The action may change names too.
  if (!BeforeNameChange()) return;
  const std::function<void()> action = std::exchange(BeforeNameChange(), nullptr);
  action();
  BeforeNameChange() = action;
}

}  // namespace

// These replace the C library's, so that a test sees each state that a kill could leave.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" int rename(const char* from, const char* to) noexcept {
  RunBeforeNameChange();
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

extern "C" int unlink(const char* path) noexcept {
  RunBeforeNameChange();
  return unlinkat(AT_FDCWD, path, 0);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

namespace w2v::test {
namespace {

namespace fs = std::filesystem;

// The one word and the one number both say which run wrote them.
absl::Status SaveRun(int run, const std::string& path) {
  OutputFile file = Get(OutputFile::Open(path));
  return SaveVectors(MakeEmbeddings({{Format("run{}", run), {static_cast<float>(run)}}}),
                     FormatOfName(path), file, 1);
}

int LoadRun(const std::string& path) {
  const Embeddings loaded = Get(LoadVectors(path, {.threads = 1}));
  const auto run = static_cast<int>(loaded.vectors[0][0]);
  EXPECT_EQ(loaded.vocabulary.word(0), Format("run{}", run));
  return run;
}

// Copies of the folder, as a kill at each step of the save would leave it.
std::list<Folder> StatesWhileSaving(int run, const Folder& folder, const std::string& name) {
  std::list<Folder> states;
  BeforeNameChange() = [&] { fs::copy(folder / "", states.emplace_back() / ""); };
  const absl::Status status = SaveRun(run, folder / name);
  BeforeNameChange() = nullptr;
  EXPECT_EQ(status, absl::OkStatus());
  return states;
}

class FilePairTest : public testing::TestWithParam<std::string> {
 protected:
  Folder folder_;
  std::string name_ = GetParam();
  std::string list_ = WordListOf(name_, FormatOfName(name_));
};

TEST_P(FilePairTest, AKillAtAnyStepLeavesTheOldPairOrTheNew) {
  ASSERT_EQ(SaveRun(1, folder_ / name_), absl::OkStatus());
  std::vector<int> runs;
  for (const Folder& state : StatesWhileSaving(2, folder_, name_)) {
    runs.push_back(LoadRun(state / name_));
    // Other programs see only these two files.
    if (fs::exists(state / list_)) {
      const Folder visible;
      for (const std::string& name : {name_, list_}) fs::copy(state / name, visible / name);
      EXPECT_EQ(LoadRun(visible / name_), runs.back());
    }
    // The next save may be killed too.
    for (const Folder& later : StatesWhileSaving(3, state, name_))
      EXPECT_THAT(LoadRun(later / name_), testing::AnyOf(runs.back(), 3));
    EXPECT_EQ(LoadRun(state / name_), 3);
  }
  ASSERT_THAT(runs, testing::IsSupersetOf({1, 2}));
  EXPECT_TRUE(std::ranges::is_sorted(runs));
  EXPECT_THAT(folder_.List(), testing::UnorderedElementsAre(name_, list_));
}

TEST_P(FilePairTest, TwoWritersAndAReaderNeverMixRuns) {
  ASSERT_EQ(SaveRun(0, folder_ / name_), absl::OkStatus());
  std::atomic<int> writing = 2;
  const auto write = [&](int first) {
    for (int run = first; run < first + 15; ++run)
      EXPECT_EQ(SaveRun(run, folder_ / name_), absl::OkStatus());
    --writing;
  };
  const std::jthread one(write, 100);
  const std::jthread other(write, 200);
  while (writing > 0) LoadRun(folder_ / name_);
  EXPECT_THAT(LoadRun(folder_ / name_), testing::AnyOf(114, 214));
  EXPECT_THAT(folder_.List(), testing::UnorderedElementsAre(name_, list_));
}

INSTANTIATE_TEST_SUITE_P(, FilePairTest, testing::Values("m.npy", "m.npy.gz", "m.tsv"));

}  // namespace
}  // namespace w2v::test
