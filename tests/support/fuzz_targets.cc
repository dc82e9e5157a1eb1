#include "support/fuzz_targets.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>

#include <archive.h>
#include <archive_entry.h>

#include "base/binary.h"
#include "base/documents.h"
#include "base/stable_hash.h"
#include "base/unicode.h"
#include "corpus/vocabulary_file.h"
#include "formats/array_files.h"
#include "formats/word_list.h"
#include "table/delimited.h"
#include "table/moment.h"
#include "w2v/checkpoint.h"
#include "w2v/evaluate.h"
#include "w2v/formats.h"

namespace w2v::test {
namespace {

using namespace std::string_literals;

void Require(bool condition, const char* promise) {
  if (!condition) throw std::logic_error(promise);
}

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) { Require(file_.Write(bytes).ok(), "memory"); }
  std::string path() const { return "/dev/fd/" + std::to_string(file_.descriptor()); }

 private:
  File file_{memfd_create("fuzz", 0), "memory"};
};

// Reads the bytes as the only input, keeping every word.
bool ReadInput(std::string_view bytes, Options options, bool words_may_hold_spaces) {
  const MemoryFile file(bytes);
  options.inputs = {file.path()};
  options.min_count = options.threads = 1;
  const absl::StatusOr<Corpus> corpus = Corpus::Read(options);
  if (!corpus.ok()) return false;
  Require(corpus->tokens() == corpus->vocabulary().total_count(), "every token is kept");
  for (const auto& [word, count] : corpus->vocabulary().entries()) {
    Require(!word.empty() && IsValidText(word) &&
                (words_may_hold_spaces || FindSpace(word) == std::string::npos),
            "words are clean");
  }
  return true;
}

template <Tokenize kRule>
bool ReadCorpus(std::string_view bytes) {
  Options options;
  options.tokenize = kRule;
  return ReadInput(bytes, options, false);
}

// With `kGroups`, as an event log.
template <InputFormat kFormat, bool kGroups>
bool ReadTable(std::string_view bytes) {
  Options options;
  options.input_format = kFormat;
  if (kGroups) {
    options.column = "a.b";
    options.group_by = "g";
    options.order_by = "t";
    options.gap = "1h";
  }
  if (kFormat == InputFormat::kText) options.separator = "§";
  return ReadInput(bytes, options, true);
}

bool ReadEdges(std::string_view bytes) {
  const MemoryFile file(bytes);
  Options options = Options::ForGraph();
  options.inputs = {file.path()};
  options.walks = options.threads = 1;
  options.walk_length = 4;
  options.q = 1e6;
  const absl::StatusOr<Corpus> graph = Corpus::Read(options);
  if (!graph.ok()) return false;
  Require(graph->tokens() == 4 * graph->vocabulary().size(), "every node is kept");
  return true;
}

// The cutter and the splitter must agree on where rows end, or blocks would lose text.
template <Dialect::Quotes kQuotes>
bool SplitRows(std::string_view bytes) {
  const Dialect dialect{',', '\n', kQuotes};
  const size_t cut = EndOfRows(bytes.substr(0, bytes.size() / 2), dialect);
  bool is_row_end = cut == 0;
  for (RowSplitter rows(bytes, dialect); !rows.done();) {
    if (!rows.Next().ok()) return false;
    is_row_end |= rows.offset() == cut;
  }
  Require(is_row_end, "a block ends with a row");
  return true;
}

bool ReadMoment(std::string_view bytes) {
  const std::optional<Moment> moment = ParseMoment(bytes);
  Require(!moment || std::isfinite(moment->DayFirst().whole), "moments can be sorted");
  return moment.has_value();
}

bool ReadVectors(std::string_view bytes) {
  const absl::StatusOr<Embeddings> loaded = LoadVectors(MemoryFile(bytes).path());
  if (!loaded.ok()) return false;
  Require(loaded->vectors.rows() == loaded->vocabulary.size(), "a row for each word");
  Require(!loaded->vectors.FirstNonFiniteRow(), "vectors are finite");
  return true;
}

// Adds the checksum, or nothing past it would be reached.
bool ReadCheckpoint(std::string_view body) {
  const MemoryFile file(std::string(body) + BytesOf(StableHash::Of(body)));
  const absl::StatusOr<Checkpoint> checkpoint = Checkpoint::Load(file.path());
  if (!checkpoint.ok()) return false;
  Require(Validate(checkpoint->OptionsToResume()).ok(), "options are valid");
  Require(checkpoint->Vectors().ok(), "it has vectors");
  return true;
}

