#include "table/table_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/ascii.h>

#include "base/status.h"
#include "base/text.h"
#include "table/arrow_table.h"
#include "table/csv.h"
#include "table/json_lines.h"
#include "table/parquet.h"

namespace w2v {
namespace {

constexpr auto kTableExtensions = std::to_array<std::pair<std::string_view, InputFormat>>({
    {".csv", InputFormat::kCsv},
    {".tsv", InputFormat::kTsv},
    {".jsonl", InputFormat::kJsonLines},
    {".ndjson", InputFormat::kJsonLines},
    {".json", InputFormat::kJsonLines},
    {".parquet", InputFormat::kParquet},
});

// Whether it opens an object with a key, or a list of strings, objects or integers.
bool StartsAsJson(std::string_view head) {
  constexpr std::string_view kJsonSpaces = " \t\r\n";
  if (head.starts_with(kByteOrderMark)) head.remove_prefix(kByteOrderMark.size());
  head = Trim(head, kJsonSpaces);
  const bool list = head.starts_with('[');
  if (list) head = Trim(head.substr(1), kJsonSpaces);
  if (const size_t end = head.find_first_not_of("0123456789-, ");
      list && end != std::string_view::npos && head.substr(0, end).contains(','))
    return head.substr(end).starts_with("]\n") || head.substr(end).starts_with("]\r");
  const bool object = head.starts_with('{');
  if (object) head = Trim(head.substr(1), kJsonSpaces);
  if (!(list || object) || !head.starts_with('"')) return false;
  const size_t close = head.find('"', 1);
  return close != std::string_view::npos &&
         Trim(head.substr(close + 1), kJsonSpaces).find_first_of(object ? ":" : ",]") == 0;
}

// The signature is followed by a binary header.
bool StartsAsParquet(std::string_view head) {
  return head.starts_with("PAR1") && head.size() > 4 && head[4] >= 0x15 && head[4] < 0x20;
}

absl::Status ReadParquet(const Document& document, WantedColumns wanted,
                         const std::string& temp_dir, const BlockSink& sink) {
  // Its index comes last, so it must be a file.
  std::optional<File> copy;
  if (document.file == nullptr) {
    W2V_ASSIGN_OR_RETURN(File scratch, CopyToScratch(document.stream, temp_dir));
    copy.emplace(std::move(scratch));
  }
  const std::string path = Format("/dev/fd/{}", (copy ? *copy : *document.file).descriptor());
  const auto open = [&](const ColumnFilter& filter, ArrowArrayStream* stream) {
    const absl::Status status = Parquet()(path, filter, stream);
    return absl::IsInvalidArgument(status)
               ? Invalid("cannot read {}: {}", document.name, MessageOf(status))
               : status;
  };
  return ReadFrame(open, document.name, wanted, sink);
}

}  // namespace

absl::StatusOr<InputFormat> FormatOf(const Document& document) {
  W2V_ASSIGN_OR_RETURN(const std::string_view head, document.stream.Peek());
  if (StartsAsParquet(head)) return InputFormat::kParquet;
  const std::string name = WithoutPacking(absl::AsciiStrToLower(document.name));
  for (const auto& [extension, format] : kTableExtensions) {
    if (name.ends_with(extension)) return format;
  }
  return StartsAsJson(head) ? InputFormat::kJsonLines : InputFormat::kText;
}

absl::Status ReadTable(const Document& document, InputFormat format, WantedColumns wanted,
                       const std::string& temp_dir, const BlockSink& sink) {
  if (format == InputFormat::kParquet) return ReadParquet(document, wanted, temp_dir, sink);
  if (format == InputFormat::kJsonLines) return ReadJsonLines(document, wanted, sink);
  return ReadCsv(document, format == InputFormat::kTsv ? '\t' : ',', wanted, sink);
}

}  // namespace w2v
