#include "config/fixture.hpp"
#include "config/values.hpp"

namespace sluice::config {
namespace {

using namespace std::chrono_literals;

class Team : public InFolder {
 protected:
  Settings with(const std::string& lines) const {
    return toml("[sources.db]\nurl = 'sqlite::memory:'\n" + lines);
  }

  const std::string digest = std::string(64, 'a');
  const std::string key = "key_sha256 = '" + digest + "'\n";
};

TEST_F(Team, ReadsUsersAndWhatTheirRolesGrant) {
  const Settings settings = with("[users.'a@b.c']\nkey_sha256 = '" + std::string(64, 'A') + R"('
    roles = ["analyst"]
    attributes.tenant = 7
    [roles.analyst.sources.db]
    tables = ["customer", "sales.*"]
    mask_columns = ['*.email', 'sales."a.b".c'])");
  EXPECT_THAT(settings.users.at(0).key_sha256, ElementsAre(digest));
  EXPECT_EQ(settings.users[0].attributes.at("tenant"), "7");
  const Grant& grant = settings.roles.at(0).grants.at(0);
  EXPECT_THAT(grant.write_tables, IsEmpty());
  EXPECT_EQ(grant.mask_columns.at(0).table, (TablePattern{"", "*", "*"}));
  EXPECT_EQ(grant.mask_columns.at(1).table, (TablePattern{"", "sales", "a.b"}));
  EXPECT_EQ(grant.mask_columns[1].column, "c");
}

TEST_F(Team, RefusesWhatWouldLeaveAProtectionOff) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"[roles.r.sources.db]\nmask_column = ['t.c']", "did you mean mask_columns?"},
      {"[roles.r.sources.db]\ndeny_columns = ['phone']", "expected table.column"},
      {"[roles.r.sources.dbs]", "there is no such source; did you mean db?"},
      {"[roles.r.sources.db]\nuser = '${NOBODY:-}'", "needs a user that is not empty"},
      {"[roles.reader]\n[users.u]\n" + key + "roles = ['raeder']", "did you mean reader?"},
      {"[users.u]", "key_sha256 is missing"},
      {"[users.u]\nkey_sha256 = 'the key itself'", "64 hexadecimal digits"},
      {"[users.u]\nkey_sha256 = 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855'",
       "an empty key"},
      {"[users.u]\n" + key + "[users.v]\n" + key, "its key is also that of u"},
      {"[users.Local]\n" + key, "kept for callers without a key"},
      {"[users.'oauth:u']\n" + key, "without ':'"},
      {"[oauth]\nissuer = 'https://id.example.com'", "give audience"},
      {"[oauth]\nissuer = 'http://id.example.com'\naudience = 'a'", "expected https://"},
      {"[server]\ntls_cert = 'a.pem'", "give both tls_cert and tls_key"},
      {"[server]\nstate_url = 'mysql://u:the key itself@h/d'", "expected a postgres:// URL"},
      {"[approval]\nwebhook_url = 'https://example.com'", "give both webhook_url and webhook_secret"},
      {"[approval]\nwebhook_secret = 'the key itself'", "at least 16 characters"},
      {"[tools.t]\nsql = 'SELECT :a'\nparams.a = {type = 'string', minimum = 1}",
       "are for an integer or a number"},
      {"[tools.t]\nsql = 'SELECT :a'\nparams.a = {from = 'name'}", "caller.name"},
      {"[workspace]", "root is missing"},
  };
  for (const auto& entry : cases)
    EXPECT_THAT(fault_of([&] { with(entry.first); }),
                AllOf(HasSubstr(entry.second), Not(HasSubstr("itself"))));
}

TEST_F(Team, KeepsParametersInTheOrderOfTheFile) {
  const DeclaredTool tool =
      with("[tools.t]\nsql = 'SELECT :z, :a'\nparams.z = {}\nparams.a = {default = [1]}").tools.at(0);
  EXPECT_EQ(tool.source, "db");
  EXPECT_EQ(tool.parameters.at(0).name, "z");
  EXPECT_EQ(tool.parameters.at(1).default_json, "[1]");
}

TEST(Rates, HaveCallsAndAPeriod) {
  EXPECT_EQ(parse_rate("20/s").period, 1s);
  EXPECT_EQ(parse_rate(" 600 / MIN ").calls, 600);
  EXPECT_EQ(parse_rate("5/1.5h").period, 90min);
  EXPECT_EQ(parse_rate("Off").calls, 0);
  for (const char* text : {"20", "0/s", "/s", "20/", "20/week"}) fault_of([&] { parse_rate(text); });
}

}  // namespace
}  // namespace sluice::config
