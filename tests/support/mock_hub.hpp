#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace fitgrid::test {

struct MockReply {
  int status = 200;
  std::string body;
  std::map<std::string, std::string> headers;
};

struct MockRequest {
  std::string path;
  std::string target;  // with the query
  std::string authorization;
  std::string range;
};

// A stand-in for the Hugging Face Hub on a loopback port. Where nothing is set for a path, it
// answers as the Hub does for a missing file or, anonymously, a missing repo.
class MockHub {
 public:
  MockHub();
  ~MockHub();

  [[nodiscard]] std::string url() const;

  // Points the program at this Hub, past any proxy.
  [[nodiscard]] std::map<std::string, std::string> environment(const std::string& token = "") const;

  // The replies are given in turn, and the last one from then on. One with the header
  // "Accept-Ranges: none" ignores a range.
  void set(const std::string& path, std::vector<MockReply> replies);

  // `info` needs only an id. Each file is served, and listed in the tree with its size.
  void add_repo(nlohmann::json info, const std::map<std::string, std::string>& files);

  // Lists files of these sizes, which need not be served, in place of the repo's own.
  void list_sizes(const std::string& id, const std::map<std::string, double>& bytes);

  // For the paths that nothing is set for.
  void answer_the_rest(std::function<std::optional<MockReply>(const MockRequest&)> answer);

  // Answers 429 past this many calls of the API, or downloads, in a window. The Hub's windows last
  // five minutes; here one ends as soon as the client has been told to wait.
  void ration(int api_requests, int file_requests);

  // The requests since the last call.
  std::vector<MockRequest> take_requests();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fitgrid::test
