#pragma once

#include <print>

#include <nlohmann/json.hpp>

namespace w2v::cli {

using Json = nlohmann::ordered_json;

// On one line of standard output.
inline void Print(const Json& json) {
  std::println("{}", json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace w2v::cli
