#pragma once

namespace w2v::cli {

// Turns the signals that mean a failed read or write into errors.
void ReportFileSignals();

// While this is on, SIGINT, SIGTERM and SIGHUP are only noted, and SIGPIPE is ignored.
void DeferStopSignals(bool defer);
// The one that was noted, or 0.
int StopSignal();
// If one was noted, dies of it, so that a calling shell stops too.
void RaiseStopSignal();

}  // namespace w2v::cli
