#include "front/request.h"

namespace w2v {

OptionTable Request::OutputFlags() {
  OptionTable table = vectors.flags();
  table.insert(table.begin(),
               {"output", &output, "vector file, or -; by default named after the corpus"});
  table.insert(table.end(),
               {{"classes", &classes,
                 "cluster the words into this many classes, and write those instead of vectors"},
                {"checkpoint-every", &checkpoint_every,
                 "seconds between checkpoints; 0 saves only when stopped"},
                {"log-dir", &log_dir, "folder for TensorBoard: loss, rate, speed, and the vectors"},
                {"debug", &debug, "0 prints only warnings, 1 also a summary, 2 also progress"}});
  return table;
}

OptionTable Request::flags() {
  OptionTable table = TrainingOptions(options);
  OptionTable own = OutputFlags();
  own.insert(
      own.end(),
      {{"checkpoint", &checkpoint,
        "keep the run's state here; by default beside the output, until it is done"},
       {"resume", &resume, "finish the run in this checkpoint"},
       {"init", &init, "start from this checkpoint or vector file, and add the corpus's new words"},
       {"save-phrases", &save_phrases, "write the table of the phrases that are joined here"},
       {"save-vocab", &save_vocab, "write words and counts here; with no -output, stop there"}});
  table.insert(table.begin() + 1, own.begin(), own.end());
  return table;
}

}  // namespace w2v
