#include "cli/flags.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/spelling.h"
#include "base/status.h"

namespace w2v::cli {
namespace {

// What gensim and fastText call our flags, for suggestions only: their meanings differ a little.
constexpr std::array<std::array<std::string_view, 2>, 9> kForeignNames = {{{"dim", "size"},
                                                                           {"vector-size", "size"},
                                                                           {"epochs", "iter"},
                                                                           {"workers", "threads"},
                                                                           {"lr", "alpha"},
                                                                           {"ws", "window"},
                                                                           {"neg", "negative"},
                                                                           {"sg", "cbow"},
                                                                           {"verbose", "debug"}}};

absl::Status Unknown(std::string_view name, const OptionTable& table) {
  SpellingGuess guess(name);
  for (const Option& option : table) {
    guess.Consider(option.name);
    guess.Consider(option.alias);
  }
  for (const std::string_view always : {"help", "version"}) guess.Consider(always);
  for (const auto& [foreign, ours] : kForeignNames) {
    if (FindOption(ours, table) != nullptr) guess.Consider(foreign);
  }
  std::string_view meant = guess.best();
  for (const auto& [foreign, ours] : kForeignNames) meant = meant == foreign ? ours : meant;
  if (meant.empty()) return Invalid("unknown flag -{}; -help lists the flags", name);
  return Invalid("unknown flag -{}; did you mean -{}?", name, meant);
}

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
    if (option == nullptr) return Unknown(name, table);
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
    const std::string preset = fmt::format("{}", fmt::join(option.Texts(), " "));
    text += fmt::format("  -{:<17}{}\n  {:<18}{}{}\n", option.name, option.help,
                        option.alias.empty() ? "" : fmt::format("-{}", option.alias),
                        option.Expectation(), preset.empty() ? "" : "; default " + preset);
  }
  return text;
}

}  // namespace w2v::cli
