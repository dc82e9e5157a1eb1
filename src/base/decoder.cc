#include "base/decoder.h"

#include <unicode/ucnv_cb.h>

namespace w2v {
namespace {

// A bad byte travels as a lone surrogate, which no valid text yields.
constexpr UChar kFirstStandIn = 0xDC00;

void StandInForBytes(const void* /*context*/, UConverterToUnicodeArgs* arguments, const char* bytes,
                     int32_t length, UConverterCallbackReason reason, UErrorCode* error) {
  if (reason > UCNV_IRREGULAR) return;
  *error = U_ZERO_ERROR;
  std::u16string stand_ins;
  for (const unsigned char byte : std::string_view(bytes, length)) {
    stand_ins += static_cast<UChar>(kFirstStandIn + byte);
  }
  ucnv_cbToUWriteUChars(arguments, stand_ins.data(), length, 0, error);
}

void RestoreByte(const void* /*context*/, UConverterFromUnicodeArgs* arguments,
                 const UChar* /*units*/, int32_t /*length*/, UChar32 stand_in,
                 UConverterCallbackReason reason, UErrorCode* error) {
  if (reason > UCNV_IRREGULAR) return;
  *error = U_ZERO_ERROR;
  // An ASCII byte would be valid by itself, so 0xFF marks it.
  const std::array<char, 2> marked = {'\xFF', static_cast<char>(stand_in)};
  const int32_t skipped = (stand_in & 0x80) != 0 ? 1 : 0;
  ucnv_cbFromUWriteBytes(arguments, &marked[skipped], 2 - skipped, 0, error);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Decoder>> Decoder::Open(std::string_view head,
                                                       const std::string& encoding) {
  UErrorCode error = U_ZERO_ERROR;
  // The other signatures that ICU knows, such as UTF-7's, could be the start of a plain text.
  const bool may_have_mark = head.find_first_of(std::string_view("\xEF\xFE\xFF\0", 4)) == 0;
  const char* marked = may_have_mark
                           ? ucnv_detectUnicodeSignature(
                                 head.data(), static_cast<int32_t>(head.size()), nullptr, &error)
                           : nullptr;
  if (marked == nullptr && encoding.empty()) return nullptr;

  auto decoder = std::make_unique<Decoder>();
  decoder->from_.adoptInstead(ucnv_open(marked != nullptr ? marked : encoding.c_str(), &error));
  decoder->to_.adoptInstead(ucnv_open("UTF-8", &error));
  ucnv_setToUCallBack(decoder->from_.getAlias(), StandInForBytes, nullptr, nullptr, nullptr,
                      &error);
  ucnv_setFromUCallBack(decoder->to_.getAlias(), RestoreByte, nullptr, nullptr, nullptr, &error);
  if (U_FAILURE(error) != 0) {
    return Invalid("unknown -encoding '{}'; examples are latin1, windows-1251, shift_jis, utf-16le",
                   encoding);
  }
  if (ucnv_getType(decoder->from_.getAlias()) == UCNV_UTF8) return nullptr;
  return decoder;
}

absl::StatusOr<size_t> Decoder::Fill(ByteStream& source, std::span<char> buffer) {
  char* out = buffer.data();
  char* const full = out + buffer.size();
  while (out < full && !ended_) {
    if (unread_.empty() && !source_ended_) {
      W2V_ASSIGN_OR_RETURN(unread_, source.Next());
      source_ended_ = unread_.empty();
    }
    const char* in = unread_.empty() ? "" : unread_.data();
    const char* const end = in + unread_.size();
    UErrorCode error = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, full, &in, end, pivot_.data(),
                   &pivot_begin_, &pivot_end_, pivot_.data() + pivot_.size(), /*reset=*/0,
                   /*flush=*/static_cast<UBool>(source_ended_), &error);
    unread_ = {in, end};
    if (error == U_BUFFER_OVERFLOW_ERROR) break;
    if (U_FAILURE(error) != 0) return Invalid("cannot decode the text: {}", u_errorName(error));
    ended_ = source_ended_;
  }
  return out - buffer.data();
}

}  // namespace w2v
