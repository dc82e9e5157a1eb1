#include "messages.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "app/request.h"
#include "base/format.h"
#include "base/text.h"

namespace w2v::python {
namespace {

std::string AsKeyword(std::string_view flag) {
  std::string keyword(flag);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

// The letters, digits, hyphens and inner points that start the text.
std::string_view FirstWord(std::string_view text) {
  const auto* end = std::ranges::find_if_not(text, [](unsigned char byte) {
    return absl::ascii_isalnum(byte) || byte == '-' || byte == '.' || byte == '/' || byte == '_';
  });
  const std::string_view word(text.begin(), end);
  return word.substr(0, word.find_last_not_of('.') + 1);
}

// Takes a flag's value from the front of `rest`, if one follows.
std::string TakeValue(const Option& flag, std::string_view& rest) {
  const std::string_view value = rest.starts_with(' ') ? FirstWord(rest.substr(1)) : "";
  const auto* choice = std::get_if<std::shared_ptr<Choice>>(&flag.value);
  const bool named = choice != nullptr && std::ranges::contains((*choice)->names, value);
  if (!named && !ParseNumber<double>(value)) return "";
  rest.remove_prefix(1 + value.size());
  return named ? Format("=\"{}\"", value) : Format("={}", value);
}

}  // namespace

std::string InPythonsWords(std::string_view message) {
  Request request;
  OptionTable flags = request.flags();
  flags.append_range(PhraseOptions(request.options));
  std::string text;
  while (!message.empty()) {
    const bool starts_word = text.empty() || text.back() == ' ' || text.back() == '(';
    const std::string_view name =
        starts_word && message.front() == '-' ? FirstWord(message.substr(1)) : "";
    const Option* const flag = FindOption(name, flags);
    if (flag == nullptr) {
      const size_t quote_end = starts_word && message.front() == '\'' ? message.find('\'', 1) : 0;
      const size_t length = quote_end == std::string_view::npos ? 1 : quote_end + 1;
      text += message.substr(0, length);
      message.remove_prefix(length);
      continue;
    }
    message.remove_prefix(1 + name.size());
    text += flag->name == "input" ? "the corpus" : AsKeyword(name);
    text += TakeValue(*flag, message);
  }
  return text;
}

std::string UnknownKeyword(std::string_view name, const OptionTable& flags,
                           std::string_view command) {
  std::string advice = InPythonsWords(AdviceForUnknown(name, flags));
  // A flag that is still there, such as -version, is the command's alone.
  if (advice.empty() || advice.contains(" -"))
    advice = Format("the options are the flags that `{} -help` lists", command);
  return Format("unknown option {}; {}", AsKeyword(name), advice);
}

}  // namespace w2v::python
