#include <cmath>
#include <cstring>
#include <ranges>

#include <pybind11/numpy.h>
#include <unsupported/Eigen/SpecialFunctions>

#include "app/export.h"
#include "base/status.h"
#include "base/text.h"
#include "bridge.h"
#include "epochs.h"
#include "formats/checkpoint_file.h"
#include "options/stored.h"
#include "space.h"
#include "w2v/cluster.h"
#include "w2v/evaluate.h"

namespace w2v::python {
namespace {

using Terms = std::vector<std::pair<decltype(Term::word_or_vector), float>>;

std::vector<Term> AsTerms(const Terms& pairs) {
  std::vector<Term> terms;
  for (const auto& [what, weight] : pairs) terms.push_back({what, weight});
  return terms;
}

py::bytearray AsBytes(std::span<const float> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

Export ParseExport(const Settings& settings) {
  Export choice;
  Check(Apply(settings, choice.flags()));
  return choice;
}

Space Load(const std::string& path, size_t limit, bool mmap, const Settings& settings, int threads,
           const std::string& temp_dir) {
  std::optional<Checkpoint> model;
  const Loading loading{limit, mmap, ParseExport(settings).which, threads, &model, temp_dir};
  Embeddings embeddings = WithoutGil([&] { return LoadVectors(path, loading); });
  return {std::move(embeddings), model, loading.which, threads, temp_dir};
}

Space FromArray(const std::vector<std::string>& words, const std::vector<uint64_t>& counts,
                const py::array_t<float, py::array::c_style | py::array::forcecast>& rows,
                bool integer_keys) {
  if (rows.ndim() != 2 || rows.size() == 0 || std::cmp_not_equal(rows.shape(0), words.size()))
    throw py::value_error("the matrix must have one row for each key, and must not be empty");
  Matrix vectors = Check(Matrix::Zeros(words.size(), rows.shape(1)));
  std::vector<WordCount> entries;
  for (const auto [row, word] : std::views::enumerate(words)) {
    std::copy_n(rows.data(row), vectors.columns(), vectors[row].begin());
    if (!AllFinite(vectors[row]))
      throw py::value_error(Format("the vector of '{}' is not finite", word));
    entries.push_back({word, counts.size() == words.size() ? counts[row] : 0});
  }
  return {{Vocabulary(std::move(entries)), std::move(vectors), nullptr,
           integer_keys ? KeyType::kInteger : KeyType::kText},
          std::nullopt,
          WhichVectors::kInput,
          0};
}

// Empty for vectors that were not trained here.
Settings OptionsOf(const Space& space) {
  if (!space.model) return {};
  Options options = space.model->OptionsToResume();
  return StoredSettings(TrainingOptions(options));
}

Space OtherSide(const Space& space, bool documents) {
  if (!space.model) throw py::value_error("these vectors came without a model");
  if (!documents && !space.model->has_word_vectors())
    throw py::value_error("the words were not trained; add train_words=True");
  const WhichVectors which = documents ? WhichVectors::kDocuments : WhichVectors::kInput;
  return {WithoutGil([&] { return space.model->Vectors(which); }), space.model, which,
          space.threads, space.temp_dir};
}

void Save(const Space& space, const std::string& path, const Settings& settings) {
  Export choice = ParseExport(settings);
  choice.which = space.which;
  choice.subwords = space.model && space.embeddings.subwords;
  WithoutGil([&] {
    W2V_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Open(path));
    W2V_RETURN_IF_ERROR(choice.Check(file));
    return choice.Save(space.embeddings, space.model, file, space.threads);
  });
}

void SaveModel(const Space& space, const std::string& path) {
  if (!space.model) throw py::value_error("these vectors came without a model; use save");
  Save(space, path, {{"format", Name(VectorFormat::kCheckpoint)}});
}

std::vector<std::pair<WordId, float>> MostSimilar(Space& space, const Terms& terms, size_t count,
                                                  size_t words, bool multiply) {
  const WordSpace& search = space.search();
  const auto method = multiply ? &WordSpace::MostSimilarCosMul : &WordSpace::MostSimilar;
  std::vector<std::pair<WordId, float>> pairs;
  for (const auto [word, similarity] :
       WithoutGil([&] { return (search.*method)(AsTerms(terms), count, words); })) {
    pairs.emplace_back(word, similarity);
  }
  return pairs;
}

py::bytearray Mean(Space& space, const Terms& terms, bool unit_words, bool unit_result) {
  std::vector<float> mean = Check(space.search().Mean(AsTerms(terms), unit_words));
  if (unit_result) ScaleToUnit(mean);
  return AsBytes(mean);
}

py::bytearray VectorsOf(const Space& space, const std::vector<std::string_view>& words) {
  const size_t row_bytes = space.embeddings.vectors.columns() * sizeof(float);
  py::bytearray rows(nullptr, words.size() * row_bytes);
  for (char* to = PyByteArray_AsString(rows.ptr()); const std::string_view word : words) {
    CheckSignals();
    std::memcpy(to, Check(space.embeddings.Vector(word)).data(), row_bytes);
    to += row_bytes;
  }
  return rows;
}

template <class Item>
std::pair<EvaluationSet, Evaluation> EvaluateFile(Space& space, const std::string& path,
                                                  const Scoring& scoring) {
  const WordSpace& search = space.search();
  EvaluationSet set = WithoutGil([&] { return LoadEvaluationSet(path, space.temp_dir); });
  if (!std::holds_alternative<std::vector<Item>>(set.items)) {
    throw py::value_error(path + " is the other kind of evaluation set");
  }
  Evaluation evaluation = WithoutGil([&] { return Evaluate(search, set, scoring); });
  if (std::isnan(evaluation.total.value)) {
    throw py::value_error("too few words of " + path + " have vectors to score it");
  }
  return {std::move(set), std::move(evaluation)};
}

py::tuple EvaluateAnalogies(Space& space, const std::string& path, size_t words, bool ignore_case,
                            bool counts_unknown) {
  const auto [set, evaluation] =
      EvaluateFile<Analogy>(space, path, {words, ignore_case, counts_unknown});
  py::list sections;
  for (const auto& [name, begin, end] : set.sections) {
    std::array<py::list, 2> by_outcome;
    for (size_t item = begin; item < end; ++item) {
      if (std::isnan(evaluation.outcomes[item])) continue;
      const auto& [a, b, c, d] = std::get<std::vector<Analogy>>(set.items)[item];
      by_outcome[evaluation.outcomes[item] > 0 ? 1 : 0].append(py::make_tuple(a, b, c, d));
    }
    sections.append(py::make_tuple(name, by_outcome[1], by_outcome[0]));
  }
  return py::make_tuple(evaluation.total.value, sections);
}

py::tuple EvaluatePairs(Space& space, const std::string& path, size_t words, bool ignore_case,
                        bool counts_unknown) {
  const Score score =
      EvaluateFile<RatedPair>(space, path, {words, ignore_case, counts_unknown}).second.total;
  const auto covered = static_cast<double>(score.covered);
  // Two-sided, by Student's t, as SciPy gives it.
  const auto with_p_value = [&](double r) {
    return std::pair(r, covered > 2
                            ? Eigen::numext::betainc(covered / 2 - 1, 0.5, std::max(0.0, 1 - r * r))
                            : 1);
  };
  return py::make_tuple(with_p_value(score.pearson), with_p_value(score.value),
                        100 * (1 - covered / static_cast<double>(score.items)));
}

// A model is pickled as its checkpoint, so that it opens wherever that does.
py::tuple Pickle(const Space& space) {
  std::string bytes;
  std::vector<std::string> words;
  if (space.model) {
    WithoutGil([&] {
      return WriteCheckpoint(*space.model, [&](std::string_view more) {
        AllowInterrupt();
        bytes += more;
        return absl::OkStatus();
      });
    });
  }
  for (WordId row = 0; !space.model && row < space.embeddings.vectors.rows(); ++row) {
    CheckSignals();
    const std::span<const float> vector = space.embeddings.vectors[row];
    bytes.append(reinterpret_cast<const char*>(vector.data()), vector.size_bytes());
    words.push_back(space.embeddings.vocabulary.word(row));
  }
  return py::make_tuple(py::bytes(bytes), words, static_cast<int>(space.which), space.threads,
                        static_cast<int>(space.embeddings.key_type));
}

Space Unpickle(const py::tuple& state) {
  const auto [bytes, words, number, threads] =
      state[py::slice(0, 4, 1)]
          .cast<std::tuple<std::string_view, std::vector<std::string>, int, int>>();
  // Older pickles do not have it.
  const auto key_type =
      state.size() > 4 ? static_cast<KeyType>(state[4].cast<int>()) : KeyType::kText;
  const auto which = static_cast<WhichVectors>(number);
  if (words.empty()) {
    const Checkpoint model = WithoutGil([&] { return ParseCheckpoint(bytes, "in the pickle"); });
    return {WithoutGil([&] { return model.Vectors(which); }), model, which, threads};
  }
  Matrix vectors = Check(Matrix::Zeros(words.size(), bytes.size() / sizeof(float) / words.size()));
  std::vector<WordCount> entries;
  for (const std::string& word : words) {
    CheckSignals();
    const std::span<float> row = vectors[entries.size()];
    std::memcpy(row.data(), bytes.data() + entries.size() * row.size_bytes(), row.size_bytes());
    entries.push_back({word});
  }
  return {{Vocabulary(std::move(entries)), std::move(vectors), nullptr, key_type},
          std::nullopt,
          which,
          threads};
}

py::buffer_info Buffer(Space& space) {
  Matrix& vectors = space.embeddings.vectors;
  return {vectors[0].data(), std::vector{vectors.rows(), vectors.columns()},
          std::vector{vectors.stride() * sizeof(float), sizeof(float)},
          /*readonly=*/true};
}

template <auto kField>
py::list Column(const Space& space) {
  py::list column(space.embeddings.vocabulary.size());
  for (const auto [row, entry] : std::views::enumerate(space.embeddings.vocabulary.entries())) {
    column[row] = entry.*kField;
  }
  return column;
}

}  // namespace

void BindVectors(py::module_& module) {
  py::class_<Space>(module, "Space", py::buffer_protocol())
      .def_buffer(Buffer)
      .def(py::pickle(&Pickle, &Unpickle))
      .def("words", Column<&WordCount::word>)
      .def("has_integer_keys",
           [](const Space& space) { return space.embeddings.key_type != KeyType::kText; })
      .def("count_integers",
           [](const Space& space) {
             return std::ranges::count_if(space.embeddings.vocabulary.entries(), IsInteger,
                                          &WordCount::word);
           })
      .def("tokenization", [](const Space& space) { return space.embeddings.tokenization; })
      .def("other_side", OtherSide)
      .def("options", OptionsOf)
      .def("losses",
           [](const Space& space) {
             return space.model ? LossesOf(*space.model) : std::vector<double>();
           })
      .def("counts", Column<&WordCount::count>)
      .def("find",
           [](const Space& space, std::string_view word) { return space.embeddings.Find(word); })
      .def("has",
           [](const Space& space, std::string_view word) { return space.embeddings.Has(word); })
      .def("vectors", VectorsOf)
      .def("mean", Mean)
      .def("similarity",
           [](const Space& space, std::string_view a, std::string_view b) {
             return Cosine(Check(space.embeddings.Vector(a)), Check(space.embeddings.Vector(b)));
           })
      .def("most_similar", MostSimilar)
      .def("cosines",
           [](Space& space, const Terms& terms, size_t words) {
             const std::vector<float> query = Check(space.search().Direction(AsTerms(terms)));
             return AsBytes(space.search().Cosines(query, words));
           })
      .def("odd_one_out",
           [](Space& space, const std::vector<std::string>& words) {
             return Check(space.search().OddOneOut(words));
           })
      .def("cluster",
           [](Space& space, size_t classes, uint64_t seed) {
             return WithoutGil(
                 [&, &search = space.search()] { return Cluster(search, classes, seed); });
           })
      .def("evaluate_analogies", EvaluateAnalogies)
      .def("evaluate_pairs", EvaluatePairs)
      .def("save", Save)
      .def("save_model", SaveModel);
  module.def("load", Load);
  module.def("from_array", FromArray);
}

}  // namespace w2v::python
