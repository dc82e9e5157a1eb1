#include "corpus/inputs.h"

#include "base/documents.h"
#include "base/status.h"
#include "base/text.h"
#include "base/unicode.h"
#include "corpus/piece_writer.h"
#include "corpus/table_text.h"
#include "options/input.h"
#include "table/arrow_table.h"
#include "table/csv.h"
#include "table/table_file.h"

namespace w2v {
namespace {

class InputReader {
 public:
  InputReader(const Options& options, const Reading& reading, const PieceSink& sink,
              InputFacts& facts)
      : options_(options), reading_(reading), sink_(sink), facts_(facts) {}

  absl::Status Read() {
    if (reading_.edges) return Invalid("an edge list needs -walks");
    if (options_.document_per == DocumentUnit::kFile &&
        (reading_.sentences || reading_.texts || reading_.frame))
      return Invalid("-document-per file needs files");
    if (reading_.sentences || reading_.texts) return ReadLists();
    W2V_RETURN_IF_ERROR(
        reading_.frame ? ReadFrame(reading_.frame, "the data frame", tables_.wanted(), add_block_)
                       : ForEachInput(options_, reading_, [this](const Document& document) {
                           return ReadDocument(document);
                         }));
    W2V_RETURN_IF_ERROR(tables_.Finish());
    facts_.only_integers = tables_.only_integers() && !facts_.has_text;
    return absl::OkStatus();
  }

 private:
  // Held-out lines may be plain, even if the corpus is a table.
  bool NeedsTable() const {
    return (!options_.column.empty() && (documents_ || !reading_.fixed_words)) ||
           !options_.id_column.empty();
  }

  absl::Status ReadLists() {
    if (NeedsTable() || (!options_.separator.empty() && !reading_.fixed_words))
      return Invalid(
          "-column, -id-column and -separator are for files and data frames, not for lists");
    PieceWriter writer(reading_.texts ? "the texts" : "the sentences", sink_, cuts_, documents_);
    const TextSink add_text = [&](std::string_view text) {
      TableCounts& counts = facts_.tables.counts;
      ++counts.rows;
      if (TextCell(text).kind != Cell::kEmpty) return writer.AddText(text);
      if (documents_) return writer.AddEmptyLine();
      ++counts.without_text;
      return absl::OkStatus();
    };
    const SentenceSink add_sentence = [&](std::span<const std::string_view> tokens) {
      for (const std::string_view token : tokens) W2V_RETURN_IF_ERROR(writer.AddToken(token));
      return writer.EndLine();
    };
    W2V_RETURN_IF_ERROR(reading_.texts ? reading_.texts(add_text)
                                       : reading_.sentences(add_sentence));
    return writer.Flush();
  }

  absl::Status ReadAsOneLine(const Document& document) {
    facts_.document_keys.push_back(EscapeInvalid(document.name));
    const PieceSink flatten = [&](Piece piece) {
      piece.text = SharedBytes::Of(OnOneLine(piece.text.bytes) + (piece.ends_file ? "\n" : ""));
      return sink_(std::move(piece));
    };
    return CutDocument(document, flatten, cuts_);
  }

  absl::Status ReadDocument(const Document& document) {
    if (options_.document_per == DocumentUnit::kFile) return ReadAsOneLine(document);
    if (!options_.separator.empty())
      return ReadSeparated(document, SeparatorOf(options_), documents_, add_block_);
    W2V_ASSIGN_OR_RETURN(const InputFormat found, FormatOf(document));
    const InputFormat format =
        options_.input_format.value_or(reading_.rules.as_version_1 ? InputFormat::kText : found);
    if (format != InputFormat::kText)
      return ReadTable(document, format, tables_.wanted(), options_.temp_dir, add_block_);
    if (NeedsTable()) {
      return Invalid(
          "{} is not named or shaped like a table, so it has no -column; if it is one, add "
          "-input-format csv, or tsv or jsonl",
          document.name);
    }
    W2V_RETURN_IF_ERROR(tables_.Flush());
    return CutDocument(document, sink_, cuts_);
  }

  const Options& options_;
  const Reading& reading_;
  const PieceSink& sink_;
  InputFacts& facts_;
  Cuts cuts_ = CutsFor(options_.tokenize, reading_.rules);
  bool documents_ = options_.documents.has_value();
  TableText tables_{options_, cuts_, sink_, facts_};
  BlockSink add_block_ = [this](RowBlock block) {
    // An event log gives no piece until all of it is read.
    if (reading_.on_progress) W2V_RETURN_IF_ERROR(reading_.on_progress());
    return tables_.Add(std::move(block));
  };
};

absl::Status Copy(const Piece& piece, const File& copy) {
  if (piece.whole_tokens) return Invalid("-labels needs text, and not lists of tokens");
  W2V_RETURN_IF_ERROR(copy.Write(piece.text.bytes));
  return piece.ends_file && !piece.text.bytes.ends_with('\n') ? copy.Write("\n") : absl::OkStatus();
}

}  // namespace

absl::Status ForEachInput(const Options& options, const Reading& reading,
                          const DocumentVisitor& visit) {
  if (options.inputs.empty()) return Invalid("no corpus; name one with -input");
  W2V_ASSIGN_OR_RETURN(const std::vector<std::string> files, ListFiles(options.inputs));
  const Opening opening{
      options.encoding,
      {options.temp_dir, options.encoding.empty(), reading.rules.as_version_1,
       options.document_per == DocumentUnit::kFile},
      // A mapped log or graph would count as memory, and the rows are copied anyway.
      reading.map_files && options.group_by.empty() && options.walks == 0};
  for (const std::string& file : files) W2V_RETURN_IF_ERROR(ForEachDocument(file, opening, visit));
  return absl::OkStatus();
}

PieceSource TextOf(const Options& options, const Reading& reading, InputFacts& facts,
                   const File* copy) {
  return [&options, &reading, &facts, copy](const PieceSink& count) {
    const PieceSink sink = [&](Piece piece) {
      AllowInterrupt();
      if (reading.on_progress) W2V_RETURN_IF_ERROR(reading.on_progress());
      if (copy != nullptr) W2V_RETURN_IF_ERROR(Copy(piece, *copy));
      (piece.whole_tokens ? facts.has_tokens : facts.has_text) = true;
      return count(std::move(piece));
    };
    return InputReader(options, reading, sink, facts).Read();
  };
}

}  // namespace w2v
