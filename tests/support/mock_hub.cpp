#include "tests/support/mock_hub.hpp"

#include <array>
#include <mutex>
#include <thread>
#include <utility>

#include <httplib.h>

namespace fitgrid::test {

struct MockHub::State {
  httplib::Server server;
  int port = 0;
  std::thread listener;
  std::mutex mutex;
  std::map<std::string, std::vector<MockReply>> replies;
  std::vector<MockRequest> requests;
  std::function<std::optional<MockReply>(const MockRequest&)> answer;
  std::optional<std::array<int, 2>> quotas;  // the API's, and that of files
  std::array<int, 2> used{};

  MockReply reply_to(const httplib::Request& request) {
    const std::scoped_lock lock(mutex);
    requests.push_back({request.path, request.target, request.get_header_value("Authorization"),
                        request.get_header_value("Range")});
    const bool is_file = request.path.find("/resolve/") != std::string::npos;
    if (const std::size_t kind = is_file ? 1 : 0; quotas && ++used.at(kind) > quotas->at(kind)) {
      used = {};
      return {429, "", {{"RateLimit", is_file ? R"("resolvers";r=0;t=0)" : R"("api";r=0;t=0)"}}};
    }
    const auto found = replies.find(request.path);
    if (found == replies.end()) {
      if (const auto answered = answer ? answer(requests.back()) : std::nullopt) {
        return *answered;
      }
      return is_file ? MockReply{404, "", {{"X-Error-Code", "EntryNotFound"}}}
                     : MockReply{401, "Invalid username or password."};
    }
    MockReply reply = found->second.front();
    if (found->second.size() > 1) {
      found->second.erase(found->second.begin());
    }
    return reply;
  }
};

MockHub::MockHub() : state_(std::make_unique<State>()) {
  state_->server.set_keep_alive_max_count(1);  // so that stopping waits for no idle connection
  state_->server.set_pre_routing_handler(
      [this](const httplib::Request& request, httplib::Response& response) {
        const MockReply reply = state_->reply_to(request);
        // The library's own handling of ranges is left out, to answer as a CDN does.
        const auto ranges = std::exchange(const_cast<httplib::Request&>(request).ranges, {});
        const bool is_partial =
            reply.status == 200 && !ranges.empty() && !reply.headers.contains("Accept-Ranges");
        response.status = is_partial ? 206 : reply.status;
        response.set_content(is_partial ? reply.body.substr(0, ranges[0].second + 1) : reply.body,
                             "application/octet-stream");
        for (const auto& [name, value] : reply.headers) {
          response.set_header(name, value);
        }
        return httplib::Server::HandlerResponse::Handled;
      });
  state_->port = state_->server.bind_to_any_port("127.0.0.1");
  state_->listener = std::thread([this] { state_->server.listen_after_bind(); });
  while (!state_->server.is_running()) {
    std::this_thread::yield();
  }
}

MockHub::~MockHub() {
  state_->server.stop();
  state_->listener.join();
}

std::string MockHub::url() const {
  return "http://127.0.0.1:" + std::to_string(state_->port);
}

std::map<std::string, std::string> MockHub::environment(const std::string& token) const {
  return {{"HF_ENDPOINT", url() + '/'},
          {"HF_HUB_OFFLINE", "0"},
          {"HF_TOKEN", token},
          {"no_proxy", "*"}};
}

void MockHub::set(const std::string& path, std::vector<MockReply> replies) {
  const std::scoped_lock lock(state_->mutex);
  state_->replies[path] = std::move(replies);
}

void MockHub::add_repo(nlohmann::json info, const std::map<std::string, std::string>& files) {
  const std::string id = info["id"];
  const std::string folder = '/' + id + "/resolve/main/";
  info.emplace("sha", "first");
  std::map<std::string, double> sizes;
  for (const auto& [path, content] : files) {
    sizes[path] = static_cast<double>(content.size());
    set(folder + path, {{.body = content}});
  }
  set("/api/models/" + id, {{.body = info.dump()}});
  list_sizes(id, sizes);
}

void MockHub::list_sizes(const std::string& id, const std::map<std::string, double>& bytes) {
  nlohmann::json tree = nlohmann::json::array();
  for (const auto& [path, size] : bytes) {
    tree.push_back({{"type", "file"}, {"path", path}, {"size", static_cast<std::int64_t>(size)}});
  }
  set("/api/models/" + id + "/tree/main", {{.body = tree.dump()}});
}

void MockHub::answer_the_rest(std::function<std::optional<MockReply>(const MockRequest&)> answer) {
  const std::scoped_lock lock(state_->mutex);
  state_->answer = std::move(answer);
}

void MockHub::ration(int api_requests, int file_requests) {
  const std::scoped_lock lock(state_->mutex);
  state_->quotas = {api_requests, file_requests};
}

std::vector<MockRequest> MockHub::take_requests() {
  const std::scoped_lock lock(state_->mutex);
  return std::exchange(state_->requests, {});
}

}  // namespace fitgrid::test
