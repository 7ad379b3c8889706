#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <sys/types.h>

namespace fitgrid::test {

struct Outcome {
  int status = 0;  // the exit status, or 128 plus the signal
  std::string out;
  std::string err;
  double peak_mb = 0;
};

struct Launch {
  std::filesystem::path working_dir;
  std::map<std::string, std::string> environment;
  std::function<void()> before_exec;  // runs in the child
};

// A child process. The destructor kills one that is still running.
class Process {
 public:
  Process(std::vector<std::string> command, const Launch& launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  // What it has written to stderr so far.
  [[nodiscard]] std::string err() const;
  [[nodiscard]] bool has_ended() const;
  Outcome wait();

 private:
  int out_file_;
  int err_file_;
  pid_t id_;
};

}  // namespace fitgrid::test
