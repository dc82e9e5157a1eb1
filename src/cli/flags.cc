#include "cli/flags.h"

#include <algorithm>
#include <map>

#include "base/status.h"

namespace w2v::cli {
namespace {

bool IsFlag(std::string_view word) { return word.size() > 1 && word.starts_with('-'); }

struct Flag {
  std::string_view name;
  std::optional<std::string_view> value;
};

Flag SplitFlag(std::string_view word) {
  word.remove_prefix(word.starts_with("--") ? 2 : 1);
  const size_t equals = word.find('=');
  if (equals == std::string_view::npos) return {word, std::nullopt};
  return {word.substr(0, equals), word.substr(equals + 1)};
}

}  // namespace

absl::StatusOr<Arguments> ParseFlags(std::span<const std::string_view> words,
                                     const OptionTable& table) {
  Arguments arguments;
  std::map<const Option*, std::string_view> given;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      arguments.operands.insert(arguments.operands.end(), word + 1, words.end());
      break;
    }
    if (!IsFlag(*word)) {
      arguments.operands.emplace_back(*word);
      continue;
    }
    auto [name, value] = SplitFlag(*word);
    arguments.help = name == "help" || name == "h";
    arguments.version = name == "version";
    if (arguments.help || arguments.version) break;

    const Option* option = FindOption(name, table);
    if (option == nullptr) return UnknownOption(name, table);
    if (!value && option->is_switch) {
      const bool spelled = word + 1 != words.end() && (word[1] == "0" || word[1] == "1");
      value = spelled ? *++word : "1";
    }
    if (!value) {
      ++word;
      if (word == words.end() ||
          (IsFlag(*word) && FindOption(SplitFlag(*word).name, table) != nullptr)) {
        return Invalid("-{} needs a value: {}", name, option->Expectation());
      }
      value = *word;
    }
    // word2vec.c takes the first of a repeated flag, and most programs the last.
    const std::string_view earlier = given.try_emplace(option, *value).first->second;
    if (earlier != *value && !option->is_list()) {
      return Invalid("-{} is given twice: '{}' and '{}'", name, earlier, *value);
    }
    arguments.settings.emplace_back(option->name, *value);
    while (option->is_list() && word + 1 != words.end() && !IsFlag(word[1])) {
      arguments.settings.emplace_back(option->name, *++word);
    }
  }
  W2V_RETURN_IF_ERROR(Apply(arguments.settings, table));
  return arguments;
}

std::string DescribeFlags(const OptionTable& table) {
  std::string text;
  for (const Option& option : table) {
    const std::string preset = Join(option.Texts(), " ");
    text += Format("  -{:<17}{}\n  {:<18}{}{}\n", option.name, option.help,
                   option.alias.empty() ? "" : Format("-{}", option.alias),
                   option.is_switch ? "needs no value" : option.Expectation(),
                   preset.empty() || option.is_switch ? "" : "; default " + preset);
  }
  return text;
}

}  // namespace w2v::cli
