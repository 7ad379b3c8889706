#include "exporters/formats/site/sitemap.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "schema/support/files.hpp"
#include "schema/support/json.hpp"
#include "schema/support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace fitgrid::test {
namespace {

TEST(Sitemap, BecomesAnIndexBeforeOneFileHoldsTooMany) {
  constexpr int url_count = 50'001;  // one more than the protocol allows in a file
  const Sandbox box;
  std::vector<std::string> urls;
  urls.reserve(url_count);
  for (int page = 0; page < url_count; ++page) {
    urls.push_back("https://a.test/" + std::to_string(page));
  }
  OutputDirectory directory(box.path() / "out", false);
  write_sitemap(urls, Addresses("https://a.test/", {}), directory);
  EXPECT_LE(directory.seal(Json::object()).files - 1, most_sitemap_files(url_count));
  directory.commit();

  const auto locations = [&](const std::string& file) {
    std::vector<std::string> found = split_at(read_file(box.path() / "out" / file), "<>");
    std::erase_if(found, [](const std::string& part) { return !part.starts_with("https://a."); });
    return found;
  };
  EXPECT_THAT(read_file(box.path() / "out/sitemap.xml"), testing::HasSubstr("<sitemapindex"));
  std::vector<std::string> listed;
  for (const std::string& map : locations("sitemap.xml")) {
    const std::vector<std::string> some = locations(map.substr(map.rfind('/') + 1));
    EXPECT_LT(some.size(), url_count);
    listed.insert(listed.end(), some.begin(), some.end());
  }
  std::ranges::sort(urls);
  EXPECT_TRUE(listed == urls);
}

}  // namespace
}  // namespace fitgrid::test
