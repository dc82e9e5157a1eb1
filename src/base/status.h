#pragma once

#include <cerrno>
#include <string>
#include <utility>

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include "base/format.h"

#define W2V_RETURN_IF_ERROR(expression)                                              \
  do {                                                                               \
    if (absl::Status w2v_status = (expression); !w2v_status.ok()) return w2v_status; \
  } while (false)

#define W2V_JOIN_TOKENS(a, b) a##b
#define W2V_JOIN(a, b) W2V_JOIN_TOKENS(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define W2V_ASSIGN_OR_RETURN(target, expression)                                            \
  auto W2V_JOIN(w2v_result, __LINE__) = (expression);                                       \
  if (!W2V_JOIN(w2v_result, __LINE__).ok()) return W2V_JOIN(w2v_result, __LINE__).status(); \
  target = *std::move(W2V_JOIN(w2v_result, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

namespace w2v {

template <class... Args>
absl::Status Invalid(std::format_string<Args...> format, Args&&... args) {
  return absl::InvalidArgumentError(Format(format, std::forward<Args>(args)...));
}

inline std::string MessageOf(const absl::Status& status) { return std::string(status.message()); }

// A SystemError holds the number of its `errno` under this name.
inline constexpr const char* kErrnoPayload = "errno";

// The message, followed by what `errno` says.
template <class... Args>
absl::Status SystemError(std::format_string<Args...> format, Args&&... args) {
  const int error = errno;
  absl::Status status = absl::ErrnoToStatus(error, Format(format, std::forward<Args>(args)...));
  // From a view: Clang and GCC spell the symbol of the constructor for strings differently.
  status.SetPayload(kErrnoPayload, absl::Cord(absl::string_view(std::to_string(error))));
  return status;
}

}  // namespace w2v
