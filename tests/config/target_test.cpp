#include "config/fixture.hpp"
#include "config/url.hpp"

namespace sluice::config {
namespace {

using Target = InFolder;

TEST_F(Target, AUrlIsNamedAfterItsDatabase) {
  const std::pair<const char*, const char*> cases[] = {
      {"postgres://u:p@a,b:1/shop?sslrootcert=/x/ca.toml", "shop"},
      {"mysql://h/my%20shop.v2", "my_shop_v2"},
      {"postgres:///shop?host=/run/pg", "shop"},
      {"postgres://h?sslrootcert=/x/ca", "db"},
      {"sqlite:data/a.b.sqlite", "a_b"},
      {"sqlite:///home/a@b/c.db", "c"},
      {"sqlite::memory:", "memory"},
      {"redis://h", "db"},
      {"jdbc:mariadb://h/shop", "shop"}};
  for (const auto& [url, name] : cases) EXPECT_EQ(load(url).sources.at(0).name, name) << url;
}

TEST_F(Target, NoPartOfAPasswordBecomesAName) {
  for (const char* url : {"postgres://u:a/secret?x@h/shop", "postgres://u:a/secret@h", "u:secret@h",
                          "odbc:PWD=secret", "jdbc:v:Password=a/secret", "postgres:///?password=a/secret"}) {
    EXPECT_EQ(load(url).sources.at(0).name, "db") << url;
  }
}

TEST_F(Target, OnlyTheSchemeOfAUrlIsChanged) {
  const SourceSettings db = load(" POSTGRES://U:P%40@H/Db\r\n").sources.at(0);
  EXPECT_EQ(db.url, "postgres://U:P%40@H/Db");
  EXPECT_EQ(db.base_dir, std::filesystem::current_path());
}

TEST_F(Target, APathBecomesAnAbsoluteEncodedUrl) {
  const std::filesystem::path file = write("a 100%?#é.db", "SQLite format 3");
  const SourceSettings db = load(relative(file).native()).sources.at(0);
  EXPECT_THAT(db.url,
              AllOf(testing::StartsWith("sqlite:///"), testing::EndsWith("/a%20100%25%3F%23%C3%A9.db")));
  EXPECT_EQ(percent_decoded(db.url.substr(9)), file);
  EXPECT_EQ(db.name, "a_100");
}

TEST_F(Target, ADuckDbFileIsToldByItsContent) {
  for (const char* name : {"sales.duckdb", "sales.db"}) {
    const std::filesystem::path file = write(name, "checksumDUCK@");
    const SourceSettings db = load(file.native()).sources.at(0);
    EXPECT_EQ(percent_decoded(db.url), "duckdb://" + file.native());
    EXPECT_EQ(db.name, "sales");
  }
}

TEST_F(Target, DataFoldersStartAtTheSettingsFile) {
  const auto file = write("s.toml", "[sources.a]\nurl = 'duckdb://:memory:'\ndata_dirs = ['in', '/x/../y']");
  EXPECT_THAT(load(file).sources.at(0).data_dirs, testing::ElementsAre(folder / "in", "/y"));
}

TEST_F(Target, AFileThatCannotServeIsNamedWithTheCause) {
  EXPECT_THAT(fault_of([&] { load("gone.db"); }), HasSubstr("gone.db: cannot read the file: No such file"));
  EXPECT_THAT(fault_of([&] { load("gone.TOML"); }),
              HasSubstr("gone.TOML: cannot read the file: No such file"));
  EXPECT_THAT(fault_of([&] { load(folder.native()); }), HasSubstr("Is a directory"));
  EXPECT_THAT(fault_of([&] { load(write("s.yaml", "a: b")); }), HasSubstr("not a SQLite or DuckDB"));
}

TEST_F(Target, AMistypedUrlIsNotRepeated) {
  for (const char* target : {"postgres//u:secret@h/db", "host=h password=secret", ""}) {
    EXPECT_THAT(fault_of([&] { load(target); }),
                AllOf(HasSubstr("neither a file nor a URL"), Not(HasSubstr("secret"))));
  }
}

}  // namespace
}  // namespace sluice::config
