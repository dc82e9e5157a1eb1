// Micro-benchmarks of each stage, on generated data.

#include <algorithm>
#include <cmath>
#include <string>

#include <benchmark/benchmark.h>

#include "base/file.h"
#include "base/format.h"
#include "base/random.h"
#include "corpus/word_counter.h"
#include "kernel/kernels.h"
#include "sampling/noise.h"
#include "w2v/formats.h"
#include "w2v/instruction_set.h"
#include "w2v/search.h"
#include "w2v/train.h"

namespace w2v {
namespace {

// One line of words with Zipf's frequencies.
const std::string& ZipfText() {
  static const std::string kText = [] {
    Random random(1);
    std::string text;
    while (text.size() < size_t{8} << 20) {
      text += Format("w{} ", static_cast<int>(std::pow(50000.0F, random.Unit())));
    }
    return text;
  }();
  return kText;
}

Corpus ZipfCorpus() {
  const File file = File::Scratch("").value();
  if (const absl::Status status = file.Write(ZipfText()); !status.ok()) {
    throw absl::BadStatusOrAccess(status);
  }
  Options options;
  options.inputs = {Format("/dev/fd/{}", file.descriptor())};
  return Corpus::Read(options).value();
}

Embeddings RandomEmbeddings(size_t rows, size_t size) {
  Random random(1);
  Matrix vectors = Matrix::Zeros(rows, size).value();
  for (size_t row = 0; row < rows; ++row) {
    for (float& value : vectors[row]) value = 0.5F * (random.Unit() - 0.5F);
  }
  return {Vocabulary(std::vector<WordCount>(rows, {"word"})), std::move(vectors)};
}

void Count(benchmark::State& state, const char* unit, size_t per_iteration) {
  state.counters[unit] = {static_cast<double>(per_iteration),
                          benchmark::Counter::kIsIterationInvariantRate};
}

// A default skip-gram tile whose rows are all in the cache.
void TrainTile(benchmark::State& state) {
  constexpr size_t kOutputs = 18;
  const auto size = static_cast<size_t>(state.range(0));
  const std::string instruction_set = InstructionSets().at(state.range(1));
  state.SetLabel(instruction_set);
  UseInstructionSet(instruction_set).IgnoreError();
  const Kernels kernels = BestKernels();
  UseInstructionSet(InstructionSets().front()).IgnoreError();

  Matrix rows = RandomEmbeddings(kGroup + kOutputs, size).vectors;
  Tile tile;
  for (size_t i = 0; i < kGroup; ++i) tile.inputs[i] = tile.input_steps[i] = rows[i].data();
  for (size_t& j = tile.output_count; j < kOutputs; ++j) {
    tile.outputs[j] = rows[kGroup + j].data();
    tile.weights[j] = {1, -1, 1, -1};
  }
  for ([[maybe_unused]] auto iteration : state) kernels.train(tile, size, 1e-6F);
  Count(state, "multiply-adds", 3 * kGroup * kOutputs * size);
}
BENCHMARK(TrainTile)
    ->ArgNames({"size", "simd"})
    ->ArgsProduct(
        {{16, 100, 300},
         benchmark::CreateDenseRange(0, static_cast<int64_t>(InstructionSets().size()) - 1, 1)});

void OptimizeRow(benchmark::State& state) {
  constexpr size_t kPadded = Matrix::StrideFor(100);
  const auto optimizer = static_cast<Optimizer>(state.range(0));
  const Kernels kernels = BestKernels();
  state.SetLabel(Name(optimizer));
  Matrix rows = Matrix::Zeros(2, kPadded + StateFloats(optimizer, kPadded)).value();
  std::ranges::fill(rows[0], InitialState(optimizer));
  for ([[maybe_unused]] auto iteration : state)
    kernels.optimize(optimizer, rows[0].data(), rows[1].data(), kPadded, 1, 0.1F);
}
BENCHMARK(OptimizeRow)->ArgName("optimizer")->DenseRange(0, 2);

void CountWords(benchmark::State& state) {
  const SharedBytes whole{ZipfText(), nullptr};
  const std::string_view text = whole.bytes;
  ByteStream stream(text);
  for ([[maybe_unused]] auto iteration : state) {
    WordCounter counter(Tokenizer(Tokenize::kSpaces, false));
    const auto scan = [&](const Piece& piece) {
      benchmark::DoNotOptimize(counter.Scan(piece, 0));
      return absl::OkStatus();
    };
    CutDocument({"", stream, &whole}, scan).IgnoreError();
  }
  Count(state, "bytes", text.size());
}
BENCHMARK(CountWords);

void DrawNoise(benchmark::State& state) {
  const NoiseDistribution noise(ZipfCorpus().vocabulary().entries(), Noise::kUnigram, 0.75);
  Random random(1);
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(noise.Draw(random.Next()));
}
BENCHMARK(DrawNoise);

void TrainEpoch(benchmark::State& state) {
  const Corpus corpus = ZipfCorpus();
  Options options;
  options.cbow = state.range(0) != 0;
  options.threads = state.range(1);
  options.iter = 1;
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(Train(corpus, options).value());
  Count(state, "tokens", corpus.tokens());
}
BENCHMARK(TrainEpoch)->ArgNames({"cbow", "threads"})->ArgsProduct({{0, 1}, {1, 2}})->UseRealTime();

void SaveText(benchmark::State& state) {
  const Embeddings embeddings = RandomEmbeddings(10000, 100);
  OutputFile file = OutputFile::Open("/dev/null").value();
  for ([[maybe_unused]] auto iteration : state) {
    if (!SaveVectors(embeddings, VectorFormat::kText, file, 1).ok())
      state.SkipWithError("not saved");
  }
  Count(state, "numbers", 10000 * 100);
}
BENCHMARK(SaveText);

void FindNearest(benchmark::State& state) {
  const WordSpace space(RandomEmbeddings(30000, 100), 1);
  const Matrix queries = RandomEmbeddings(static_cast<size_t>(state.range(0)), 100).vectors;
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(space.Nearest(queries, 10, 30000));
  Count(state, "queries", queries.rows());
}
BENCHMARK(FindNearest)->ArgName("queries")->Arg(1)->Arg(256);

}  // namespace
}  // namespace w2v

BENCHMARK_MAIN();
