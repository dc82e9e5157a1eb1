#pragma once

#include "app/console.h"
#include "options/config.h"
#include "w2v/corpus.h"
#include "w2v/options.h"
#include "w2v/train.h"

// What a run tells its user.

namespace w2v {

void WarnOfEmptyDocuments(const Corpus& corpus, Console& console);
void WarnOfOddities(const Oddities& oddities, Console& console);
void WarnOfLittleText(const Corpus& corpus, const Options& options, const Progress& last,
                      Console& console);
// `state` is that of a run on the corpus.
void WarnOfUntrained(const Corpus& corpus, const Checkpoint& state, Console& console);
void DescribeTables(const TableReport& tables, Console& console);
void DescribePhrases(const Phrases& phrases, Console& console);
void DescribeCorpus(const Corpus& corpus, const Options& options, Console& console);
void DescribeStart(const Checkpoint& earlier, const Corpus& corpus, const Options& options,
                   bool kept_outputs, Console& console);
void DescribeModel(const Config& config, std::string_view task, Console& console);

}  // namespace w2v
