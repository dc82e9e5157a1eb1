#include "options/stored.h"

#include <algorithm>
#include <filesystem>

#include "base/linux.h"
#include "base/status.h"

namespace w2v {
namespace {

namespace fs = std::filesystem;

// Whether the path will mean the same to another process.
bool Lasts(const std::string& path) {
  std::error_code error;
  return path != "-" && !IsProcessPath(path) && !fs::is_other(path, error);
}

// An option's values, as another process could use them.
std::vector<std::string> LastingTexts(const Option& option) {
  std::vector<std::string> texts = option.Texts();
  if (!option.is_path()) return texts;
  if (!std::ranges::all_of(texts, Lasts)) return {};
  for (std::string& path : texts) path = fs::absolute(path);
  return texts;
}

}  // namespace

Options WithLastingPaths(Options options) {
  for (const Option& option : TrainingOptions(options)) {
    if (option.is_list()) {
      *std::get<std::vector<std::string>*>(option.value) = LastingTexts(option);
    } else if (option.is_path()) {
      *std::get<std::string*>(option.value) = Join(LastingTexts(option), "");
    }
  }
  return options;
}

Settings StoredSettings(const OptionTable& table) {
  Settings settings;
  for (const Option& option : table) {
    for (const std::string& text : LastingTexts(option)) settings.emplace_back(option.name, text);
  }
  return settings;
}

StoredConfig Store(const Config& config) {
  Options given = config.given;
  Options all = config.OptionsToResume();
  const OptionTable given_table = TrainingOptions(given);
  OptionTable defaults = TrainingOptions(all);
  std::erase_if(defaults, [&](const Option& option) {
    return !FindOption(option.name, given_table)->Texts().empty();
  });
  return {StoredSettings(given_table), StoredSettings(defaults)};
}

absl::StatusOr<Config> Restore(const StoredConfig& stored) {
  Options given;
  W2V_RETURN_IF_ERROR(Apply(stored.given, TrainingOptions(given)));
  Options all = given;
  W2V_RETURN_IF_ERROR(Apply(stored.defaults, TrainingOptions(all)));
  W2V_RETURN_IF_ERROR(Validate(all));
  return Config{given, all};
}

}  // namespace w2v
