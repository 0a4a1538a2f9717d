#include <sstream>

#include "config/fixture.hpp"

namespace sluice::config {
namespace {

using namespace std::chrono_literals;
using Toml = InFolder;

const std::string memory_url = "url = 'sqlite::memory:'\n";

TEST_F(Toml, AUrlAloneGivesSafeDefaults) {
  const Settings settings = toml("[sources.db]\n" + memory_url);
  EXPECT_EQ(settings.server.host, "127.0.0.1");
  EXPECT_FALSE(settings.server.allow_anonymous);
  EXPECT_FALSE(settings.from_prp);
  const SourceSettings& db = settings.sources.at(0);
  EXPECT_EQ(db.name, "db");
  EXPECT_EQ(db.base_dir, folder);
  EXPECT_TRUE(db.read_only);
  EXPECT_THAT(db.tables, ElementsAre(TablePattern{"", "*", "*"}));
}

TEST_F(Toml, EveryServerKeyReachesItsField) {
  const ServerSettings server = toml(R"([server]
listen = "[::1]:0"
allow_anonymous = true
allowed_origins = ["https://a.example"]
allowed_hosts = ["b.example"]
disabled_tools = ["*"]
driver_dirs = ["plugins", "/opt/x/../drivers"]
tool_prefix = "shop"
max_body = "1MiB"
idle_timeout = "2m"
threads = 3
name = "gate"
version = "7"
log_file = "./logs/sluice.log"
state_dir = "state"
[sources.db]
)" + memory_url)
                                    .server;
  EXPECT_EQ(server.host, "::1");
  EXPECT_EQ(server.port, 0);
  EXPECT_TRUE(server.allow_anonymous);
  EXPECT_THAT(server.allowed_origins, ElementsAre("https://a.example"));
  EXPECT_THAT(server.allowed_hosts, ElementsAre("b.example"));
  EXPECT_THAT(server.disabled_tools, ElementsAre("*"));
  EXPECT_THAT(server.driver_dirs, ElementsAre(folder / "plugins", "/opt/drivers"));
  EXPECT_EQ(server.tool_prefix, "shop");
  EXPECT_EQ(server.max_body, 1U << 20);
  EXPECT_EQ(server.idle_timeout, 120s);
  EXPECT_EQ(server.threads, 3U);
  EXPECT_EQ(server.name, "gate");
  EXPECT_EQ(server.version, "7");
  EXPECT_EQ(server.log_file, folder / "logs/sluice.log");
}

TEST_F(Toml, EverySourceKeyReachesItsField) {
  const SourceSettings db = source(R"(url = "JDBC:h2:mem:x"
description = "Orders"
user = "app"
password = " p "
read_only = false
required = true
tables = ["invoice*", "sales.[Order Details]"]
allow_functions = ["f"]
pool_size = 2
queue_size = 3
max_rows = 5_000
max_bytes = 4096
timeout = "1.5s"
confirm = "always"
driver_path = "h2.jar"
driver_class = "org.h2.Driver")");
  EXPECT_EQ(db.url, "jdbc:h2:mem:x");
  EXPECT_EQ(db.description, "Orders");
  EXPECT_EQ(db.user, "app");
  EXPECT_EQ(password_of(db), " p ");
  EXPECT_FALSE(db.read_only);
  EXPECT_TRUE(db.required);
  EXPECT_THAT(db.tables,
              ElementsAre(TablePattern{"", "", "invoice*"}, TablePattern{"", "sales", "Order Details"}));
  EXPECT_THAT(db.allow_functions, ElementsAre("f"));
  EXPECT_EQ(db.pool_size, 2U);
  EXPECT_EQ(db.queue_size, 3U);
  EXPECT_EQ(db.max_rows, 5000U);
  EXPECT_EQ(db.max_bytes, 4096U);
  EXPECT_EQ(db.timeout, 1500ms);
  EXPECT_EQ(db.driver_path, folder / "h2.jar");
  EXPECT_EQ(db.driver_class, "org.h2.Driver");
}

TEST_F(Toml, SourcesKeepTheOrderOfTheFile) {
  const auto sources =
      toml("[sources.z]\nurl='redis://h'\n[sources.a]\n" + memory_url + "[sources.m]\n" + memory_url).sources;
  EXPECT_THAT(sources, ElementsAre(testing::Field(&SourceSettings::name, "z"),
                                   testing::Field(&SourceSettings::name, "a"),
                                   testing::Field(&SourceSettings::name, "m")));
}

TEST_F(Toml, AnEmptyTableListExposesNothing) {
  set("T_NONE", "");
  EXPECT_THAT(source(memory_url + "tables = []").tables, IsEmpty());
  EXPECT_THAT(source(memory_url + "tables = ['${T_NONE}']").tables, IsEmpty());
}

TEST_F(Toml, AllFaultsAreListedInOrderWithFileLineAndNearestKey) {
  const std::string fault = fault_of([&] {
    toml(
        "[sever]\n[sources.a]\ntimeout = 30\npool_sise = 2\nread_only = 'no'\n"
        "[sources.'b c']\nURL = 'x'\nzzz = 1\n[server]\nthreads = 0\n");
  });
  std::vector<std::string> lines;
  std::istringstream stream(fault);
  const std::string file = folder / "s.toml";
  for (std::string line; std::getline(stream, line);) {
    ASSERT_TRUE(line.starts_with(file)) << line;
    lines.push_back(line.substr(file.size()));
  }
  using testing::StartsWith;
  EXPECT_THAT(lines,
              ElementsAre(":1: sever: unknown key; did you mean server?", ":2: sources.a: url is missing",
                          StartsWith(":3: sources.a.timeout: expected a time"),
                          ":4: sources.a.pool_sise: unknown key; did you mean pool_size?",
                          ":5: sources.a.read_only: expected true or false, without quotes",
                          ":6: sources.b c: url is missing", StartsWith(":6: sources.b c: expected a name"),
                          ":7: sources.b c.URL: unknown key; did you mean url?",
                          StartsWith(":8: sources.b c.zzz: unknown key; the keys here are description, "),
                          ":10: server.threads: expected a whole number from 1 to 256"));
}

TEST_F(Toml, AValueOfTheWrongKindIsRefused) {
  for (const std::string line :
       {"tables = 'a'", "tables = [1]", "tables = ['a.b.c.d']", "pool_size = 1.5", "pool_size = -1",
        "pool_size = '8'", "read_only = 1", "user = 5", "confirm = 'often'", "max_bytes = true",
        "password = \"a\\u0000b\"", "description = {a = 1}"}) {
    EXPECT_THAT(fault_of([&] { source(memory_url + line); }),
                HasSubstr(":3: sources.db." + line.substr(0, line.find(' ')) + ": expected"));
  }
  EXPECT_THAT(fault_of([&] { source("url = 'shop.db'"); }), HasSubstr("expected a URL"));
  EXPECT_THAT(fault_of([&] { toml("[[sources]]\n" + memory_url); }), HasSubstr("expected a section"));
  EXPECT_THAT(fault_of([&] { toml("[sources]\n" + memory_url); }),
              HasSubstr("sources.url: expected a section"));
  EXPECT_THAT(fault_of([&] { toml(""); }), HasSubstr("there is no source"));
}

TEST_F(Toml, ASyntaxErrorGivesItsPlaceButNoneOfTheText) {
  for (const std::string value : {"QQQ", "tQQQ", "nQQQ", "'QQQ", "\"a\\QQQ\"", "\"a\"QQQ\"", "12QQQ", "0xQQQ",
                                  "1.QQQ", "77777777777777777777777", "0x7777777777777777777", "1e77777",
                                  "2020-77-01", "[QQQ]", "{QQQ}", "\"\\u77QQ\"", "+QQQ"}) {
    const std::string fault = fault_of([&] { source("password = " + value + "\n"); });
    EXPECT_THAT(fault.substr(folder.native().size()),
                AllOf(HasSubstr(":2: not valid TOML at column"), Not(HasSubstr("Q")), Not(HasSubstr("77"))));
  }
}

TEST_F(Toml, NoFaultRepeatsAnExpandedValue) {
  set("T_SECRET", "QQQ ].");
  for (const std::string key :
       {"url", "read_only", "pool_size", "timeout", "max_bytes", "confirm", "password_file"}) {
    EXPECT_THAT(fault_of([&] { source(key + " = '${T_SECRET}'"); }),
                AllOf(HasSubstr("db." + key), Not(HasSubstr("QQQ"))));
  }
  EXPECT_THAT(
      fault_of([&] {
        toml(
            "[server]\nlisten='${T_SECRET}'\ntool_prefix='${T_SECRET}'\n[sources.a]\ntables=['${T_SECRET}']");
      }),
      AllOf(HasSubstr("listen"), HasSubstr("tool_prefix"), HasSubstr("tables"), Not(HasSubstr("QQQ"))));
}

TEST_F(Toml, APasswordFileIsReadAfreshAndLosesItsLineEnd) {
  write("secret", "\xef\xbb\xbf one \r\n");
  const SourceSettings db = source(memory_url + "password_file = 'secret'");
  EXPECT_EQ(password_of(db), " one ");
  write("secret", "two");
  EXPECT_EQ(password_of(db), "two");
  EXPECT_THAT(fault_of([&] { source(memory_url + "password_file = 'secret'\npassword = 'x'"); }),
              HasSubstr("either"));
  EXPECT_THAT(fault_of([&] { source(memory_url + "password_file = 'gone'"); }), HasSubstr("No such file"));
}

TEST_F(Toml, HugeAndDeepFilesAreRefused) {
  EXPECT_THAT(fault_of([&] { toml(std::string((1 << 20) + 1, '#')); }), HasSubstr("larger than 1 MiB"));
  EXPECT_THAT(fault_of([&] { toml("a = " + std::string(100'000, '[')); }), HasSubstr("depth"));
  std::string key;
  for (int i = 0; i < 200'000; ++i) key += "a.";
  EXPECT_THAT(fault_of([&] { toml(key + "a = 1"); }), HasSubstr("too many parts"));
}

TEST_F(Toml, TheSampleLoads) {
  const Settings settings = load(SAMPLE_DIR "/sluice.toml");
  EXPECT_EQ(settings.sources.at(0).name, "shop");
  EXPECT_EQ(scheme_of(settings.sources.at(0).url), "postgres");
}

}  // namespace
}  // namespace sluice::config