bool ReadNpy(std::string_view bytes) {
  if (!IsNpy(bytes)) return false;
  const absl::StatusOr<ArrayFile> array = ParseNpy(bytes, "");
  if (!array.ok()) return false;
  Require((array->rows - 1) * array->row_step + (array->columns - 1) * array->column_step <
              array->values.size(),
          "the last number is in the file");
  return true;
}

bool ReadWordList(std::string_view bytes) {
  const size_t lines = ParseWordList(bytes, VectorFormat::kNpy, 0).size();
  if (lines == 0) return false;
  const auto words = ParseWordList(bytes, VectorFormat::kTsv, lines - 1);
  Require(words.size() == lines || words.size() == lines - 1, "only a header is dropped");
  for (const std::string_view word : words)
    Require(word.find_first_of("\t\r\n") == std::string_view::npos, "a word is one cell");
  return true;
}

bool ReadPacked(std::string_view bytes) {
  size_t left = size_t{1} << 22;  // A few bytes can stand for gigabytes.
  const auto count = [&](std::string_view block) {
    left -= std::min(left, block.size());
    return left > 0 ? absl::OkStatus() : absl::CancelledError();
  };
  const auto read = [&](const Document& document) { return document.stream.ForEachBlock(count); };
  return ForEachDocument(MemoryFile(bytes).path(), {}, read).ok();
}

// A file and a link to it, through libarchive's writer. The raw format takes only the file.
std::string PackedSample(int format, int filter) {
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  archive_write_set_format(writer.get(), format);
  archive_write_add_filter(writer.get(), filter);
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  std::string bytes(4096, '\0');
  size_t used = 0;
  archive_write_open_memory(writer.get(), bytes.data(), bytes.size(), &used);
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  constexpr std::string_view kText = "a b a b a b\n";
  archive_entry_set_pathname(entry.get(), "folder/file");
  archive_entry_set_filetype(entry.get(), AE_IFREG);
  archive_entry_set_size(entry.get(), kText.size());
  archive_write_header(writer.get(), entry.get());
  archive_write_data(writer.get(), kText.data(), kText.size());
  if (format != ARCHIVE_FORMAT_RAW) {
    archive_entry_set_pathname(entry.get(), "link");
    archive_entry_set_filetype(entry.get(), AE_IFLNK);
    archive_entry_set_symlink(entry.get(), "folder");
    archive_entry_set_size(entry.get(), 0);
    archive_write_header(writer.get(), entry.get());
  }
  Require(archive_write_close(writer.get()) == ARCHIVE_OK, "it is written");
  return bytes.substr(0, used);
}

std::vector<std::string> PackedSamples() {
  // The first is an lz4 legacy frame with one block.
  std::vector<std::string> samples = {"\x02\x21\x4C\x18\4\0\0\0\x30x y"s};
  for (const int format : {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FORMAT_ZIP, ARCHIVE_FORMAT_7ZIP})
    samples.push_back(PackedSample(format, ARCHIVE_FILTER_NONE));
  for (const int filter : {ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_COMPRESS, ARCHIVE_FILTER_LZ4,
                           ARCHIVE_FILTER_LZMA, ARCHIVE_FILTER_XZ, ARCHIVE_FILTER_ZSTD})
    samples.push_back(PackedSample(ARCHIVE_FORMAT_RAW, filter));
  return samples;
}

bool ReadVocabulary(std::string_view bytes) {
  return ReadVocabularyFile(MemoryFile(bytes).path(), "").ok();
}

bool ReadPhrases(std::string_view bytes) { return Phrases::Load(MemoryFile(bytes).path()).ok(); }

bool ReadEvaluationSet(std::string_view bytes) {
  return LoadEvaluationSet(MemoryFile(bytes).path()).ok();
}

constexpr const char* kCheckpointPath = W2V_SOURCE "/tests/data/version1.ckpt";
constexpr const char* kSubwordsPath = W2V_SOURCE "/tests/data/version1-frozen.ckpt";

std::string BytesAt(const std::string& path) { return std::string(ReadWhole(path).value().bytes); }

// The model at `path`, as `save` writes it.
std::string Rewritten(const std::string& path,
                      const std::function<absl::Status(const Checkpoint&, OutputFile&)>& save) {
  const MemoryFile file("");
  OutputFile output = OutputFile::Open(file.path()).value();
  Require(save(Checkpoint::Load(path).value(), output).ok(), "it is written");
  return BytesAt(file.path());
}

