#pragma once

#include <cstddef>

#include "base/team.h"
#include "model/row_exchange.h"
#include "train/job.h"

namespace w2v {

// One rank's part of a run. In each round it trains the next share of its own text, and then
// exchanges rows with the others. If any rank's leg ends, all do, with equal models.
class TeamRun {
 public:
  // The model must be as it is on every other rank.
  TeamRun(Job& job, Team& team);

  void WorkLeg();
  // Every rank calls this after each leg, since a stop can come after the leg's last round.
  // Returns the status and the place of the whole run.
  absl::Status Agree(Place& place);
  // On every rank.
  bool finished() const { return finished_; }

 private:
  // False if the leg ends.
  bool AgreeToGoOn();

  Job& job_;
  Team& team_;
  RowExchange rows_;
  size_t rounds_;
  size_t round_;
  bool finished_ = false;
};

}  // namespace w2v
