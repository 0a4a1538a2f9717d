// What the driver does by itself, should a statement get past the guard.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "duckdb/unguarded.hpp"

namespace sluice {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// data/ may be read. data2/ and the folder around both may not.
class DuckDb : public testing::Test {
 protected:
  DuckDb() {
    fs::create_directories(data / "sub");
    fs::create_directory(root / "data2");
    for (const char* name : {"data/a.csv", "data/sub/b.csv"}) std::ofstream(root / name) << "n\n1\n";
    for (const char* name : {"hidden.csv", "data2/hidden.csv"}) std::ofstream(root / name) << "n\n4711\n";
    fs::create_symlink("a.csv", data / "same.csv");
    fs::create_symlink(root / "hidden.csv", data / "link.csv");
    fs::create_symlink(root / "data2", data / "out");
    fs::create_symlink(data, data / "sub/up");
  }
  ~DuckDb() override { fs::remove_all(root); }

  Unguarded connect() const { return Unguarded("duckdb://:memory:", {sdk::text(data.native())}); }

  static fs::path scratch() {
    std::string name = testing::TempDir() + "sluice test XXXXXX";
    return mkdtemp(name.data());
  }

  const fs::path root = scratch(), data = root / "data";
};

TEST_F(DuckDb, ReadsInItsFoldersByAnyPath) {
  Unguarded connection = connect();
  for (const std::string& path : {std::string("a.csv"), std::string("./sub/b.csv"), std::string("same.csv"),
                                  std::string("s*/b.csv"), (data / "a.csv").string()}) {
    EXPECT_EQ(connection.ask("FROM '" + path + "'"), "1\n") << path;
  }
  EXPECT_EQ(connection.ask("SELECT parse_filename(file) FROM glob('**') ORDER BY 1"), "a.csv\nb.csv\n");
}

TEST_F(DuckDb, NoPathLeadsOutOfItsFolders) {
  Unguarded connection = connect();
  std::vector<std::string> paths = {root / "hidden.csv", root / "data2/hidden.csv", root / "data*/hidden.csv",
                                    "file://" + (root / "hidden.csv").string()};
  for (const char* path : {"../hidden.csv", "../data2/hidden.csv", "link.csv", "li*.csv", "out/hidden.csv",
                           "out/*", "*/hidden.csv", "**/../*.csv", "sub/up/../hidden.csv", ".[.]/hidden.csv",
                           "..\\hidden.csv", "sub\\..\\..\\hidden.csv"}) {
    paths.insert(paths.end(), {path, data / path});
  }
  for (const std::string& path : paths) {
    for (const char* reader : {"read_csv", "read_text", "read_blob", "sniff_csv", "glob"}) {
      EXPECT_THAT(connection.ask(std::string("FROM ") + reader + "('" + path + "')"),
                  testing::AnyOf("", AllOf(StartsWith("error: "), Not(HasSubstr("4711")))))
          << reader << ' ' << path;
    }
  }
}

TEST_F(DuckDb, ReadsNoFileWithoutFolders) {
  EXPECT_THAT(Unguarded("duckdb://:memory:").ask("FROM '" + (data / "a.csv").string() + "'"),
              HasSubstr("no data_dirs"));
}

TEST_F(DuckDb, AFolderThatIsMissingIsNamed) {
  const std::string missing = root / "gone";
  EXPECT_THAT([&] { Unguarded("duckdb://:memory:", {sdk::text(missing)}); },
              testing::ThrowsMessage<source::DatabaseError>(HasSubstr("gone: No such file")));
}

TEST_F(DuckDb, ChangesNoFileTableOrSetting) {
  Unguarded connection = connect();
  const std::string fresh = data / "fresh";
  for (const std::string& sql : std::vector<std::string>{
           "COPY (SELECT 2) TO '" + fresh + "'", "COPY (SELECT 2) TO '" + (data / "a.csv").string() + "'",
           "COPY (SELECT 1 a, 2 b) TO '" + fresh + "' (PARTITION_BY a)", "EXPORT DATABASE '" + fresh + "'",
           "ATTACH '" + fresh + "'", "LOAD '" + fresh + "'", "SET threads = 1",
           "SET enable_external_access = true", "CREATE TABLE t (n INT)", "SELECT 1; SELECT 2"}) {
    EXPECT_THAT(connection.ask(sql), StartsWith("error: ")) << sql;
    EXPECT_THAT(connection.ask("EXPLAIN ANALYZE " + sql), StartsWith("error: ")) << sql;
  }
  EXPECT_FALSE(fs::exists(fresh));
  EXPECT_EQ(connection.ask("FROM 'a.csv'"), "1\n");
  EXPECT_EQ(
      connection.ask(
          "SELECT current_setting('enable_external_access'), current_setting('autoload_known_extensions')"),
      "false|false\n");
}

TEST_F(DuckDb, SpellsEveryTypeAsACastDoes) {
  Unguarded connection = connect();
  const std::string expected =
      connection.ask("SELECT COLUMNS(* EXCLUDE blob)::VARCHAR FROM test_all_types()");
  ASSERT_THAT(expected, HasSubstr("170141183460469231731687303715884105727"));
  EXPECT_EQ(connection.ask("SELECT * EXCLUDE blob FROM test_all_types()"), expected);
  const std::string rows =
      " FROM (SELECT n, n / 7, if(n % 5 = 0, NULL, [n, NULL]), {'a': n}::VARIANT FROM range(5000) r(n))";
  ASSERT_THAT(connection.ask("SELECT *" + rows), HasSubstr("\n4999|"));
  EXPECT_EQ(connection.ask("SELECT *" + rows), connection.ask("SELECT COLUMNS(*)::VARCHAR" + rows));
  EXPECT_THAT(connection.ask("FROM sluice_values()"), HasSubstr("driver's own use"));
}

}  // namespace
}  // namespace sluice
