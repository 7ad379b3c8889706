#pragma once

// A mock Hub of real repos, with their real names, bases, downloads and files. The evidence has no
// configs or headers. So a repo whose files or count agree with the bundled model that it seems to
// be has that model's count, and any other has a made-up Llama shape of about its size.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "schema/records/catalog.hpp"
#include "tests/support/mock_hub.hpp"
#include "tests/support/real_repos.hpp"

namespace fitgrid::test {

class RealHub {
 public:
  RealHub(MockHub& hub, std::vector<RealRepo> real, const Catalog& bundled);

  struct Repo : RealRepo {
    const Model* shape = nullptr;  // null: made up, of this many billions
    double made_up_b = 0;
    bool has_ggufs = false;
    std::string pipeline;
  };

  std::vector<Repo> repos;

 private:
  std::optional<MockReply> reply_to(const MockRequest& request) const;
  [[nodiscard]] MockReply page_for(const std::string& target) const;

  std::map<std::string, const Repo*> by_id_;
};

}  // namespace fitgrid::test
