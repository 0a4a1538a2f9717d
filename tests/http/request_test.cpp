#include <gmock/gmock.h>

#include <random>

#include "base/address.hpp"
#include "http/origins.hpp"
#include "http/request_parser.hpp"

namespace sluice::http {
namespace {

/// Feeds the bytes in pieces of `step`, and describes each request or the refusal.
std::vector<std::string> parsed(std::string_view bytes, std::size_t step) {
  RequestParser parser(100);
  std::vector<std::string> seen;
  std::string held;
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    held += bytes.substr(at, step);
    std::string_view rest = held;
    for (RequestParser::Step result; (result = parser.parse(rest)) != RequestParser::Step::need_more;) {
      if (result == RequestParser::Step::refused) {
        seen.push_back(std::to_string(static_cast<int>(parser.refusal().status)));
        return seen;
      }
      if (result != RequestParser::Step::complete) continue;
      const Request& request = parser.request();
      seen.push_back(request.method + ' ' + request.path + ' ' + request.accept + ' ' + request.body);
      parser.next();
    }
    held.erase(0, held.size() - rest.size());
  }
  return seen;
}

constexpr std::string_view three_requests =
    "POST /a?x=1 HTTP/1.1\r\nhost: h\r\nACCEPT:  one \r\nAccept: two\r\nContent-Length: 4\r\n\r\nbody\r\n"
    "POST /b HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: Chunked\r\n\r\n"
    "2;x=y\r\nab\r\n1\r\nc\r\n0\r\nAccept: trailer\r\n\r\n"
    "GET /c HTTP/1.0\r\n\r\n";

TEST(RequestParsing, GivesTheSameRequestsHoweverTheBytesArrive) {
  for (std::size_t step = 1; step <= three_requests.size(); ++step) {
    EXPECT_THAT(parsed(three_requests, step),
                testing::ElementsAre("POST /a one,two body", "POST /b  abc", "GET /c  "))
        << step;
  }
}

TEST(RequestParsing, DamagedBytesNeverGiveMoreRequestsThanWereSent) {
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    std::string bytes(three_requests);
    bytes[random() % bytes.size()] = static_cast<char>(random());
    EXPECT_LE(parsed(bytes, 1 + random() % 40).size(), 3) << bytes;
  }
}

TEST(RequestParsing, RefusesWhatIsAmbiguousOrTooLarge) {
  const std::string head = "POST / HTTP/1.1\r\nHost: h\r\n";
  const std::string chunked = head + "Transfer-Encoding: chunked\r\n";
  std::string many_headers = head;
  while (many_headers.size() < 2 * max_head_size) many_headers += "A: b\r\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"GET / HTTP/1.1\r\n\r\n", "400"},
      {head + "Host: other\r\n\r\n", "400"},
      {head + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", "400"},
      {head + "Transfer-Encoding: gzip\r\n\r\n", "400"},
      {chunked + "Content-Length: 1\r\n\r\n", "400"},
      {head + "Content-Length: 101\r\n\r\n", "413"},
      {chunked + "\r\n40\r\n" + std::string(64, 'a') + "\r\n40\r\n", "413"},
      {chunked + "\r\n1;" + std::string(2 * max_head_size, 'a'), "431"},
      {"GET /" + std::string(2 * max_head_size, 'a'), "431"},
      {many_headers, "431"},
  };
  for (const auto& [bytes, status] : cases) {
    for (const std::size_t step : {7, 4096}) {
      EXPECT_THAT(parsed(bytes, step), testing::ElementsAre(status)) << bytes.substr(0, 100);
    }
  }
}

TEST(Origins, LoopbackIsKnownInEachSpelling) {
  for (const char* host :
       {"localhost", "LocalHost", "127.0.0.1", "127.8.9.1", "::1", "[::1]", "::ffff:127.0.0.1"}) {
    EXPECT_TRUE(is_loopback(host)) << host;
  }
  for (const char* host :
       {"", "0.0.0.0", "::", "192.0.2.1", "127.0.0.1.example.com", "localhost.example.com"}) {
    EXPECT_FALSE(is_loopback(host)) << host;
  }
}

TEST(Origins, AHostMustBeLoopbackOrListedUnlessTheServerIsPublicAndListsNone) {
  Options options;
  EXPECT_TRUE(host_allowed(options, "[::1]:8808"));
  EXPECT_FALSE(host_allowed(options, "db.example.com"));
  options.host = "0.0.0.0";
  EXPECT_TRUE(host_allowed(options, "db.example.com"));
  options.allowed_hosts = {"*.example.com", "db:8808"};
  for (const char* host : {"DB.example.com:443", "db:8808", "localhost:1"}) {
    EXPECT_TRUE(host_allowed(options, host)) << host;
  }
  for (const char* host : {"example.com", "db:1", "db.example.com.example.net"}) {
    EXPECT_FALSE(host_allowed(options, host)) << host;
  }
}

TEST(Origins, AnOriginMustBeLoopbackOrListed) {
  Options options;
  options.allowed_origins = {"https://app.example.com"};
  for (const char* origin : {"", "http://localhost:6274", "https://[::1]", "https://app.example.com"}) {
    EXPECT_TRUE(origin_allowed(options, origin)) << origin;
  }
  for (const char* origin : {"null", "http://app.example.com", "https://app.example.com:444",
                             "http://localhost.example.com", "http://localhost:80@example.com"}) {
    EXPECT_FALSE(origin_allowed(options, origin)) << origin;
  }
}

}  // namespace
}  // namespace sluice::http
