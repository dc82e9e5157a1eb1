#include "table/rows.h"

#include "base/status.h"

namespace w2v {

std::string TableInfo::Place(uint64_t number) const {
  return Format("{}, {} {}", name, counted_in, number);
}

absl::Status TableInfo::At(uint64_t number, const absl::Status& error) const {
  return absl::IsInvalidArgument(error) ? Invalid("{}: {}", Place(number), MessageOf(error))
                                        : error;
}

}  // namespace w2v