// Of both versions, and without their checksums.
std::vector<std::string> CheckpointSamples() {
  std::vector<std::string> samples;
  for (const char* path : {kCheckpointPath, kSubwordsPath})
    samples.append_range(std::array{BytesAt(path), Rewritten(path, &Checkpoint::Save)});
  for (std::string& sample : samples) sample.resize(sample.size() - sizeof(uint64_t));
  return samples;
}

}  // namespace

std::vector<FuzzTarget> FuzzTargets() {
  const std::vector<std::string> texts = {
      "It's a “Größe”,\u00A03.14 </s> caf\xE9\r\n単語 a\\xE9", "\xFF\xFEx\0 \0y\0\n\0z\0"s,
      "\x1F\x8B\x08\0\0\0\0\0\0\x03\x4B\x54\x48\xE2\x02\0\xA1\xE9\x8D\x2D\x04\0\0\0"s};
  return {
      {"spaces", ReadCorpus<Tokenize::kSpaces>, texts},
      {"words", ReadCorpus<Tokenize::kWords>, texts},
      {"csv",
       ReadTable<InputFormat::kCsv, false>,
       {"Title\nid;Text\r\n1;\"a \"\"b\"\"\nc\"\r\n2;d e"}},
      {"csv log",
       ReadTable<InputFormat::kTsv, true>,
       {"a.b\tg\tt\n1.0\tu\t13/1/2011 8:26\n\"x\tNA\t1/2/11\n2.0\tu\t2011-01-01T00:00Z\n"}},
      {"json",
       ReadTable<InputFormat::kJsonLines, false>,
       {R"({"id":1,"text":"a \u00fc\nb"})"
        "\n"
        R"({"text":["c d",5,null]})",
        R"(["a","b"])"}},
      {"json log",
       ReadTable<InputFormat::kJsonLines, true>,
       {R"({"a":{"b":7,"c":[{}]},"g":"u","t":1.5e9})"
        "\n"
        R"({"t":NaN,"g":2,"a.b":[1,2]})"}},
      {"edges",
       ReadEdges,
       {"# a\n1 2 0.5\n\"3\"\t1 2 # b\n", "t;;\r\nfrom;to\r\n#a;\"b;\"\r\nb;#a\r\n"}},
      {"baskets", ReadTable<InputFormat::kText, false>, {"a b§\"c§d\"§\r\ne§a b"}},
      {"strict rows",
       SplitRows<Dialect::kStrict>,
       {"a, \"b\n\"\"c\" ,d\"\n\"\"\n\"e\",f\ng\nh,i\nj,k\nl,m\n"}},
      {"loose rows", SplitRows<Dialect::kLoose>, {"\"a\" b,\"c\nd\"\n\"e\nf,g\nh\" i\nj,k\nl\n"}},
      {"moments",
       ReadMoment,
       {"2010-12-01T08:26:00.5+01:30", "Wed Dec 1 8:26 PM 2010", "20101201T082600", "-1.5e3"}},
      {"vectors",
       ReadVectors,
       {"2 2\na 1 0\nb 0.5 -1e3\n", "a 1 0\nb 0 1", "3 2\nnew york 1 0\n 0 1\na\r 1 1\n",
        "2 1\nab \0\0\x80\x3F\ncd \0\0\0\x40"s, SafetensorsHeader(1, 2, 2) + "12345678a\n"}},
      {"npy", ReadNpy, {NpyHeader(1, 2) + "12345678"}},
      {"lists", ReadWordList, {"count\tWord\r\n3\tthe\r\n2\tof", "a\nb\n"}},
      {"packed", ReadPacked, PackedSamples()},
      {"checkpoint", ReadCheckpoint, CheckpointSamples()},
      {"fasttext", ReadVectors, {Rewritten(kCheckpointPath, SaveFastText)}},
      {"phrases", ReadPhrases, {"first\tsecond\tpass\tscore\nnew\tyork\t1\t7.5\na b"}},
      {"vocabulary", ReadVocabulary, {"</s> 3\nthe 10\r\nof\t5"}},
      {"sets",
       ReadEvaluationSet,
       {": title\na b c d\n", "one,two,score\n\"a\",b,7.5\r\n",
        "POS;word1;word2;score;sd\nN;a;b;7,5;1\nV;c;d;2;0,5\n", "t a b 7.5\nt c d 1.5\n"}}};
}

}  // namespace w2v::test
